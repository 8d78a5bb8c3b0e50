"""Icepick's rules of detection: Ogres that are unidentified at sea, and a face-down station."""

from collections import Counter

import pytest

from simcore.jit import raw
from simcore.ogre.state.codes import Step, Verb
from simcore.ogre.state.events import Event
from tests.simcore.ogre.addons.positions import after_set_up, happenings, named
from tests.table import label

SEA = "~~~~~~........"
RULES = {"undersea_fire": True}
OGRES = {"setup": "water", "disguise": {"ashore": True}, "stacks": 1}
OGRES["place"] = named(big="mark-iii", small="mark-ii")
STATION = {"setup": "columns 20-22", "disguise": {"within": 6}, "stacks": 1}
STATION["place"] = named(tower="pulse-laser", reactor="reactor", admin="admin-building")


def at_sea(blue="h:HWZ@9", hexes=None, **keys):
    hexes = hexes or {"big": 6, "small": 3}
    return after_set_up({"red": OGRES}, hexes, blue=blue, grid=SEA, rules=RULES, **keys)


def station(red, **keys):
    blue = STATION | {"place": STATION["place"] | {"far": {"unit": "infantry", "hex": 3001}}}
    hexes = {"tower": 20, "reactor": 21, "admin": 22}
    return after_set_up({"blue": blue}, hexes, red, **keys)


def identified(table):
    return [event["unit"] for event in happenings(table, "identified")]


def shown(table, name):
    """Where the side that was last asked saw a unit."""
    return table.narrator.hex(table.frame.observation.units[table.index(name)].hex)


def test_an_ogre_is_identified_when_it_comes_on_land():
    table = at_sea()
    table.move("small", 4)
    assert identified(table) == []
    table.move("big", 7)
    assert (identified(table), table.events(Event.IDENTIFICATIONS)) == (["big"], 1)


def test_an_ogre_is_identified_when_it_has_lost_its_last_tread():
    table = at_sea()
    table.leave("small", treads=1)
    table.play_to(Step.FIRE, "blue")
    assert identified(table) == []
    table.dice(6)
    table.attack("h", "small.treads")
    assert identified(table) == ["small"]


def test_it_is_identified_even_if_it_goes_straight_back_into_the_sea():
    table = at_sea()
    table.move("big", 7, 6)
    assert identified(table) == ["big"]


@pytest.mark.parametrize(
    ("code", "path", "found"),
    [("MAR", [3], ["small"]), ("MAR", [3, 2], ["small"]), ("MAR", [5], []), ("GEV", [3], [])],
)
def test_at_sea_only_marines_in_its_hex_identify_it(code, path, found):
    table = at_sea(f"u:{code}@4")
    table.play_to(Step.MOVEMENT, "blue")
    table.move("u", *path)
    assert identified(table) == found


def test_the_enemy_is_shown_the_same_whichever_is_which():
    views = Counter()
    for seed in range(8):
        for hexes in ({"big": 6, "small": 3}, {"big": 3, "small": 6}):
            table = at_sea(hexes=hexes, seed=seed)
            table.play_to(Step.FIRE, "blue")
            views[raw(table.frame.observation).tobytes()] += 1
    assert sorted(views.values()) == [8, 8]


def swapped(make, name, at):
    """A game in which the lot shows a unit in another's hex."""
    for seed in range(20):
        table = make(seed=seed)
        table.play_to(Step.MOVEMENT, "blue")
        table.play()
        if shown(table, name) == label(at):
            return table
    raise AssertionError("the lot never fell that way")


def test_an_attack_falls_on_whichever_really_stands_there():
    table = swapped(at_sea, "small", 6)
    table.script("blue", table.order(Verb.ATTACK, "h", "small.treads"))
    table.dice(5)
    table.play_to(Step.FIRE, "blue")
    assert (table.parts("big.treads"), table.parts("small.treads")) == (42, 30)
    views = [table.frame.observation.units[table.index(name)] for name in ("small", "big")]
    assert ([view.stock for view in views], identified(table)) == ([27, 30], [])


def test_each_part_of_the_station_is_turned_up_within_six_hexes():
    table = station("o:MK-III@12")
    table.move("o", 13)
    assert identified(table) == []
    table.move("o", 14)
    assert identified(table) == ["tower"]
    table.move("o", 15)
    assert identified(table) == ["tower", "reactor"]


def test_the_tower_gives_itself_away_by_firing():
    table = station("o:MK-III@1")
    table.play_to(Step.FIRE, "blue")
    table.attack("tower", "o.treads")
    assert identified(table) == ["tower"]


def test_and_by_trying_for_a_missile():
    table = station("o:MK-III@29")
    table.begin(Step.FIRE)
    table.attack("o.external", "far")
    assert identified(table) == ["tower"]


def test_the_lot_puts_each_building_in_each_hex():
    places = set()
    for seed in range(12):
        table = station("o:MK-III@1", seed=seed)
        table.play()
        places.add(shown(table, "tower"))
    assert places == {"2001", "2101", "2201"}
