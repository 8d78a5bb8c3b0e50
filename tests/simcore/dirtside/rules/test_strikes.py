"""Missiles, artillery and aircraft: rules 5, 6, 8, 9 and 11."""

import pytest

from simcore import IllegalOrderError
from simcore.dirtside.state.codes import Part
from simcore.jit import raw
from tests.simcore.dirtside.table import Table, call, dice_of, fire, launch, move, only

OGRE = {"ogre": "mark-iii 0103"}
FAR = {"far": "infantry 5201", "farther": "infantry 5205"}
DUD, KILL = (1, 1, 4), (12, 12, 1)
ON_20 = "2003* 2203 2403 2603 2803"
FUSION = {"rules.fusion": True}


def refused(text):
    return pytest.raises(IllegalOrderError, match=text)


def tanks(*hexes):
    return {f"t{at}": f"medium-tank {at}" for at in hexes} | FAR


def targets(log):
    return [event["target"] for event in only(log, "attack")]


def test_a_closed_sheaf_lands_at_the_next_go_with_three_attacks_within_2_inches():
    table = Table(OGRE, tanks("2003", "2103", "2203"))
    assert not targets(table.go("ogre", launch("closed", ON_20)))
    assert not targets(table.go("far"))
    log = table.go("attacker", dice=(*DUD * 3, *DUD, *KILL))
    assert targets(log) == ["t2003"] * 3 + ["t2103"] * 2
    assert dice_of(log[1]) == {"power": 12, "impact": 12, "armor": 8}
    assert (table["ogre"].left[Part.MISSILES], table.count("closed_sheaves")) == (1, 1)


def test_a_unit_that_moves_away_in_time_is_safe():
    table = Table(OGRE, tanks("2003"))
    table.go("ogre", launch("closed", ON_20))
    table.go("t2003", move("2103 2203"))
    assert not targets(table.go("attacker"))
    assert table.count("strikes_missed") == 1


def test_under_the_other_reading_it_waits_for_the_sides_next_activation():
    table = Table(OGRE, tanks("2003"), set={"rules.strikes_land": "next activation"})
    table.go("ogre", launch("closed", ON_20))
    assert not targets(table.go("attacker"))
    table.next_turn()
    assert targets(table.go("ogre", dice=KILL)) == ["t2003"]


def test_an_open_sheaf_attacks_each_unit_once_spares_no_friend_and_harms_no_ogre():
    enemies = tanks("2103", "2403", "2703") | {"rival": "mark-i 2003"}
    table = Table(OGRE | {"friend": "light-tank 1903"}, enemies)
    table.go("ogre", launch("open", "2003* 2203* 2403 2603* 2803"))
    assert targets(table.go("attacker", dice=DUD * 3)) == ["friend", "t2103", "t2703"]
    with refused("not an enemy that this fire can be aimed at"):
        Table(OGRE, enemies).go(
            "ogre", launch("open", "2003* 2203* 2403 2603* 2803", "rival.treads")
        )


def test_a_closed_sheaf_harms_the_ogre_that_it_names_and_no_defence_stops_it():
    table = Table(OGRE, tanks("2103") | {"rival": "mark-v 2003", "other": "mark-i 2002"})
    table.go("ogre", launch("closed", ON_20, "rival.main"))
    log = table.go("attacker", dice=(*KILL, 12, 1, 1, *KILL))
    assert targets(log) == ["t2103", "rival", "rival"]  # its one system is then gone
    assert dice_of(only(log, "attack")[1]) == {"power": 12, "impact": 12, "armor": 12}
    assert table["rival"].left[Part.MAIN] == 1


@pytest.mark.parametrize(
    ("sheaf", "markers", "cause"),
    [
        ("closed", "2003* 2203 2403 2603", "markers must be"),
        ("closed", "2003* 2203* 2403 2603 2803", "markers must be"),
        ("open", "2003* 2203* 2403 2603 2803", "markers must be"),
        ("closed", "2003* 2303 2403 2603 2803", "within 4 inches"),
        ("closed", "3103* 2903 2703 2503 2303", "no line of sight"),
        ("fusion", "2003*", "does not allow fusion"),
    ],
)
def test_markers_that_are_refused(sheaf, markers, cause):
    with refused(cause):
        Table(OGRE, FAR, {"f": "2903"}).go("ogre", launch(sheaf, markers))


def test_only_the_first_marker_needs_a_line_of_sight_and_all_must_be_within_96_inches():
    table = Table(OGRE, tanks("3703"), {"f": "2903"})
    table.go("ogre", launch("closed", "2903 3103 3303 3503 3703*"))
    assert targets(table.go("attacker", dice=KILL)) == ["t3703"]
    Table(OGRE, FAR).go("ogre", launch("closed", "4903* 4903 4903 4903 4903"))
    with refused("out of range"):
        Table(OGRE, FAR).go("ogre", launch("closed", "4903* 4903 4903 4903 5003"))


