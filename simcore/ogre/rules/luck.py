"""Counts luck: what each attack did, less what it does on average over the six faces of its die.

Luck has a mean of exactly zero, whatever the players do. So any multiple of it can be taken off a
result, to leave less noise and the same mean. It is counted only where `SimState` asks for it.
"""

from simcore.jit import kernel
from simcore.ogre.rules.odds import HALVES, odds_column, result_of
from simcore.ogre.rules.stacks import is_enemy
from simcore.ogre.state.codes import Category, Disabled, Harm, Result, Weapon
from simcore.ogre.state.game import Unit
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import HARMS, SimState

_TANK_VP = 6.0
_TREADS_A_UNIT = 3.0  # Each kind of harm is counted in units of about the same weight.
_ATTACK_A_UNIT = 3.0


@kernel
def _add_luck(setup: Setup, sim: SimState, victim: Unit, harm: int, amount: float) -> None:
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
    destroyed = disabled = 0.0
    for face in range(1, 7):
        result = result_of(odds, face + bonus) - attack.is_spillover
        surprise = (face == attack.die) - 1 / 6
        destroyed += surprise * (result == Result.DESTROYED)
        disabled += surprise * (result == Result.DISABLED)
    if unit.category == Category.INFANTRY:
        squads = destroyed * (1 if d_destroys else unit.squads) + disabled
        _add_luck(setup, sim, unit, Harm.SQUADS, squads / 2)
        return
    if d_destroys or unit.disabled != Disabled.NO:
        destroyed += disabled
        disabled = 0.0
    piece = setup.pieces[counter]
    if piece.named or piece.escorted:
        _add_luck(setup, sim, unit, Harm.SPECIAL, destroyed)
    size = min(2.0, setup.kinds[unit.kind].vp / _TANK_VP)
    _add_luck(setup, sim, unit, Harm.DESTROYED, destroyed * size)
    _add_luck(setup, sim, unit, Harm.DISABLED, disabled * size)


@kernel
def count_ogre_luck(
    setup: Setup, sim: SimState, ogre: Unit, part: int, halves: int, surprise: float
) -> None:
    """Count the luck of an attack on an Ogre. `surprise` is 1 for a hit or 0, less its chance."""
    if part == Weapon.TREADS:
        treads = min(ogre.stock, halves // HALVES)
        _add_luck(setup, sim, ogre, Harm.TREADS, surprise * treads / _TREADS_A_UNIT)
    elif part == Weapon.CORE:
        _add_luck(setup, sim, ogre, Harm.SPECIAL, surprise)
    else:
        attack = setup.kinds[ogre.kind].arms[part].attack
        harm = Harm.OGRE_MISSILES if part >= Weapon.EXTERNAL else Harm.OGRE_GUNS
        _add_luck(setup, sim, ogre, harm, surprise * attack / _ATTACK_A_UNIT)
