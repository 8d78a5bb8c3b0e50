"""What engineers can do with a whole turn in one hex."""

from simcore.constants.limits import NOBODY, NOWHERE, WHOLE_HEX
from simcore.core.board import DIRECTIONS
from simcore.jit import kernel
from simcore.ogre.addons.breakdowns import repair
from simcore.ogre.addons.declaring import Rule, new_note
from simcore.ogre.addons.engineer_tasks import (
    as_seen,
    best_die_needed,
    is_repair,
    work_fault,
    works_of,
)
from simcore.ogre.addons.landscape import set_hexside, set_terrain
from simcore.ogre.addons.mines import change_mines
from simcore.ogre.addons.works import build, take_stores
from simcore.ogre.log import keys
from simcore.ogre.rules.decisions import refuse
from simcore.ogre.rules.journal import count, note, note_part, note_roll, roll_dice
from simcore.ogre.rules.losses import destroy
from simcore.ogre.rules.paths import direction_to
from simcore.ogre.rules.stacks import mark_again
from simcore.ogre.rules.weapons import spend_turn
from simcore.ogre.state.board import FROM_OFF_MAP
from simcore.ogre.state.codes import Crossing, Folded, Task, Verb, Works
from simcore.ogre.state.events import Event
from simcore.ogre.state.frame import Order, SimState
from simcore.ogre.state.game import Unit
from simcore.ogre.state.joins import AddOn, Point
from simcore.ogre.state.log import Note
from simcore.ogre.state.setup import Setup

TURNS_TO_REPACK = TURNS_TO_DIG = 3

_WORK = new_note(
    "work",
    keys.UNITS | keys.DICE | keys.TARGET | {"task": "part:task", "done": "amount:flag"},
    {
        "": "{units} in {hex}, to {task}:{rolls_and} it is {done}",
        "target": "{units} in {hex}, to {task} {target}:{rolls_and} it is {done}",
    },
)
_MINE_DISARMED = new_note(
    "mine_disarmed",
    keys.HEX | {"owner": "unit:side", "on_road": "amount:flag"},
    "  a mine in {hex} is disarmed",
)
_ROAD_MENDED = new_note("road_mended", keys.HEX, "  the road in {hex} is mended")
_RIDGE_LEVELLED = new_note(
    "ridge_levelled", keys.ACROSS, "  the ridge between {hex} and {across} is levelled"
)
_STREAM_BRIDGED = new_note(
    "stream_bridged",
    keys.ACROSS | {"carries_road": "result:flag"},
    "  the stream between {hex} and {across} is bridged",
)


@kernel
def stock_mines(setup: Setup, frame: SimState, order: Order, side: int) -> None:
    """Any of a side's engineers may draw on its spare mines."""
    frame.game.sides[side].spare_mines += take_stores(setup, frame.game, side, Works.SPARE_MINE)


@kernel
def _mend(setup: Setup, frame: SimState, at: int) -> None:
    """The printed links come back, but for bridges and those into hexes still cut."""
    game, ground, printed = frame.game, frame.game.ground, setup.board.ground.crossing[at]
    ground.has_road[at], ground.cut[at] = True, False
    ground.crossing[at][FROM_OFF_MAP] |= printed[FROM_OFF_MAP] & Crossing.LINK
    for direction in range(DIRECTIONS):
        there, link = setup.board.neighbour[at][direction], printed[direction] & Crossing.LINK
        if there != NOWHERE and not ground.cut[there] and not printed[direction] & Crossing.STREAM:
            set_hexside(setup, game, at, direction, ground.crossing[at][direction] | link)
    count(game, game.side, Event.ROADS_MENDED)
    note(frame, _ROAD_MENDED, NOBODY, at, 0)


@kernel
def _disarm(setup: Setup, frame: SimState, at: int) -> None:
    game, side = frame.game, 0
    while not (game.mined[at] & setup.sides[game.side].enemies) >> side & 1:
        side += 1
    on_road = frame.secrets.mines[side].on_road[at] > 0
    change_mines(frame, side, at, on_road, -1)
    count(game, game.side, Event.MINES_DISARMED)
    note(frame, _MINE_DISARMED, side, at, on_road)


@kernel
def _level(setup: Setup, frame: SimState, at: int, across: int) -> None:
    game, direction = frame.game, direction_to(setup, at, across)
    set_hexside(setup, game, at, direction, game.ground.crossing[at][direction] & ~Crossing.RIDGE)
    count(game, game.side, Event.RIDGES_LEVELLED)
    note(frame, _RIDGE_LEVELLED, NOBODY, at, across)


