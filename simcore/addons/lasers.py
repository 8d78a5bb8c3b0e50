"""Lasers against Ogre missiles. Their ordinary attacks are part of the fire step."""

from simcore.addons.interception import can_track, intercept, wants_to_intercept
from simcore.compiled import kernel
from simcore.rules.shots import SHOT_DOWN
from simcore.state.codes import Sight, Weapon
from simcore.state.frame import Frame, Order
from simcore.state.joins import AddOn
from simcore.state.setup import Setup

STOPS_OGRE_MISSILE = 10  # on two dice


@kernel
def _is_stopped(setup: Setup, frame: Frame) -> bool:
    game = frame.game
    for index in range(setup.unit_count):
        unit = game.units[index]
        if setup.kinds[unit.kind].sight != Sight.ANY and can_track(setup, game, unit, Weapon.GUN):
            if wants_to_intercept(setup, frame, AddOn.LASERS, index):
                if intercept(setup, frame, index, STOPS_OGRE_MISSILE):
                    return True
    return False


@kernel
def stop_ogre_missiles(setup: Setup, frame: Frame, order: Order, subject: int) -> None:
    """Each laser may try once for each missile, if it can trace a line to the missile's target."""
    flight = frame.game.flight
    flight.is_cruise, flight.hex, flight.flown = False, frame.target_hex, 0
    flight.weapon = Weapon.GUN
    for k in range(order.count):
        if order.weapons[k] >= Weapon.EXTERNAL and _is_stopped(setup, frame):
            order.weapons[k] |= SHOT_DOWN
