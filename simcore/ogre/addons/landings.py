"""Going ashore from a landing craft."""

from simcore.constants.codes import Status
from simcore.constants.limits import NOBODY, NOWHERE
from simcore.jit import kernel
from simcore.jit.addresses import copy
from simcore.ogre.addons.declaring import Rule, new_note
from simcore.ogre.log import keys
from simcore.ogre.rules.cargo import unstow
from simcore.ogre.rules.decisions import refuse
from simcore.ogre.rules.joins import join
from simcore.ogre.rules.journal import count, note, note_squads
from simcore.ogre.rules.losses import remove
from simcore.ogre.rules.packs import destroy_lone_packs
from simcore.ogre.rules.paths import (
    NO_CROSSING,
    crossing_between,
    is_barred,
    mode_of,
    take_step,
)
from simcore.ogre.rules.stacks import has_room, load_of, shift
from simcore.ogre.state.codes import Crossing, Disabled, Step, Verb
from simcore.ogre.state.events import Event
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.frame import Order, SimState
from simcore.ogre.state.game import Game, Unit
from simcore.ogre.state.joins import AddOn, Point
from simcore.ogre.state.log import Note
from simcore.ogre.state.setup import Setup

_LANDED = new_note(
    "landed",
    keys.UNITS | {"craft": "unit:unit", "start": "subject:hex", "path": "list:path"},
    "{units} land{s} from {craft}: {route}",
)
_CRAFT_LEFT = new_note("craft_left", keys.HERE, "{unit} is empty, and leaves play")


@kernel
def is_craft(setup: Setup, unit: Unit) -> bool:
    return setup.kinds[unit.kind].ferries > 0


@kernel
def landing_rule(setup: Setup, game: Game, counter: int, at: int) -> int:
    """What the step ashore costs: as for that terrain anywhere, with no shore to cross."""
    crossing = crossing_between(setup, game, game.units[counter].hex, at)
    if crossing == NO_CROSSING or setup.terrains[crossing & Crossing.TERRAIN].water:
        return 0
    rules = setup.modes[mode_of(setup, game, counter)].step
    return rules[crossing & (Crossing.TERRAIN | Crossing.RIDGE)]


@kernel
def landing_fault(setup: Setup, game: Game, counter: int, at: int) -> int:
    """The craft must not have moved this turn, though it may be disabled."""
    unit = game.units[counter]
    if game.step != Step.MOVEMENT:
        return Fault.WRONG_STEP
    is_aboard = unit.carrier != NOBODY and is_craft(setup, game.units[unit.carrier])
    if unit.hex == NOWHERE or not is_aboard:
        return Fault.NOT_ABOARD
    if unit.leader != counter:
        return Fault.NOT_A_COUNTER
    squad = counter
    while squad != NOBODY:
        if game.units[squad].moved or game.units[squad].pace.stopped:
            return Fault.CANNOT_LAND
        squad = game.units[squad].next_squad
    if unit.disabled != Disabled.NO or unit.pace.points == 0:
        return Fault.CANNOT_MOVE
    if landing_rule(setup, game, counter, at) == 0:
        return Fault.CANNOT_LAND
    if setup.rules.ramming and is_barred(setup, game, unit, at):
        return Fault.MUST_RAM
    fits = has_room(setup, game, unit.side, at, load_of(setup, game, counter))
    return Fault.NONE if fits else Fault.OVERSTACKED


@kernel
def land(setup: Setup, frame: SimState, order: Order, subject: int) -> None:
    """It is the first hex of the counter's move, which may go on or start an overrun."""
    game, counter, at, pace = frame.game, order.units[0], order.path[0], frame.pace
    is_one_hex = order.steps == 1 and not order.leaves
    refuse(frame, game.side, Fault.NONE if is_one_hex else Fault.BAD_COUNT)
    refuse(frame, game.side, landing_fault(setup, game, counter, at))
    unit = game.units[counter]
    start, craft, squad = unit.hex, unit.carrier, counter
    join(setup, frame, Point.BEFORE_MOVE, 0)
    if order.steps == 0:
        return
    rule = landing_rule(setup, game, counter, at)
    while squad != NOBODY:
        unstow(setup, game, squad)
        copy(game.units[squad].pace, pace)
        take_step(pace, rule, False)
        copy(pace, game.units[squad].pace)
        game.units[squad].moved, squad = True, game.units[squad].next_squad
    shift(setup, game, counter, at)
    count(game, game.side, Event.LANDINGS)
    game.last_action = game.turn
    note_squads(frame, counter)
    note(frame, Note.HEX, NOBODY, at, 0)
    note(frame, _LANDED, craft, start, 0)
    if setup.rules.has_packs:
        destroy_lone_packs(setup, frame, game.side, at)
    join(setup, frame, Point.AFTER_MOVE, start)


@kernel
def review_fleet(setup: Setup, frame: SimState, order: Order, side: int) -> None:
    """An empty craft takes no further part. A fleet that is nearing land is not stalling."""
    game, afloat = frame.game, 0
    for index in range(setup.unit_count):
        unit = game.units[index]
        if unit.hex != NOWHERE and is_craft(setup, unit) and unit.cargo == NOBODY:
            note(frame, _CRAFT_LEFT, index, unit.hex, 0)
            remove(setup, frame, index, Status.USED_UP)
        elif unit.side == side and unit.status <= Status.ON_MAP and is_craft(setup, unit):
            afloat += setup.board.hexes if unit.hex == NOWHERE else setup.board.offshore[unit.hex]
    if afloat < game.sides[side].afloat:
        game.sides[side].afloat, game.last_action = afloat, game.turn


RULE = Rule(
    AddOn.LANDINGS,
    is_needed=lambda case: case.has("ferries"),
    at={Point.TURN_END: review_fleet},
    verbs={Verb.LAND: land},
)
