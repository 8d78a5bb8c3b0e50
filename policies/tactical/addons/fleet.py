"""Brings a fleet of landing craft across the water.

Against lasers the craft sail in full stacks, and marine engineers swim with them to lay smoke.
Faster units wait off the map, so that all arrive together.
"""

from policies.features.hexes import can_stop, reset_reach
from policies.features.objective import find_objective, place_of
from policies.orders.placing import is_by_land
from policies.tactical.addons.beaches import is_barred_from_shore, order_best_landing, way_ashore
from policies.tactical.core.blackboard import notes_of
from policies.tactical.core.weights import weights_of
from simcore.constants.limits import GROUP, MAX_SPAN, NOBODY, NOWHERE
from simcore.jit import kernel
from simcore.ogre.addons.engineering import work_fault
from simcore.ogre.addons.landings import is_craft
from simcore.ogre.rules.detachments import detachment_of, entry_of
from simcore.ogre.rules.groups import in_play, is_counter
from simcore.ogre.rules.hooks import uses
from simcore.ogre.rules.ogres import speed_of
from simcore.ogre.rules.orders import order_move, order_squads, order_task
from simcore.ogre.rules.paths import is_mobile
from simcore.ogre.rules.reach import find_reach
from simcore.ogre.rules.riding import dismount_fault, riders_of
from simcore.ogre.rules.stacks import enemy_holds, is_enemy
from simcore.ogre.rules.weapons import is_silenced
from simcore.ogre.state.board import TRAVEL_POINT
from simcore.ogre.state.codes import Disabled, Sight, Step, StepRule, Task, Verb, Water
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.game import Game, Unit
from simcore.ogre.state.hooks import AddOn
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState

_COMPANY, _SMOKED, _NO_BERTH = 1.5, 0.5, 9.0  # in hexes of progress, under lasers
_CONVERGING = 0.2  # for each hex from the middle of the land, so that the fleet keeps together
_CLEARING = 100.0  # to go and clear an obstacle counts as covering so many craft


@kernel
def _is_at_sea(setup: Setup, unit: Unit) -> bool:
    return unit.cargo != NOBODY and in_play(unit) and is_craft(setup, unit)


@kernel
def _is_sapper(setup: Setup, game: Game, index: int) -> bool:
    """A marine engineer that is not yet ashore."""
    unit, kind = game.units[index], setup.kinds[game.units[index].kind]
    is_ashore = unit.hex != NOWHERE and setup.board.offshore[unit.hex] == 0
    is_skilled = kind.engineers > 0 and kind.water == Water.WADES
    return is_skilled and is_counter(game, index) and not is_ashore


@kernel
def _is_screened(setup: Setup, game: Game, side: int) -> bool:
    """Whether there are lasers to hide from, and smoke to hide in."""
    for index in range(setup.unit_count if uses(setup, AddOn.SMOKE) else 0):
        unit, kind = game.units[index], setup.kinds[game.units[index].kind]
        if kind.sight != Sight.ANY and unit.hex != NOWHERE and not is_silenced(kind, unit):
            if is_enemy(setup, side, unit.side):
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
    found, other = 0, game.first_here[at]
    while other != NOBODY:
        unit = game.units[other]
        found += unit.side == side and _is_at_sea(setup, unit) and (unit.moved or not only_moved)
        other = unit.next_here
    return found


@kernel
def _is_under_guns(setup: Setup, game: Game, side: int, at: int) -> bool:
    """Lasers aside, which have no spillover."""
    for index in range(setup.unit_count):
        unit, kind = game.units[index], setup.kinds[game.units[index].kind]
        if unit.hex != NOWHERE and kind.sight == Sight.ANY and is_enemy(setup, side, unit.side):
            reach = max(kind.range, kind.missile_range) + 1 + kind.move * kind.is_hover
            if kind.attack > 0 and setup.board.distance[at][unit.hex] <= reach:
                return True
    return False


@kernel
def _smoke_score(setup: Setup, game: Game, side: int, at: int, is_shelled: bool) -> float:
    """A hex is best shared with other craft, so long as it has room for an engineer."""
    berths = _craft_in(setup, game, side, at, False) + 1
    score = _COMPANY * (_craft_in(setup, game, side, at, True) > 0 and not is_shelled)
    score += _SMOKED * (game.ground.smoke[at] > game.player_turn)
    return score - _NO_BERTH * (GROUP * berths >= setup.rules.stack_load)


