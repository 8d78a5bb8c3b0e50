"""Face-down counters and dummies.

A marker stands in the hex of each. Outside its owner's turn the counter itself is off the map, so
the position that an enemy plans from holds only markers, which are all alike. An enemy
that is asked for a decision in the owner's turn is shown a copy with those counters off the map.
"""

from simcore.constants.codes import Status
from simcore.constants.limits import MAX_GOALS, MAX_LIMITS, NOBODY, NOWHERE
from simcore.core.dice import below
from simcore.jit import kernel
from simcore.ogre.addons.rule import Rule, new_note
from simcore.ogre.rules.goals import FAR
from simcore.ogre.rules.groups import is_counter
from simcore.ogre.rules.journal import count_event, note, note_squads
from simcore.ogre.rules.losses import remove_from_play
from simcore.ogre.rules.stacks import enemy_holds, place_counter, place_unit
from simcore.ogre.rules.water import is_open_water
from simcore.ogre.rules.weapons import is_idle
from simcore.ogre.state import note_keys
from simcore.ogre.state.codes import Category, Step, Verb
from simcore.ogre.state.events import Event
from simcore.ogre.state.game import Game, Unit
from simcore.ogre.state.hooks import AddOn, Hook
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import Order, SimState

_FACE_DOWN = new_note(
    "face_down",
    note_keys.UNITS | note_keys.HEX | {"marker": "unit:unit"},
    {
        "": "{marker} in {hex} is a dummy",
        "units": "{marker} in {hex} hides {units}",
    },
)
_REVEALED = new_note(
    "revealed",
    note_keys.UNITS | note_keys.HEX | {"marker": "unit:unit"},
    {
        "": "{marker} in {hex} is turned up: a dummy",
        "units": "{marker} in {hex} is turned up: {units}",
    },
)


@kernel
def clear_markers(setup: Setup, sim: SimState, order: Order, subject: int) -> None:
    for index in range(setup.unit_count):
        sim.secrets.marker_over[index] = sim.secrets.counter_under[index] = NOBODY


@kernel
def _is_marker(game: Game, index: int) -> bool:
    return game.units[index].category == Category.MARKER and game.units[index].hex != NOWHERE


@kernel
def _counter_of(unit: Unit) -> int:
    return unit.leader if unit.carrier == NOBODY else unit.carrier


@kernel
def _can_hide(setup: Setup, game: Game, index: int) -> bool:
    """Whether a counter can be turned face down.

    Ogres, aircraft, counters with a named unit and what is in open water stay face up.
    """
    unit = game.units[index]
    if not is_counter(game, index) or unit.category == Category.OGRE or unit.hex == NOWHERE:
        return False
    if setup.kinds[unit.kind].air.low > 0:
        return False
    other = game.first_here[unit.hex]
    while other != NOBODY:
        if setup.pieces[other].named and _counter_of(game.units[other]) == index:
            return False
        other = game.units[other].next_here
    return not is_open_water(setup, game, unit.hex)


@kernel
def _is_hiding(setup: Setup, game: Game, side: int) -> bool:
    """Whether a side has already turned its counters face down.

    Set-up may be played again from a position in which some sides have finished it.
    """
    for index in range(setup.sides[side].first_unit, setup.sides[side].end_unit):
        if game.units[index].status == Status.HIDDEN:
            return True
    return False


@kernel
def _forget_set_up(game: Game, side: int) -> None:
    """Clear the tallies that would tell how near to its goals a side stands, and how strong."""
    for goal in range(MAX_GOALS):
        game.sides[side].nearest[goal] = FAR
    for limit in range(MAX_LIMITS):
        game.sides[side].committed[limit] = 0


@kernel
def _tell_owner(setup: Setup, sim: SimState, side: int) -> None:
    mind, secrets = sim.minds[side], sim.secrets
    for index in range(setup.sides[side].first_unit, setup.sides[side].end_unit):
        mind.marker_over[index] = secrets.marker_over[index]
        mind.counter_under[index] = secrets.counter_under[index]


