"""Engineers: the tasks that they can try with a whole turn in one hex, and what each does."""

from simcore.constants.limits import NOBODY, NOWHERE, WHOLE_HEX
from simcore.core.board import DIRECTIONS
from simcore.jit import kernel
from simcore.ogre.addons.breakdowns import repair, repair_fault
from simcore.ogre.addons.field_works import build, can_build, take_stores
from simcore.ogre.addons.mines import change_mines
from simcore.ogre.addons.rule import Rule, new_note
from simcore.ogre.addons.terrain_damage import set_hexside, set_terrain
from simcore.ogre.rules.decisions import refuse
from simcore.ogre.rules.journal import count_event, note, note_part, note_roll, roll_dice
from simcore.ogre.rules.losses import destroy
from simcore.ogre.rules.paths import NO_CROSSING, crossing_between, direction_to
from simcore.ogre.rules.stacks import is_enemy, refresh_hex
from simcore.ogre.rules.water import is_submerged
from simcore.ogre.rules.weapons import can_shoot, firepower, is_idle, spend_turn
from simcore.ogre.state import note_keys
from simcore.ogre.state.board import FROM_OFF_MAP
from simcore.ogre.state.codes import Category, Crossing, Folded, Step, Task, Verb, Works
from simcore.ogre.state.events import Event
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.game import Game, Unit
from simcore.ogre.state.hooks import AddOn, Hook
from simcore.ogre.state.log import Note
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import Order, SimState


@kernel
def is_repair(task: int) -> bool:
    return task == Task.REPAIR_DRIVE or task == Task.REPAIR_GUNS


@kernel
def best_die_needed(task: int) -> int:
    """The roll that the best of a task's dice must reach."""
    if task == Task.ENTRENCH:
        return 1
    if task == Task.MEND_ROAD or task == Task.BRIDGE_STREAM or is_repair(task):
        return 6
    return 4 if task == Task.FINISH_OGRE else 5


@kernel
def has_truck(setup: Setup, game: Game, at: int) -> bool:
    """Whether the playing side has a truck in a hex."""
    other = game.first_here[at]
    while other != NOBODY:
        unit = game.units[other]
        if unit.side == game.side and setup.kinds[unit.kind].is_truck:
            return True
        other = unit.next_here
    return False


@kernel
def _can_mend(setup: Setup, game: Game, at: int) -> bool:
    """Whether a hex has a cut road, not a fallen bridge, and a truck at hand to mend it."""
    was_bridge = setup.terrains[setup.board.ground.terrain[at]].after_bridge != NOWHERE
    return game.ground.cut[at] and not was_bridge and has_truck(setup, game, at)


@kernel
def _is_task_target(setup: Setup, game: Game, order: Order, at: int) -> bool:
    """Whether the order's target suits its task.

    That is an enemy Ogre with no weapons to finish off, a friendly drone to repack, or any unit to
    repair.
    """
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
    """The `Works` that a task of digging or mining makes."""
    if task == Task.ENTRENCH:
        return Works.ENTRENCHMENT
    return Works.MINE if task == Task.LAY_MINE else Works.ROAD_MINE


@kernel
def _has_object(setup: Setup, game: Game, order: Order, at: int) -> bool:
    """Whether a hex has anything to do the order's task on.

    A ridge or a stream is named by the hex across it, in the order's path.
    """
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
    return _is_task_target(setup, game, order, at)


@kernel
def as_seen(task: int) -> int:
    """A task as the position shows it, which does not tell whether a mine is on the road."""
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
    """The fault of an order to try a task, whatever the step."""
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
    """The fault of a WORK order. A task takes the place of the units' attack."""
    return task_fault(setup, game, order) if game.step == Step.FIRE else Fault.WRONG_STEP


TURNS_TO_REPACK = TURNS_TO_DIG = 3

