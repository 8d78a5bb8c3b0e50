"""Going back for missiles or for an Ogre's repair, and bringing the supplies up."""

from policies.features.objective import Posture, is_leaving, is_on_a_run
from policies.tactical.addons.common import COMPELLING, make_for, nearest_ground_foe
from policies.tactical.core.blackboard import objective_of, profile_of
from policies.tactical.core.hex_scores import scores_of
from policies.tactical.core.targets import appraise_and_list_foes
from policies.tactical.core.weights import weights_of
from simcore.constants.limits import MAX_SPAN, NOBODY, NOWHERE
from simcore.jit import kernel
from simcore.ogre.addons.heavy_weapons import can_be_rearmed, is_supplier, rearm_fault
from simcore.ogre.addons.ogre_repair import is_workshop, missiles_short
from simcore.ogre.rules.goals import FAR
from simcore.ogre.rules.orders import order_task
from simcore.ogre.rules.weapons import speed_of
from simcore.ogre.state.codes import WEAPONS, Category, Verb, Weapon
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.game import Game, Unit
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState

_TOO_NEAR = 2  # With an enemy this near, a unit with a gun fights instead of rearming.
_SUPPLY_PULL = 0.3  # the share of its worth that a counter pays for each MP toward supply
_SAFE = 6  # So many hexes from any enemy, an Ogre can expect to be left in peace.
_MISSILE_RUN = 4  # the most hexes that an Ogre goes for missiles alone


@kernel
def _needy_squad(setup: Setup, game: Game, squad: int) -> int:
    """A unit of a counter that could take a missile, or NOBODY."""
    while squad != NOBODY and not can_be_rearmed(setup, game, game.units[squad]):
        squad = game.units[squad].next_squad
    return squad


@kernel
def order_rearming(setup: Setup, game: Game, mind: AgentState) -> bool:
    """Rearm a unit. A vehicle that still has a missile does not stop with a target in reach."""
    for index in range(game.sides[mind.side].first_unit, game.sides[mind.side].end_unit):
        unit = game.units[index]
        source = NOBODY if unit.hex == NOWHERE else game.first_here[unit.hex]
        while source != NOBODY and rearm_fault(setup, game, index, source) != Fault.NONE:
            source = game.units[source].next_here
        if source != NOBODY:
            appraise_and_list_foes(setup, game, mind)
            kind = setup.kinds[unit.kind]
            nearest = nearest_ground_foe(setup, game, mind, unit.hex)
            busy_within = kind.range + kind.move if unit.armament.magazine > 0 else _TOO_NEAR
            if nearest > busy_within and objective_of(mind).posture != Posture.LEAVE:
                return order_task(mind.order, Verb.REARM, index, source)
    return False


@kernel
def _nearest_partner(setup: Setup, game: Game, mind: AgentState, start: int, supplies: bool) -> int:
    """The hex of the nearest source of supply, or of the nearest unit that needs one."""
    best = NOWHERE
    least = FAR
    for index in range(game.sides[mind.side].first_unit, game.sides[mind.side].end_unit):
        unit = game.units[index]
        needs = unit.hex != NOWHERE and unit.carrier == NOBODY and can_be_rearmed(setup, game, unit)
        fits = is_supplier(setup, game, mind.side, index) if supplies else needs
        if fits and setup.board.distance[start][unit.hex] < least:
            best = unit.hex
            least = setup.board.distance[start][unit.hex]
    return best


@kernel
def steer_to_supply(setup: Setup, game: Game, mind: AgentState, start: int) -> None:
    """Send an empty launcher for a missile, however far if unarmed, and a truck to meet it."""
    profile = profile_of(mind)
    unit = game.units[profile.counter]
    if unit.hex == NOWHERE or is_leaving(setup, objective_of(mind), profile.counter):
        return
    is_empty = _needy_squad(setup, game, profile.counter) != NOBODY and unit.armament.magazine == 0
    is_source = setup.kinds[unit.kind].supplies and unit.cargo == NOBODY
    if not is_empty and not (is_source and not setup.pieces[profile.counter].named):
        return
    at = _nearest_partner(setup, game, mind, start, is_empty)
    farthest = weights_of(mind.weights).support.supply_run if profile.guns > 0 else FAR
    if at != NOWHERE and setup.board.distance[start][at] <= farthest:
        make_for(mind, at, 0, _SUPPLY_PULL * profile.worth)


