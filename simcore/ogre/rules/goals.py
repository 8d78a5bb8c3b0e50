"""How the sides stand with their goals."""

from simcore.constants.codes import Status
from simcore.constants.limits import NOBODY, NOWHERE
from simcore.core.programs import Goal
from simcore.jit import kernel
from simcore.ogre.rules.groups import (
    in_play,
    is_combat_unit,
    is_counter,
    is_fighter,
    may_be_fighter,
)
from simcore.ogre.rules.paths import will_move_again
from simcore.ogre.rules.water import is_swimming_or_submerged
from simcore.ogre.rules.weapons import firepower, working_weapons
from simcore.ogre.state.board import NO_WAY
from simcore.ogre.state.codes import WEAPONS, Aim, Breakdown, Category, Step, Weapon
from simcore.ogre.state.game import Game, Unit
from simcore.ogre.state.setup import Setup

FAR = 32_767


@kernel
def has_targets_left(setup: Setup, game: Game, side: int) -> bool:
    """Whether anything that a side is meant to destroy still stands."""
    for k in range(setup.sides[side].goal_count):
        goal = setup.sides[side].goals[k]
        if goal.aim == Aim.DESTROY and in_play(game.units[goal.subject]):
            return True
    return False


@kernel
def has_destroyed_all(setup: Setup, game: Game, side: int) -> bool:
    """Whether a side had something to destroy, and all of it has fallen."""
    targets, fallen = 0, 0
    for k in range(setup.sides[side].goal_count):
        goal = setup.sides[side].goals[k]
        if goal.aim == Aim.DESTROY:
            targets += 1
            fallen += game.units[goal.subject].status == Status.DESTROYED
    return targets > 0 and fallen == targets


@kernel
def _nearest_of_side(setup: Setup, game: Game, side: int, mode: int, at: int) -> int:
    nearest = FAR
    for index in range(game.sides[side].first_unit, game.sides[side].end_unit):
        other = game.units[index]
        if other.status == Status.ON_MAP and may_be_fighter(other):
            nearest = min(nearest, setup.modes[mode].travel[other.hex][at])
    return nearest


@kernel
def travel_to(setup: Setup, game: Game, goal: Goal, unit: Unit) -> int:
    """How far a unit on the map is from a goal; FAR for one that is gone, or is no place."""
    mode = setup.kinds[unit.kind].mode
    if goal.aim >= Aim.HOLD:
        region = game.sides[unit.side].far_side if goal.subject == NOWHERE else goal.subject
        return FAR if region == NOWHERE else setup.regions[region].travel[mode][unit.hex]
    if goal.aim == Aim.KILL:
        return _nearest_of_side(setup, game, goal.subject, mode, unit.hex)
    if goal.aim == Aim.DESTROY and game.units[goal.subject].hex != NOWHERE:
        return setup.modes[mode].travel[game.units[goal.subject].hex][unit.hex]
    return FAR


@kernel
def _is_for(setup: Setup, goal: Goal, index: int) -> bool:
    return goal.aim != Aim.ESCORT or setup.pieces[index].escorted


@kernel
def record_progress(setup: Setup, game: Game) -> None:
    """Record how near the playing side has come to each goal. Writes to `game`.

    Coming nearer than ever before keeps a game from stalling. At set-up it records where every unit
    starts, so that a first move away is no progress.
    """
    side, state = setup.sides[game.side], game.sides[game.side]
    if game.turn < side.escape.first:  # it is waiting for its way out to open
        game.last_action = game.turn
    for k in range(side.goal_count):
        if side.goals[k].aim == Aim.GUARD or side.goals[k].aim == Aim.EXPAND:
            continue
        for index in range(state.first_unit, state.end_unit):
            unit = game.units[index]
            placed = unit.moved or game.step == Step.SET_UP
            placed = placed and _is_for(setup, side.goals[k], index)
            if placed and unit.status == Status.ON_MAP and is_counter(game, index):
                travel = travel_to(setup, game, side.goals[k], unit)
                if travel < state.nearest[k]:
                    state.nearest[k] = travel
                    game.last_action = game.turn


@kernel
def _total_travel(setup: Setup, game: Game, k: int) -> int:
    """The travel of all the playing side's units to its `k`th goal, or to its way out."""
    side = setup.sides[game.side]
    state = game.sides[game.side]
    total = 0
    for index in range(state.first_unit, state.end_unit):
        unit = game.units[index]
        if unit.status != Status.ON_MAP or not is_fighter(unit):
            continue
        if k < side.goal_count and _is_for(setup, side.goals[k], index):
            total += travel_to(setup, game, side.goals[k], unit)
        elif k == side.goal_count and side.escape.region != NOWHERE:
            total += setup.regions[side.escape.region].travel[setup.kinds[unit.kind].mode][unit.hex]
    return total


