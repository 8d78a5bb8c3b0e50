"""New missiles for heavy weapon infantry, and for vehicles with a rack."""

from simcore.constants.limits import NOBODY, NOWHERE
from simcore.jit import kernel
from simcore.ogre.addons.declaring import Rule, new_note
from simcore.ogre.addons.showing import show_unit
from simcore.ogre.addons.works import take_stores
from simcore.ogre.log import keys
from simcore.ogre.rules.decisions import refuse
from simcore.ogre.rules.journal import count, note
from simcore.ogre.rules.stacks import mark_again
from simcore.ogre.rules.weapons import is_idle, spend_turn
from simcore.ogre.state.codes import Category, Disabled, Step, Verb, Works
from simcore.ogre.state.events import Event
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.frame import Order, SimState
from simcore.ogre.state.game import Game, Unit
from simcore.ogre.state.joins import AddOn, Point
from simcore.ogre.state.setup import Setup

_REARMED = new_note(
    "rearmed",
    keys.UNIT | {"source": "subject:unit", "missiles": "amount"},
    "{unit} draws a missile from {source}, and has {missiles}",
)


@kernel
def take_stock(setup: Setup, frame: SimState, order: Order, side: int) -> None:
    """A side's spare missiles are wherever it has a source of supply."""
    spares = take_stores(setup, frame.game, side, Works.SPARE_MISSILE)
    frame.game.sides[side].spare_missiles += spares


@kernel
def can_be_rearmed(setup: Setup, game: Game, unit: Unit) -> bool:
    """A squad's missiles are in its price. A vehicle's come out of its side's spares."""
    kind = setup.kinds[unit.kind]
    if kind.is_heavy_infantry:
        return not unit.loaded
    has_gap = unit.category == Category.VEHICLE and unit.battery.magazine < kind.magazine
    return has_gap and game.sides[unit.side].spare_missiles > 0


@kernel
def is_supplier(setup: Setup, game: Game, side: int, index: int) -> bool:
    unit = game.units[index]
    is_there = unit.hex != NOWHERE and unit.carrier == NOBODY
    return is_there and unit.side == side and setup.kinds[unit.kind].supplies


@kernel
def rearm_fault(setup: Setup, game: Game, index: int, source: int) -> int:
    """It takes the unit's whole turn, in the hex of a source that does not move either."""
    unit = game.units[index]
    if game.step != Step.MOVEMENT:
        return Fault.WRONG_STEP
    if not can_be_rearmed(setup, game, unit):
        return Fault.NOTHING_TO_RELOAD
    if not 0 <= source < setup.unit_count or not is_supplier(setup, game, unit.side, source):
        return Fault.NO_SUPPLY
    if game.units[source].hex != unit.hex or game.units[source].moved:
        return Fault.NO_SUPPLY
    is_fit = unit.carrier == NOBODY and unit.disabled == Disabled.NO
    return Fault.NONE if is_fit and is_idle(unit) else Fault.NOT_IDLE


@kernel
def rearm(setup: Setup, frame: SimState, order: Order, subject: int) -> None:
    game, index = frame.game, order.units[0]
    refuse(frame, game.side, rearm_fault(setup, game, index, order.target))
    unit = game.units[index]
    show_unit(setup, frame, index)
    spend_turn(unit)
    game.units[order.target].pace.stopped = True
    if unit.category == Category.INFANTRY:
        unit.loaded = True
    else:
        unit.battery.magazine += 1
        game.sides[game.side].spare_missiles -= 1
        mark_again(setup, game, unit.hex)
    count(game, game.side, Event.REARMINGS)
    note(frame, _REARMED, index, order.target, unit.battery.magazine + unit.loaded)


RULE = Rule(
    AddOn.REARMING,
    is_needed=lambda case: case.rules.rearming and case.has("can_be_rearmed"),
    at={Point.SIDE_SET_UP: take_stock},
    verbs={Verb.REARM: rearm},
    events=[Event.REARMINGS],
)
