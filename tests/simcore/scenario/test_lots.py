"""Ties in `fill` are drawn by lot in each game."""

import numpy as np
import pytest

import experiments
from simcore.core.programs import levels_of
from tests.cases import case
from tests.simcore.scenario.drafts import draft, games, refusal

NO_FORCE = ("sides.blue.force",)
THREE_SHARES = "budget.armor = 10\nfill = { heavy-tank = 1, missile-tank = 1, gev = 1 }\n"
KINDS = ["heavy-tank", "missile-tank", "gev"]


def blue(text, above=""):
    return draft(f"{above}\n[sides.blue]\n{text}", NO_FORCE)


def fielded(played, kind):
    return played.filter(regex=rf"^blue\.(on_map|lost|waiting)\.{kind}$").sum(axis=1)


@pytest.mark.parametrize(
    ("text", "means"),
    [
        (THREE_SHARES, [10 / 3] * 3),
        (THREE_SHARES.replace("10", "9"), [3, 3, 3]),
        (THREE_SHARES + "caps.gev = 3", [3.5, 3.5, 3]),
        ("budget.armor = 3\nfill = { heavy-tank = 3, gev = 1 }", [2, 1]),
        # Offered first, the light tank leaves room only for another of its kind.
        ("budget.armor = 1\nfill = { heavy-tank = 1, light-tank = 1 }", [0.5, 1]),
    ],
)
def test_the_mean_force(text, means):
    assert list(blue(text).sides[1].counts.values()) == pytest.approx(means)


def test_many_tied_units_have_equal_chances():
    copies = [f"tank-{letter}" for letter in "abcdefghij"]
    units = "".join(f"units.{name}.based_on = 'heavy-tank'\n" for name in copies)
    fill = ", ".join(f"{name} = 1" for name in copies)
    counts = blue(f"budget.armor = 13\nfill = {{ {fill} }}", units).sides[1].counts
    assert counts == pytest.approx(dict.fromkeys(copies, 1.3))


def test_each_game_fields_one_legal_force_and_each_is_as_likely():
    played = games(blue(THREE_SHARES), count=600)
    forces = np.array([fielded(played, kind) for kind in KINDS]).T
    assert {tuple(force) for force in forces.tolist()} == {(4, 3, 3), (3, 4, 3), (3, 3, 4)}
    assert forces.mean(axis=0) == pytest.approx([10 / 3] * 3, abs=0.06)


def test_conditions_read_the_force_of_each_game():
    loaded = blue(THREE_SHARES, "victory.red.when = 'start_units(blue, gev) == 4'")
    played = games(loaded, count=30)
    assert list(played["level"] == 0) == list(fielded(played, "gev") == 4)
    assert (levels_of(loaded, played, 30) == played["level"]).all()


def test_landing_craft_follow_the_draw():
    fill = {"sides.attacker.fill.missile-tank": 0, "sides.attacker.budget.armor": 1}
    (force,) = (
        case(*(f"{k}={v}" for k, v in fill.items()), name="beachhead:assorted").sides[0].detachments
    )
    tanks, craft = (force.counts[kind] for kind in ("heavy-tank", "landing-craft"))
    assert (tanks, craft % 1) == (0.5, 0.5)
    assert all(extras["heavy-tank"] == extras["landing-craft"] for extras in force.extras)


def test_a_zone_needs_room_for_one_draw_at_a_time():
    loaded = blue(THREE_SHARES + "setup = '1001 1002'")
    assert (sum(fielded(games(loaded), kind) for kind in KINDS) == 10).all()


def test_a_draw_that_could_not_take_the_field_is_left_out():
    text = "budget.armor = 1\nfill = { gev-pc = 1, gev = 1 }\nfree.infantry = 3\nmounted = true"
    assert blue(text).sides[1].counts == {"gev-pc": 1, "infantry": 3}
    cause = refusal(f"[sides.blue]\n{text.replace('gev-pc', 'missile-tank')}", NO_FORCE)
    assert "its 3 squads must ride" in cause


def test_check_and_the_results_show_the_mean_force():
    assert "3.33 x heavy-tank" in str(experiments.check("forlorn-hope:assorted"))
    run = experiments.run("forlorn-hope:assorted", games=4)
    assert run.record.forces["defender"]["gev"] == pytest.approx(10 / 3)
    assert any("In the mean it buys 3.33 heavy-tank" in note for note in run.notes)


def test_the_log_names_the_units_that_a_game_lacks():
    game = experiments.replay("forlorn-hope:assorted")
    (event,) = (event for event in game.log if event["event"] == "left_out")
    assert len({*event["units"]} & {"HVY4", "MSL4", "GEV4"}) == len(event["units"]) == 2
    named = {name for later in game.log if later is not event for name in later.get("units", [])}
    assert named.isdisjoint(event["units"])


@pytest.mark.parametrize("goals", [["tower", "reactor", "admin"], ["admin", "tower", "reactor"]])
def test_what_matters_most_to_a_side_sets_up_first(goals):
    settings = [
        f"sides.{side}.goals=[{', '.join(f'{{ {aim} = {name!r} }}' for name in goals)}]"
        for side, aim in (("attacker", "destroy"), ("defender", "guard"))
    ]
    pieces = case(*settings, name="icepick").pieces
    assert [piece.name for piece in pieces if piece.name in goals] == goals


def test_armor_sets_up_before_the_squads_can_use_up_a_limit():
    """With squads first, they would hold the forward area, and an Ogre would drive through."""
    kinds = [piece.kind for piece in case(name="mark-iii-attack").sides[1].pieces]
    assert set(kinds[kinds.index("infantry") :]) == {"infantry"}
