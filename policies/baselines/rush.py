"""The `rush` player, which goes straight at its goal and fires at the best odds."""

from policies.features.hexes import can_stop, lead_unit, reset_reach
from policies.features.objective import (
    Objective,
    Posture,
    find_objective,
    has_place,
    is_leaving,
    travel_map,
)
from policies.orders.attacks import (
    add_weapon,
    add_weapons,
    begin_attack,
    has_part,
    may_attack,
    order_legal_ram,
    order_required_shot,
)
from policies.orders.bridges import order_fire_at_bridge
from policies.orders.mustering import casualty, muster
from policies.orders.placing import order_founding, order_landing, random_site, random_start
from simcore.constants.limits import NOBODY, NOWHERE
from simcore.core.dice import below
from simcore.core.engine import Player
from simcore.jit import I32, Record, kernel, overlay, record
from simcore.ogre.addons.factories import may_order
from simcore.ogre.rules.fire import is_enemy_target
from simcore.ogre.rules.goals import FAR
from simcore.ogre.rules.groups import is_counter, may_be_fighter
from simcore.ogre.rules.odds import HALVES, odds_column, target_defense
from simcore.ogre.rules.orders import order_move, order_task
from simcore.ogre.rules.overrun import overrun_again_fault
from simcore.ogre.rules.paths import can_overrun
from simcore.ogre.rules.reach import can_leave_from, find_reach, points_left_at
from simcore.ogre.rules.stacks import enemy_holds, nth_unit_after
from simcore.ogre.state.board import UNSEEN, Reach
from simcore.ogre.state.codes import WEAPONS, Category, Column, Step, Verb, Weapon
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.game import Game
from simcore.ogre.state.hooks import AddOn
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState

_ODDS_SOUGHT = 3  # to 1


@record
class Scratch(Record):
    next_unit: I32
    objective: Objective
    reach: Reach


_scratch_of = overlay(Scratch)
_reach_of = overlay(Reach)  # The scratch is free before the step is planned.


@kernel
def choose_entry(setup: Setup, game: Game, mind: AgentState, choices: int) -> int:
    """The zone with the shortest way to the objective; or any, when choosing for an enemy."""
    detachment = setup.detachments[game.mustering]
    objective = _scratch_of(mind.scratch).objective
    find_objective(setup, game, mind.side, objective)
    if not has_place(objective) or detachment.side != mind.side:
        return below(mind.stream, choices)
    travel = travel_map(setup, objective, setup.kinds[lead_unit(setup, game, mind.side).kind].mode)
    best, shortest = 0, FAR
    for choice in range(choices):
        zone = setup.regions[detachment.entries[choice]]
        for k in range(zone.count):
            if travel[zone.hexes[k]] < shortest:
                best, shortest = choice, travel[zone.hexes[k]]
    return best


@kernel
def plan(setup: Setup, game: Game, mind: AgentState) -> None:
    """Start the step from the side's first unit."""
    scratch = _scratch_of(mind.scratch)
    scratch.next_unit = game.sides[mind.side].first_unit
    reset_reach(setup, mind, scratch.reach)


@kernel
def _aim_at_nearest_enemy(
    setup: Setup, game: Game, side: int, start: int, objective: Objective
) -> None:
    """Make the nearest enemy's hex the objective."""
    objective.hex = start
    objective.region = NOWHERE
    least = FAR
    for k in range(setup.unit_count):
        index = nth_unit_after(setup, side, k)
        enemy = game.units[index]
        if may_be_fighter(enemy) and is_enemy_target(setup, game, side, index):
            distance = setup.board.distance[start][enemy.hex]
            if distance < least:
                objective.hex, least = enemy.hex, distance


