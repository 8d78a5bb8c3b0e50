"""Which tasks engineers can try, and where."""

from simcore.constants.limits import NOBODY, NOWHERE, WHOLE_HEX
from simcore.jit import kernel
from simcore.ogre.addons.breakdowns import repair_fault
from simcore.ogre.addons.works import can_build
from simcore.ogre.rules.ogres import firepower
from simcore.ogre.rules.paths import NO_CROSSING, crossing_between
from simcore.ogre.rules.stacks import is_enemy
from simcore.ogre.rules.water import is_submerged
from simcore.ogre.rules.weapons import can_shoot, is_idle
from simcore.ogre.state.codes import Category, Crossing, Folded, Step, Task, Works
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.frame import Order
from simcore.ogre.state.game import Game
from simcore.ogre.state.setup import Setup


@kernel
def is_repair(task: int) -> bool:
    return task == Task.REPAIR_DRIVE or task == Task.REPAIR_GUNS


@kernel
def best_die_needed(task: int) -> int:
    if task == Task.ENTRENCH:
        return 1
    if task == Task.MEND_ROAD or task == Task.BRIDGE_STREAM or is_repair(task):
        return 6
    return 4 if task == Task.FINISH_OGRE else 5


@kernel
def has_truck(setup: Setup, game: Game, at: int) -> bool:
    other = game.first_here[at]
    while other != NOBODY:
        unit = game.units[other]
        if unit.side == game.side and setup.kinds[unit.kind].is_truck:
            return True
        other = unit.next_here
    return False


@kernel
def _can_mend(setup: Setup, game: Game, at: int) -> bool:
    """A road, but not a fallen bridge, and only with a truck at hand."""
    was_bridge = setup.terrains[setup.board.ground.terrain[at]].after_bridge != NOWHERE
    return game.ground.cut[at] and not was_bridge and has_truck(setup, game, at)


@kernel
def _is_patient(setup: Setup, game: Game, order: Order, at: int) -> bool:
    """An enemy Ogre with no weapons to finish off, a friendly drone to repack, or any to repair."""
    if not 0 <= order.target < setup.unit_count or game.units[order.target].hex != at:
        return False
    unit = game.units[order.target]
    if order.part == Task.FINISH_OGRE:
        hostile = unit.category == Category.OGRE and is_enemy(setup, game.side, unit.side)
        return hostile and firepower(setup, unit) == 0 and not is_submerged(setup, game, unit)
    if is_repair(order.part):
        return True
    is_drone = unit.category == Category.VEHICLE and setup.kinds[unit.kind].bulk > 0
    return is_drone and unit.side == game.side and unit.folded != Folded.PACKED


@kernel
def works_of(task: int) -> int:
    if task == Task.ENTRENCH:
        return Works.ENTRENCHMENT
    return Works.MINE if task == Task.LAY_MINE else Works.ROAD_MINE


@kernel
def _has_object(setup: Setup, game: Game, order: Order, at: int) -> bool:
    """A ridge or a stream is named by the hex across it, in the order's path."""
    task = order.part
    if task == Task.ENTRENCH:
        return can_build(setup, game, Works.ENTRENCHMENT, at) and game.ground.trench[at] < WHOLE_HEX
    if task <= Task.LAY_ROAD_MINE:
        return can_build(setup, game, works_of(task), at) and game.sides[game.side].spare_mines > 0
    if task == Task.DISARM:
        return game.mined[at] & setup.sides[game.side].enemies != 0
    if task == Task.LEVEL_RIDGE or task == Task.BRIDGE_STREAM:
        crossing = crossing_between(setup, game, at, order.path[0] if order.steps == 1 else NOWHERE)
        if crossing == NO_CROSSING:
            return False
        if task == Task.LEVEL_RIDGE:
            return crossing & Crossing.RIDGE != 0
        return crossing & (Crossing.STREAM | Crossing.LINK) == Crossing.STREAM
    if task == Task.MEND_ROAD:
        return _can_mend(setup, game, at)
    if task == Task.CLEAR_OBSTACLE:
        return setup.terrains[game.ground.terrain[at]].cleared != NOWHERE
    return _is_patient(setup, game, order, at)


@kernel
def as_seen(task: int) -> int:
    """Laying a mine is one task, and the position does not show whether it was on the road."""
    return Task.LAY_MINE if task == Task.LAY_ROAD_MINE else task


@kernel
def _was_tried(game: Game, task: int, at: int) -> bool:
    other = game.first_here[at]
    while other != NOBODY:
        unit = game.units[other]
        if unit.side == game.side and unit.task == as_seen(task):
            return True
        other = unit.next_here
    return False


@kernel
def task_fault(setup: Setup, game: Game, order: Order) -> int:
    """Why the units of an order could not try its task, whatever the step."""
    at = game.units[order.units[0]].hex
    for k in range(order.count):
        unit = game.units[order.units[k]]
        if unit.hex != at or at == NOWHERE:
            return Fault.NOT_TOGETHER
        able = setup.kinds[unit.kind].engineers > 0 and unit.carrier == NOBODY
        if not able or not can_shoot(setup, game, unit):
            return Fault.CANNOT_WORK
        if not is_idle(unit):
            return Fault.NOT_IDLE
    if not Task.ENTRENCH <= order.part <= Task.REPACK or _was_tried(game, order.part, at):
        return Fault.CANNOT_WORK
    if not _has_object(setup, game, order, at):
        return Fault.NOTHING_THERE
    return repair_fault(game, order) if is_repair(order.part) else Fault.NONE


@kernel
def work_fault(setup: Setup, game: Game, order: Order) -> int:
    """A task takes the place of the units' attack."""
    return task_fault(setup, game, order) if game.step == Step.FIRE else Fault.WRONG_STEP
