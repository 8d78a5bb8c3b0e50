"""Where one counter wants to go and what it fears, before any hex is scored."""

from policies.features.objective import (
    Posture,
    convoy_hex_after,
    expected_hex,
    is_leaving,
    is_on_a_run,
    travel_map,
)
from policies.features.survey import Foe
from policies.features.travel import hex_after_driving
from policies.tactical.core.blackboard import (
    blackboard_of,
    call_score_hooks,
    objective_of,
    profile_of,
    situation_of,
    survey_of,
)
from policies.tactical.core.doctrines import Doctrine, follows
from policies.tactical.core.modifiers import attitude_of, race_factor
from policies.tactical.core.stance import (
    dial,
    intent_of,
    ogre_weights,
    own_ogre_weights,
    stance_weights,
    strategy_of,
    versus_weights,
)
from policies.tactical.core.supply import carrying_gain
from policies.tactical.core.unit_values import values_of
from policies.tactical.core.weights import Stance, weights_of
from simcore.constants.limits import GROUP, MAX_SPAN, NOBODY, NOWHERE
from simcore.jit import F64, I16, Bool, Record, kernel, overlay, record
from simcore.ogre.rules.goals import FAR
from simcore.ogre.rules.groups import may_be_fighter
from simcore.ogre.rules.hooks import uses
from simcore.ogre.rules.paths import can_close_in
from simcore.ogre.rules.stacks import load_of
from simcore.ogre.rules.weapons import (
    firepower,
    full_second_speed,
    is_silenced,
    is_stuck,
    second_speed_of,
    speed_of,
)
from simcore.ogre.state.board import NO_WAY, TRAVEL_POINT
from simcore.ogre.state.codes import Breakdown, Category, Step
from simcore.ogre.state.game import Game, Unit
from simcore.ogre.state.hooks import AddOn, ScoreHook
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState

_SHYNESS = 0.001  # the share of its worth that an unarmed vehicle pays for each step away
_FARTHEST_MEETING = 3.0  # the most turns ahead that a guard aims to meet an Ogre
_SLACK = 2  # the MP kept in hand, since an Ogre may turn aside and friends fill the nearest hexes
_HOLDERS = 3  # Of so many counters in a region, one is likely to last a turn.
_REPAIR_RANGE = 12  # the most hexes that engineers go to an Ogre
# The hexes by which an enemy seems farther off, if it is a side issue or cannot fight.
_SIDE_ISSUE = 4
_NO_FIGHTER = 200
# The hexes by which an enemy seems nearer, if it can hit the convoy or is a gun that comes first.
_AT_THE_CONVOY = 8
_AT_THE_GUNS = 12
_LONG_RANGE = 5
_SPACING = 0.1  # the share of its worth that a truck or a carrier of packs pays for each stackmate
_FOLLOWING = 0.3  # the share that a carrier of packs pays for each MP from the nearest launcher
_COVERING = 3  # A gun whose range ends this near a goal covers the way to it.


@record
class MoveGoals(Record):
    """What the deciding counter gains or pays, in worth, from the weights of the same names."""

    quarry: I16  # the hex of the enemy that it closes with, or NOWHERE
    stand_off: I16  # the travel from the quarry that is near enough
    near_enough: I16  # the travel from the objective that is near enough
    load: I16  # its share of a stack
    retreat: I16  # the MP of a second move that is to come
    is_needed_back: Bool  # whether it is an escort whose quarry can hit the convoy
    line: F64  # for each hex ahead of the main body
    goal_side: F64  # for each hex farther from what it guards than its quarry is
    pull: F64  # for each unit of travel toward the objective
    arrival: F64  # for being there
    chase: F64  # for each unit of travel toward the quarry
    huddle: F64
    flank: F64
    caution: F64
    cover: F64
    crowding: F64
    spacing: F64  # like `crowding`, but in any hex
    drop_cost: F64  # for putting down its pack to fire


_as_move_goals = overlay(MoveGoals)


@kernel
def goals_of(mind: AgentState) -> MoveGoals:
    return _as_move_goals(blackboard_of(mind).move_goals)


