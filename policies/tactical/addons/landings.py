"""Brings a fleet of landing craft across the water, and puts its cargo ashore.

Against lasers the craft sail in full stacks, and marine engineers swim with them to lay smoke.
Faster units wait off the map, so that all arrive together.
"""

from typing import Annotated

from policies.features.hexes import can_stop, reset_reach
from policies.features.objective import place_of
from policies.orders.placing import may_land
from policies.tactical.addons.beaches import is_barred_from_shore, order_best_landing, way_ashore
from policies.tactical.core.blackboard import blackboard_of, objective_of, reach_of
from policies.tactical.core.doctrines import Doctrine, follows
from policies.tactical.core.stance import choose_objective
from policies.tactical.core.weights import weights_of
from simcore.constants.limits import GROUP, MAX_SPAN, MAX_UNITS, NOBODY, NOWHERE, UnitList
from simcore.jit import I32, Bool, Record, Row, kernel, overlay, record
from simcore.ogre.addons.engineering import work_fault
from simcore.ogre.addons.landings import is_craft
from simcore.ogre.rules.detachments import detachment_of, entry_of
from simcore.ogre.rules.groups import in_play, is_counter
from simcore.ogre.rules.hooks import uses
from simcore.ogre.rules.orders import order_move, order_squads, order_task
from simcore.ogre.rules.paths import is_mobile
from simcore.ogre.rules.reach import find_reach
from simcore.ogre.rules.riding import dismount_fault, riders_of
from simcore.ogre.rules.stacks import enemy_holds, is_enemy
from simcore.ogre.rules.weapons import full_second_speed, is_silenced, speed_of
from simcore.ogre.state.board import TRAVEL_POINT
from simcore.ogre.state.codes import Disabled, Sight, Step, StepRule, Task, Verb, Water
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.game import Game, Unit
from simcore.ogre.state.hooks import AddOn
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState

# What a craft gains or pays for a hex under lasers, in hexes of progress.
_WITH_OTHER_CRAFT = 1.5
_IN_SMOKE = 0.5
_NO_ROOM_FOR_ENGINEER = 9.0
_CONVERGING = 0.2  # for each hex from the objective, so that the fleet keeps together
_CLEARING = 100.0  # To go and clear an obstacle counts as covering so many craft.


@record
class Fleet(Record):
    """The units that these hooks move."""

    members: Annotated[Row[Bool], MAX_UNITS]  # The core leaves these alone.
    craft_count: I32
    craft: UnitList  # those at sea, as listed for each order


_as_fleet = overlay(Fleet)


@kernel
def fleet_of(mind: AgentState) -> Fleet:
    return _as_fleet(blackboard_of(mind).fleet)


@kernel
def _is_at_sea(setup: Setup, unit: Unit) -> bool:
    return unit.cargo != NOBODY and in_play(unit) and is_craft(setup, unit)


@kernel
def _list_craft(setup: Setup, game: Game, mind: AgentState) -> None:
    fleet = fleet_of(mind)
    fleet.craft_count = 0
    for index in range(game.sides[mind.side].first_unit, game.sides[mind.side].end_unit):
        if _is_at_sea(setup, game.units[index]):
            fleet.craft[fleet.craft_count] = index
            fleet.craft_count += 1


@kernel
def _is_swimming_engineer(setup: Setup, game: Game, index: int) -> bool:
    """Whether a unit is a counter of marine engineers that is not yet ashore."""
    unit = game.units[index]
    kind = setup.kinds[unit.kind]
    is_ashore = unit.hex != NOWHERE and setup.board.offshore[unit.hex] == 0
    is_skilled = kind.engineers > 0 and kind.water == Water.WADES
    return is_skilled and is_counter(game, index) and not is_ashore


@kernel
def _needs_smoke(setup: Setup, game: Game, side: int) -> bool:
    """Whether there are lasers to hide from, and smoke to hide in."""
    if not uses(setup, AddOn.SMOKE):
        return False
    for other in range(setup.side_count):
        if not is_enemy(setup, side, other):
            continue
        for index in range(game.sides[other].first_unit, game.sides[other].end_unit):
            unit = game.units[index]
            kind = setup.kinds[unit.kind]
            if kind.sight != Sight.ANY and unit.hex != NOWHERE and not is_silenced(kind, unit):
                return True
    return False


