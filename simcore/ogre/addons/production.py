"""What factories build: the secret order, the wait, and the new counters.

A side has a fixed number of blank records. The record of a built unit that has died is used again.
"""

from simcore.constants.codes import Status
from simcore.constants.limits import MAX_SPRAYERS, NOBODY
from simcore.jit import kernel
from simcore.ogre.addons.declaring import Rule, new_note
from simcore.ogre.addons.factories import found, raze, resign
from simcore.ogre.log import keys
from simcore.ogre.rules.decisions import ask_choice, refuse
from simcore.ogre.rules.groups import attach, in_play
from simcore.ogre.rules.journal import count, note
from simcore.ogre.rules.opening import mint
from simcore.ogre.rules.paths import can_stand
from simcore.ogre.rules.stacks import enemy_holds, has_room, put
from simcore.ogre.state.codes import Category, Project, Verb, Weapon
from simcore.ogre.state.events import Event
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.frame import AgentState, Order, SimState
from simcore.ogre.state.game import Area, Game
from simcore.ogre.state.joins import AddOn, Point
from simcore.ogre.state.kinds import Kind
from simcore.ogre.state.log import Note
from simcore.ogre.state.setup import Setup

_ORDERED = new_note(
    "ordered",
    keys.KIND | {"due": "amount"},
    "the factory in {hex} starts on {kind}, in secret, for turn {due}",
)
_BUILT = new_note(
    "built",
    keys.KIND | keys.UNITS | {"owner": "amount:side"},
    "the factory in {hex} delivers {units}",
)
_BUILD_DELAYED = new_note(
    "build_delayed",
    keys.KIND | {"no_counters": "amount:flag"},
    {
        "": "the factory in {hex} has no room to deliver {kind}",
        "no_counters": "the factory in {hex} cannot deliver {kind}: no counter is left",
    },
)


@kernel
def project_of(kind: Kind) -> int:
    if kind.category == Category.OGRE:
        return Project.OGRE
    return Project.LARGE if kind.recipe.turns > 1 else Project.SMALL


@kernel
def may_order(setup: Setup, game: Game, side: int, kind: int) -> bool:
    """One on the side's list. Under the tiers it must have factories enough at this moment."""
    own, is_listed = setup.sides[side], False
    for k in range(own.build_count):
        is_listed |= own.builds[k] == kind
    if not is_listed or not setup.rules.build_tiers:
        return is_listed
    return game.sides[side].factories >= setup.kinds[kind].recipe.tier


@kernel
def _is_building(setup: Setup, game: Game, side: int) -> bool:
    for number in range(setup.board.area_count):
        if game.areas[number].owner == side and game.areas[number].project != Project.IDLE:
            return True
    return False


@kernel
def _place_orders(setup: Setup, frame: SimState, mind: AgentState) -> None:
    """The side is asked for each idle factory. It may answer NOBODY, and is with no `choose`."""
    game, address = frame.game, mind.counsel[AddOn.FACTORIES].choose
    for number in range(0 if address == 0 else setup.board.area_count):
        area = game.areas[number]
        if area.owner != mind.side or area.project != Project.IDLE:
            continue
        if setup.rules.one_build and _is_building(setup, game, mind.side):
            return
        kind = ask_choice(setup, frame, mind, address, number)
        if kind != NOBODY:
            is_legal = may_order(setup, game, mind.side, kind)
            refuse(frame, mind.side, Fault.NONE if is_legal else Fault.CANNOT_BUILD)
            frame.secrets.projects[number] = mind.projects[number] = kind
            area.project, area.since = project_of(setup.kinds[kind]), game.turn
            note(frame, _ORDERED, kind, area.hex, game.turn + setup.kinds[kind].recipe.turns)


@kernel
def close_turn(setup: Setup, frame: SimState, order: Order, side: int) -> None:
    raze(setup, frame, side)
    _place_orders(setup, frame, frame.minds[side])


@kernel
def _find_records(setup: Setup, frame: SimState, side: int, wanted: int) -> bool:
    """List so many free records among the frame's bystanders, if the side has them."""
    game, found = frame.game, 0
    for index in range(setup.sides[side].first_blank, setup.sides[side].end_unit):
        if index >= game.sides[side].end_unit or game.units[index].status == Status.DESTROYED:
            frame.bystanders[found], found = index, found + 1
            if found == wanted:
                return True
    return False


