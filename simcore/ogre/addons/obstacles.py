"""Hidden obstacles in shallow water. Each is plain water until an enemy comes near it."""

from simcore.constants.codes import Status
from simcore.constants.limits import NOWHERE
from simcore.jit import kernel
from simcore.ogre.addons.declaring import Rule, new_note
from simcore.ogre.addons.landscape import set_terrain
from simcore.ogre.log import keys
from simcore.ogre.rules.groups import is_fighter
from simcore.ogre.rules.journal import count, note
from simcore.ogre.rules.stacks import enemy_holds, has_room, is_enemy, load_of
from simcore.ogre.state.codes import Works
from simcore.ogre.state.events import Event
from simcore.ogre.state.frame import Order, SimState
from simcore.ogre.state.game import Game, Unit
from simcore.ogre.state.joins import AddOn, Point
from simcore.ogre.state.setup import Setup

SEEN_WITHIN = 3

_OBSTACLE_FOUND = new_note("obstacle_found", keys.HERE, "{unit} sights an obstacle in {hex}")


@kernel
def is_hidden_obstacle(setup: Setup, unit: Unit) -> bool:
    is_sited = unit.status == Status.USED_UP and unit.stock > 0
    return is_sited and setup.kinds[unit.kind].works == Works.OBSTACLE


@kernel
def _look_from(setup: Setup, frame: SimState, finder: int, at: int) -> bool:
    """Returns whether it finds any."""
    game, side, found = frame.game, frame.game.units[finder].side, False
    for index in range(setup.unit_count if setup.board.offshore[at] <= SEEN_WITHIN + 1 else 0):
        unit, site = game.units[index], frame.secrets.sites[index]
        if is_hidden_obstacle(setup, unit) and is_enemy(setup, side, unit.side):
            if setup.board.distance[at][site] <= SEEN_WITHIN:
                unit.stock, found = 0, True
                if setup.terrains[game.ground.terrain[site]].water:  # two in a hex count as one
                    count(game, side, Event.OBSTACLES_FOUND)
                    note(frame, _OBSTACLE_FOUND, finder, site, 0)
                    set_terrain(setup, frame, site, setup.rules.obstacle)
    return found


@kernel
def _can_halt(setup: Setup, game: Game, order: Order) -> bool:
    """At the end of the order's path."""
    load, at = 0, order.path[order.steps - 1]
    for k in range(order.count):
        load += load_of(setup, game, order.units[k])
    is_free = not enemy_holds(setup, game, game.side, at)
    return is_free and has_room(setup, game, game.side, at, load)


@kernel
def look_ahead(setup: Setup, frame: SimState, order: Order, subject: int) -> None:
    """A move stops short of an obstacle that it finds in its way, and keeps its points."""
    game, found = frame.game, False
    for k in range(order.steps):
        at = order.path[k]
        if not (found and game.ground.terrain[at] == setup.rules.obstacle):
            found |= _look_from(setup, frame, order.units[0], at)
        if found and game.ground.terrain[at] == setup.rules.obstacle:
            order.steps, order.leaves = k, False
            while order.steps > 0 and not _can_halt(setup, game, order):
                order.steps -= 1
            return


@kernel
def look_around(setup: Setup, frame: SimState, order: Order, side: int) -> None:
    """For units that have set up near one."""
    for index in range(setup.sides[side].first_unit, setup.sides[side].end_unit):
        unit = frame.game.units[index]
        if unit.hex != NOWHERE and is_fighter(unit) and not unit.moved:
            _look_from(setup, frame, index, unit.hex)


RULE = Rule(
    AddOn.OBSTACLES,
    is_needed=lambda case: case.has_works("obstacle"),
    at={Point.TURN_START: look_around, Point.BEFORE_MOVE: look_ahead},
    events=[Event.OBSTACLES_FOUND],
    changes_ground=True,
)
