"""Encodes the sides, rules and expressions of a case."""

import dataclasses

from simcore.constants.codes import Fact
from simcore.constants.limits import NOBODY, NOWHERE
from simcore.core.encode import encode_draws, encode_program, ranks_of
from simcore.dirtside.encode.land import encode_land
from simcore.dirtside.encode.units import encode_kind
from simcore.dirtside.scenario.case import DirtsideCase, zone_of
from simcore.dirtside.state.codes import Aim, Event
from simcore.dirtside.state.setup import Setup
from simcore.jit import allocate, array
from simcore.jit.addresses import pinned_address
from simcore.scenario.expressions.columns import is_clock


def _encode_pieces(setup: Setup, case: DirtsideCase) -> None:
    """Units of one type form platoons in order. One with a name is a platoon of its own."""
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
        side.first_unit, side.end_unit = first, (first := first + len(source.pieces))
        side.enters, side.zone_count = bool(source.entries), len(zone)
        array(side.zone)[: len(zone)], array(side.in_zone)[zone] = zone, True
        side.first_draw = first_draws[number]
        array(side.ranks)[: len(case.scenario.victory)] = ranks_of(case.scenario, source.name)
        side.goal_count = len(source.goals)
        for k, goal in enumerate(source.goals):
            side.goals[k].aim = Aim[goal.aim.upper()]
            side.goals[k].subject = NOBODY if goal.aim == "kill" else names.index(goal.subject)


def _encode_scoring(setup: Setup, case: DirtsideCase) -> None:
    sides, columns = list(case.scenario.sides), list(case.columns)
    subjects: dict[Fact, list[str | None]] = {
        Fact.UNITS: [*case.units],
        Fact.BY_LOT: [*case.units],
        Fact.DESTROYED: [piece.name for piece in case.pieces],
        Fact.INSIDE: [*case.regions],
        Fact.EVENT: [event.name for event in Event],
    }
    for number, hexes in enumerate(case.regions.values()):
        array(setup.regions[number])[sorted(hexes)] = True
    setup.fact_count, setup.level_count = len(columns), len(case.levels) + 1
    for k, (name, column) in enumerate(case.columns.items()):
        spec = setup.facts[k]
        spec.fact, spec.status = column.fact, column.status
        spec.is_clock = is_clock(name)
        spec.side = sides.index(column.side) if column.side else 0
        spec.subject = subjects[column.fact].index(column.subject) if column.subject else 0
    encode_program(setup.end, case.end, columns)
    for k, code in enumerate(case.levels):
        encode_program(setup.levels[k], code, columns)
    read = {step.column for code in case.levels for step in code if step.column}
    setup.rules.levels_can_drift = any(
        is_clock(name) or case.columns[name].fact == Fact.INSIDE for name in read
    )


def encode(case: DirtsideCase) -> Setup:
    setup, switches, sides = allocate(Setup), case.scenario.rules, list(case.scenario.sides)
    modes = {unit.mode for unit in case.units.values() if not unit.is_off_table}
    setup.land = pinned_address(setup, encode_land(case.country, modes))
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
