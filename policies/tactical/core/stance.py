"""The side's stance, the weights that go with it, and whether it should withdraw from the map."""

from policies.features.objective import (
    Posture,
    enemy_convoy_leader,
    find_objective,
    has_goal,
    is_like_goal,
    is_on_a_run,
    travel_map,
    turn_to_goal,
)
from policies.features.situation import odds_in_region, read_enemy_mix
from policies.features.strength import has_arms, share_lost
from policies.features.victory import level_after
from policies.tactical.core.blackboard import blackboard_of, objective_of, situation_of
from policies.tactical.core.questions import Question, agrees_to, final_answer
from policies.tactical.core.weights import (
    EnemyOgreWeights,
    OgreWeights,
    OwnOgreWeights,
    Stance,
    StanceWeights,
    VersusWeights,
    weights_of,
)
from simcore.constants.codes import Status
from simcore.constants.limits import NOBODY, NOWHERE
from simcore.jit import F64, I32, Bool, Record, kernel, overlay, record
from simcore.ogre.rules.detachments import escape_region
from simcore.ogre.rules.goals import has_destroyed_all, has_targets_left
from simcore.ogre.rules.stacks import is_enemy
from simcore.ogre.state.codes import Aim, Category
from simcore.ogre.state.game import Game
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState

_NEAR_EXIT = 0.7  # An Ogre turns back only if its way out is this share of the way on, or less.
_LOST_GROUND = -0.4  # the odds in a region, in doublings, below which a side contests it
_BLOODIED = 0.4  # the share of its strength that a side must have lost before it accepts a defeat
_LULL = 2  # the turns without a loss after which a pursuit is given up


@record
class Intent(Record):
    """How a search asks `tactical` to play this turn. All zeros leaves it to its own judgement.

    The first five turn the dials of the same names: +1 doubles one, and -1 halves it.
    """

    caution: F64
    haste: F64
    thrift: F64
    disarming: F64
    huddle: F64
    east: F64  # Every counter leans this way. At 1, a hex gained counts as one toward its goal.
    south: F64
    withdraws: F64  # 1 once the side is quitting the field; -1 while it stays to win by more


@record
class Strategy(Record):
    """What the side is trying to do in this step, beyond its `Objective`."""

    stance: I32
    enemy_convoy: I32  # for a hunter, the foremost of an enemy's escorted units; or NOBODY
    is_siege: Bool  # whether what it is to destroy or guard is a building
    by_vp: Bool  # whether it is out to kill or to expand, so that listed VP are what counts


_as_intent = overlay(Intent)
_as_strategy = overlay(Strategy)


@kernel
def intent_of(mind: AgentState) -> Intent:
    return _as_intent(mind.intent)


@kernel
def strategy_of(mind: AgentState) -> Strategy:
    return _as_strategy(blackboard_of(mind).strategy)


@kernel
def dial(setting: float, turned: float) -> float:
    """A dial's weight, doubled as many times as the side's `Intent` turns it."""
    return setting if turned == 0 else setting * 2.0**turned


@kernel
def stance_weights(mind: AgentState) -> StanceWeights:
    return weights_of(mind.weights).stances[strategy_of(mind).stance]


@kernel
def ogre_weights(mind: AgentState) -> OgreWeights:
    weights = weights_of(mind.weights)
    return weights.siege.ogre if strategy_of(mind).is_siege else weights.ogre


@kernel
def versus_weights(mind: AgentState) -> VersusWeights:
    weights = weights_of(mind.weights)
    return weights.siege.versus if strategy_of(mind).is_siege else weights.versus


@kernel
def own_ogre_weights(mind: AgentState) -> OwnOgreWeights:
    ogre = ogre_weights(mind)
    return ogre.run if is_on_a_run(objective_of(mind)) else ogre.fight


@kernel
def enemy_ogre_weights(mind: AgentState) -> EnemyOgreWeights:
    versus = versus_weights(mind)
    return versus.run if objective_of(mind).posture == Posture.GUARD else versus.fight


