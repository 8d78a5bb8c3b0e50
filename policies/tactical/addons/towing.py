"""Bringing a towed gun up until it covers the objective, or has a target."""

from policies.features.hexes import reset_reach
from policies.features.objective import Posture, travel_map
from policies.tactical.addons.errands import COMPELLING, destination, nearest_foe, start_beside
from policies.tactical.core.blackboard import notes_of
from policies.tactical.core.survey import survey_all
from policies.tactical.core.weights import weights_of
from simcore.constants.limits import NOBODY, NOWHERE
from simcore.jit import kernel
from simcore.ogre.addons.towing import can_hook_up, tow_fault
from simcore.ogre.rules.groups import is_counter
from simcore.ogre.rules.orders import order_move
from simcore.ogre.rules.paths import mode_of
from simcore.ogre.rules.reach import can_leave_from, find_reach
from simcore.ogre.state.board import TRAVEL_POINT
from simcore.ogre.state.codes import Step, Task, Verb
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.game import Game, Unit
from simcore.ogre.state.reach import STOPPED
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState

_DANGER = 3.0  # the MP that a tow gives to stay out of each enemy's reach


@kernel
def _count_in(setup: Setup, game: Game, at: int, guns: bool) -> int:
    """The towed guns in a hex, or the vehicles that can tow."""
    found, other = 0, game.first_here[at]
    while other != NOBODY:
        kind = setup.kinds[game.units[other].kind]
        found += kind.is_towed if guns else kind.tows
        other = game.units[other].next_here
    return found


@kernel
def pair_up(setup: Setup, game: Game, mind: AgentState, counter: int) -> None:
    """A gun and a tower set up together, unless the side only guards."""
    kind, side = setup.kinds[game.units[counter].kind], game.sides[mind.side]
    is_wanted = (kind.is_towed or kind.tows) and notes_of(mind).objective.posture != Posture.GUARD
    for index in range(side.first_unit, side.end_unit if is_wanted else 0):
        at = game.units[index].hex
        if at != NOWHERE:
            unpaired = _count_in(setup, game, at, kind.tows) - _count_in(
                setup, game, at, not kind.tows
            )
            if unpaired > 0 and start_beside(setup, game, mind, counter, index):
                return


@kernel
def _wants_a_tow(setup: Setup, game: Game, mind: AgentState, gun: Unit, at: int) -> bool:
    notes, farthest = notes_of(mind), setup.kinds[gun.kind].range
    place = destination(setup, game, mind, at)
    if place == NOWHERE or notes.objective.posture == Posture.LEAVE:
        return place != NOWHERE
    is_covered = (
        setup.board.distance[at][place] <= farthest - weights_of(mind.weights).support.tow_margin
    )
    return not is_covered and nearest_foe(setup, game, mind, at) > farthest


@kernel
def _exposure(setup: Setup, game: Game, mind: AgentState, at: int) -> int:
    """How many enemies could move and fire at a hex."""
    notes, found = notes_of(mind), 0
    for k in range(notes.foe_count):
        kind = setup.kinds[game.units[notes.foes[k].unit].kind]
        is_near = setup.board.distance[at][notes.foes[k].hex] <= kind.move + kind.range
        found += is_near and kind.attack > 0
    return found


@kernel
def _order_tow(setup: Setup, game: Game, mind: AgentState, tower: int, gun: int, at: int) -> bool:
    """Write the order, and say whether it is legal."""
    notes = notes_of(mind)
    leaves = notes.objective.posture == Posture.LEAVE
    leaves = leaves and can_leave_from(setup, game, mind.side, notes.reach, at)
    order_move(mind.order, notes.reach, tower, at, leaves)
    mind.order.verb, mind.order.target = Verb.TOW, gun
    return tow_fault(setup, game, mind.order, notes.pace) == Fault.NONE


@kernel
def _order_best_tow(setup: Setup, game: Game, mind: AgentState, tower: int, gun: int) -> bool:
    notes, start = notes_of(mind), game.units[gun].hex
    reach, mode = notes.reach, mode_of(setup, game, tower)
    travel = setup.modes[mode].travel[destination(setup, game, mind, start)]
    if notes.objective.posture == Posture.LEAVE:
        travel = travel_map(setup, notes.objective, mode)
    reset_reach(setup, mind, reach)
    find_reach(setup, game, tower, reach)
    best, least = (
        NOWHERE,
        travel[start] + _DANGER * TRAVEL_POINT * _exposure(setup, game, mind, start),
    )
    for k in range(reach.count):
        at = reach.hexes[k]
        cost = travel[at] + _DANGER * TRAVEL_POINT * _exposure(setup, game, mind, at)
        if (
            cost <= least
            and reach.left[k] >= STOPPED
            and _order_tow(setup, game, mind, tower, gun, at)
        ):
            best, least = at, cost
    return best != NOWHERE and _order_tow(setup, game, mind, tower, gun, best)


@kernel
def order_towing(setup: Setup, game: Game, mind: AgentState) -> bool:
    for gun in range(game.sides[mind.side].first_unit, game.sides[mind.side].end_unit):
        unit = game.units[gun]
        is_due = game.step == Step.MOVEMENT and setup.kinds[unit.kind].is_towed
        tower = game.first_here[unit.hex] if is_due and unit.hex != NOWHERE else NOBODY
        while tower != NOBODY:
            if can_hook_up(setup, game, tower, gun) and is_counter(game, tower):
                survey_all(setup, game, mind)
                if _wants_a_tow(setup, game, mind, unit, unit.hex):
                    if _order_best_tow(setup, game, mind, tower, gun):
                        return True
            tower = game.units[tower].next_here
    return False


@kernel
def stay_with_gun(setup: Setup, game: Game, mind: AgentState, subject: int) -> None:
    """A tower does not drive on alone while its gun has farther to go."""
    notes = notes_of(mind)
    tower = game.units[notes.profile.counter]
    other = game.first_here[tower.hex] if tower.task == Task.TOW else NOBODY
    while other != NOBODY:
        gun = game.units[other]
        if setup.kinds[gun.kind].is_towed and _wants_a_tow(setup, game, mind, gun, gun.hex):
            notes.standing[0] += COMPELLING
            return
        other = gun.next_here
