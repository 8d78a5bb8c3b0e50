"""Who boards an aircraft, where they get off, and where it waits for them."""

from policies.features.hexes import nth_about
from policies.features.objective import Posture
from policies.orders.placing import order_at
from policies.tactical.addons.errands import destination, nearest_foe, start_beside
from policies.tactical.addons.sorties import should_board
from policies.tactical.core.blackboard import WORST, notes_of
from policies.tactical.core.deploying import SAMPLES
from policies.tactical.core.survey import survey_all
from policies.tactical.core.weights import weights_of
from simcore.constants.codes import Status
from simcore.constants.limits import GROUP, NOBODY, NOWHERE
from simcore.core.board import DIRECTIONS
from simcore.jit import kernel
from simcore.ogre.addons.aircraft import flies
from simcore.ogre.addons.airlift import disembark_fault, embark_fault
from simcore.ogre.rules.detachments import entry_of
from simcore.ogre.rules.groups import in_play
from simcore.ogre.rules.odds import cover
from simcore.ogre.rules.orders import order_task
from simcore.ogre.state.board import NO_WAY, TRAVEL_POINT
from simcore.ogre.state.codes import Altitude, Category, Disabled, Step, Verb
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.game import Game
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState


@kernel
def _order_drop(setup: Setup, game: Game, mind: AgentState, counter: int) -> bool:
    """Into the best cover at hand, and then toward the objective."""
    unit, aircraft = game.units[counter], game.units[game.units[counter].carrier]
    best, most, place = NOWHERE, WORST, destination(setup, game, mind, aircraft.hex)
    is_there = aircraft.disabled != Disabled.NO or place == NOWHERE
    weights = weights_of(mind.weights).air
    is_there = is_there or setup.board.distance[aircraft.hex][place] <= weights.drop_zone
    is_there = is_there or nearest_foe(setup, game, mind, aircraft.hex) <= weights.clearance + 1
    for k in range(-1, DIRECTIONS if is_there else -1):
        at = nth_about(setup, mind, aircraft.hex, k)
        if disembark_fault(setup, game, counter, at) == Fault.NONE:
            score = (
                1.0 * cover(setup, game, unit.category, at) - game.sides[mind.side].load[at] / GROUP
            )
            score -= 0 if place == NOWHERE else setup.board.distance[at][place]
            best, most = (at, score) if score > most else (best, most)
    return best != NOWHERE and order_at(mind.order, Verb.DISEMBARK, counter, best)


@kernel
def _order_boarding(setup: Setup, game: Game, mind: AgentState, target: int) -> bool:
    for index in range(game.sides[mind.side].first_unit, game.sides[mind.side].end_unit):
        is_mate = game.units[index].hex != NOWHERE or (
            setup.pieces[index].detachment == setup.pieces[target].detachment
            and entry_of(setup, game, index) != NOWHERE
        )
        if is_mate and embark_fault(setup, game, index, target, notes_of(mind).pace) == Fault.NONE:
            if should_board(setup, game, mind, game.units[target], index):
                return order_task(mind.order, Verb.EMBARK, index, target)
    return False


@kernel
def order_passengers(setup: Setup, game: Game, mind: AgentState) -> bool:
    side, is_surveyed = game.sides[mind.side], False
    for index in range(side.first_unit, side.end_unit if game.step == Step.MOVEMENT else 0):
        unit = game.units[index]
        is_aboard = unit.status == Status.ABOARD and unit.leader == index and not unit.moved
        aircraft = game.units[unit.carrier] if is_aboard else unit
        is_down = setup.kinds[aircraft.kind].air.seats > 0 and aircraft.altitude == Altitude.GROUND
        if not is_down or not in_play(aircraft) or (is_aboard and aircraft.hex == NOWHERE):
            continue
        if not is_surveyed:
            survey_all(setup, game, mind)
            is_surveyed = True
        if is_aboard and _order_drop(setup, game, mind, index):
            return True
        if (
            not is_aboard
            and unit.disabled == Disabled.NO
            and _order_boarding(setup, game, mind, index)
        ):
            return True
    return False


@kernel
def _seats_wanted(setup: Setup, game: Game, at: int) -> int:
    """The squads in a hex, less the seats of the aircraft there."""
    wanted, other = 0, game.first_here[at]
    while other != NOBODY:
        unit = game.units[other]
        wanted += (unit.category == Category.INFANTRY) - setup.kinds[unit.kind].air.seats
        other = unit.next_here
    return wanted


@kernel
def site_aircraft(setup: Setup, game: Game, mind: AgentState, counter: int) -> None:
    """Aircraft start far from the enemy, and a group starts with a transport that has room."""
    notes, unit, side = notes_of(mind), game.units[counter], game.sides[mind.side]
    for k in range(SAMPLES if flies(setup, unit) else 0):
        at = notes.samples[k]
        notes.standing[k] = (
            min(notes.approach[at], NO_WAY) / TRAVEL_POINT - game.sides[mind.side].load[at]
        )
    takes_seats = unit.category == Category.INFANTRY and notes.objective.posture != Posture.GUARD
    for index in range(side.first_unit, side.end_unit if takes_seats else 0):
        at = game.units[index].hex
        if at != NOWHERE and _seats_wanted(setup, game, at) + unit.squads <= 0:
            if start_beside(setup, game, mind, counter, index):
                return
