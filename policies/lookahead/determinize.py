"""Fills a spare frame's secrets: its own side's as they are, and the others' by a guess.

A guess reads only `Setup` and `Game`: what each side bought, and what has been seen of it.
"""

from policies.lookahead.state import rollout_state_of, search_of
from simcore.constants.codes import Status
from simcore.constants.limits import NOBODY, NOWHERE
from simcore.core.dice import Stream, below
from simcore.jit import kernel
from simcore.jit.addresses import copy
from simcore.ogre.addons.anti_ogre_mines import set_mine_carrier
from simcore.ogre.addons.factories import project_of
from simcore.ogre.addons.field_works import can_build, is_hidden_obstacle
from simcore.ogre.addons.mines import change_mines
from simcore.ogre.rules.detachments import zone_of
from simcore.ogre.rules.hooks import run_hooks, uses
from simcore.ogre.rules.paths import can_stand
from simcore.ogre.rules.stacks import enemy_holds, is_enemy
from simcore.ogre.state.codes import Category, Project, Step, Works
from simcore.ogre.state.events import Event
from simcore.ogre.state.game import Area, Game, Unit
from simcore.ogre.state.hooks import AddOn, Hook
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState, SimState

_TRIES = 30


@kernel
def _is_laid_mine(setup: Setup, unit: Unit) -> bool:
    is_laid = unit.category == Category.WORKS and unit.status == Status.USED_UP
    return is_laid and Works.MINE <= setup.kinds[unit.kind].works <= Works.ROAD_MINE


@kernel
def _mines_left(setup: Setup, game: Game, side: int) -> int:
    """With more than two sides this may be too few, since a lifted mine's owner is not counted."""
    events = game.sides[side].events
    left = events[Event.MINES_LAID] - events[Event.MINES_FIRED]
    for index in range(setup.sides[side].first_unit, setup.sides[side].end_unit):
        left += _is_laid_mine(setup, game.units[index])
    for other in range(setup.side_count):
        left -= game.sides[other].events[Event.MINES_DISARMED] * is_enemy(setup, side, other)
    return left


@kernel
def _lay_anywhere(setup: Setup, spare: SimState, side: int, works: int, chance: Stream) -> None:
    """In the side's zone if it has one, and not under an enemy, who would have met it."""
    game, zone = spare.game, setup.sides[side].zone
    for _ in range(_TRIES):
        at = below(chance, setup.board.hexes if zone == NOWHERE else setup.regions[zone].count)
        at = at if zone == NOWHERE else setup.regions[zone].hexes[at]
        if can_build(setup, game, works, at) and not enemy_holds(setup, game, side, at):
            change_mines(spare, side, at, works == Works.ROAD_MINE, 1)
            return


@kernel
def _guess_mines(setup: Setup, spare: SimState, side: int, chance: Stream) -> None:
    """First those that were found, then those that the scenario places, then the rest."""
    game, own, left = spare.game, setup.sides[side], _mines_left(setup, spare.game, side)
    for at in range(setup.board.hexes):
        if game.mined[at] >> side & 1:
            change_mines(spare, side, at, False, 1)
            left -= 1
    bought, on_roads = 0, 0
    for index in range(own.first_unit, own.end_unit):
        kind, at = setup.kinds[game.units[index].kind], setup.pieces[index].hex
        if not _is_laid_mine(setup, game.units[index]):
            continue
        if at == NOWHERE:
            bought, on_roads = bought + 1, on_roads + (kind.works == Works.ROAD_MINE)
        elif left > 0 and not game.mined[at] >> side & 1 and can_build(setup, game, kind.works, at):
            change_mines(spare, side, at, kind.works == Works.ROAD_MINE, 1)
            left -= 1
    for _ in range(left):
        on_road = below(chance, max(1, bought)) < on_roads
        _lay_anywhere(setup, spare, side, Works.ROAD_MINE if on_road else Works.MINE, chance)


@kernel
def _pick_marker(setup: Setup, spare: SimState, counter: int, chance: Stream) -> int:
    """Any free marker on ground that the counter could stand on; failing that, any free one."""
    game, unit = spare.game, spare.game.units[counter]
    picked, fitting = NOBODY, 0
    for index in range(setup.sides[unit.side].first_unit, setup.sides[unit.side].end_unit):
        marker = game.units[index]
        is_free = marker.status == Status.ON_MAP and spare.secrets.counter_under[index] == NOBODY
        if marker.category == Category.MARKER and is_free:
            fits = can_stand(setup, game, setup.kinds[unit.kind].mode, marker.hex)
            fitting += fits
            if fitting == 0 or (fits and below(chance, fitting) == 0):
                picked = index
    return picked


@kernel
def _guess_covers(setup: Setup, spare: SimState, side: int, chance: Stream) -> None:
    """Deal out the counters that are still hidden. Infantry can stand anywhere, so it goes last."""
    units, secrets, own = spare.game.units, spare.secrets, setup.sides[side]
    for on_foot in range(2):
        for index in range(own.first_unit, own.end_unit):
            unit = units[index]
            leads = unit.status == Status.HIDDEN and unit.leader == index and unit.carrier == NOBODY
            if leads and (unit.category == Category.INFANTRY) == on_foot:
                marker = secrets.marker_over[index] = _pick_marker(setup, spare, index, chance)
                secrets.counter_under[marker] = index
    for index in range(own.first_unit, own.end_unit):
        unit = units[index]
        if unit.status == Status.HIDDEN:
            counter = unit.leader if unit.carrier == NOBODY else unit.carrier
            secrets.marker_over[index] = secrets.marker_over[counter]


