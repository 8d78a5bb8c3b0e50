"""Lasers against Ogre missiles. Their ordinary attacks are part of the fire step."""

from simcore.jit import kernel
from simcore.ogre.addons.declaring import Rule
from simcore.ogre.addons.interception import can_track, intercept, wants_to_intercept
from simcore.ogre.rules.shots import SHOT_DOWN
from simcore.ogre.rules.stacks import nth_after
from simcore.ogre.rules.water import is_submerged
from simcore.ogre.state.codes import Sight, Weapon
from simcore.ogre.state.events import Event
from simcore.ogre.state.frame import Order, SimState
from simcore.ogre.state.joins import AddOn, Point
from simcore.ogre.state.setup import Setup

STOPS_OGRE_MISSILE = 10  # on two dice
PULSE_STOPS_MISSILE = 6  # on one


@kernel
def _is_stopped(setup: Setup, frame: SimState) -> bool:
    game = frame.game
    for k in range(setup.unit_count):
        index = nth_after(setup, game.side, k)
        unit = game.units[index]
        sight = setup.kinds[unit.kind].sight
        dice, needs = (1, PULSE_STOPS_MISSILE) if sight == Sight.PULSE else (2, STOPS_OGRE_MISSILE)
        for _ in range(0 if sight == Sight.ANY else unit.battery.parts[Weapon.GUN]):
            if not can_track(setup, game, unit, Weapon.GUN):
                break
            if not wants_to_intercept(setup, frame, AddOn.LASERS, index):
                break
            if intercept(setup, frame, index, dice, needs):
                return True
    return False


@kernel
def stop_ogre_missiles(setup: Setup, frame: SimState, order: Order, subject: int) -> None:
    """Each laser may try once for each missile, if it can trace a line to the missile's target.

    A pulse laser may try again while it has pulses. None reaches a missile that stays under water.
    """
    game, flight = frame.game, frame.game.flight
    flight.is_cruise, flight.hex, flight.flown = False, frame.target_hex, 0
    flight.weapon = Weapon.GUN
    for k in range(order.count):
        unit = game.units[order.units[k]]
        is_under = unit.hex == flight.hex and is_submerged(setup, game, unit)
        if order.weapons[k] >= Weapon.EXTERNAL and not is_under and _is_stopped(setup, frame):
            order.weapons[k] |= SHOT_DOWN


@kernel
def charge_pulses(setup: Setup, frame: SimState, order: Order, side: int) -> None:
    """Pulses fired at missiles come off those of this fire step."""
    for index in range(setup.sides[side].first_unit, setup.sides[side].end_unit):
        unit = frame.game.units[index]
        unit.battery.spent[Weapon.GUN] += unit.drained
        unit.drained = 0


RULE = Rule(
    AddOn.LASERS,
    is_needed=lambda case: case.has("laser"),
    at={Point.FIRE_START: charge_pulses, Point.BEFORE_ATTACK: stop_ogre_missiles},
    events=[Event.LASER_ATTACKS, Event.INTERCEPTIONS, Event.MISSILES_STOPPED],
)