@kernel
def _free_sprayers(setup: Setup, game: Game, side: int) -> int:
    """A bit for each number that none of the side's units with antipersonnel guns has."""
    free = (1 << MAX_SPRAYERS) - 1
    for index in range(game.sides[side].first_unit, game.sides[side].end_unit):
        unit = game.units[index]
        if in_play(unit) and setup.kinds[unit.kind].arms[Weapon.ANTIPERSONNEL].count > 0:
            free &= ~(1 << unit.sprayer)
    return free


@kernel
def _commission(setup: Setup, frame: SimState, index: int, kind: int, at: int) -> None:
    game, unit = frame.game, frame.game.units[index]
    state = game.sides[unit.side]
    state.written_off[unit.kind] += unit.status == Status.DESTROYED
    is_sprayer = setup.kinds[kind].arms[Weapon.ANTIPERSONNEL].count > 0
    free = _free_sprayers(setup, game, unit.side) if is_sprayer else 1
    mint(setup, game, index, kind)
    while not free >> unit.sprayer & 1:
        unit.sprayer += 1
    frame.secrets.bearers[index] = frame.minds[unit.side].bearers[index] = False
    state.end_unit, state.strength = max(state.end_unit, index + 1), state.strength + 1
    put(setup, game, index, at)
    count(game, unit.side, Event.UNITS_BUILT)
    state.events[Event.OGRES_BUILT] += unit.category == Category.OGRE
    note(frame, Note.NEW_UNIT, index, NOBODY, kind)


@kernel
def _has_counters(setup: Setup, frame: SimState, side: int, kind: Kind) -> bool:
    if kind.arms[Weapon.ANTIPERSONNEL].count > 0:
        free = _free_sprayers(setup, frame.game, side)
        for _ in range(kind.recipe.batch - 1):
            free &= free - 1
        if free == 0:
            return False
    return _find_records(setup, frame, side, kind.recipe.batch)


@kernel
def _deliver(setup: Setup, frame: SimState, area: Area, number: int) -> None:
    """The whole batch appears, or it waits: for room in the hex, or for counters."""
    game, kind, side = frame.game, setup.kinds[number], area.owner
    has_space = has_room(setup, game, side, area.hex, kind.load * kind.recipe.batch)
    has_space &= can_stand(setup, game, kind.mode, area.hex)
    has_space &= not enemy_holds(setup, game, side, area.hex)
    if not has_space or not _has_counters(setup, frame, side, kind):
        count(game, side, Event.COUNTER_LIMIT_WAITS if has_space else Event.BUILDS_DELAYED)
        note(frame, _BUILD_DELAYED, number, area.hex, has_space)
        return
    for k in range(kind.recipe.batch):
        _commission(setup, frame, frame.bystanders[k], number, area.hex)
        if k > 0 and kind.category == Category.INFANTRY:
            attach(game, frame.bystanders[0], frame.bystanders[k])
    note(frame, _BUILT, number, area.hex, side)
    area.project, game.last_action = Project.IDLE, game.turn


@kernel
def deliver_all(setup: Setup, frame: SimState, order: Order, side: int) -> None:
    """At the start of a side's turn. A game in which work is going on is not stalling."""
    game = frame.game
    for number in range(setup.board.area_count):
        area, kind = game.areas[number], frame.secrets.projects[number]
        if area.owner != side or area.project == Project.IDLE:
            continue
        if game.turn >= area.since + setup.kinds[kind].recipe.turns:
            _deliver(setup, frame, area, kind)
        else:
            game.last_action = game.turn


RULE = Rule(
    AddOn.FACTORIES,
    is_needed=lambda case: any(side.may_build for side in case.sides),
    at={Point.TURN_START: deliver_all, Point.TURN_END: close_turn},
    verbs={Verb.FOUND: found, Verb.RESIGN: resign},
    events=[
        Event.FACTORIES_BUILT,
        Event.FACTORIES_LOST,
        Event.UNITS_BUILT,
        Event.OGRES_BUILT,
        Event.BUILDS_DELAYED,
        Event.COUNTER_LIMIT_WAITS,
        Event.RESIGNATIONS,
    ],
)
