"""A new game, its set-up and its turn loop."""

import numpy as np

from simcore.constants.codes import Ending
from simcore.constants.limits import NOBODY, NOWHERE
from simcore.core.agent import reset_agent
from simcore.core.dice import draw_lot, open_stream, roll
from simcore.core.engine import ResultBuffer
from simcore.dirtside.rules.attacks import is_disabled, is_own, is_ready, may_pass
from simcore.dirtside.rules.decisions import PASS, ask_policy, refuse_if
from simcore.dirtside.rules.ending import check_end, check_limits, fact_of, judge
from simcore.dirtside.rules.fire import fire_volley, volley_fault
from simcore.dirtside.rules.journal import count, note, note_in_full
from simcore.dirtside.rules.markers import call_fault, call_strike, launch, launch_fault
from simcore.dirtside.rules.movement import move, move_fault, try_to_free
from simcore.dirtside.rules.strikes import land_strikes
from simcore.dirtside.state.codes import (
    EVENTS,
    GUNS,
    PARTS,
    Category,
    Event,
    Fault,
    Note,
    Part,
    Step,
    Verb,
)
from simcore.dirtside.state.setup import SIDES, Piece, Setup, land_of
from simcore.dirtside.state.sim_state import Game, Order, SideState, SimState, Unit
from simcore.jit import kernel, pointer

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
        reset_agent(frame.minds[side], index)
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


@kernel
def _order_fault(setup: Setup, game: Game, unit: Unit, order: Order) -> int:
    if order.verb == Verb.MOVE:
        return move_fault(setup, game, unit, order)
    if not game.activation.may_fire:
        return Fault.CANNOT_FIRE
    if order.verb == Verb.FIRE:
        return volley_fault(setup, game, unit, order, NOBODY)
    if order.verb == Verb.LAUNCH:
        return launch_fault(setup, game, unit, order)
    return call_fault(setup, game, unit, order) if order.verb == Verb.CALL else Fault.NO_SUCH_VERB


@kernel
def _apply_order(setup: Setup, frame: SimState, index: int, order: Order) -> None:
    """Check one order, and carry it out.

    Rule 4: a unit fires before its move or after it. Missiles go before the guns are rolled.
    """
    game = frame.game
    activation = frame.game.activation
    refuse_if(frame, game.side, _order_fault(setup, game, game.units[index], order))
    if order.verb == Verb.MOVE:
        game.sides[game.side].events[Event.MOVES_AFTER_FIRE] += activation.orders > 0
        activation.may_move = False
        activation.may_fire = activation.orders == 0
        move(setup, frame, index, order)
    elif order.verb == Verb.LAUNCH:
        launch(frame, index, order)
    elif order.verb == Verb.FIRE:
        activation.may_fire = False
        fire_volley(setup, frame, index, order, Note.FIRE)
    else:
        activation.may_fire = False
        call_strike(setup, frame, index, order)
    activation.orders += 1


@kernel
def _poll_orders(setup: Setup, frame: SimState, index: int, may_move: bool) -> None:
    """Ask for a unit's orders and apply them, until it has no more."""
    game = frame.game
    mind = frame.minds[frame.game.side]
    unit = game.units[index]
    activation = game.activation
    activation.orders = 0
    activation.hasty = False
    activation.may_move = may_move
    activation.may_fire = True
    while unit.alive and not is_disabled(game, unit):
        if not ask_policy(setup, frame, game.side, mind.decisions.act, index):
            return
        _apply_order(setup, frame, index, mind.order)


@kernel
def _activate(setup: Setup, frame: SimState, chosen: int) -> None:
    game = frame.game
    leader = setup.pieces[chosen].platoon
    has_begun = False
    for index in range(leader, setup.unit_count):
        unit = game.units[index]
        if setup.pieces[index].platoon != leader:
            return
        if is_ready(unit):
            game.sides[game.side].events[Event.ACTIVATIONS] += not has_begun
            unit.activated = has_begun = True
            note(frame, Note.ACTIVATED, index, 0)
            if unit.stuck:
                try_to_free(frame, index)
            _poll_orders(setup, frame, index, True)


@kernel
def count_ready(setup: Setup, game: Game) -> None:
    """Count each side's platoons that have yet to activate. By rule 4, an Ogre is one."""
    counted = NOBODY
    for side in range(SIDES):
        game.sides[side].ready = 0
    for index in range(setup.unit_count):
        if is_ready(game.units[index]) and setup.pieces[index].platoon != counted:
            counted = setup.pieces[index].platoon
            game.sides[game.units[index].side].ready += 1