@kernel
def _is_side_issue(setup: Setup, mind: AgentState, foe: Foe) -> bool:
    """Whether a foe is outside the region to clear, or only escorts the convoy that is hunted."""
    objective = objective_of(mind)
    if objective.posture == Posture.HOLD:
        return not setup.regions[objective.region].holds[foe.hex]
    return strategy_of(mind).stance == Stance.WAYLAY and not setup.pieces[foe.unit].escorted


@kernel
def _threatens_convoy(setup: Setup, game: Game, side: int, enemy: Unit) -> bool:
    """Whether an enemy on the map could fire next turn on a unit that a side escorts."""
    kind = setup.kinds[enemy.kind]
    distance = setup.board.distance[enemy.hex]
    for index in range(game.sides[side].first_unit, game.sides[side].end_unit):
        at = game.units[index].hex
        if setup.pieces[index].escorted and at != NOWHERE:
            if distance[at] <= kind.move + kind.range:
                return kind.attack > 0
    return False


@kernel
def _is_long_gun(setup: Setup, unit: Unit) -> bool:
    """Whether a unit is a howitzer, a working laser or the like."""
    kind = setup.kinds[unit.kind]
    is_gun = kind.attack > 0 and unit.category != Category.OGRE and not is_silenced(kind, unit)
    return is_gun and kind.range >= _LONG_RANGE


@kernel
def _choose_quarry(setup: Setup, game: Game, mind: AgentState, start: int) -> int:
    """The enemy to close with: near, and for a guard or an escort also near its charge."""
    best = NOBODY
    least = FAR
    survey = survey_of(mind)
    objective = objective_of(mind)
    has_side_issues = strategy_of(mind).stance >= Stance.TAKE
    is_escort = strategy_of(mind).stance == Stance.CONVOY
    for k in range(survey.foe_count):
        foe = survey.foes[k]
        distance = setup.board.distance[foe.hex]
        cost = distance[start]
        unit = game.units[foe.unit]
        if _is_long_gun(setup, unit) and follows(setup, game, mind, Doctrine.GUNS_FIRST):
            cost -= _AT_THE_GUNS
        elif not may_be_fighter(unit):
            cost += _NO_FIGHTER
        if objective.posture == Posture.GUARD:
            cost += 2 * distance[objective.hex]
        elif has_side_issues and _is_side_issue(setup, mind, foe):
            cost += _SIDE_ISSUE
        if unit.hex == NOWHERE:  # It has been destroyed since the survey.
            cost += FAR
        elif is_escort and _threatens_convoy(setup, game, mind.side, unit):
            cost -= _AT_THE_CONVOY
        if cost < least:
            best = foe.unit
            least = cost
    return best