@kernel
def _bridge(setup: Setup, frame: SimState, at: int, across: int) -> None:
    """A fallen bridge is put back if its road is whole. Elsewhere the stream stops hindering."""
    game, ground, direction = frame.game, frame.game.ground, direction_to(setup, at, across)
    link = setup.board.ground.crossing[at][direction] & Crossing.LINK
    carries_road = link != 0 and not ground.cut[at] and not ground.cut[across]
    crossing = ground.crossing[at][direction]
    crossing = crossing | link if carries_road else crossing & ~Crossing.STREAM
    set_hexside(setup, game, at, direction, crossing)
    count(game, game.side, Event.STREAMS_BRIDGED)
    note(frame, _STREAM_BRIDGED, NOBODY, at, across)
    note_roll(frame, 0, 0, carries_road)


@kernel
def _repack(setup: Setup, frame: SimState, index: int) -> bool:
    """It needs no roll, and the drone cannot fire meanwhile. Returns whether it is done."""
    game, drone = frame.game, frame.game.units[index]
    spend_turn(drone)
    drone.wear = (drone.wear + 1) % TURNS_TO_REPACK
    if drone.wear == 0:
        drone.folded = Folded.PACKED
        mark_again(setup, game, drone.hex)
        count(game, game.side, Event.DRONES_REPACKED)
    return drone.wear == 0


@kernel
def _finish(setup: Setup, frame: SimState, order: Order, at: int, best: int) -> None:
    """A trench shelters one squad; two on a best die of 5, and three on a 6. A deep one, all."""
    game, task = frame.game, order.part
    if task <= Task.LAY_ROAD_MINE:
        count(
            game, game.side, Event.ENTRENCHMENTS_DUG if task == Task.ENTRENCH else Event.MINES_LAID
        )
        game.sides[game.side].spare_mines -= task != Task.ENTRENCH
        holds = WHOLE_HEX if setup.rules.deep_trenches else max(1, best - 3)
        build(setup, frame, works_of(task), at, holds * (task == Task.ENTRENCH))
    elif is_repair(task):
        repair(game, order.target, task)
    elif task == Task.DISARM:
        _disarm(setup, frame, at)
    elif task == Task.LEVEL_RIDGE:
        _level(setup, frame, at, order.path[0])
    elif task == Task.BRIDGE_STREAM:
        _bridge(setup, frame, at, order.path[0])
    elif task == Task.MEND_ROAD:
        _mend(setup, frame, at)
    elif task == Task.CLEAR_OBSTACLE:
        count(game, game.side, Event.OBSTACLES_CLEARED)
        game.ground.dug[at] = 0
        set_terrain(setup, frame, at, setup.terrains[game.ground.terrain[at]].cleared)
    elif task == Task.FINISH_OGRE:
        count(game, game.side, Event.OGRES_FINISHED)
        destroy(setup, frame, order.target)


@kernel
def _takes_turns(setup: Setup, task: int) -> bool:
    return task == Task.CLEAR_OBSTACLE or (task == Task.ENTRENCH and setup.rules.deep_trenches)


@kernel
def _dice_for(setup: Setup, unit: Unit, task: int) -> int:
    """A squad rolls one die. A Vulcan rolls four, but only one for a repair."""
    if task == Task.REPACK or _takes_turns(setup, task):
        return 0
    return 1 if is_repair(task) else setup.kinds[unit.kind].engineers


@kernel
def _is_done(setup: Setup, frame: SimState, order: Order, at: int, best: int) -> bool:
    """Work on a deep trench or an obstacle is kept, and each unit adds a turn of it."""
    dug = frame.game.ground.dug
    if order.part == Task.REPACK:
        return _repack(setup, frame, order.target)
    if _takes_turns(setup, order.part):
        dug[at] = min(dug[at] + order.count, TURNS_TO_DIG)
        return dug[at] == TURNS_TO_DIG
    if order.part == Task.REPAIR_GUNS:
        frame.game.units[order.target].pace.stopped = True
    return best >= best_die_needed(order.part)


@kernel
def work(setup: Setup, frame: SimState, order: Order, subject: int) -> None:
    """Of all the dice rolled, the best counts."""
    game, task, best = frame.game, order.part, 0
    refuse(frame, game.side, work_fault(setup, game, order))
    at = game.units[order.units[0]].hex
    for k in range(order.count):
        unit = game.units[order.units[k]]
        spend_turn(unit)
        unit.task = as_seen(task)
        note(frame, Note.MOVER, order.units[k], 0, 0)
        for _ in range(_dice_for(setup, unit, task)):
            best = max(best, roll_dice(frame, 1))
    done = _is_done(setup, frame, order, at, best)
    count(game, game.side, Event.ENGINEER_TASKS)
    note(frame, _WORK, order.target if task >= Task.FINISH_OGRE else NOBODY, at, done)
    note_part(frame, task)
    if done:
        _finish(setup, frame, order, at, best)


RULE = Rule(
    AddOn.ENGINEERING,
    is_needed=lambda case: case.has("engineers"),
    at={Point.SIDE_SET_UP: stock_mines},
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
