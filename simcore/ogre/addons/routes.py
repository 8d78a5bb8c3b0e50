"""A route across the map, whose exit is secret; and the named exits that units leave by."""

from simcore.constants.limits import NOBODY, NOWHERE
from simcore.jit import kernel
from simcore.ogre.addons.rule import Rule, new_note
from simcore.ogre.rules.decisions import ask_numbered_choice
from simcore.ogre.rules.journal import note
from simcore.ogre.state import note_keys
from simcore.ogre.state.game import Game
from simcore.ogre.state.hooks import AddOn, Hook
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import Order, SimState

_ROUTE_CHOSEN = new_note(
    "route_chosen",
    note_keys.OWNER | {"choice": "amount"},
    "{owner} will enter by {hex}, and notes its exit in secret: {exit}",
)


@kernel
def pick_route(setup: Setup, sim: SimState, order: Order, number: int) -> None:
    """Have a side pick its route, before its first detachment musters. The entry is public."""
    game = sim.game
    side = setup.sides[sim.game.side]
    state = sim.game.sides[sim.game.side]
    if side.route_count > 0 and state.route_entry == NOWHERE:
        route = ask_numbered_choice(
            setup, sim, sim.minds[game.side], AddOn.ROUTES, side.route_count
        )
        sim.secrets.routes[game.side] = route
        state.route_entry = side.routes[route].entry
        state.far_side = side.routes[route].far_side
        note(sim, _ROUTE_CHOSEN, NOBODY, game.side, route)


@kernel
def show_route(setup: Setup, sim: SimState, order: Order, side: int) -> None:
    """Put a side's route in the position for its own turn."""
    if setup.sides[side].route_count > 0:
        sim.game.sides[side].route = sim.secrets.routes[side]


@kernel
def hide_route(setup: Setup, sim: SimState, order: Order, side: int) -> None:
    """Take a side's route out of the position at the end of its turn."""
    sim.game.sides[side].route = NOBODY


@kernel
def conceal_route(setup: Setup, sim: SimState, order: Order, viewer: int) -> None:
    """Take every other side's route out of the position that a side is shown."""
    for side in range(setup.side_count):
        if side != viewer:
            sim.observation.sides[side].route = NOBODY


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
def mark_exit(setup: Setup, sim: SimState, order: Order, subject: int) -> None:
    """Record the exit on the counters that are about to leave, and on all that they carry."""
    game, side = sim.game, setup.sides[sim.game.side]
    if not order.leaves:
        return
    for k in range(order.count):
        counter = order.units[k]
        at = order.path[order.steps - 1] if order.steps > 0 else game.units[counter].hex
        number = _exit_at(setup, game, at)
        for index in range(side.first_unit, side.end_unit):
            unit = game.units[index]
            if unit.leader == counter or unit.carrier == counter:
                unit.exit = number


ROUTES = Rule(
    AddOn.ROUTES,
    is_needed=lambda case: any(side.route for side in case.sides),
    at={
        Hook.BEFORE_SET_UP: pick_route,
        Hook.TURN_START: show_route,
        Hook.OBSERVE: conceal_route,
        Hook.TURN_END: hide_route,
    },
)


EXITS = Rule(
    AddOn.EXITS,
    is_needed=lambda case: any(side.route or side.exits for side in case.sides),
    at={Hook.BEFORE_MOVE: mark_exit},
)
