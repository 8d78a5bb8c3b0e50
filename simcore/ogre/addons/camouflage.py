"""Face-down counters and dummies.

A marker stands in the hex of each. Outside its owner's turn the counter itself is off the map, so
the position that an enemy plans from holds only markers, which are all alike. An enemy
that is asked for a decision in the owner's turn is shown a copy with those counters off the map.
"""

from simcore.constants.codes import Status
from simcore.constants.limits import MAX_GOALS, MAX_LIMITS, NOBODY, NOWHERE
from simcore.core.dice import below
from simcore.jit import kernel
from simcore.ogre.addons.declaring import Rule, new_note
from simcore.ogre.log import keys
from simcore.ogre.rules.goals import FAR
from simcore.ogre.rules.groups import is_counter
from simcore.ogre.rules.journal import count, note, note_squads
from simcore.ogre.rules.losses import remove
from simcore.ogre.rules.stacks import enemy_holds, put, shift
from simcore.ogre.rules.water import is_open_water
from simcore.ogre.rules.weapons import is_idle
from simcore.ogre.state.codes import Category, Step, Verb
from simcore.ogre.state.events import Event
from simcore.ogre.state.frame import Order, SimState
from simcore.ogre.state.game import Game, Unit
from simcore.ogre.state.joins import AddOn, Point
from simcore.ogre.state.setup import Setup

_FACE_DOWN = new_note(
    "face_down",
    keys.UNITS | keys.HEX | {"marker": "unit:unit"},
    {
        "": "{marker} in {hex} is a dummy",
        "units": "{marker} in {hex} hides {units}",
    },
)
_REVEALED = new_note(
    "revealed",
    keys.UNITS | keys.HEX | {"marker": "unit:unit"},
    {
        "": "{marker} in {hex} is turned up: a dummy",
        "units": "{marker} in {hex} is turned up: {units}",
    },
)


@kernel
def clear_covers(setup: Setup, frame: SimState, order: Order, subject: int) -> None:
    for index in range(setup.unit_count):
        frame.secrets.cover[index] = frame.secrets.covered[index] = NOBODY


@kernel
def _is_marker(game: Game, index: int) -> bool:
    return game.units[index].category == Category.MARKER and game.units[index].hex != NOWHERE


@kernel
def _counter_of(unit: Unit) -> int:
    return unit.leader if unit.carrier == NOBODY else unit.carrier


@kernel
def _can_hide(setup: Setup, game: Game, index: int) -> bool:
    """Ogres, aircraft, counters with a named unit and what is in open water stay face up."""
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
    """Set-up may be played again from a position in which some sides have finished it."""
    for index in range(setup.sides[side].first_unit, setup.sides[side].end_unit):
        if game.units[index].status == Status.HIDDEN:
            return True
    return False


@kernel
def _forget_set_up(game: Game, side: int) -> None:
    """These tallies would tell how near to its goals the real counters stand, and how strong."""
    for goal in range(MAX_GOALS):
        game.sides[side].nearest[goal] = FAR
    for limit in range(MAX_LIMITS):
        game.sides[side].committed[limit] = 0


@kernel
def _tell_owner(setup: Setup, frame: SimState, side: int) -> None:
    mind, secrets = frame.minds[side], frame.secrets
    for index in range(setup.sides[side].first_unit, setup.sides[side].end_unit):
        mind.cover[index], mind.covered[index] = secrets.cover[index], secrets.covered[index]


@kernel
def _shuffle(setup: Setup, frame: SimState, markers: int) -> None:
    """Deal the markers out afresh, so that their numbers do not tell the dummies."""
    game, covered = frame.game, frame.secrets.covered
    for k in range(1, markers):
        one, other = frame.bystanders[k], frame.bystanders[below(frame.dice.stream, k + 1)]
        here, there = game.units[one].hex, game.units[other].hex
        covered[one], covered[other] = covered[other], covered[one]
        shift(setup, game, one, there)
        shift(setup, game, other, here)


@kernel
def turn_face_down(setup: Setup, frame: SimState, order: Order, side: int) -> None:
    """The markers are laid again by number, since their order in a hex would tell them apart."""
    game, secrets, own, markers = frame.game, frame.secrets, setup.sides[side], 0
    if not own.camouflaged or _is_hiding(setup, game, side):
        return
    spare = own.first_blank
    for index in range(own.first_unit, own.end_unit):
        if _can_hide(setup, game, index):
            spare -= 1
            secrets.covered[spare] = index
            put(setup, game, spare, game.units[index].hex)
        if _is_marker(game, index):
            frame.bystanders[markers], markers = index, markers + 1
    _shuffle(setup, frame, markers)
    for k in range(markers):
        marker = frame.bystanders[k]
        counter = secrets.covered[marker]
        shift(setup, game, marker, game.units[marker].hex)
        if counter != NOBODY:
            secrets.cover[counter] = marker
            note_squads(frame, counter)
            shift(setup, game, counter, NOWHERE)
        note(frame, _FACE_DOWN, marker, game.units[marker].hex, 0)
    for index in range(own.first_unit, own.end_unit):
        secrets.cover[index] = secrets.cover[_counter_of(game.units[index])]
    _tell_owner(setup, frame, side)
    _forget_set_up(game, side)


