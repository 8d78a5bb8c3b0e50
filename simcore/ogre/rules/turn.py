"""The turn: recovery, movement, hazard rolls, fire, and the hover units' second move."""

from simcore.constants.codes import Status
from simcore.constants.limits import NOBODY
from simcore.jit import kernel
from simcore.ogre.rules.decisions import ask_order, ask_plan, refuse
from simcore.ogre.rules.ending import capture_stuck, check_end, check_limits, check_sudden_end
from simcore.ogre.rules.goals import holder_of, note_march, note_progress
from simcore.ogre.rules.joins import join
from simcore.ogre.rules.journal import count, note
from simcore.ogre.rules.losses import recover
from simcore.ogre.rules.movement import holds_back, roll_hazard, start_movement
from simcore.ogre.rules.obeying import obey
from simcore.ogre.rules.opening import refresh
from simcore.ogre.rules.overstacking import thin_stacks
from simcore.ogre.rules.riding import unfold
from simcore.ogre.rules.setting_up import ORDERS_PER_UNIT, set_up
from simcore.ogre.state.codes import WEAPONS, Disabled, Folded, Step
from simcore.ogre.state.events import Event
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.frame import SimState
from simcore.ogre.state.game import Game
from simcore.ogre.state.joins import ADD_ONS, Point
from simcore.ogre.state.log import Note
from simcore.ogre.state.setup import Setup

_CHANCES_TO_ENTER = 16


@kernel
def _hear(setup: Setup, frame: SimState, decision: int) -> None:
    """Obey one of a policy's decisions until it has no more orders."""
    game = frame.game
    mind = frame.minds[game.side]
    for _ in range(ORDERS_PER_UNIT * setup.unit_count):
        if game.step == Step.OVER or not ask_order(setup, frame, mind, decision):
            return
        obey(setup, frame, mind.order)
        check_sudden_end(setup, frame)
    refuse(frame, game.side, Fault.ENDLESS)


@kernel
def _hear_counsel(setup: Setup, frame: SimState, last: bool) -> None:
    for add_on in range(ADD_ONS if setup.rules.add_ons != 0 else 0):
        counsel = frame.minds[frame.game.side].counsel[add_on]
        decision = counsel.last if last else counsel.first
        if decision != 0:
            _hear(setup, frame, decision)


@kernel
def _take_orders(setup: Setup, frame: SimState) -> None:
    game = frame.game
    mind = frame.minds[game.side]
    _hear_counsel(setup, frame, False)
    if game.step != Step.OVER:
        ask_plan(setup, frame, mind)
        _hear(setup, frame, mind.decisions.fire if game.step == Step.FIRE else mind.decisions.move)
    _hear_counsel(setup, frame, True)


@kernel
def _new_player_turn(setup: Setup, game: Game) -> None:
    """Racks, rams and a rider's missile are limited by the player-turn, whoever's it is."""
    game.flight.blast_count = 0
    for side in range(setup.side_count):
        for index in range(game.sides[side].first_unit, game.sides[side].end_unit):
            unit = game.units[index]
            unit.stowed, unit.rams, unit.sprayed_by = unit.carrier != NOBODY, 0, 0
            for weapon in range(WEAPONS if setup.kinds[unit.kind].has_battery else 0):
                unit.battery.spent[weapon] = 0


@kernel
def _count_holdings(setup: Setup, frame: SimState) -> None:
    """A side holds a region for a turn if it starts the turn with a unit there."""
    game, side = frame.game, setup.sides[frame.game.side]
    for k in range(side.goal_count):
        holder = holder_of(setup, game, game.side, side.goals[k])
        if holder != NOBODY:
            count(game, game.side, Event.TURNS_HELD)
            turns = game.sides[game.side].events[Event.TURNS_HELD]
            note(frame, Note.HELD, holder, game.units[holder].hex, turns)


@kernel
def _recovery(setup: Setup, frame: SimState) -> None:
    game = frame.game
    join(setup, frame, Point.TURN_START, game.side)
    _new_player_turn(setup, game)
    _count_holdings(setup, frame)
    for index in range(game.sides[game.side].first_unit, game.sides[game.side].end_unit):
        unit = game.units[index]
        refresh(unit)
        if unit.folded != Folded.READY:
            unfold(setup, frame, index)
        if unit.disabled != Disabled.NO and unit.status == Status.ON_MAP:
            recover(frame, index)


@kernel
def _movement(setup: Setup, frame: SimState) -> None:
    game = frame.game
    if not start_movement(setup, game) and game.step == Step.SECOND_MOVE:
        return
    # Later moves can open a way in for a unit that had none, so the side is then asked again.
    for chances_left in range(_CHANCES_TO_ENTER, 0, -1):
        _take_orders(setup, frame)
        if game.step != Step.MOVEMENT or not holds_back(setup, game):
            break
        if chances_left == 1:
            refuse(frame, game.side, Fault.MUST_ENTER)
    for index in range(game.sides[game.side].first_unit, game.sides[game.side].end_unit):
        if game.units[index].pace.hazard != 0:
            roll_hazard(frame, index)
    if game.step != Step.OVER:
        thin_stacks(setup, frame)


@kernel
def _end_player_turn(setup: Setup, frame: SimState) -> None:
    game = frame.game
    note_progress(setup, game)
    join(setup, frame, Point.TURN_END, game.side)
    note_march(setup, game)  # once counters are face down again, so that it tells no secret
    following = (game.side + 1) % setup.side_count
    if following == game.first_side:
        game.full_turns += 1
        check_sudden_end(setup, frame)
        if game.step != Step.OVER:
            check_limits(setup, frame)
        if game.step == Step.OVER:
            return
        game.turn += 1
    game.side, game.step = following, Step.RECOVERY
    game.player_turn += 1
    check_sudden_end(setup, frame)


@kernel
def advance(setup: Setup, frame: SimState) -> None:
    """Play the step that the game stands at."""
    game = frame.game
    step = game.step
    note(frame, Note.STEP, game.side, step, game.turn)
    if step == Step.SET_UP:
        set_up(setup, frame)
    elif step == Step.RECOVERY:
        _recovery(setup, frame)
    elif step == Step.FIRE:
        join(setup, frame, Point.FIRE_START, game.side)
        _take_orders(setup, frame)
    elif step != Step.OVER:
        _movement(setup, frame)
        join(setup, frame, Point.MOVES_OVER, game.side)
    if step == Step.MOVEMENT or step == Step.FIRE or step == Step.SECOND_MOVE:
        check_end(setup, frame)
    elif step != Step.OVER:
        check_sudden_end(setup, frame)
    if game.step == Step.SECOND_MOVE:
        _end_player_turn(setup, frame)
    elif game.step != Step.OVER:
        game.step += 1
    if game.step == Step.OVER and step != Step.OVER:
        join(setup, frame, Point.GAME_END, 0)
        if setup.rules.capture_stuck:
            capture_stuck(setup, frame)