@kernel
def _is_chasing(setup: Setup, objective: Objective, counter: int, start: int) -> bool:
    """Whether a counter goes for the nearest enemy, having no place to go.

    That is so for a guard, a hunter, an escort, and a counter in a region that must be cleared.
    """
    if objective.posture == Posture.HOLD:
        must_clear = setup.sides[setup.pieces[counter].side].must_clear
        return must_clear and setup.regions[objective.region].holds[start]
    return objective.posture != Posture.ASSAULT and not is_leaving(setup, objective, counter)


@kernel
def _order_ram(setup: Setup, game: Game, mind: AgentState, counter: int) -> bool:
    """Ram a unit in the objective's hex, if that is legal."""
    scratch = _scratch_of(mind.scratch)
    reach, at = scratch.reach, scratch.objective.hex
    if at == NOWHERE or points_left_at(reach, at) == UNSEEN:
        return False
    victim = game.first_here[at]
    while victim != NOBODY and not order_legal_ram(setup, game, mind, reach, counter, victim):
        victim = game.units[victim].next_here
    return victim != NOBODY


@kernel
def _order_advance(setup: Setup, game: Game, mind: AgentState, counter: int) -> bool:
    """Go as near to the objective as possible. Overrun or ram only the objective itself."""
    scratch, unit = _scratch_of(mind.scratch), game.units[counter]
    reach, objective = scratch.reach, scratch.objective
    find_reach(setup, game, counter, reach)
    find_objective(setup, game, mind.side, objective)
    if reach.count == 0:
        return False
    if _is_chasing(setup, objective, counter, reach.hexes[0]):
        _aim_at_nearest_enemy(setup, game, mind.side, reach.hexes[0], objective)
    if setup.rules.ramming and _order_ram(setup, game, mind, counter):
        return True
    travel = travel_map(setup, objective, setup.kinds[unit.kind].mode)
    best, least = unit.hex, FAR + 1
    for k in range(reach.count):
        at = reach.hexes[k]
        leaving = is_leaving(setup, objective, counter) and travel[at] == 0
        if leaving and can_leave_from(setup, game, mind.side, reach, at):
            return order_move(mind.order, reach, counter, at, True)
        may_overrun = at == objective.hex and can_overrun(setup, mind.side)
        is_barred = not may_overrun and enemy_holds(setup, game, mind.side, at)
        if objective.posture == Posture.ASSAULT and at == objective.hex:
            is_barred |= game.units[objective.unit].category == Category.BRIDGE
        if travel[at] < least and not is_barred and can_stop(setup, game, counter, at):
            best, least = at, travel[at]
    return best != unit.hex and order_move(mind.order, reach, counter, best, False)


@kernel
def move(setup: Setup, game: Game, mind: AgentState) -> bool:
    """Move each counter until it can get no nearer, and overrun a building again while it can."""
    scratch, order = _scratch_of(mind.scratch), mind.order
    while scratch.next_unit < game.sides[mind.side].end_unit:
        if is_counter(game, scratch.next_unit):
            order_task(order, Verb.OVERRUN_AGAIN, scratch.next_unit, NOBODY)
            if overrun_again_fault(setup, game, order, scratch.reach.pace) == Fault.NONE:
                return True
            if _order_advance(setup, game, mind, scratch.next_unit):
                return True
        scratch.next_unit += 1
    return False


@kernel
def _pool_fire(setup: Setup, game: Game, mind: AgentState, target: int, part: int) -> int:
    """Order all that can reach a target to fire, up to 3-1, and return the odds."""
    unit, order, halves = game.units[target], mind.order, 0
    most = max(1, _ODDS_SOUGHT * HALVES * target_defense(setup, game, target, part))
    begin_attack(order, target, part)
    for shooter in range(game.sides[mind.side].first_unit, game.sides[mind.side].end_unit):
        if halves < most:
            added = add_weapon(setup, game, order, shooter, Weapon.MISSILE)
            halves += added or add_weapons(setup, game, order, shooter, WEAPONS, most - halves)
    if part == Weapon.TREADS:
        return Column.ONE_TO_ONE if halves >= HALVES else Column.NONE
    # A building has no defence, so fire at it is a certainty; a pack is a last resort.
    odds = odds_column(halves, target_defense(setup, game, target, part))
    return min(odds, Column.ONE_TO_TWO) if unit.category == Category.PACK else odds


