"""The movement steps: each counter in turn takes its best hex, overrun, ram or task."""

from policies.features.fire_potential import claim_target
from policies.features.hexes import can_stop
from policies.features.objective import Posture, is_leaving
from policies.features.situation import doublings
from policies.features.strength import force_odds
from policies.features.survey import finish_survey
from policies.features.threat import map_threats
from policies.orders.attacks import order_legal_ram
from policies.tactical.core.blackboard import (
    WORST,
    blackboard_of,
    call_score_hooks,
    fire_potential_of,
    objective_of,
    profile_of,
    reach_of,
    situation_of,
    survey_of,
    threats_of,
)
from policies.tactical.core.close_combat import order_overrun_again, overrun_gain, ram_gain
from policies.tactical.core.hex_scores import score_hexes, scores_of
from policies.tactical.core.modifiers import choose_attitude
from policies.tactical.core.move_goals import goals_of, set_move_goals
from policies.tactical.core.move_order import mark_done, queue_counters, queue_of
from policies.tactical.core.questions import Question, agrees_to, final_answer
from policies.tactical.core.routes import order_exit, pick_rally, routes_of, waits_off_map
from policies.tactical.core.stance import (
    decide_withdrawal,
    enemy_ogre_weights,
    stance_weights,
)
from policies.tactical.core.supply import (
    carrying_gain,
    finishing_gain,
    order_reload,
    pack_in,
    pack_to_pick_up,
    reload_gain,
)
from policies.tactical.core.targets import find_shots, price_near_foes, select_counter
from policies.tactical.core.transport import order_dismount, order_transport
from policies.tactical.core.unit_values import appraise, values_of
from policies.tactical.core.weights import weights_of
from simcore.constants.limits import GROUP, MAX_HEXES, MAX_MODES, MAX_PATH, NOBODY, NOWHERE, HexList
from simcore.jit import F64, I32, I64, Bool, Record, kernel, overlay, record
from simcore.jit.lanes import (
    LANES,
    bits,
    filled,
    first_bit,
    highest,
    lanes_of,
    larger,
    look_up,
    lowest,
    places,
    where,
)
from simcore.ogre.rules.detachments import entry_of
from simcore.ogre.rules.fire import is_enemy_target
from simcore.ogre.rules.groups import is_counter
from simcore.ogre.rules.orders import add_unit, order_move, order_ram, order_task
from simcore.ogre.rules.paths import mode_of, move_fault, read_pace
from simcore.ogre.rules.ramming import can_ram, is_heavy
from simcore.ogre.rules.reach import find_reach, points_left_at
from simcore.ogre.rules.stacks import enemy_holds
from simcore.ogre.rules.water import meets_enemy
from simcore.ogre.state.board import TRAVEL_POINT
from simcore.ogre.state.codes import Category, Step, Verb
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.game import Game
from simcore.ogre.state.hooks import ScoreHook
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState

# The winners of an overrun still fire, but its victims were among their targets.
_FOLLOW_UP = 0.5


@record
class MoveState(Record):
    """What the last order left unfinished, and the best choice for the deciding counter."""

    has_fought: Bool  # The last order began a fight, so the step must be planned again.
    reach_key: I64  # what the blackboard's `reach` was last filled for
    last_moved: I32  # the counter last moved, which a mine may have halted; or NOBODY
    last_hex: I32  # where it was sent
    reloading: I32  # the group that is spending its turn on that, or NOBODY
    best_score: F64
    ram_victim: I32  # if the best choice is a ram; or NOBODY
    overrun_to_beat: F64  # what the best overrun had to beat
    enemy_count: I32
    enemy_places: HexList  # the places in `reach` of the hexes that an enemy holds


_as_move_state = overlay(MoveState)


@kernel
def move_state_of(mind: AgentState) -> MoveState:
    return _as_move_state(blackboard_of(mind).move_state)


@kernel
def _map_threats(setup: Setup, game: Game, mind: AgentState) -> float:
    """Map the threats by the side's weights, and return the attack that could answer its fire."""
    threats = threats_of(mind)
    model = threats.model
    stance = stance_weights(mind)
    versus = enemy_ogre_weights(mind)
    model.sharing = stance.sharing
    model.joining = stance.joining
    model.suppression = stance.suppression
    model.missile = stance.missile_threat
    model.ogre = versus.threat
    model.ogre_heading = versus.heading
    model.ogre_missile = versus.missile_threat
    model.ogre_ram = versus.ram_threat
    objective = objective_of(mind)
    guarded = objective.hex if objective.posture == Posture.GUARD else NOWHERE
    return map_threats(setup, game, mind, survey_of(mind), guarded, threats)