@kernel
def _order_sailing(
    setup: Setup, game: Game, mind: AgentState, index: int, is_screened: bool
) -> bool:
    notes, craft, best, most = notes_of(mind), game.units[index], NOWHERE, 0.0
    reach, travel = notes.reach, way_ashore(setup, game, mind, craft)
    if craft.hex != NOWHERE and travel[craft.hex] == 0:
        return False
    find_reach(setup, game, index, reach)
    is_shelled = craft.hex != NOWHERE and _is_under_guns(setup, game, mind.side, craft.hex)
    dispersal = weights_of(mind.weights).dispersal * (is_shelled or not is_screened)
    middle = place_of(setup, notes.objective)
    for k in range(reach.count):
        at = reach.hexes[k]
        if at == craft.hex or not _is_open(setup, game, index, at):
            continue
        crowd = _craft_in(setup, game, mind.side, at, False)
        score = -travel[at] / TRAVEL_POINT - dispersal * crowd
        score -= 0.0 if middle == NOWHERE else _CONVERGING * setup.board.distance[middle][at]
        if is_screened and travel[at] > 0:
            score += _smoke_score(setup, game, mind.side, at, is_shelled)
        is_gain = craft.hex == NOWHERE or travel[at] < travel[craft.hex] + is_shelled
        if is_gain and (best == NOWHERE or score > most):
            best, most = at, score
    return best != NOWHERE and order_move(mind.order, reach, index, best, False)


@kernel
def _has_smoke_coming(setup: Setup, game: Game, sapper: int, at: int) -> bool:
    other = game.first_here[at]
    while other != NOBODY:
        unit = game.units[other]
        if other != sapper and unit.side == game.side and _is_sapper(setup, game, other):
            if unit.moved or other < sapper:
                return True
        other = unit.next_here
    return game.ground.smoke[at] > game.player_turn


@kernel
def _bars_a_craft(setup: Setup, game: Game, mind: AgentState, at: int) -> bool:
    """An obstacle, next to a craft that has no short way round it."""
    is_obstacle = setup.terrains[game.ground.terrain[at]].cleared != NOWHERE
    side = setup.sides[mind.side]
    for index in range(side.first_unit, side.end_unit if is_obstacle else 0):
        craft = game.units[index]
        if _is_at_sea(setup, craft) and craft.hex != NOWHERE:
            is_beside = setup.board.distance[at][craft.hex] <= 1
            if is_beside and is_barred_from_shore(setup, game, mind, craft):
                return True
    return False


@kernel
def _nearest_craft(setup: Setup, game: Game, side: int, at: int) -> int:
    nearest = MAX_SPAN
    for index in range(game.sides[side].first_unit, game.sides[side].end_unit):
        craft = game.units[index]
        if craft.hex != NOWHERE and _is_at_sea(setup, craft):
            nearest = min(nearest, setup.board.distance[at][craft.hex])
    return nearest


@kernel
def _order_sapping(setup: Setup, game: Game, mind: AgentState, index: int) -> bool:
    """Stay to clear an obstacle, or go where most craft lack smoke; else keep up with them."""
    reach, unit, best, most = notes_of(mind).reach, game.units[index], NOWHERE, 0.0
    if unit.hex != NOWHERE and _bars_a_craft(setup, game, mind, unit.hex):
        return False
    find_reach(setup, game, index, reach)
    for k in range(reach.count):
        at = reach.hexes[k]
        if setup.board.offshore[at] > 0 and _is_open(setup, game, index, at):
            bare = _craft_in(setup, game, mind.side, at, False)
            score = -1.0 * (0 if bare else _nearest_craft(setup, game, mind.side, at))
            score += 2 * (bare + 1) * (not _has_smoke_coming(setup, game, index, at))
            score += _CLEARING * _bars_a_craft(setup, game, mind, at) - setup.board.offshore[at] / 2
            best, most = (at, score) if best == NOWHERE or score > most else (best, most)
    moves = best != NOWHERE and best != unit.hex
    return moves and order_move(mind.order, reach, index, best, False)


@kernel
def _turns_to_land(setup: Setup, game: Game, mind: AgentState) -> float:
    """The mean over the craft on the map; negative if there are none."""
    total, count = 0.0, 0
    for index in range(game.sides[mind.side].first_unit, game.sides[mind.side].end_unit):
        craft = game.units[index]
        if craft.hex != NOWHERE and _is_at_sea(setup, craft) and is_mobile(setup, craft):
            total += setup.board.offshore[craft.hex] / speed_of(setup, craft)
            count += 1
    return total / count if count else -1.0


