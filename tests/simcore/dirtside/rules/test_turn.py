"""Activations, passing, opportunity fire, movement and ramming: rules 4 and 12."""

import pytest

from simcore import IllegalOrderError
from simcore.constants.codes import Ending
from simcore.dirtside.state.codes import Step
from tests.generated import dirtside_battle
from tests.simcore.dirtside.table import Table, dice_of, fire, launch, move, only, row

OGRE = {"ogre": "mark-iii 0103"}
TANKS = {"a": "medium-tank 1603", "b": "medium-tank 1704"}
MISS, KILL = (1, 1), (10, 1, 10, 10, 1)


def refused(text):
    return pytest.raises(IllegalOrderError, match=text)


def test_a_side_passes_only_with_fewer_units_left_to_activate():
    table = Table(OGRE, TANKS)
    assert table.go("attacker")[0]["event"] == "passed"
    with refused("playing defender .* turn 1: pass: only the side with fewer"):
        table.go("defender")
    table.go("a")
    with refused("pass: only the side with fewer"):
        table.go("attacker")
    assert table.count("passes") == 1


def test_a_platoon_activates_as_one_unit():
    table = Table(
        OGRE, {}, set={"sides.defender": {"setup": "column 40", "force": {"medium-tank": 4}}}
    )
    assert table.go("MED2")[0]["units"] == ["MED1", "MED2", "MED3"]
    assert (table.game.sides[1].ready, table.count("activations", "defender")) == (2, 1)
    with refused("activate MED3: it has had its activation"):
        table.go("MED3")


def test_goes_alternate_and_a_turn_ends_with_the_first_that_finds_nobody_to_activate():
    table, seen = Table(OGRE, TANKS), []
    for who in ("ogre", "a", "attacker", "b", "attacker"):
        table.go(who)
        seen.append((table.game.turn, table.game.side))
    assert seen == [(1, 1), (1, 0), (1, 1), (1, 0), (2, 1)]


def test_a_unit_fires_before_its_move_or_after_it_but_not_both():
    table = Table(OGRE, TANKS)
    table.go("ogre", fire("main a"), move("0203"), dice=MISS)
    assert (table.where("ogre"), table.count("moves_after_fire")) == ("0203", 1)
    with refused("cannot fire now"):
        Table(OGRE, TANKS).go("ogre", fire("main a"), move("0203"), fire("secondary a"), dice=MISS)
    with refused("cannot move now"):
        Table(OGRE, TANKS).go("ogre", move("0203"), fire("main a"), move("0303"), dice=MISS)


def test_all_shots_are_declared_first_so_those_at_a_dead_target_are_lost():
    table = Table(OGRE, TANKS)
    log = table.go("ogre", fire("main a", "secondary a", "secondary b"), dice=(*KILL, *MISS))
    assert [event["event"] for event in log[1:]] == ["attack", "destroyed", "wasted", "attack"]
    assert (table.count("attacks"), table.count("wasted_shots")) == (2, 1)
    with refused("cannot fire now"):
        Table(OGRE, TANKS).go("ogre", fire("main a"), fire("secondary b"), dice=MISS)
    with refused("cannot fire now"):
        Table(OGRE, TANKS).go("ogre", fire("main a"), launch("closed", "1603* " + "1603 " * 4))


def test_each_weapon_fires_once_in_a_turn():
    with refused("no such weapon ready"):
        Table(OGRE, TANKS).go("ogre", fire(*["secondary a"] * 5))
    table = Table(OGRE, TANKS)
    table.go("a", move("1503"), reactions=[fire("main a", by="ogre")], dice=MISS)
    with refused("no such weapon ready"):
        table.go("ogre", fire("main a"))
    table.next_turn()
    assert only(table.go("ogre", fire("main a"), dice=MISS), "attack")


