"""Cruise missiles, and shooting at missiles in flight."""

import numpy as np

from policies.features.fire_potential import MEAN_DIE, chance_of
from policies.features.hexes import nth_neighbour
from policies.features.objective import has_goal, is_on_a_run
from policies.features.survey import foes_in_reach
from policies.features.victory import deadline
from policies.tactical.core.blackboard import blackboard_of, objective_of, survey_of
from policies.tactical.core.modifiers import find_patience
from policies.tactical.core.questions import Question, agrees_to
from policies.tactical.core.targets import appraise_and_list_foes
from policies.tactical.core.unit_values import appraise, enemy_worth, own_worth
from policies.tactical.core.weights import weights_of
from simcore.constants.limits import NOBODY, NOWHERE
from simcore.core.board import DIRECTIONS
from simcore.jit import kernel
from simcore.ogre.addons.blasts import BLAST_HEXES, blast_column
from simcore.ogre.addons.cruise_missiles import has_missile, is_clear_of_blasts, roll_to_intercept
from simcore.ogre.addons.self_destruct import (
    TOTAL_BLAST_HEXES,
    ram_partner_in_blast,
    self_destruct_dice,
)
from simcore.ogre.rules.goals import FAR
from simcore.ogre.rules.orders import begin_order, order_task
from simcore.ogre.rules.paths import is_mobile
from simcore.ogre.rules.sight import sees_missile
from simcore.ogre.rules.stacks import is_enemy
from simcore.ogre.rules.weapons import can_fire, can_shoot, range_of, working_weapons
from simcore.ogre.state.codes import WEAPONS, Aim, Category, Result, Sight, Step, Verb, Weapon
from simcore.ogre.state.game import Game, Unit
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState

OWN_LOSSES = 1.5  # In a blast, the side's own losses count for so much more than the enemy's.
_CLOSE = 7  # A tower holds its fire until a missile is this near a friend, or has flown far.
_FAR_FLOWN = 21
_FAR_OFF = 20  # No missile is saved for more than so many turns.
_TWO_DICE_BELOW = np.cumsum([0, 0, 0, 1, 2, 3, 4, 5, 6, 5, 4, 3, 2]) / 36  # by the total
_LONG_SHOT = 0.05  # A missile with less chance than this of arriving is kept for a better one.
_LASER_SHOT = 0.6  # the worth of the attack that a laser gives up


@kernel
def _stake(setup: Setup, game: Game, mind: AgentState, index: int) -> float:
    """The gain from the death of a unit, which is negative for the side's own."""
    unit = game.units[index]
    if is_enemy(setup, mind.side, unit.side):
        return enemy_worth(setup, game, mind, index)
    if unit.category == Category.MARKER:
        return 0.0
    return -OWN_LOSSES * own_worth(setup, game, mind, index)


@kernel
def _share_lost(setup: Setup, game: Game, unit: Unit, distance: int) -> float:
    odds = blast_column(setup, game, unit, distance)
    hit = 0.0
    if unit.category == Category.INFANTRY:
        hit = 1.0
    elif unit.category == Category.VEHICLE:
        hit = 0.5
    return chance_of(odds, Result.DESTROYED) + hit * chance_of(odds, Result.DISABLED)


@kernel
def blast_gain(setup: Setup, game: Game, mind: AgentState, center: int, bomb: int) -> float:
    """The gain from a cruise missile's blast; or from the Ogre `bomb`'s, leaving out its own loss.

    An Ogre that can still reach its goal gains nothing by dying with those who stand in its way.
    """
    total = 0.0
    is_running = bomb != NOBODY and is_on_a_run(objective_of(mind))
    is_running = is_running and is_mobile(setup, game.units[bomb])
    for index in range(setup.unit_count):
        unit = game.units[index]
        distance = FAR if unit.hex == NOWHERE else setup.board.distance[center][unit.hex]
        if distance > BLAST_HEXES or index == bomb:
            continue
        is_side_issue = is_running and not has_goal(setup, mind.side, Aim.DESTROY, index)
        if is_side_issue and is_enemy(setup, mind.side, unit.side):
            share = 0.0
        elif distance == 0 or (bomb != NOBODY and index == ram_partner_in_blast(setup, game, bomb)):
            share = 1.0
        elif bomb != NOBODY and unit.category == Category.BUILDING:
            share = min(1.0, MEAN_DIE * self_destruct_dice(distance) / unit.stock)
        elif bomb != NOBODY and setup.rules.total_blast and unit.category != Category.OGRE:
            share = 1.0 if distance <= TOTAL_BLAST_HEXES else 0.0
        else:
            share = _share_lost(setup, game, unit, distance + (bomb != NOBODY))
        total += share * _stake(setup, game, mind, index)
    return total


