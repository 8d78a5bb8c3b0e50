"""Towing a gun up until it covers the objective or has a target, and digging a howitzer in."""

from policies.features.hexes import reset_reach
from policies.features.objective import Posture, travel_map
from policies.features.survey import foes_in_reach, list_foes
from policies.tactical.addons.common import (
    COMPELLING,
    destination,
    nearest_ground_foe,
    start_beside,
)
from policies.tactical.core.blackboard import (
    blackboard_of,
    objective_of,
    profile_of,
    reach_of,
    survey_of,
)
from policies.tactical.core.hex_scores import scores_of
from policies.tactical.core.targets import appraise_and_list_foes
from policies.tactical.core.weights import weights_of
from simcore.constants.limits import NOBODY, NOWHERE
from simcore.jit import kernel
from simcore.ogre.addons.digging_in import dig_in_fault
from simcore.ogre.addons.towing import can_hook_up, tow_fault
from simcore.ogre.rules.groups import is_counter
from simcore.ogre.rules.orders import order_move, order_task
from simcore.ogre.rules.paths import mode_of
from simcore.ogre.rules.reach import can_leave_from, find_reach
from simcore.ogre.state.board import STOPPED, TRAVEL_POINT
from simcore.ogre.state.codes import Step, Task, Verb
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.game import Game, Unit
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState

_DANGER = 3.0  # the MP that a tow gives to stay out of each enemy's reach


@kernel
def _count_in(setup: Setup, game: Game, at: int, guns: bool) -> int:
    """The towed guns in a hex, or the vehicles that can tow."""
    found = 0
    other = game.first_here[at]
    while other != NOBODY:
        kind = setup.kinds[game.units[other].kind]
        found += kind.is_towed if guns else kind.tows
        other = game.units[other].next_here
    return found


@kernel
def pair_up(setup: Setup, game: Game, mind: AgentState, counter: int) -> None:
    """Set a towed gun and its tractor up together, unless the side only guards."""
    kind = setup.kinds[game.units[counter].kind]
    side = game.sides[mind.side]
    is_wanted = (kind.is_towed or kind.tows) and objective_of(mind).posture != Posture.GUARD
    if not is_wanted:
        return
    for index in range(side.first_unit, side.end_unit):
        at = game.units[index].hex
        if at != NOWHERE:
            partners = _count_in(setup, game, at, kind.tows)
            unpaired = partners - _count_in(setup, game, at, not kind.tows)
            if unpaired > 0 and start_beside(setup, game, mind, counter, index):
                return


@kernel
def _wants_a_tow(setup: Setup, game: Game, mind: AgentState, gun: Unit, at: int) -> bool:
    farthest = setup.kinds[gun.kind].range
    place = destination(setup, game, mind, at)
    if place == NOWHERE or objective_of(mind).posture == Posture.LEAVE:
        return place != NOWHERE
    margin = weights_of(mind.weights).support.tow_margin
    is_covered = setup.board.distance[at][place] <= farthest - margin
    return not is_covered and nearest_ground_foe(setup, game, mind, at) > farthest


@kernel
def _order_tow(setup: Setup, game: Game, mind: AgentState, tractor: int, gun: int, at: int) -> bool:
    """Write the order, and say whether it is legal."""
    leaves = objective_of(mind).posture == Posture.LEAVE
    reach = reach_of(mind)
    leaves = leaves and can_leave_from(setup, game, mind.side, reach, at)
    order_move(mind.order, reach, tractor, at, leaves)
    mind.order.verb = Verb.TOW
    mind.order.target = gun
    return tow_fault(setup, game, mind.order, blackboard_of(mind).pace) == Fault.NONE


@kernel
def _order_best_tow(setup: Setup, game: Game, mind: AgentState, tractor: int, gun: int) -> bool:
    start = game.units[gun].hex
    mode = mode_of(setup, game, tractor)
    travel = setup.modes[mode].travel[destination(setup, game, mind, start)]
    objective = objective_of(mind)
    if objective.posture == Posture.LEAVE:
        travel = travel_map(setup, objective, mode)
    reach = reach_of(mind)
    reset_reach(setup, mind, reach)
    find_reach(setup, game, tractor, reach)
    danger = _DANGER * TRAVEL_POINT
    best = NOWHERE
    survey = survey_of(mind)
    least = travel[start] + danger * foes_in_reach(setup, game, survey, start, True)
    for k in range(reach.count):
        at = reach.hexes[k]
        cost = travel[at] + danger * foes_in_reach(setup, game, survey, at, True)
        is_better = cost <= least and reach.left[k] >= STOPPED
        if is_better and _order_tow(setup, game, mind, tractor, gun, at):
            best = at
            least = cost
    return best != NOWHERE and _order_tow(setup, game, mind, tractor, gun, best)


@kernel
def order_towing(setup: Setup, game: Game, mind: AgentState) -> bool:
    """Tow a gun that has farther to go, if a tractor is in its hex."""
    for gun in range(game.sides[mind.side].first_unit, game.sides[mind.side].end_unit):
        unit = game.units[gun]
        is_due = game.step == Step.MOVEMENT and setup.kinds[unit.kind].is_towed
        tractor = game.first_here[unit.hex] if is_due and unit.hex != NOWHERE else NOBODY
        while tractor != NOBODY:
            if can_hook_up(setup, game, tractor, gun) and is_counter(game, tractor):
                appraise_and_list_foes(setup, game, mind)
                if _wants_a_tow(setup, game, mind, unit, unit.hex):
                    if _order_best_tow(setup, game, mind, tractor, gun):
                        return True
            tractor = game.units[tractor].next_here
    return False


@kernel
def stay_with_gun(setup: Setup, game: Game, mind: AgentState, subject: int) -> None:
    """Keep a tractor from driving on alone while its gun has farther to go."""
    tractor = game.units[profile_of(mind).counter]
    other = game.first_here[tractor.hex] if tractor.task == Task.TOW else NOBODY
    while other != NOBODY:
        gun = game.units[other]
        if setup.kinds[gun.kind].is_towed and _wants_a_tow(setup, game, mind, gun, gun.hex):
            scores_of(mind).position[0] += COMPELLING
            return
        other = gun.next_here


@kernel
def order_dig_in(setup: Setup, game: Game, mind: AgentState) -> bool:
    """Dig a howitzer in. That ends its moves for good, so it waits for several new targets."""
    survey = survey_of(mind)
    for index in range(game.sides[mind.side].first_unit, game.sides[mind.side].end_unit):
        unit = game.units[index]
        gained = 0
        if dig_in_fault(setup, game, unit) != Fault.NONE:
            continue
        list_foes(setup, game, mind.side, survey)
        kind = setup.kinds[unit.kind]
        if nearest_ground_foe(setup, game, mind, unit.hex) > kind.range:
            for k in range(survey.foe_count):
                hexes = setup.board.distance[unit.hex][survey.foes[k].hex]
                gained += hexes <= setup.kinds[kind.turns_into].range
        if gained >= max(1.0, weights_of(mind.weights).war.dig_in):
            return order_task(mind.order, Verb.DIG_IN, index, NOBODY)
    return False