def test_an_ogre_may_hold_its_fire_until_the_last_go_but_not_its_move():
    table = Table(OGRE, TANKS)
    for who in ("ogre", "a", "attacker", "b"):
        table.go(who)
    assert table.go("ogre", fire("main b"), dice=KILL)[0]["event"] == "held_fire"
    assert (table["b"].alive, table.count("held_fire"), table.game.turn) == (False, 1, 2)
    table.go("ogre")
    with refused("cannot move now"):
        table.go("ogre", move("0203"))


def test_held_fire_is_no_way_round_the_rule_on_passing():
    table = Table(OGRE | {"escort": "light-tank 0101"}, {"a": TANKS["a"]})
    table.go("ogre")
    with refused("only the side with fewer"):
        table.go("ogre", fire("main a"))


def test_opportunity_fire_stops_a_move_in_the_hex_where_it_kills():
    table = Table(OGRE, TANKS)
    log = table.go("a", move(row(15, 12)), reactions=[None, fire("main a", by="ogre")], dice=KILL)
    assert (log[1]["path"], log[2]["manner"], log[3]["hex"]) == (
        ["1503", "1403"],
        "opportunity",
        "1403",
    )
    assert (table["ogre"].activated, table.count("opportunity_shots")) == (False, 1)


def test_any_other_unit_gives_up_its_activation_for_opportunity_fire():
    table, shot = Table(OGRE, TANKS), fire("gun ogre.treads", by="a")
    table.go("ogre", move("0203"), reactions=[shot], dice=MISS)
    with refused("has had its activation"):
        table.go("a")
    table = Table(OGRE, TANKS)
    table.go("a")
    with refused("playing defender .*: a: fire at ogre: it cannot fire now"):
        table.go("ogre", move("0203"), reactions=[shot])


def test_opportunity_fire_is_at_the_mover_and_is_declared_all_at_once():
    with refused("not an enemy that this fire can be aimed at"):
        Table(OGRE, TANKS).go("a", move("1503"), reactions=[fire("main b", by="ogre")])
    volleys = [fire("main a", by="ogre"), fire("secondary a", by="ogre")]
    with refused("cannot fire now"):
        Table(OGRE, TANKS).go("a", move("1503"), reactions=volleys, dice=MISS)


def test_an_ogre_that_loses_a_row_of_treads_on_the_way_stops_short():
    table = Table(OGRE, TANKS)
    table["ogre"].stock = 41
    shot = fire("gun ogre.treads", by="a")
    table.go("ogre", move(row(2, 5)), reactions=[shot], dice=(8, 1, 2, 1, 1))
    assert table.where("ogre") == "0403"


@pytest.mark.parametrize(
    ("symbol", "roads", "hexes"),
    [(".", (), 4), ("f", (), 4), ("T", (), 2), ("~", (), 2), ("O", (), 2), ("T", [row(1, 12)], 8)],
)
def test_the_going_for_an_ogre(symbol, roads, hexes):
    def go(length):
        table = Table(OGRE, TANKS, {symbol: row(2, 12)}, roads)
        return table.go("ogre", move(row(2, 1 + length)))[1]["path"]

    assert len(go(hexes)) == hexes
    with refused("longer than its move"):
        go(hexes + 1)


def test_a_unit_that_can_move_at_all_can_move_one_hex():
    table = Table(OGRE, TANKS, {"T": "0203"})
    table["ogre"].stock = 1
    table.go("ogre", move("0203"))
    assert table.where("ogre") == "0203"