@kernel
def _guess_bearers(setup: Setup, spare: SimState, side: int, chance: Stream) -> None:
    """Deal the unused mines among all its squads, the dead too, once they have been issued."""
    own, units, squads = setup.sides[side], spare.game.units, 0
    left = -spare.game.sides[side].events[Event.ANTI_OGRE_MINES]
    for index in range(own.first_unit, own.end_unit):
        is_mine = setup.kinds[units[index].kind].works == Works.ANTI_OGRE_MINE
        left += is_mine and units[index].status == Status.USED_UP
        squads += units[index].category == Category.INFANTRY
    for index in range(own.first_unit, own.end_unit):
        if units[index].category == Category.INFANTRY:
            if below(chance, squads) < left:
                set_mine_carrier(spare, index, True)
                left -= 1
            squads -= 1


@kernel
def _guess_route(setup: Setup, spare: SimState, side: int, chance: Stream) -> None:
    """Any with the entry that all have seen, unless the position shows which."""
    own, state, fitting = setup.sides[side], spare.game.sides[side], 0
    for route in range(own.route_count):
        if own.routes[route].entry == state.route_entry and (
            state.route == NOBODY or state.route == route
        ):
            fitting += 1
            if below(chance, fitting) == 0:
                spare.secrets.routes[side] = route


@kernel
def _guess_obstacles(
    setup: Setup, mind: AgentState, spare: SimState, side: int, chance: Stream
) -> None:
    """An enemy's lie in any shallows of their zone."""
    for index in range(setup.sides[side].first_unit, setup.sides[side].end_unit):
        if not is_hidden_obstacle(setup, spare.game.units[index]):
            continue
        at, fitting = mind.sites[index] if side == mind.side else setup.pieces[index].hex, 0
        for k in range(zone_of(setup, index).count if at == NOWHERE else 0):
            site = zone_of(setup, index).hexes[k]
            fits = setup.board.offshore[site] == 1
            fitting += fits
            at = site if fits and below(chance, fitting) == 0 else at
        spare.secrets.sites[index] = at


@kernel
def _recall(setup: Setup, mind: AgentState, spare: SimState) -> None:
    own = setup.sides[mind.side]
    if uses(setup, AddOn.MINES):
        copy(mind.mines, spare.secrets.mines[mind.side])
        copy(mind.mines, spare.minds[mind.side].mines)
    is_issued = own.anti_ogre_mines > 0 and spare.game.step != Step.SET_UP
    for index in range(own.first_unit, own.end_unit if is_issued else 0):
        set_mine_carrier(spare, index, mind.mine_carriers[index])
    is_covered = own.camouflaged and spare.game.step != Step.SET_UP
    for index in range(own.first_unit, own.end_unit if is_covered else 0):
        spare.secrets.marker_over[index] = mind.marker_over[index]
        spare.secrets.counter_under[index] = mind.counter_under[index]


@kernel
def determinize(setup: Setup, mind: AgentState, spare: SimState, chance: Stream) -> None:
    """For the position in `spare.game`."""
    run_hooks(setup, spare, Hook.NEW_GAME, 0)  # each add-on clears its secrets
    _recall(setup, mind, spare)
    for side in range(setup.side_count):
        if side != mind.side and uses(setup, AddOn.MINES):
            _guess_mines(setup, spare, side, chance)
        if side != mind.side and setup.sides[side].anti_ogre_mines > 0:
            _guess_bearers(setup, spare, side, chance)
        if side != mind.side and setup.sides[side].camouflaged:
            _guess_covers(setup, spare, side, chance)
        _guess_route(setup, spare, side, chance)
        if uses(setup, AddOn.OBSTACLES):
            _guess_obstacles(setup, mind, spare, side, chance)


@kernel
def _fits(setup: Setup, game: Game, area: Area, number: int) -> bool:
    kind = setup.kinds[number]
    is_overdue = area.since + kind.build.turns < game.turn and area.project != Project.SMALL
    return project_of(kind) == area.project and not is_overdue


@kernel
def sample_projects(setup: Setup, game: Game, mind: AgentState, subject: int) -> None:
    """Any unit that takes so long and could still be unfinished; or else any of that sort."""
    spare, chance = rollout_state_of(mind), search_of(mind).guessing
    for number in range(setup.board.area_count):
        area, guess, fitting = game.areas[number], mind.projects[number], 0
        if area.project == Project.IDLE:
            continue
        owner = setup.sides[area.owner]
        for k in range(0 if area.owner == mind.side else owner.build_count):
            if _fits(setup, game, area, owner.builds[k]):
                fitting += 1
                guess = owner.builds[k] if below(chance, fitting) == 0 else guess
            elif fitting == 0 and project_of(setup.kinds[owner.builds[k]]) == area.project:
                guess = owner.builds[k]
        spare.secrets.projects[number] = spare.minds[area.owner].projects[number] = guess
