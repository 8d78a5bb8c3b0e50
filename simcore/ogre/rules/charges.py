"""The RAM order of the ramming rules: a move into an enemy's hex, or 1 MP spent in it."""

from simcore.constants.codes import Status
from simcore.constants.limits import MAX_PATH, NOBODY, NOWHERE
from simcore.jit import kernel
from simcore.ogre.rules.fire import is_enemy_target, is_target
from simcore.ogre.rules.groups import is_counter
from simcore.ogre.rules.joins import join
from simcore.ogre.rules.movement import pay_to_stay, roll_hazard, travel
from simcore.ogre.rules.packs import destroy_lone_packs
from simcore.ogre.rules.paths import crossing_between, mode_of, take_step, walk
from simcore.ogre.rules.ramming import can_ram, collide, crush, is_heavy
from simcore.ogre.rules.stacks import has_room, load_of
from simcore.ogre.state.codes import Category, Disabled
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.frame import Order, SimState
from simcore.ogre.state.game import Game, Pace
from simcore.ogre.state.joins import Point
from simcore.ogre.state.setup import Setup


@kernel
def _bounces(setup: Setup, game: Game, order: Order) -> bool:
    """A heavy unit that rams an Ogre stops in the hex that it came from."""
    heavy = is_heavy(setup.kinds[game.units[order.units[0]].kind])
    return heavy and order.steps > 0 and game.units[order.target].category == Category.OGRE


@kernel
def _room_fault(setup: Setup, game: Game, order: Order) -> int:
    counter, victim = order.units[0], game.units[order.target]
    unit, end = game.units[counter], victim.hex
    kind = setup.kinds[unit.kind]
    if _bounces(setup, game, order):
        end = order.path[order.steps - 2] if order.steps > 1 else unit.hex
        if end == NOWHERE:
            return Fault.CANNOT_RAM
    dies = not is_heavy(kind) and (victim.category != Category.BUILDING or kind.is_hover)
    fits = end == unit.hex or has_room(setup, game, unit.side, end, load_of(setup, game, counter))
    return Fault.NONE if fits or dies else Fault.OVERSTACKED


@kernel
def charge_fault(setup: Setup, game: Game, order: Order, pace: Pace) -> int:
    counter = order.units[0]
    if not setup.rules.ramming:
        return Fault.NOT_IN_PLAY
    if not 0 <= order.steps <= MAX_PATH or order.leaves:
        return Fault.BAD_COUNT
    if not is_counter(game, counter):
        return Fault.NOT_A_COUNTER
    if not is_enemy_target(setup, game, game.side, order.target):
        return Fault.BAD_TARGET
    unit, victim = game.units[counter], game.units[order.target]
    if victim.hex != (order.path[order.steps - 1] if order.steps > 0 else unit.hex):
        return Fault.BAD_TARGET
    if not can_ram(setup, game, unit, victim):
        return Fault.CANNOT_RAM
    fault = walk(setup, game, counter, order, pace)
    if fault == Fault.NONE and order.steps == 0 and pace.points < 1:
        return Fault.TOO_FAR
    return fault if fault != Fault.NONE else _room_fault(setup, game, order)


@kernel
def enemy_group_in(setup: Setup, game: Game, side: int, at: int) -> int:
    other = game.first_here[at]
    while other != NOBODY:
        if game.units[other].category == Category.INFANTRY:
            if is_enemy_target(setup, game, side, other):
                return other
        other = game.units[other].next_here
    return NOBODY


@kernel
def _pay_for_last_hex(setup: Setup, game: Game, order: Order) -> bool:
    """For the hex that a rammer bounces from. A mine on the way may have left it too slow."""
    unit, victim = game.units[order.units[0]], game.units[order.target]
    rules = setup.modes[mode_of(setup, game, order.units[0])].step
    fault = take_step(unit.pace, rules[crossing_between(setup, game, unit.hex, victim.hex)], True)
    unit.pace.hazard = 0
    return fault == Fault.NONE


@kernel
def _close_in(setup: Setup, frame: SimState, order: Order) -> bool:
    """Make the move. Returns whether the rammer got there, and can still ram."""
    game, counter = frame.game, order.units[0]
    unit = game.units[counter]
    if order.steps == 0:
        pay_to_stay(frame, order)
        join(setup, frame, Point.BEFORE_MOVE, 0)
        return True
    bounces = _bounces(setup, game, order)
    order.steps -= bounces
    steps = order.steps
    travel(setup, frame, order)
    if unit.pace.hazard != 0:
        roll_hazard(frame, counter)
    fit = unit.status == Status.ON_MAP and unit.disabled == Disabled.NO
    return fit and order.steps == steps and (not bounces or _pay_for_last_hex(setup, game, order))


@kernel
def _drive_over(setup: Setup, frame: SimState, counter: int, group: int) -> bool:
    """Returns whether it lives to ram. A mine that only stops it saves nobody in the hex."""
    unit = frame.game.units[counter]
    join(setup, frame, Point.BEFORE_CRUSH, group)
    if unit.status == Status.ON_MAP:
        crush(setup, frame, counter, group)
    return unit.status == Status.ON_MAP


@kernel
def charge(setup: Setup, frame: SimState, order: Order) -> None:
    """A heavy unit that enters a hex crushes a squad there, whatever it came to ram."""
    game, counter, enters = frame.game, order.units[0], order.steps > 0
    unit, at = game.units[counter], game.units[order.target].hex
    if not _close_in(setup, frame, order):
        return
    victim = order.target  # it may have been a dummy, or have gone down with a mined bridge
    victim = victim if victim != NOBODY and is_target(game, victim) else NOBODY
    on_foot = victim != NOBODY and game.units[victim].category == Category.INFANTRY
    if on_foot or (enters and unit.hex == at and is_heavy(setup.kinds[unit.kind])):
        group = victim if on_foot else enemy_group_in(setup, game, unit.side, at)
        if group != NOBODY and not _drive_over(setup, frame, counter, group):
            victim = NOBODY
    if victim != NOBODY and not on_foot:
        collide(setup, frame, counter, victim)
    if unit.hex == at:
        destroy_lone_packs(setup, frame, unit.side, at)
