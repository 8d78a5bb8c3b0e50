"""One try at a missile in flight."""

from simcore.jit import kernel
from simcore.ogre.addons.declaring import new_note
from simcore.ogre.log import keys
from simcore.ogre.rules.decisions import ask_choice, refuse
from simcore.ogre.rules.journal import count, note, note_part, note_roll, roll_dice
from simcore.ogre.rules.sight import sees_missile
from simcore.ogre.rules.stacks import is_enemy
from simcore.ogre.rules.weapons import can_shoot, range_of
from simcore.ogre.state.codes import Sight, Weapon
from simcore.ogre.state.events import Event
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.frame import SimState
from simcore.ogre.state.game import Game, Unit
from simcore.ogre.state.setup import Setup

_INTERCEPTION = new_note(
    "interception",
    keys.HERE
    | keys.DICE
    | {"weapon": "part:weapon", "cruise": "amount:flag", "needs": "against", "hit": "result:flag"},
    {
        "": "{unit} at a missile aimed at {hex}: needs {needs}, rolls {dice}, {hit}",
        "cruise": "{shooter} at it in {hex}: needs {needs}, rolls {dice}, {hit}",
    },
)


@kernel
def wants_to_intercept(setup: Setup, frame: SimState, add_on: int, shooter: int) -> bool:
    """Its side is asked, with the missile in `game.flight`. A policy with no answer fires."""
    mind = frame.minds[frame.game.units[shooter].side]
    address = mind.counsel[add_on].choose
    answer = 1 if address == 0 else ask_choice(setup, frame, mind, address, shooter)
    refuse(frame, mind.side, Fault.NONE if 0 <= answer <= 1 else Fault.BAD_ANSWER)
    return answer == 1


@kernel
def intercept(setup: Setup, frame: SimState, shooter: int, dice: int, needs: int) -> bool:
    """A laser that tries gives up its next attack, or one pulse of it."""
    game, unit = frame.game, frame.game.units[shooter]
    sight = setup.kinds[unit.kind].sight
    unit.recharging = sight != Sight.ANY and sight != Sight.PULSE
    unit.drained += sight == Sight.PULSE
    hit = roll_dice(frame, dice) >= needs
    count(game, unit.side, Event.INTERCEPTIONS)
    game.sides[unit.side].events[Event.MISSILES_STOPPED] += hit
    note(frame, _INTERCEPTION, shooter, game.flight.hex, game.flight.is_cruise)
    note_roll(frame, needs, 0, hit)
    note_part(frame, game.flight.weapon)
    return hit


@kernel
def can_track(setup: Setup, game: Game, unit: Unit, weapon: int) -> bool:
    """Whether an enemy of the side whose turn it is has the missile in range and in sight."""
    if not is_enemy(setup, game.side, unit.side) or not can_shoot(setup, game, unit):
        return False
    if unit.drained > 0 and unit.drained >= unit.battery.parts[Weapon.GUN]:
        return False
    in_range = setup.board.distance[game.flight.hex][unit.hex] <= range_of(setup, unit, weapon)
    return in_range and sees_missile(setup, game, unit, game.flight.hex, game.flight.is_cruise)
