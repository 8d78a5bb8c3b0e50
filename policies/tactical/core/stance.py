"""The side's stance, and whether the victory levels call for it to leave or to stay."""

from policies.features.objective import Posture, enemy_charge, find_objective, travel_map
from policies.features.victory import level_after
from policies.tactical.core.blackboard import notes_of
from policies.tactical.core.factors import doublings
from policies.tactical.core.strength import has_arms, is_known
from policies.tactical.core.weights import (
    AMBUSH,
    BESIEGED,
    CONTEST,
    CONVOY,
    EXPAND,
    GARRISON,
    TAKE,
    WAYLAY,
    weights_of,
)
from simcore.constants.codes import Status
from simcore.constants.limits import NOBODY, NOWHERE
from simcore.jit import F64, Record, kernel, overlay, record
from simcore.ogre.rules.detachments import escape_region
from simcore.ogre.rules.goals import has_destroyed_all, has_targets_left
from simcore.ogre.rules.stacks import is_enemy
from simcore.ogre.state.codes import Category
from simcore.ogre.state.game import Game
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState


@record
class Intent(Record):
    """The first five turn the dials of the same names: +1 doubles one, and -1 halves it."""

    caution: F64
    haste: F64
    thrift: F64
    disarming: F64
    huddle: F64
    east: F64  # every counter leans this way; at 1 a hex gained counts as much as one to its goal
    south: F64
    withdraws: F64  # 1 once the side is quitting the field; -1 while it stays to win by more


_as_intent = overlay(Intent)


@kernel
def intent_of(mind: AgentState) -> Intent:
    return _as_intent(mind.intent)


_NEAR_EXIT = 0.7  # an Ogre turns back only if its way out is this share of the way on, or less
_ABOUT, _SOME_PRESENCE = 10, 20  # hexes; and what is added to both sides of the ratio
_LOST_GROUND = -0.4  # in doublings
_LULL = 2  # turns without a loss, after which a pursuit is given up


@kernel
def _faces_ogres(setup: Setup, game: Game, mind: AgentState) -> bool:
    """Whether most of the enemy's strength, treads included, is in Ogres. Notes its attack."""
    attack, lean = 0, 0
    for side in range(setup.side_count):
        end = game.sides[side].end_unit * is_enemy(setup, mind.side, side)
        for index in range(game.sides[side].first_unit, end):
            unit, own = game.units[index], setup.kinds[game.units[index].kind].attack
            attack += own * is_known(mind, unit)
            if unit.category == Category.OGRE:
                lean += (2 * own + unit.stock) * is_known(mind, unit)
    notes_of(mind).enemy_attack = attack
    return lean > attack


@kernel
def _find_ground(setup: Setup, game: Game, mind: AgentState) -> float:
    """Who is stronger about the region. Each fighter counts for less the farther off it is."""
    distance = setup.board.distance[setup.regions[notes_of(mind).objective.region].middle]
    own = enemy = _SOME_PRESENCE
    for index in range(setup.unit_count):
        unit = game.units[index]
        if unit.hex != NOWHERE and is_known(mind, unit):
            kind = setup.kinds[unit.kind]
            presence = (kind.attack + kind.defense) * max(0, _ABOUT - distance[unit.hex])
            is_hostile = is_enemy(setup, mind.side, unit.side)
            own, enemy = own + presence * (not is_hostile), enemy + presence * is_hostile
    return doublings(own / enemy)


@kernel
def take_stance(setup: Setup, game: Game, mind: AgentState) -> None:
    notes, withdraws = notes_of(mind), intent_of(mind).withdraws
    objective = notes.objective
    find_objective(setup, game, mind.side, objective)
    if withdraws != 0:
        objective.posture = Posture.LEAVE if withdraws > 0 else Posture.HUNT
        objective.region = escape_region(setup, game, mind.side) if withdraws > 0 else NOWHERE
        objective.unit, objective.hex, objective.charge = NOBODY, NOWHERE, NOBODY
    notes.stance, notes.ogre_led, notes.outlook.ground = objective.posture, False, 0.0
    notes.is_siege = (
        objective.unit != NOBODY and game.units[objective.unit].category == Category.BUILDING
    )
    notes.prey = enemy_charge(setup, game, mind.side) if notes.stance == Posture.HUNT else NOBODY
    if objective.charge != NOBODY or notes.prey != NOBODY:
        notes.stance = CONVOY if notes.prey == NOBODY else WAYLAY
    elif notes.stance == Posture.HUNT and objective.homeland != NOWHERE:
        notes.stance = EXPAND
    elif notes.stance == Posture.HOLD and setup.sides[mind.side].must_clear:
        zone = setup.sides[mind.side].zone
        is_home = (
            zone != NOWHERE and setup.regions[objective.region].holds[setup.regions[zone].middle]
        )
        notes.stance = GARRISON if is_home else TAKE
    elif notes.stance == Posture.HOLD:
        notes.outlook.ground = _find_ground(setup, game, mind)
        notes.stance = CONTEST if notes.outlook.ground < _LOST_GROUND else notes.stance
    waits = notes.stance == Posture.GUARD or notes.stance == Posture.HUNT
    if setup.rules.has_multi_weapon_units and _faces_ogres(setup, game, mind) and waits:
        notes.stance = BESIEGED if notes.is_siege else AMBUSH


