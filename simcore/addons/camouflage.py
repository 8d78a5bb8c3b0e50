"""Face-down counters and dummies.

A marker stands in the hex of each. Outside its owner's turn the counter itself is off the map, so
the position that an enemy plans from holds only markers, which are all alike.
"""

from simcore.compiled import kernel
from simcore.rules.dice import below
from simcore.rules.groups import is_counter
from simcore.rules.journal import count, note, note_squads
from simcore.rules.losses import remove
from simcore.rules.stacks import enemy_holds, put, shift
from simcore.rules.water import is_open_water
from simcore.rules.weapons import is_idle
from simcore.state.codes import Category, Status, Step, Verb
from simcore.state.events import Event
from simcore.state.frame import Frame, Order
from simcore.state.game import Game
from simcore.state.limits import NOBODY, NOWHERE
from simcore.state.log import Note
from simcore.state.setup import Setup


@kernel
def clear_covers(setup: Setup, frame: Frame, order: Order, subject: int) -> None:
    for index in range(setup.unit_count):
        frame.secrets.cover[index] = frame.secrets.covered[index] = NOBODY


@kernel
def _is_marker(game: Game, index: int) -> bool:
    return game.units[index].category == Category.MARKER and game.units[index].hex != NOWHERE


@kernel
def _can_hide(setup: Setup, game: Game, index: int) -> bool:
    """Ogres, named units and what is in open water stay face up."""
    unit = game.units[index]
    plain = unit.category != Category.OGRE and not setup.pieces[index].named
    return is_counter(game, index) and plain and not is_open_water(setup, game, unit.hex)


@kernel
def _shuffle(setup: Setup, frame: Frame, markers: int) -> None:
    """Deal the markers out afresh, so that their numbers do not tell the dummies."""
    game, covered = frame.game, frame.secrets.covered
    for k in range(1, markers):
        one, other = frame.bystanders[k], frame.bystanders[below(frame.dice.stream, k + 1)]
        here, there = game.units[one].hex, game.units[other].hex
        covered[one], covered[other] = covered[other], covered[one]
        shift(setup, game, one, there)
        shift(setup, game, other, here)


@kernel
def turn_face_down(setup: Setup, frame: Frame, order: Order, side: int) -> None:
    game, secrets, own, markers = frame.game, frame.secrets, setup.sides[side], 0
    spare = own.end_unit
    for index in range(own.first_unit, own.end_unit if own.camouflaged else 0):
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
        if counter != NOBODY:
            secrets.cover[counter] = marker
            note_squads(frame, counter)
            shift(setup, game, counter, NOWHERE)
        note(frame, Note.FACE_DOWN, marker, game.units[marker].hex, 0)


@kernel
def _reveal(setup: Setup, frame: Frame, marker: int) -> None:
    """A dummy vanishes."""
    game, counter = frame.game, frame.secrets.covered[marker]
    unit = game.units[marker]
    if counter != NOBODY:
        frame.secrets.cover[counter] = NOBODY
        if game.units[counter].status == Status.HIDDEN:
            shift(setup, game, counter, unit.hex)
        note_squads(frame, counter)
    if game.step != Step.OVER:
        count(game, unit.side, Event.DUMMIES_EXPOSED if counter == NOBODY else Event.REVEALS)
    note(frame, Note.REVEALED, marker, unit.hex, 0)
    remove(setup, frame, marker, Status.USED_UP)


@kernel
def reveal_hex(setup: Setup, frame: Frame, order: Order, at: int) -> None:
    for index in range(setup.unit_count):
        if _is_marker(frame.game, index) and frame.game.units[index].hex == at:
            _reveal(setup, frame, index)


@kernel
def _reveal_order(setup: Setup, frame: Frame, order: Order, at: int) -> None:
    """Show those who act, and an enemy hex that they act on. A marker's counter takes its place."""
    game, secrets = frame.game, frame.secrets
    for k in range(order.count):
        unit = game.units[order.units[k]]
        marker = secrets.cover[unit.leader if unit.carrier == NOBODY else unit.carrier]
        if marker != NOBODY:
            _reveal(setup, frame, marker)
    if order.verb != Verb.MOVE and order.target != NOBODY and _is_marker(game, order.target):
        if game.units[order.target].hex == at:
            order.target = secrets.covered[order.target]
    if at != NOWHERE and enemy_holds(setup, game, game.side, at):
        reveal_hex(setup, frame, order, at)


@kernel
def reveal_for_move(setup: Setup, frame: Frame, order: Order, subject: int) -> None:
    _reveal_order(setup, frame, order, order.path[order.steps - 1] if order.steps > 0 else NOWHERE)


@kernel
def reveal_for_attack(setup: Setup, frame: Frame, order: Order, subject: int) -> None:
    _reveal_order(setup, frame, order, frame.target_hex)


@kernel
def show_owner(setup: Setup, frame: Frame, order: Order, side: int) -> None:
    game = frame.game
    for marker in range(setup.sides[side].first_unit, setup.sides[side].end_unit):
        if _is_marker(game, marker) and frame.secrets.covered[marker] != NOBODY:
            shift(setup, game, frame.secrets.covered[marker], game.units[marker].hex)


@kernel
def _lay_low(game: Game, counter: int) -> bool:
    """Whether a counter is still whole, and none of it has moved, fired or worked."""
    squad, cargo = counter, game.units[counter].cargo
    idle = is_counter(game, counter)
    while squad != NOBODY:
        idle, squad = idle and is_idle(game.units[squad]), game.units[squad].next_squad
    while cargo != NOBODY:
        idle, cargo = idle and is_idle(game.units[cargo]), game.units[cargo].next_cargo
    return idle


@kernel
def hide_again(setup: Setup, frame: Frame, order: Order, side: int) -> None:
    game = frame.game
    for marker in range(setup.sides[side].first_unit, setup.sides[side].end_unit):
        counter = frame.secrets.covered[marker]
        if _is_marker(game, marker) and counter != NOBODY:
            if _lay_low(game, counter) and game.units[counter].hex == game.units[marker].hex:
                shift(setup, game, counter, NOWHERE)
            else:
                _reveal(setup, frame, marker)


@kernel
def show_all(setup: Setup, frame: Frame, order: Order, subject: int) -> None:
    for index in range(setup.unit_count):
        if _is_marker(frame.game, index):
            _reveal(setup, frame, index)
