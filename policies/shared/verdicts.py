"""Reads the victory levels: what a side would get if play stopped now, or went a certain way."""

from policies.shared.objective import has_goal
from simcore.compiled import Record, kernel, record
from simcore.rules.facts import fact_of, fate_of, holds, tally_for
from simcore.rules.groups import in_play, is_fighter
from simcore.rules.paths import is_mobile
from simcore.rules.stacks import is_enemy
from simcore.state.codes import Aim, Fact, Op, Status
from simcore.state.frame import Facts, Stack
from simcore.state.game import Game
from simcore.state.programs import FactSpec
from simcore.state.setup import Setup

NEVER = 10_000
_UNREAD = -1


@record
class Reckoning(Record):
    facts: Facts
    stack: Stack


@kernel
def _falls(setup: Setup, game: Game, side: int, fate: int, index: int) -> bool:
    """A side that leaves or dies gives up what its enemies came to destroy."""
    unit = game.units[index]
    if unit.side != side or not in_play(unit):
        return False
    if is_fighter(unit) and (fate == Status.DESTROYED or is_mobile(setup, unit)):
        return fate == Status.DESTROYED
    for other in range(setup.side_count):
        if has_goal(setup, other, Aim.DESTROY, index):
            return True
    return False


@kernel
def _count_after(setup: Setup, game: Game, spec: FactSpec, fate: int) -> int:
    found = 0
    for index in range(spec.first_unit, min(spec.end_unit, game.sides[spec.side].end_unit)):
        unit = game.units[index]
        if unit.kind == spec.subject:
            status = fate_of(unit)
            if _falls(setup, game, spec.side, fate, index):
                status = Status.DESTROYED
            elif in_play(unit) and is_fighter(unit) and is_mobile(setup, unit):
                status = fate
            found += status == spec.status
    return found


@kernel
def _yet_to_exit(setup: Setup, game: Game, spec: FactSpec) -> int:
    """Unopposed, every escorted unit gets through, by its side's first exit."""
    found, side = 0, setup.sides[spec.side]
    for index in range(side.first_unit, side.end_unit if spec.status == 0 else 0):
        unit = game.units[index]
        found += unit.kind == spec.subject and setup.pieces[index].escorted and in_play(unit)
    return found


@kernel
def _fact_after(setup: Setup, game: Game, spec: FactSpec, side: int, fate: int) -> int:
    """One fact, once a side's units have met their fate and left the field to the others."""
    if spec.fact == Fact.INSIDE:
        return 0 if spec.side == side else game.sides[spec.side].strength
    if spec.fact == Fact.EXITED and is_enemy(setup, side, spec.side):
        return fact_of(setup, game, spec) + _yet_to_exit(setup, game, spec)
    if spec.fact == Fact.UNITS and spec.side == side:
        return _count_after(setup, game, spec, fate)
    if spec.fact >= Fact.TREADS and spec.side == side and fate == Status.DESTROYED:
        return 0
    is_named = spec.fact == Fact.DAMAGE or spec.fact == Fact.DESTROYED
    if is_named and _falls(setup, game, side, fate, spec.subject):
        return setup.pieces[spec.subject].stock if spec.fact == Fact.DAMAGE else 1
    return fact_of(setup, game, spec)


@kernel
def level_after(setup: Setup, game: Game, sums: Reckoning, side: int, fate: int) -> int:
    """The level if all of a side's units came to one `Status`; with ON_MAP, as things stand."""
    for k in range(setup.fact_count):
        sums.facts[k] = _UNREAD
    for level in range(setup.level_count - 1):
        program = setup.levels[level]
        for k in range(program.length):
            fact = program.instructions[k].fact
            if program.instructions[k].op == Op.FACT and sums.facts[fact] == _UNREAD:
                if fate == Status.ON_MAP:
                    sums.facts[fact] = fact_of(setup, game, setup.facts[fact])
                else:
                    sums.facts[fact] = _fact_after(setup, game, setup.facts[fact], side, fate)
        if holds(program, sums.facts, sums.stack):
            return level
    return setup.level_count - 1


@kernel
def _ends_after(setup: Setup, sums: Reckoning, turn: int) -> bool:
    for k in range(setup.end.length):
        instruction = setup.end.instructions[k]
        fact = setup.facts[instruction.fact].fact
        if instruction.op == Op.FACT and fact <= Fact.FULL_TURNS:
            sums.facts[instruction.fact] = turn + (fact == Fact.TURNS)
    return holds(setup.end, sums.facts, sums.stack)


@kernel
def last_turn(setup: Setup, game: Game, sums: Reckoning) -> int:
    """The turn after which the scenario's `end` stops play, if only time passes; else NEVER."""
    low, high = game.turn, setup.rules.turn_limit
    tally_for(setup, game, setup.end, sums.facts)
    if setup.end.length == 0 or not _ends_after(setup, sums, high):
        return NEVER
    while low < high:
        middle = (low + high) // 2
        low, high = (low, middle) if _ends_after(setup, sums, middle) else (middle + 1, high)
    return low
