"""The printed victory levels of Citadel, Convoy, Beachhead and Icepick, on set positions."""

import functools

import pytest

from simcore.constants.codes import Status
from simcore.constants.limits import NOBODY
from simcore.loading.cases import load_case
from simcore.ogre.rules.new_game import new_game
from tests.simcore.ogre.addons.positions import level
from tests.table import Table


@functools.cache
def _table(name):
    return Table.of(load_case(name))


def fresh(name):
    """Every unit is lost, until a test says otherwise. Only what the levels read is kept true."""
    table = _table(name)
    new_game(table.setup, table.frame, 0, 0)
    for index in range(len(table.case.pieces)):
        table.game.units[index].status = Status.DESTROYED
    return table


def units_of(table, side, kinds=None):
    return [
        (table.game.units[index], table.case.units[piece.kind])
        for index, piece in enumerate(table.case.pieces)
        if piece.side == side and (kinds is None or piece.kind in kinds)
    ]


def keep(table, side, vp, region, inside):
    """Save combat units worth exactly so many VP, in a region or out of it."""
    hexes = table.case.regions[region]
    at = min(hexes if inside else set(range(table.setup.board.hexes)) - hexes)
    for unit, kind in sorted(units_of(table, side), key=lambda pair: -pair[1].vp):
        if kind.fights and 0 < kind.vp <= vp and vp - kind.vp != 1:
            unit.status, unit.hex, vp = Status.ON_MAP, at, vp - kind.vp
    assert vp == 0


@pytest.mark.parametrize(
    ("attacker", "defender", "expected"),
    [
        ((42, True), (66, False), "decisive attacker"),
        ((40, True), (0, False), "marginal attacker"),
        ((120, True), (2, True), "draw"),
        ((120, False), (66, False), "draw"),
        ((120, False), (22, True), "marginal defender"),
        ((0, False), (24, True), "decisive defender"),
    ],
)
def test_7_04_citadel(attacker, defender, expected):
    table = fresh("citadel:assorted")
    for side, (vp, inside) in (("attacker", attacker), ("defender", defender)):
        keep(table, side, vp, "city", inside)
    assert level(table) == expected


@pytest.mark.parametrize(
    ("exited", "trucks_lost", "squads_lost", "squads_killed", "expected"),
    [
        (0, 3, 1, 0, "decisive attacker"),
        (0, 3, 0, 0, "marginal attacker"),
        (0, 1, 3, 0, "marginal attacker"),
        (0, 1, 2, 0, "draw"),
        (5, 5, 0, 7, "draw"),
        (1, 0, 0, 3, "marginal defender"),
        (3, 0, 0, 0, "marginal defender"),
        (3, 0, 0, 1, "decisive defender"),
    ],
)
def test_8_05_convoy(exited, trucks_lost, squads_lost, squads_killed, expected):
    """The other cargo trucks went back by the entry, and all the troop trucks are lost."""
    table = fresh("convoy:assorted+ambush")
    for side, lost in (("defender", squads_lost), ("attacker", squads_killed)):
        for unit, kind in units_of(table, side):
            is_lost = kind.category == "infantry" and kind.vp == 2 and lost > 0
            unit.status = Status.DESTROYED if is_lost else Status.WAITING
            lost -= is_lost
        assert lost == 0
    for unit, _ in units_of(table, "defender", ["troop-truck"]):
        unit.status = Status.DESTROYED
    for k, (unit, _) in enumerate(units_of(table, "defender", ["cargo-truck"])):
        unit.status = Status.DESTROYED if k >= 10 - trucks_lost else Status.ESCAPED
        unit.exit = 0 if k < exited else NOBODY
    assert level(table) == expected


@pytest.mark.parametrize(
    ("attacker", "defender", "lasers", "expected"),
    [
        ((126, True), (0, True), 5, "decisive attacker"),
        ((124, True), (0, True), 0, "marginal attacker"),
        ((2, True), (2, True), 0, "draw"),
        ((126, False), (44, False), 5, "draw"),
        ((126, False), (42, True), 5, "marginal defender"),
        ((0, False), (44, True), 1, "marginal defender"),
        ((126, False), (44, True), 2, "decisive defender"),
    ],
)
def test_10_04_beachhead(attacker, defender, lasers, expected):
    """The other lasers stand, but are silenced."""
    table = fresh("beachhead")
    for side, (vp, inside) in (("attacker", attacker), ("defender", defender)):
        keep(table, side, vp, "island", inside)
    for k, (unit, _) in enumerate(units_of(table, "defender", ["laser-tower", "laser-turret"])):
        unit.status, unit.stock = Status.ON_MAP, 11 if k < lasers else 10
        unit.hex = min(table.case.regions["island"])
    assert level(table) == expected


@pytest.mark.parametrize(
    ("fallen", "ogre", "towns", "expected"),
    [
        ("tower reactor admin", Status.ESCAPED, [], "total attacker"),
        ("tower reactor admin", Status.DESTROYED, ["1408", "1508"], "total attacker"),
        ("tower reactor admin", Status.ON_MAP, ["1408", "1409"], "major attacker"),
        ("tower admin", Status.ESCAPED_EARLY, [], "major attacker"),
        ("tower reactor", Status.ON_MAP, ["1408", "1508"], "marginal attacker"),
        ("tower", Status.ESCAPED_EARLY, [], "marginal attacker"),
        ("reactor admin", Status.ESCAPED_EARLY, [], "marginal defender"),
        ("reactor admin", Status.DESTROYED, [], "major defender"),
        ("admin", Status.ON_MAP, [], "major defender"),
        ("admin", Status.DESTROYED, [], "total defender"),
        ("", Status.ON_MAP, [], "total defender"),
    ],
)
def test_icepick(fallen, ogre, towns, expected):
    """The other two Ogres are lost, and the tower is silenced if it stands."""
    table = fresh("icepick")
    for name in {"tower", "reactor", "admin"} - set(fallen.split()):
        building = table.unit(name)
        building.status, building.stock, building.hex = Status.ON_MAP, 1, 1
    unit, _ = units_of(table, "attacker")[0]
    unit.status, unit.hex = ogre, 0
    damaged = list(table.case.board.chart.terrain).index("damaged-town")
    for at in towns:
        table.game.ground.terrain[table.hex(at)] = damaged
    assert level(table) == expected
