"""The movement steps: each counter in turn takes its best hex, overrun or task."""

from policies.shared.hexes import can_stop
from policies.shared.objective import Posture
from policies.tactical.duels import overrun_gain
from policies.tactical.ground import score_hexes, take_bearings
from policies.tactical.lineup import plan_moves
from policies.tactical.notes import notes_of
from policies.tactical.prospects import list_prospects, profile_of, promise_fire
from policies.tactical.supply import (
    order_reload,
)
from policies.tactical.tasks import order_exit, order_merge, order_storm, order_supply
from simcore.compiled import kernel
from simcore.rules.groups import is_counter
from simcore.rules.orders import add_unit, order_move
from simcore.rules.paths import move_fault
from simcore.rules.reach import flood
from simcore.rules.stacks import enemy_holds
from simcore.state.codes import Step
from simcore.state.faults import Fault
from simcore.state.frame import Mind
from simcore.state.game import Game
from simcore.state.limits import NOBODY, NOWHERE
from simcore.state.setup import Setup

_WORST = -1e18
_FOLLOW_UP = 0.5  # the winners of an overrun still fire, but its victims were among their targets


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
    score_hexes(setup, game, mind)
    for k in range(reach.count):
        at, score = reach.hexes[k], notes.standing[k] + notes.firing[k]
        hostile = at != reach.start and enemy_holds(setup, game, mind.side, at)
        fights |= hostile
        if score > notes.score and not hostile and can_stop(setup, game, counter, at):
            best, notes.score = at, score
    for k in range(reach.count if fights else 0):
        at = reach.hexes[k]
        if at != reach.start and enemy_holds(setup, game, mind.side, at):
            if can_stop(setup, game, counter, at):
                score = notes.standing[k] + _FOLLOW_UP * notes.firing[k]
                to_beat = notes.score - score
                gain = _order_overrun(setup, game, mind, at, to_beat)
                if gain > to_beat:
                    best, notes.score, notes.overrun_bar = at, score + gain, to_beat
    return best


@kernel
def _finish(game: Game, mind: Mind, counter: int) -> None:
    while counter != NOBODY:
        notes_of(mind).done[counter] = True
        counter = game.units[counter].next_squad


@kernel
def _decide(setup: Setup, game: Game, mind: Mind, counter: int) -> bool:
    """Write the counter's next order, if it has one. After an overrun it decides again."""
    notes, start = notes_of(mind), game.units[counter].hex
    if order_merge(game, mind, counter):
        return True
    notes.overran = order_storm(setup, game, mind, counter)
    if notes.overran:
        return True
    flood(setup, game, counter, notes.reach)
    if notes.objective.posture == Posture.LEAVE and order_exit(setup, game, mind, counter):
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
    if notes.packs > 0 and order_supply(setup, game, mind, counter):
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