@kernel
def _stance_for(setup: Setup, game: Game, mind: AgentState) -> int:
    """The stance for the side's objective, whether or not the enemy has Ogres."""
    if strategy_of(mind).enemy_convoy != NOBODY:
        return Stance.WAYLAY
    objective = objective_of(mind)
    if objective.convoy_leader != NOBODY:
        return Stance.CONVOY
    if objective.posture == Posture.HUNT and objective.homeland != NOWHERE:
        return Stance.EXPAND
    if objective.posture != Posture.HOLD:
        return objective.posture
    if setup.sides[mind.side].must_clear:
        zone = setup.sides[mind.side].zone
        region = setup.regions[objective.region]
        is_home = zone != NOWHERE and region.holds[setup.regions[zone].middle]
        return Stance.GARRISON if is_home else Stance.TAKE
    return Stance.CONTEST if situation_of(mind).ground < _LOST_GROUND else Stance.HOLD


@kernel
def choose_objective(setup: Setup, game: Game, mind: AgentState) -> None:
    """Find the side's objective. Among goals of one kind, `tactical` takes the first listed."""
    objective = objective_of(mind)
    find_objective(setup, game, mind.side, objective)
    first = objective.goal
    for other in range(first + 1, setup.sides[mind.side].goal_count):
        if is_like_goal(setup, game, mind.side, first, other):
            goal = final_answer(setup, game, mind, Question.GOAL, objective.posture, first)
            turn_to_goal(setup, game, mind.side, goal, objective)
            return


@kernel
def choose_stance(setup: Setup, game: Game, mind: AgentState) -> None:
    """Find the side's objective, and fill its `Strategy`."""
    withdraws = intent_of(mind).withdraws
    objective = objective_of(mind)
    choose_objective(setup, game, mind)
    if withdraws != 0:
        objective.posture = Posture.LEAVE if withdraws > 0 else Posture.HUNT
        objective.region = escape_region(setup, game, mind.side) if withdraws > 0 else NOWHERE
        objective.unit = objective.convoy_leader = NOBODY
        objective.hex = NOWHERE
    situation = situation_of(mind)
    situation.mix.ogre_led = False
    situation.ground = 0.0
    if objective.posture == Posture.HOLD and not setup.sides[mind.side].must_clear:
        situation.ground = odds_in_region(setup, game, mind.side, objective.region)
    strategy = strategy_of(mind)
    strategy.is_siege = (
        objective.unit != NOBODY and game.units[objective.unit].category == Category.BUILDING
    )
    strategy.enemy_convoy = NOBODY
    if objective.posture == Posture.HUNT:
        strategy.enemy_convoy = enemy_convoy_leader(setup, game, mind.side)
    strategy.stance = _stance_for(setup, game, mind)
    if setup.rules.has_multi_weapon_units:
        faces_ogres = read_enemy_mix(setup, game, mind.side, situation.mix)
        if faces_ogres and (strategy.stance == Stance.GUARD or strategy.stance == Stance.HUNT):
            strategy.stance = Stance.BESIEGED if strategy.is_siege else Stance.AMBUSH
    strategy.by_vp = strategy.stance == Stance.EXPAND
    for side in range(setup.side_count):
        strategy.by_vp |= has_goal(setup, mind.side, Aim.KILL, side)


@kernel
def _rank_after(setup: Setup, game: Game, mind: AgentState, side: int, fate: int) -> int:
    """How good for this side the level would be, if all of a side's units met one fate."""
    level = level_after(setup, game, blackboard_of(mind).forecast, side, fate)
    return setup.sides[mind.side].ranks[level]


@kernel
def _rank_by_waiting(setup: Setup, game: Game, mind: AgentState) -> int:
    """The side's rank if no unit ever acts again: above 0 for a win, and below 0 for a loss."""
    return _rank_after(setup, game, mind, mind.side, Status.ON_MAP)


@kernel
def _rank_by_leaving(setup: Setup, game: Game, mind: AgentState) -> int:
    early = has_targets_left(setup, game, mind.side)
    fate = Status.ESCAPED_EARLY if early else Status.ESCAPED
    return _rank_after(setup, game, mind, mind.side, fate)


@kernel
def _gains_by_staying(setup: Setup, game: Game, mind: AgentState) -> bool:
    return _rank_by_waiting(setup, game, mind) > _rank_by_leaving(setup, game, mind)


