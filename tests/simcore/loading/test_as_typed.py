"""A file as people type it is the clean file. What could mean two things is refused, by line."""

import os
import re
import shutil
from pathlib import Path

import pytest

import experiments as ex
from experiments.core.results.manifest import describe_case
from policies.catalog import find_player
from simcore import InputError
from simcore.loading.cases import load_case
from simcore.scenario.files.patches import Changes
from simcore.scenario.files.reading import DATA, bundled, read_toml
from simcore.scenario.files.toml_text import inline_value
from tests.cases import EVERY_CASE, FOLDER

HOPE = (DATA / "scenarios/forlorn-hope.toml").read_text()
_FOR_PEOPLE = ("name", "description", "note", "code", "symbol", "color")


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def meaning(name, *settings, unset=()):
    """All that decides its games."""
    loaded = load_case(name, Changes(settings, unset))
    players = [find_player("tactical", loaded.scenario.ruleset)] * len(loaded.sides)
    return describe_case(loaded, players).inputs() | {"label": ""}


def mine(text, variants=""):
    Path("mine.toml").write_bytes(text if isinstance(text, bytes) else text.encode())
    return meaning(f"mine.toml{variants}")


def shouted(value, key=""):
    """Capitals everywhere, and spaces for the hyphens and underscores of keys."""
    if isinstance(value, dict):
        return {re.sub("-", " ", k).upper(): shouted(v, k) for k, v in value.items()}
    if isinstance(value, list):
        return [shouted(item, key) for item in value]
    return f"{value.upper()} " if isinstance(value, str) and key not in _FOR_PEOPLE else value


@pytest.mark.parametrize("name", bundled("scenarios"))
def test_any_letter_case_will_do_in_every_key_of_every_bundled_case(name):
    tables = shouted(read_toml(DATA / f"scenarios/{name}.toml"))
    text = "".join(
        f"{inline_value(key)} = {inline_value(value)}\n" for key, value in tables.items()
    )
    for label in [label for label in EVERY_CASE if label.partition(":")[0] == name][::3]:
        assert mine(text, label.removeprefix(name).upper()) == meaning(label)


@pytest.mark.parametrize(
    "data",
    [
        HOPE.encode("utf-8-sig"),
        HOPE.replace("\n", "\r\n").encode("utf-16"),
        b"\xfe\xff" + HOPE.encode("utf-16-be"),
        HOPE.replace("\n", "\r").encode(),
        HOPE.replace("\n", "  \t\n\n\t").replace(" = ", "\t=\t").encode(),
    ],
    ids=["BOM", "Windows Unicode", "big-endian", "CR", "tabs and blank lines"],
)
def test_it_may_be_saved_in_any_way(data):
    assert mine(data) == meaning("forlorn-hope")


@pytest.mark.parametrize(
    ("clean", "loose"),
    [
        ("heavy-tank = 1", '"Heavy Tank" = 1'),
        ("heavy-tank = 1", "HVY = 1"),
        ("heavy-tank = 1", "heavy_tank = 1"),
        ('"reload-pack"]', '"pack"]'),
        ('unit = "strongpoint"', 'unit = "SP"'),
        ('"0811"', "811"),
        ('"0811"', '"811"'),
        ("may_buy =", '"May Buy" ='),
        ("place.depot = {", "Place.Depot = {"),
        ("[variants.g1]", "[Variants.G1]"),
    ],
)
def test_a_name_has_many_spellings(clean, loose):
    assert clean in HOPE
    found, wanted = mine(HOPE.replace(clean, loose)), meaning("forlorn-hope")
    if loose == '"811"':
        found["scenario"]["sides"]["defender"]["place"]["depot"]["hex"] = "0811"
    assert found == wanted


def test_names_with_spaces_in_regions_expressions_and_filters():
    def settings(depot, tank, terrain):
        return [
            f"sides.defender.place.'{depot}'={{ unit = 'strongpoint', hex = 1010 }}",
            f"sides.defender.setup=within 8 of {depot} except {terrain}",
            f"sides.defender.only.armor=hover or {tank} or not {tank} and move >= 2",
            f"victory.draw.when=damage({depot}) > units(defender, {tank})",
        ]

    clean = load_case("forlorn-hope", Changes(settings("fuel-dump", "heavy-tank", "damaged-town")))
    for tank in ("Heavy Tank", "HVY"):
        loose = load_case("Forlorn Hope", Changes(settings("Fuel Dump", tank, "Damaged Town")))
        assert (loose.levels, loose.sides[1].zone) == (clean.levels, clean.sides[1].zone)
        assert loose.scenario.sides["defender"].only == clean.scenario.sides["defender"].only


def test_a_patch_finds_its_key_under_any_spelling():
    loose = meaning("forlorn-hope", "Sides.Defender.Fill.HVY=3", "units.'Missile Tank'.VP=5")
    assert loose == meaning(
        "forlorn-hope", "sides.defender.fill.heavy-tank=3", "units.missile-tank.vp=5"
    )
    gone = meaning("forlorn-hope", unset=["SIDES.defender.fill.msl"])
    assert "missile-tank" not in gone["forces"]["defender"]
    with pytest.raises(InputError, match=r"it is also set as units\.HVY\.vp"):
        meaning("forlorn-hope", "units.HVY.vp=5", "units.heavy-tank.vp=7")