@kernel
def _find_meeting(setup: Setup, game: Game, mind: AgentState, start: int) -> None:
    """Set the hex to close with. A guard that makes for where an Ogre is now is soon left behind.

    After a second move it is enough to be within one move and a shot of the Ogre's next hex.
    """
    quarry = _choose_quarry(setup, game, mind, start)
    if quarry == NOBODY:
        return
    goals = goals_of(mind)
    if setup.pieces[quarry].escorted and strategy_of(mind).enemy_convoy != NOBODY:
        hexes = setup.board.distance[start][game.units[quarry].hex]
        goals.quarry = convoy_hex_after(setup, game, mind, quarry, hexes // 2)
        return
    unit = game.units[quarry]
    chaser = game.units[profile_of(mind).counter]
    kind = setup.kinds[chaser.kind]
    goals.quarry = unit.hex
    objective = objective_of(mind)
    if strategy_of(mind).stance == Stance.CONVOY:
        goals.is_needed_back = _threatens_convoy(setup, game, mind.side, unit)
    if unit.category != Category.OGRE or objective.posture != Posture.GUARD or is_stuck(unit):
        return
    speed = speed_of(setup, unit) + second_speed_of(setup, unit)
    turns = 1.0
    if game.step == Step.SECOND_MOVE:
        goals.stand_off = TRAVEL_POINT * (kind.range + kind.move - _SLACK)
    else:
        closing = max(1, speed + kind.move + full_second_speed(setup, chaser))
        turns = setup.board.distance[start][unit.hex] / closing
        turns = min(turns * versus_weights(mind).intercept, _FARTHEST_MEETING)
    goals.quarry = hex_after_driving(setup, mind, unit, objective.hex, int(turns * speed + 0.5))


@kernel
def _covering_gun(setup: Setup, game: Game, mind: AgentState, start: int) -> int:
    """The hex of the nearest gun that outranges an Ogre and covers its goal, or NOWHERE."""
    best = NOWHERE
    least = FAR
    objective = objective_of(mind)
    if objective.hex == NOWHERE:
        return NOWHERE
    survey = survey_of(mind)
    for k in range(survey.foe_count):
        foe = survey.foes[k]
        kind = setup.kinds[game.units[foe.unit].kind]
        distance = setup.board.distance[foe.hex]
        covers = distance[objective.hex] <= kind.range + _COVERING
        if kind.range > profile_of(mind).range and kind.attack > 0 and covers:
            if distance[start] < least:
                best = foe.hex
                least = distance[start]
    return best


@kernel
def _set_ogre_goals(setup: Setup, game: Game, mind: AgentState, start: int) -> None:
    """Set the goals of an Ogre, which waits for nobody. With no guns it goes to ram, if it may."""
    weights = ogre_weights(mind)
    own_weights = own_ogre_weights(mind)
    ogre = game.units[profile_of(mind).counter]
    armed = firepower(setup, ogre) > 0 and not ogre.breakdowns & Breakdown.GUNS
    goals = goals_of(mind)
    goals.pull = own_weights.pull / TRAVEL_POINT
    goals.chase = own_weights.chase / TRAVEL_POINT
    attitude = attitude_of(mind)
    goals.stand_off = int(TRAVEL_POINT * min(own_weights.stand_off, MAX_SPAN) * attitude.patience)
    goals.flank = own_weights.flank * attitude.patience
    goals.caution = attitude.caution * own_weights.caution
    objective = objective_of(mind)
    if is_on_a_run(objective):
        goals.quarry = _covering_gun(setup, game, mind, start)
        goals.pull *= race_factor(mind, weights.pull_by)
        goals.caution *= race_factor(mind, weights.caution_by)
        goals.chase *= attitude.patience
    else:
        _find_meeting(setup, game, mind, start)
        if objective.posture == Posture.GUARD:
            goals.pull *= attitude.patience
        if not armed and setup.sides[mind.side].may_ram and can_close_in(setup, mind.side):
            goals.caution = goals.flank = 0.0
            goals.stand_off = 0
        if objective.posture == Posture.HOLD and strategy_of(mind).stance != Stance.TAKE:
            if goals.chase > goals.pull:
                goals.pull, goals.chase = goals.chase, goals.pull


@kernel
def _keep_away(setup: Setup, game: Game, mind: AgentState, start: int) -> None:
    """Steer a vehicle with no gun and no load away from the front, where it can gain nothing."""
    quarry = _choose_quarry(setup, game, mind, start)
    goals = goals_of(mind)
    goals.quarry = NOWHERE if quarry == NOBODY else game.units[quarry].hex
    goals.stand_off = 0
    goals.chase = -_SHYNESS * profile_of(mind).worth
    goals.pull = 0.0
    goals.huddle = goals.line = goals.goal_side = 0.0


@kernel
def _assault_range(setup: Setup, mind: AgentState, start: int) -> int:
    """The travel from the target that is near enough: for infantry 0, unless there is no way in."""
    profile = profile_of(mind)
    if travel_map(setup, objective_of(mind), profile.mode)[start] >= NO_WAY:
        has_launcher = profile.missiles + profile.empty_launchers > 0
        missile_range = values_of(mind).missile_range if has_launcher else 0
        return NO_WAY + TRAVEL_POINT * max(profile.range, missile_range)
    return 0 if profile.on_foot else TRAVEL_POINT * max(0, profile.range - 1)


@kernel
def _head_of_column(setup: Setup, game: Game, mind: AgentState, lead: float) -> int:
    """The travel from the exit at which an escort is far enough ahead of its convoy."""
    objective = objective_of(mind)
    at = expected_hex(setup, game, objective.convoy_leader)
    travel = 0 if at == NOWHERE else travel_map(setup, objective, profile_of(mind).mode)[at]
    return max(0, travel - int(TRAVEL_POINT * min(lead, MAX_SPAN)))


@kernel
def _set_unit_goals(setup: Setup, game: Game, mind: AgentState, start: int) -> None:
    """Set the goals of any counter but an Ogre, from its branch's weights."""
    weights = weights_of(mind.weights)
    objective = objective_of(mind)
    posture = objective.posture
    profile = profile_of(mind)
    unit = game.units[profile.counter]
    moves = stance_weights(mind).branches[profile.branch]
    kind = setup.kinds[unit.kind]
    per_point = profile.worth / TRAVEL_POINT
    strategy = strategy_of(mind)
    if is_leaving(setup, objective, profile.counter):
        leaving = weights.stances[Stance.LEAVE].branches[profile.branch]
        moves = weights.escorted if strategy.stance == Stance.CONVOY else leaving
    goals = goals_of(mind)
    goals.pull = per_point * moves.pull
    goals.chase = per_point * moves.chase
    attitude = attitude_of(mind)
    margin = moves.stand_off * attitude.patience * kind.move
    goals.stand_off = int(TRAVEL_POINT * min(profile.range + margin, MAX_SPAN))
    if goals.chase > 0:
        _find_meeting(setup, game, mind, start)
    if posture == Posture.ASSAULT:
        goals.near_enough = _assault_range(setup, mind, start)
    elif posture == Posture.GUARD or posture == Posture.HOLD:
        goals.near_enough = int(TRAVEL_POINT * min(moves.leash, MAX_SPAN))
        goals.pull *= attitude.patience
    elif strategy.stance == Stance.CONVOY and not setup.pieces[profile.counter].escorted:
        goals.near_enough = _head_of_column(setup, game, mind, moves.leash)
        goals.pull *= 0.0 if goals.is_needed_back else attitude.patience
    care = attitude.patience * profile.worth
    goals.caution = attitude.caution * profile.worth * moves.caution
    goals.cover = care * moves.cover
    goals.crowding = care * moves.crowding / GROUP
    if unit.cargo != NOBODY:
        goals.caution = max(goals.caution, care * weights.cargo_caution)
    if setup.pieces[profile.counter].escorted and strategy.stance == Stance.CONVOY:
        goals.spacing = care * _SPACING / GROUP
    is_in_formation = unit.hex != NOWHERE and not goals.is_needed_back
    if is_in_formation and not follows(setup, game, mind, Doctrine.NO_FORMATION):
        huddle = dial(weights.huddle, intent_of(mind).huddle)
        goals.huddle = care * huddle * moves.huddle
        goals.line = care * huddle * moves.line
    if posture == Posture.GUARD and goals.quarry != NOWHERE:
        goals.goal_side = care * moves.goal_side


@kernel
def _follow_launchers(setup: Setup, game: Game, mind: AgentState, start: int) -> None:
    """Keep a vehicle that carries a pack with the nearest squad that could use it."""
    profile = profile_of(mind)
    cargo = game.units[profile.counter].cargo
    while cargo != NOBODY and game.units[cargo].category != Category.PACK:
        cargo = game.units[cargo].next_cargo
    if cargo == NOBODY:
        return
    goals = goals_of(mind)
    goals.spacing = attitude_of(mind).patience * profile.worth * _SPACING / GROUP
    nearest = FAR
    for index in range(game.sides[mind.side].first_unit, game.sides[mind.side].end_unit):
        squad = game.units[index]
        is_afoot = squad.hex != NOWHERE and squad.carrier == NOBODY
        kind = setup.kinds[squad.kind]
        if is_afoot and kind.missile_attack > 0 and not kind.missile_repeats:
            if setup.board.distance[start][squad.hex] < nearest:
                nearest = setup.board.distance[start][squad.hex]
                goals.quarry = squad.hex
    if nearest < FAR:
        goals.chase = _FOLLOWING * profile.worth / TRAVEL_POINT
        goals.stand_off = 0
        goals.pull = goals.huddle = goals.line = goals.goal_side = 0.0


@kernel
def _other_holders(setup: Setup, game: Game, mind: AgentState) -> int:
    """How many of the side's other counters are now in the region to hold, up to `_HOLDERS`."""
    region = setup.regions[objective_of(mind).region]
    found = 0
    for index in range(game.sides[mind.side].first_unit, game.sides[mind.side].end_unit):
        unit = game.units[index]
        if unit.leader == index and index != profile_of(mind).counter and unit.hex != NOWHERE:
            found += region.holds[unit.hex] and may_be_fighter(unit)
        if found == _HOLDERS:
            break
    return found


@kernel
def _hurry_to_region(setup: Setup, game: Game, mind: AgentState, start: int) -> None:
    """Send a counter to the region to hold just in time for the end of play, if few are there."""
    weights = weights_of(mind.weights)
    profile = profile_of(mind)
    unit = game.units[profile.counter]
    travel = travel_map(setup, objective_of(mind), profile.mode)[start]
    goals = goals_of(mind)
    goals.arrival = weights.holding * profile.worth
    turns = travel / (TRAVEL_POINT * max(1, speed_of(setup, unit) + second_speed_of(setup, unit)))
    situation = situation_of(mind)
    is_time = situation.turns_left <= turns + 0.5 or situation.enemy_middle == NOWHERE
    can_help = situation.lead <= 0 or travel == 0
    if is_time and can_help and _other_holders(setup, game, mind) < _HOLDERS:
        goals.pull = max(goals.pull, weights.deadline * profile.worth / TRAVEL_POINT)
        goals.arrival += weights.deadline * profile.worth
        goals.near_enough = 0
        goals.caution = min(goals.caution, profile.worth)


@kernel
def _go_to_repair(setup: Setup, game: Game, mind: AgentState, start: int) -> None:
    """Send engineers to a friendly Ogre that has broken down, if it is not far."""
    profile = profile_of(mind)
    squad = profile.counter
    skilled = False
    while squad != NOBODY:
        skilled |= setup.kinds[game.units[squad].kind].engineers > 0
        squad = game.units[squad].next_squad
    side = setup.sides[mind.side]
    nearest = _REPAIR_RANGE
    if not skilled:
        return
    goals = goals_of(mind)
    for index in range(side.first_unit, side.end_unit):
        ogre = game.units[index]
        if ogre.breakdowns & ~Breakdown.PASSING and ogre.hex != NOWHERE:
            if index != profile.counter and setup.board.distance[start][ogre.hex] < nearest:
                nearest = setup.board.distance[start][ogre.hex]
                goals.quarry = ogre.hex
                goals.chase = profile.worth / TRAVEL_POINT
                goals.stand_off = 0
                goals.pull = goals.huddle = goals.line = goals.goal_side = 0.0


@kernel
def set_move_goals(setup: Setup, game: Game, mind: AgentState, start: int) -> None:
    """Fill the `MoveGoals` of the deciding counter: all that does not depend on the hex."""
    profile = profile_of(mind)
    unit = game.units[profile.counter]
    objective = objective_of(mind)
    posture = objective.posture
    goals = goals_of(mind)
    goals.quarry = NOWHERE
    goals.near_enough = 0
    goals.is_needed_back = False
    goals.huddle = goals.line = goals.goal_side = goals.flank = goals.arrival = goals.spacing = 0.0
    goals.retreat = second_speed_of(setup, unit) if game.step == Step.MOVEMENT else 0
    goals.load = load_of(setup, game, profile.counter)
    goals.drop_cost = 0.0 if unit.pack == NOBODY else carrying_gain(setup, game, mind, unit.pack)
    if profile.is_ogre:
        _set_ogre_goals(setup, game, mind, start)
    else:
        _set_unit_goals(setup, game, mind, start)
    attitude = attitude_of(mind)
    goals.pull *= attitude.haste
    goals.chase *= attitude.haste
    if posture == Posture.HOLD:
        _hurry_to_region(setup, game, mind, start)
    if values_of(mind).packs > 0 and not is_leaving(setup, objective, profile.counter):
        _follow_launchers(setup, game, mind, start)
    if uses(setup, AddOn.BREAKDOWNS):
        _go_to_repair(setup, game, mind, start)
    is_empty = firepower(setup, unit) == 0 and not profile.is_ogre and unit.cargo == NOBODY
    if is_empty and not is_leaving(setup, objective, profile.counter):
        _keep_away(setup, game, mind, start)
    call_score_hooks(setup, game, mind, ScoreHook.BEARINGS, start)