def test_swamp_is_difficult_and_sticks_an_ogre_on_a_6_until_it_rolls_a_6():
    with refused("longer than its move"):
        Table(OGRE, TANKS, {"s": "0203"}).go("ogre", move(row(2, 4)))
    table = Table(OGRE, TANKS, {"s": "0203"})
    table.go("ogre", move("0203 0303"), dice=[5])
    assert table.where("ogre") == "0303"
    table.next_turn()
    table.go("ogre", move("0203 0103"), dice=[6])
    table.next_turn()
    with refused("cannot move now"):
        table.go("ogre", move("0103"), dice=[5])
    table.next_turn()
    table.go("ogre", move("0103"), dice=[6])
    assert (table.count("units_stuck"), table.count("units_freed")) == (1, 1)


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("1403", "touch the one before"),
        ("1503 1603", "must be new"),
        ("1602", "open to the unit"),
        ("1704", "last hex is full"),
        ("1703", "only an Ogre may enter"),
    ],
)
def test_where_a_tank_may_not_go(path, cause):
    table = Table({"ogre": "mark-iii 1703"}, TANKS, {"~": "1602"}, set={"rules.stacking": 1})
    with refused(cause):
        table.go("a", move(path))


@pytest.mark.parametrize(("unit", "size"), [("light-tank", 2), ("heavy-tank", 4)])
def test_a_ram_is_two_d12_and_costs_the_victims_size_in_treads(unit, size):
    table = Table(OGRE, {"foe": f"{unit} 0203", "far": "infantry 5003"})
    log = table.go("ogre", move("0203 0303"), dice=(1, 12, 6))
    assert dice_of(only(log, "attack")[0]).items() >= {"power": 12, "impact": 12}.items()
    assert (table["foe"].alive, table["ogre"].stock, table.count("rams")) == (False, 48 - size, 1)
    assert table.where("ogre") == "0303"


def test_a_ram_on_an_ogre_is_at_its_treads():
    table = Table(OGRE, {"foe": "mark-i 0203"})
    table.go("ogre", move("0203"), dice=(9, 2, 3))
    assert (table["ogre"].stock, table["foe"].stock) == (43, 12)


def test_infantry_avoids_a_ram_and_is_no_longer_dug_in():
    table = Table(OGRE, {"over": "infantry 0203", "beside": "infantry 0202"})
    table.go("ogre", move("0203 0303"))
    assert [table[name].dug_in for name in ("over", "beside")] == [False, True]
    assert (table["over"].alive, table["ogre"].stock, table.count("infantry_flushed")) == (
        True,
        48,
        1,
    )
    table.go("beside", move("0201"))
    assert not table["beside"].dug_in


def test_an_ogre_left_alone_plays_on_until_its_goal_is_destroyed():
    goals = {"sides.attacker.goals": [{"destroy": "post"}]}
    table = Table(OGRE, {"a": TANKS["a"], "post": "command-post 0203"}, set=goals)
    table.go("ogre", fire("main a"), dice=KILL)
    assert table.game.step == Step.PLAY
    table.go("ogre", fire("secondary post"), dice=KILL)
    assert (table.game.step, table.game.ending) == (Step.OVER, Ending.FINISHED)


@pytest.mark.parametrize(
    ("settings", "ending", "turn"),
    [
        ({"rules.stall_turns": 3}, Ending.STALLED, 4),
        ({"rules.turn_limit": 2}, Ending.CAPPED, 2),
        ({"end": "full_turns == 5"}, Ending.FINISHED, 5),
    ],
)
def test_how_a_quiet_game_ends(settings, ending, turn):
    table = Table(OGRE, TANKS, set=settings)
    while table.game.step != Step.OVER:
        table.next_turn()
    assert (table.game.ending, table.game.turn) == (ending, turn)


@pytest.mark.parametrize("end", [{}, {"end": "full_turns >= 70"}])
def test_a_side_left_alone_waits_for_the_clock(end):
    victory = [
        {"name": "west", "winner": "west", "when": "full_turns >= 65 and units(west) > 0"},
        {"name": "east", "winner": "east"},
    ]
    made = dirtside_battle(0).with_keys(victory=victory, **end)
    east = made.tables["sides"]["east"] | {"budget": {"armor": 2}}
    made = made.with_keys(sides=made.tables["sides"] | {"east": east})
    assert made.scores("west", 20).mean() == 1
