"""Who moves first, and each side's set-up."""

from simcore.compiled import kernel
from simcore.rules.decisions import ask_choice, ask_order, refuse
from simcore.rules.dice import open_stream, roll
from simcore.rules.goals import note_progress
from simcore.rules.groups import is_counter, is_fighter, regroup, regroup_fault
from simcore.rules.joins import join
from simcore.rules.journal import count, note, note_squads
from simcore.rules.ogres import firepower
from simcore.rules.opening import PLAYING_STREAM
from simcore.rules.orders import units_fault
from simcore.rules.packs import pick_up, pick_up_fault
from simcore.rules.paths import can_stand
from simcore.rules.riding import mount, mount_fault
from simcore.rules.stacks import enemy_holds, has_room, load_of, shift
from simcore.state.codes import Category, Status, Verb
from simcore.state.events import Event
from simcore.state.faults import Fault
from simcore.state.frame import Frame, Mind
from simcore.state.game import Game
from simcore.state.joins import Point
from simcore.state.limits import NOBODY, NOWHERE
from simcore.state.log import Note
from simcore.state.setup import Setup

ORDERS_PER_UNIT = 64  # far more than any step needs: it only stops a policy that loops


@kernel
def _muster(setup: Setup, frame: Frame, mind: Mind) -> None:
    """Before it takes the field, a side forms groups, hands out packs and loads vehicles."""
    game, order = frame.game, mind.order
    for _ in range(ORDERS_PER_UNIT * setup.unit_count):
        if not ask_order(setup, frame, mind, mind.decisions.muster):
            return
        refuse(frame, mind.side, units_fault(setup, frame, mind.side, order))
        if order.verb == Verb.REGROUP:
            refuse(frame, mind.side, regroup_fault(game, order))
            regroup(frame, order)
        elif order.verb == Verb.PICK_UP:
            refuse(frame, mind.side, pick_up_fault(setup, game, order.units[0], order.target))
            pick_up(frame, order.units[0], order.target)
        elif order.verb == Verb.MOUNT:
            refuse(frame, mind.side, mount_fault(setup, game, order))
            mount(setup, frame, order)
        else:
            refuse(frame, mind.side, Fault.WRONG_STEP)
    refuse(frame, mind.side, Fault.ENDLESS)


@kernel
def counter_attack(setup: Setup, game: Game, counter: int) -> int:
    """The attack strength of a counter and its riders, as set-up limits count it."""
    unit, total = game.units[counter], 0
    squad, cargo = counter, unit.cargo
    while squad != NOBODY and is_fighter(unit):
        total, squad = total + firepower(setup, game.units[squad]), game.units[squad].next_squad
    while cargo != NOBODY:
        total, cargo = total + firepower(setup, game.units[cargo]), game.units[cargo].next_cargo
    return total


@kernel
def _is_over_limit(setup: Setup, game: Game, counter: int, at: int) -> bool:
    side = game.units[counter].side
    for k in range(setup.sides[side].limit_count):
        limit = setup.sides[side].limits[k]
        if setup.regions[limit.region].holds[at]:
            attack = counter_attack(setup, game, counter)
            if attack > 0 and game.sides[side].committed[k] + attack > limit.attack:
                return True
    return False


@kernel
def _commit(setup: Setup, game: Game, counter: int) -> None:
    unit = game.units[counter]
    for k in range(setup.sides[unit.side].limit_count):
        if setup.regions[setup.sides[unit.side].limits[k].region].holds[unit.hex]:
            game.sides[unit.side].committed[k] += counter_attack(setup, game, counter)


@kernel
def deploy_fault(setup: Setup, game: Game, counter: int, at: int) -> int:
    """A unit sets up in its zone, in terrain that it could enter, with no hazard roll."""
    unit = game.units[counter]
    zone = setup.regions[setup.sides[unit.side].zone]
    if not 0 <= at < setup.board.hexes or not zone.holds[at]:
        return Fault.NOT_IN_ZONE
    if enemy_holds(setup, game, unit.side, at):
        return Fault.NOT_IN_ZONE
    if not can_stand(setup, game, setup.kinds[unit.kind].mode, at):
        return Fault.FORBIDDEN_TERRAIN
    if _is_over_limit(setup, game, counter, at):
        return Fault.OVER_LIMIT
    fits = has_room(setup, game, unit.side, at, load_of(setup, game, counter))
    return Fault.NONE if fits else Fault.OVERSTACKED


@kernel
def _deploy(setup: Setup, frame: Frame, mind: Mind) -> None:
    """In the scenario's order of units, which puts those with the fewest legal hexes first."""
    game, side = frame.game, setup.sides[mind.side]
    for index in range(side.first_unit, side.end_unit if side.limit_count > 0 else 0):
        if is_counter(game, index) and game.units[index].hex != NOWHERE:
            _commit(setup, game, index)
    for index in range(side.first_unit, side.end_unit):
        unit = game.units[index]
        loose = unit.leader == index and unit.carrier == NOBODY
        if unit.status == Status.WAITING and loose and unit.category != Category.WORKS:
            at = ask_choice(setup, frame, mind, mind.decisions.deploy, index)
            refuse(frame, mind.side, deploy_fault(setup, game, index, at))
            shift(setup, game, index, at)
            _commit(setup, game, index)
            if unit.category != Category.MARKER:  # a dummy is logged once the markers are dealt
                note_squads(frame, index)
                note(frame, Note.SET_UP, index, at, 0)


@kernel
def _choose_entry(setup: Setup, frame: Frame, mind: Mind) -> None:
    side, choice = setup.sides[mind.side], 0
    if side.entry_count > 1:
        choice = ask_choice(setup, frame, mind, mind.decisions.choose_entry, side.entry_count)
        if not 0 <= choice < side.entry_count:
            refuse(frame, mind.side, Fault.NO_SUCH_ENTRY)
    frame.game.sides[mind.side].entry = side.entries[choice]
    note(frame, Note.ENTRY_CHOSEN, NOBODY, mind.side, choice)


@kernel
def _roll_for_first_move(setup: Setup, frame: Frame) -> None:
    """The faces of a die are shared equally among the sides; one left over is rolled again."""
    faces, die = 6 // setup.side_count, roll(frame.dice)
    while die > faces * setup.side_count:
        die = roll(frame.dice)
    frame.game.first_side = (die - 1) // faces
    count(frame.game, frame.game.first_side, Event.FIRST_MOVES)
    note(frame, Note.FIRST_MOVE, NOBODY, frame.game.first_side, die)


@kernel
def set_up(setup: Setup, frame: Frame) -> None:
    """Sides on the map set up in file order. Then each side that enters picks where.

    Where a die picks the side that moves first, the order starts from that side.
    """
    game, opener = frame.game, 0
    if setup.first_side == NOBODY:
        _roll_for_first_move(setup, frame)
        opener = game.first_side
    for entering in range(2):
        for seat in range(setup.side_count):
            side = (opener + seat) % setup.side_count
            if (setup.sides[side].entry_count > 0) != (entering == 1):
                continue
            game.side, mind = side, frame.minds[side]
            _muster(setup, frame, mind)
            if entering:
                _choose_entry(setup, frame, mind)
            else:
                _deploy(setup, frame, mind)
            note_progress(setup, game)
            join(setup, frame, Point.SIDE_SET_UP, side)
            open_stream(mind.stream, frame.seed, frame.index, PLAYING_STREAM + side)
    for side in range(setup.side_count):
        game.side = side
        note_progress(setup, game)
    game.side, game.turn, game.player_turn = game.first_side, 1, 1
