"""The movement steps: each counter in turn takes its best hex, overrun or task."""

from policies.features.hexes import can_stop
from policies.features.objective import Posture, is_leaving
from policies.tactical.core.bearings import take_bearings
from policies.tactical.core.blackboard import WORST, notes_of
from policies.tactical.core.duels import overrun_gain
from policies.tactical.core.ground import score_hexes
from policies.tactical.core.lineup import plan_moves
from policies.tactical.core.prospects import list_prospects, profile_of, promise_fire
from policies.tactical.core.rams import best_ram
from policies.tactical.core.routes import pick_rally
from policies.tactical.core.supply import order_reload
from policies.tactical.core.tasks import (
    holds_off,
    order_exit,
    order_merge,
    order_storm,
    order_supply,
)
from policies.tactical.core.transport import order_dismount, order_transport
from policies.tactical.core.weights import CONVOY
from simcore.constants.limits import MAX_HEXES, MAX_MODES, MAX_PATH, NOBODY, NOWHERE
from simcore.jit import kernel
from simcore.jit.lanes import (
    LANES,
    bits,
    filled,
    first_bit,
    highest,
    lanes_of,
    larger,
    look_up,
    lowest,
    places,
    where,
)
from simcore.ogre.rules.detachments import entry_of
from simcore.ogre.rules.groups import is_counter
from simcore.ogre.rules.orders import add_unit, order_move, order_ram
from simcore.ogre.rules.paths import mode_of, move_fault, read_pace
from simcore.ogre.rules.ramming import is_heavy
from simcore.ogre.rules.reach import find_reach, points_left_at
from simcore.ogre.rules.stacks import enemy_holds
from simcore.ogre.rules.water import meets_enemy
from simcore.ogre.state.board import TRAVEL_POINT
from simcore.ogre.state.codes import Step
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.game import Game
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState

_FOLLOW_UP = 0.5  # the winners of an overrun still fire, but its victims were among their targets


@kernel
def _order_overrun(setup: Setup, game: Game, mind: AgentState, at: int, to_beat: float) -> float:
    """Write the order, with the stackmates that make it better for each, and return its gain."""
    notes, order, counter = notes_of(mind), mind.order, notes_of(mind).profile.counter
    repeats = max(0, points_left_at(notes.reach, at))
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
def _onward(mind: AgentState, at: int) -> float:
    """An Ogre drives on after a fight, with the points that it has left."""
    notes = notes_of(mind)
    left = max(0, points_left_at(notes.reach, at) - (at == notes.reach.start))
    return left * TRAVEL_POINT * notes.bearing.pull if notes.profile.is_ogre else 0.0


@kernel
def _weigh_overrun(setup: Setup, game: Game, mind: AgentState, k: int) -> bool:
    """Whether overrunning one hex in reach beats the best so far, which it then becomes."""
    notes, at = notes_of(mind), notes_of(mind).reach.hexes[k]
    counter = notes.profile.counter
    if at == notes.reach.start:
        return False
    if not can_stop(setup, game, counter, at) and not meets_enemy(
        setup, game, game.units[counter], at
    ):
        return False
    score = notes.standing[k] + _FOLLOW_UP * notes.firing[k] + _onward(mind, at)
    to_beat = notes.score - score
    gain = _order_overrun(setup, game, mind, at, to_beat)
    if gain > to_beat:
        notes.score, notes.overrun_bar = score + gain, to_beat
    return gain > to_beat


@kernel
def _weigh_ram(setup: Setup, game: Game, mind: AgentState, k: int) -> bool:
    """The same for a ram, which only a heavy unit lives to follow with fire."""
    notes, at = notes_of(mind), notes_of(mind).reach.hexes[k]
    heavy = is_heavy(setup.kinds[game.units[notes.profile.counter].kind])
    score = notes.standing[k] + (notes.firing[k] + _onward(mind, at) if heavy else 0.0)
    to_beat = notes.score - score
    gain = best_ram(setup, game, mind, at, to_beat)
    if gain > to_beat:
        notes.score = score + gain
    return gain > to_beat


@kernel
def _best_free_hex(setup: Setup, game: Game, mind: AgentState) -> int:
    """The first of the best with room and no enemy. It lists the hexes that have one."""
    notes, reach = notes_of(mind), notes_of(mind).reach
    load, room = game.sides[mind.side].load, setup.rules.stack_load - notes.bearing.load
    most, best, notes.contested_count = filled(WORST), filled(0), 0
    for k in range(0, reach.count, LANES):
        score = lanes_of(notes.standing, k) + lanes_of(notes.firing, k)
        is_held = look_up(game.held, reach.hexes, k) & reach.enemies != 0
        is_free = (look_up(load, reach.hexes, k) <= room) & ~is_held
        is_free = (is_free | (lanes_of(reach.hexes, k) == reach.start)) & (places(k) < reach.count)
        score = where(is_free, score, WORST)
        best, most = where(score > most, places(k), best), larger(score, most)
        held = bits(is_held & (places(k) < reach.count))
        while held != 0:
            notes.contested[notes.contested_count], held = k + first_bit(held), held & (held - 1)
            notes.contested_count += 1
    notes.score = highest(most)
    first = lowest(where(most == notes.score, best, MAX_HEXES))
    return reach.hexes[first] if notes.score > WORST else NOWHERE


