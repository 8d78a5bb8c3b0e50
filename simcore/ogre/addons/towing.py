"""Light guns, and the vehicles that tow them.

Hooking up and unhooking are free, so there is no hitch to remember: a TOW order is a move by the
tower, which brings the gun along.
"""

from simcore.constants.codes import Status
from simcore.constants.limits import NOWHERE
from simcore.jit import kernel
from simcore.ogre.addons.rule import Rule, new_note
from simcore.ogre.rules.decisions import refuse
from simcore.ogre.rules.groups import is_counter
from simcore.ogre.rules.hooks import reveal_unit
from simcore.ogre.rules.journal import count_event, note
from simcore.ogre.rules.movement import escape, move_along_path
from simcore.ogre.rules.paths import can_stand, move_fault
from simcore.ogre.rules.stacks import enemy_holds, has_room, load_of, place_counter
from simcore.ogre.rules.weapons import is_idle, spend_turn
from simcore.ogre.state import note_keys
from simcore.ogre.state.codes import Step, Task, Verb
from simcore.ogre.state.events import Event
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.game import Game, Pace
from simcore.ogre.state.hooks import AddOn, Hook
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import Order, SimState

_TOWED = new_note(
    "towed",
    note_keys.UNIT | {"tower": "subject:unit", "hex": "amount:hex"},
    {
        "": "  {tower} tows {unit} off the map",
        "hex": "  {tower} tows {unit} to {hex}",
    },
)


@kernel
def can_hook_up(setup: Setup, game: Game, tower: int, gun: int) -> bool:
    """Whether a vehicle can tow a gun.

    Both began the turn in one hex. A vehicle tows one gun, in one move.
    """
    if not 0 <= gun < setup.unit_count or not is_counter(game, gun):
        return False
    unit, load = game.units[tower], game.units[gun]
    fits = setup.kinds[unit.kind].tows and setup.kinds[load.kind].is_towed
    together = unit.hex == load.hex and unit.hex != NOWHERE and unit.side == load.side
    return fits and together and not unit.moved and is_idle(load)


@kernel
def can_take_gun(setup: Setup, game: Game, gun: int, at: int) -> bool:
    """Whether a gun can be towed into a hex: it could stand there, and no enemy does."""
    unit = game.units[gun]
    is_firm = can_stand(setup, game, setup.kinds[unit.kind].mode, at)
    return is_firm and not enemy_holds(setup, game, unit.side, at)


@kernel
def tow_fault(setup: Setup, game: Game, order: Order, pace: Pace) -> int:
    """The fault of a TOW order."""
    tower, gun = order.units[0], order.target
    if game.step != Step.MOVEMENT:
        return Fault.WRONG_STEP
    if not can_hook_up(setup, game, tower, gun):
        return Fault.CANNOT_TOW
    fault = move_fault(setup, game, order, pace)
    if fault != Fault.NONE:
        return fault
    for k in range(order.steps):
        if not can_take_gun(setup, game, gun, order.path[k]):
            return Fault.CANNOT_TOW
    if order.leaves or order.path[order.steps - 1] == game.units[gun].hex:
        return Fault.NONE
    load = load_of(setup, game, tower) + load_of(setup, game, gun)
    fits = has_room(setup, game, game.side, order.path[order.steps - 1], load)
    return Fault.NONE if fits else Fault.OVERSTACKED


@kernel
def tow(setup: Setup, sim: SimState, order: Order, subject: int) -> None:
    """Move a vehicle and its gun.

    The gun does not fire in this turn. It stops wherever a mine stops its tower.
    """
    game = sim.game
    tower = order.units[0]
    gun = order.target
    refuse(sim, game.side, tow_fault(setup, game, order, sim.pace))
    unit = game.units[gun]
    reveal_unit(setup, sim, gun)
    move_along_path(setup, sim, order)
    if (order.steps == 0 and not order.leaves) or unit.status != Status.ON_MAP:
        return
    to = NOWHERE if order.leaves else order.path[order.steps - 1]
    if to != NOWHERE and not can_take_gun(setup, game, gun, to):  # a mined bridge has fallen
        return
    spend_turn(unit)
    unit.moved = True
    game.units[tower].task = Task.TOW
    count_event(game, game.side, Event.TOWS)
    note(sim, _TOWED, gun, tower, to)
    if order.leaves:
        unit.exit = game.units[tower].exit
        escape(setup, sim, gun)
    else:
        place_counter(setup, game, gun, to)


@kernel
def halt_towers(setup: Setup, sim: SimState, order: Order, side: int) -> None:
    """Deny the second move to each vehicle that has towed."""
    for index in range(sim.game.sides[side].first_unit, sim.game.sides[side].end_unit):
        sim.game.units[index].pace.stopped |= sim.game.units[index].task == Task.TOW


RULE = Rule(
    AddOn.TOWING,
    is_needed=lambda case: case.has("towed") and case.has("tows"),
    at={Hook.FIRE_START: halt_towers},
    verbs={Verb.TOW: tow},
    events=[Event.TOWS],
)