@kernel
def _shuffle(setup: Setup, sim: SimState, markers: int) -> None:
    """Deal the markers out afresh, so that their numbers do not tell the dummies."""
    game, counter_under = sim.game, sim.secrets.counter_under
    for k in range(1, markers):
        one = sim.scratch_list[k]
        other = sim.scratch_list[below(sim.dice.stream, k + 1)]
        here, there = game.units[one].hex, game.units[other].hex
        counter_under[one], counter_under[other] = counter_under[other], counter_under[one]
        place_counter(setup, game, one, there)
        place_counter(setup, game, other, here)


@kernel
def turn_face_down(setup: Setup, sim: SimState, order: Order, side: int) -> None:
    """Cover a side's counters with markers, once it has set up.

    The markers are laid again by number, since their order in a hex would tell them apart.
    """
    game = sim.game
    secrets = sim.secrets
    own = setup.sides[side]
    markers = 0
    if not own.camouflaged or _is_hiding(setup, game, side):
        return
    spare = own.first_blank
    for index in range(own.first_unit, own.first_blank):  # A trigger's copies have no markers.
        if _can_hide(setup, game, index):
            spare -= 1
            secrets.counter_under[spare] = index
            place_unit(setup, game, spare, game.units[index].hex)
        if _is_marker(game, index):
            sim.scratch_list[markers] = index
            markers += 1
    _shuffle(setup, sim, markers)
    for k in range(markers):
        marker = sim.scratch_list[k]
        counter = secrets.counter_under[marker]
        place_counter(setup, game, marker, game.units[marker].hex)
        if counter != NOBODY:
            secrets.marker_over[counter] = marker
            note_squads(sim, counter)
            place_counter(setup, game, counter, NOWHERE)
        note(sim, _FACE_DOWN, marker, game.units[marker].hex, 0)
    for index in range(own.first_unit, own.end_unit):
        secrets.marker_over[index] = secrets.marker_over[_counter_of(game.units[index])]
    _tell_owner(setup, sim, side)
    _forget_set_up(game, side)


@kernel
def _reveal(setup: Setup, sim: SimState, marker: int) -> None:
    """Turn up a marker; a dummy vanishes. NOBODY, or one that is gone already, is ignored."""
    game = sim.game
    if marker == NOBODY or not _is_marker(game, marker):
        return
    unit, counter = game.units[marker], sim.secrets.counter_under[marker]
    if counter != NOBODY:
        if game.units[counter].status == Status.HIDDEN:
            place_counter(setup, game, counter, unit.hex)
        note_squads(sim, counter)
    if game.step != Step.OVER:
        count_event(game, unit.side, Event.DUMMIES_EXPOSED if counter == NOBODY else Event.REVEALS)
    at = unit.hex
    remove_from_play(setup, sim, marker, Status.USED_UP)
    note(sim, _REVEALED, marker, at, 0)


@kernel
def reveal_hex(setup: Setup, sim: SimState, order: Order, at: int) -> None:
    """Turn up every marker in a hex."""
    for index in range(setup.unit_count):
        if sim.game.units[index].hex == at:
            _reveal(setup, sim, index)


@kernel
def _reveal_counter(setup: Setup, sim: SimState, index: int) -> None:
    """Turn up every marker over a counter.

    Squads that have joined a counter or boarded it may be under markers of their own.
    """
    units = sim.game.units
    squad = index
    cargo = sim.game.units[index].cargo
    while squad != NOBODY:
        _reveal(setup, sim, sim.secrets.marker_over[squad])
        squad = units[squad].next_squad
    while cargo != NOBODY:
        _reveal(setup, sim, sim.secrets.marker_over[cargo])
        cargo = units[cargo].next_cargo


@kernel
def reveal_actor(setup: Setup, sim: SimState, order: Order, counter: int) -> None:
    """Turn up a counter that takes part in an add-on's order."""
    _reveal_counter(setup, sim, counter)


