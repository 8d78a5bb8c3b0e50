"""The row of facts that a game leaves, and the programs that judge it."""

from simcore.compiled import kernel
from simcore.rules.groups import in_play, is_fighter
from simcore.rules.ogres import damage_vp, firepower
from simcore.rules.weapons import is_silenced
from simcore.state.board import Region
from simcore.state.codes import Category, Fact, Op, Sight, Status
from simcore.state.frame import Facts, Stack
from simcore.state.game import Game, Unit
from simcore.state.limits import NOWHERE
from simcore.state.programs import FactSpec, Program
from simcore.state.setup import Setup

# Sums of fractional VP differ in their last bits; numbers closer than this are equal.
TOLERANCE = 1e-9


@kernel
def fate_of(unit: Unit) -> int:
    """Its status as the facts give it: what is face down or in an aircraft is on the map."""
    return Status.ON_MAP if Status.HIDDEN <= unit.status <= Status.ON_MAP else unit.status


@kernel
def _count_units(setup: Setup, game: Game, spec: FactSpec) -> int:
    is_toll = spec.fact == Fact.UNITS and spec.status == Status.DESTROYED
    found = game.sides[spec.side].written_off[spec.subject] if is_toll else 0
    for index in range(spec.first_unit, min(spec.end_unit, game.sides[spec.side].end_unit)):
        unit = game.units[index]
        if spec.fact == Fact.UNITS:
            found += unit.kind == spec.subject and fate_of(unit) == spec.status
        elif spec.fact == Fact.EXITED:
            is_gone = Status.ESCAPED <= unit.status <= Status.ESCAPED_EARLY
            found += is_gone and unit.kind == spec.subject and unit.exit == spec.status
        elif spec.fact == Fact.LASERS:
            kind = setup.kinds[unit.kind]
            found += kind.sight != Sight.ANY and in_play(unit) and not is_silenced(kind, unit)
        elif unit.status == Status.ON_MAP and is_fighter(unit):
            found += setup.regions[spec.subject].holds[unit.hex]
    return found


@kernel
def _sum_ogres(setup: Setup, game: Game, spec: FactSpec) -> int:
    total = 0
    for index in range(game.sides[spec.side].first_unit, game.sides[spec.side].end_unit):
        unit = game.units[index]
        if unit.category != Category.OGRE or unit.status >= Status.DESTROYED:
            continue
        if spec.fact == Fact.DAMAGE_VP:
            total += damage_vp(setup, unit)
        else:
            total += unit.stock if spec.fact == Fact.TREADS else firepower(setup, unit)
    return total


@kernel
def _count_ruins(setup: Setup, game: Game, region: Region) -> int:
    """The hexes that fire can damage, and has."""
    found = 0
    for k in range(region.count):
        printed = setup.board.ground.terrain[region.hexes[k]]
        can_burn = setup.terrains[printed].ruined != NOWHERE
        found += can_burn and game.ground.terrain[region.hexes[k]] != printed
    return found


@kernel
def fact_of(setup: Setup, game: Game, spec: FactSpec) -> int:
    if spec.fact == Fact.EVENT:
        return game.sides[spec.side].events[spec.subject]
    if spec.fact == Fact.OPTION:
        return game.sides[spec.side].option == spec.subject
    if spec.fact == Fact.FACTORIES:
        return game.sides[spec.side].factories
    if spec.fact == Fact.RUINED:
        return _count_ruins(setup, game, setup.regions[spec.subject])
    if spec.fact == Fact.UNITS or Fact.INSIDE <= spec.fact <= Fact.LASERS:
        return _count_units(setup, game, spec)
    if spec.fact >= Fact.TREADS:
        return _sum_ogres(setup, game, spec)
    if spec.fact == Fact.DAMAGE:
        return setup.pieces[spec.subject].stock - game.units[spec.subject].stock
    if spec.fact == Fact.DESTROYED:
        return game.units[spec.subject].status == Status.DESTROYED
    if spec.fact == Fact.TURNS:
        return game.turn
    return game.full_turns if spec.fact == Fact.FULL_TURNS else game.ending


@kernel
def tally(setup: Setup, game: Game, facts: Facts) -> None:
    """Fill the whole row for the position as it stands."""
    for k in range(setup.fact_count):
        facts[k] = fact_of(setup, game, setup.facts[k])


@kernel
def tally_for(setup: Setup, game: Game, program: Program, facts: Facts) -> None:
    """Fill only the facts that one program reads."""
    for k in range(program.length):
        instruction = program.instructions[k]
        if instruction.op == Op.FACT:
            facts[instruction.fact] = fact_of(setup, game, setup.facts[instruction.fact])


@kernel
def _combine(op: int, left: float, right: float) -> float:
    if op == Op.ADD:
        return left + right
    if op == Op.SUBTRACT:
        return left - right
    if op == Op.MULTIPLY:
        return left * right
    if op == Op.DIVIDE:
        return left / right if right != 0 else 0.0
    if op == Op.MIN:
        return min(left, right)
    if op == Op.MAX:
        return max(left, right)
    if op == Op.LESS:
        return left < right - TOLERANCE
    if op == Op.AT_MOST:
        return left <= right + TOLERANCE
    return abs(left - right) <= TOLERANCE


@kernel
def holds(program: Program, facts: Facts, stack: Stack) -> bool:
    """Run a condition over a row of facts."""
    top = -1
    for k in range(program.length):
        instruction = program.instructions[k]
        if instruction.op == Op.NUMBER:
            top += 1
            stack[top] = instruction.number
        elif instruction.op == Op.FACT:
            top += 1
            stack[top] = facts[instruction.fact]
        elif instruction.op == Op.NOT:
            stack[top] = stack[top] == 0
        elif instruction.op == Op.ABS:
            stack[top] = abs(stack[top])
        else:
            top -= 1
            stack[top] = _combine(instruction.op, stack[top], stack[top + 1])
    return stack[0] != 0


@kernel
def level_of(setup: Setup, facts: Facts, stack: Stack) -> int:
    """The first victory level that holds; the last needs no condition."""
    for level in range(setup.level_count - 1):
        if holds(setup.levels[level], facts, stack):
            return level
    return setup.level_count - 1