@kernel
def record_approach(setup: Setup, game: Game) -> None:
    """Record whether the playing side is making headway in a lull. Writes to `game`.

    A side that closes on a goal, or waits for an exit to open, is not stalling. This counts its
    slow units too, after the first has arrived.
    """
    side, state = setup.sides[game.side], game.sides[game.side]
    if game.turn == game.last_action:
        return
    for k in range(side.exit_count):
        if game.turn < side.exits[k].first:
            game.last_progress = game.turn
    counted = 0
    for index in range(state.first_unit, state.end_unit):
        counted += game.units[index].status == Status.ON_MAP and is_fighter(game.units[index])
    is_new_lull = state.quiet_since != game.last_action or state.units_counted != counted
    state.quiet_since = game.last_action
    state.units_counted = counted
    for k in range(side.goal_count + 1):
        total = _total_travel(setup, game, k)
        if not is_new_lull and total < state.least_travel[k]:
            game.last_progress = game.turn
        state.least_travel[k] = total if is_new_lull else min(total, state.least_travel[k])


@kernel
def _has_pack(setup: Setup, game: Game, side: int) -> bool:
    for index in range(game.sides[side].first_unit, game.sides[side].end_unit):
        unit = game.units[index]
        if unit.category == Category.PACK and unit.status == Status.ON_MAP:
            return True
    return False


@kernel
def _can_get_a_shot(setup: Setup, game: Game, unit: Unit, target: int) -> bool:
    kind, distance = setup.kinds[unit.kind], setup.board.distance[target]
    reach = kind.range if firepower(setup, unit) > 0 else -1
    if unit.loaded or (kind.missile_attack > 0 and _has_pack(setup, game, unit.side)):
        reach = max(reach, kind.missile_range)
    if unit.category == Category.OGRE:
        reach = 0 if will_move_again(setup, unit) else -1
        if not unit.breakdowns & Breakdown.GUNS:
            for weapon in range(Weapon.MAIN, WEAPONS):
                reach = max(
                    reach, kind.arms[weapon].range if working_weapons(unit, weapon) > 0 else -1
                )
    if kind.becomes != NOBODY or unit.armament.parts[Weapon.CRUISE] > 0:
        return True
    if unit.carrier != NOBODY:
        return reach >= 0
    if not will_move_again(setup, unit):
        return distance[unit.hex] <= reach
    for at in range(setup.board.hexes):
        in_range = distance[at] <= reach and not is_swimming_or_submerged(setup, game, unit, at)
        if in_range and setup.modes[kind.mode].travel[at][unit.hex] < NO_WAY:
            return True
    return False


@kernel
def _is_coming(game: Game, goal: Goal) -> bool:
    return game.units[goal.subject].hex == NOWHERE


@kernel
def _can_serve(setup: Setup, game: Game, goal: Goal, unit: Unit) -> bool:
    if unit.status != Status.ON_MAP or (goal.aim == Aim.DESTROY and _is_coming(game, goal)):
        return True
    if setup.kinds[unit.kind].air.low > 0:
        return goal.aim >= Aim.EXIT or (goal.aim == Aim.DESTROY and firepower(setup, unit) > 0)
    if goal.aim == Aim.DESTROY:
        return _can_get_a_shot(setup, game, unit, game.units[goal.subject].hex)
    is_ferried = unit.carrier != NOBODY and setup.kinds[game.units[unit.carrier].kind].ferries > 0
    has_way = is_ferried or travel_to(setup, game, goal, unit) < NO_WAY
    return has_way and will_move_again(setup, unit)


@kernel
def is_goal_open(setup: Setup, game: Game, side: int, goal: Goal) -> bool:
    """Whether a goal of a side that is left alone is neither met nor out of reach."""
    if Aim.GUARD <= goal.aim <= Aim.EXPAND:
        return False
    if goal.aim == Aim.DESTROY and not in_play(game.units[goal.subject]):
        return False
    if goal.aim >= Aim.EXIT and game.turn > setup.sides[side].escape.last:
        return False
    if holder_of(setup, game, side, goal) != NOBODY:
        return False
    for index in range(game.sides[side].first_unit, game.sides[side].end_unit):
        unit = game.units[index]
        is_able = in_play(unit) and is_combat_unit(setup, unit) and _is_for(setup, goal, index)
        if is_able and _can_serve(setup, game, goal, unit):
            return True
    return False


@kernel
def holder_of(setup: Setup, game: Game, side: int, goal: Goal) -> int:
    """One of a side's squads, vehicles or Ogres in the region of a `hold` goal, or NOBODY."""
    own = setup.sides[side]
    if goal.aim != Aim.HOLD:
        return NOBODY
    for index in range(own.first_unit, own.end_unit):
        unit = game.units[index]
        if unit.hex != NOWHERE and is_fighter(unit) and setup.regions[goal.subject].holds[unit.hex]:
            return index
    return NOBODY