@kernel
def _reveal_order(setup: Setup, sim: SimState, order: Order, at: int) -> None:
    """Turn up the units that act, and an enemy hex that they act on.

    If the target is a marker, the counter under it takes its place.
    """
    game, secrets = sim.game, sim.secrets
    for k in range(order.count):
        _reveal_counter(setup, sim, order.units[k])
    if order.verb != Verb.MOVE and order.target != NOBODY and _is_marker(game, order.target):
        if game.units[order.target].hex == at:
            order.target = secrets.counter_under[order.target]
    if at != NOWHERE and enemy_holds(setup, game, game.side, at):
        reveal_hex(setup, sim, order, at)


@kernel
def reveal_for_move(setup: Setup, sim: SimState, order: Order, subject: int) -> None:
    """Turn up the movers, and an enemy hex in which their move ends."""
    _reveal_order(setup, sim, order, order.path[order.steps - 1] if order.steps > 0 else NOWHERE)


@kernel
def reveal_for_attack(setup: Setup, sim: SimState, order: Order, subject: int) -> None:
    """Turn up the firers, and the hex that they attack."""
    _reveal_order(setup, sim, order, sim.target_hex)


@kernel
def show_owner(setup: Setup, sim: SimState, order: Order, side: int) -> None:
    """Put a side's face-down counters on the map for its own turn."""
    game = sim.game
    for marker in range(setup.sides[side].first_unit, setup.sides[side].end_unit):
        if _is_marker(game, marker) and sim.secrets.counter_under[marker] != NOBODY:
            place_counter(setup, game, sim.secrets.counter_under[marker], game.units[marker].hex)


@kernel
def conceal_counters(setup: Setup, sim: SimState, order: Order, viewer: int) -> None:
    """Take every other side's face-down counters off the map that a side is shown."""
    game = sim.observation
    for side in range(setup.side_count):
        if side == viewer or not setup.sides[side].camouflaged:
            continue
        for marker in range(setup.sides[side].first_unit, setup.sides[side].end_unit):
            counter = sim.secrets.counter_under[marker]
            if _is_marker(game, marker) and counter != NOBODY:
                if game.units[counter].status == Status.ON_MAP:
                    place_counter(setup, game, _counter_of(game.units[counter]), NOWHERE)


@kernel
def hide_again(setup: Setup, sim: SimState, order: Order, side: int) -> None:
    """Take face-down counters off the map at the end of their side's turn.

    A counter stays face down if it has not acted, and has neither gained nor lost a unit.
    """
    game = sim.game
    marker_over = sim.secrets.marker_over
    own = setup.sides[side]
    if own.camouflaged:
        for index in range(own.first_unit, own.end_unit):
            unit, marker = game.units[index], marker_over[index]
            counter = _counter_of(unit)
            in_place = marker != NOBODY and sim.secrets.counter_under[marker] == counter
            if not (in_place and is_idle(unit) and unit.status == Status.ON_MAP):
                _reveal(setup, sim, marker)
                _reveal(setup, sim, marker_over[counter])
    for marker in range(own.first_unit, own.end_unit):
        if _is_marker(game, marker) and sim.secrets.counter_under[marker] != NOBODY:
            place_counter(setup, game, sim.secrets.counter_under[marker], NOWHERE)


@kernel
def show_all(setup: Setup, sim: SimState, order: Order, subject: int) -> None:
    """Turn up every marker, once the game is over."""
    for index in range(setup.unit_count):
        _reveal(setup, sim, index)


RULE = Rule(
    AddOn.CAMOUFLAGE,
    is_needed=lambda case: any(side.camouflage for side in case.sides),
    at={
        Hook.NEW_GAME: clear_markers,
        Hook.SIDE_SET_UP: turn_face_down,
        Hook.TURN_START: show_owner,
        Hook.BEFORE_MOVE: reveal_for_move,
        Hook.BEFORE_ATTACK: reveal_for_attack,
        Hook.ACTS: reveal_actor,
        Hook.EXPOSE: reveal_hex,
        Hook.OBSERVE: conceal_counters,
        Hook.TURN_END: hide_again,
        Hook.GAME_END: show_all,
    },
    events=[Event.REVEALS, Event.DUMMIES_EXPOSED],
)
