"""Asks the side whose turn it is for orders, checks each, and applies it."""

from simcore.constants.codes import Status
from simcore.constants.limits import NOBODY
from simcore.jit import kernel
from simcore.ogre.rules.decisions import ask_order, refuse, require
from simcore.ogre.rules.ending import check_sudden_end
from simcore.ogre.rules.fire import attack_fault, resolve_attack
from simcore.ogre.rules.groups import drop_pack, regroup, regroup_fault
from simcore.ogre.rules.hooks import call_hook
from simcore.ogre.rules.movement import (
    move_along_path,
    pay_to_stay,
)
from simcore.ogre.rules.orders import ORDERS_PER_UNIT, units_fault
from simcore.ogre.rules.overrun import overrun_again_fault, resolve_overrun
from simcore.ogre.rules.packs import pick_up, pick_up_fault, reload, reload_fault
from simcore.ogre.rules.paths import can_overrun, move_fault
from simcore.ogre.rules.ramming import ram_fault, resolve_ram
from simcore.ogre.rules.riding import dismount, dismount_fault, mount, mount_fault
from simcore.ogre.rules.water import meets_enemy
from simcore.ogre.state.codes import VERBS, Step, Verb
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.game import Game
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import Order, SimState


@kernel
def _task_fault(setup: Setup, game: Game, order: Order) -> int:
    """The fault of an order that only the first movement step allows."""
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
def _order_fault(setup: Setup, sim: SimState, order: Order) -> int:
    game, verb = sim.game, order.verb
    if verb == Verb.DROP:
        return Fault.NO_PACK if game.units[order.units[0]].pack == NOBODY else Fault.NONE
    if game.step == Step.FIRE:
        return attack_fault(setup, game, order) if verb == Verb.ATTACK else Fault.WRONG_STEP
    if game.step == Step.SECOND_MOVE and not setup.sides[game.side].may_second_move:
        return Fault.MAY_NOT_SECOND_MOVE
    if verb == Verb.MOVE:
        return move_fault(setup, game, order, sim.pace)
    if verb == Verb.OVERRUN_AGAIN:
        return overrun_again_fault(setup, game, order, sim.pace)
    if verb == Verb.RAM:
        return ram_fault(setup, game, order, sim.pace)
    return _task_fault(setup, game, order) if game.step == Step.MOVEMENT else Fault.WRONG_STEP


@kernel
def _starts_overrun(setup: Setup, game: Game, order: Order) -> bool:
    """Whether a move just made starts an overrun. Units lost on the way leave the order.

    A side that may not overrun shares the hex, if a mine halts it among unarmed enemies.
    """
    arrived, meets = 0, False
    if order.steps == 0 or order.leaves or not can_overrun(setup, game.side):
        return False
    for k in range(order.count):
        unit = game.units[order.units[k]]
        if unit.status == Status.ON_MAP:
            order.units[arrived] = order.units[k]
            arrived += 1
            meets = meets or meets_enemy(setup, game, unit, unit.hex)
    order.count = arrived
    return meets


@kernel
def _carry_out(setup: Setup, sim: SimState, order: Order) -> None:
    verb, first = order.verb, order.units[0]
    if verb == Verb.MOVE:
        move_along_path(setup, sim, order)
    elif verb == Verb.ATTACK:
        resolve_attack(setup, sim, order)
    elif verb == Verb.RAM:
        resolve_ram(setup, sim, order)
    elif verb == Verb.OVERRUN_AGAIN:
        pay_to_stay(sim, order)
    elif verb == Verb.REGROUP:
        regroup(sim, order)
    elif verb == Verb.PICK_UP:
        pick_up(sim, first, order.target)
    elif verb == Verb.DROP:
        drop_pack(sim, first)
    elif verb == Verb.RELOAD:
        reload(setup, sim, first, order.target)
    elif verb == Verb.MOUNT:
        mount(setup, sim, order)
    else:
        dismount(setup, sim, order)


@kernel
def apply_order(setup: Setup, sim: SimState, order: Order) -> None:
    """Check the order in a side's mind, and carry it out. An add-on checks its own verbs."""
    game, verb = sim.game, order.verb
    refuse(sim, game.side, units_fault(setup, sim, game.side, order))
    game.striker = game.side
    if Verb.ATTACK < verb < VERBS:
        address = sim.hooks.verbs[verb]
        require(sim, game.side, address != 0, Fault.NOT_IN_PLAY)
        call_hook(address, setup, sim, order, 0)
    else:
        refuse(sim, game.side, _order_fault(setup, sim, order))
        _carry_out(setup, sim, order)
    arrives = verb == Verb.MOVE or verb == Verb.LAND
    if verb == Verb.OVERRUN_AGAIN or (arrives and _starts_overrun(setup, game, order)):
        resolve_overrun(setup, sim, order)
    game.striker = NOBODY


@kernel
def poll_orders(setup: Setup, sim: SimState, decision: int) -> None:
    """Call one of a policy's decisions and apply its order, until it has no more."""
    game = sim.game
    mind = sim.minds[game.side]
    for _ in range(ORDERS_PER_UNIT * setup.unit_count):
        if game.step == Step.OVER or not ask_order(setup, sim, mind, decision):
            return
        apply_order(setup, sim, mind.order)
        check_sudden_end(setup, sim)
    refuse(sim, game.side, Fault.ENDLESS)
