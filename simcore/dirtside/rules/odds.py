"""The mean damage of an attack, over every roll of its dice."""

import numpy as np
from numpy.typing import NDArray

from simcore.dirtside.state.codes import Effect
from simcore.dirtside.state.sim_state import Attack
from simcore.jit import kernel

TIE_WORTH = 0.4  # of a kill


def _dice_tables() -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The chance of a hit, and the mean damage of a hit, for every choice of dice.

    A die is indexed by half its sides, and 0 is no die. The first table is by fire control,
    signature, cover and point defence. The second is by effect, power, impact and armour.
    """
    faces = np.arange(13)
    sides = 2 * np.arange(7)[:, None]
    # These three are by die and face.
    at_most = np.where(sides > 0, (faces / np.maximum(sides, 1)).clip(max=1), 1.0)
    shows = np.diff(at_most, prepend=0)
    below = at_most - shows

    hit = np.einsum("af,bf,cf,df->abcd", shows, below, below, below)
    hit[0] = 1

    higher_beats = 1 - at_most[:, None] * at_most  # by power, impact and face
    beats_armor = np.einsum("pif,af->pia", higher_beats, shows)
    ties_armor = np.einsum("pif,af->pia", -np.diff(higher_beats, prepend=1), shows)
    damage = np.zeros((len(Effect), 7, 7, 7))
    damage[Effect.KILL] = beats_armor
    damage[Effect.VEHICLE] = beats_armor + TIE_WORTH * ties_armor
    damage[Effect.SYSTEM] = np.einsum("pf,if,af->pia", 1 - at_most, 1 - at_most, shows)
    damage[Effect.TREADS] = np.einsum("pif,af->pia", higher_beats, at_most)
    # Rounding keeps any machine's order of adding from showing in a game.
    return hit.round(9), damage.round(9)


_HIT, _DAMAGE = _dice_tables()


@kernel
def expected_damage(attack: Attack) -> float:
    """The treads that an attack takes on average; or for any other target, its chance of a kill."""
    hit = _HIT[attack.control >> 1, attack.signature >> 1, attack.cover >> 1, attack.pds >> 1]
    damage = _DAMAGE[attack.effect, attack.power >> 1, attack.impact >> 1, attack.armor >> 1]
    return float(hit * damage)
