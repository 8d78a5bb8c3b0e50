"""The value of the end of a rollout. Wins alone would take far more rollouts to rank plans."""

from policies.lookahead.weights import SearchWeights
from simcore.constants.codes import Status
from simcore.constants.limits import NOBODY
from simcore.jit import kernel
from simcore.ogre.rules.groups import is_combat_unit
from simcore.ogre.rules.ogres import firepower
from simcore.ogre.rules.stacks import is_enemy
from simcore.ogre.state.board import TRAVEL_POINT
from simcore.ogre.state.codes import Aim, Category
from simcore.ogre.state.game import Game, Unit
from simcore.ogre.state.setup import Setup

_APPROACH = 12 * TRAVEL_POINT  # Coming near a target begins to count from this far off.


@kernel
def _game_score(setup: Setup, level: int, side: int) -> float:
    """A side's score at a victory level: 1 for a win, and a share of 1 for a draw."""
    rank = setup.sides[side].ranks[level]
    if rank == 0:
        return 1 / setup.team_count
    return 1.0 if rank > 0 else 0.0


@kernel
def _victory_margin(setup: Setup, level: int, side: int) -> int:
    """How many levels lie between this one and another result. It is negative for a loss."""
    winner = setup.winners[level]
    if winner == NOBODY:
        return 0
    between = setup.level_count
    for other in range(setup.level_count):
        if setup.winners[other] != winner:
            between = min(between, abs(other - level) - 1)
    return -between if is_enemy(setup, side, winner) else between


@kernel
def _share_lost(setup: Setup, unit: Unit) -> float:
    """The share of a unit that is lost. Half of an Ogre is its treads, and half its weapons."""
    if unit.status == Status.DESTROYED or unit.status == Status.CAPTURED:
        return 1.0
    if unit.category != Category.OGRE:
        return 0.0
    kind = setup.kinds[unit.kind]
    return 1 - (unit.stock / kind.treads + firepower(setup, unit) / max(1, kind.attack)) / 2


@kernel
def _share_of_force_lost(setup: Setup, game: Game, side: int) -> float:
    """The share of a side's force that is lost, by VP."""
    lost = 0.0
    for kind in range(setup.kind_count):
        lost += game.sides[side].recycled[kind] * setup.kinds[kind].vp
    force = lost
    for index in range(game.sides[side].first_unit, game.sides[side].end_unit):
        unit = game.units[index]
        if is_combat_unit(setup, unit):
            vp = setup.kinds[unit.kind].vp
            lost += vp * _share_lost(setup, unit)
            force += vp
    return lost / force if force > 0 else 0.0


@kernel
def _progress(setup: Setup, game: Game, side: int) -> float:
    """A side's mean progress on its targets, from 0 to 1: half for nearness, half for damage."""
    total, targets = 0.0, 0
    for k in range(setup.sides[side].goal_count):
        goal = setup.sides[side].goals[k]
        if goal.aim == Aim.DESTROY:
            target = game.units[goal.subject]
            targets += 1
            near = max(0.0, 1 - game.sides[side].nearest[k] / _APPROACH)
            at_start = setup.pieces[goal.subject].stock
            damage = 1 - target.stock / at_start if at_start > 0 else 0.0
            total += 1.0 if target.status == Status.DESTROYED else (near + damage) / 2
    return total / max(1, targets)


@kernel
def position_value(setup: Setup, game: Game, side: int, weights: SearchWeights) -> float:
    """How far a side stands ahead of the mean of its enemies."""
    own, theirs, enemies = 0.0, 0.0, 0
    for other in range(setup.side_count):
        standing = weights.progress * _progress(setup, game, other)
        standing -= weights.material * _share_of_force_lost(setup, game, other)
        if other == side:
            own = standing
        elif is_enemy(setup, side, other):
            theirs += standing
            enemies += 1
    return own - theirs / max(1, enemies)


@kernel
def level_value(setup: Setup, level: int, side: int, weights: SearchWeights) -> float:
    """What a victory level is worth to a side."""
    return _game_score(setup, level, side) + weights.level * _victory_margin(setup, level, side)
