"""The movement steps: each counter in turn takes its best hex, overrun or task."""

from policies.shared.hexes import can_stop
from policies.shared.objective import Posture, has_place
from policies.tactical.duels import overrun_gain
from policies.tactical.ground import firing_score, standing_score, take_bearings
from policies.tactical.notes import notes_of
from policies.tactical.prospects import list_prospects, profile_of, promise_fire
from policies.tactical.routes import pick_rally, way_to_objective
from policies.tactical.supply import (
    carrying_gain,
    order_reload,
    pack_in,
    pack_to_pick_up,
    reload_gain,
)
from policies.tactical.survey import list_foes, map_threats, steel_nerves
from policies.tactical.worth import appraise
from simcore.compiled import kernel
from simcore.rules.groups import is_counter
from simcore.rules.orders import add_unit, order_move, order_task
from simcore.rules.overrun import again_fault
from simcore.rules.paths import move_fault, read_pace
from simcore.rules.reach import can_leave_from, flood
from simcore.rules.stacks import enemy_holds
from simcore.state.codes import Category, Step, Verb
from simcore.state.faults import Fault
from simcore.state.frame import Mind
from simcore.state.game import Game
from simcore.state.limits import GROUP, NOBODY, NOWHERE
from simcore.state.setup import Setup

_WORST = -1e18
_RELOADERS_FIRST, _CARRIERS_NEXT = 200_000, 100_000
_FOLLOW_UP = 0.5  # the winners of an overrun still fire, but its victims were among their targets


@kernel
def _enqueue(setup: Setup, game: Game, mind: Mind, counter: int) -> None:
    """Groups that may reload go first, then packs, then the rest from the front."""
    notes, unit, rank = notes_of(mind), game.units[counter], 0
    kind = setup.kinds[unit.kind]
    if unit.hex == NOWHERE and notes.rally == NOWHERE:
        pick_rally(setup, game, mind, game.sides[mind.side].entry)
    if unit.hex != NOWHERE and notes.objective.posture == Posture.ASSAULT:
        rank = way_to_objective(setup, mind, unit.category, kind.mode)[unit.hex]
    if unit.hex != NOWHERE and notes.packs > 0 and pack_in(game, mind.side, unit.hex) != NOBODY:
        rank -= _RELOADERS_FIRST * (order_reload(setup, game, mind, counter, False) > 0)
    rank -= _CARRIERS_NEXT * (unit.pack != NOBODY)
    slot = notes.queue_length
    while slot > 0 and notes.rank[slot - 1] > rank:
        notes.queue[slot], notes.rank[slot] = notes.queue[slot - 1], notes.rank[slot - 1]
        slot -= 1
    notes.queue[slot], notes.rank[slot] = counter, rank
    notes.queue_length += 1
    notes.moves_foot |= unit.category == Category.INFANTRY
    notes.moves_armor |= unit.category == Category.VEHICLE
    if game.step == Step.MOVEMENT:
        notes.retreat = max(notes.retreat, kind.second_move)


@kernel
def _line_up(setup: Setup, game: Game, mind: Mind) -> None:
    notes, pace, total = notes_of(mind), notes_of(mind).reach.pace, 0
    notes.queue_length = notes.next_in_queue = notes.own_count = notes.retreat = 0
    notes.moves_foot = notes.moves_armor = False
    for index in range(setup.sides[mind.side].first_unit, setup.sides[mind.side].end_unit):
        if not is_counter(game, index):
            continue
        unit = game.units[index]
        if unit.hex != NOWHERE:
            notes.own_hexes[notes.own_count] = unit.hex
            notes.own_count += 1
            if has_place(notes.objective):
                mode = setup.kinds[unit.kind].mode
                total += way_to_objective(setup, mind, unit.category, mode)[unit.hex]
        read_pace(game, index, pace)
        if not notes.done[index] and not pace.stopped and pace.points > 0:
            _enqueue(setup, game, mind, index)
    notes.main_body = total / max(1, notes.own_count)


