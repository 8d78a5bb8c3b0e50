"""A mobile howitzer that becomes a howitzer, for good."""

from simcore.constants.limits import NOBODY
from simcore.jit import kernel
from simcore.ogre.addons.rule import Rule, new_note
from simcore.ogre.rules.decisions import refuse
from simcore.ogre.rules.hooks import reveal_unit
from simcore.ogre.rules.journal import count_event, note
from simcore.ogre.rules.weapons import can_shoot
from simcore.ogre.state import note_keys
from simcore.ogre.state.codes import Category, Step, Verb
from simcore.ogre.state.events import Event
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.game import Game, Unit
from simcore.ogre.state.hooks import AddOn
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import Order, SimState

_DUG_IN = new_note(
    "dug_in",
    note_keys.HERE | {"becomes": "amount:kind"},
    "{unit} digs in at {hex}, and is now a {becomes}",
)


@kernel
def dig_in_fault(setup: Setup, game: Game, unit: Unit) -> int:
    """The fault of an order to dig in."""
    if game.step != Step.MOVEMENT:
        return Fault.WRONG_STEP
    is_able = unit.category == Category.VEHICLE and setup.kinds[unit.kind].turns_into != NOBODY
    is_able = is_able and unit.carrier == NOBODY and can_shoot(setup, game, unit)
    return Fault.NONE if is_able and unit.pace.hazard == 0 else Fault.CANNOT_DIG_IN


@kernel
def dig_in(setup: Setup, sim: SimState, order: Order, subject: int) -> None:
    """Dig a mobile howitzer in. Its move ends, but it may fire at once with its new figures."""
    game, unit = sim.game, sim.game.units[order.units[0]]
    refuse(sim, game.side, dig_in_fault(setup, game, unit))
    reveal_unit(setup, sim, order.units[0])
    game.sides[game.side].conversions[unit.kind] += 1
    unit.kind = setup.kinds[unit.kind].turns_into
    unit.pace.points = 0
    unit.pace.stopped = True
    count_event(game, game.side, Event.HOWITZERS_DUG_IN)
    note(sim, _DUG_IN, order.units[0], unit.hex, unit.kind)


RULE = Rule(
    AddOn.DIG_IN,
    is_needed=lambda case: case.rules.dig_in and case.has("digs_in_as"),
    verbs={Verb.DIG_IN: dig_in},
    events=[Event.HOWITZERS_DUG_IN],
)