def test_a_name_wins_over_a_code_and_a_new_code_works_anywhere():
    own = "units.scout={ based_on = 'gev', code = 'Sct' }", "sides.defender.fill.SCT=9"
    assert "scout" in meaning("forlorn-hope", *reversed(own))["forces"]["defender"]


def test_a_code_means_what_it_did_when_its_file_or_patch_applied():
    swap = "[variants.x]\nunits.raider = { based_on = 'gev', code = 'MSL' }"
    swap += "\nunits.missile-tank.code = 'OLD'\nsides.defender.force.msl = 1"
    text = HOPE.replace("missile-tank = 3", "MSL = 3") + swap
    assert mine(text)["forces"] == meaning("forlorn-hope")["forces"]
    assert {"raider", "missile-tank"} <= mine(text, ":x")["forces"]["defender"].keys()
    assert meaning("mine.toml:x", "units.OLD.vp=5")["units"]["missile-tank"]["vp"] == 5
    with pytest.raises(
        InputError, match="'msl' is the code of missile-tank; write missile-tank to"
    ):
        meaning("forlorn-hope", "units.MSL={ category = 'vehicle', mode = 'hover', defense = 1 }")


def test_a_name_that_is_spelt_like_a_code_or_a_join_keeps_its_meaning():
    named = "regions.msl=rows 1-2", "regions.'Road in Town'=rows 1-9"
    when = "victory.draw.when=lost(defender, MSL) > inside(attacker, MSL)"
    loaded = load_case("forlorn-hope", Changes([*named, when, "sides.defender.setup=Road in Town"]))
    columns = {step.column for step in loaded.levels[2] if step.column}
    assert columns == {"defender.lost.missile-tank", "attacker.inside.msl"}
    assert loaded.sides[1].zone == loaded.regions["road-in-town"]


def test_a_comment_in_a_condition_ends_with_its_line():
    texts = "turns > 1 # Not at once\nand turns < 9", "turns > 1 and turns < 9"
    loose, clean = (load_case("forlorn-hope", Changes({"end": text})).end for text in texts)
    assert loose == clean


def test_the_options_take_any_spelling():
    loose = ex.sweep(
        "Forlorn-Hope:G1", vary="Units.HVY.VP=5", side="Defender", games=3, policy=["Attacker=Rush"]
    )
    clean = ex.run(
        "forlorn-hope:g1", set=["units.heavy-tank.vp=5"], games=3, policy=["attacker=rush"]
    )
    assert (loose.side, loose.cases[0].games.equals(clean.games)) == ("defender", True)
    assert ex.odds("Heavy Tank", target="GEV", terrain="Town").chances == (
        ex.odds("heavy-tank", target="gev", terrain="town").chances
    )


@pytest.mark.parametrize(
    ("clean", "wrong", "cure"),
    [
        ('hex = "0811"', "hex = 0811", 'put a hex in quotes, as in "0811"'),
        ('map = "s1"', "map = \u201cs1\u201d", "use straight quotes"),
        ('map = "s1"', "map = s1", "put text in quotes"),
        ('map = "s1"', 'map = "C:\\maps\\s1.tmx"', "write / for \\"),
        ('map = "s1"', 'map = "boards\\board.tmx"', "write / for \\"),
        ("heavy-tank = 1", "Heavy Tank = 1", "put a name with a space in quotes"),
        (
            "missile-tank = 3",
            "missile-tank = 3, MSL = 2",
            "is given twice, in two spellings; keep one",
        ),
        ("gev = 1,", "gev = 1, gev = 2,", "it is given twice; keep one"),
        ("= false ", "= FALSE ", "write true or false in lower case"),
        ("reload-pack = 1", "reload-pack = 1,5", "write a decimal point"),
        ('when = "destroyed(depot)"', 'when = "destroyed(dept)"', "did you mean 'depot'"),
        ("heavy-weapons = 0", "heavy-wepons = 0", "did you mean 'heavy-weapons'"),
    ],
)
def test_a_slip_gets_its_line_and_its_cure(clean, wrong, cure):
    line = HOPE[: HOPE.index(clean)].count("\n") + 1
    with pytest.raises(InputError, match=rf"^mine.toml\b.*\bline {line}\b") as raised:
        mine(HOPE.replace(clean, wrong, 1))
    assert cure in str(raised.value)


@pytest.mark.parametrize(
    ("setting", "cure"),
    [
        ("defender.budget.armor=3", "did you mean 'sides.defender'?"),
        ("depot.sp=3", "did you mean 'sides.defender.place.depot'?"),
        ("Heavy Tank.move=2", "did you mean 'units.heavy-tank'?"),
        ("stacking=3", "did you mean 'rules.stacking'?"),
        ("armor=3", "did you mean 'sides.SIDE.budget.armor'?"),
        ("units.gev.cost=3", "a unit's price is its `vp`"),
        ("turns=12", 'end = "full_turns >= 12"'),
        ("sides.defender.end=turns > 3", "unknown key 'end'; `end` is a top-level key"),
        ("regions.first=attacker", "(`first` is a top-level key"),
        ("sides.defender.goals=guard depot", "write goals = [{ "),
        ("sides.defender.goals=['guard depot']", "write goals = [{ "),
    ],
)
def test_a_key_in_the_wrong_place_is_shown_its_own(setting, cure):
    with pytest.raises(InputError, match=re.escape(cure)):
        meaning("forlorn-hope", setting)


