"""Gets ready for a movement step: who moves, in what order, and against what."""

from policies.shared.objective import Posture
from policies.tactical.notes import STAYS, notes_of
from policies.tactical.routes import pick_rally, way_to_objective
from policies.tactical.supply import (
    order_reload,
    pack_in,
)
from policies.tactical.survey import farthest_shot, list_foes, map_threats, steel_nerves
from policies.tactical.worth import appraise
from simcore.compiled import kernel
from simcore.rules.groups import is_counter
from simcore.rules.ogres import speed_of
from simcore.rules.paths import is_mobile, read_pace
from simcore.state.codes import Category, Step
from simcore.state.frame import Mind
from simcore.state.game import Game
from simcore.state.limits import NOBODY, NOWHERE
from simcore.state.setup import Setup

_WALK, _HASTE = 2, 1.5  # a force that is faster than this expects its main body to be farther on
_RELOADERS_FIRST, _CARRIERS_NEXT = 200_000, 100_000


@kernel
def _enqueue(setup: Setup, game: Game, mind: Mind, counter: int) -> None:
    """Groups that may reload go first, then packs, then the rest from the front."""
    notes, unit, rank = notes_of(mind), game.units[counter], 0
    kind = setup.kinds[unit.kind]
    if unit.hex == NOWHERE and notes.rally == NOWHERE:
        pick_rally(setup, game, mind, game.sides[mind.side].entry)
    if unit.hex != NOWHERE and notes.objective.posture == Posture.ASSAULT:
        rank = way_to_objective(setup, game, mind, unit.category, kind.mode)[unit.hex]
    if unit.hex != NOWHERE and notes.packs > 0 and pack_in(game, mind.side, unit.hex) != NOBODY:
        rank -= _RELOADERS_FIRST * (order_reload(setup, game, mind, counter, False) > 0)
    rank -= _CARRIERS_NEXT * (unit.pack != NOBODY)
    slot = notes.queue_length
    while slot > 0 and notes.rank[slot - 1] > rank:
        notes.queue[slot], notes.rank[slot] = notes.queue[slot - 1], notes.rank[slot - 1]
        slot -= 1
    notes.queue[slot], notes.rank[slot] = counter, rank
    notes.queue_length += 1
    notes.enters |= unit.hex == NOWHERE
    if unit.hex != NOWHERE:
        reach = notes.foot_reach if unit.category == Category.INFANTRY else notes.armor_reach
        reach[notes.own_count - 1] = notes.pace.points + 1
    if game.step == Step.MOVEMENT:
        notes.longest_range = max(notes.longest_range, farthest_shot(setup, mind, unit))
        notes.retreat = max(notes.retreat, kind.second_move)


@kernel
def _line_up(setup: Setup, game: Game, mind: Mind) -> None:
    notes, pace, total, marching, speed = notes_of(mind), notes_of(mind).pace, 0, 0, 0
    notes.queue_length = notes.next_in_queue = notes.own_count = notes.retreat = 0
    notes.longest_range, notes.enters = -1, False
    for index in range(setup.sides[mind.side].first_unit, setup.sides[mind.side].end_unit):
        if not is_counter(game, index):
            continue
        unit = game.units[index]
        if unit.hex != NOWHERE:
            notes.own_hexes[notes.own_count] = unit.hex
            notes.foot_reach[notes.own_count] = notes.armor_reach[notes.own_count] = STAYS
            notes.own_count += 1
            if notes.objective.posture == Posture.ASSAULT and is_mobile(setup, unit):
                total += setup.board.distance[notes.objective.hex][unit.hex]
                marching += 1
                speed += (
                    setup.kinds[unit.kind].second_move
                    if game.step == Step.SECOND_MOVE
                    else speed_of(setup, unit)
                )
        read_pace(game, index, pace)
        if not notes.done[index] and not pace.stopped and pace.points > 0:
            _enqueue(setup, game, mind, index)
    haste = speed if game.step == Step.SECOND_MOVE else _HASTE * max(0, speed - _WALK * marching)
    notes.main_body = (total - haste) / max(1, marching)


@kernel
def plan_moves(setup: Setup, game: Game, mind: Mind) -> None:
    notes = notes_of(mind)
    notes.overran, notes.reloading, notes.sent = False, NOBODY, NOBODY
    notes.flooded = NOBODY
    appraise(setup, game, mind)
    _line_up(setup, game, mind)
    if notes.queue_length > 0:
        list_foes(setup, game, mind)
        map_threats(setup, game, mind)
        steel_nerves(setup, game, mind)