@kernel
def plan_moves(setup: Setup, game: Game, mind: AgentState, is_new_turn: bool) -> None:
    """Get ready to move, at the start of a step or after a fight."""
    state = move_state_of(mind)
    state.has_fought = False
    state.reloading = state.last_moved = state.reach_key = NOBODY
    final_answer(setup, game, mind, Question.PLAN, is_new_turn, 0)
    appraise(setup, game, mind)
    odds = force_odds(setup, game, mind.side, values_of(mind).kinds)
    situation_of(mind).odds = doublings(odds)
    if is_new_turn and decide_withdrawal(setup, game, mind, odds):
        appraise(setup, game, mind)
    queue_counters(setup, game, mind)
    if queue_of(mind).length > 0:
        finish_survey(setup, game, mind.side, survey_of(mind))
        price_near_foes(setup, game, mind)
        choose_attitude(setup, game, mind, _map_threats(setup, game, mind))
        call_score_hooks(setup, game, mind, ScoreHook.PLAN, is_new_turn)


@kernel
def _order_overrun(setup: Setup, game: Game, mind: AgentState, at: int, to_beat: float) -> float:
    """Write an overrun, with the stackmates that make it better for each, and return its gain."""
    order = mind.order
    counter = profile_of(mind).counter
    reach = reach_of(mind)
    repeats = max(0, points_left_at(reach, at))
    order_move(order, reach, counter, at, False)
    best = overrun_gain(setup, game, mind, at, repeats, to_beat)
    other = NOBODY if reach.start == NOWHERE else game.first_here[reach.start]
    while other != NOBODY:
        friend = other != counter and game.units[other].side == mind.side
        if friend and is_counter(game, other) and not queue_of(mind).done[other]:
            add_unit(order, other)
            needed = order.count * max(best, to_beat)
            gain = overrun_gain(setup, game, mind, at, repeats, needed)
            pace = blackboard_of(mind).pace
            if gain > needed and move_fault(setup, game, order, pace) == Fault.NONE:
                best = gain / order.count
            else:
                order.count -= 1
        other = game.units[other].next_here
    return best


@kernel
def _onward_gain(mind: AgentState, at: int) -> float:
    """What an Ogre gains by driving on after a fight, with the points that it has left."""
    reach = reach_of(mind)
    left = max(0, points_left_at(reach, at) - (at == reach.start))
    return left * TRAVEL_POINT * goals_of(mind).pull if profile_of(mind).is_ogre else 0.0


@kernel
def _weigh_overrun(setup: Setup, game: Game, mind: AgentState, k: int) -> bool:
    """Whether overrunning one hex in reach beats the best so far, which it then becomes."""
    reach = reach_of(mind)
    at = reach.hexes[k]
    counter = profile_of(mind).counter
    if at == reach.start:
        return False
    if not can_stop(setup, game, counter, at):
        if not meets_enemy(setup, game, game.units[counter], at):
            return False
    scores = scores_of(mind)
    score = scores.position[k] + _FOLLOW_UP * scores.fire[k] + _onward_gain(mind, at)
    state = move_state_of(mind)
    to_beat = state.best_score - score
    gain = _order_overrun(setup, game, mind, at, to_beat)
    if gain > to_beat:
        state.best_score = score + gain
        state.overrun_to_beat = to_beat
    return gain > to_beat


@kernel
def _weigh_ram(setup: Setup, game: Game, mind: AgentState, k: int) -> bool:
    """Whether some ram in one hex in reach beats the best so far, which it then becomes."""
    reach = reach_of(mind)
    at = reach.hexes[k]
    counter = profile_of(mind).counter
    unit = game.units[counter]
    scores = scores_of(mind)
    score = scores.position[k]
    if is_heavy(setup.kinds[unit.kind]):  # No other unit lives to fire and drive on.
        score += scores.fire[k] + _onward_gain(mind, at)
    state = move_state_of(mind)
    to_beat = best = state.best_score - score
    other = game.first_here[at]
    while other != NOBODY:
        if is_enemy_target(setup, game, mind.side, other):
            if can_ram(setup, game, unit, game.units[other]):
                gain = ram_gain(setup, game, mind, counter, other)
                is_better = gain > best and (at != unit.hex or gain > 0)
                if is_better and order_legal_ram(setup, game, mind, reach, counter, other):
                    best = gain
                    state.ram_victim = other
        other = game.units[other].next_here
    if best > to_beat:
        state.best_score = score + best
    return best > to_beat