@kernel
def plan_moves(setup: Setup, game: Game, mind: Mind) -> None:
    notes = notes_of(mind)
    notes.overran, notes.reloading = False, NOBODY
    appraise(setup, game, mind)
    _line_up(setup, game, mind)
    if notes.queue_length > 0:
        list_foes(setup, game, mind)
        map_threats(setup, game, mind)
        steel_nerves(setup, game, mind)


@kernel
def _order_overrun(setup: Setup, game: Game, mind: Mind, at: int, to_beat: float) -> float:
    """Write the order, with the stackmates that make it better for each, and return its gain."""
    notes, order, counter = notes_of(mind), mind.order, notes_of(mind).profile.counter
    repeats = max(0, notes.reach.left[at])
    order_move(order, notes.reach, counter, at, False)
    best = overrun_gain(setup, game, mind, at, repeats, to_beat)
    other = NOBODY if notes.reach.start == NOWHERE else game.first_here[notes.reach.start]
    while other != NOBODY:
        friend = other != counter and game.units[other].side == mind.side
        if friend and is_counter(game, other) and not notes.done[other]:
            add_unit(order, other)
            needed = order.count * max(best, to_beat)
            gain = overrun_gain(setup, game, mind, at, repeats, needed)
            if gain > needed and move_fault(setup, game, order, notes.pace) == Fault.NONE:
                best = gain / order.count
            else:
                order.count -= 1
        other = game.units[other].next_here
    return best


@kernel
def _best_hex(setup: Setup, game: Game, mind: Mind, counter: int) -> int:
    """Leaves the winning score in the notes. Overruns come last, when there is a score to beat."""
    notes, reach, best = notes_of(mind), notes_of(mind).reach, NOWHERE
    notes.score, fights = _WORST, False
    for k in range(reach.count):
        at = reach.hexes[k]
        if at != reach.start and enemy_holds(setup, game, mind.side, at):
            fights = True
        elif can_stop(setup, game, counter, at):
            score = standing_score(setup, game, mind, at) + firing_score(setup, game, mind, at)
            if score > notes.score:
                best, notes.score = at, score
    for k in range(reach.count if fights else 0):
        at = reach.hexes[k]
        if at != reach.start and enemy_holds(setup, game, mind.side, at):
            if can_stop(setup, game, counter, at):
                score = standing_score(setup, game, mind, at)
                score += _FOLLOW_UP * firing_score(setup, game, mind, at)
                to_beat = notes.score - score
                gain = _order_overrun(setup, game, mind, at, to_beat)
                if gain > to_beat:
                    best, notes.score, notes.overrun_bar = at, score + gain, to_beat
    return best


@kernel
def _order_task(setup: Setup, game: Game, mind: Mind, counter: int) -> bool:
    """Reload or pick up a pack, if staying to do so beats the best move."""
    notes, at = notes_of(mind), game.units[counter].hex
    if game.step != Step.MOVEMENT or at == NOWHERE or pack_in(game, mind.side, at) == NOBODY:
        return False
    own, staying = notes.profile, standing_score(setup, game, mind, at)
    able = order_reload(setup, game, mind, counter, False)
    others_fire = firing_score(setup, game, mind, at) * (1 - able / game.units[counter].squads)
    reloading = able * reload_gain(setup, game, mind, at) + others_fire if able > 0 else _WORST
    pack = pack_to_pick_up(setup, game, counter)
    carrying = _WORST if pack == NOBODY else carrying_gain(setup, game, mind, pack)
    if staying + max(reloading, carrying) <= notes.score or max(reloading, carrying) <= 0:
        return False
    if carrying > reloading:
        return order_task(mind.order, Verb.PICK_UP, own.counter, pack)
    notes.reloading = counter
    return order_reload(setup, game, mind, counter, True) > 0


