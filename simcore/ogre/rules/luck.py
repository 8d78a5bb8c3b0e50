"""Counts luck: what each attack does on average over the six faces of its die, less what it did.

Luck has a mean of exactly zero, whatever the players do. So any multiple of it can be taken off a
result, to leave less noise and the same mean. It is counted for the victim's side, in sixths.
"""

import math

import numpy as np

from simcore.constants.codes import HARMS, Harm
from simcore.jit import kernel
from simcore.ogre.rules.odds import HALVES, odds_column, result_of
from simcore.ogre.rules.stacks import is_enemy
from simcore.ogre.state.codes import Category, Disabled, Result, Weapon
from simcore.ogre.state.game import Unit
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import SimState

FACES = 6
_MOST_VP = 12  # No vehicle counts for more.
# By `Harm`, the amount that a player is told of as 1. All are of about the same weight.
_USUAL_HARM = np.array([2.0, 6.0, 6.0, 1.0, 3.0, 3.0, 3.0])


@kernel
def _add_surprise(setup: Setup, sim: SimState, victim: Unit, harm: int, sixths: int) -> None:
    """Count some harm beyond what was to be expected."""
    sim.luck[victim.side][harm] -= sixths
    if sim.tells_luck:
        amount = sixths / (FACES * float(_USUAL_HARM[harm]))
        for side in range(setup.side_count):
            sim.minds[side].luck[HARMS * is_enemy(setup, side, victim.side) + harm] += amount


@kernel
def count_luck(
    setup: Setup, sim: SimState, counter: int, defense: int, bonus: int, d_destroys: bool
) -> None:
    """Count the luck of `sim.attack_roll` against a counter. `bonus` is added to the die."""
    unit = sim.game.units[counter]
    attack = sim.attack_roll
    odds = odds_column(attack.halves, defense)
    destroyed = disabled = 0
    for face in range(1, FACES + 1):
        result = result_of(odds, face + bonus) - attack.is_spillover
        surprise = FACES * (face == attack.die) - 1
        destroyed += surprise * (result == Result.DESTROYED)
        disabled += surprise * (result == Result.DISABLED)
    if unit.category == Category.INFANTRY:
        squads = destroyed * (1 if d_destroys else unit.squads) + disabled
        _add_surprise(setup, sim, unit, Harm.SQUADS, squads)
        return
    if d_destroys or unit.disabled != Disabled.NO:
        destroyed += disabled
        disabled = 0
    piece = setup.pieces[counter]
    if piece.named or piece.escorted:
        _add_surprise(setup, sim, unit, Harm.SPECIAL, destroyed)
    vp = min(_MOST_VP, math.ceil(setup.kinds[unit.kind].vp))
    _add_surprise(setup, sim, unit, Harm.DESTROYED, destroyed * vp)
    _add_surprise(setup, sim, unit, Harm.DISABLED, disabled * vp)


@kernel
def count_ogre_luck(
    setup: Setup, sim: SimState, ogre: Unit, part: int, halves: int, surprise: int
) -> None:
    """Count the luck of an attack on an Ogre. `surprise` is 6 if it hit, less the faces that do."""
    if part == Weapon.TREADS:
        _add_surprise(setup, sim, ogre, Harm.TREADS, surprise * min(ogre.stock, halves // HALVES))
    elif part == Weapon.CORE:
        _add_surprise(setup, sim, ogre, Harm.SPECIAL, surprise)
    else:
        harm = Harm.OGRE_MISSILES if part >= Weapon.EXTERNAL else Harm.OGRE_GUNS
        _add_surprise(setup, sim, ogre, harm, surprise * setup.kinds[ogre.kind].arms[part].attack)