@kernel
def _can_set_out(unit: Unit) -> bool:
    is_fit = unit.disabled == Disabled.NO and not unit.pace.stopped
    return is_fit and unit.pace.points > 0 and not unit.pace.started


@kernel
def _is_open(setup: Setup, game: Game, counter: int, at: int) -> bool:
    unit = game.units[counter]
    is_clear = at == unit.hex or not enemy_holds(setup, game, unit.side, at)
    return is_clear and can_stop(setup, game, counter, at)


@kernel
def _craft_in(setup: Setup, game: Game, side: int, at: int, only_moved: bool) -> int:
    found = 0
    other = game.first_here[at]
    while other != NOBODY:
        unit = game.units[other]
        found += unit.side == side and _is_at_sea(setup, unit) and (unit.moved or not only_moved)
        other = unit.next_here
    return found


@kernel
def _is_under_guns(setup: Setup, game: Game, side: int, at: int) -> bool:
    """Whether an enemy could fire on a hex. Lasers do not count, since they have no spillover."""
    for other in range(setup.side_count):
        if not is_enemy(setup, side, other):
            continue
        for index in range(game.sides[other].first_unit, game.sides[other].end_unit):
            unit = game.units[index]
            kind = setup.kinds[unit.kind]
            reach = max(kind.range, kind.missile_range) + 1 + (kind.move if kind.is_hover else 0)
            if unit.hex != NOWHERE and setup.board.distance[at][unit.hex] <= reach:
                if kind.attack > 0 and kind.sight == Sight.ANY:
                    return True
    return False


@kernel
def _smoke_score(setup: Setup, game: Game, side: int, at: int, is_shelled: bool) -> float:
    """The gain from smoke and from other craft in a hex, so long as an engineer has room there."""
    score = 0.0
    if not is_shelled and _craft_in(setup, game, side, at, True) > 0:
        score += _WITH_OTHER_CRAFT
    if game.ground.smoke[at] > game.player_turn:
        score += _IN_SMOKE
    if GROUP * (_craft_in(setup, game, side, at, False) + 1) >= setup.rules.stack_load:
        score -= _NO_ROOM_FOR_ENGINEER
    return score


@kernel
def _order_sailing(setup: Setup, game: Game, mind: AgentState, index: int, stacks: bool) -> bool:
    craft = game.units[index]
    best = NOWHERE
    most = 0.0
    travel = way_ashore(setup, game, mind, craft)
    if craft.hex != NOWHERE and travel[craft.hex] == 0:
        return False
    reach = reach_of(mind)
    find_reach(setup, game, index, reach)
    is_shelled = craft.hex != NOWHERE and _is_under_guns(setup, game, mind.side, craft.hex)
    dispersal = weights_of(mind.weights).dispersal if is_shelled or not stacks else 0.0
    middle = place_of(setup, objective_of(mind))
    for k in range(reach.count):
        at = reach.hexes[k]
        if at == craft.hex or not _is_open(setup, game, index, at):
            continue
        crowd = _craft_in(setup, game, mind.side, at, False)
        score = -travel[at] / TRAVEL_POINT - dispersal * crowd
        if middle != NOWHERE:
            score -= _CONVERGING * setup.board.distance[middle][at]
        if stacks and travel[at] > 0:
            score += _smoke_score(setup, game, mind.side, at, is_shelled)
        is_gain = craft.hex == NOWHERE or travel[at] < travel[craft.hex] + is_shelled
        if is_gain and (best == NOWHERE or score > most):
            best = at
            most = score
    return best != NOWHERE and order_move(mind.order, reach, index, best, False)


@kernel
def _has_smoke_coming(setup: Setup, game: Game, engineer: int, at: int) -> bool:
    other = game.first_here[at]
    while other != NOBODY:
        unit = game.units[other]
        if (
            other != engineer
            and unit.side == game.side
            and _is_swimming_engineer(setup, game, other)
        ):
            if unit.moved or other < engineer:
                return True
        other = unit.next_here
    return game.ground.smoke[at] > game.player_turn