@kernel
def plot_flight(setup: Setup, game: Game, mind: AgentState, at: int, target: int) -> bool:
    """Write a shortest flight under the fewest guns, and return whether the sky is clear on it."""
    order = mind.order
    distance = setup.board.distance[target]
    while at != target:
        best = NOWHERE
        least = FAR
        for direction in range(DIRECTIONS):
            there = nth_neighbour(setup, mind, at, direction)
            is_nearer = there != NOWHERE and distance[there] < distance[at]
            if is_nearer and is_clear_of_blasts(setup, game, there):
                guns = foes_in_reach(setup, game, survey_of(mind), there, False)
                if guns < least:
                    best = there
                    least = guns
        if best == NOWHERE:
            return False
        at = best
        order.path[order.steps] = at
        order.steps += 1
    return order.steps > 0


@kernel
def _chance_to_arrive(setup: Setup, game: Game, mind: AgentState, launcher: int, at: int) -> float:
    """The chance that a missile gets past the foes that could fire on it in its target hex."""
    flown = _FAR_FLOWN if launcher == NOBODY else setup.board.distance[game.units[launcher].hex][at]
    chance = 1.0
    survey = survey_of(mind)
    for k in range(survey.foe_count):
        unit = game.units[survey.foes[k].unit]
        if not can_shoot(setup, game, unit) or not sees_missile(setup, game, unit, at, True):
            continue
        is_ogre = unit.category == Category.OGRE
        for weapon in range(WEAPONS if is_ogre else 1):
            tries = working_weapons(unit, weapon) if is_ogre else setup.kinds[unit.kind].attack > 0
            in_range = setup.board.distance[at][unit.hex] <= range_of(setup, unit, weapon)
            if in_range and weapon != Weapon.ANTIPERSONNEL:
                needs = roll_to_intercept(setup, unit, weapon, flown)
                chance *= _TWO_DICE_BELOW[needs] ** tries
    return chance


@kernel
def choose_blast_hex(
    setup: Setup, game: Game, mind: AgentState, launcher: int, can_keep: bool, cost: float
) -> int:
    """The enemy hex where a blast gains most, if that is worth the missile; else NOWHERE.

    A hex where the missile would almost surely be shot down is never worth it, while there is time.
    `cost` is what the launch itself scores for the enemy.
    """
    target = long_shot = last = NOWHERE
    patience = find_patience(setup, game, mind)
    least_chance = _LONG_SHOT * patience if can_keep or launcher != NOBODY else 0.0
    most = longest_gain = 0.0
    survey = survey_of(mind)
    for k in range(survey.foe_count):
        at = survey.foes[k].hex
        if at != last and is_clear_of_blasts(setup, game, at):
            gain = blast_gain(setup, game, mind, at, NOBODY)
            last = at
            if gain > most and _chance_to_arrive(setup, game, mind, launcher, at) < least_chance:
                if long_shot == NOWHERE or gain > longest_gain:
                    long_shot = at
                    longest_gain = gain
            elif gain > most:
                target = at
                most = gain
    is_worth_it = most > max(weights_of(mind.weights).cruise_missile * patience * can_keep, cost)
    target = long_shot if target == NOWHERE else target
    if target == NOWHERE:
        return NOWHERE
    return (
        target if agrees_to(setup, game, mind, Question.LAUNCH, launcher, is_worth_it) else NOWHERE
    )


