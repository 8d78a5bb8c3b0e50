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
    arm.count = count
    arm.range = figures.range
    arm.control = QUALITY_DICE[control]
    arm.power = sides_of(figures.power)
    arm.impact = sides_of(figures.impact)
    arm.signature = 14 - 2 * figures.size
    arm.armor = sides_of(figures.armor)
    arm.support = figures.support


def _encode_arms(kind: Kind, unit: DirtsideUnit) -> None:
    gun = kind.arms[Part.GUN]
    _encode_arm(gun, unit, unit.fire_control, int(unit.power is not None))
    gun.guided = unit.guided
    if unit.category == "infantry":
        gun.armor = TROOP_DICE[unit.troops]
        gun.support = unit.support or unit.troops == "powered"
    if unit.category != "ogre":
        return
    for name in PART_NAMES:
        count = 0 if name == "treads" else getattr(unit, name)
        _encode_arm(kind.arms[Part[name.upper()]], unit.parts[name], unit.fire_control, count)


def encode_kind(kind: Kind, unit: DirtsideUnit) -> None:
    """Fill a unit type's record, turning its ratings into dice."""
    kind.category = Category[unit.category.upper()]
    kind.mode = MODE_NAMES.index(unit.mode)
    kind.stock = unit.missions if unit.is_off_table else unit.treads
    kind.size = unit.size
    kind.magazine = unit.rack_missiles
    kind.attacks = unit.attacks
    kind.ecm = QUALITY_DICE[unit.ecm]
    kind.pds = 0 if unit.pds == "none" else QUALITY_DICE[unit.pds]
    kind.zad = unit.zad
    kind.stealth = unit.stealth
    kind.vp = unit.vp
    kind.designates = unit.designates
    kind.digs_in = unit.dug_in
    kind.hardened = unit.hardened
    kind.chemical = unit.chemical
    array(kind.speed)[: unit.treads + 1] = list(map(unit.speed_with, range(unit.treads + 1)))
    _encode_arms(kind, unit)


def _encode_pieces(setup: Setup, case: DirtsideCase) -> None:
    """Fill the units, and group them into platoons.

    Units of one type form platoons in order. One with a name is a platoon of its own.
    """
    pieces = case.pieces
    kinds = list(case.units)
    sides = list(case.scenario.sides)
    leader = 0
    setup.unit_count = len(pieces)
    setup.kind_count = len(kinds)
    for number, source in enumerate(pieces):
        is_alike = dataclasses.replace(source, extra=pieces[leader].extra) == pieces[leader]
        if not is_alike or number - leader >= case.units[source.kind].platoon:
            leader = number
        piece = setup.pieces[number]
        piece.kind = kinds.index(source.kind)
        piece.side = sides.index(source.side)
        piece.extra = source.extra
        piece.hex = NOWHERE if source.hex is None else source.hex
        piece.platoon = leader


def _encode_sides(setup: Setup, case: DirtsideCase) -> None:
    names = [piece.name for piece in case.pieces]
    first = 0
    first_draws = encode_draws(setup.draws, case)
    for number, source in enumerate(case.sides):
        side = setup.sides[number]
        zone = sorted(zone_of(source))
        side.first_unit = first
        first += len(source.pieces)
        side.end_unit = first
        side.enters = bool(source.entries)
        side.zone_count = len(zone)
        array(side.zone)[: len(zone)] = zone
        array(side.in_zone)[zone] = True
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
    setup.fact_count = len(case.columns)
    setup.level_count = len(case.levels) + 1
    encode_facts(setup.facts, case, lambda fact, _, name: subjects[fact].index(name))
    encode_conditions(setup.end, setup.levels, case)
    read = {step.column for code in case.levels for step in code if step.column}
    setup.rules.levels_can_drift = any(
        is_clock(name) or case.columns[name].fact == Fact.INSIDE for name in read
    )


def encode(case: DirtsideCase) -> Setup:
    """The `Setup` of a case."""
    setup = allocate(Setup)
    switches = case.scenario.rules
    sides = list(case.scenario.sides)
    modes = {unit.mode for unit in case.units.values() if not unit.is_off_table}
    setup.land = pinned_address(setup, encode_land(case.terrain_map, modes))
    setup.first_side = sides.index(case.first) if case.first in sides else NOBODY
    rules = setup.rules
    rules.fusion = switches.fusion
    rules.lands_on_a_pass = switches.strikes_land == "next go"
    rules.turn_limit = switches.turn_limit
    rules.stall_turns = switches.stall_turns
    rules.stacking = switches.stacking
    for number, unit in enumerate(case.units.values()):
        encode_kind(setup.kinds[number], unit)
    _encode_pieces(setup, case)
    _encode_sides(setup, case)
    _encode_scoring(setup, case)
    return setup
