"""Tries at a missile in flight, and lasers against Ogre missiles.

A laser's ordinary attacks are part of the fire step.
"""

from simcore.jit import kernel
from simcore.ogre.addons.rule import Rule, new_note
from simcore.ogre.rules.decisions import ask_yes_or_no
from simcore.ogre.rules.journal import count_event, note, note_part, note_roll, roll_dice
from simcore.ogre.rules.shots import SHOT_DOWN
from simcore.ogre.rules.sight import sees_missile
from simcore.ogre.rules.stacks import is_enemy, nth_unit_after
from simcore.ogre.rules.water import is_submerged
from simcore.ogre.rules.weapons import can_shoot, range_of
from simcore.ogre.state import note_keys
from simcore.ogre.state.codes import Sight, Weapon
from simcore.ogre.state.events import Event
from simcore.ogre.state.game import Game, Unit
from simcore.ogre.state.hooks import AddOn, Hook
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import Order, SimState

_INTERCEPTION = new_note(
    "interception",
    note_keys.HERE
    | note_keys.DICE
    | {"weapon": "part:weapon", "cruise": "amount:flag", "needs": "against", "hit": "result:flag"},
    {
        "": "{unit} at a missile aimed at {hex}: needs {needs}, rolls {dice}, {hit}",
        "cruise": "{shooter} at it in {hex}: needs {needs}, rolls {dice}, {hit}",
    },
)


@kernel
def intercept(setup: Setup, sim: SimState, shooter: int, dice: int, needs: int) -> bool:
    """Roll one try at a missile, and return whether it hits.

    A laser that tries gives up its next attack, or one pulse of it.
    """
    game, unit = sim.game, sim.game.units[shooter]
    sight = setup.kinds[unit.kind].sight
    unit.recharging = sight != Sight.ANY and sight != Sight.PULSE
    unit.pulses_spent += sight == Sight.PULSE
    hit = roll_dice(sim, dice) >= needs
    count_event(game, unit.side, Event.INTERCEPTIONS)
    game.sides[unit.side].events[Event.MISSILES_STOPPED] += hit
    note(sim, _INTERCEPTION, shooter, game.flight.hex, game.flight.is_cruise)
    note_roll(sim, needs, 0, hit)
    note_part(sim, game.flight.weapon)
    return hit


@kernel
def can_track(setup: Setup, game: Game, unit: Unit, weapon: int) -> bool:
    """Whether an enemy of the side whose turn it is has the missile in range and in sight."""
    if not is_enemy(setup, game.side, unit.side) or not can_shoot(setup, game, unit):
        return False
    if unit.pulses_spent > 0 and unit.pulses_spent >= unit.armament.parts[Weapon.GUN]:
        return False
    in_range = setup.board.distance[game.flight.hex][unit.hex] <= range_of(setup, unit, weapon)
    return in_range and sees_missile(setup, game, unit, game.flight.hex, game.flight.is_cruise)


STOPS_OGRE_MISSILE = 10  # on two dice
PULSE_STOPS_MISSILE = 6  # on one


@kernel
def _is_stopped(setup: Setup, sim: SimState) -> bool:
    game = sim.game
    for k in range(setup.unit_count):
        index = nth_unit_after(setup, game.side, k)
        unit = game.units[index]
        sight = setup.kinds[unit.kind].sight
        dice, needs = (1, PULSE_STOPS_MISSILE) if sight == Sight.PULSE else (2, STOPS_OGRE_MISSILE)
        if sight == Sight.ANY:
            continue
        for _ in range(unit.armament.parts[Weapon.GUN]):
            if not can_track(setup, game, unit, Weapon.GUN):
                break
            if not ask_yes_or_no(setup, sim, AddOn.LASERS, index):
                break
            if intercept(setup, sim, index, dice, needs):
                return True
    return False


@kernel
def stop_ogre_missiles(setup: Setup, sim: SimState, order: Order, subject: int) -> None:
    """Let lasers try for each Ogre missile of an attack.

    Each laser may try once for each missile, if it can trace a line to the missile's target. A
    pulse laser may try again while it has pulses. None reaches a missile that stays under water.
    """
    game, flight = sim.game, sim.game.flight
    flight.is_cruise = False
    flight.hex = sim.target_hex
    flight.flown = 0
    flight.weapon = Weapon.GUN
    for k in range(order.count):
        unit = game.units[order.units[k]]
        is_under = unit.hex == flight.hex and is_submerged(setup, game, unit)
        if order.weapons[k] >= Weapon.EXTERNAL and not is_under and _is_stopped(setup, sim):
            order.weapons[k] |= SHOT_DOWN


@kernel
def charge_pulses(setup: Setup, sim: SimState, order: Order, side: int) -> None:
    """Take the pulses that were fired at missiles off those of this fire step."""
    for index in range(setup.sides[side].first_unit, setup.sides[side].end_unit):
        unit = sim.game.units[index]
        unit.armament.spent[Weapon.GUN] += unit.pulses_spent
        unit.pulses_spent = 0


RULE = Rule(
    AddOn.LASERS,
    is_needed=lambda case: case.has("laser"),
    at={Hook.FIRE_START: charge_pulses, Hook.BEFORE_ATTACK: stop_ogre_missiles},
    events=[Event.LASER_ATTACKS, Event.INTERCEPTIONS, Event.MISSILES_STOPPED],
)
