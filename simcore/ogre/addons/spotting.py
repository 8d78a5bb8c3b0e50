"""Line of sight for attacks, and the observation posts that direct those which have none."""

from simcore.constants.limits import NOBODY
from simcore.jit import kernel
from simcore.ogre.addons.declaring import Rule, new_note
from simcore.ogre.addons.showing import show_unit
from simcore.ogre.addons.sightlines import can_see, mark_on
from simcore.ogre.log import keys
from simcore.ogre.rules.journal import note
from simcore.ogre.rules.shots import SHOT_DOWN
from simcore.ogre.rules.weapons import can_shoot, range_of
from simcore.ogre.state.codes import Category, Verb
from simcore.ogre.state.events import Event
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.frame import Order, SimState
from simcore.ogre.state.game import Game
from simcore.ogre.state.joins import AddOn, Point
from simcore.ogre.state.setup import Setup

_DIRECTED = new_note(
    "directed",
    keys.HERE | {"left": "amount"},
    "{unit} directs fire on {hex}; directions left: {left}",
)


@kernel
def _sorts_blind(setup: Setup, game: Game, order: Order, at: int, mark: int) -> bool:
    """One firer that sees will do for all. But Ogres and other units do not spot for each other."""
    firing, seeing = 0, 0
    for k in range(order.count):
        unit = game.units[order.units[k]]
        sort = 1 << (unit.category == Category.OGRE)
        firing |= sort
        if not seeing & sort and can_see(setup, game, unit, at, mark):
            seeing |= sort
    return seeing != firing


@kernel
def director_of(setup: Setup, game: Game, side: int, at: int, mark: int) -> int:
    """The first post in good order that sees a point and has a direction left, or NOBODY."""
    for index in range(game.sides[side].first_unit, game.sides[side].end_unit):
        unit = game.units[index]
        kind = setup.kinds[unit.kind]
        if unit.directed < kind.directs and can_shoot(setup, game, unit):
            if setup.board.distance[at][unit.hex] <= kind.spots:
                if can_see(setup, game, unit, at, mark):
                    return index
    return NOBODY


@kernel
def sight_check(setup: Setup, game: Game, order: Order) -> int:
    target = game.units[order.target]
    mark = mark_on(setup, target, order.part)
    if not _sorts_blind(setup, game, order, target.hex, mark):
        return Fault.NONE
    is_directed = director_of(setup, game, game.side, target.hex, mark) != NOBODY
    return Fault.NONE if is_directed else Fault.UNSEEN


@kernel
def direct_fire(setup: Setup, frame: SimState, order: Order, subject: int) -> None:
    """A post spends a direction only on an attack that could not be made without it."""
    game, at = frame.game, frame.target_hex
    if order.verb != Verb.ATTACK:
        return
    mark = setup.board.elevation[at]  # a dummy has just been turned up, if there is no target
    if order.target != NOBODY:
        mark = mark_on(setup, game.units[order.target], order.part)
    any_blind, any_high = False, False
    for k in range(order.count):
        unit = game.units[order.units[k]]
        weapon = order.weapons[k] & ~SHOT_DOWN
        any_blind |= not can_see(setup, game, unit, at, mark)
        any_high |= setup.board.distance[at][unit.hex] > range_of(setup, unit, weapon)
    events = game.sides[game.side].events
    events[Event.HIGH_GROUND_ATTACKS] += any_high
    if not any_blind or not _sorts_blind(setup, game, order, at, mark):
        events[Event.SPOTTED_ATTACKS] += any_blind
        return
    post = director_of(setup, game, game.side, at, mark)
    show_unit(setup, frame, post)
    game.units[post].directed += 1
    events[Event.DIRECTED_ATTACKS] += 1
    note(
        frame,
        _DIRECTED,
        post,
        at,
        setup.kinds[game.units[post].kind].directs - game.units[post].directed,
    )


RULE = Rule(
    AddOn.SIGHT,
    is_needed=lambda case: case.rules.line_of_sight,
    at={Point.BEFORE_ATTACK: direct_fire},
    events=[Event.SPOTTED_ATTACKS, Event.DIRECTED_ATTACKS],
)