@kernel
def _choice_fault(setup: Setup, game: Game, choice: int) -> int:
    """Why the choice of a go is illegal, or NONE.

    An Ogre may fire what it has held in any go that its side could pass.
    """
    if choice != PASS:
        if not is_own(setup, game, game.side, choice):
            return Fault.NOT_OWN
        if is_ready(game.units[choice]):
            return Fault.NONE
        if game.units[choice].category != Category.OGRE:
            return Fault.ACTIVATED
    return Fault.NONE if may_pass(game, game.side) else Fault.MUST_ACTIVATE


@kernel
def _land_own_strikes(setup: Setup, frame: SimState) -> bool:
    """Land the strikes of the side whose go it is, and return whether play goes on."""
    if frame.game.sides[frame.game.side].strike_count > 0:
        land_strikes(setup, frame, frame.game.side)
        check_end(setup, frame)
    return frame.game.step != Step.OVER


@kernel
def _take_go(setup: Setup, frame: SimState) -> None:
    game = frame.game
    choice = ask_policy(setup, frame, game.side, frame.minds[game.side].decisions.choose, NOBODY)
    refuse_if(frame, game.side, _choice_fault(setup, game, choice))
    if choice != PASS and is_ready(game.units[choice]):
        if _land_own_strikes(setup, frame):
            _activate(setup, frame, choice)
    elif choice != PASS:
        note(frame, Note.HELD_FIRE, choice, 0)
        _poll_orders(setup, frame, choice, False)
        game.sides[game.side].events[Event.HELD_FIRE] += game.activation.orders > 0
    elif game.sides[game.side].ready > 0:
        count(game, game.side, Event.PASSES)
        note(frame, Note.PASSED, game.side, 0)


@kernel
def _refresh(frame: SimState, index: int) -> None:
    game = frame.game
    unit = frame.game.units[index]
    unit.activated = is_disabled(game, unit)
    unit.spent[Part.RACKS] = 0
    if unit.disabled_until == game.turn - 1:
        note(frame, Note.RECOVERY, index, 0)
    for gun in range(GUNS):
        if unit.resting[gun] > 0 and unit.jams[gun] == 0:
            note_in_full(frame, Note.UNJAMMED, index, 0, gun, 0)
        unit.spent[gun] = unit.resting[gun] = unit.jams[gun]
        unit.jams[gun] = 0


@kernel
def _end_turn(setup: Setup, frame: SimState) -> None:
    game = frame.game
    game.full_turns += 1
    check_end(setup, frame)
    if game.step != Step.OVER:
        check_limits(setup, frame)
    if game.step != Step.OVER:
        game.turn += 1
        check_end(setup, frame)
    if game.step != Step.OVER:
        for index in range(setup.unit_count):
            if game.units[index].alive:
                _refresh(frame, index)


@kernel
def _play_go(setup: Setup, frame: SimState) -> None:
    """Play one go. A turn ends with the first go that finds nobody to activate."""
    game = frame.game
    if setup.rules.lands_on_a_pass and not _land_own_strikes(setup, frame):
        return
    count_ready(setup, game)
    is_last = game.sides[0].ready + game.sides[1].ready == 0
    _take_go(setup, frame)
    check_end(setup, frame)
    if is_last and game.step != Step.OVER:
        _end_turn(setup, frame)


@kernel
def advance(setup: Setup, frame: SimState) -> None:
    """Play the set-up, or one go. When play ends, what is still in the air comes down."""
    game = frame.game
    if game.step == Step.SET_UP:
        set_up(setup, frame)
        return
    note(frame, Note.GO, game.side, game.turn)
    _play_go(setup, frame)
    game.side = 1 - game.side
    if game.step == Step.OVER:
        for place in range(SIDES):
            land_strikes(setup, frame, game.side ^ place)


@pointer
def call_advance(address: int, setup: Setup, frame: SimState) -> None:
    """Call `advance` by its address, so that it is compiled only once."""
    raise NotImplementedError


@kernel
def play_games(
    setup: Setup, frame: SimState, buffer: ResultBuffer, seed: int, first: int, games: int
) -> None:
    """Play a batch of games. Each one's row is its facts, and then its victory level."""
    width = setup.fact_count + 1
    for row in range(games):
        new_game(setup, frame, seed, first + row)
        while frame.game.step != Step.OVER:
            call_advance(frame.advance, setup, frame)
        for k in range(setup.fact_count):
            buffer.cells[row * width + k] = fact_of(setup, frame.game, setup.facts[k])
        buffer.cells[row * width + width - 1] = judge(setup, frame)
