"""The effect `bring`: a detachment comes on afresh, as its own keys say or in a rolled hex."""

from simcore.constants.codes import Status
from simcore.constants.limits import NOBODY, NOWHERE
from simcore.jit import kernel
from simcore.ogre.addons.arrivals import count_arrival, interrupt_turn, resume_turn, take_field_late
from simcore.ogre.addons.new_units import add_unit, free_antipersonnel_slots
from simcore.ogre.addons.rule import Rule, new_event, new_note
from simcore.ogre.rules.deployment import muster
from simcore.ogre.rules.detachments import is_mustering
from simcore.ogre.rules.groups import is_counter, is_fighter
from simcore.ogre.rules.hooks import run_hooks
from simcore.ogre.rules.journal import note, note_squads
from simcore.ogre.rules.new_game import is_left_out, start_damaged
from simcore.ogre.rules.overrun import resolve_overrun
from simcore.ogre.rules.paths import can_overrun, can_stand
from simcore.ogre.rules.stacks import enemy_holds, has_room, load_of, place_counter
from simcore.ogre.rules.water import meets_enemy
from simcore.ogre.state import note_keys
from simcore.ogre.state.codes import Step, Verb, Weapon
from simcore.ogre.state.game import Game
from simcore.ogre.state.hooks import Hook
from simcore.ogre.state.log import Note
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import Order, SimState
from simcore.ogre.state.triggers import Action

UNITS_NOT_BROUGHT = new_event("units_not_brought")
_BROUGHT = new_note(
    "brought",
    note_keys.DETACHMENT | note_keys.UNITS | {"missing": "amount"},
    {
        "": "  {force} arrives: {units}",
        "missing": "  {force} arrives {missing} short, as the game holds no more units",
    },
)


@kernel
def _free_record(setup: Setup, game: Game, template: int) -> int:
    """The first record that can hold another of a piece, or NOBODY. A named unit has only one."""
    piece, side = setup.pieces[template], setup.sides[setup.pieces[template].side]
    has_antipersonnel = setup.kinds[piece.kind].arms[Weapon.ANTIPERSONNEL].count > 0
    if has_antipersonnel and free_antipersonnel_slots(setup, game, piece.side) == 0:
        return NOBODY
    for index in range(template, side.first_built):
        status = game.units[index].status
        is_free = status == Status.ABSENT or (status == Status.DESTROYED and not piece.named)
        if is_free and setup.pieces[index].template == template:
            return index
    return NOBODY


@kernel
def _add_units(setup: Setup, sim: SimState, number: int) -> None:
    """Give a detachment's side one more of each of its units, waiting."""
    game, side = sim.game, setup.detachments[number].side
    missing, added = 0, 0
    for template in range(setup.sides[side].first_unit, setup.sides[side].first_blank):
        piece = setup.pieces[template]
        if piece.detachment != number or is_left_out(setup, game, template):
            continue
        index = _free_record(setup, game, template)
        if index == NOBODY:
            missing += not piece.named
            continue
        is_first = index == template and game.units[index].status == Status.ABSENT
        add_unit(setup, sim, index, piece.kind)
        start_damaged(piece, game.units[index])
        note(sim, Note.MOVER if is_first else Note.NEW_UNIT, index, NOBODY, piece.kind)
        added += 1
    game.sides[side].events[UNITS_NOT_BROUGHT] += missing
    game.detachments[number].waiting += added
    if added + missing > 0:
        note(sim, _BROUGHT, number, side, missing)


@kernel
def _may_appear(setup: Setup, game: Game, counter: int, at: int, may_overrun: bool) -> bool:
    unit = game.units[counter]
    if enemy_holds(setup, game, unit.side, at) and not may_overrun:
        return False
    fits = has_room(setup, game, unit.side, at, load_of(setup, game, counter))
    return fits and can_stand(setup, game, setup.kinds[unit.kind].mode, at)


@kernel
def _hex_for(setup: Setup, game: Game, counter: int, at: int) -> int:
    """The hex in which a counter appears: the one given if it can, or else the nearest free one."""
    unit = game.units[counter]
    may_overrun = can_overrun(setup, unit.side) and game.step != Step.SET_UP and is_fighter(unit)
    if _may_appear(setup, game, counter, at, may_overrun):
        return at
    best, distance = NOWHERE, setup.board.distance[at]
    for other in range(setup.board.hexes):
        is_nearer = best == NOWHERE or distance[other] < distance[best]
        if is_nearer and _may_appear(setup, game, counter, other, False):
            best = other
    return best


