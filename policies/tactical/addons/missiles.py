"""Cruise missiles, and shooting at missiles in flight."""

from policies.features.hexes import nth_about
from policies.features.objective import has_goal, is_on_a_run
from policies.features.victory import deadline
from policies.tactical.core.appraising import appraise
from policies.tactical.core.blackboard import notes_of
from policies.tactical.core.outlook import find_patience
from policies.tactical.core.survey import survey_all
from policies.tactical.core.targets import chance_of
from policies.tactical.core.weights import weights_of
from policies.tactical.core.worth import MEAN_DIE, enemy_worth, own_worth
from simcore.constants.limits import NOBODY, NOWHERE
from simcore.core.board import DIRECTIONS
from simcore.jit import kernel
from simcore.ogre.addons.blasts import BLAST_HEXES, blast_column
from simcore.ogre.addons.cruise_missiles import has_missile, is_clear_of_blasts
from simcore.ogre.addons.self_destruct import (
    TOTAL_BLAST_HEXES,
    ram_partner_in_blast,
    self_destruct_dice,
)
from simcore.ogre.rules.goals import FAR
from simcore.ogre.rules.orders import begin_order, order_task
from simcore.ogre.rules.paths import is_mobile
from simcore.ogre.rules.stacks import is_enemy
from simcore.ogre.rules.weapons import can_fire
from simcore.ogre.state.codes import Aim, Category, Result, Sight, Step, Verb
from simcore.ogre.state.game import Game, Unit
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState

OWN_LOSSES = 1.5  # count for so much more than the enemy's
_CLOSE = 7  # a tower holds its fire until a missile is this near a friend, or has flown far
_FAR_FLOWN = 21
_FAR_OFF = 20  # turns; no missile is saved for a later one
_LASER_SHOT = 0.6  # the worth of the attack that a laser gives up


@kernel
def _stake(setup: Setup, game: Game, mind: AgentState, index: int) -> float:
    """The gain from the death of a unit, which is negative for the side's own."""
    unit = game.units[index]
    if is_enemy(setup, mind.side, unit.side):
        return enemy_worth(setup, game, mind, index)
    return (
        0.0
        if unit.category == Category.MARKER
        else -OWN_LOSSES * own_worth(setup, game, mind, index)
    )


@kernel
def _share_lost(setup: Setup, game: Game, unit: Unit, distance: int) -> float:
    odds = blast_column(setup, game, unit, distance)
    hit = 1.0 if unit.category == Category.INFANTRY else 0.5 * (unit.category == Category.VEHICLE)
    return chance_of(odds, Result.DESTROYED) + hit * chance_of(odds, Result.DISABLED)


@kernel
def blast_gain(setup: Setup, game: Game, mind: AgentState, center: int, bomb: int) -> float:
    """For a cruise missile; or for the Ogre `bomb`, whose own loss is left out.

    One that can still reach its goal gains nothing by dying with those who stand in its way.
    """
    total = 0.0
    is_running = bomb != NOBODY and is_on_a_run(notes_of(mind).objective)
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
            share = 1.0 * (distance <= TOTAL_BLAST_HEXES)
        else:
            share = _share_lost(setup, game, unit, distance + (bomb != NOBODY))
        total += share * _stake(setup, game, mind, index)
    return total


@kernel
def _guns_over(setup: Setup, mind: AgentState, game: Game, at: int) -> int:
    notes, guns = notes_of(mind), 0
    for k in range(notes.foe_count):
        kind = setup.kinds[game.units[notes.foes[k].unit].kind]
        guns += kind.attack > 0 and setup.board.distance[at][notes.foes[k].hex] <= kind.range
    return guns


@kernel
def plot_flight(setup: Setup, game: Game, mind: AgentState, at: int, target: int) -> bool:
    """By a shortest way, under the fewest guns. Returns whether the sky is clear all along it."""
    order, distance = mind.order, setup.board.distance[target]
    while at != target:
        best, least = NOWHERE, FAR
        for direction in range(DIRECTIONS):
            there = nth_about(setup, mind, at, direction)
            if (
                there != NOWHERE
                and distance[there] < distance[at]
                and is_clear_of_blasts(setup, game, there)
            ):
                if _guns_over(setup, mind, game, there) < least:
                    best, least = there, _guns_over(setup, mind, game, there)
        if best == NOWHERE:
            return False
        order.path[order.steps] = at = best
        order.steps += 1
    return order.steps > 0