@pytest.mark.parametrize("count", [1, -1])
def test_a_level_in_single_brackets_is_told_to_double_them(count):
    with pytest.raises(InputError, match="in double brackets"):
        mine(HOPE.replace("[[victory]]", "[victory]", count))


def test_a_code_that_two_units_have_is_refused_where_it_is_used():
    text = HOPE + "[units.heavier]\nbased_on = 'missile-tank'\ncode = 'MSL'"
    assert mine(text)["forces"] == meaning("forlorn-hope")["forces"]
    with pytest.raises(InputError, match=r"line 28.* the code of missile-tank and heavier; write"):
        mine(text.replace("missile-tank = 3", "msl = 3"))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("#" * 2**21, "over 1,048,576 bytes"),
        ("a" + ".a" * 200_000 + " = 1", "nested more than 16 deep"),
        ("a = " + "[" * 200_000, "nested more than 16 deep"),
        ("a = " + "{a=" * 30 + "1" + "}" * 30, "nested more than 16 deep"),
        ("format = 0x" + "f" * 9000, "too large"),
        ("format = " + "9" * 9000, "not valid TOML"),
        (HOPE + "".join(f"[variants.v{n}]\n" for n in range(3000)), "at most 256"),
        (HOPE.replace("heavy-weapons = 12", f"heavy-weapons = {10**15}"), "holds 1,024"),
        (HOPE.replace("infantry = 48", "infantry = 999_999"), "holds 1,024"),
        (HOPE.replace("> 6", "> " + "-" * 3000 + "6"), "cannot read the expression|60 deep"),
        (HOPE.replace("8 of depot", "8 of " + "north of " * 1500 + "depot"), "20 deep"),
        (HOPE.replace('"infantry", ', '"INF", ' * 30_000), "over 20,000 values"),
        (
            HOPE.replace("within 8 of depot", "+".join(f"within {n} of town" for n in range(600))),
            "500",
        ),
    ],
    ids=range(13),
)
def test_a_file_beyond_a_limit_is_refused(text, words):
    with pytest.raises(InputError, match=words):
        mine(text)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="this system has no pipes among its files")
def test_a_pipe_is_never_opened():
    os.mkfifo("weights.toml")
    with pytest.raises(InputError, match="not a plain file"):
        find_player("weights.toml")


class TestOwnMaps:
    @pytest.fixture(autouse=True)
    def traced(self, elsewhere):
        """Each stand-in, as its owner might correct it."""
        Path("boards").mkdir()
        for name in ("g1", "g2", "g3", "s1", "s3", "icepick"):
            text = (DATA / f"maps/{name}.toml").read_text().replace("stand_in = true", "")
            Path(f"boards/{name.upper()}.toml").write_text(text.replace(" f", " ."))

    def test_a_folder_replaces_the_stand_in_of_every_bundled_case(self, monkeypatch):
        on_stand_ins = [name for name in EVERY_CASE if load_case(name).board.file.stand_in]
        monkeypatch.setenv("OGRESIM_MAPS", "boards")
        assert len(on_stand_ins) > 40
        for name in on_stand_ins:
            checked = ex.check(name)
            assert "forest" not in checked.to_dict()["map"]["mix"]
            assert any("is replaced by" in note for note in checked.notes)
            assert not any("stand-in" in note for note in checked.notes)

    def test_a_setting_replaces_one_board_of_several_and_wins(self, monkeypatch):
        half = ex.check("rts", set={"replace_maps.G1": "boards/G1.toml"}).to_dict()["map"]
        assert half["stand_in"]
        assert 0 < half["mix"]["forest"] < 0.1
        monkeypatch.setenv("OGRESIM_MAPS", "boards")
        assert ex.check("citadel", set={"replace_maps.g1": "g1"}).to_dict()["map"]["stand_in"]

    def test_a_replacement_is_never_passed_over_in_silence(self, monkeypatch):
        idle = ex.check("forlorn-hope", set={"replace_maps.g1": "boards/G1.toml"})
        assert "replace_maps.g1 is set, but the case does not use that map." in idle.notes
        with pytest.raises(InputError, match="unknown bundled map 'g4'"):
            ex.check("forlorn-hope", set={"replace_maps.g4": "boards/G1.toml"})
        shutil.copy(FOLDER / "yard.toml", "boards/s1.tmx")
        for folder, words in (("bords", "not a folder"), ("boards", "both S1.toml and s1.tmx")):
            monkeypatch.setenv("OGRESIM_MAPS", folder)
            with pytest.raises(InputError, match=words):
                ex.check("forlorn-hope")
