"""Encodes the unit types, sides, rules and expressions of a case."""

import dataclasses

from simcore.constants.codes import Fact
from simcore.constants.limits import NOBODY, NOWHERE
from simcore.core.encode import (
    encode_conditions,
    encode_draws,
    encode_facts,
    ranks_of,
)
from simcore.dirtside.encode.land import encode_land
from simcore.dirtside.scenario.case import DirtsideCase, zone_of
from simcore.dirtside.scenario.schema import MODE_NAMES, PART_NAMES, DirtsideUnit, System
from simcore.dirtside.state.codes import Aim, Category, Event, Part
from simcore.dirtside.state.setup import Arm, Kind, Setup
from simcore.jit import allocate, array
from simcore.jit.addresses import pinned_address
from simcore.scenario.expressions.columns import is_clock

QUALITY_DICE = {"none": 4, "basic": 6, "enhanced": 8, "superior": 10}
TROOP_DICE = {"militia": 8, "line": 10, "powered": 12}


def sides_of(die: str | None) -> int:
    """The sides of a die such as "d8", or 0 for no die."""
    return int(die[1:]) if die else 0


def _encode_arm(arm: Arm, figures: DirtsideUnit | System, control: str, count: int) -> None:
    """Fill one weapon or system.

    The signature runs from d12 for size 1 down to d4 for size 5.
    """
    arm.count, arm.range, arm.control = count, figures.range, QUALITY_DICE[control]
    arm.power, arm.impact = sides_of(figures.power), sides_of(figures.impact)
    arm.signature, arm.armor = 14 - 2 * figures.size, sides_of(figures.armor)
    arm.support = figures.support


def _encode_arms(kind: Kind, unit: DirtsideUnit) -> None:
    gun = kind.arms[Part.GUN]
    _encode_arm(gun, unit, unit.fire_control, int(unit.power is not None))
    gun.guided = unit.guided
    if unit.category == "infantry":
        gun.armor, gun.support = TROOP_DICE[unit.troops], unit.support or unit.troops == "powered"
    if unit.category != "ogre":
        return
    for name in PART_NAMES:
        count = 0 if name == "treads" else getattr(unit, name)
        _encode_arm(kind.arms[Part[name.upper()]], unit.parts[name], unit.fire_control, count)


def encode_kind(kind: Kind, unit: DirtsideUnit) -> None:
    """Fill a unit type's record, turning its ratings into dice."""
    kind.category, kind.mode = Category[unit.category.upper()], MODE_NAMES.index(unit.mode)
    kind.stock = unit.missions if unit.is_off_table else unit.treads
    kind.size, kind.magazine, kind.attacks = unit.size, unit.rack_missiles, unit.attacks
    kind.ecm = QUALITY_DICE[unit.ecm]
    kind.pds = 0 if unit.pds == "none" else QUALITY_DICE[unit.pds]
    kind.zad, kind.stealth, kind.vp = unit.zad, unit.stealth, unit.vp
    kind.designates, kind.digs_in = unit.designates, unit.dug_in
    kind.hardened, kind.chemical = unit.hardened, unit.chemical
    array(kind.speed)[: unit.treads + 1] = list(map(unit.speed_with, range(unit.treads + 1)))
    _encode_arms(kind, unit)


def _encode_pieces(setup: Setup, case: DirtsideCase) -> None:
    """Fill the units, and group them into platoons.

    Units of one type form platoons in order. One with a name is a platoon of its own.
    """
    pieces, kinds, sides, leader = case.pieces, list(case.units), list(case.scenario.sides), 0
    setup.unit_count, setup.kind_count = len(pieces), len(kinds)
    for number, source in enumerate(pieces):
        is_alike = dataclasses.replace(source, extra=pieces[leader].extra) == pieces[leader]
        if not is_alike or number - leader >= case.units[source.kind].platoon:
            leader = number
        piece = setup.pieces[number]
        piece.kind, piece.side = kinds.index(source.kind), sides.index(source.side)
        piece.extra = source.extra
        piece.hex, piece.platoon = NOWHERE if source.hex is None else source.hex, leader


def _encode_sides(setup: Setup, case: DirtsideCase) -> None:
    names, first = [piece.name for piece in case.pieces], 0
    first_draws = encode_draws(setup.draws, case)
    for number, source in enumerate(case.sides):
        side, zone = setup.sides[number], sorted(zone_of(source))
        side.first_unit = first
        first += len(source.pieces)
        side.end_unit = first
        side.enters, side.zone_count = bool(source.entries), len(zone)
        array(side.zone)[: len(zone)], array(side.in_zone)[zone] = zone, True
        side.first_draw = first_draws[number]
        array(side.ranks)[: len(case.scenario.victory)] = ranks_of(case.scenario, source.name)
        side.goal_count = len(source.goals)
        for k, goal in enumerate(source.goals):
            side.goals[k].aim = Aim[goal.aim.upper()]
            side.goals[k].subject = NOBODY if goal.aim == "kill" else names.index(goal.subject)


def _encode_scoring(setup: Setup, case: DirtsideCase) -> None:
    subjects: dict[Fact, list[str | None]] = {
        Fact.UNITS: [*case.units],
        Fact.BY_LOT: [*case.units],
        Fact.DESTROYED: [piece.name for piece in case.pieces],
        Fact.INSIDE: [*case.regions],
        Fact.EVENT: [event.name for event in Event],
    }
    for number, hexes in enumerate(case.regions.values()):
        array(setup.regions[number])[sorted(hexes)] = True
    setup.fact_count, setup.level_count = len(case.columns), len(case.levels) + 1
    encode_facts(setup.facts, case, lambda fact, _, name: subjects[fact].index(name))
    encode_conditions(setup.end, setup.levels, case)
    read = {step.column for code in case.levels for step in code if step.column}
    setup.rules.levels_can_drift = any(
        is_clock(name) or case.columns[name].fact == Fact.INSIDE for name in read
    )


def encode(case: DirtsideCase) -> Setup:
    """The `Setup` of a case."""
    setup, switches, sides = allocate(Setup), case.scenario.rules, list(case.scenario.sides)
    modes = {unit.mode for unit in case.units.values() if not unit.is_off_table}
    setup.land = pinned_address(setup, encode_land(case.terrain_map, modes))
    setup.first_side = sides.index(case.first) if case.first in sides else NOBODY
    rules = setup.rules
    rules.fusion, rules.lands_on_a_pass = switches.fusion, switches.strikes_land == "next go"
    rules.turn_limit, rules.stall_turns = switches.turn_limit, switches.stall_turns
    rules.stacking = switches.stacking
    for number, unit in enumerate(case.units.values()):
        encode_kind(setup.kinds[number], unit)
    _encode_pieces(setup, case)
    _encode_sides(setup, case)
    _encode_scoring(setup, case)
    return setup
