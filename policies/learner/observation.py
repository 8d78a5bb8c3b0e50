"""The network's inputs for the position as a whole.

They are totals and means of what a side can see, each scaled to about 1. None depends on the order
of units or sides in the file.
"""

import math
from enum import auto

from policies.features.influence import (
    PRESENCE_HEXES,
    add_attack,
    add_presence,
    clear_influence,
    clear_map,
)
from policies.features.objective import find_objective, place_of, travel_map, turn_to_goal
from policies.features.strength import branch_of, fighting_worth, ogre_strength, unit_strength
from policies.features.victory import last_turn, level_after
from policies.learner.choosing import record_position
from policies.learner.network import Role, Vector, clear
from policies.learner.tallies import read_tallies
from policies.learner.workspace import (
    THEM,
    US,
    Team,
    Workspace,
    memory_of,
    workspace_of,
)
from policies.tactical.core.blackboard import blackboard_of
from simcore.constants.codes import Status
from simcore.constants.limits import NOBODY, NOWHERE
from simcore.core.board import Board
from simcore.jit import Code, kernel
from simcore.ogre.rules.groups import in_play
from simcore.ogre.rules.stacks import is_enemy
from simcore.ogre.rules.weapons import firepower, longest_range, speed_of
from simcore.ogre.state.board import TRAVEL_POINT
from simcore.ogre.state.codes import Category, Disabled, Step, Weapon
from simcore.ogre.state.events import Event
from simcore.ogre.state.game import Game, Unit
from simcore.ogre.state.kinds import Kind
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState

FARTHEST_TRAVEL = 40  # MP
_OVERALL = 2  # the part of the inputs that follows those of the two teams
_OGRE_DEFENSE = 8  # what stands for an Ogre's defence, when its exposure is judged
_STEP_COST = 6  # in `work`, for each unit in the game


class Force(Code):
    """The inputs for one team. Strengths are shares of the mean team's starting strength."""

    BY_ROLE = 0  # the strength in play, for each `Role` up to OGRE
    STRENGTH = Role.OGRE + 1
    LOST = auto()
    ESCAPED = auto()
    OFF_MAP = auto()
    DISABLED = auto()
    EXPOSED = auto()  # the strength that the other team's fire could take
    ARRIVED = auto()  # the strength within three MP of its goal
    MISSILES = auto()  # the strength of those that squads and crawlers have
    # These four are means over its Ogres.
    TREADS = auto()
    GUNS = auto()
    OGRE_MISSILES = auto()
    SPEED = auto()
    # These are means over its strength on the map.
    TO_GOAL = auto()
    TO_ENEMY_GOAL = auto()
    TO_ENEMY = auto()
    COVER = auto()
    SPREAD = auto()
    EAST = auto()
    SOUTH = auto()
    NEAREST_TO_GOAL = auto()
    NAMED_DAMAGE = auto()  # the mean share that its named units have lost
    NAMED_LOST = auto()
    ESCORTED_LOST = auto()
    ESCORTED_OUT = auto()
    TURNS_HELD = auto()
    COUNTERS = auto()


class Overall(Code):
    """The inputs that belong to neither team."""

    BIAS = 0
    TURN = auto()
    FIRST_TURN = auto()
    TURNS_LEFT = auto()
    LAST_TURNS = auto()
    LULL = auto()
    SET_UP = auto()
    FIRE = auto()
    SECOND_MOVE = auto()
    OUT_OF_TURN = auto()
    MOVES_FIRST = auto()
    ODDS = auto()
    GAP = auto()  # between the middles of the two forces
    WINS_BY_WAITING = auto()
    RANK_BY_WAITING = auto()
    WITHDRAWS = auto()
    EARLY_TURN = 16  # a flag for each of turns 2 to 5
    POSTURE = 20  # a flag for each
    TALLIES = 25  # from here to the end, as `read_tallies` fills them


@kernel
def east_of(board: Board, at: int) -> float:
    """A hex's place from -1 at the west edge to 1 at the east."""
    return 2 * at / board.hexes - 1


@kernel
def south_of(board: Board, at: int) -> float:
    """A hex's place from about -1 at the north edge to 1 at the south."""
    return board.height[at] / board.tallest - 1


@kernel
def _role_of(kind: Kind) -> int:
    if kind.category == Category.OGRE:
        return Role.OGRE
    if kind.category == Category.BUILDING and kind.attack == 0:
        return Role.BUILDING
    return Role.UNARMED if kind.attack == 0 and kind.becomes == NOBODY else branch_of(kind)


