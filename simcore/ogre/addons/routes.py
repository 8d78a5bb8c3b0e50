"""A route across the map, whose exit is secret; and the named exits that units leave by."""

from simcore.constants.limits import NOBODY, NOWHERE
from simcore.jit import kernel
from simcore.ogre.addons.choices import pick
from simcore.ogre.addons.declaring import Rule, new_note
from simcore.ogre.log import keys
from simcore.ogre.rules.journal import note
from simcore.ogre.state.frame import Order, SimState
from simcore.ogre.state.game import Game
from simcore.ogre.state.joins import AddOn, Point
from simcore.ogre.state.setup import Setup

_ROUTE_CHOSEN = new_note(
    "route_chosen",
    keys.OWNER | {"choice": "amount"},
    "{owner} will enter by {hex}, and notes its exit in secret: {exit}",
)


@kernel
def pick_route(setup: Setup, frame: SimState, order: Order, number: int) -> None:
    """Before the first of a side's detachments musters. Its entry is known to all."""
    game, side, state = frame.game, setup.sides[frame.game.side], frame.game.sides[frame.game.side]
    if side.route_count > 0 and state.way_in == NOWHERE:
        route = pick(setup, frame, frame.minds[game.side], AddOn.ROUTES, side.route_count)
        frame.secrets.routes[game.side] = route
        state.way_in, state.far_side = side.routes[route].entry, side.routes[route].far_side
        note(frame, _ROUTE_CHOSEN, NOBODY, game.side, route)


@kernel
def show_route(setup: Setup, frame: SimState, order: Order, side: int) -> None:
    if setup.sides[side].route_count > 0:
        frame.game.sides[side].route = frame.secrets.routes[side]


@kernel
def hide_route(setup: Setup, frame: SimState, order: Order, side: int) -> None:
    frame.game.sides[side].route = NOBODY


@kernel
def veil_route(setup: Setup, frame: SimState, order: Order, viewer: int) -> None:
    if viewer != frame.game.side:
        frame.veiled.sides[frame.game.side].route = NOBODY


@kernel
def _exit_at(setup: Setup, game: Game, at: int) -> int:
    """The first of the side's exits that fits the hex and the turn, or NOBODY."""
    side = setup.sides[game.side]
    for number in range(side.exit_count):
        way, region = side.exits[number], side.exits[number].region
        region = side.routes[game.sides[game.side].route].exit if region == NOWHERE else region
        if setup.regions[region].holds[at] and way.first <= game.turn <= way.last:
            return number
    return NOBODY


@kernel
def mark_exit(setup: Setup, frame: SimState, order: Order, subject: int) -> None:
    """On the counters that are about to leave, and on all that they carry."""
    game, side = frame.game, setup.sides[frame.game.side]
    for k in range(order.count if order.leaves else 0):
        counter = order.units[k]
        at = order.path[order.steps - 1] if order.steps > 0 else game.units[counter].hex
        number = _exit_at(setup, game, at)
        for index in range(side.first_unit, side.end_unit):
            unit = game.units[index]
            if unit.leader == counter or unit.carrier == counter:
                unit.exit = number


RULE = Rule(
    AddOn.ROUTES,
    is_needed=lambda case: any(side.route for side in case.sides),
    at={
        Point.BEFORE_SET_UP: pick_route,
        Point.TURN_START: show_route,
        Point.VEIL: veil_route,
        Point.TURN_END: hide_route,
    },
)


EXITS = Rule(
    AddOn.EXITS,
    is_needed=lambda case: any(side.route or side.exits for side in case.sides),
    at={Point.BEFORE_MOVE: mark_exit},
)
