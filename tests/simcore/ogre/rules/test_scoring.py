"""Set-up limits, the first move, captures, what conditions count, and the classic levels."""

import pytest

from simcore.messages.errors import InputError
from simcore.ogre.rules.losses import destroy
from simcore.ogre.rules.turn import judge
from simcore.ogre.state.codes import Step, Verb
from simcore.ogre.state.events import Event
from simcore.ogre.state.faults import Fault
from simcore.scenario.files.reading import DATA, read_toml
from tests.table import PASS, SCRIPTED, Table


def position(red, blue="foe:INF@9", grid=".........", when=None, **keys):
    if when:
        keys["victory"] = [{"name": "true", "when": when}, {"name": "false"}]
    return Table(red, blue, grid=grid, players=SCRIPTED, **keys)


def holds(table):
    return judge(table.setup, table.frame) == 0


def limited(force, most):
    limits = [{"region": "columns 3-4", "attack": most}]
    red = {"setup": "columns 1-4", "force": force, "setup_limits": limits}
    table = position("", sides={"red": red}, set_up=False)
    table.answer("red", table.hex(3))
    return table


@pytest.mark.parametrize(
    ("force", "strength"),
    [
        ({"heavy-tank": 2}, 8),
        ({"heavy-weapons": 2}, 2),
        ({"superheavy": 1}, 6),
        ({"mark-ii": 1}, 16),
    ],
)
def test_a_set_up_limit_caps_the_attack_strength_in_a_region(force, strength):
    limited(force, strength).play()
    table = limited(force, strength - 1)
    with table.refuses(Fault.OVER_LIMIT):
        table.play()
    table = limited(force, 0)
    table.answer("red", table.hex(2))
    table.play()


def test_riders_count_against_a_set_up_limit():
    table = limited({"heavy-tank": 1, "infantry": 1}, 4)
    table.script("red", table.order(Verb.MOUNT, "INF1", "HVY1"), PASS)
    with table.refuses(Fault.OVER_LIMIT):
        table.play()


@pytest.mark.parametrize("unit", ["command-post", "strongpoint"])
def test_a_named_unit_with_no_hex_is_set_up_by_its_owner(unit):
    red = {"setup": "columns 1-4", "place": {"home": {"unit": unit}}}
    table = position("", sides={"red": red}, set_up=False)
    table.answer("red", table.hex(3))
    table.play()
    assert table.told == ["home sets up in 0301"]


def test_a_named_unit_with_no_hex_enters_with_its_side():
    table = position("", sides={"red": {"enter": "0101", "place": {"o": {"unit": "mark-i"}}}})
    table.move("o", 1, 2)
    assert table.told == ["o: off the map > 0101 > 0201"]


@pytest.mark.parametrize(("die", "first", "second"), [(3, "red", "blue"), (4, "blue", "red")])
def test_a_die_can_pick_the_side_that_moves_first(die, first, second):
    table = position("u:INF@1", first="die roll", set_up=False)
    table.dice(die)
    table.play()
    assert table.told == [f"The die shows {die}: the first move goes to {first}"]
    assert [table.events(Event.FIRST_MOVES, side) for side in (first, second)] == [1, 0]
    for turn, side in [(1, first), (1, second), (2, first)]:
        table.play_to(Step.FIRE)
        assert (table.game.turn, table.sides[table.game.side]) == (turn, side)


def test_with_four_sides_a_five_or_six_is_rolled_again():
    more = {
        side: {"place": {f"{side}-squad": {"unit": "infantry", "hex": at}}}
        for side, at in [("green", "0301"), ("grey", "0501")]
    }
    table = position("u:INF@1", sides=more, first="die roll", set_up=False)
    table.dice(5, 6, 4)
    table.play()
    assert table.told == ["The die shows 4: the first move goes to grey"]


def test_with_a_die_roll_each_zone_must_have_room_whoever_sets_up_first():
    sides = {
        "red": {"setup": "0101", "force": {"infantry": 1}},
        "blue": {"setup": "0101 0201", "force": {"infantry": 1}},
    }
    position("", "", sides=sides, set_up=False)
    with pytest.raises(InputError, match="the zone is too small"):
        position("", "", sides=sides, first="die roll", set_up=False)


@pytest.mark.parametrize(
    ("switch", "red", "blue", "captured"),
    [
        (True, "u:HVY@1", "foe:INF@9", True),
        (False, "u:HVY@1", "foe:INF@9", False),
        (True, "u:HVY@1 guard:INF@3", "foe:INF@9", False),
        (True, "u:HVY@1", "foe:HWZ@9", False),
        (True, "u:MK-I@1", "foe:INF@9", False),
    ],
)
def test_a_stuck_vehicle_left_to_the_enemy_scores_double(switch, red, blue, captured):
    rules = {"capture_stuck": switch, "turn_limit": 1}
    table = position(red, blue, rules=rules, when=f"lost_vp(red) == {12 * captured}")
    table.unit("u").stuck = True
    table.play_to(Step.OVER)
    assert holds(table)
    assert (table.events(Event.CAPTURES), "u is captured" in table.log) == (captured, captured)