@kernel
def _learn_kinds(setup: Setup, workspace: Workspace) -> None:
    workspace.knows_kinds = True
    for k in range(setup.kind_count):
        workspace.values[k] = max(1.0, fighting_worth(setup.kinds[k]))
        workspace.roles[k] = _role_of(setup.kinds[k])


@kernel
def team_of(setup: Setup, mind: AgentState, side: int) -> int:
    """`US` for the side and its allies, and `THEM` for any enemy."""
    return THEM if is_enemy(setup, mind.side, side) else US


@kernel
def _takes_part(unit: Unit) -> bool:
    return unit.category != Category.WORKS and unit.status < Status.USED_UP


@kernel
def travel_to_goal(setup: Setup, team: Team, unit: Unit) -> float:
    """The MP from a unit on the map to a team's objective; 0 if that has no place."""
    if team.goal == NOWHERE:
        return 0.0
    travel = travel_map(setup, team.objective, setup.kinds[unit.kind].mode)[unit.hex]
    return min(travel / TRAVEL_POINT, FARTHEST_TRAVEL)


@kernel
def cover_of(setup: Setup, unit: Unit) -> int:
    """What the printed terrain of a unit's hex multiplies its defence by."""
    on_foot = unit.category == Category.INFANTRY
    return max(1, (setup.board.infantry_cover if on_foot else setup.board.cover)[unit.hex])


@kernel
def exposure(setup: Setup, game: Game, unit: Unit, enemy: Team) -> float:
    """From 0 to 1, how much of the enemy's fire could reach a unit, against its defence."""
    defense = setup.kinds[unit.kind].defense * game.units[unit.leader].squads
    if unit.category == Category.OGRE:
        defense = _OGRE_DEFENSE
    attack = enemy.influence.attack[unit.hex]
    return attack / (attack + 1 + 2 * defense * cover_of(setup, unit))


@kernel
def _add_influence(setup: Setup, game: Game, workspace: Workspace, unit: Unit, team: Team) -> None:
    kind = setup.kinds[unit.kind]
    influence = team.influence
    strength = unit_strength(setup, workspace.values, unit) * unit.squads
    presence = influence.foot if unit.category == Category.INFANTRY else influence.armor
    add_presence(setup.board, unit.hex, PRESENCE_HEXES, int(strength), presence)
    attack = firepower(setup, unit) * unit.squads
    if attack > 0:
        radius = longest_range(setup, unit) if kind.is_multi_weapon else kind.range
        if game.step != Step.FIRE or unit.side != game.side:
            radius += speed_of(setup, unit)
        add_attack(
            setup.board, unit.hex, radius, attack * (unit.disabled == Disabled.NO), influence
        )


@kernel
def _add_ogre(setup: Setup, ogre: Unit, force: Vector) -> None:
    kind = setup.kinds[ogre.kind]
    parts = ogre.armament.parts
    force[Force.TREADS] += ogre.stock / max(1, kind.treads)
    force[Force.GUNS] += (4 * parts[Weapon.MAIN] + 3 * parts[Weapon.SECONDARY]) / 16
    force[Force.OGRE_MISSILES] += math.sqrt(parts[Weapon.EXTERNAL] + ogre.armament.magazine) / 2
    force[Force.SPEED] += speed_of(setup, ogre) / 3


@kernel
def _add_fighter(setup: Setup, workspace: Workspace, unit: Unit, force: Vector) -> None:
    """Add a squad, vehicle or Ogre to the strengths, wherever it is."""
    kind = setup.kinds[unit.kind]
    whole = workspace.values[unit.kind]
    if unit.category == Category.OGRE:
        whole = ogre_strength(kind.treads, kind.attack)
    if unit.status >= Status.DESTROYED:
        force[Force.LOST] += whole
        return
    strength = unit_strength(setup, workspace.values, unit)
    force[Force.LOST] += max(0.0, whole - strength)
    if not in_play(unit):
        force[Force.ESCAPED] += strength
        return
    force[Force.STRENGTH] += strength
    force[Force.BY_ROLE + min(workspace.roles[unit.kind], Role.OGRE)] += strength
    force[Force.OFF_MAP] += strength * (unit.hex == NOWHERE)
    force[Force.DISABLED] += 2 * strength * (unit.disabled != Disabled.NO)
    force[Force.MISSILES] += 2 * strength * (unit.loaded or kind.becomes != NOBODY)
    if unit.category == Category.OGRE:
        _add_ogre(setup, unit, force)