@kernel
def _rank_after(setup: Setup, game: Game, mind: AgentState, side: int, fate: int) -> int:
    level = level_after(setup, game, notes_of(mind).forecast, side, fate)
    return setup.sides[mind.side].ranks[level]


@kernel
def rank_by_waiting(setup: Setup, game: Game, mind: AgentState) -> int:
    """Above 0 if the side wins should no unit ever act again, and below 0 if it loses."""
    return _rank_after(setup, game, mind, mind.side, Status.ON_MAP)


@kernel
def _rank_by_leaving(setup: Setup, game: Game, mind: AgentState) -> int:
    early = has_targets_left(setup, game, mind.side)
    fate = Status.ESCAPED_EARLY if early else Status.ESCAPED
    return _rank_after(setup, game, mind, mind.side, fate)


@kernel
def _gains_by_staying(setup: Setup, game: Game, mind: AgentState) -> bool:
    return rank_by_waiting(setup, game, mind) > _rank_by_leaving(setup, game, mind)


@kernel
def _has_only_to_leave(setup: Setup, game: Game, mind: AgentState) -> bool:
    """Whether no enemy and no target is left, and the side would do better off the map."""
    for other in range(setup.side_count):
        if is_enemy(setup, mind.side, other) and game.sides[other].strength > 0:
            return False
    if notes_of(mind).objective.posture == Posture.ASSAULT:
        return False
    return _rank_by_leaving(setup, game, mind) > rank_by_waiting(setup, game, mind)


@kernel
def _gains_by_pursuit(setup: Setup, game: Game, mind: AgentState) -> bool:
    leaving = _rank_after(setup, game, mind, mind.side, Status.ESCAPED)
    for other in range(setup.side_count):
        if is_enemy(setup, mind.side, other) and game.sides[other].strength > 0:
            if _rank_after(setup, game, mind, other, Status.DESTROYED) > leaving:
                return True
    return False


@kernel
def _prospects(setup: Setup, game: Game, mind: AgentState, odds: float) -> float:
    """The odds of going on. For an Ogre on a run, they are its treads against the way to go."""
    notes = notes_of(mind)
    if notes.outlook.runner == NOBODY or not notes.ogre_led:
        return odds
    ogre = game.units[notes.outlook.runner]
    mode = setup.kinds[ogre.kind].mode
    way_back = setup.regions[escape_region(setup, game, mind.side)].travel[mode][ogre.hex]
    if way_back > _NEAR_EXIT * travel_map(setup, notes.objective, mode)[ogre.hex]:
        return 1.0
    return notes.outlook.mileage / 2


@kernel
def _gains_by_leaving(setup: Setup, game: Game, mind: AgentState, odds: float) -> bool:
    """It is weighed against a fight to the last, which only the weaker side need fear."""
    weights, prospects = weights_of(mind.weights), _prospects(setup, game, mind, odds)
    if min(odds, prospects) >= max(weights.give_up, weights.quit_ahead):
        return False
    leaving = _rank_by_leaving(setup, game, mind)
    bar = weights.quit_ahead if leaving > 0 else weights.give_up * (2 if leaving == 0 else 1)
    if (odds if leaving > 0 else prospects) >= bar:
        return False
    return leaving > _rank_after(setup, game, mind, mind.side, Status.DESTROYED)


@kernel
def _is_harmless(setup: Setup, game: Game, mind: AgentState) -> bool:
    """A hunter that is down to its trucks, and has nothing to gain by staying."""
    is_hunting = notes_of(mind).objective.posture == Posture.HUNT
    is_unarmed = is_hunting and not has_arms(setup, game, mind.side)
    return is_unarmed and not _gains_by_staying(setup, game, mind)


@kernel
def choose_course(setup: Setup, game: Game, mind: AgentState, odds: float) -> bool:
    """Once a turn, for a side that may leave the map. Returns whether its course has changed."""
    notes, intent, escape = notes_of(mind), intent_of(mind), escape_region(setup, game, mind.side)
    before = intent.withdraws
    if escape == NOWHERE or before > 0:
        return False
    if before < 0 or notes.stance == Posture.LEAVE:
        able = odds > weights_of(mind.weights).pursue and game.turn - game.last_action <= _LULL
        stays = has_destroyed_all(setup, game, mind.side) and (
            (able and _gains_by_pursuit(setup, game, mind)) or _gains_by_staying(setup, game, mind)
        )
        intent.withdraws = -1.0 if stays else 0.0
    elif (
        _has_only_to_leave(setup, game, mind)
        or _is_harmless(setup, game, mind)
        or _gains_by_leaving(setup, game, mind, odds)
    ):
        intent.withdraws = 1.0
    return intent.withdraws != before