@kernel
def _order_exit(setup: Setup, game: Game, mind: Mind, counter: int) -> bool:
    notes = notes_of(mind)
    reach, way_out = notes.reach, setup.regions[notes.objective.region]
    for k in range(reach.count):
        at = reach.hexes[k]
        if way_out.holds[at] and can_leave_from(setup, game, mind.side, reach, at):
            return order_move(mind.order, reach, counter, at, True)
    return False


@kernel
def _order_storm(setup: Setup, game: Game, mind: Mind, counter: int) -> bool:
    """Overrun again the building that the counter stands at."""
    at = game.units[counter].hex
    if at == NOWHERE or not enemy_holds(setup, game, mind.side, at):
        return False
    order_task(mind.order, Verb.OVERRUN_AGAIN, counter, NOBODY)
    if again_fault(setup, game, mind.order, notes_of(mind).pace) != Fault.NONE:
        return False
    return overrun_gain(setup, game, mind, at, 0, 0.0) > 0


@kernel
def _order_merge(game: Game, mind: Mind, counter: int) -> bool:
    """Join up with another depleted group in the hex that has yet to move."""
    unit = game.units[counter]
    if game.step != Step.MOVEMENT or unit.category != Category.INFANTRY or unit.hex == NOWHERE:
        return False
    other = game.first_here[unit.hex] if unit.squads < GROUP else NOBODY
    while other != NOBODY:
        group = game.units[other]
        fellow = other != counter and group.side == unit.side and group.category == unit.category
        fits = group.leader == other and group.squads + unit.squads <= GROUP
        if fellow and fits and not notes_of(mind).done[other] and not group.moved:
            order_task(mind.order, Verb.REGROUP, counter, NOBODY)
            for squad in (unit.next_squad, other, group.next_squad):
                if squad != NOBODY:
                    add_unit(mind.order, squad)
            return True
        other = group.next_here
    return False


@kernel
def _finish(game: Game, mind: Mind, counter: int) -> None:
    while counter != NOBODY:
        notes_of(mind).done[counter] = True
        counter = game.units[counter].next_squad


@kernel
def _decide(setup: Setup, game: Game, mind: Mind, counter: int) -> bool:
    """Write the counter's next order, if it has one. After an overrun it decides again."""
    notes, start = notes_of(mind), game.units[counter].hex
    if _order_merge(game, mind, counter):
        return True
    notes.overran = _order_storm(setup, game, mind, counter)
    if notes.overran:
        return True
    flood(setup, game, counter, notes.reach)
    if notes.objective.posture == Posture.LEAVE and _order_exit(setup, game, mind, counter):
        return True
    if notes.reach.count == 0:
        _finish(game, mind, counter)
        return False
    profile_of(setup, game, mind, counter)
    take_bearings(setup, game, mind, notes.reach.hexes[0])
    notes.prospect_count = 0
    if game.step == Step.MOVEMENT:
        list_prospects(setup, game, mind, notes.reach.pace.points + 1)
    to = _best_hex(setup, game, mind, counter)
    if notes.packs > 0 and _order_task(setup, game, mind, counter):
        _finish(game, mind, counter)
        return True
    moves = to != start and to != NOWHERE
    notes.overran = moves and enemy_holds(setup, game, mind.side, to)
    if notes.overran:
        _order_overrun(setup, game, mind, to, notes.overrun_bar)
        return True
    _finish(game, mind, counter)
    if to != NOWHERE:
        promise_fire(setup, mind, to)
    return moves and order_move(mind.order, notes.reach, counter, to, False)


@kernel
def move(setup: Setup, game: Game, mind: Mind) -> bool:
    notes = notes_of(mind)
    if notes.overran:
        plan_moves(setup, game, mind)
    if notes.reloading != NOBODY and order_reload(setup, game, mind, notes.reloading, True) > 0:
        return True
    notes.reloading = NOBODY
    while notes.next_in_queue < notes.queue_length:
        counter = notes.queue[notes.next_in_queue]
        waiting = is_counter(game, counter) and not notes.done[counter]
        if waiting and _decide(setup, game, mind, counter):
            return True
        notes.next_in_queue += 1
    return False