@kernel
def _count_team(setup: Setup, game: Game, mind: AgentState, which: int) -> None:
    """Fill the inputs that need no map, with strengths not yet scaled, and map the influence."""
    workspace = workspace_of(mind)
    team = workspace.teams[which]
    force = workspace.position[which]
    clear(force)
    clear_influence(setup.board, team.influence)
    ogres = named = escorted = counters = 0
    for side in range(setup.side_count):
        if team_of(setup, mind, side) != which:
            continue
        force[Force.TURNS_HELD] += min(game.sides[side].events[Event.TURNS_HELD], 15) / 5
        for index in range(game.sides[side].first_unit, game.sides[side].end_unit):
            unit = game.units[index]
            piece = setup.pieces[index]
            if not _takes_part(unit):
                continue
            is_lost = unit.status >= Status.DESTROYED
            if unit.category <= Category.OGRE or unit.category == Category.AIRCRAFT:
                _add_fighter(setup, workspace, unit, force)
                ogres += unit.category == Category.OGRE
            if piece.named:
                named += 1
                force[Force.NAMED_LOST] += is_lost
                damage = 1 - unit.stock / piece.stock if piece.stock > 0 else 0.0
                force[Force.NAMED_DAMAGE] += 1.0 if is_lost else damage
            if piece.escorted:
                escorted += 1
                force[Force.ESCORTED_LOST] += is_lost
                force[Force.ESCORTED_OUT] += not is_lost and not in_play(unit)
            if unit.leader == index and unit.hex != NOWHERE and unit.category != Category.PACK:
                _add_influence(setup, game, workspace, unit, team)
                counters += 1
    for k in range(Force.TREADS, Force.SPEED + 1):
        force[k] /= max(1, ogres)
    force[Force.NAMED_DAMAGE] *= 2 / max(1, named)
    force[Force.NAMED_LOST] *= 2 / max(1, named)
    force[Force.ESCORTED_LOST] *= 2 / max(1, escorted)
    force[Force.ESCORTED_OUT] *= 2 / max(1, escorted)
    force[Force.COUNTERS] = math.sqrt(counters) / 4


@kernel
def _is_fighting_counter(unit: Unit, index: int) -> bool:
    return unit.leader == index and unit.hex != NOWHERE and unit.category <= Category.MARKER


@kernel
def _place_team(setup: Setup, game: Game, mind: AgentState, which: int) -> None:
    """Fill the inputs that say where a team is, once both teams' influence is mapped."""
    board = setup.board
    workspace = workspace_of(mind)
    team = workspace.teams[which]
    other = workspace.teams[1 - which]
    force = workspace.position[which]
    on_map = columns = heights = squares = 0.0
    nearest = 1.0 * FARTHEST_TRAVEL
    for side in range(setup.side_count):
        if team_of(setup, mind, side) != which:
            continue
        for index in range(game.sides[side].first_unit, game.sides[side].end_unit):
            unit = game.units[index]
            if not _is_fighting_counter(unit, index):
                continue
            strength = unit_strength(setup, workspace.values, unit) * unit.squads
            travel = travel_to_goal(setup, team, unit)
            nearest = min(nearest, travel)
            on_map += strength
            force[Force.EXPOSED] += 2 * strength * exposure(setup, game, unit, other)
            force[Force.ARRIVED] += strength * (travel <= 3 and team.goal != NOWHERE)
            force[Force.TO_GOAL] += strength * travel / 10
            force[Force.TO_ENEMY_GOAL] += strength * travel_to_goal(setup, other, unit) / 10
            force[Force.TO_ENEMY] += strength * other.influence.gap[unit.hex] / 5
            force[Force.COVER] += strength * (cover_of(setup, unit) - 1)
            force[Force.EAST] += strength * east_of(board, unit.hex)
            force[Force.SOUTH] += strength * south_of(board, unit.hex)
            columns += strength * board.column[unit.hex]
            heights += strength * board.height[unit.hex]
            squares += strength * (3 * board.column[unit.hex] ** 2 + board.height[unit.hex] ** 2)
    team.middle = NOWHERE
    if on_map == 0:
        return
    for k in range(Force.TO_GOAL, Force.SOUTH + 1):
        force[k] /= on_map
    columns /= on_map
    heights /= on_map
    variance = (squares / on_map - 3 * columns**2 - heights**2) / 4  # in hexes, squared
    force[Force.SPREAD] = math.sqrt(max(0.0, variance)) / 4
    force[Force.NEAREST_TO_GOAL] = nearest / 10
    column = board.hex_at[int(columns + 0.5)]
    team.middle = max(column[int(heights)], column[int(heights) + 1])


