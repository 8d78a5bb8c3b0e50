import numpy as np
import pytest

from simcore.loading.cases import load_case
from simcore.messages.errors import InputError
from simcore.scenario.files.patches import Changes
from simcore.scenario.files.reading import DATA
from tests.cases import MELEE, case

SOURCE = (DATA / "scenarios" / "forlorn-hope.toml").read_text()


def bought(loaded, side):
    return next(s.purchase for s in loaded.sides if s.name == side)


def labels(loaded, hexes):
    return sorted(map(loaded.board.grid.label, hexes))


def test_forlorn_hope_fields_the_printed_budgets():
    loaded = case()
    assert bought(loaded, "attacker").counts == {"heavy-weapons": 12, "infantry": 24}
    defenders = {"missile-tank": 6, "superheavy": 2, "heavy-weapons": 4}
    assert bought(loaded, "defender").counts == defenders
    assert bought(case(name="forlorn-hope:assorted"), "defender").counts == {
        "heavy-tank": 10 / 3,
        "missile-tank": 10 / 3,
        "gev": 10 / 3,
        "infantry": 8,
    }


def test_each_pack_replaces_a_squad():
    counts = bought(case(name="forlorn-hope:reload-packs"), "attacker").counts
    assert counts["reload-pack"] >= 1
    assert counts["infantry"] == 24 - counts["reload-pack"]


def test_a_zero_removes_an_entry():
    assert bought(case(name="forlorn-hope:rifles-only"), "attacker").counts == {"infantry": 48}
    assert "gev" not in bought(case("sides.defender.fill.gev=0"), "defender").counts


def test_a_price_changes_the_force_and_leaves_the_budget():
    loaded = case("sides.attacker.force.reload-pack=2", "units.reload-pack.vp=3.5")
    assert bought(loaded, "attacker").counts["infantry"] == 20
    assert bought(loaded, "attacker").unspent == {"infantry": 1}


def test_fill_weights_are_shares_of_vp():
    fill = "sides.defender.fill"
    loaded = case(
        f"{fill}={{heavy-tank=1, light-tank=3, infantry=1}}",
        "sides.defender.budget.armor=8",
        unset=[fill],
    )
    assert bought(loaded, "defender").counts == {"heavy-tank": 2, "light-tank": 12, "infantry": 8}


def test_fractional_prices_add_up_exactly():
    loaded = case("units.infantry.vp=0.1", "sides.defender.budget.infantry=0.15")
    assert bought(loaded, "defender").counts["infantry"] == 3


def test_a_side_with_no_budget_gets_its_force_free():
    assert bought(case(name=MELEE), "rebels").counts["infantry"] == 5


def test_a_new_unit_inherits_the_changes_to_its_base():
    unit = case("units.gev.attack=3", name=MELEE).units["fast-gev"]
    assert (unit.attack, unit.move, unit.second_move, unit.vp) == (3, 4, 4, 7.5)


def test_variants_apply_from_left_to_right_and_then_settings():
    assert case(name="forlorn-hope:g1+g2").board.file.name == "G2"
    assert case("map=g3", name="forlorn-hope:g1").board.file.name == "G3"
    both = case(name="forlorn-hope:reload-packs+s3")
    assert (both.board.file.name, "reload-pack" in both.units) == ("S3", True)


def test_a_variant_unsets_first_and_addresses_levels_by_name(tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text(
        SOURCE + '[variants.x]\nunset = ["sides.defender.fill", "victory.draw"]\n'
        'sides.defender.fill.gev = 1\nvictory."marginal defender".when = "turns > 3"\n'
    )
    loaded = load_case(f"{path}:x")
    assert bought(loaded, "defender").counts == {"gev": 10}
    assert [level.when for level in loaded.scenario.victory[2:]] == ["turns > 3", None]


def test_a_variant_that_unsets_what_an_earlier_one_removed_is_told_so():
    with pytest.raises(InputError, match="variant ogre has removed this already"):
        load_case("citadel:ogre+assorted")
    assert bought(load_case("citadel:assorted+ogre"), "attacker").counts == {"mark-v": 1}


def test_settings_may_be_a_mapping_of_numpy_numbers():
    loaded = load_case(
        "forlorn-hope:assorted", Changes({"sides.defender.budget.armor": np.int64(3)})
    )
    assert bought(loaded, "defender").counts["heavy-tank"] == 1


def test_the_side_that_enters_moves_first():
    assert case(unset=["first"]).first == "attacker"
    assert case("first=defender").first == "defender"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("0101, 0203 811", ["0101", "0203", "0811"]),
        ("within 1 of depot", ["0711", "0712", "0810", "0811", "0812", "0911", "0912"]),
        ("within 1 of depot except columns 8-9", ["0711", "0712"]),
        ("south edge in columns 1-2 + 0505", ["0123", "0222", "0505"]),
        ("town in row 13", ["1313"]),
    ],
)
def test_regions(text, expected):
    loaded = case(f"regions.spot='{text}'")
    assert labels(loaded, loaded.regions["spot"]) == expected


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_the_same(tmp_path, encoding):
    path = tmp_path / "mine.toml"
    path.write_bytes(SOURCE.replace("\n", "\r\n").encode(encoding))
    assert load_case(path).scenario == case().scenario


def test_a_buyer_that_buys_no_squad_keeps_its_rule_that_squads_must_ride():
    assert bought(case(name="citadel"), "attacker").counts == {"superheavy": 10}
    with pytest.raises(InputError, match="its 30 squads must ride"):
        case("sides.attacker.force.infantry=30", name="citadel")