@pytest.mark.parametrize(
    "when",
    [
        "strength(red) == 4 + 1 + 6 + (4 + 3 + 8 + 6)",
        "treads(red) == 50 and treads(blue) == 0 and damage(o) == 6",
        "lost_vp(red) == 6 + 4 + 2 * 4 + 1",
        "vp(red) == start_vp(red) - lost_vp(red)",
        "events(red, unit_moves) == 1 and events(blue, unit_moves) == 0",
    ],
)
def test_what_a_condition_counts(when):
    table = position("o:MK-IV@1 u:HVY@2 a:HWT@2 v:SHVY@2 b:SP@3", when=when)
    table.leave("o", treads=50, secondary=1, rack=1, magazine=14)
    table.move("u", 3)
    table.disable("u")
    assert holds(table)


def test_a_destroyed_ogre_scores_its_price_and_no_more():
    when = "lost_vp(red) == 25 and treads(red) + strength(red) + vp(red) == 0"
    table = position("o:MK-I@1", when=when)
    table.leave("o", treads=9)
    destroy(table.setup, table.frame, table.index("o"))
    assert holds(table)


def test_an_ogre_that_escapes_keeps_its_treads_and_its_damage():
    when = "lost_vp(red) == 8 and treads(red) == 10"
    table = position("o:MK-I@1", when=when, sides={"red": {"escape": "west edge"}})
    table.leave("o", treads=10)
    table.move("o", leaves=True)
    assert holds(table)


@pytest.mark.parametrize(("name", "threshold"), [("mark-iii-attack", 30), ("mark-v-attack", 50)])
@pytest.mark.parametrize(
    ("post", "ogre", "spare", "level"),
    [
        ("lost", "mobile", None, "complete attacker"),
        ("lost", "dead", None, "complete attacker"),
        ("lost", "escaped", 0, "attacker"),
        ("lost", "mobile", 0, "attacker"),
        ("lost", "dead", 0, "marginal attacker"),
        ("lost", "treadless", 0, "marginal attacker"),
        ("safe", "escaped", 0, "marginal defender"),
        ("safe", "mobile", None, "marginal defender"),
        ("safe", "dead", -1, "defender"),
        ("safe", "treadless", -1, "defender"),
        ("safe", "dead", 0, "complete defender"),
        ("safe", "treadless", 0, "complete defender"),
    ],
)
def test_the_six_levels_of_a_classic_attack(name, threshold, post, ogre, spare, level):
    """`spare` is the defender's strength beyond the threshold; with None it has only its post."""
    levels = read_toml(DATA / f"scenarios/{name}.toml")["victory"]
    for entry in levels:
        entry.pop("winner")
        if "when" in entry:
            entry["when"] = entry["when"].replace("attacker", "red").replace("defender", "blue")
    army = {"army": {"based_on": "heavy-tank", "attack": threshold + (spare or 0)}}
    table = position(
        "o:MK-III@1",
        "post:CP@9" + " u:army@8" * (spare is not None),
        units=army,
        victory=levels,
        sides={"red": {"escape": "west edge", "goals": [{"destroy": "post"}]}},
    )
    for unit in ["post"] * (post == "lost") + ["o"] * (ogre == "dead"):
        destroy(table.setup, table.frame, table.index(unit))
    if ogre == "escaped":
        table.move("o", leaves=True)
    elif ogre == "treadless":
        table.leave("o", treads=0)
    assert levels[judge(table.setup, table.frame)]["name"] == level


@pytest.mark.parametrize(
    ("name", "ogre", "squads", "armor", "central"),
    [("mark-iii-attack", "mark-iii", 20, 12, 20), ("mark-v-attack", "mark-v", 30, 20, 40)],
)
def test_the_forces_and_set_up_of_a_classic_attack(name, ogre, squads, armor, central):
    scenario = read_toml(DATA / f"scenarios/{name}.toml")
    attacker, defender = scenario["sides"].values()
    assert (scenario["map"], scenario["first"]) == ("ogre", "attacker")
    assert scenario["rules"] == {"close_combat": "ram", "stacking": 1}
    assert attacker["force"] == {ogre: 1}
    assert attacker["enter"] == attacker["escape"] == "south edge"
    assert defender["budget"] == {"armor": armor, "infantry": squads}
    assert (defender["setup"], "escape" in defender) == ("rows 1-16", False)
    assert defender["setup_limits"] == [{"region": "rows 8-16", "attack": central}]


def test_a_placed_unit_counts_against_a_set_up_limit():
    red = {"setup": "columns 1-3", "force": {"light-tank": 1}}
    red["setup_limits"] = [{"region": "column 1", "attack": 5}]
    table = Table("u:HVY@1", "t:LT@9", sides={"red": red}, players=SCRIPTED, set_up=False)
    table.answer("red", table.hex(1))
    with table.refuses(Fault.OVER_LIMIT):
        table.play()
