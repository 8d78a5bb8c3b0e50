"""Engineers' smoke. `rules/sight.py` says what it hides from lasers."""

from simcore.constants.limits import NOBODY
from simcore.jit import kernel
from simcore.ogre.addons.declaring import Rule, new_note
from simcore.ogre.log import keys
from simcore.ogre.rules.decisions import refuse
from simcore.ogre.rules.journal import count, note
from simcore.ogre.rules.water import is_submerged
from simcore.ogre.rules.weapons import can_fire
from simcore.ogre.state.codes import Category, Step, Verb
from simcore.ogre.state.events import Event
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.frame import Order, SimState
from simcore.ogre.state.game import Game, Unit
from simcore.ogre.state.joins import AddOn, Point
from simcore.ogre.state.setup import Setup

_TURNS = 2

_SMOKE = new_note("smoke", keys.HERE, "{unit} lays smoke in {hex}")
_SMOKE_CLEARED = new_note("smoke_cleared", keys.HEX, "the smoke in {hex} clears")


@kernel
def smoke_fault(setup: Setup, game: Game, unit: Unit) -> int:
    if game.step != Step.FIRE:
        return Fault.WRONG_STEP
    if unit.category != Category.INFANTRY or setup.kinds[unit.kind].engineers == 0:
        return Fault.CANNOT_WORK
    is_under = unit.carrier != NOBODY and is_submerged(setup, game, game.units[unit.carrier])
    return Fault.NONE if can_fire(setup, game, unit) and not is_under else Fault.CANNOT_FIRE


@kernel
def fill_with_smoke(setup: Setup, game: Game, at: int) -> None:
    game.clouds += game.ground.smoke[at] == 0
    game.ground.smoke[at] = game.player_turn + _TURNS * setup.side_count


@kernel
def lay_smoke(setup: Setup, frame: SimState, order: Order, subject: int) -> None:
    """In the squad's own hex, in place of its attack."""
    game, unit = frame.game, frame.game.units[order.units[0]]
    refuse(frame, game.side, smoke_fault(setup, game, unit))
    unit.fired = True
    fill_with_smoke(setup, game, unit.hex)
    count(game, game.side, Event.SMOKE_LAID)
    note(frame, _SMOKE, order.units[0], unit.hex, 0)


@kernel
def clear_smoke(setup: Setup, frame: SimState, order: Order, side: int) -> None:
    """It lasts until the start of its side's second fire step after it was laid."""
    game, smoke = frame.game, frame.game.ground.smoke
    for at in range(setup.board.hexes if game.clouds > 0 else 0):
        if 0 < smoke[at] <= game.player_turn:
            smoke[at], game.clouds = 0, game.clouds - 1
            note(frame, _SMOKE_CLEARED, NOBODY, at, 0)


RULE = Rule(
    AddOn.SMOKE,
    is_needed=lambda case: case.rules.smoke and case.has("engineers"),
    at={Point.FIRE_START: clear_smoke},
    verbs={Verb.LAY_SMOKE: lay_smoke},
    events=[Event.SMOKE_LAID],
)
