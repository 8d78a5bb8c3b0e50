"""Infantry on top of a town's buildings.

It pays 1 MP to go up. `start_movement` takes the point for coming down in advance, so any move
simply brings it down. So does a ride, or the ruin of the town.
"""

from simcore.constants.limits import NOBODY, NOWHERE
from simcore.jit import kernel
from simcore.ogre.addons.declaring import Rule, new_note
from simcore.ogre.addons.showing import show_unit
from simcore.ogre.log import keys
from simcore.ogre.rules.decisions import refuse
from simcore.ogre.rules.groups import is_counter
from simcore.ogre.rules.journal import note, note_squads
from simcore.ogre.rules.paths import read_pace
from simcore.ogre.state.codes import Altitude, Category, Step, Verb
from simcore.ogre.state.events import Event
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.frame import Order, SimState
from simcore.ogre.state.game import Game, Pace
from simcore.ogre.state.joins import AddOn, Point
from simcore.ogre.state.setup import Setup

_CLIMBED = new_note(
    "climbed",
    keys.UNITS | keys.HEX | {"up": "amount:flag"},
    {
        "": "{units} come{s} down from the roofs in {hex}",
        "up": "{units} climb{s} to the roofs in {hex}",
    },
)


@kernel
def climb_fault(setup: Setup, game: Game, counter: int, pace: Pace) -> int:
    """The order takes a group up if its first squad is below, and otherwise down."""
    unit = game.units[counter]
    if game.step != Step.MOVEMENT:
        return Fault.WRONG_STEP
    if not is_counter(game, counter):
        return Fault.NOT_A_COUNTER
    if unit.category != Category.INFANTRY or unit.hex == NOWHERE:
        return Fault.NO_ROOF
    read_pace(game, counter, pace)
    can_pay = unit.altitude == Altitude.ROOF or pace.points > 0
    is_town = setup.terrains[game.ground.terrain[unit.hex]].town
    return Fault.NONE if is_town and can_pay and not pace.stopped else Fault.NO_ROOF


@kernel
def climb(setup: Setup, frame: SimState, order: Order, subject: int) -> None:
    """Going up ends its move."""
    game, squad = frame.game, order.units[0]
    refuse(frame, game.side, climb_fault(setup, game, squad, frame.pace))
    goes_up = game.units[squad].altitude != Altitude.ROOF
    show_unit(setup, frame, squad)
    note_squads(frame, squad)
    note(frame, _CLIMBED, NOBODY, game.units[squad].hex, goes_up)
    game.sides[game.side].events[Event.ROOF_CLIMBS] += goes_up
    while squad != NOBODY:
        unit = game.units[squad]
        unit.altitude = Altitude.ROOF if goes_up else Altitude.GROUND
        unit.moved = unit.pace.started = True
        unit.pace.stopped, unit.pace.on_road, squad = goes_up, False, unit.next_squad


@kernel
def come_down(setup: Setup, frame: SimState, order: Order, subject: int) -> None:
    """Those that move."""
    for k in range(order.count):
        squad = order.units[k]
        while squad != NOBODY and frame.game.units[squad].category == Category.INFANTRY:
            frame.game.units[squad].altitude = Altitude.GROUND
            squad = frame.game.units[squad].next_squad


RULE = Rule(
    AddOn.ROOFTOPS,
    is_needed=lambda case: case.rules.elevation,
    at={Point.AFTER_MOVE: come_down},
    verbs={Verb.CLIMB: climb},
    events=[Event.HIGH_GROUND_ATTACKS, Event.ROOF_CLIMBS],
)