@kernel
def _has_only_to_leave(setup: Setup, game: Game, mind: AgentState) -> bool:
    """Whether no enemy and no target is left, and the side would do better off the map."""
    for other in range(setup.side_count):
        if is_enemy(setup, mind.side, other) and game.sides[other].strength > 0:
            return False
    if objective_of(mind).posture == Posture.ASSAULT:
        return False
    return _rank_by_leaving(setup, game, mind) > _rank_by_waiting(setup, game, mind)


@kernel
def _gains_by_pursuit(setup: Setup, game: Game, mind: AgentState) -> bool:
    """Whether wiping out some enemy would give a better level than leaving."""
    leaving = _rank_after(setup, game, mind, mind.side, Status.ESCAPED)
    for other in range(setup.side_count):
        if is_enemy(setup, mind.side, other) and game.sides[other].strength > 0:
            if _rank_after(setup, game, mind, other, Status.DESTROYED) > leaving:
                return True
    return False


@kernel
def _odds_of_going_on(setup: Setup, game: Game, mind: AgentState, odds: float) -> float:
    """The odds of going on. For an Ogre on a run, they are its treads against the way to go."""
    situation = situation_of(mind)
    if situation.race.runner == NOBODY or not situation.mix.ogre_led:
        return odds
    ogre = game.units[situation.race.runner]
    mode = setup.kinds[ogre.kind].mode
    way_back = setup.regions[escape_region(setup, game, mind.side)].travel[mode][ogre.hex]
    if way_back > _NEAR_EXIT * travel_map(setup, objective_of(mind), mode)[ogre.hex]:
        return 1.0
    return situation.race.mileage / 2


@kernel
def _gains_by_leaving(setup: Setup, game: Game, mind: AgentState, odds: float) -> bool:
    """Whether leaving the map gives a better level than being wiped out, if the odds are poor."""
    weights = weights_of(mind.weights)
    odds_ahead = _odds_of_going_on(setup, game, mind, odds)
    if min(odds, odds_ahead) >= max(weights.give_up, weights.quit_ahead):
        return False
    leaving = _rank_by_leaving(setup, game, mind)
    bar = weights.quit_ahead if leaving > 0 else weights.give_up * (2 if leaving == 0 else 1)
    if (odds if leaving > 0 else odds_ahead) >= bar:
        return False
    if leaving < 0 and share_lost(setup, game, mind.side) < _BLOODIED:
        return False
    return leaving > _rank_after(setup, game, mind, mind.side, Status.DESTROYED)


@kernel
def _is_harmless(setup: Setup, game: Game, mind: AgentState) -> bool:
    """Whether the side is a hunter that is down to its trucks, with nothing to gain by staying."""
    is_hunting = objective_of(mind).posture == Posture.HUNT
    is_unarmed = is_hunting and not has_arms(setup, game, mind.side)
    return is_unarmed and not _gains_by_staying(setup, game, mind)


@kernel
def decide_withdrawal(setup: Setup, game: Game, mind: AgentState, odds: float) -> bool:
    """Decide, once a turn, whether to leave the map or to stay. Return whether that has changed."""
    intent = intent_of(mind)
    escape = escape_region(setup, game, mind.side)
    before = intent.withdraws
    if escape == NOWHERE or before > 0:
        return False
    if before < 0 or strategy_of(mind).stance == Stance.LEAVE:
        able = odds > weights_of(mind.weights).pursue and game.turn - game.last_action <= _LULL
        stays = has_destroyed_all(setup, game, mind.side)
        if stays:
            pursues = able and _gains_by_pursuit(setup, game, mind)
            stays = pursues or _gains_by_staying(setup, game, mind)
            stays = agrees_to(setup, game, mind, Question.STAY, NOBODY, stays)
        intent.withdraws = -1.0 if stays else 0.0
    else:
        leaves = (
            _has_only_to_leave(setup, game, mind)
            or _is_harmless(setup, game, mind)
            or _gains_by_leaving(setup, game, mind, odds)
        )
        if agrees_to(setup, game, mind, Question.WITHDRAW, NOBODY, leaves):
            intent.withdraws = 1.0
    return intent.withdraws != before