@kernel
def _read_clock(setup: Setup, game: Game, mind: AgentState, overall: Vector) -> None:
    forecast = blackboard_of(mind).forecast
    turns_left = min(last_turn(setup, game, forecast) - game.turn, 20)
    overall[Overall.TURN] = min(game.turn, 40) / 10
    overall[Overall.FIRST_TURN] = game.turn == 1
    if 2 <= game.turn <= 5:
        overall[Overall.EARLY_TURN + game.turn - 2] = 1.0
    overall[Overall.TURNS_LEFT] = 1 - turns_left / 20
    overall[Overall.LAST_TURNS] = max(0, 3 - turns_left) / 3
    overall[Overall.LULL] = min(game.turn - game.last_action, 10) / 5
    overall[Overall.FIRE] = game.step == Step.FIRE
    overall[Overall.SECOND_MOVE] = game.step == Step.SECOND_MOVE
    overall[Overall.OUT_OF_TURN] = game.side != mind.side
    overall[Overall.MOVES_FIRST] = game.first_side == mind.side
    level = level_after(setup, game, forecast, mind.side, Status.ON_MAP)
    rank = setup.sides[mind.side].ranks[level]
    overall[Overall.WINS_BY_WAITING] = max(-1, min(1, rank))
    overall[Overall.RANK_BY_WAITING] = rank / 3


@kernel
def _find_goals(setup: Setup, game: Game, mind: AgentState) -> None:
    """Find the side's objective, and that of the next enemy in turn order."""
    enemy = mind.side
    for seat in range(setup.side_count - 1, 0, -1):
        if is_enemy(setup, mind.side, (mind.side + seat) % setup.side_count):
            enemy = (mind.side + seat) % setup.side_count
    for which in range(2):
        team = workspace_of(mind).teams[which]
        find_objective(setup, game, mind.side if which == US else enemy, team.objective)
        if which == US:
            turn_to_goal(setup, game, mind.side, memory_of(mind).goal - 1, team.objective)
        team.goal = place_of(setup, team.objective)


@kernel
def observe_position(setup: Setup, game: Game, mind: AgentState) -> None:
    """Fill the inputs for the position, in the mind's workspace."""
    workspace = workspace_of(mind)
    if not workspace.knows_kinds:
        _learn_kinds(setup, workspace)
    _find_goals(setup, game, mind)
    start = 1.0
    for which in range(2):
        _count_team(setup, game, mind, which)
        force = workspace.position[which]
        start += (force[Force.STRENGTH] + force[Force.LOST] + force[Force.ESCAPED]) / 2
    for which in range(2):
        _place_team(setup, game, mind, which)
        for k in range(Force.MISSILES + 1):
            workspace.position[which][k] /= start
    overall = workspace.position[_OVERALL]
    clear(overall)
    overall[Overall.BIAS] = 1.0
    read_tallies(setup, game, overall, Overall.TALLIES)
    overall[Overall.POSTURE + workspace.teams[US].objective.posture] = 1.0
    overall[Overall.WITHDRAWS] = memory_of(mind).intent.withdraws
    ours = workspace.position[US][Force.STRENGTH]
    theirs = workspace.position[THEM][Force.STRENGTH]
    overall[Overall.ODDS] = 3 * (ours - theirs) / (ours + theirs + 0.1)
    if workspace.teams[US].middle != NOWHERE and workspace.teams[THEM].middle != NOWHERE:
        gap = setup.board.distance[workspace.teams[US].middle][workspace.teams[THEM].middle]
        overall[Overall.GAP] = min(gap, 30) / 10
    if game.step == Step.SET_UP:
        overall[Overall.SET_UP] = 1.0
    else:
        _read_clock(setup, game, mind, overall)


@kernel
def look_over(setup: Setup, game: Game, mind: AgentState) -> None:
    """Observe the position, unless that has been done in this step and no fight has followed."""
    memory = memory_of(mind)
    step_key = 1 + game.step + (Step.OVER + 1) * game.player_turn
    is_new_step = memory.step_key != step_key
    if not is_new_step and not memory.is_stale:
        return
    memory.step_key = step_key
    memory.is_stale = False
    workspace = workspace_of(mind)
    for side in range(setup.side_count):
        workspace.work += _STEP_COST * (game.sides[side].end_unit - game.sides[side].first_unit)
    if is_new_step:
        clear_map(setup.board, workspace.settled)
    observe_position(setup, game, mind)
    record_position(mind, is_new_step)