_WORK = new_note(
    "work",
    note_keys.UNITS
    | note_keys.DICE
    | note_keys.TARGET
    | {"task": "part:task", "done": "amount:flag"},
    {
        "": "{units} in {hex}, to {task}:{rolls_and} it is {done}",
        "target": "{units} in {hex}, to {task} {target}:{rolls_and} it is {done}",
    },
)
_MINE_DISARMED = new_note(
    "mine_disarmed",
    note_keys.HEX | {"owner": "unit:side", "on_road": "amount:flag"},
    "  a mine in {hex} is disarmed",
)
_ROAD_MENDED = new_note("road_mended", note_keys.HEX, "  the road in {hex} is mended")
_RIDGE_LEVELLED = new_note(
    "ridge_levelled", note_keys.ACROSS, "  the ridge between {hex} and {across} is levelled"
)
_STREAM_BRIDGED = new_note(
    "stream_bridged",
    note_keys.ACROSS | {"carries_road": "result:flag"},
    "  the stream between {hex} and {across} is bridged",
)


@kernel
def stock_mines(setup: Setup, sim: SimState, order: Order, side: int) -> None:
    """Count a side's spare mines, on which any of its engineers may draw."""
    sim.game.sides[side].spare_mines += take_stores(setup, sim.game, side, Works.SPARE_MINE)


@kernel
def _mend(setup: Setup, sim: SimState, at: int) -> None:
    """Mend a road.

    The printed links come back, but for bridges and those into hexes still cut.
    """
    game = sim.game
    ground = sim.game.ground
    printed = setup.board.ground.crossing[at]
    ground.has_road[at] = True
    ground.cut[at] = False
    ground.crossing[at][FROM_OFF_MAP] |= printed[FROM_OFF_MAP] & Crossing.LINK
    for direction in range(DIRECTIONS):
        there = setup.board.neighbour[at][direction]
        link = printed[direction] & Crossing.LINK
        if there != NOWHERE and not ground.cut[there] and not printed[direction] & Crossing.STREAM:
            set_hexside(setup, game, at, direction, ground.crossing[at][direction] | link)
    count_event(game, game.side, Event.ROADS_MENDED)
    note(sim, _ROAD_MENDED, NOBODY, at, 0)


@kernel
def _disarm(setup: Setup, sim: SimState, at: int) -> None:
    game, side = sim.game, 0
    while not (game.mined[at] & setup.sides[game.side].enemies) >> side & 1:
        side += 1
    on_road = sim.secrets.mines[side].on_road[at] > 0
    change_mines(sim, side, at, on_road, -1)
    count_event(game, game.side, Event.MINES_DISARMED)
    note(sim, _MINE_DISARMED, side, at, on_road)


@kernel
def _level(setup: Setup, sim: SimState, at: int, across: int) -> None:
    game = sim.game
    direction = direction_to(setup, at, across)
    set_hexside(setup, game, at, direction, game.ground.crossing[at][direction] & ~Crossing.RIDGE)
    count_event(game, game.side, Event.RIDGES_LEVELLED)
    note(sim, _RIDGE_LEVELLED, NOBODY, at, across)


@kernel
def _bridge(setup: Setup, sim: SimState, at: int, across: int) -> None:
    """Bridge a stream.

    A fallen bridge is put back if its road is whole. Elsewhere the stream stops hindering.
    """
    game = sim.game
    ground = sim.game.ground
    direction = direction_to(setup, at, across)
    link = setup.board.ground.crossing[at][direction] & Crossing.LINK
    carries_road = link != 0 and not ground.cut[at] and not ground.cut[across]
    crossing = ground.crossing[at][direction]
    crossing = crossing | link if carries_road else crossing & ~Crossing.STREAM
    set_hexside(setup, game, at, direction, crossing)
    count_event(game, game.side, Event.STREAMS_BRIDGED)
    note(sim, _STREAM_BRIDGED, NOBODY, at, across)
    note_roll(sim, 0, 0, carries_road)


@kernel
def _repack(setup: Setup, sim: SimState, index: int) -> bool:
    """Spend a turn on repacking a drone, and return whether that is done.

    It needs no roll, and the drone cannot fire meanwhile.
    """
    game, drone = sim.game, sim.game.units[index]
    spend_turn(drone)
    drone.wear = (drone.wear + 1) % TURNS_TO_REPACK
    if drone.wear == 0:
        drone.folded = Folded.PACKED
        refresh_hex(setup, game, drone.hex)
        count_event(game, game.side, Event.DRONES_REPACKED)
    return drone.wear == 0