@kernel
def _best_hex(setup: Setup, game: Game, mind: AgentState) -> int:
    """Leaves the winning score in the notes. Fights come last, when there is a score to beat."""
    notes, reach = notes_of(mind), notes_of(mind).reach
    score_hexes(setup, game, mind)
    best, notes.victim = _best_free_hex(setup, game, mind), NOBODY
    for fight in range(notes.contested_count):
        k = notes.contested[fight]
        if not setup.rules.ramming:
            best = reach.hexes[k] if _weigh_overrun(setup, game, mind, k) else best
        elif not notes.profile.on_foot:
            best = reach.hexes[k] if _weigh_ram(setup, game, mind, k) else best
    return best


@kernel
def _mark_done(game: Game, mind: AgentState, counter: int, done: bool) -> None:
    while counter != NOBODY:
        notes_of(mind).done[counter] = done
        counter = game.units[counter].next_squad


@kernel
def _order_best(setup: Setup, game: Game, mind: AgentState, counter: int, to: int) -> bool:
    """Write the order that `_best_hex` chose. After a fight the counter decides again."""
    notes = notes_of(mind)
    moves = to != notes.reach.start and to != NOWHERE
    notes.overran = notes.victim != NOBODY or (moves and enemy_holds(setup, game, mind.side, to))
    if notes.victim != NOBODY:
        return order_ram(mind.order, notes.reach, counter, notes.victim, to)
    if notes.overran:
        _order_overrun(setup, game, mind, to, notes.overrun_bar)
        return True
    _mark_done(game, mind, counter, True)
    if to != NOWHERE:
        promise_fire(setup, mind, to)
    notes.sent, notes.sent_to = counter, to
    return moves and order_move(mind.order, notes.reach, counter, to, False)


@kernel
def _find_reach(setup: Setup, game: Game, mind: AgentState, counter: int) -> None:
    """Stackmates often have the same reach. Only a fight, or an add-on, changes it in a step."""
    notes, pace = notes_of(mind), notes_of(mind).reach.pace
    read_pace(game, counter, pace)
    key = (game.units[counter].hex + 1) * MAX_MODES + mode_of(setup, game, counter)
    key = (
        8 * (key * MAX_PATH + pace.points + 1) + 4 * pace.started + 2 * pace.on_road + pace.stopped
    )
    if game.units[counter].hex == NOWHERE:
        entry = entry_of(setup, game, counter)
        key = -key - (entry + 1 << 32)
        if not setup.regions[entry].holds[notes.rally]:
            pick_rally(setup, game, mind, entry)
    if key != notes.flooded or setup.rules.add_ons != 0:
        find_reach(setup, game, counter, notes.reach)
    notes.flooded = key


@kernel
def _decide(setup: Setup, game: Game, mind: AgentState, counter: int) -> bool:
    """Write the counter's next order, if it has one."""
    notes = notes_of(mind)
    if order_merge(game, mind, counter) or order_transport(setup, game, mind, counter):
        return True
    notes.overran = order_storm(setup, game, mind, counter)
    if notes.overran:
        return True
    _find_reach(setup, game, mind, counter)
    if is_leaving(setup, notes.objective, counter) and order_exit(setup, game, mind, counter):
        return True
    if notes.reach.count == 0 or (notes.stance == CONVOY and holds_off(setup, game, mind, counter)):
        _mark_done(game, mind, counter, True)
        return False
    own = profile_of(setup, game, mind, counter)
    take_bearings(setup, game, mind, notes.reach.hexes[0])
    notes.prospect_count = 0
    if game.step == Step.MOVEMENT and not own.is_ogre:
        list_prospects(setup, game, mind, notes.reach.pace.points + 1)
    to = _best_hex(setup, game, mind)
    storms_goal = notes.objective.posture == Posture.ASSAULT and to == notes.objective.hex
    if notes.packs > 0 and not storms_goal and order_supply(setup, game, mind, counter):
        _mark_done(game, mind, counter, True)
        return True
    return _order_best(setup, game, mind, counter, to)


@kernel
def move(setup: Setup, game: Game, mind: AgentState) -> bool:
    notes = notes_of(mind)
    if notes.sent != NOBODY and game.units[notes.sent].hex != notes.sent_to:
        _mark_done(game, mind, notes.sent, False)
    notes.sent = NOBODY
    if notes.overran:
        plan_moves(setup, game, mind, False)
    if notes.reloading != NOBODY and order_reload(setup, game, mind, notes.reloading, True) > 0:
        return True
    notes.reloading = NOBODY
    while notes.next_in_queue < notes.queue_length:
        counter = notes.queue[notes.next_in_queue]
        waiting = is_counter(game, counter) and not notes.done[counter]
        if waiting and _decide(setup, game, mind, counter):
            return True
        notes.next_in_queue += 1
    return game.step == Step.MOVEMENT and order_dismount(setup, game, mind)
