"""Gets ready for a movement step: who moves, in what order, and against what."""

from policies.features.objective import Posture
from policies.tactical.core.appraising import appraise
from policies.tactical.core.blackboard import STAYS, call_score_hooks, notes_of
from policies.tactical.core.factors import doublings
from policies.tactical.core.outlook import take_stock
from policies.tactical.core.routes import pick_rally, way_to_objective
from policies.tactical.core.stance import choose_course
from policies.tactical.core.strength import force_odds
from policies.tactical.core.supply import order_reload, pack_in
from policies.tactical.core.survey import close_ranks, farthest_shot, list_foes, survey_strike
from policies.tactical.core.threats import map_threats
from simcore.constants.limits import NOBODY, NOWHERE
from simcore.jit import kernel
from simcore.ogre.rules.detachments import entry_of
from simcore.ogre.rules.groups import is_counter
from simcore.ogre.rules.ogres import firepower
from simcore.ogre.rules.paths import read_pace
from simcore.ogre.rules.reach import prefetch_reach
from simcore.ogre.state.codes import Category, Disabled, Step
from simcore.ogre.state.game import Game, Unit
from simcore.ogre.state.hooks import ScoreHook
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState

_RELOADERS_FIRST, _CARRIERS_NEXT, _CHARGES_LAST = 200_000, 100_000, 1000


@kernel
def _enqueue(setup: Setup, game: Game, mind: AgentState, counter: int) -> None:
    """Groups that may reload go first, then packs.

    Then an assault moves from the front, and any other force from those with least choice.
    """
    notes, unit = notes_of(mind), game.units[counter]
    kind = setup.kinds[unit.kind]
    rank = kind.move + kind.second_move + kind.range
    if unit.hex == NOWHERE and notes.rally == NOWHERE:
        pick_rally(setup, game, mind, entry_of(setup, game, counter))
    if notes.objective.posture == Posture.ASSAULT:
        way = way_to_objective(setup, game, mind, unit.category, kind.mode)
        rank = 0 if unit.hex == NOWHERE else way[unit.hex]
    if unit.hex != NOWHERE and notes.packs > 0 and pack_in(game, mind.side, unit.hex) != NOBODY:
        rank -= _RELOADERS_FIRST * (order_reload(setup, game, mind, counter, False) > 0)
    rank += _CHARGES_LAST * setup.pieces[counter].escorted - _CARRIERS_NEXT * (unit.pack != NOBODY)
    slot = notes.queue_length
    while slot > 0 and notes.rank[slot - 1] > rank:
        notes.queue[slot], notes.rank[slot] = notes.queue[slot - 1], notes.rank[slot - 1]
        slot -= 1
    notes.queue[slot], notes.rank[slot] = counter, rank
    notes.queue_length += 1
    notes.enters |= unit.hex == NOWHERE
    if game.step == Step.MOVEMENT:
        notes.longest_range = max(notes.longest_range, farthest_shot(setup, mind, unit))


@kernel
def _enrol(setup: Setup, game: Game, mind: AgentState, unit: Unit, points: int) -> None:
    """List a counter on the map for the survey, with the points that it may yet use."""
    notes, kind, k = notes_of(mind), setup.kinds[unit.kind], notes_of(mind).own_count
    striker, fires = notes.strikers[k], game.step == Step.MOVEMENT
    notes.own_count += 1
    notes.own_hexes[k], notes.foot_reach[k], notes.armor_reach[k] = unit.hex, STAYS, STAYS
    if points > 0:
        prefetch_reach(setup, kind.mode, points, unit.hex, notes.reach.order)
        reach = notes.foot_reach if unit.category == Category.INFANTRY else notes.armor_reach
        reach[k] = points + 1 + kind.second_move * fires
    striker.mode, striker.points, striker.range = kind.mode, points, kind.range
    striker.attack = kind.attack * unit.squads * (fires and unit.disabled == Disabled.NO)
    if unit.category == Category.OGRE or kind.magazine > 0:
        striker.range, striker.attack = farthest_shot(setup, mind, unit), firepower(setup, unit)
    striker.marches, striker.withdraws = kind.move > 0, kind.second_move > 0
    striker.has_shot = False
    notes.strike_reach[k] = points + 1 + striker.range if striker.attack > 0 else STAYS


@kernel
def _line_up(setup: Setup, game: Game, mind: AgentState) -> None:
    notes, pace = notes_of(mind), notes_of(mind).pace
    notes.queue_length = notes.next_in_queue = notes.own_count = 0
    notes.longest_range, notes.enters = -1, False
    for index in range(game.sides[mind.side].first_unit, game.sides[mind.side].end_unit):
        if is_counter(game, index):
            read_pace(game, index, pace)
            waiting = not notes.done[index] and not pace.stopped and pace.points > 0
            if game.units[index].hex != NOWHERE:
                _enrol(setup, game, mind, game.units[index], pace.points * waiting)
            if waiting:
                _enqueue(setup, game, mind, index)
    close_ranks(mind)


@kernel
def plan_moves(setup: Setup, game: Game, mind: AgentState, is_new_turn: bool) -> None:
    notes = notes_of(mind)
    notes.overran, notes.reloading, notes.sent = False, NOBODY, NOBODY
    notes.flooded = NOBODY
    appraise(setup, game, mind)
    odds = force_odds(setup, game, mind)
    notes.outlook.odds = doublings(odds)
    if is_new_turn and choose_course(setup, game, mind, odds):
        appraise(setup, game, mind)
    _line_up(setup, game, mind)
    if notes.queue_length > 0:
        list_foes(setup, game, mind)
        strike = survey_strike(setup, game, mind)
        take_stock(setup, game, mind, strike, map_threats(setup, game, mind))
        call_score_hooks(setup, game, mind, ScoreHook.PLAN, is_new_turn)