@kernel
def _entry_hex(setup: Setup, game: Game, mind: AgentState, target: int) -> int:
    """Where a missile enters: near its target, and away from friends, since it may burst if hit."""
    side = setup.sides[mind.side]
    best = NOWHERE
    least = FAR
    edge = setup.regions[side.missile_entry]
    for k in range(edge.count):
        distance = setup.board.distance[edge.hexes[k]]
        clearance = BLAST_HEXES
        for index in range(side.first_unit, side.end_unit):
            at = game.units[index].hex
            if at != NOWHERE:
                clearance = min(clearance, distance[at])
        cost = distance[target] - 2 * clearance
        if cost < least and is_clear_of_blasts(setup, game, edge.hexes[k]):
            best = edge.hexes[k]
            least = cost
    return best


@kernel
def order_bombardment(setup: Setup, game: Game, mind: AgentState) -> bool:
    """Launch a missile from off the map. They are kept only if too few to fire in every turn."""
    if not has_missile(setup, game):
        return False
    side = setup.sides[mind.side]
    order = mind.order
    appraise_and_list_foes(setup, game, mind)
    turns_left = deadline(setup, game, blackboard_of(mind).forecast) - game.turn
    wanted = side.missiles_a_turn * min(turns_left, _FAR_OFF)
    is_scarce = side.missile_stock - game.sides[mind.side].launched_in_all <= wanted
    target = choose_blast_hex(setup, game, mind, NOBODY, is_scarce, 0.0)
    start = NOWHERE if target == NOWHERE else _entry_hex(setup, game, mind, target)
    begin_order(order, Verb.BOMBARD, NOBODY)
    order.steps = 1
    order.path[0] = start
    return start != NOWHERE and plot_flight(setup, game, mind, start, target)


@kernel
def order_launch(setup: Setup, game: Game, mind: AgentState) -> bool:
    """Launch at the best enemy hex, once that is worth the missile or the crawler is in danger."""
    survey = survey_of(mind)
    for index in range(game.sides[mind.side].first_unit, game.sides[mind.side].end_unit):
        unit = game.units[index]
        has_launcher = setup.kinds[unit.kind].becomes != NOBODY
        if game.step != Step.FIRE or not has_launcher or not can_fire(setup, game, unit):
            continue
        appraise_and_list_foes(setup, game, mind)
        is_safe = foes_in_reach(setup, game, survey, unit.hex, True) == 0
        target = choose_blast_hex(setup, game, mind, index, is_safe, 0.0)
        order_task(mind.order, Verb.LAUNCH, index, NOBODY)
        if target != NOWHERE and plot_flight(setup, game, mind, unit.hex, target):
            return True
    return False


@kernel
def shoot_at_cruise_missile(setup: Setup, game: Game, mind: AgentState, shooter: int) -> int:
    """1 to fire now. A tower never loses sight of the missile, so it waits for the better roll."""
    is_tower = setup.kinds[game.units[shooter].kind].sight == Sight.TOWER
    if not is_tower or game.flight.flown >= _FAR_FLOWN:
        return True
    for index in range(game.sides[mind.side].first_unit, game.sides[mind.side].end_unit):
        at = game.units[index].hex
        if at != NOWHERE and setup.board.distance[at][game.flight.hex] <= _CLOSE:
            return True
    return False


@kernel
def shoot_at_ogre_missile(setup: Setup, game: Game, mind: AgentState, shooter: int) -> int:
    """1 to fire, if one chance in six of saving the hex is worth the laser's next attack."""
    appraise(setup, game, mind)
    stake = 0.0
    other = game.first_here[game.flight.hex]
    while other != NOBODY:
        if game.units[other].side == mind.side:
            stake += own_worth(setup, game, mind, other)
        other = game.units[other].next_here
    return game.units[shooter].recharging or stake / 6 > _LASER_SHOT
