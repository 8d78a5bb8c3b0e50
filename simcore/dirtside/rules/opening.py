"""A new game, and its set-up."""

import numpy as np

from simcore.constants.codes import Ending
from simcore.constants.limits import NOBODY, NOWHERE
from simcore.core.dice import draw_lot, open_stream, roll
from simcore.dirtside.rules.decisions import ask_policy, refuse_if
from simcore.dirtside.rules.journal import count, note, note_in_full
from simcore.dirtside.state.codes import EVENTS, PARTS, Category, Event, Fault, Note, Step
from simcore.dirtside.state.frame import SimState
from simcore.dirtside.state.game import Game, SideState, Unit
from simcore.dirtside.state.setup import SIDES, Piece, Setup, land_of
from simcore.jit import kernel

_FAR = int(np.iinfo(np.int16).max)


@kernel
def new_unit(setup: Setup, unit: Unit, piece: Piece) -> None:
    """Reset a unit to its undamaged state, off the table."""
    kind = setup.kinds[piece.kind]
    unit.kind = piece.kind
    unit.category = kind.category
    unit.side = piece.side
    unit.hex = NOWHERE
    unit.alive = True
    unit.stock = kind.stock
    unit.magazine = kind.magazine
    unit.absent = unit.activated = unit.dug_in = unit.stuck = unit.immobilized = False
    unit.disabled_until = unit.located_until = unit.last_opportunity = 0
    for part in range(PARTS):
        unit.left[part] = kind.arms[part].count
        unit.spent[part] = unit.jams[part] = unit.resting[part] = 0


@kernel
def _new_side(setup: Setup, side: SideState) -> None:
    side.ready = side.strength = side.strike_count = 0
    side.nearest = _FAR
    for event in range(EVENTS):
        side.events[event] = 0
    for at in range(land_of(setup).board.hexes):
        side.load[at] = 0


@kernel
def new_game(setup: Setup, frame: SimState, seed: int, index: int) -> None:
    """Reset the frame to the start of one game of a seed, and draw its lots."""
    game = frame.game
    frame.seed = seed
    frame.index = index
    frame.fault = Fault.NONE
    game.turn = 1
    game.step = Step.SET_UP
    game.ending = Ending.PLAYING
    game.side = game.full_turns = game.last_action = game.opportunities = game.opportunity_hex = 0
    for side in range(SIDES):
        first = setup.sides[side].first_draw
        stream = frame.dice.stream
        game.sides[side].draw = draw_lot(setup.draws, first, stream, seed, index, side)
        open_stream(frame.minds[side].stream, seed, index, 1 + side)
        _new_side(setup, game.sides[side])
    open_stream(frame.dice.stream, seed, index, 0)
    for number in range(setup.unit_count):
        unit = game.units[number]
        piece = setup.pieces[number]
        new_unit(setup, unit, piece)
        if piece.extra > setup.draws[game.sides[piece.side].draw].extras[piece.kind]:
            unit.absent = True
            unit.alive = False
        game.sides[unit.side].strength += unit.alive and unit.category <= Category.OGRE


@kernel
def can_set_up_at(setup: Setup, game: Game, unit: Unit, at: int) -> bool:
    """Whether a unit may set up in a hex."""
    land = land_of(setup)
    if not 0 <= at < land.board.hexes or not setup.sides[unit.side].in_zone[at]:
        return False
    has_room = game.sides[unit.side].load[at] < setup.rules.stacking
    is_open = land.move_tables[setup.kinds[unit.kind].mode].can_stand[at]
    return is_open and has_room and game.sides[1 - unit.side].load[at] == 0


@kernel
def _place_unit(setup: Setup, frame: SimState, index: int, at: int) -> None:
    """Put a unit on the table. A side that enters has had no time to dig in."""
    unit = frame.game.units[index]
    has_waited = not setup.sides[unit.side].enters or setup.pieces[index].hex != NOWHERE
    unit.hex = at
    unit.dug_in = setup.kinds[unit.kind].digs_in and has_waited
    frame.game.sides[unit.side].load[at] += 1
    note_in_full(frame, Note.SET_UP, index, at, 0, unit.dug_in)


@kernel
def _deploy(setup: Setup, frame: SimState, side: int) -> None:
    for index in range(setup.sides[side].first_unit, setup.sides[side].end_unit):
        unit = frame.game.units[index]
        if unit.alive and unit.hex == NOWHERE and unit.category < Category.ARTILLERY:
            at = ask_policy(setup, frame, side, frame.minds[side].decisions.deploy, index)
            if not can_set_up_at(setup, frame.game, unit, at):
                refuse_if(frame, side, Fault.BAD_SITE)
            _place_unit(setup, frame, index, at)


@kernel
def set_up(setup: Setup, frame: SimState) -> None:
    """Set up what the scenario places, then the side that sets up, then the side that enters.

    Where both start alike, the side that a die lets go first also sets up first.
    """
    game = frame.game
    opener = 0
    game.side = setup.first_side
    if setup.first_side == NOBODY:
        die = roll(frame.dice)
        game.side = opener = int(die > 3)
        count(game, game.side, Event.FIRST_MOVES)
        note(frame, Note.FIRST_MOVE, game.side, die)
    for index in range(setup.unit_count):
        if setup.pieces[index].hex != NOWHERE:
            _place_unit(setup, frame, index, setup.pieces[index].hex)
        elif game.units[index].absent:
            note(frame, Note.LEFT_OUT, index, 0)
    for side in range(SIDES):
        ask_policy(setup, frame, side, frame.minds[side].decisions.plan, NOBODY)
    if setup.sides[0].enters != setup.sides[1].enters:
        opener = int(setup.sides[0].enters)
    for place in range(SIDES):
        _deploy(setup, frame, opener ^ place)
    game.step = Step.PLAY
