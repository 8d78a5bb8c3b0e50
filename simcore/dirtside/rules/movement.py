"""Moves, bogs and ramming."""

from simcore.constants.limits import NOBODY
from simcore.core.board import DIRECTIONS
from simcore.core.dice import roll
from simcore.dirtside.rules.attacks import (
    RAM_DIE,
    aim_automatic_hit,
    has_part,
    is_disabled,
    speed_of,
)
from simcore.dirtside.rules.damage import come_under_fire, count_attack, lose_treads, resolve_attack
from simcore.dirtside.rules.fire import draw_fire
from simcore.dirtside.rules.journal import count, note, note_in_full
from simcore.dirtside.state.codes import Category, Event, Fault, Note, Part
from simcore.dirtside.state.setup import BOGS, MAX_MOVE, Setup, land_of
from simcore.dirtside.state.sim_state import Game, Order, SimState, Unit
from simcore.jit import kernel

BOG_ROLL = 6  # sticks a unit, and frees it


@kernel
def step_between(setup: Setup, unit: Unit, here: int, there: int) -> int:
    """The inches of one step, with the bit BOGS, or 0 if the unit cannot take it."""
    land = land_of(setup)
    for direction in range(DIRECTIONS):
        if land.board.neighbour[here][direction] == there:
            return land.move_tables[setup.kinds[unit.kind].mode].step[here][direction]
    return 0


@kernel
def _is_new(order: Order, steps: int, start: int) -> bool:
    for k in range(steps):
        if order.path[k] == order.path[steps]:
            return False
    return order.path[steps] != start


@kernel
def move_fault(setup: Setup, game: Game, unit: Unit, order: Order) -> int:
    """Why a move is illegal, or NONE. A unit that can move at all can move one hex."""
    if not game.activation.may_move or speed_of(setup, unit) == 0:
        return Fault.CANNOT_MOVE
    if not 0 < order.count <= MAX_MOVE:
        return Fault.BAD_PATH
    here = unit.hex
    inches = 0
    for k in range(order.count):
        step = step_between(setup, unit, here, order.path[k])
        if step == 0 or not _is_new(order, k, unit.hex):
            return Fault.BAD_PATH
        here = order.path[k]
        inches = inches + step % BOGS
        if game.sides[1 - unit.side].load[here] > 0 and unit.category != Category.OGRE:
            return Fault.BLOCKED
    if order.count > 1 and inches > speed_of(setup, unit):
        return Fault.TOO_FAR
    is_full = game.sides[unit.side].load[here] >= setup.rules.stacking
    return Fault.OVERSTACKED if is_full else Fault.NONE


@kernel
def _ram(setup: Setup, frame: SimState, index: int, victim: int) -> None:
    """Ram one unit.

    Rule 12: it rolls d12 and d12, and costs as many treads as the victim's size. On an Ogre it hits
    the treads.
    """
    game = frame.game
    target = frame.game.units[victim]
    kind = setup.kinds[target.kind]
    part = Part.TREADS if target.category == Category.OGRE else Part.GUN
    if has_part(target, part):
        aim_automatic_hit(frame.attack, RAM_DIE, RAM_DIE, kind, part)
        count(game, 1 - target.side, Event.RAMS)
        count_attack(setup, game, 1 - target.side, target, part)
        note_in_full(frame, Note.RAM, index, victim, part, 0)
        resolve_attack(frame, NOBODY, 0, victim, part)
        lose_treads(frame, index, kind.size)


@kernel
def _run_over(setup: Setup, frame: SimState, index: int) -> None:
    """Ram each enemy in an Ogre's hex. Infantry gets out of the way, but is no longer dug in."""
    game = frame.game
    ogre = frame.game.units[index]
    enemy = setup.sides[1 - ogre.side]
    for victim in range(enemy.first_unit, enemy.end_unit):
        target = game.units[victim]
        if ogre.stock == 0 or target.hex != ogre.hex:
            continue
        if target.category != Category.INFANTRY:
            _ram(setup, frame, index, victim)
            continue
        come_under_fire(game, victim)
        if target.dug_in:
            target.dug_in = False
            count(game, ogre.side, Event.INFANTRY_FLUSHED)
            note(frame, Note.FLUSHED, victim, 0)


@kernel
def _enter(setup: Setup, frame: SimState, index: int, there: int, step: int) -> None:
    game = frame.game
    unit = frame.game.units[index]
    load = game.sides[unit.side].load
    here = unit.hex
    load[here] -= 1
    load[there] += 1
    unit.hex = there
    unit.dug_in = False
    note_in_full(frame, Note.STEP, index, there, 0, here)
    if game.sides[1 - unit.side].load[there] > 0:
        _run_over(setup, frame, index)
    if step >= BOGS and unit.alive:
        die = roll(frame.dice)
        unit.stuck = die == BOG_ROLL
        game.sides[unit.side].events[Event.UNITS_STUCK] += unit.stuck
        note_in_full(frame, Note.HAZARD, index, there, unit.stuck, die)
    draw_fire(setup, frame, index, there)


@kernel
def move(setup: Setup, frame: SimState, index: int, order: Order) -> None:
    """Move a unit along its path.

    It stops short if it is stuck or disabled, or if damage has left it too slow to go on.
    """
    game = frame.game
    inches = 0
    unit = game.units[index]
    full = speed_of(setup, unit)
    count(game, unit.side, Event.UNIT_MOVES)
    for k in range(order.count):
        if not unit.alive or is_disabled(game, unit):
            break
        step = step_between(setup, unit, unit.hex, order.path[k])
        if k > 0 and inches + step % BOGS > speed_of(setup, unit):
            break
        inches += step % BOGS
        _enter(setup, frame, index, order.path[k], step)
    game.activation.hasty = 2 * inches > full


@kernel
def try_to_free(frame: SimState, index: int) -> None:
    """Roll to free a stuck unit, at the start of its activation."""
    unit = frame.game.units[index]
    die = roll(frame.dice)
    unit.stuck = die != BOG_ROLL
    frame.game.sides[unit.side].events[Event.UNITS_FREED] += not unit.stuck
    note_in_full(frame, Note.FREEING, index, unit.hex, not unit.stuck, die)
