"""The order in which the side's counters move in a step."""

from typing import Annotated

from policies.features.objective import Posture
from policies.features.survey import add_counter, begin_survey
from policies.tactical.core.blackboard import blackboard_of, objective_of, reach_of, survey_of
from policies.tactical.core.routes import pick_rally, routes_of, way_to_objective
from policies.tactical.core.supply import order_reload, pack_in
from policies.tactical.core.unit_values import values_of
from simcore.constants.limits import MAX_UNITS, NOBODY, NOWHERE, UnitList
from simcore.jit import I32, Bool, Record, Row, kernel, overlay, record
from simcore.ogre.rules.detachments import entry_of
from simcore.ogre.rules.groups import is_counter
from simcore.ogre.rules.paths import read_pace
from simcore.ogre.rules.reach import prefetch_reach
from simcore.ogre.rules.weapons import full_second_speed
from simcore.ogre.state.game import Game
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState

# What is added to a counter's rank. The lowest rank moves first.
_RELOADERS_FIRST = -200_000
_PACK_CARRIERS_NEXT = -100_000
_ESCORTED_LAST = 1000


@record
class MoveQueue(Record):
    """The counters that have yet to move, and the units that are done for this step."""

    length: I32
    next: I32
    counters: UnitList
    ranks: Annotated[Row[I32], MAX_UNITS]
    done: Annotated[Row[Bool], MAX_UNITS]  # by unit


_as_move_queue = overlay(MoveQueue)


@kernel
def queue_of(mind: AgentState) -> MoveQueue:
    return _as_move_queue(blackboard_of(mind).move_queue)


@kernel
def _rank(setup: Setup, game: Game, mind: AgentState, counter: int) -> int:
    """A counter's rank. An assault moves from the front; otherwise least choice goes first."""
    unit = game.units[counter]
    kind = setup.kinds[unit.kind]
    rank = kind.move + full_second_speed(setup, unit) + kind.range
    if objective_of(mind).posture == Posture.ASSAULT:
        way = way_to_objective(setup, game, mind, unit.category, kind.mode)
        rank = 0 if unit.hex == NOWHERE else way[unit.hex]
    if unit.hex != NOWHERE and values_of(mind).packs > 0:
        has_pack = pack_in(game, mind.side, unit.hex) != NOBODY
        if has_pack and order_reload(setup, game, mind, counter, False) > 0:
            rank += _RELOADERS_FIRST
    if unit.pack != NOBODY:
        rank += _PACK_CARRIERS_NEXT
    if setup.pieces[counter].escorted:
        rank += _ESCORTED_LAST
    return rank


@kernel
def _insert(queue: MoveQueue, counter: int, rank: int) -> None:
    slot = queue.length
    while slot > 0 and queue.ranks[slot - 1] > rank:
        queue.counters[slot] = queue.counters[slot - 1]
        queue.ranks[slot] = queue.ranks[slot - 1]
        slot -= 1
    queue.counters[slot] = counter
    queue.ranks[slot] = rank
    queue.length += 1


@kernel
def queue_counters(setup: Setup, game: Game, mind: AgentState) -> None:
    """Queue the counters that may yet move, and begin a survey with all of the side's."""
    pace = blackboard_of(mind).pace
    queue = queue_of(mind)
    queue.length = queue.next = 0
    survey = survey_of(mind)
    begin_survey(setup, survey)
    for index in range(game.sides[mind.side].first_unit, game.sides[mind.side].end_unit):
        if not is_counter(game, index):
            continue
        unit = game.units[index]
        read_pace(game, index, pace)
        is_waiting = not queue.done[index] and not pace.stopped and pace.points > 0
        add_counter(setup, game, unit, pace.points if is_waiting else 0, survey)
        if not is_waiting:
            continue
        if unit.hex != NOWHERE:
            prefetch_reach(
                setup, setup.kinds[unit.kind].mode, pace.points, unit.hex, reach_of(mind).order
            )
        elif routes_of(mind).rally == NOWHERE:
            pick_rally(setup, game, mind, entry_of(setup, game, index))
        _insert(queue, index, _rank(setup, game, mind, index))


@kernel
def mark_done(game: Game, mind: AgentState, counter: int, done: bool) -> None:
    """Mark all the squads of a counter as done for this step, or as not done."""
    while counter != NOBODY:
        queue_of(mind).done[counter] = done
        counter = game.units[counter].next_squad
