"""Face-down counters and dummies."""

import pytest

from simcore.ogre.state.codes import Step, Task, Verb
from simcore.ogre.state.events import Event
from simcore.ogre.state.faults import Fault
from tests.simcore.ogre.addons.positions import deployed, happenings, launch, lines, seen

TANK = {"heavy-tank": 1, "dummy": 1}


def hidden(red, force, hexes, blue="", side=None, **keys):
    table = deployed(red, blue, force, hexes, side={"camouflage": True} | (side or {}), **keys)
    table.log.clear()
    return table


def tank_and_dummy(red="u:MSL@1", **keys):
    return hidden(red, TANK, {"HVY1": 3, "DOWN1": 2}, **keys)


def markers(table):
    """The markers on the map, each with its hex."""
    names = [name for name in table.narrator.names if name.startswith("DOWN")]
    return {name: table.where(name) for name in names if table.state(name) == "ok"}


def marker_in(table, at):
    return next(name for name, hex_ in markers(table).items() if table.hex(hex_) == table.hex(at))


def counts(table):
    return table.events(Event.REVEALS, "blue"), table.events(Event.DUMMIES_EXPOSED, "blue")


def test_a_counter_is_off_the_map_except_in_its_owners_turn():
    table = deployed("u:MSL@1", "", TANK, {"HVY1": 3, "DOWN1": 2}, side={"camouflage": True})
    assert f"{marker_in(table, 3)} in 0301 hides HVY1" in table.log
    assert f"{marker_in(table, 2)} in 0201 is a dummy" in table.log
    for _ in range(2):
        assert (table.state("HVY1"), table.where("HVY1")) == ("hidden", "off the map")
        table.play_to(Step.MOVEMENT, "blue")
        assert table.where("HVY1") == "0301"
        table.play_to(Step.MOVEMENT, "red")
    assert counts(table) == (0, 0)


def test_ogres_named_units_and_those_in_water_stay_face_up():
    force, hexes = {"mark-i": 1, "gev": 1}, {"MK-I-1": 5, "GEV1": 2}
    table = hidden("u:MSL@1", force, hexes, "t:HVY@9", grid=".~".ljust(30, "."))
    assert (table.left("MK-I-1 GEV1 t"), markers(table)) == (3, {})


def test_a_counter_with_a_named_squad_in_it_stays_face_up():
    side, muster = {"place": {"hero": {"unit": "infantry"}}}, [(Verb.REGROUP, "INF2 hero")]
    table = hidden("u:MSL@1", {"infantry": 1}, {"INF2": 5}, side=side, muster=muster)
    assert (table.left("INF2 hero"), markers(table)) == (2, {})


def test_moving_turns_a_counter_up():
    table = tank_and_dummy()
    marker = marker_in(table, 3)
    table.play_to(Step.MOVEMENT, "blue")
    table.move("HVY1", 4)
    assert lines(table) == [f"{marker} in 0301 is turned up: HVY1", "HVY1: 0301 > 0401"]
    table.play_to(Step.MOVEMENT, "red")
    assert (table.where("HVY1"), counts(table)) == ("0401", (1, 0))


def test_firing_turns_a_counter_up():
    table = tank_and_dummy()
    table.play_to(Step.FIRE, "blue")
    table.attack("HVY1", "u")
    assert (list(markers(table).values()), counts(table)) == (["0201"], (1, 0))


def test_working_or_launching_turns_a_counter_up_before_the_enemys_turn():
    table = hidden("u:MSL@1", {"engineers": 1, "missile-crawler": 1}, {"CE1": 5, "MCRL1": 6})
    table.play_to(Step.MOVEMENT, "blue")
    table.work("CE1", Task.ENTRENCH)
    launch(table, "MCRL1", 20)
    table.play_to(Step.MOVEMENT, "red")
    assert (table.left("CE1 MCRL1"), markers(table), counts(table)) == (2, {}, (2, 0))


def test_a_dummy_takes_no_orders():
    table = tank_and_dummy()
    table.play_to(Step.MOVEMENT, "blue")
    with table.refuses(Fault.NOT_OWN_UNIT):
        table.move(marker_in(table, 2), 3)


def test_fire_at_a_marker_hits_the_counter_under_it():
    table = tank_and_dummy()
    marker = marker_in(table, 3)
    table.begin(Step.FIRE)
    with table.refuses(Fault.BAD_TARGET):
        table.attack("u", "HVY1")
    table.dice(1)
    table.attack("u", marker)
    assert lines(table) == [
        f"{marker} in 0301 is turned up: HVY1",
        "u (0101) at HVY1 in 0301: 3:3 is 1-1, rolls 1, no effect",
    ]
    assert counts(table) == (1, 0)


def test_fire_at_a_dummy_is_wasted():
    table = tank_and_dummy()
    marker = marker_in(table, 2)
    table.begin(Step.FIRE)
    table.attack("u", marker)
    assert lines(table) == [
        f"{marker} in 0201 is turned up: a dummy",
        "u (0101) at 0201: nothing is there",
    ]
    assert counts(table) == (0, 1)
    with table.refuses(Fault.CANNOT_FIRE):
        table.attack("u", marker_in(table, 3))


