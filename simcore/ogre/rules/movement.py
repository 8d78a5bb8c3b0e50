"""Carries out moves: along a path, onto the map and off it, and the hazard rolls that follow."""

from simcore.constants.codes import Status
from simcore.constants.limits import NOBODY, NOWHERE
from simcore.core.dice import roll
from simcore.jit import kernel
from simcore.jit.addresses import copy
from simcore.ogre.rules.detachments import detachment_of, entry_of
from simcore.ogre.rules.goals import has_work_to_destroy
from simcore.ogre.rules.groups import is_counter, is_fighter
from simcore.ogre.rules.joins import join
from simcore.ogre.rules.journal import count, note, note_roll, note_squads
from simcore.ogre.rules.losses import disable, remove
from simcore.ogre.rules.ogres import speed_of
from simcore.ogre.rules.packs import destroy_lone_packs
from simcore.ogre.rules.paths import crossing_between, is_mobile, mode_of, walk
from simcore.ogre.rules.stacks import enemy_holds, has_room, load_of, shift
from simcore.ogre.rules.water import is_open_water
from simcore.ogre.state.board import FROM_OFF_MAP
from simcore.ogre.state.codes import Altitude, Crossing, Disabled, Step, StepRule, Verb, Water
from simcore.ogre.state.events import Event
from simcore.ogre.state.frame import Order, SimState
from simcore.ogre.state.game import Game
from simcore.ogre.state.joins import Point
from simcore.ogre.state.log import Note
from simcore.ogre.state.setup import Setup


@kernel
def start_movement(setup: Setup, game: Game) -> bool:
    """Give each unit its points for this step, and say whether any can move.

    Unspent points are lost, and a unit that terrain stopped gets no second move. Nor does one
    that has yet to enter.
    """
    side, anyone = game.sides[game.side], False
    for index in range(side.first_unit, side.end_unit):
        unit = game.units[index]
        kind, pace = setup.kinds[unit.kind], unit.pace
        pace.points = speed_of(setup, unit) if game.step == Step.MOVEMENT else kind.second_move
        if unit.hex == NOWHERE:
            pace.points *= game.step == Step.MOVEMENT and entry_of(setup, game, index) != NOWHERE
        pace.started, pace.on_road = False, pace.points > 0
        if unit.altitude == Altitude.ROOF:  # it must come down first
            pace.points, pace.on_road = max(0, pace.points - 1), False
        anyone |= pace.points > 0 and unit.status == Status.ON_MAP
    return anyone


@kernel
def roll_hazard(frame: SimState, index: int) -> None:
    """On a 1 or 2 the terrain disables the unit, or sticks it for the rest of the game."""
    game = frame.game
    unit = game.units[index]
    hazard, die = unit.pace.hazard, roll(frame.dice)
    unit.pace.hazard = 0
    count(game, unit.side, Event.HAZARD_ROLLS)
    note(frame, Note.HAZARD, index, unit.hex, hazard)
    note_roll(frame, 0, die, die <= 2)
    if die <= 2 and hazard & StepRule.STICKS:
        unit.stuck = True
        count(game, unit.side, Event.UNITS_STUCK)
    elif die <= 2:
        disable(frame, index, Disabled.BY_TERRAIN)


@kernel
def _pass_through(setup: Setup, frame: SimState, order: Order, here: int) -> None:
    """Count what each counter crosses, and destroy lone packs on the way."""
    game = frame.game
    for k in range(order.steps):
        there = order.path[k]
        crossing = crossing_between(setup, game, here, there)
        bridged = crossing & Crossing.LINK != 0
        if crossing & Crossing.STREAM and not bridged:
            game.sides[game.side].events[Event.STREAM_CROSSINGS] += order.count
        terrain = setup.terrains[crossing & Crossing.TERRAIN]
        enters = crossing & Crossing.SHORE != 0
        if terrain.frozen:  # it has no shore
            enters = here == NOWHERE or not is_open_water(setup, game, here)
        if enters and terrain.water and not bridged:
            game.sides[game.side].events[Event.WATER_ENTRIES] += order.count * (not terrain.frozen)
            for mover in range(order.count):
                if setup.kinds[game.units[order.units[mover]].kind].water == Water.SINKS:
                    count(game, game.side, Event.DIVES)
        if setup.rules.has_packs:
            destroy_lone_packs(setup, frame, game.side, there)
        here = there