@kernel
def _appear(setup: Setup, sim: SimState, side: int, rolled: int) -> None:
    """Put on the map the mustering counters that have a hex: their own, or the one rolled for.

    Those that appear among enemies overrun them.
    """
    game, order = sim.game, sim.minds[side].order
    for index in range(game.sides[side].first_unit, game.sides[side].end_unit):
        unit, own = game.units[index], setup.pieces[index].hex
        at = rolled if own == NOWHERE else own
        is_loose = unit.leader == index and unit.carrier == NOBODY
        if at == NOWHERE or not is_loose or not is_mustering(setup, game, index):
            continue
        run_hooks(setup, sim, Hook.EXPOSE, at)
        at = _hex_for(setup, game, index, at)
        if at != NOWHERE:
            place_counter(setup, game, index, at)
            game.last_action = game.turn
            note_squads(sim, index)
            note(sim, Note.SET_UP, index, at, 0)
    for index in range(game.sides[side].first_unit, game.sides[side].end_unit):
        unit = game.units[index]
        if is_counter(game, index) and setup.pieces[index].detachment == game.mustering:
            if unit.hex == rolled or unit.hex == setup.pieces[index].hex:
                _overrun_from(setup, sim, order, index)


@kernel
def _overrun_from(setup: Setup, sim: SimState, order: Order, counter: int) -> None:
    """Start an overrun if a counter meets enemies, with all of its detachment that are there."""
    game, unit = sim.game, sim.game.units[counter]
    if not can_overrun(setup, unit.side) or unit.hex == NOWHERE:
        return
    if not meets_enemy(setup, game, unit, unit.hex):
        return
    order.verb, order.target, order.leaves = Verb.MOVE, NOBODY, False
    order.count = order.steps = 0
    other = game.first_here[unit.hex]
    while other != NOBODY:
        is_brought = setup.pieces[other].detachment == setup.pieces[counter].detachment
        if is_brought and is_counter(game, other) and is_fighter(game.units[other]):
            order.units[order.count] = other
            order.count += 1
        other = game.units[other].next_here
    if order.count > 0:
        resolve_overrun(setup, sim, order)


@kernel
def _move_face_down(setup: Setup, sim: SimState, side: int, status: int) -> bool:
    """Put a side's HIDDEN counters on the map, or take off those that are ON_MAP under markers.

    Returns whether there were any.
    """
    game, found = sim.game, False
    if not setup.sides[side].camouflaged:
        return False
    for marker in range(setup.sides[side].first_unit, setup.sides[side].first_blank):
        counter, at = sim.secrets.counter_under[marker], game.units[marker].hex
        if counter != NOBODY and at != NOWHERE and game.units[counter].status == status:
            place_counter(setup, game, counter, at if status == Status.HIDDEN else NOWHERE)
            found = True
    return found


@kernel
def bring(setup: Setup, sim: SimState, order: Order, effect: int) -> None:
    """Bring on a detachment. Before set-up, it then takes the field in its place in the order.

    Its side's face-down counters are on the map meanwhile, so that they take up their room.
    """
    game, number = sim.game, setup.triggers.effects[effect].subject
    part, rolled = setup.detachments[number], sim.target_hex
    was_hidden = _move_face_down(setup, sim, part.side, Status.HIDDEN)
    _add_units(setup, sim, number)
    count_arrival(setup, sim, number, not part.comes_again)
    playing = interrupt_turn(setup, sim, part.side)
    game.mustering = number
    is_early = game.step == Step.SET_UP and not game.has_set_up and rolled == NOWHERE
    if not is_early:
        muster(setup, sim, sim.minds[part.side])
    _appear(setup, sim, part.side, rolled)
    resume_turn(sim, playing)
    if is_early:
        game.detachments[number].is_due = True
    elif rolled == NOWHERE:
        take_field_late(setup, sim, number)
    if was_hidden:
        _move_face_down(setup, sim, part.side, Status.ON_MAP)


REINFORCEMENTS = Rule(
    is_needed=lambda case: case.has_effect("bring"),
    effects={Action.BRING: bring},
    events=[UNITS_NOT_BROUGHT],
)
