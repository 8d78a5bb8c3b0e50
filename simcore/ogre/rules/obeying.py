"""Checks one order of the side whose turn it is, and carries it out."""

from simcore.constants.codes import Status
from simcore.constants.limits import NOBODY
from simcore.jit import kernel
from simcore.ogre.rules.charges import charge, charge_fault
from simcore.ogre.rules.decisions import refuse
from simcore.ogre.rules.fire import attack, attack_fault
from simcore.ogre.rules.groups import drop_pack, regroup, regroup_fault
from simcore.ogre.rules.joins import call_join
from simcore.ogre.rules.movement import pay_to_stay, travel
from simcore.ogre.rules.orders import units_fault
from simcore.ogre.rules.overrun import again_fault, overrun
from simcore.ogre.rules.packs import pick_up, pick_up_fault, reload, reload_fault
from simcore.ogre.rules.paths import move_fault
from simcore.ogre.rules.riding import dismount, dismount_fault, mount, mount_fault
from simcore.ogre.rules.water import confronts
from simcore.ogre.state.codes import VERBS, Step, Verb
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.frame import Order, SimState
from simcore.ogre.state.game import Game
from simcore.ogre.state.setup import Setup


@kernel
def _task_fault(setup: Setup, game: Game, order: Order) -> int:
    """For the orders that only the first movement step allows."""
    verb, first = order.verb, order.units[0]
    if verb == Verb.REGROUP:
        return regroup_fault(game, order)
    if verb == Verb.PICK_UP:
        return pick_up_fault(setup, game, first, order.target)
    if verb == Verb.RELOAD:
        return reload_fault(setup, game, first, order.target)
    if verb == Verb.MOUNT:
        return mount_fault(setup, game, order)
    return dismount_fault(setup, game, order) if verb == Verb.DISMOUNT else Fault.WRONG_STEP


@kernel
def _order_fault(setup: Setup, frame: SimState, order: Order) -> int:
    game, verb = frame.game, order.verb
    if verb == Verb.DROP:
        return Fault.NO_PACK if game.units[order.units[0]].pack == NOBODY else Fault.NONE
    if game.step == Step.FIRE:
        return attack_fault(setup, game, order) if verb == Verb.ATTACK else Fault.WRONG_STEP
    if verb == Verb.MOVE:
        return move_fault(setup, game, order, frame.pace)
    if verb == Verb.OVERRUN_AGAIN:
        return again_fault(setup, game, order, frame.pace)
    if verb == Verb.RAM:
        return charge_fault(setup, game, order, frame.pace)
    return _task_fault(setup, game, order) if game.step == Step.MOVEMENT else Fault.WRONG_STEP


@kernel
def _meets_enemy(setup: Setup, game: Game, order: Order) -> bool:
    """Whether a move that has been made starts an overrun. Those who fell leave the order."""
    arrived, meets = 0, False
    if order.steps == 0 or order.leaves or setup.rules.ramming:
        return False
    for k in range(order.count):
        unit = game.units[order.units[k]]
        if unit.status == Status.ON_MAP:
            order.units[arrived] = order.units[k]
            arrived, meets = arrived + 1, meets or confronts(setup, game, unit, unit.hex)
    order.count = arrived
    return meets


@kernel
def _carry_out(setup: Setup, frame: SimState, order: Order) -> None:
    verb, first = order.verb, order.units[0]
    if verb == Verb.MOVE:
        travel(setup, frame, order)
    elif verb == Verb.ATTACK:
        attack(setup, frame, order)
    elif verb == Verb.RAM:
        charge(setup, frame, order)
    elif verb == Verb.OVERRUN_AGAIN:
        pay_to_stay(frame, order)
    elif verb == Verb.REGROUP:
        regroup(frame, order)
    elif verb == Verb.PICK_UP:
        pick_up(frame, first, order.target)
    elif verb == Verb.DROP:
        drop_pack(frame, first)
    elif verb == Verb.RELOAD:
        reload(setup, frame, first, order.target)
    elif verb == Verb.MOUNT:
        mount(setup, frame, order)
    else:
        dismount(setup, frame, order)


@kernel
def obey(setup: Setup, frame: SimState, order: Order) -> None:
    """`order` is the one in the side's mind. An add-on checks its own verbs."""
    game, verb = frame.game, order.verb
    refuse(frame, game.side, units_fault(setup, frame, game.side, order))
    if Verb.ATTACK < verb < VERBS:
        address = frame.joins.verbs[verb]
        refuse(frame, game.side, Fault.NOT_IN_PLAY if address == 0 else Fault.NONE)
        call_join(address, setup, frame, order, 0)
    else:
        refuse(frame, game.side, _order_fault(setup, frame, order))
        _carry_out(setup, frame, order)
    arrives = verb == Verb.MOVE or verb == Verb.LAND
    if verb == Verb.OVERRUN_AGAIN or (arrives and _meets_enemy(setup, game, order)):
        overrun(setup, frame, order)