@kernel
def _best_free_hex(setup: Setup, game: Game, mind: AgentState) -> int:
    """The first of the best hexes with room and no enemy. It also lists those with an enemy."""
    load = game.sides[mind.side].load
    room = setup.rules.stack_load - goals_of(mind).load
    most = filled(WORST)
    best = filled(0)
    state = move_state_of(mind)
    state.enemy_count = 0
    scores = scores_of(mind)
    reach = reach_of(mind)
    for k in range(0, reach.count, LANES):
        score = lanes_of(scores.position, k) + lanes_of(scores.fire, k)
        is_held = look_up(game.held, reach.hexes, k) & reach.enemies != 0
        is_free = (look_up(load, reach.hexes, k) <= room) & ~is_held
        is_free = (is_free | (lanes_of(reach.hexes, k) == reach.start)) & (places(k) < reach.count)
        score = where(is_free, score, WORST)
        best = where(score > most, places(k), best)
        most = larger(score, most)
        held = bits(is_held & (places(k) < reach.count))
        while held != 0:
            state.enemy_places[state.enemy_count] = k + first_bit(held)
            held &= held - 1
            state.enemy_count += 1
    state.best_score = highest(most)
    first = lowest(where(most == state.best_score, best, MAX_HEXES))
    return reach.hexes[first] if state.best_score > WORST else NOWHERE


@kernel
def weigh_fight(setup: Setup, game: Game, mind: AgentState, k: int) -> bool:
    """Whether a ram or an overrun in one hex in reach beats the best, which it then becomes."""
    if setup.rules.ramming:
        return not profile_of(mind).on_foot and _weigh_ram(setup, game, mind, k)
    return setup.sides[mind.side].may_overrun and _weigh_overrun(setup, game, mind, k)


@kernel
def _best_hex(setup: Setup, game: Game, mind: AgentState) -> int:
    """The best hex to move to or to fight in. Fights come last, when there is a score to beat."""
    score_hexes(setup, game, mind)
    best = _best_free_hex(setup, game, mind)
    state = move_state_of(mind)
    state.ram_victim = NOBODY
    if mind.overrule == 0 or best == NOWHERE:  # A player that overrules weighs the fights itself.
        for fight in range(state.enemy_count):
            k = state.enemy_places[fight]
            if weigh_fight(setup, game, mind, k):
                best = reach_of(mind).hexes[k]
    return final_answer(setup, game, mind, Question.MOVE, profile_of(mind).counter, best)


@kernel
def _order_best(setup: Setup, game: Game, mind: AgentState, counter: int, to: int) -> bool:
    """Write the order that `_best_hex` chose. After a fight the counter decides again."""
    reach = reach_of(mind)
    moves = to != reach.start and to != NOWHERE
    state = move_state_of(mind)
    overruns = moves and enemy_holds(setup, game, mind.side, to)
    state.has_fought = overruns or state.ram_victim != NOBODY
    if state.ram_victim != NOBODY:
        return order_ram(mind.order, reach, counter, state.ram_victim, to)
    if state.has_fought:
        _order_overrun(setup, game, mind, to, state.overrun_to_beat)
        return True
    mark_done(game, mind, counter, True)
    if to != NOWHERE:
        claim_target(setup, profile_of(mind), fire_potential_of(mind), to, survey_of(mind))
    state.last_moved = counter
    state.last_hex = to
    return moves and order_move(mind.order, reach, counter, to, False)


@kernel
def _find_reach(setup: Setup, game: Game, mind: AgentState, counter: int) -> None:
    """Fill `reach`, unless a stackmate left the same. Only a fight or an add-on changes it."""
    reach = reach_of(mind)
    pace = reach.pace
    read_pace(game, counter, pace)
    key = (game.units[counter].hex + 1) * MAX_MODES + mode_of(setup, game, counter)
    key = 8 * (key * MAX_PATH + pace.points + 1)
    key += 4 * pace.started + 2 * pace.on_road + pace.stopped
    if game.units[counter].hex == NOWHERE:
        entry = entry_of(setup, game, counter)
        key = -key - (entry + 1 << 32)
        if not setup.regions[entry].holds[routes_of(mind).rally]:
            pick_rally(setup, game, mind, entry)
    state = move_state_of(mind)
    if key != state.reach_key or setup.rules.add_ons != 0:
        find_reach(setup, game, counter, reach)
    state.reach_key = key


