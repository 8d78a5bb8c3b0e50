"""The turn: recovery, movement, hazard rolls, fire, and the hover units' second move."""

from simcore.compiled import kernel
from simcore.rules.decisions import ask_order, ask_plan, refuse
from simcore.rules.ending import check_end, check_limits, check_sudden_end
from simcore.rules.fire import attack, attack_fault
from simcore.rules.goals import note_progress
from simcore.rules.groups import drop_pack, regroup, regroup_fault
from simcore.rules.journal import note
from simcore.rules.losses import recover
from simcore.rules.movement import holds_back, move, roll_hazard, start_movement
from simcore.rules.opening import ORDERS_PER_UNIT, refresh, set_up
from simcore.rules.orders import units_fault
from simcore.rules.overrun import again_fault, overrun, pay_to_overrun_again
from simcore.rules.packs import pick_up, pick_up_fault, reload, reload_fault
from simcore.rules.paths import move_fault
from simcore.rules.stacks import enemy_holds
from simcore.state.codes import Disabled, Note, Status, Step, Verb
from simcore.state.faults import Fault
from simcore.state.frame import Frame, Order
from simcore.state.limits import NOBODY
from simcore.state.setup import Setup

_CHANCES_TO_ENTER = 16


@kernel
def _order_fault(setup: Setup, frame: Frame, order: Order) -> int:
    game, verb, first = frame.game, order.verb, order.units[0]
    if verb == Verb.DROP:
        return Fault.NO_PACK if game.units[first].pack == NOBODY else Fault.NONE
    if game.step == Step.FIRE:
        return attack_fault(setup, game, order) if verb == Verb.ATTACK else Fault.WRONG_STEP
    if verb == Verb.MOVE:
        return move_fault(setup, game, order, frame.pace)
    if verb == Verb.OVERRUN_AGAIN:
        return again_fault(setup, game, order, frame.pace)
    if game.step == Step.MOVEMENT and verb == Verb.REGROUP:
        return regroup_fault(game, order)
    if game.step == Step.MOVEMENT and verb == Verb.PICK_UP:
        return pick_up_fault(setup, game, first, order.target)
    if game.step == Step.MOVEMENT and verb == Verb.RELOAD:
        return reload_fault(setup, game, first, order.target)
    return Fault.WRONG_STEP


@kernel
def obey(setup: Setup, frame: Frame, order: Order) -> None:
    """Check one order of the side whose turn it is, and carry it out."""
    game, verb = frame.game, order.verb
    refuse(frame, game.side, units_fault(setup, frame, game.side, order))
    refuse(frame, game.side, _order_fault(setup, frame, order))
    first, fights = order.units[0], verb == Verb.OVERRUN_AGAIN
    if verb == Verb.MOVE:
        move(setup, frame, order)
        fights = not order.leaves and enemy_holds(setup, game, game.side, game.units[first].hex)
    elif verb == Verb.ATTACK:
        attack(setup, frame, order)
    elif verb == Verb.REGROUP:
        regroup(frame, order)
    elif verb == Verb.PICK_UP:
        pick_up(frame, first, order.target)
    elif verb == Verb.DROP:
        drop_pack(frame, first)
    elif verb == Verb.RELOAD:
        reload(setup, frame, first, order.target)
    else:
        pay_to_overrun_again(game, order)
    if fights:
        overrun(setup, frame, order)


@kernel
def _take_orders(setup: Setup, frame: Frame) -> None:
    game = frame.game
    mind = frame.minds[game.side]
    decision = mind.decisions.fire if game.step == Step.FIRE else mind.decisions.move
    ask_plan(setup, frame, mind)
    for _ in range(ORDERS_PER_UNIT * setup.unit_count):
        if game.step == Step.OVER or not ask_order(setup, frame, mind, decision):
            return
        obey(setup, frame, mind.order)
        check_sudden_end(setup, frame)
    refuse(frame, game.side, Fault.ENDLESS)


@kernel
def _recovery(setup: Setup, frame: Frame) -> None:
    game = frame.game
    for index in range(setup.sides[game.side].first_unit, setup.sides[game.side].end_unit):
        unit = game.units[index]
        refresh(unit)
        if unit.disabled != Disabled.NO and unit.status == Status.ON_MAP:
            recover(frame, index)


@kernel
def _movement(setup: Setup, frame: Frame) -> None:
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
    for index in range(setup.sides[game.side].first_unit, setup.sides[game.side].end_unit):
        if game.units[index].pace.hazard != 0:
            roll_hazard(frame, index)


@kernel
def _end_player_turn(setup: Setup, frame: Frame) -> None:
    game = frame.game
    note_progress(setup, game)
    following = (game.side + 1) % setup.side_count
    if following == setup.first_side:
        game.full_turns += 1
        check_sudden_end(setup, frame)
        if game.step != Step.OVER:
            check_limits(setup, game)
        if game.step == Step.OVER:
            return
        game.turn += 1
    game.side, game.step = following, Step.RECOVERY
    game.player_turn += 1


@kernel
def advance(setup: Setup, frame: Frame) -> None:
    """Play the step that the game stands at."""
    game = frame.game
    step = game.step
    note(frame, Note.STEP, game.side, step, game.turn)
    if step == Step.SET_UP:
        set_up(setup, frame)
    elif step == Step.RECOVERY:
        _recovery(setup, frame)
    elif step == Step.FIRE:
        _take_orders(setup, frame)
    elif step != Step.OVER:
        _movement(setup, frame)
    if step == Step.MOVEMENT or step == Step.FIRE or step == Step.SECOND_MOVE:
        check_end(setup, frame)
    if game.step == Step.SECOND_MOVE:
        _end_player_turn(setup, frame)
    elif game.step != Step.OVER:
        game.step += 1
