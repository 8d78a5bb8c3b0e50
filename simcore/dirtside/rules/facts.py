"""The row of facts that a game leaves."""

from simcore.constants.codes import Fact, Op, Status
from simcore.constants.limits import NOWHERE
from simcore.core.programs import FactSpec, Program, holds
from simcore.dirtside.state.codes import GUNS, Category, Part
from simcore.dirtside.state.frame import SimState
from simcore.dirtside.state.game import Game, Unit
from simcore.dirtside.state.setup import Kind, Setup
from simcore.jit import kernel


@kernel
def _damage_vp(kind: Kind, unit: Unit) -> int:
    """Half of an Ogre's price is in its treads, and half in its guns and racks."""
    had, left = kind.arms[Part.RACKS].count, unit.left[Part.RACKS]
    for gun in range(GUNS):
        had, left = had + kind.arms[gun].count, left + unit.left[gun]
    lost = (kind.stock - unit.stock) / kind.stock + (had - left) / max(1, had)
    return int(kind.vp * lost / 2)


@kernel
def _share_of(setup: Setup, unit: Unit, spec: FactSpec) -> int:
    """What one unit adds to a fact about its side."""
    if unit.absent:
        return 0
    if spec.fact == Fact.UNITS:
        return unit.kind == spec.subject and unit.alive != (spec.status == Status.DESTROYED)
    if unit.hex == NOWHERE or unit.category > Category.OGRE:
        return 0
    if spec.fact == Fact.INSIDE:
        return setup.regions[spec.subject][unit.hex]
    if unit.category != Category.OGRE:
        return 0
    return unit.stock if spec.fact == Fact.TREADS else _damage_vp(setup.kinds[unit.kind], unit)


@kernel
def fact_of(setup: Setup, game: Game, spec: FactSpec) -> int:
    if spec.fact == Fact.EVENT:
        return game.sides[spec.side].events[spec.subject]
    if spec.fact == Fact.DESTROYED:
        return not game.units[spec.subject].alive
    if spec.fact == Fact.BY_LOT:
        return setup.draws[game.sides[spec.side].draw].extras[spec.subject]
    if spec.fact == Fact.ENDING:
        return game.ending
    if spec.fact < Fact.ENDING:
        return game.turn if spec.fact == Fact.TURNS else game.full_turns
    total = 0
    for index in range(setup.sides[spec.side].first_unit, setup.sides[spec.side].end_unit):
        total += _share_of(setup, game.units[index], spec)
    return total


@kernel
def is_met(setup: Setup, frame: SimState, condition: Program) -> bool:
    """It works out only the facts that the condition reads."""
    for k in range(condition.length):
        if condition.instructions[k].op == Op.FACT:
            fact = condition.instructions[k].fact
            frame.facts[fact] = fact_of(setup, frame.game, setup.facts[fact])
    return condition.length > 0 and holds(condition, frame.facts, frame.stack)


@kernel
def judge(setup: Setup, frame: SimState) -> int:
    """The first victory level that holds; the last needs no condition."""
    for level in range(setup.level_count - 1):
        if is_met(setup, frame, setup.levels[level]):
            return level
    return setup.level_count - 1
