"""Going back for a missile, and bringing the truck up."""

from policies.features.objective import Posture, is_leaving
from policies.tactical.addons.errands import make_for, nearest_foe
from policies.tactical.core.blackboard import notes_of
from policies.tactical.core.survey import survey_all
from policies.tactical.core.weights import weights_of
from simcore.constants.limits import NOBODY, NOWHERE
from simcore.jit import kernel
from simcore.ogre.addons.heavy_weapons import can_be_rearmed, is_supplier, rearm_fault
from simcore.ogre.rules.goals import FAR
from simcore.ogre.rules.orders import order_task
from simcore.ogre.state.codes import Verb
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.game import Game
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState

_TOO_NEAR = 2  # hexes from an enemy at which a unit with a gun fights instead
_PULL = 0.3  # share of its worth that a counter pays for each MP


@kernel
def _needy_squad(setup: Setup, game: Game, squad: int) -> int:
    """A unit of a counter that could take a missile, or NOBODY."""
    while squad != NOBODY and not can_be_rearmed(setup, game, game.units[squad]):
        squad = game.units[squad].next_squad
    return squad


@kernel
def order_rearming(setup: Setup, game: Game, mind: AgentState) -> bool:
    """A vehicle that still has a missile does not stop for another with a target in reach."""
    for index in range(game.sides[mind.side].first_unit, game.sides[mind.side].end_unit):
        unit = game.units[index]
        source = NOBODY if unit.hex == NOWHERE else game.first_here[unit.hex]
        while source != NOBODY and rearm_fault(setup, game, index, source) != Fault.NONE:
            source = game.units[source].next_here
        if source != NOBODY:
            survey_all(setup, game, mind)
            kind, nearest = setup.kinds[unit.kind], nearest_foe(setup, game, mind, unit.hex)
            busy_within = kind.range + kind.move if unit.armament.magazine > 0 else _TOO_NEAR
            if nearest > busy_within and notes_of(mind).objective.posture != Posture.LEAVE:
                return order_task(mind.order, Verb.REARM, index, source)
    return False


@kernel
def _nearest_partner(setup: Setup, game: Game, mind: AgentState, start: int, supplies: bool) -> int:
    """The hex of the nearest source of supply, or of the nearest unit that needs one."""
    best, least = NOWHERE, FAR
    for index in range(game.sides[mind.side].first_unit, game.sides[mind.side].end_unit):
        unit = game.units[index]
        needs = unit.hex != NOWHERE and unit.carrier == NOBODY and can_be_rearmed(setup, game, unit)
        fits = is_supplier(setup, game, mind.side, index) if supplies else needs
        if fits and setup.board.distance[start][unit.hex] < least:
            best, least = unit.hex, setup.board.distance[start][unit.hex]
    return best


@kernel
def steer_to_supply(setup: Setup, game: Game, mind: AgentState, start: int) -> None:
    """The unarmed go any distance. A truck with nothing aboard goes to meet them."""
    own = notes_of(mind).profile
    unit = game.units[own.counter]
    if unit.hex == NOWHERE or is_leaving(setup, notes_of(mind).objective, own.counter):
        return
    is_empty = _needy_squad(setup, game, own.counter) != NOBODY and unit.armament.magazine == 0
    is_source = setup.kinds[unit.kind].supplies and unit.cargo == NOBODY
    if not is_empty and not (is_source and not setup.pieces[own.counter].named):
        return
    at = _nearest_partner(setup, game, mind, start, is_empty)
    farthest = weights_of(mind.weights).support.supply_run if own.guns > 0 else FAR
    if at != NOWHERE and setup.board.distance[start][at] <= farthest:
        make_for(mind, at, 0, _PULL * own.worth)