@kernel
def _is_in_danger(setup: Setup, game: Game, mind: AgentState, unit: Unit) -> bool:
    notes = notes_of(mind)
    for k in range(notes.foe_count):
        kind = setup.kinds[game.units[notes.foes[k].unit].kind]
        if (
            kind.attack > 0
            and setup.board.distance[unit.hex][notes.foes[k].hex] <= kind.range + kind.move
        ):
            return True
    return False


@kernel
def best_aim(setup: Setup, game: Game, mind: AgentState, can_keep: bool, cost: float) -> int:
    """The enemy hex where a blast gains most, if that is worth the missile; else NOWHERE.

    `cost` is what the launch itself scores for the enemy.
    """
    notes, target, last = notes_of(mind), NOWHERE, NOWHERE
    most = weights_of(mind.weights).cruise_missile * find_patience(setup, game, mind) * can_keep
    most = max(most, cost)
    for k in range(notes.foe_count):
        at = notes.foes[k].hex
        if at != last and is_clear_of_blasts(setup, game, at):
            gain, last = blast_gain(setup, game, mind, at, NOBODY), at
            target, most = (at, gain) if gain > most else (target, most)
    return target


@kernel
def _way_in(setup: Setup, game: Game, mind: AgentState, target: int) -> int:
    """By a short flight that starts away from friends, since a missile that is hit may burst."""
    side, best, least = setup.sides[mind.side], NOWHERE, FAR
    edge = setup.regions[side.missile_entry]
    for k in range(edge.count):
        distance, clearance = setup.board.distance[edge.hexes[k]], BLAST_HEXES
        for index in range(side.first_unit, side.end_unit):
            at = game.units[index].hex
            clearance = clearance if at == NOWHERE else min(clearance, distance[at])
        cost = distance[target] - 2 * clearance
        if cost < least and is_clear_of_blasts(setup, game, edge.hexes[k]):
            best, least = edge.hexes[k], cost
    return best


@kernel
def order_bombardment(setup: Setup, game: Game, mind: AgentState) -> bool:
    """Missiles are kept only if there are too few to fire in every turn that may be left."""
    if not has_missile(setup, game):
        return False
    side, order = setup.sides[mind.side], mind.order
    survey_all(setup, game, mind)
    turns_left = deadline(setup, game, notes_of(mind).forecast) - game.turn
    wanted = side.missiles_a_turn * min(turns_left, _FAR_OFF)
    is_scarce = side.missile_stock - game.sides[mind.side].launched_in_all <= wanted
    target = best_aim(setup, game, mind, is_scarce, 0.0)
    start = NOWHERE if target == NOWHERE else _way_in(setup, game, mind, target)
    begin_order(order, Verb.BOMBARD, NOBODY)
    order.steps, order.path[0] = 1, start
    return start != NOWHERE and plot_flight(setup, game, mind, start, target)


@kernel
def order_launch(setup: Setup, game: Game, mind: AgentState) -> bool:
    """At the best enemy hex, once it is worth the missile or the crawler is in danger."""
    for index in range(game.sides[mind.side].first_unit, game.sides[mind.side].end_unit):
        unit = game.units[index]
        if (
            game.step != Step.FIRE
            or setup.kinds[unit.kind].becomes == NOBODY
            or not can_fire(setup, game, unit)
        ):
            continue
        survey_all(setup, game, mind)
        target = best_aim(setup, game, mind, not _is_in_danger(setup, game, mind, unit), 0.0)
        order_task(mind.order, Verb.LAUNCH, index, NOBODY)
        if target != NOWHERE and plot_flight(setup, game, mind, unit.hex, target):
            return True
    return False


@kernel
def shoot_at_cruise_missile(setup: Setup, game: Game, mind: AgentState, shooter: int) -> int:
    """A tower never loses sight of it, so it waits for the better roll. All else fires at once."""
    if (
        setup.kinds[game.units[shooter].kind].sight != Sight.TOWER
        or game.flight.flown >= _FAR_FLOWN
    ):
        return True
    for index in range(game.sides[mind.side].first_unit, game.sides[mind.side].end_unit):
        at = game.units[index].hex
        if at != NOWHERE and setup.board.distance[at][game.flight.hex] <= _CLOSE:
            return True
    return False


@kernel
def shoot_at_ogre_missile(setup: Setup, game: Game, mind: AgentState, shooter: int) -> int:
    """If one chance in six of saving the hex is worth the laser's next attack."""
    appraise(setup, game, mind)
    stake, other = 0.0, game.first_here[game.flight.hex]
    while other != NOBODY:
        stake += own_worth(setup, game, mind, other) * (game.units[other].side == mind.side)
        other = game.units[other].next_here
    return game.units[shooter].recharging or stake / 6 > _LASER_SHOT