def test_fire_into_a_hex_turns_up_all_in_it_and_spills_over_on_them():
    table = hidden("u:HWZ@1", TANK, {"HVY1": 3, "DOWN1": 3}, "t:LT@3")
    table.begin(Step.FIRE)
    table.dice(1, 6)
    table.attack("u", "t")
    assert (table.state("HVY1"), markers(table), counts(table)) == ("disabled", {}, (1, 1))


def test_any_marker_ends_a_move_and_only_a_real_counter_fights():
    table = tank_and_dummy()
    with table.refuses(Fault.THROUGH_ENEMY):
        table.move("u", 2, 3)
    table.move("u", 2)
    assert (table.events(Event.OVERRUNS), counts(table)) == (0, (0, 1))
    table.dice(1, 6)
    table.move("u", 3)
    assert (table.events(Event.OVERRUNS), table.state("HVY1")) == (1, "destroyed")


def test_a_ram_on_a_marker_hits_what_is_under_it():
    table = tank_and_dummy("u:MK-III@1", rules={"close_combat": "ram"})
    table.do(Verb.RAM, "u", marker_in(table, 2), [2])
    assert (table.events(Event.RAMS), table.unit("u").stock) == (0, 45)
    table.dice(6)
    table.do(Verb.RAM, "u", marker_in(table, 3), [3])
    assert (table.state("HVY1"), table.unit("u").stock) == ("destroyed", 43)


def test_a_face_down_counter_makes_no_try_at_a_missile_and_its_blast_finds_it():
    force = {"heavy-tank": 1, "dummy": 2}
    table = hidden("u:MCRL@1", force, {"HVY1": 10, "DOWN1": 16, "DOWN2": 17})
    table.begin(Step.FIRE)
    launch(table, "u", 10)
    assert (table.events(Event.INTERCEPTIONS, "blue"), table.state("HVY1")) == (0, "destroyed")
    assert list(markers(table).values()) == ["1701"]


def test_a_vehicle_hides_with_its_riders():
    force, muster = {"gev-pc": 1, "infantry": 2}, [(Verb.MOUNT, "INF1 INF2", "GEV-PC1")]
    table = hidden("u:MSL@1", force, {"GEV-PC1": 2}, muster=muster)
    table.play_to(Step.FIRE, "blue")
    table.play_to(Step.FIRE, "red")
    assert (table.left("GEV-PC1 INF1 INF2"), len(markers(table))) == (0, 1)
    table.play_to(Step.FIRE, "blue")
    table.attack("INF2", "u")
    table.play_to(Step.FIRE, "red")
    assert table.left("GEV-PC1 INF1 INF2") == 3


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    ("group", "face_up"),
    [("INF2 INF3", 0), ("INF3", 2), ("INF3 INF2", 2), ("INF2 INF3 INF4", 3), ("INF4 t", 1)],
)
def test_a_group_that_gains_or_loses_a_squad_is_turned_up(group, face_up, seed):
    hexes, muster = {"INF2": 5, "INF4": 5}, [(Verb.REGROUP, "INF2 INF3")]
    table = hidden("u:MSL@1", {"infantry": 3}, hexes, "t:INF@5", muster=muster, seed=seed)
    table.play_to(Step.MOVEMENT, "blue")
    table.do(Verb.REGROUP, group)
    table.play_to(Step.MOVEMENT, "red")
    assert (table.left("INF2 INF3 INF4"), table.state("t")) == (face_up, "ok")


def test_all_is_turned_up_when_play_ends_and_no_event_counts_it():
    table = tank_and_dummy(rules={"turn_limit": 1})
    table.play_to(Step.OVER)
    assert (table.where("HVY1"), markers(table), counts(table)) == ("0301", {}, (0, 0))


FORCE = {"heavy-tank": 1, "infantry": 1, "dummy": 1}
TELLTALES = {
    "goals": [{"hold": "0101"}],
    "setup_limits": [{"region": "columns 02-06", "attack": 4}],
}


def positions(hexes, turns):
    """Each position that red can be shown, over all the ways in which the markers can fall."""
    found = {}
    for seed in range(60):
        table = hidden("u:MSL@1", FORCE, hexes, side=TELLTALES, seed=seed)
        for _ in range(turns):
            table.play_to(Step.MOVEMENT, "red")
        under = {down["marker"]: tuple(down["units"]) for down in happenings(table, "face_down")}
        found.setdefault(seen(table), set()).add(tuple(sorted(under.items())))
    return found


@pytest.mark.parametrize("turns", [0, 1])
def test_the_enemy_sees_the_same_bytes_whichever_hex_holds_which_counter(turns):
    one = positions({"HVY1": 5, "INF1": 9, "DOWN1": 12}, turns)
    other = positions({"HVY1": 12, "INF1": 5, "DOWN1": 9}, turns)
    assert len(one) == 6
    assert one.keys() == other.keys()


def test_the_enemy_sees_the_same_bytes_whichever_marker_in_a_stack_hides_what():
    (deals,) = positions({"HVY1": 9, "INF1": 9, "DOWN1": 9}, 0).values()
    assert len(deals) == 6
