"""The toolkit's queries about the position."""

from policies.custom.state import check_hex, game_of, setup_of, tool_state_of
from policies.features.objective import find_objective
from policies.orders.attacks import may_attack
from simcore.constants.codes import Status
from simcore.constants.limits import MAX_SPAN, NOWHERE
from simcore.core.dice import below
from simcore.jit import kernel
from simcore.jit.user_code.tools import END, series, tool
from simcore.ogre.rules.fire import is_enemy_target
from simcore.ogre.rules.groups import is_counter, may_be_fighter
from simcore.ogre.state.game import Game
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState

_NO_ENEMY = 999  # the range to the nearest enemy, when the map holds none
_UNIFORM_STEPS = 1 << 30


@series
def counters(after: int, mind: AgentState) -> int:
    """The side's own vehicles, Ogres and infantry groups on the map, to loop over.

    Riders are left out. Each item is a unit's number, as in `game.units[counter]`.

    Args:
        mind: The `mind` that your function was given.
    """
    game, side = game_of(mind), setup_of(mind).sides[mind.side]
    for index in range(max(after + 1, side.first_unit), side.end_unit):
        if is_counter(game, index) and game.units[index].status == Status.ON_MAP:
            return index
    return END


@series
def enemies(after: int, mind: AgentState) -> int:
    """Each enemy counter, building and loose pack on the map, to loop over.

    In an overrun, it gives the enemy units in that overrun. Each item is a unit's number.

    Args:
        mind: The `mind` that your function was given.
    """
    setup, game = setup_of(mind), game_of(mind)
    for index in range(after + 1, setup.unit_count):
        if may_attack(setup, game, mind.side, index):
            return index
    return END


@tool
def distance(mind: AgentState, here: int, there: int) -> int:
    """The range in hexes from one hex to another.

    Args:
        mind: The `mind` that your function was given.
        here: A hex, such as `game.units[counter].hex`.
        there: Another hex.
    """
    setup = setup_of(mind)
    check_hex(setup, here)
    check_hex(setup, there)
    return setup.board.distance[here][there]


@kernel
def _range_to_enemy(setup: Setup, game: Game, side: int, at: int) -> int:
    least, distances = _NO_ENEMY, setup.board.distance[at]
    for index in range(setup.unit_count):
        if may_be_fighter(game.units[index]) and is_enemy_target(setup, game, side, index):
            least = min(least, distances[game.units[index].hex])
    return least


@tool
def enemy_distance(mind: AgentState, at: int) -> int:
    """The range from a hex to the nearest enemy counter, or 999 if the map holds none.

    Args:
        mind: The `mind` that your function was given.
        at: A hex of the map.
    """
    check_hex(setup_of(mind), at)
    return _range_to_enemy(setup_of(mind), game_of(mind), mind.side, at)


@tool
def goal_distance(mind: AgentState, at: int) -> int:
    """The range from a hex to the side's first open goal; with none, to the nearest enemy.

    Args:
        mind: The `mind` that your function was given.
        at: A hex of the map.
    """
    setup, game, objective = setup_of(mind), game_of(mind), tool_state_of(mind).objective
    check_hex(setup, at)
    find_objective(setup, game, mind.side, objective)
    if objective.hex != NOWHERE:
        return setup.board.distance[at][objective.hex]
    if objective.region == NOWHERE:
        return _range_to_enemy(setup, game, mind.side, at)
    least, region = _NO_ENEMY, setup.regions[objective.region]
    for k in range(region.count):
        least = min(least, setup.board.distance[at][region.hexes[k]])
    return least


@tool
def hex_at(mind: AgentState, column: int, row: int) -> int:
    """The hex that has a label on the map: 0811 is `hex_at(mind, 8, 11)`.

    Args:
        mind: The `mind` that your function was given.
        column: The first half of the label.
        row: The second half of the label.
    """
    at = NOWHERE
    if 0 <= column <= MAX_SPAN and 0 <= row <= MAX_SPAN:
        heights = setup_of(mind).board.hex_at[column]
        at = max(heights[2 * row], heights[2 * row + 1])
    if at == NOWHERE:
        raise ValueError("the map has no hex in that column and row")
    return at


@tool
def chance(mind: AgentState) -> float:
    """A random number from 0 up to 1, which is the same whenever this game is played.

    Args:
        mind: The `mind` that your function was given.
    """
    return below(mind.stream, _UNIFORM_STEPS) / _UNIFORM_STEPS