@kernel
def _bars_a_craft(setup: Setup, game: Game, mind: AgentState, at: int) -> bool:
    """Whether a hex is an obstacle, next to a craft that has no short way round it."""
    is_obstacle = setup.terrains[game.ground.terrain[at]].cleared != NOWHERE
    if not is_obstacle:
        return False
    fleet = fleet_of(mind)
    for k in range(fleet.craft_count):
        craft = game.units[fleet.craft[k]]
        if craft.hex != NOWHERE:
            is_beside = setup.board.distance[at][craft.hex] <= 1
            if is_beside and is_barred_from_shore(setup, game, mind, craft):
                return True
    return False


@kernel
def _nearest_craft(setup: Setup, game: Game, fleet: Fleet, at: int) -> int:
    nearest = MAX_SPAN
    for k in range(fleet.craft_count):
        craft = game.units[fleet.craft[k]]
        if craft.hex != NOWHERE:
            nearest = min(nearest, setup.board.distance[at][craft.hex])
    return nearest


@kernel
def _order_swim(setup: Setup, game: Game, mind: AgentState, index: int) -> bool:
    """Move engineers to clear an obstacle, or to where most craft lack smoke, or to keep up."""
    unit = game.units[index]
    best = NOWHERE
    most = 0.0
    if unit.hex != NOWHERE and _bars_a_craft(setup, game, mind, unit.hex):
        return False
    reach = reach_of(mind)
    find_reach(setup, game, index, reach)
    for k in range(reach.count):
        at = reach.hexes[k]
        if setup.board.offshore[at] > 0 and _is_open(setup, game, index, at):
            craft = _craft_in(setup, game, mind.side, at, False)
            score = -1.0 * (0 if craft else _nearest_craft(setup, game, fleet_of(mind), at))
            if not _has_smoke_coming(setup, game, index, at):
                score += 2 * (craft + 1)
            clearing = _CLEARING if _bars_a_craft(setup, game, mind, at) else 0.0
            score += clearing - setup.board.offshore[at] / 2
            if best == NOWHERE or score > most:
                best = at
                most = score
    moves = best != NOWHERE and best != unit.hex
    return moves and order_move(mind.order, reach, index, best, False)


@kernel
def _turns_to_land(setup: Setup, game: Game, mind: AgentState) -> float:
    """The mean turns to the shore, over the craft on the map; negative if there are none."""
    total = 0.0
    count = 0
    fleet = fleet_of(mind)
    for k in range(fleet.craft_count):
        craft = game.units[fleet.craft[k]]
        if craft.hex != NOWHERE and is_mobile(setup, craft):
            total += setup.board.offshore[craft.hex] / speed_of(setup, craft)
            count += 1
    return total / count if count else -1.0