def test_a_rack_fires_once_in_a_turn():
    table, shot = Table({"ogre": "ninja 0103"}, FAR), launch("closed", ON_20, weapon="racks")
    with refused("no such weapon"):
        Table({"ogre": "ninja 0103"}, FAR).go("ogre", shot, shot)
    table.go("ogre", shot, launch("closed", ON_20), launch("closed", ON_20))
    table.next_turn()
    table.go("ogre", shot)
    assert (table["ogre"].magazine, table["ogre"].left[Part.MISSILES]) == (2, 0)


def test_the_enemy_is_shown_the_same_whichever_markers_are_real():
    shown = set()
    for sheaf, markers in [
        ("closed", ON_20),
        ("closed", "2803 2603 2403* 2203 2003"),
        ("open", "2403 2203* 2003* 2603 2803*"),
    ]:
        table = Table(OGRE, tanks("2003"))
        table.go("ogre", launch(sheaf, markers))
        shown.add((raw(table.game).tobytes(), raw(table.frame.minds[1].warheads).tobytes()))
    assert len(shown) == 1


def test_the_three_zones_of_a_fusion_warhead():
    enemies = {"rival": "mark-v 2103", "post": "command-post 1903", "dug": "infantry 2403"}
    table = Table(OGRE, enemies | tanks("2303", "2503", "2603"), set=FUSION)
    table.go("ogre", launch("fusion", "2003*"))
    log = table.go("attacker", dice=DUD * 3)
    assert {event["unit"] for event in only(log, "destroyed")} == {"rival", "post"}
    dice = {e["target"]: (dice_of(e)["power"], dice_of(e)["impact"]) for e in only(log, "attack")}
    assert dice == {"dug": (8, 8), "t2303": (12, 10), "t2503": (8, 10)}
    assert table.count("fusion_missiles") == 1


@pytest.mark.parametrize("hardened", [True, False])
def test_no_sheaf_harms_a_hardened_building(hardened):
    settings = {"units.command-post.hardened": hardened}
    table = Table(OGRE, FAR | {"post": "command-post 2003"}, set=settings)
    table.go("ogre", launch("closed", ON_20))
    table.go("attacker", dice=() if hardened else KILL)
    assert table["post"].alive == hardened


def supported(asset="artillery", ogre="mark-iii 0103", **more):
    return Table({"ogre": ogre}, tanks("1603") | {"eye": "observer 1003", "asset": asset}, **more)


def test_an_observer_brings_a_closed_sheaf_onto_one_system():
    table = supported()
    table.go("asset", call("0103", "eye", "ogre.treads"))
    table.go("attacker")
    log = table.go("far", dice=(10, 1, 1) * 3)
    assert dice_of(log[1]) == {"power": 10, "impact": 8, "armor": 6}
    assert (table["ogre"].stock, table["asset"].stock) == (21, 3)
    assert table.count("fire_missions", "defender") == 1


def test_without_an_observer_that_designates_area_fire_does_nothing_to_an_ogre():
    with refused("against an Ogre one that `designates`"):
        supported().go("asset", call("0103", "t1603", "ogre.treads"))
    with refused("no line of sight"):
        supported(terrain={"f": "0502 0503 0504"}).go("asset", call("0103", "eye", "ogre.treads"))
    table = supported()
    table.go("asset", call("0103", "t1603"))
    assert only(table.go("far"), "strike")
    assert table["ogre"].stock == 48


@pytest.mark.parametrize("asset", ["artillery", "strike-aircraft"])
def test_a_shot_at_the_observer_negates_the_strike_even_if_it_misses(asset):
    table = supported(asset)
    table.go("asset", call("0103", "eye", "ogre.treads"))
    table.go("ogre", fire("main eye"), dice=(1, 1))
    assert table.go("far")[0]["event"] == "negated"
    assert table.count("strikes_negated", "defender") == 1


def test_a_unit_off_the_table_has_only_so_many_missions():
    table = supported(set={"units.artillery.missions": 1})
    table.go("asset", call("0503", "eye"))
    table.next_turn()
    with refused("nothing to do"):
        table.go("asset")


def test_gas_harms_infantry_and_no_ogre():
    attackers = OGRE | {"foot": "infantry 0203", "tank": "light-tank 0102"}
    defenders = FAR | {"eye": "observer 1003", "gas": "artillery"}
    table = Table(attackers, defenders, set={"units.artillery.chemical": True})
    table.go("gas", call("0103", "eye", "ogre.treads"))
    assert targets(table.go("far", dice=DUD * 3)) == ["foot"] * 3
    assert table.count("chemical_strikes", "defender") == 1