@kernel
def escape(setup: Setup, frame: SimState, counter: int) -> None:
    """A unit that leaves never returns. It takes along all that it carries."""
    game = frame.game
    group = game.units[counter]
    early = has_work_to_destroy(setup, game, group.side)
    status = Status.ESCAPED_EARLY if early else Status.ESCAPED
    if group.pack != NOBODY:
        remove(setup, frame, group.pack, status)
    while group.cargo != NOBODY:
        game.sides[group.side].events[Event.ESCAPES] += is_fighter(game.units[group.cargo])
        remove(setup, frame, group.cargo, status)
    for _ in range(group.squads):
        count(game, group.side, Event.ESCAPES)
        remove(setup, frame, counter if group.squads == 1 else group.next_squad, status)


@kernel
def _advance(setup: Setup, frame: SimState, counter: int, order: Order) -> None:
    game, pace = frame.game, frame.pace
    unit = game.units[counter]
    # The check of a lone counter's plain move has just left its pace in the frame.
    if order.count > 1 or order.verb != Verb.MOVE or setup.rules.add_ons != 0:
        walk(setup, game, counter, order, pace)
    count(game, unit.side, Event.UNIT_MOVES)
    if game.step == Step.SECOND_MOVE and not unit.pace.started:
        count(game, unit.side, Event.SECOND_MOVES)
    if pace.points < 0:
        count(game, unit.side, Event.ROAD_BONUSES)
    if unit.pack != NOBODY:
        game.units[unit.pack].moved = True
    cargo = unit.cargo
    game.sides[unit.side].events[Event.LOADED_MOVES] += cargo != NOBODY
    while cargo != NOBODY:
        game.units[cargo].moved, cargo = True, game.units[cargo].next_cargo
    note_squads(frame, counter)
    squad = counter
    while squad != NOBODY:
        copy(pace, game.units[squad].pace)
        game.units[squad].moved = True
        squad = game.units[squad].next_squad
    if order.leaves:
        escape(setup, frame, counter)
    else:
        shift(setup, game, counter, order.path[order.steps - 1])


@kernel
def _move(setup: Setup, frame: SimState, order: Order) -> None:
    game = frame.game
    start = game.units[order.units[0]].hex
    if start == NOWHERE:
        game.last_action = game.turn
    for k in range(order.count):
        _advance(setup, frame, order.units[k], order)
    for k in range(order.steps):
        note(frame, Note.HEX, NOBODY, order.path[k], 0)
    note(frame, Note.MOVED, order.units[0], start, order.leaves)
    _pass_through(setup, frame, order, start)


@kernel
def travel(setup: Setup, frame: SimState, order: Order) -> None:
    """Carry out a move that has passed its checks. An add-on may cut its path short."""
    start = frame.game.units[order.units[0]].hex
    join(setup, frame, Point.BEFORE_MOVE, 0)
    if order.steps > 0 or order.leaves:
        _move(setup, frame, order)
    if order.steps > 0 and not order.leaves:
        came_from = order.path[order.steps - 2] if order.steps > 1 else start
        join(setup, frame, Point.AFTER_MOVE, came_from)


@kernel
def pay_to_stay(frame: SimState, order: Order) -> None:
    """Counters spend 1 MP in their own hex, to overrun or ram there again."""
    for k in range(order.count):
        squad = order.units[k]
        note_squads(frame, squad)
        while squad != NOBODY:
            unit = frame.game.units[squad]
            unit.pace.points -= 1
            unit.moved = unit.pace.started = True
            unit.pace.on_road, squad = False, unit.next_squad
    note(frame, Note.AGAIN, order.units[0], frame.game.units[order.units[0]].hex, 0)


@kernel
def open_entry(setup: Setup, game: Game, counter: int) -> int:
    """A hex that a waiting counter could enter without a fight, or NOWHERE."""
    unit = game.units[counter]
    if unit.pace.points == 0:  # it is not due, or is too far back in its column
        return NOWHERE
    zone = setup.regions[entry_of(setup, game, counter)]
    rules, load = setup.modes[mode_of(setup, game, counter)].step, load_of(setup, game, counter)
    for k in range(zone.count):
        at = zone.hexes[k]
        free = has_room(setup, game, unit.side, at, load)
        free = free and not enemy_holds(setup, game, unit.side, at)
        if free and rules[game.ground.crossing[at][FROM_OFF_MAP]] != 0:
            return at
    return NOWHERE


@kernel
def holds_back(setup: Setup, game: Game) -> bool:
    """Whether the side to move has left a unit off the map that could have entered."""
    side = game.sides[game.side]
    for index in range(side.first_unit, side.end_unit):
        waiting = game.units[index].status == Status.WAITING and is_counter(game, index)
        if (
            waiting
            and not detachment_of(setup, index).may_wait
            and is_mobile(setup, game.units[index])
            and open_entry(setup, game, index) != NOWHERE
        ):
            return True
    return False