@kernel
def fire(setup: Setup, game: Game, mind: AgentState) -> bool:
    """Make the attack with the best odds. Treads count as a shot at 1-1."""
    best, best_part, best_odds = NOBODY, 0, 0
    for k in range(setup.unit_count):
        target = nth_unit_after(setup, mind.side, k)
        if not may_attack(setup, game, mind.side, target):
            continue
        for part in range(Weapon.TREADS + 1):
            if has_part(setup, game.units[target], part):
                odds = _pool_fire(setup, game, mind, target, part)
                if odds > best_odds:
                    best, best_part, best_odds = target, part, odds
    if best == NOBODY:
        return game.fight.hex != NOWHERE and order_required_shot(setup, game, mind)
    return _pool_fire(setup, game, mind, best, best_part) != Column.NONE


@kernel
def _nearest_free_area(setup: Setup, game: Game, start: int) -> int:
    """The middle hex of the nearest area that has no factory, or NOWHERE."""
    best, distance = NOWHERE, setup.board.distance[start]
    for area in range(setup.board.area_count):
        at = setup.board.area_middle[area]
        if game.areas[area].owner == NOBODY and (best == NOWHERE or distance[at] < distance[best]):
            best = at
    return best


@kernel
def _order_move_to_area(setup: Setup, game: Game, mind: AgentState, founder: int) -> bool:
    reach, unit = _reach_of(mind.scratch), game.units[founder]
    reset_reach(setup, mind, reach)
    find_reach(setup, game, founder, reach)
    goal = NOWHERE if reach.count == 0 else _nearest_free_area(setup, game, reach.hexes[0])
    if goal == NOWHERE:
        return False
    travel = setup.modes[setup.kinds[unit.kind].mode].travel[goal]
    best = unit.hex
    for k in range(reach.count):
        at = reach.hexes[k]
        is_free = can_stop(setup, game, founder, at) and not enemy_holds(setup, game, mind.side, at)
        if is_free and (best == NOWHERE or travel[at] < travel[best]):
            best = at
    return best != unit.hex and order_move(mind.order, reach, founder, best, False)


@kernel
def _order_expansion(setup: Setup, game: Game, mind: AgentState) -> bool:
    """Send each unit that can found a factory to the nearest free area, and found one there."""
    if game.step == Step.MOVEMENT:
        for index in range(game.sides[mind.side].first_unit, game.sides[mind.side].end_unit):
            unit = game.units[index]
            is_founder = setup.kinds[unit.kind].founds and is_counter(game, index)
            if is_founder and not unit.moved and _order_move_to_area(setup, game, mind, index):
                return True
    return order_founding(setup, game, mind, NOWHERE)


@kernel
def _choose_project(setup: Setup, game: Game, mind: AgentState, area: int) -> int:
    """The unit that is quickest to build. Those that are equally quick take turns."""
    own, best = setup.sides[mind.side], NOBODY
    for k in range(own.build_count):
        kind = own.builds[(game.turn + area + k) % own.build_count]
        is_quicker = best == NOBODY or setup.kinds[kind].build.turns < setup.kinds[best].build.turns
        if is_quicker and may_order(setup, game, mind.side, kind):
            best = kind
    return best


RUSH = Player(
    "rush",
    {
        "muster": muster,
        "deploy": random_start,
        "choose_entry": choose_entry,
        "plan": plan,
        "move": move,
        "fire": fire,
        "overrun_fire": fire,
        "casualty": casualty,
    },
    hooks={
        AddOn.FIELD_WORKS: {"choose": random_site},
        AddOn.LANDINGS: {"first": order_landing},
        AddOn.FACTORIES: {"first": _order_expansion, "choose": _choose_project},
        AddOn.BRIDGES: {"first": order_fire_at_bridge},
    },
)