def test_a_missile_answers_a_battery_once_it_has_fired():
    reply = launch("closed", "", "asset", counter_battery=True)
    with refused("at a battery or rack that has fired"):
        supported().go("ogre", reply)
    table = supported()
    table.go("asset", call("0503", "eye"))
    table.go("ogre", reply)
    log = table.go("attacker", dice=(*DUD[:2], 1, *KILL))
    assert (targets(log), table["asset"].alive) == (["asset"] * 2, False)
    assert table.count("counter_battery") == 1


def test_only_an_ogres_missile_answers_a_rack_and_it_needs_no_line_of_sight():
    def after_a_launch(weapon):
        enemies = FAR | {"rival": "mark-iii 2003", "eye": "observer 0303", "guns": "artillery"}
        table = Table({"ogre": "ninja 0103"}, enemies, {"f": "0902 0903 0904"})
        table.go("ogre", launch("closed", "0503* " + "0503 " * 4, weapon=weapon))
        return table

    reply = launch("closed", "0103* 0203 0303 0403 0503", "ogre.racks", counter_battery=True)
    with refused("at a battery or rack that has fired"):
        after_a_launch("racks").go("guns", call("0103", "eye", "ogre.racks", counter_battery=True))
    with refused("at a battery or rack that has fired"):
        after_a_launch("missiles").go("rival", reply)
    elsewhere = launch("closed", "0103 0203 0303* 0403 0503", "ogre.racks", counter_battery=True)
    with refused("at a battery or rack that has fired"):
        after_a_launch("racks").go("rival", elsewhere)
    table = after_a_launch("racks")
    table.go("rival", reply)
    table.go("far", dice=(10, 10, 1))
    assert table["ogre"].left[Part.RACKS] == 0


def inbound(**more):
    table = supported("strike-aircraft", **more)
    table.go("asset", call("0103", "eye", "ogre.treads"))
    return table


def test_zad_is_always_on_and_turns_an_aircraft_back():
    table = inbound()
    log = table.go("far", dice=(6, 5))
    assert (dice_of(log[0]), log[1]["event"]) == ({"control": 10, "signature": 10}, "turned_back")
    assert (table.count("zad_rolls"), table.count("aircraft_turned_back", "defender")) == (1, 1)
    assert not any(table["ogre"].spent)
    assert targets(inbound().go("far", dice=(5, 5, *DUD * 3))) == ["ogre"] * 3


@pytest.mark.parametrize(("marker", "rolls"), [("3103", 1), ("3203", 0)])
def test_zad_reaches_60_inches(marker, rolls):
    table = supported("strike-aircraft")
    table.go("asset", call(marker, "eye"))
    table.go("far", dice=(1, 1) * rolls)
    assert table.count("zad_rolls") == rolls


@pytest.mark.parametrize(("damage", "alive"), [(KILL, False), (DUD, True)])
def test_a_battery_that_hits_an_aircraft_stops_its_strike(damage, alive):
    table = inbound()
    log = table.go("far", reactions=[fire("main asset", by="ogre")], dice=(1, 1, 6, 5, *damage))
    assert (table["asset"].alive, table["ogre"].stock) == (alive, 48)
    assert only(log, "turned_back")[0]["survives"] == alive
    assert (table["ogre"].spent[Part.MAIN], table.count("anti_air_attacks")) == (1, 1)


def test_only_batteries_fire_at_aircraft_and_only_within_their_range():
    with refused("only an Ogre's main and secondary"):
        inbound().go("far", reactions=[fire("antipersonnel asset", by="ogre")], dice=(1, 1))
    table = supported("strike-aircraft")
    table.go("asset", call("2603", "eye"))
    with refused("out of range"):
        table.go("far", reactions=[fire("secondary asset", by="ogre")], dice=(1, 1))


def test_an_observer_reaches_60_inches():
    supported().go("asset", call("4003", "eye"))
    with refused("over 60 inches"):
        supported().go("asset", call("4103", "eye"))


def test_a_missile_lands_even_if_its_ogre_has_been_destroyed():
    table = Table({"ogre": "mark-iii 0103"}, tanks("2003"))
    table["ogre"].stock, table["ogre"].left[: Part.TREADS] = 0, [0, 0, 0, 0, 1, 0]
    log = table.go("ogre", launch("closed", ON_20), dice=KILL)
    assert [event["unit"] for event in only(log, "destroyed")] == ["ogre", "t2003"]


def test_an_ogre_caught_by_its_own_warhead_is_not_counted_as_attacked():
    table = Table(OGRE, FAR, set=FUSION)
    table.go("ogre", launch("fusion", "0403*"))
    table.go("attacker", dice=KILL)
    assert (table.count("treads_lost"), table.count("tread_attacks", "defender")) == (11, 0)
