"""What draws and deters one counter, before any hex is scored."""

from policies.features.objective import (
    Posture,
    down_the_road,
    is_leaving,
    is_on_a_run,
    travel_map,
    whereabouts,
)
from policies.features.travel import ahead_of
from policies.tactical.core.blackboard import (
    call_score_hooks,
    notes_of,
    ogre_manner,
    ogre_weights,
    stance_of,
    versus_weights,
)
from policies.tactical.core.factors import dial
from policies.tactical.core.race import by_race
from policies.tactical.core.sketches import Foe
from policies.tactical.core.stance import intent_of
from policies.tactical.core.supply import carrying_gain
from policies.tactical.core.weights import CONVOY, TAKE, WAYLAY, weights_of
from simcore.constants.limits import GROUP, MAX_SPAN, NOBODY, NOWHERE
from simcore.jit import kernel
from simcore.ogre.rules.goals import FAR
from simcore.ogre.rules.groups import may_be_fighter
from simcore.ogre.rules.hooks import uses
from simcore.ogre.rules.ogres import firepower, is_stuck, speed_of
from simcore.ogre.rules.stacks import load_of
from simcore.ogre.state.board import NO_WAY, TRAVEL_POINT
from simcore.ogre.state.codes import Breakdown, Category, Step
from simcore.ogre.state.game import Game
from simcore.ogre.state.hooks import AddOn, ScoreHook
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState

_SHYNESS = 0.001
_FARTHEST_MEETING = 3.0  # turns ahead
_SLACK = 2  # MP kept in hand, since an Ogre may turn aside and friends fill the nearest hexes
_HOLDERS = 3  # counters in a region, of which one is likely to last a turn
_REPAIR_RANGE = 12  # hexes
_SIDE_ISSUE = 4  # the hexes by which such an enemy seems farther off
_COVERING = 3  # a gun whose range ends this near a goal covers the way to it


@kernel
def _is_side_issue(setup: Setup, mind: AgentState, foe: Foe) -> bool:
    """An enemy outside the region to clear, or one that only escorts the prey."""
    objective = notes_of(mind).objective
    if objective.posture == Posture.HOLD:
        return not setup.regions[objective.region].holds[foe.hex]
    return notes_of(mind).stance == WAYLAY and not setup.pieces[foe.unit].escorted


@kernel
def _quarry(setup: Setup, game: Game, mind: AgentState, start: int) -> int:
    """The enemy to close with: near, and for a guard also near what it guards."""
    notes, best, least = notes_of(mind), NOBODY, FAR
    for k in range(notes.foe_count):
        foe = notes.foes[k]
        distance = setup.board.distance[foe.hex]
        cost = distance[start] + (0 if may_be_fighter(game.units[foe.unit]) else 200)
        if notes.objective.posture == Posture.GUARD:
            cost += 2 * distance[notes.objective.hex]
        elif notes.stance >= TAKE:
            cost += _SIDE_ISSUE * _is_side_issue(setup, mind, foe)
        cost, unit = cost + FAR * (game.units[foe.unit].hex == NOWHERE), foe.unit  # it may be gone
        best, least = unit if cost < least else best, min(least, cost)
    return best


