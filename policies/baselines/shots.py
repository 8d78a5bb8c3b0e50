"""Who can shoot at what, in the fire step or in an overrun."""

from simcore.compiled import kernel
from simcore.rules.fire import can_fire, is_target
from simcore.rules.odds import HALVES, attack_of, overrun_halves, range_of
from simcore.rules.overrun import can_fire_in_round, is_opponent
from simcore.rules.stacks import is_enemy
from simcore.state.game import Game
from simcore.state.limits import NOBODY, NOWHERE
from simcore.state.setup import Setup


@kernel
def may_attack(setup: Setup, game: Game, side: int, target: int) -> bool:
    if game.fight.hex == NOWHERE:
        return is_target(game, target) and is_enemy(setup, side, game.units[target].side)
    if game.fight.building != NOBODY:
        return target == game.fight.building
    return is_opponent(game, side, game.units[target])


@kernel
def shot_halves(setup: Setup, game: Game, shooter: int, weapon: int, target: int) -> int:
    """The strength that a weapon can bring to bear on a target now, or 0."""
    unit = game.units[shooter]
    if game.fight.hex != NOWHERE:
        ready = can_fire_in_round(setup, game, unit.side, unit)
        return overrun_halves(setup, unit, weapon) if ready else 0
    if not can_fire(setup, game, unit):
        return 0
    distance = setup.board.distance[game.units[target].hex][unit.hex]
    return HALVES * attack_of(setup, unit, weapon) * (distance <= range_of(setup, unit, weapon))