@kernel
def _reveal(setup: Setup, frame: SimState, marker: int) -> None:
    """A dummy vanishes. Does nothing for NOBODY, or for a marker that is gone already."""
    game = frame.game
    if marker == NOBODY or not _is_marker(game, marker):
        return
    unit, counter = game.units[marker], frame.secrets.covered[marker]
    if counter != NOBODY:
        if game.units[counter].status == Status.HIDDEN:
            shift(setup, game, counter, unit.hex)
        note_squads(frame, counter)
    if game.step != Step.OVER:
        count(game, unit.side, Event.DUMMIES_EXPOSED if counter == NOBODY else Event.REVEALS)
    note(frame, _REVEALED, marker, unit.hex, 0)
    remove(setup, frame, marker, Status.USED_UP)


@kernel
def reveal_hex(setup: Setup, frame: SimState, order: Order, at: int) -> None:
    for index in range(setup.unit_count):
        if frame.game.units[index].hex == at:
            _reveal(setup, frame, index)


@kernel
def _reveal_counter(setup: Setup, frame: SimState, index: int) -> None:
    """Squads that have joined a counter or boarded it may be under markers of their own."""
    units, squad, cargo = frame.game.units, index, frame.game.units[index].cargo
    while squad != NOBODY:
        _reveal(setup, frame, frame.secrets.cover[squad])
        squad = units[squad].next_squad
    while cargo != NOBODY:
        _reveal(setup, frame, frame.secrets.cover[cargo])
        cargo = units[cargo].next_cargo


@kernel
def reveal_actor(setup: Setup, frame: SimState, order: Order, counter: int) -> None:
    _reveal_counter(setup, frame, counter)


@kernel
def _reveal_order(setup: Setup, frame: SimState, order: Order, at: int) -> None:
    """Show those who act, and an enemy hex that they act on. A marker's counter takes its place."""
    game, secrets = frame.game, frame.secrets
    for k in range(order.count):
        _reveal_counter(setup, frame, order.units[k])
    if order.verb != Verb.MOVE and order.target != NOBODY and _is_marker(game, order.target):
        if game.units[order.target].hex == at:
            order.target = secrets.covered[order.target]
    if at != NOWHERE and enemy_holds(setup, game, game.side, at):
        reveal_hex(setup, frame, order, at)


@kernel
def reveal_for_move(setup: Setup, frame: SimState, order: Order, subject: int) -> None:
    _reveal_order(setup, frame, order, order.path[order.steps - 1] if order.steps > 0 else NOWHERE)


@kernel
def reveal_for_attack(setup: Setup, frame: SimState, order: Order, subject: int) -> None:
    _reveal_order(setup, frame, order, frame.target_hex)


@kernel
def show_owner(setup: Setup, frame: SimState, order: Order, side: int) -> None:
    game = frame.game
    for marker in range(setup.sides[side].first_unit, setup.sides[side].end_unit):
        if _is_marker(game, marker) and frame.secrets.covered[marker] != NOBODY:
            shift(setup, game, frame.secrets.covered[marker], game.units[marker].hex)


@kernel
def veil_counters(setup: Setup, frame: SimState, order: Order, viewer: int) -> None:
    """Those of the side whose turn it is."""
    game, own = frame.veiled, setup.sides[frame.game.side]
    for marker in range(own.first_unit, own.end_unit if viewer != game.side else 0):
        counter = frame.secrets.covered[marker]
        if _is_marker(game, marker) and counter != NOBODY:
            if game.units[counter].status == Status.ON_MAP:
                shift(setup, game, _counter_of(game.units[counter]), NOWHERE)


@kernel
def hide_again(setup: Setup, frame: SimState, order: Order, side: int) -> None:
    """A counter stays face down if it has not acted, and has neither gained nor lost a unit."""
    game, cover, own = frame.game, frame.secrets.cover, setup.sides[side]
    for index in range(own.first_unit, own.end_unit if own.camouflaged else 0):
        unit, marker = game.units[index], cover[index]
        counter = _counter_of(unit)
        in_place = marker != NOBODY and frame.secrets.covered[marker] == counter
        if not (in_place and is_idle(unit) and unit.status == Status.ON_MAP):
            _reveal(setup, frame, marker)
            _reveal(setup, frame, cover[counter])
    for marker in range(own.first_unit, own.end_unit):
        if _is_marker(game, marker) and frame.secrets.covered[marker] != NOBODY:
            shift(setup, game, frame.secrets.covered[marker], NOWHERE)


@kernel
def show_all(setup: Setup, frame: SimState, order: Order, subject: int) -> None:
    for index in range(setup.unit_count):
        _reveal(setup, frame, index)


RULE = Rule(
    AddOn.CAMOUFLAGE,
    is_needed=lambda case: any(side.camouflage for side in case.sides),
    at={
        Point.NEW_GAME: clear_covers,
        Point.SIDE_SET_UP: turn_face_down,
        Point.TURN_START: show_owner,
        Point.BEFORE_MOVE: reveal_for_move,
        Point.BEFORE_ATTACK: reveal_for_attack,
        Point.ACTS: reveal_actor,
        Point.EXPOSE: reveal_hex,
        Point.VEIL: veil_counters,
        Point.TURN_END: hide_again,
        Point.GAME_END: show_all,
    },
    events=[Event.REVEALS, Event.DUMMIES_EXPOSED],
)