@kernel
def _complete_task(setup: Setup, sim: SimState, order: Order, at: int, best: int) -> None:
    """Apply a task that has succeeded.

    A trench shelters one squad; two on a best die of 5, and three on a 6. A deep one, all.
    """
    game, task = sim.game, order.part
    if task == Task.ENTRENCH:
        count_event(game, game.side, Event.ENTRENCHMENTS_DUG)
        holds = WHOLE_HEX if setup.rules.deep_trenches else max(1, best - 3)
        build(setup, sim, Works.ENTRENCHMENT, at, holds)
    elif task <= Task.LAY_ROAD_MINE:
        count_event(game, game.side, Event.MINES_LAID)
        game.sides[game.side].spare_mines -= 1
        build(setup, sim, works_of(task), at, 0)
    elif is_repair(task):
        repair(game, order.target, task)
    elif task == Task.DISARM:
        _disarm(setup, sim, at)
    elif task == Task.LEVEL_RIDGE:
        _level(setup, sim, at, order.path[0])
    elif task == Task.BRIDGE_STREAM:
        _bridge(setup, sim, at, order.path[0])
    elif task == Task.MEND_ROAD:
        _mend(setup, sim, at)
    elif task == Task.CLEAR_OBSTACLE:
        count_event(game, game.side, Event.OBSTACLES_CLEARED)
        game.ground.dug[at] = 0
        set_terrain(setup, sim, at, setup.terrains[game.ground.terrain[at]].cleared)
    elif task == Task.FINISH_OGRE:
        count_event(game, game.side, Event.OGRES_FINISHED)
        destroy(setup, sim, order.target)


@kernel
def _takes_turns(setup: Setup, task: int) -> bool:
    return task == Task.CLEAR_OBSTACLE or (task == Task.ENTRENCH and setup.rules.deep_trenches)


@kernel
def _dice_for(setup: Setup, unit: Unit, task: int) -> int:
    """The dice that a unit rolls for a task.

    A squad rolls one die. A Vulcan rolls four, but only one for a repair.
    """
    if task == Task.REPACK or _takes_turns(setup, task):
        return 0
    return 1 if is_repair(task) else setup.kinds[unit.kind].engineers


@kernel
def _is_done(setup: Setup, sim: SimState, order: Order, at: int, best: int) -> bool:
    """Add this turn's work to a task, and return whether it succeeds.

    Work on a deep trench or an obstacle is kept, and each unit adds a turn of it.
    """
    dug = sim.game.ground.dug
    if order.part == Task.REPACK:
        return _repack(setup, sim, order.target)
    if _takes_turns(setup, order.part):
        dug[at] = min(dug[at] + order.count, TURNS_TO_DIG)
        return dug[at] == TURNS_TO_DIG
    if order.part == Task.REPAIR_GUNS:
        sim.game.units[order.target].pace.stopped = True
    return best >= best_die_needed(order.part)


@kernel
def work(setup: Setup, sim: SimState, order: Order, subject: int) -> None:
    """Carry out a WORK order. Of all the dice rolled, the best counts."""
    game = sim.game
    task = order.part
    best = 0
    refuse(sim, game.side, work_fault(setup, game, order))
    at = game.units[order.units[0]].hex
    for k in range(order.count):
        unit = game.units[order.units[k]]
        spend_turn(unit)
        unit.task = as_seen(task)
        note(sim, Note.MOVER, order.units[k], 0, 0)
        for _ in range(_dice_for(setup, unit, task)):
            best = max(best, roll_dice(sim, 1))
    done = _is_done(setup, sim, order, at, best)
    count_event(game, game.side, Event.ENGINEER_TASKS)
    note(sim, _WORK, order.target if task >= Task.FINISH_OGRE else NOBODY, at, done)
    note_part(sim, task)
    if done:
        _complete_task(setup, sim, order, at, best)


RULE = Rule(
    AddOn.ENGINEERING,
    is_needed=lambda case: case.has("engineers"),
    at={Hook.SIDE_SET_UP: stock_mines},
    verbs={Verb.WORK: work},
    events=[
        Event.ENGINEER_TASKS,
        Event.ENTRENCHMENTS_DUG,
        Event.MINES_LAID,
        Event.MINES_DISARMED,
        Event.RIDGES_LEVELLED,
        Event.STREAMS_BRIDGED,
        Event.ROADS_MENDED,
        Event.OGRES_FINISHED,
        Event.OBSTACLES_CLEARED,
        Event.ATTACKS_ON_WORKS,
    ],
)
