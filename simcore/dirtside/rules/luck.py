"""Counts luck for players in practice: the damage that each attack did, less its mean.

Luck has a mean of zero whatever the players do, so taking it off a result only removes noise.
"""

from simcore.constants.codes import HARMS, Harm
from simcore.dirtside.rules.odds import TIE_WORTH, expected_damage
from simcore.dirtside.state.codes import Category, Effect
from simcore.dirtside.state.sim_state import Attack, SimState, Unit
from simcore.jit import kernel

_USUAL_TREADS = 3.0  # the treads that a player is told of as 1, like a vehicle or a weapon


@kernel
def _harm_of(attack: Attack, victim: Unit) -> int:
    if victim.category == Category.OGRE:
        return Harm.TREADS if attack.effect == Effect.TREADS else Harm.OGRE_GUNS
    if victim.category == Category.INFANTRY:
        return Harm.SQUADS
    return Harm.SPECIAL if victim.category == Category.BUILDING else Harm.DESTROYED


@kernel
def _damage_of(attack: Attack, margin: int) -> float:
    """The damage of one roll, as `expected_damage` counts it."""
    if margin > 0:
        return float(margin) if attack.effect == Effect.TREADS else 1.0
    return TIE_WORTH if margin == 0 and attack.effect == Effect.VEHICLE else 0.0


@kernel
def count_luck(frame: SimState, target: int, margin: int) -> None:
    """Tell both sides the luck of `frame.attack`. Its `margin` over the armor is -1 for a miss."""
    if not frame.tells_luck:
        return
    victim = frame.game.units[target]
    harm = _harm_of(frame.attack, victim)
    surprise = _damage_of(frame.attack, margin) - expected_damage(frame.attack)
    if harm == Harm.TREADS:
        surprise /= _USUAL_TREADS
    frame.minds[victim.side].luck[harm] += surprise
    frame.minds[1 - victim.side].luck[HARMS + harm] += surprise
