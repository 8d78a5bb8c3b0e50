"""Going ashore from a landing craft."""

from simcore.constants.codes import Status
from simcore.constants.limits import NOBODY, NOWHERE
from simcore.jit import kernel
from simcore.jit.addresses import copy
from simcore.ogre.addons.rule import Rule, new_note
from simcore.ogre.rules.decisions import refuse, require
from simcore.ogre.rules.hooks import run_hooks
from simcore.ogre.rules.journal import count_event, note, note_squads
from simcore.ogre.rules.losses import remove_from_play
from simcore.ogre.rules.packs import destroy_lone_packs
from simcore.ogre.rules.paths import (
    NO_CROSSING,
    arrival_fault,
    crossing_between,
    mode_of,
    take_step,
)
from simcore.ogre.rules.riding import unload_cargo
from simcore.ogre.rules.stacks import has_room, load_of, place_counter
from simcore.ogre.state import note_keys
from simcore.ogre.state.codes import Crossing, Disabled, Step, Verb
from simcore.ogre.state.events import Event
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.game import Game, Unit
from simcore.ogre.state.hooks import AddOn, Hook
from simcore.ogre.state.log import Note
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import Order, SimState

_LANDED = new_note(
    "landed",
    note_keys.UNITS | {"craft": "unit:unit", "start": "subject:hex", "path": "list:path"},
    "{units} land{s} from {craft}: {route}",
)
_CRAFT_LEFT = new_note("craft_left", note_keys.HERE, "{unit} is empty, and leaves play")


@kernel
def is_craft(setup: Setup, unit: Unit) -> bool:
    """Whether a unit is a landing craft."""
    return setup.kinds[unit.kind].ferries > 0


@kernel
def landing_rule(setup: Setup, game: Game, counter: int, at: int) -> int:
    """The step rule for going ashore: as for that terrain anywhere, with no shore to cross."""
    crossing = crossing_between(setup, game, game.units[counter].hex, at)
    if crossing == NO_CROSSING or setup.terrains[crossing & Crossing.TERRAIN].water:
        return 0
    rules = setup.modes[mode_of(setup, game, counter)].step
    return rules[crossing & (Crossing.TERRAIN | Crossing.RIDGE)]


@kernel
def landing_fault(setup: Setup, game: Game, counter: int, at: int) -> int:
    """The fault of an order to go ashore.

    The craft must not have moved this turn, though it may be disabled.
    """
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
    fault = arrival_fault(setup, game, unit, at)
    if fault != Fault.NONE:
        return fault
    fits = has_room(setup, game, unit.side, at, load_of(setup, game, counter))
    return Fault.NONE if fits else Fault.OVERSTACKED


@kernel
def land(setup: Setup, sim: SimState, order: Order, subject: int) -> None:
    """Put a counter ashore. That is the first hex of its move, and may start an overrun."""
    game = sim.game
    counter = order.units[0]
    at = order.path[0]
    pace = sim.pace
    is_one_hex = order.steps == 1 and not order.leaves
    require(sim, game.side, is_one_hex, Fault.BAD_COUNT)
    refuse(sim, game.side, landing_fault(setup, game, counter, at))
    unit = game.units[counter]
    start = unit.hex
    craft = unit.carrier
    squad = counter
    run_hooks(setup, sim, Hook.BEFORE_MOVE, 0)
    if order.steps == 0:
        return
    rule = landing_rule(setup, game, counter, at)
    while squad != NOBODY:
        unload_cargo(setup, game, squad)
        copy(game.units[squad].pace, pace)
        take_step(pace, rule, False)
        copy(pace, game.units[squad].pace)
        game.units[squad].moved = True
        squad = game.units[squad].next_squad
    place_counter(setup, game, counter, at)
    count_event(game, game.side, Event.LANDINGS)
    game.last_action = game.turn
    note_squads(sim, counter)
    note(sim, Note.HEX, NOBODY, at, 0)
    note(sim, _LANDED, craft, start, 0)
    if setup.rules.has_packs:
        destroy_lone_packs(setup, sim, game.side, at)
    run_hooks(setup, sim, Hook.AFTER_MOVE, start)


@kernel
def update_landing_craft(setup: Setup, sim: SimState, order: Order, side: int) -> None:
    """Take empty craft out of play, and record a fleet's progress toward land.

    A fleet that is nearing land is not stalling.
    """
    game, to_shore = sim.game, 0
    for index in range(setup.unit_count):
        unit = game.units[index]
        if unit.hex != NOWHERE and is_craft(setup, unit) and unit.cargo == NOBODY:
            note(sim, _CRAFT_LEFT, index, unit.hex, 0)
            remove_from_play(setup, sim, index, Status.USED_UP)
        elif unit.side == side and unit.status <= Status.ON_MAP and is_craft(setup, unit):
            to_shore += setup.board.hexes if unit.hex == NOWHERE else setup.board.offshore[unit.hex]
    if to_shore < game.sides[side].distance_to_shore:
        game.sides[side].distance_to_shore = to_shore
        game.last_action = game.turn


RULE = Rule(
    AddOn.LANDINGS,
    is_needed=lambda case: case.has("ferries"),
    at={Hook.TURN_END: update_landing_craft},
    verbs={Verb.LAND: land},
)