@kernel
def _find_meeting(setup: Setup, game: Game, mind: AgentState, start: int) -> None:
    """Set the hex to close with. A guard that makes for where an Ogre is now is soon left behind.

    After a second move it is enough to be within one move and a shot of the Ogre's next hex.
    """
    notes, way, quarry = notes_of(mind), notes_of(mind).bearing, _quarry(setup, game, mind, start)
    if quarry == NOBODY:
        return
    if setup.pieces[quarry].escorted and notes.prey != NOBODY:
        hexes = setup.board.distance[start][game.units[quarry].hex]
        way.quarry = down_the_road(setup, game, mind, quarry, hexes // 2)
        return
    unit, own = game.units[quarry], setup.kinds[game.units[notes.profile.counter].kind]
    way.quarry = unit.hex
    if unit.category != Category.OGRE or notes.objective.posture != Posture.GUARD or is_stuck(unit):
        return
    speed, turns = speed_of(setup, unit), 1.0
    if game.step == Step.SECOND_MOVE:
        way.stand_off = TRAVEL_POINT * (own.range + own.move - _SLACK)
    else:
        turns = setup.board.distance[start][unit.hex] / max(1, speed + own.move + own.second_move)
        turns = min(turns * versus_weights(mind).intercept, _FARTHEST_MEETING)
    way.quarry = ahead_of(setup, mind, unit, notes.objective.hex, int(turns * speed + 0.5))


@kernel
def _covering_gun(setup: Setup, game: Game, mind: AgentState, start: int) -> int:
    """The hex of the nearest gun that outranges an Ogre and covers its goal, or NOWHERE."""
    notes, best, least = notes_of(mind), NOWHERE, FAR
    for k in range(notes.foe_count if notes.objective.hex != NOWHERE else 0):
        foe = notes.foes[k]
        kind, distance = setup.kinds[game.units[foe.unit].kind], setup.board.distance[foe.hex]
        covers = distance[notes.objective.hex] <= kind.range + _COVERING
        if kind.range > notes.profile.range and kind.attack > 0 and covers:
            best, least = (foe.hex, distance[start]) if distance[start] < least else (best, least)
    return best


@kernel
def _steer_ogre(setup: Setup, game: Game, mind: AgentState, start: int) -> None:
    """An Ogre has weights of its own, and waits for nobody. With no guns left it goes to ram."""
    notes, weights, manner = notes_of(mind), ogre_weights(mind), ogre_manner(mind)
    way, ogre = notes.bearing, game.units[notes.profile.counter]
    armed = firepower(setup, ogre) > 0 and not ogre.breakdowns & Breakdown.GUNS
    way.pull, way.chase = manner.pull / TRAVEL_POINT, manner.chase / TRAVEL_POINT
    way.stand_off = int(TRAVEL_POINT * min(manner.stand_off, MAX_SPAN) * notes.outlook.patience)
    way.flank = manner.flank * notes.outlook.patience
    way.caution = notes.outlook.nerve * manner.caution
    if is_on_a_run(notes.objective):
        way.quarry = _covering_gun(setup, game, mind, start)
        way.pull *= by_race(mind, weights.pull_by)
        way.caution *= by_race(mind, weights.caution_by)
        way.chase *= notes.outlook.patience
    else:
        _find_meeting(setup, game, mind, start)
        way.pull *= notes.outlook.patience if notes.objective.posture == Posture.GUARD else 1.0
        if not armed:
            way.caution, way.flank, way.stand_off = 0.0, 0.0, 0
        if notes.objective.posture == Posture.HOLD and notes.stance != TAKE:
            way.pull, way.chase = max(way.pull, way.chase), min(way.pull, way.chase)


@kernel
def _keep_away(setup: Setup, game: Game, mind: AgentState, start: int) -> None:
    """A vehicle with no gun and no load has nothing to gain at the front."""
    way = notes_of(mind).bearing
    quarry = _quarry(setup, game, mind, start)
    way.quarry, way.stand_off = NOWHERE if quarry == NOBODY else game.units[quarry].hex, 0
    way.chase, way.pull = -_SHYNESS * notes_of(mind).profile.worth, 0.0
    way.huddle = way.line = way.goal_side = 0.0


@kernel
def _assault_range(setup: Setup, mind: AgentState, start: int) -> int:
    """Infantry goes right in. Where there is no way in, to be within range is enough."""
    notes, own = notes_of(mind), notes_of(mind).profile
    if travel_map(setup, notes.objective, own.mode)[start] >= NO_WAY:
        launches = own.missiles + own.empty > 0
        return NO_WAY + TRAVEL_POINT * max(own.range, notes.missile_range * launches)
    return 0 if own.on_foot else TRAVEL_POINT * max(0, own.range - 1)


@kernel
def _head_of_column(setup: Setup, game: Game, mind: AgentState, lead: float) -> int:
    """The travel from the exit at which an escort is far enough ahead of its charges."""
    objective = notes_of(mind).objective
    at = whereabouts(setup, game, objective.charge)
    travel = 0 if at == NOWHERE else travel_map(setup, objective, notes_of(mind).profile.mode)[at]
    return max(0, travel - int(TRAVEL_POINT * min(lead, MAX_SPAN)))


@kernel
def _steer(setup: Setup, game: Game, mind: AgentState, start: int) -> None:
    notes, weights, outlook = notes_of(mind), weights_of(mind.weights), notes_of(mind).outlook
    own, way, posture = notes.profile, notes.bearing, notes.objective.posture
    unit, manner = game.units[own.counter], stance_of(mind).manners[own.branch]
    kind, per_point = setup.kinds[unit.kind], own.worth / TRAVEL_POINT
    if is_leaving(setup, notes.objective, own.counter):
        leaving = weights.stances[Posture.LEAVE].manners[own.branch]
        manner = weights.escorted if notes.stance == CONVOY else leaving
    way.pull, way.chase = per_point * manner.pull, per_point * manner.chase
    lunge = manner.stand_off * outlook.patience * kind.move
    way.stand_off = int(TRAVEL_POINT * min(own.range + lunge, MAX_SPAN))
    if way.chase > 0:
        _find_meeting(setup, game, mind, start)
    if posture == Posture.ASSAULT:
        way.near_enough = _assault_range(setup, mind, start)
    elif posture == Posture.GUARD or posture == Posture.HOLD:
        way.near_enough = int(TRAVEL_POINT * min(manner.leash, MAX_SPAN))
        way.pull *= outlook.patience
    elif notes.stance == CONVOY and not setup.pieces[own.counter].escorted:
        way.near_enough = _head_of_column(setup, game, mind, manner.leash)
        way.pull *= outlook.patience
    care = outlook.patience * own.worth
    way.caution = outlook.nerve * own.worth * manner.caution
    way.cover, way.crowding = care * manner.cover, care * manner.crowding / GROUP
    if unit.cargo != NOBODY:
        way.caution = max(way.caution, care * weights.cargo_caution)
    if unit.hex != NOWHERE:
        huddle = dial(weights.huddle, intent_of(mind).huddle)
        way.huddle, way.line = care * huddle * manner.huddle, care * huddle * manner.line
    if posture == Posture.GUARD and way.quarry != NOWHERE:
        way.goal_side = care * manner.goal_side


@kernel
def _mind_the_clock(setup: Setup, game: Game, mind: AgentState, start: int) -> None:
    """A region counts when play stops, so a counter makes for it just in time if few are there."""
    notes, weights, outlook = notes_of(mind), weights_of(mind.weights), notes_of(mind).outlook
    own, way, unit = notes.profile, notes.bearing, game.units[notes.profile.counter]
    kind, travel = setup.kinds[unit.kind], travel_map(setup, notes.objective, own.mode)[start]
    way.arrival = weights.holding * own.worth
    turns = travel / (TRAVEL_POINT * max(1, speed_of(setup, unit) + kind.second_move))
    wanted = outlook.holders - (travel == 0) < _HOLDERS and (outlook.lead <= 0 or travel == 0)
    if wanted and (outlook.turns_left <= turns + 0.5 or outlook.enemy_middle == NOWHERE):
        way.pull = max(way.pull, weights.deadline * own.worth / TRAVEL_POINT)
        way.arrival, way.near_enough = way.arrival + weights.deadline * own.worth, 0
        way.caution = min(way.caution, own.worth)


@kernel
def _go_to_repair(setup: Setup, game: Game, mind: AgentState, start: int) -> None:
    """Engineers make for a friendly Ogre that has broken down, if it is not far."""
    notes, squad, skilled = notes_of(mind), notes_of(mind).profile.counter, False
    while squad != NOBODY:
        skilled |= setup.kinds[game.units[squad].kind].engineers > 0
        squad = game.units[squad].next_squad
    side, way, nearest = setup.sides[mind.side], notes.bearing, _REPAIR_RANGE
    for index in range(side.first_unit, side.end_unit if skilled else 0):
        ogre = game.units[index]
        if ogre.breakdowns & ~Breakdown.PASSING and ogre.hex != NOWHERE:
            if index != notes.profile.counter and setup.board.distance[start][ogre.hex] < nearest:
                nearest, way.quarry = setup.board.distance[start][ogre.hex], ogre.hex
                way.chase, way.stand_off = notes.profile.worth / TRAVEL_POINT, 0
                way.pull = way.huddle = way.line = way.goal_side = 0.0


@kernel
def take_bearings(setup: Setup, game: Game, mind: AgentState, start: int) -> None:
    """Work out, once for the profiled counter, all that does not depend on the hex."""
    notes, own, way = notes_of(mind), notes_of(mind).profile, notes_of(mind).bearing
    unit = game.units[own.counter]
    kind, posture = setup.kinds[unit.kind], notes.objective.posture
    way.quarry, way.near_enough = NOWHERE, 0
    way.huddle = way.line = way.goal_side = way.flank = way.arrival = 0.0
    way.retreat = kind.second_move * (game.step == Step.MOVEMENT)
    way.load = load_of(setup, game, own.counter)
    way.drop_cost = 0.0 if unit.pack == NOBODY else carrying_gain(setup, game, mind, unit.pack)
    if own.is_ogre:
        _steer_ogre(setup, game, mind, start)
    else:
        _steer(setup, game, mind, start)
    way.pull, way.chase = way.pull * notes.outlook.drive, way.chase * notes.outlook.drive
    if posture == Posture.HOLD:
        _mind_the_clock(setup, game, mind, start)
    if uses(setup, AddOn.BREAKDOWNS):
        _go_to_repair(setup, game, mind, start)
    is_empty = firepower(setup, unit) == 0 and not own.is_ogre and unit.cargo == NOBODY
    if is_empty and not is_leaving(setup, notes.objective, own.counter):
        _keep_away(setup, game, mind, start)
    call_score_hooks(setup, game, mind, ScoreHook.BEARINGS, start)
