"""Who boards an aircraft, where they get off, and where it waits for them."""

from policies.features.hexes import nth_neighbour
from policies.features.objective import Posture, has_place, travel_map
from policies.orders.placing import order_at
from policies.tactical.addons.common import destination, nearest_ground_foe, start_beside
from policies.tactical.core.blackboard import WORST, blackboard_of, objective_of
from policies.tactical.core.deployment import SAMPLES, deployment_of
from policies.tactical.core.targets import appraise_and_list_foes
from policies.tactical.core.weights import weights_of
from simcore.constants.codes import Status
from simcore.constants.limits import GROUP, NOBODY, NOWHERE
from simcore.core.board import DIRECTIONS
from simcore.jit import kernel
from simcore.ogre.addons.aircraft import flies
from simcore.ogre.addons.airlift import disembark_fault, embark_fault, room_taken
from simcore.ogre.rules.detachments import entry_of
from simcore.ogre.rules.groups import in_play, is_counter
from simcore.ogre.rules.odds import cover
from simcore.ogre.rules.orders import order_task
from simcore.ogre.state.board import NO_WAY, TRAVEL_POINT
from simcore.ogre.state.codes import Altitude, Category, Disabled, Step, Verb
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.game import Game, Unit
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState


@kernel
def _is_cut_off(setup: Setup, mind: AgentState, unit: Unit) -> bool:
    """Whether a unit can move, but has no way to the objective by ground."""
    kind = setup.kinds[unit.kind]
    objective = objective_of(mind)
    if unit.hex == NOWHERE or kind.move == 0 or not has_place(objective):
        return False
    return travel_map(setup, objective, kind.mode)[unit.hex] >= NO_WAY


@kernel
def should_board(setup: Setup, game: Game, mind: AgentState, aircraft: Unit, counter: int) -> bool:
    """Whether a counter should fly: it is slow or cut off, and far from its goal and the enemy."""
    unit = game.units[counter]
    weights = weights_of(mind.weights).air
    is_slow = unit.category == Category.INFANTRY or setup.kinds[unit.kind].is_towed
    if not is_counter(game, counter) or unit.pack != NOBODY:
        return False
    if not is_slow and not _is_cut_off(setup, mind, unit):
        return False
    room = room_taken(setup, aircraft, unit)
    if room == 0 or aircraft.seats_taken + room > setup.kinds[aircraft.kind].air.seats:
        return False
    if unit.hex == NOWHERE:
        return aircraft.hex == NOWHERE
    place = destination(setup, game, mind, unit.hex)
    farthest = weights.long_flight + setup.kinds[unit.kind].range - 1
    is_far = place != NOWHERE and setup.board.distance[unit.hex][place] > farthest
    return is_far and nearest_ground_foe(setup, game, mind, unit.hex) > weights.long_flight + 1


@kernel
def _order_disembark(setup: Setup, game: Game, mind: AgentState, counter: int) -> bool:
    """Put passengers down, in the best cover at hand and toward the objective."""
    unit = game.units[counter]
    aircraft = game.units[game.units[counter].carrier]
    best = NOWHERE
    most = WORST
    place = destination(setup, game, mind, aircraft.hex)
    is_there = aircraft.disabled != Disabled.NO or place == NOWHERE
    weights = weights_of(mind.weights).air
    is_there = is_there or setup.board.distance[aircraft.hex][place] <= weights.drop_zone
    if not is_there and nearest_ground_foe(setup, game, mind, aircraft.hex) > weights.clearance + 1:
        return False
    for k in range(-1, DIRECTIONS):
        at = nth_neighbour(setup, mind, aircraft.hex, k)
        if disembark_fault(setup, game, counter, at) == Fault.NONE:
            score = cover(setup, game, unit.category, at) - game.sides[mind.side].load[at] / GROUP
            if place != NOWHERE:
                score -= setup.board.distance[at][place]
            if score > most:
                best = at
                most = score
    return best != NOWHERE and order_at(mind.order, Verb.DISEMBARK, counter, best)


@kernel
def _order_boarding(setup: Setup, game: Game, mind: AgentState, target: int) -> bool:
    for index in range(game.sides[mind.side].first_unit, game.sides[mind.side].end_unit):
        is_at_hand = game.units[index].hex != NOWHERE or (
            setup.pieces[index].detachment == setup.pieces[target].detachment
            and entry_of(setup, game, index) != NOWHERE
        )
        pace = blackboard_of(mind).pace
        if is_at_hand and embark_fault(setup, game, index, target, pace) == Fault.NONE:
            if should_board(setup, game, mind, game.units[target], index):
                return order_task(mind.order, Verb.EMBARK, index, target)
    return False


@kernel
def order_passengers(setup: Setup, game: Game, mind: AgentState) -> bool:
    """Write the next order to board or leave an aircraft that is on the ground."""
    side = game.sides[mind.side]
    is_surveyed = False
    if game.step != Step.MOVEMENT:
        return False
    for index in range(side.first_unit, side.end_unit):
        unit = game.units[index]
        is_aboard = unit.status == Status.ABOARD and unit.leader == index and not unit.moved
        aircraft = game.units[unit.carrier] if is_aboard else unit
        is_down = setup.kinds[aircraft.kind].air.seats > 0 and aircraft.altitude == Altitude.GROUND
        if not is_down or not in_play(aircraft) or (is_aboard and aircraft.hex == NOWHERE):
            continue
        if not is_surveyed:
            appraise_and_list_foes(setup, game, mind)
            is_surveyed = True
        if is_aboard and _order_disembark(setup, game, mind, index):
            return True
        if not is_aboard and unit.disabled == Disabled.NO:
            if _order_boarding(setup, game, mind, index):
                return True
    return False


@kernel
def _seats_wanted(setup: Setup, game: Game, at: int) -> int:
    """The squads in a hex, less the seats of the aircraft there."""
    wanted = 0
    other = game.first_here[at]
    while other != NOBODY:
        unit = game.units[other]
        wanted += (unit.category == Category.INFANTRY) - setup.kinds[unit.kind].air.seats
        other = unit.next_here
    return wanted


@kernel
def site_aircraft(setup: Setup, game: Game, mind: AgentState, counter: int) -> None:
    """Set aircraft up far from the enemy, and a group with a transport that has room."""
    unit = game.units[counter]
    side = game.sides[mind.side]
    deployment = deployment_of(mind)
    if flies(setup, unit):
        for k in range(SAMPLES):
            at = deployment.samples[k]
            from_enemy = min(deployment.approach[at], NO_WAY) / TRAVEL_POINT
            deployment.scores[k] = from_enemy - side.load[at]
    takes_seats = unit.category == Category.INFANTRY and objective_of(mind).posture != Posture.GUARD
    if not takes_seats:
        return
    for index in range(side.first_unit, side.end_unit):
        at = game.units[index].hex
        if at != NOWHERE and _seats_wanted(setup, game, at) + unit.squads <= 0:
            if start_beside(setup, game, mind, counter, index):
                return
