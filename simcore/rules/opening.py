"""Lays out a new game, and has each side set up."""

from simcore.compiled import kernel
from simcore.rules.decisions import ask_choice, ask_order, refuse
from simcore.rules.dice import open_stream
from simcore.rules.goals import FAR, note_progress
from simcore.rules.groups import is_fighter, regroup, regroup_fault
from simcore.rules.journal import note, note_squads
from simcore.rules.orders import units_fault
from simcore.rules.packs import pick_up, pick_up_fault
from simcore.rules.paths import can_stand
from simcore.rules.stacks import enemy_holds, has_room, load_of, put, shift
from simcore.state.codes import EVENTS, Disabled, Ending, Note, Role, Status, Step, Verb
from simcore.state.faults import Fault
from simcore.state.frame import Frame, Mind
from simcore.state.game import Game, Unit
from simcore.state.limits import MAX_GOALS, MAX_SIDES, NOBODY, NOWHERE
from simcore.state.setup import HEXSIDE_SLOTS, Setup

ORDERS_PER_UNIT = 64  # far more than any step needs: it only stops a policy that loops

# Each purpose draws from a stream of its own, so a change to one leaves the others as they were.
_DICE, _SETTING_UP, _PLAYING = 0, 1, 1 + MAX_SIDES


@kernel
def _clear_board(setup: Setup, game: Game) -> None:
    source, ground = setup.board.ground, game.ground
    for at in range(setup.board.padded):
        game.first_here[at] = NOBODY
        game.held[at] = game.armed[at] = 0
        ground.terrain[at], ground.has_road[at] = source.terrain[at], source.has_road[at]
    for at in range(setup.board.padded):
        for slot in range(HEXSIDE_SLOTS):
            ground.crossing[at][slot] = source.crossing[at][slot]
    for side in range(setup.side_count):
        state = game.sides[side]
        state.entry, state.strength = NOWHERE, 0
        for at in range(setup.board.padded):
            state.load[at] = 0
        for event in range(EVENTS):
            state.events[event] = 0
        for goal in range(MAX_GOALS):
            state.nearest[goal] = FAR


@kernel
def refresh(unit: Unit) -> None:
    """Forget what a unit did in its last turn."""
    unit.fired = unit.moved = unit.pace.stopped = False


@kernel
def _new_unit(setup: Setup, game: Game, index: int) -> None:
    piece, unit = setup.pieces[index], game.units[index]
    kind, pace = setup.kinds[piece.kind], unit.pace
    unit.kind, unit.category, unit.side = piece.kind, kind.category, piece.side
    unit.status, unit.hex, unit.stock = Status.WAITING, NOWHERE, piece.stock
    unit.leader, unit.squads, unit.loaded = index, 1, kind.missile_attack > 0
    unit.next_here = unit.next_squad = unit.pack = unit.carrier = NOBODY
    unit.disabled, unit.recovers, unit.role = Disabled.NO, 0, Role.NONE
    unit.stuck = unit.fired_in_round = pace.started = pace.on_road = False
    pace.points = pace.hazard = 0
    refresh(unit)
    game.sides[unit.side].strength += is_fighter(unit)
    if piece.hex != NOWHERE:
        put(setup, game, index, piece.hex)


@kernel
def new_game(setup: Setup, frame: Frame, seed: int, index: int) -> None:
    """Write every field that play reads, so that nothing left in the frame matters."""
    game = frame.game
    frame.index, frame.fault = index, Fault.NONE
    frame.dice.forced_count = frame.dice.forced_used = 0
    open_stream(frame.dice.stream, seed, index, _DICE)
    for side in range(setup.side_count):
        open_stream(frame.minds[side].stream, seed, index, _SETTING_UP + side)
    frame.seed = seed
    game.turn = game.full_turns = game.player_turn = game.last_action = 0
    game.side, game.step, game.ending = setup.first_side, Step.SET_UP, Ending.PLAYING
    game.fight.hex, game.fight.building, game.fight.count = NOWHERE, NOBODY, 0
    _clear_board(setup, game)
    for unit in range(setup.unit_count):
        _new_unit(setup, game, unit)


@kernel
def _muster(setup: Setup, frame: Frame, mind: Mind) -> None:
    """Before it takes the field, a side forms its groups and hands out its packs."""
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
        else:
            refuse(frame, mind.side, Fault.WRONG_STEP)
    refuse(frame, mind.side, Fault.ENDLESS)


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
    fits = has_room(setup, game, unit.side, at, load_of(setup, game, counter))
    return Fault.NONE if fits else Fault.OVERSTACKED


@kernel
def _deploy(setup: Setup, frame: Frame, mind: Mind) -> None:
    """In the scenario's order of units, which puts those with the fewest legal hexes first."""
    game, side = frame.game, setup.sides[mind.side]
    for index in range(side.first_unit, side.end_unit):
        unit = game.units[index]
        if unit.status == Status.WAITING and unit.leader == index and unit.carrier == NOBODY:
            at = ask_choice(setup, frame, mind, mind.decisions.deploy, index)
            refuse(frame, mind.side, deploy_fault(setup, game, index, at))
            shift(setup, game, index, at)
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
def set_up(setup: Setup, frame: Frame) -> None:
    """Sides on the map set up in file order. Then each side that enters picks where."""
    game = frame.game
    for entering in range(2):
        for side in range(setup.side_count):
            if (setup.sides[side].entry_count > 0) != (entering == 1):
                continue
            game.side, mind = side, frame.minds[side]
            _muster(setup, frame, mind)
            if entering:
                _choose_entry(setup, frame, mind)
            else:
                _deploy(setup, frame, mind)
            open_stream(mind.stream, frame.seed, frame.index, _PLAYING + side)
    for side in range(setup.side_count):
        game.side = side
        note_progress(setup, game)
    game.side, game.turn, game.player_turn = setup.first_side, 1, 1
