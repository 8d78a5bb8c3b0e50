"""An Ogre's cruise missiles, which it fires one at a time from a single tube."""

from simcore.constants.limits import NOBODY, NOWHERE
from simcore.jit import kernel
from simcore.ogre.addons.cruise import burst, note_flight, path_fault, send_missile
from simcore.ogre.addons.declaring import Rule, new_note
from simcore.ogre.log import keys
from simcore.ogre.rules.decisions import refuse
from simcore.ogre.rules.journal import count, note
from simcore.ogre.rules.ogres import part_count
from simcore.ogre.rules.weapons import can_shoot
from simcore.ogre.state.codes import Step, Task, Tube, Verb, Weapon
from simcore.ogre.state.events import Event
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.frame import Order, SimState
from simcore.ogre.state.game import Game, Unit
from simcore.ogre.state.joins import AddOn, Point
from simcore.ogre.state.setup import Setup

_TUBE_FIRED = new_note(
    "tube_fired",
    keys.HERE | {"path": "list:path", "left": "amount"},
    "{unit} launches a cruise missile, {left} left: {route}",
)
_EJECTED = new_note("ejected", keys.HERE, "{unit} has ejected the missile that was hit")
_DETONATED = new_note(
    "detonated", keys.HERE, "{unit} sets off a cruise missile in its own hex, {hex}"
)


@kernel
def tube_fault(setup: Setup, game: Game, unit: Unit) -> int:
    if game.step != Step.FIRE:
        return Fault.WRONG_STEP
    is_ready = part_count(unit, Weapon.CRUISE) > 0 and can_shoot(setup, game, unit)
    is_free = unit.task == Task.NONE
    return Fault.NONE if is_ready and is_free else Fault.CANNOT_FIRE


@kernel
def fire_tube(setup: Setup, frame: SimState, order: Order, subject: int) -> None:
    game, ogre = frame.game, frame.game.units[order.units[0]]
    fault = tube_fault(setup, game, ogre)
    refuse(frame, game.side, fault or path_fault(setup, game, order, ogre.hex))
    ogre.battery.parts[Weapon.CRUISE] -= 1
    ogre.battery.spent[Weapon.CRUISE], ogre.fired, ogre.grappled = Tube.FIRED, True, NOBODY
    note_flight(frame, order)
    note(frame, _TUBE_FIRED, order.units[0], ogre.hex, ogre.battery.parts[Weapon.CRUISE])
    send_missile(setup, frame, order)


@kernel
def can_detonate(game: Game, unit: Unit) -> bool:
    has_one = unit.hex != NOWHERE and unit.battery.parts[Weapon.CRUISE] > 0
    return has_one and game.step == Step.FIRE


@kernel
def detonate(setup: Setup, frame: SimState, order: Order, subject: int) -> None:
    """It sets one off in its own hex. Nothing can stop that, and no earlier blast spoils it."""
    game, ogre = frame.game, frame.game.units[order.units[0]]
    refuse(frame, game.side, Fault.NONE if can_detonate(game, ogre) else Fault.CANNOT_FIRE)
    count(game, game.side, Event.DETONATIONS)
    note(frame, _DETONATED, order.units[0], ogre.hex, 0)
    burst(setup, frame, ogre.hex)


@kernel
def reload_tubes(setup: Setup, frame: SimState, order: Order, side: int) -> None:
    """At the end of a side's turn. To eject a missile that was hit has taken this turn's launch."""
    for index in range(frame.game.sides[side].first_unit, frame.game.sides[side].end_unit):
        unit = frame.game.units[index]
        if unit.battery.spent[Weapon.CRUISE] == Tube.BLOCKED and unit.hex != NOWHERE:
            count(frame.game, side, Event.MISSILES_EJECTED)
            note(frame, _EJECTED, index, unit.hex, 0)
        unit.battery.spent[Weapon.CRUISE] = Tube.READY


RULE = Rule(
    AddOn.LAUNCH_TUBES,
    is_needed=lambda case: case.has("cruise_missiles"),
    at={Point.TURN_END: reload_tubes},
    verbs={Verb.FIRE_TUBE: fire_tube, Verb.DETONATE: detonate},
)