@kernel
def _share_lost(setup: Setup, ogre: Unit) -> float:
    """The share of its treads or of its guns that an Ogre has lost, whichever is more."""
    kind = setup.kinds[ogre.kind]
    lost = 0
    whole = 0
    for part in range(Weapon.MAIN, WEAPONS):
        if part == Weapon.EXTERNAL or part == Weapon.ANTIPERSONNEL:
            continue
        attack = kind.arms[part].attack
        whole += attack * kind.arms[part].count
        lost += attack * (kind.arms[part].count - ogre.armament.parts[part])
    return max(1 - ogre.stock / kind.treads, lost / max(1, whole))


@kernel
def _nearest_workshop(setup: Setup, game: Game, mind: AgentState, ogre: int, start: int) -> int:
    """The hex of the nearest factory or Vulcan with no enemy near, or NOWHERE."""
    best = NOWHERE
    distance = setup.board.distance[start]
    side = game.sides[mind.side]
    for k in range(setup.board.area_count + side.end_unit - side.first_unit):
        index = side.first_unit + k - setup.board.area_count
        at = game.areas[k].hex if k < setup.board.area_count else game.units[index].hex
        is_nearer = at != NOWHERE and (best == NOWHERE or distance[at] < distance[best])
        if is_nearer and is_workshop(setup, game, ogre, at):
            if nearest_ground_foe(setup, game, mind, at) >= _SAFE:
                best = at
    return best


@kernel
def _stranded_friend(setup: Setup, game: Game, mind: AgentState, start: int) -> int:
    """The hex of the nearest of the side's Ogres that can hardly move, with no enemy near."""
    best = NOWHERE
    distance = setup.board.distance[start]
    for index in range(game.sides[mind.side].first_unit, game.sides[mind.side].end_unit):
        unit = game.units[index]
        is_ogre = unit.category == Category.OGRE and index != profile_of(mind).counter
        if is_ogre and unit.hex != NOWHERE and speed_of(setup, unit) <= 1:
            if best == NOWHERE or distance[unit.hex] < distance[best]:
                if nearest_ground_foe(setup, game, mind, unit.hex) >= _SAFE:
                    best = unit.hex
    return best


@kernel
def steer_to_workshop(setup: Setup, game: Game, mind: AgentState, start: int) -> None:
    """Send a worn Ogre for repair unless it is on a run, and a Vulcan to one that is stranded."""
    weights = weights_of(mind.weights).war
    profile = profile_of(mind)
    counter = profile.counter
    ogre = game.units[counter]
    at = NOWHERE
    farthest = MAX_SPAN
    if not profile.is_ogre or ogre.hex == NOWHERE or is_on_a_run(objective_of(mind)):
        return
    if _share_lost(setup, ogre) >= weights.retire:
        at = _nearest_workshop(setup, game, mind, counter, start)
        farthest = int(weights.repair_trip * _share_lost(setup, ogre))
    elif ogre.armament.parts[Weapon.ARM] > 0:
        at = _stranded_friend(setup, game, mind, start)
        farthest = 2 * _MISSILE_RUN
    elif missiles_short(setup, ogre) > 1 and nearest_ground_foe(setup, game, mind, start) >= _SAFE:
        at = _nearest_workshop(setup, game, mind, counter, start)
        farthest = _MISSILE_RUN
    if at != NOWHERE and setup.board.distance[start][at] <= farthest:
        make_for(mind, at, 0, weights.ogre_march)


@kernel
def rest_at_workshop(setup: Setup, game: Game, mind: AgentState, subject: int) -> None:
    """Keep still an Ogre that has come to its workshop, and a Vulcan that serves as one."""
    profile = profile_of(mind)
    counter = profile.counter
    at = game.units[counter].hex
    other = game.first_here[at] if profile.is_ogre and at != NOWHERE else NOBODY
    while other != NOBODY:
        ogre = game.units[other]
        is_concerned = other == counter or game.units[counter].armament.parts[Weapon.ARM] > 0
        if is_concerned and ogre.category == Category.OGRE and ogre.side == mind.side:
            is_worn = _share_lost(setup, ogre) >= weights_of(mind.weights).war.retire / 2
            needs = is_worn or missiles_short(setup, ogre) > 1
            if needs and is_workshop(setup, game, other, at):
                if nearest_ground_foe(setup, game, mind, at) >= _SAFE:
                    scores_of(mind).position[0] += COMPELLING
        other = ogre.next_here