@kernel
def _is_early(setup: Setup, game: Game, index: int, turns: float) -> bool:
    """Whether a counter that may wait off the map would reach land in fewer than so many turns."""
    unit = game.units[index]
    entry = entry_of(setup, game, index)
    kind = setup.kinds[unit.kind]
    if unit.hex != NOWHERE or entry == NOWHERE or not detachment_of(setup, index).may_wait:
        return False
    at = setup.regions[entry].middle
    cost = max(1, setup.modes[kind.mode].step[game.ground.terrain[at]] & StepRule.COST)
    speed = max(1, speed_of(setup, unit) // cost) + full_second_speed(setup, unit)
    return setup.board.offshore[at] / speed < turns


@kernel
def _mark_members(setup: Setup, game: Game, mind: AgentState) -> None:
    """Mark the units that the side's ordinary moves are to leave alone."""
    turns = _turns_to_land(setup, game, mind)
    side = setup.sides[mind.side]
    lead = weights_of(mind.weights).head_start
    is_pressed = game.turn - game.last_action > 1
    for index in range(side.first_unit, side.end_unit):
        unit = game.units[index]
        is_wanted = _is_swimming_engineer(setup, game, index) and unit.hex != NOWHERE
        is_early = turns >= 0 and _is_early(setup, game, index, turns - lead)
        waits = is_early and not follows(setup, game, mind, Doctrine.ESCORTED_FLEET)
        is_held = waits or (turns >= 0 and is_wanted)
        # An empty craft does not sail with the fleet, but it must enter like any other unit.
        sails = is_craft(setup, unit) and (unit.cargo != NOBODY or unit.hex != NOWHERE)
        fleet_of(mind).members[index] = sails or (is_held and not is_pressed)


@kernel
def _order_unloading(setup: Setup, game: Game, mind: AgentState, craft: Unit) -> bool:
    """Land one of a craft's loads. Squads that can find no beach swim."""
    cargo = craft.cargo
    riders = riders_of(game, craft)
    while cargo != NOBODY:
        if may_land(setup, game, cargo) and order_best_landing(setup, game, mind, cargo):
            return True
        cargo = game.units[cargo].next_cargo
    if riders == NOBODY or not is_barred_from_shore(setup, game, mind, craft):
        return False
    order_squads(game, mind.order, Verb.DISMOUNT, riders, NOBODY)
    return dismount_fault(setup, game, mind.order) == Fault.NONE


@kernel
def _hexes_offshore(setup: Setup, craft: Unit) -> int:
    return MAX_SPAN if craft.hex == NOWHERE else min(MAX_SPAN, setup.board.offshore[craft.hex])


@kernel
def _order_movement(setup: Setup, game: Game, mind: AgentState) -> bool:
    """Move the fleet: those that can land, then craft from the foremost back, then engineers."""
    side = setup.sides[mind.side]
    fleet = fleet_of(mind)
    needs_smoke = _needs_smoke(setup, game, mind.side)
    stacks = needs_smoke and not follows(setup, game, mind, Doctrine.DISPERSED_FLEET)
    nearest = MAX_SPAN
    farthest = -1
    for k in range(fleet.craft_count):
        craft = game.units[fleet.craft[k]]
        if not craft.moved:
            hexes = _hexes_offshore(setup, craft)
            if hexes <= 2 and _order_unloading(setup, game, mind, craft):
                return True
            nearest = min(nearest, hexes)
            farthest = max(farthest, hexes)
    for hexes in range(nearest, farthest + 1):
        for k in range(fleet.craft_count):
            craft = game.units[fleet.craft[k]]
            if _can_set_out(craft) and _hexes_offshore(setup, craft) == hexes:
                if _order_sailing(setup, game, mind, fleet.craft[k], stacks):
                    return True
    if _turns_to_land(setup, game, mind) < 0:
        return False
    for index in range(side.first_unit, side.end_unit):
        unit = game.units[index]
        if _is_swimming_engineer(setup, game, index) and _can_set_out(unit):
            if needs_smoke and unit.squads > 1:
                return order_task(mind.order, Verb.REGROUP, unit.next_squad, NOBODY)
            if _order_swim(setup, game, mind, index):
                return True
    return False


@kernel
def _order_clearing(setup: Setup, game: Game, mind: AgentState) -> bool:
    """Set engineers to work on an obstacle that bars a craft."""
    for index in range(game.sides[mind.side].first_unit, game.sides[mind.side].end_unit):
        at = game.units[index].hex
        if (
            at != NOWHERE
            and _is_swimming_engineer(setup, game, index)
            and _bars_a_craft(setup, game, mind, at)
        ):
            order_squads(game, mind.order, Verb.WORK, index, NOBODY)
            mind.order.part = Task.CLEAR_OBSTACLE
            if work_fault(setup, game, mind.order) == Fault.NONE:
                return True
    return False


@kernel
def order_fleet(setup: Setup, game: Game, mind: AgentState) -> bool:
    """Write the fleet's next order. When there is none, mark its members for the core."""
    _list_craft(setup, game, mind)
    if game.step != Step.SECOND_MOVE and fleet_of(mind).craft_count > 0:
        choose_objective(setup, game, mind)
        reset_reach(setup, mind, reach_of(mind))
        if game.step == Step.MOVEMENT and _order_movement(setup, game, mind):
            return True
        if game.step == Step.FIRE and _order_clearing(setup, game, mind):
            return True
    _mark_members(setup, game, mind)
    return False