@kernel
def _order_supply(setup: Setup, game: Game, mind: AgentState, counter: int) -> bool:
    """Reload or pick up a pack, if staying to do so beats the best move."""
    at = game.units[counter].hex
    if game.step != Step.MOVEMENT or at == NOWHERE or pack_in(game, mind.side, at) == NOBODY:
        return False
    scores = scores_of(mind)
    staying = scores.position[0]  # Its own hex is the first in reach.
    able = order_reload(setup, game, mind, counter, False)
    others_fire = scores.fire[0] * (1 - able / game.units[counter].squads)
    reloading = able * reload_gain(setup, game, mind, at) + others_fire if able > 0 else 0.0
    reloading += finishing_gain(setup, game, mind, at, able)
    pack = pack_to_pick_up(setup, game, counter)
    carrying = 0.0 if pack == NOBODY else carrying_gain(setup, game, mind, pack)
    if threats_of(mind).on_foot[at] == 0:
        carrying *= weights_of(mind.weights).pick_up
    state = move_state_of(mind)
    stays = staying + max(reloading, carrying) > state.best_score and max(reloading, carrying) > 0
    picks_up = stays and carrying > reloading
    if pack != NOBODY and agrees_to(setup, game, mind, Question.PICK_UP, counter, picks_up):
        return order_task(mind.order, Verb.PICK_UP, counter, pack)
    reloads = stays and not picks_up
    if able == 0 or not agrees_to(setup, game, mind, Question.RELOAD, counter, reloads):
        return False
    state.reloading = counter
    return order_reload(setup, game, mind, counter, True) > 0


@kernel
def _order_merge(setup: Setup, game: Game, mind: AgentState, counter: int) -> bool:
    """Join up with another depleted group in the hex that has yet to move."""
    unit = game.units[counter]
    if game.step != Step.MOVEMENT or unit.category != Category.INFANTRY or unit.hex == NOWHERE:
        return False
    has_room = unit.squads < GROUP and setup.kinds[unit.kind].groups
    other = game.first_here[unit.hex] if has_room else NOBODY
    while other != NOBODY:
        group = game.units[other]
        fellow = other != counter and group.side == unit.side and group.category == unit.category
        fits = group.leader == other and group.squads + unit.squads <= GROUP
        is_free = not queue_of(mind).done[other] and not group.moved and group.carrier == NOBODY
        if fellow and fits and is_free and setup.kinds[group.kind].groups:
            order_task(mind.order, Verb.REGROUP, counter, NOBODY)
            for squad in (unit.next_squad, other, group.next_squad):
                if squad != NOBODY:
                    add_unit(mind.order, squad)
            return True
        other = group.next_here
    return False


@kernel
def _decide(setup: Setup, game: Game, mind: AgentState, counter: int) -> bool:
    """Write the counter's next order, if it has one."""
    if _order_merge(setup, game, mind, counter) or order_transport(setup, game, mind, counter):
        return True
    state = move_state_of(mind)
    state.has_fought = order_overrun_again(setup, game, mind, counter)
    if state.has_fought:
        return True
    _find_reach(setup, game, mind, counter)
    objective = objective_of(mind)
    if is_leaving(setup, objective, counter) and order_exit(setup, game, mind, counter):
        return True
    reach = reach_of(mind)
    if reach.count == 0 or waits_off_map(setup, game, mind, counter):
        mark_done(game, mind, counter, True)
        return False
    select_counter(setup, game, mind, counter)
    set_move_goals(setup, game, mind, reach.hexes[0])
    fire_potential_of(mind).count = 0
    if game.step == Step.MOVEMENT and not profile_of(mind).is_ogre:
        find_shots(setup, game, mind, reach.pace.points + 1)
    to = _best_hex(setup, game, mind)
    storms_goal = objective.posture == Posture.ASSAULT and to == objective.hex
    if values_of(mind).packs > 0 and not storms_goal and _order_supply(setup, game, mind, counter):
        mark_done(game, mind, counter, True)
        return True
    return _order_best(setup, game, mind, counter, to)


@kernel
def move(setup: Setup, game: Game, mind: AgentState) -> bool:
    """Write the side's next order in a movement step, if it has one."""
    state = move_state_of(mind)
    if state.last_moved != NOBODY and game.units[state.last_moved].hex != state.last_hex:
        mark_done(game, mind, state.last_moved, False)
    state.last_moved = NOBODY
    if state.has_fought:
        plan_moves(setup, game, mind, False)
    if state.reloading != NOBODY and order_reload(setup, game, mind, state.reloading, True) > 0:
        return True
    state.reloading = NOBODY
    queue = queue_of(mind)
    while queue.next < queue.length:
        counter = queue.counters[queue.next]
        waiting = is_counter(game, counter) and not queue.done[counter]
        if waiting and _decide(setup, game, mind, counter):
            return True
        queue.next += 1
    return game.step == Step.MOVEMENT and order_dismount(setup, game, mind)
