"""Fire at the ground, by the guns that found nothing better to shoot at."""

from policies.features.objective import Posture
from policies.tactical.core.blackboard import notes_of
from policies.tactical.core.survey import survey_all
from simcore.constants.limits import NOBODY, NOWHERE
from simcore.core.board import DIRECTIONS
from simcore.jit import kernel
from simcore.ogre.addons.destruction import (
    HEX_DEFENSE,
    RIVER_BRIDGE_DEFENSE,
    STREAM_BRIDGE_DEFENSE,
    aiming_hex,
    demolition_fault,
)
from simcore.ogre.addons.terrain_damage import is_river_bridge, is_stream_bridge
from simcore.ogre.rules.odds import HALVES, cover
from simcore.ogre.rules.orders import add_shot, begin_order
from simcore.ogre.rules.paths import is_mobile
from simcore.ogre.rules.weapons import attack_of, can_fire, shots_left
from simcore.ogre.state.board import TRAVEL_POINT
from simcore.ogre.state.codes import Category, Demolition, Step, Verb, Weapon
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.game import Game
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState

_DETOUR = TRAVEL_POINT  # how far off an enemy's shortest way a road still counts as on it


@kernel
def _is_on_enemy_road(setup: Setup, game: Game, mind: AgentState, at: int) -> bool:
    """Whether a hex lies ahead of some enemy vehicle, on its way to what the side guards."""
    notes = notes_of(mind)
    for k in range(notes.foe_count):
        foe, unit = notes.foes[k], game.units[notes.foes[k].unit]
        if unit.category == Category.VEHICLE and foe.hex != at and is_mobile(setup, unit):
            travel = setup.modes[setup.kinds[unit.kind].mode].travel
            direct = travel[notes.objective.hex][foe.hex]
            if travel[at][foe.hex] + travel[notes.objective.hex][at] <= direct + _DETOUR:
                return True
    return False


@kernel
def _open_order(mind: AgentState, part: int, at: int, across: int) -> None:
    order = mind.order
    begin_order(order, Verb.DEMOLISH, NOBODY)
    order.part, order.path[0], order.path[1] = part, at, across
    order.steps = 1 + (part == Demolition.STREAM_BRIDGE)


@kernel
def _pool_guns(setup: Setup, game: Game, mind: AgentState, defense: int) -> bool:
    """Add unfired guns up to 1-1. Returns whether the attack has a chance; one on the spot has."""
    order, halves = mind.order, 0
    for index in range(game.sides[mind.side].first_unit, game.sides[mind.side].end_unit):
        unit = game.units[index]
        for weapon in range(Weapon.ANTIPERSONNEL if can_fire(setup, game, unit) else 0):
            for _ in range(shots_left(setup, unit, weapon) if weapon != Weapon.MISSILE else 0):
                if halves < HALVES * defense and attack_of(setup, unit, weapon) > 0:
                    add_shot(order, index, weapon)
                    if demolition_fault(setup, game, order) != Fault.NONE:
                        order.count -= 1
                    elif (
                        order.part != Demolition.HEX
                        and aiming_hex(setup, game, order, unit) == unit.hex
                    ):
                        return True
                    else:
                        halves += HALVES * attack_of(setup, unit, weapon)
    return halves >= defense


@kernel
def _order_blocking(setup: Setup, game: Game, mind: AgentState, at: int) -> bool:
    """Fell a bridge in the enemy's way, or cut a road where it saves the enemy something."""
    if is_river_bridge(setup, game, at):
        _open_order(mind, Demolition.RIVER_BRIDGE, at, NOWHERE)
        return game.sides[mind.side].load[at] == 0 and _pool_guns(
            setup, game, mind, RIVER_BRIDGE_DEFENSE
        )
    for direction in range(DIRECTIONS):
        if is_stream_bridge(game.ground.crossing[at][direction]):
            _open_order(mind, Demolition.STREAM_BRIDGE, at, setup.board.neighbour[at][direction])
            if _pool_guns(setup, game, mind, STREAM_BRIDGE_DEFENSE):
                return True
    _open_order(mind, Demolition.ROAD, at, NOWHERE)
    return game.sides[mind.side].load[at] > 0 and _pool_guns(setup, game, mind, HEX_DEFENSE)


@kernel
def order_demolition(setup: Setup, game: Game, mind: AgentState) -> bool:
    """Any side shells a town that shelters the enemy. A guard also breaks the roads before it."""
    if game.step != Step.FIRE:
        return False
    notes = notes_of(mind)
    survey_all(setup, game, mind)
    for k in range(notes.foe_count):
        at = notes.foes[k].hex
        if cover(setup, game, Category.VEHICLE, at) > 1 and game.sides[mind.side].load[at] == 0:
            _open_order(mind, Demolition.HEX, at, NOWHERE)
            if _pool_guns(setup, game, mind, HEX_DEFENSE):
                return True
    for at in range(setup.board.hexes if notes.objective.posture == Posture.GUARD else 0):
        if game.ground.has_road[at] and _is_on_enemy_road(setup, game, mind, at):
            if _order_blocking(setup, game, mind, at):
                return True
    return False