@kernel
def _is_early(setup: Setup, game: Game, index: int, turns: float) -> bool:
    """Whether a counter that may wait off the map would reach land in fewer than so many turns."""
    unit, entry = game.units[index], entry_of(setup, game, index)
    kind = setup.kinds[unit.kind]
    if unit.hex != NOWHERE or entry == NOWHERE or not detachment_of(setup, index).may_wait:
        return False
    at = setup.regions[entry].middle
    cost = max(1, setup.modes[kind.mode].step[game.ground.terrain[at]] & StepRule.COST)
    speed = max(1, speed_of(setup, unit) // cost) + kind.second_move
    return setup.board.offshore[at] / speed < turns


@kernel
def _claim(setup: Setup, game: Game, mind: AgentState) -> None:
    """Mark the units that the side's ordinary moves are to leave alone."""
    turns, side = _turns_to_land(setup, game, mind), setup.sides[mind.side]
    lead = weights_of(mind.weights).head_start
    is_pressed = game.turn - game.last_action > 1
    for index in range(side.first_unit, side.end_unit):
        unit = game.units[index]
        is_wanted = _is_sapper(setup, game, index) and unit.hex != NOWHERE
        is_held = turns >= 0 and (is_wanted or _is_early(setup, game, index, turns - lead))
        # An empty craft does not sail with the fleet, but it must enter like any other unit.
        sails = is_craft(setup, unit) and (unit.cargo != NOBODY or unit.hex != NOWHERE)
        notes_of(mind).in_fleet[index] = sails or (is_held and not is_pressed)


@kernel
def _order_unloading(setup: Setup, game: Game, mind: AgentState, craft: Unit) -> bool:
    """Squads that can find no beach swim."""
    cargo, riders = craft.cargo, riders_of(game, craft)
    while cargo != NOBODY:
        if is_by_land(setup, game, cargo) and order_best_landing(setup, game, mind, cargo):
            return True
        cargo = game.units[cargo].next_cargo
    if riders == NOBODY or not is_barred_from_shore(setup, game, mind, craft):
        return False
    order_squads(game, mind.order, Verb.DISMOUNT, riders, NOBODY)
    return dismount_fault(setup, game, mind.order) == Fault.NONE


@kernel
def _rank(setup: Setup, craft: Unit) -> int:
    return MAX_SPAN if craft.hex == NOWHERE else min(MAX_SPAN, setup.board.offshore[craft.hex])


@kernel
def _order_movement(setup: Setup, game: Game, mind: AgentState) -> bool:
    """First those that can land, then the craft from the foremost back, then the sappers."""
    side, is_screened = setup.sides[mind.side], _is_screened(setup, game, mind.side)
    nearest, farthest = MAX_SPAN, -1
    for index in range(side.first_unit, side.end_unit):
        craft = game.units[index]
        if _is_at_sea(setup, craft) and not craft.moved:
            rank = _rank(setup, craft)
            if rank <= 2 and _order_unloading(setup, game, mind, craft):
                return True
            nearest, farthest = min(nearest, rank), max(farthest, rank)
    for rank in range(nearest, farthest + 1):
        for index in range(side.first_unit, side.end_unit):
            craft = game.units[index]
            if _is_at_sea(setup, craft) and _can_set_out(craft) and _rank(setup, craft) == rank:
                if _order_sailing(setup, game, mind, index, is_screened):
                    return True
    is_needed = _turns_to_land(setup, game, mind) >= 0
    for index in range(side.first_unit, side.end_unit if is_needed else 0):
        unit = game.units[index]
        if _is_sapper(setup, game, index) and _can_set_out(unit):
            if is_screened and unit.squads > 1:
                return order_task(mind.order, Verb.REGROUP, unit.next_squad, NOBODY)
            if _order_sapping(setup, game, mind, index):
                return True
    return False


@kernel
def _order_clearing(setup: Setup, game: Game, mind: AgentState) -> bool:
    """Set sappers to work on an obstacle that bars a craft."""
    for index in range(game.sides[mind.side].first_unit, game.sides[mind.side].end_unit):
        at = game.units[index].hex
        if (
            at != NOWHERE
            and _is_sapper(setup, game, index)
            and _bars_a_craft(setup, game, mind, at)
        ):
            order_squads(game, mind.order, Verb.WORK, index, NOBODY)
            mind.order.part = Task.CLEAR_OBSTACLE
            if work_fault(setup, game, mind.order) == Fault.NONE:
                return True
    return False


@kernel
def order_fleet(setup: Setup, game: Game, mind: AgentState) -> bool:
    """When it has no more orders, it has marked its units in the notes."""
    if game.step != Step.SECOND_MOVE and setup.sides[mind.side].most_carried > 0:
        find_objective(setup, game, mind.side, notes_of(mind).objective)
        reset_reach(setup, mind, notes_of(mind).reach)
        if game.step == Step.MOVEMENT and _order_movement(setup, game, mind):
            return True
        if game.step == Step.FIRE and _order_clearing(setup, game, mind):
            return True
    _claim(setup, game, mind)
    return False
