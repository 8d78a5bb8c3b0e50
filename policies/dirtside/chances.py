"""What an attack may be expected to do. Tables are indexed by half a die's sides."""

import numpy as np

from simcore.dirtside.state.codes import Effect
from simcore.dirtside.state.frame import Attack
from simcore.jit import kernel

_FACES, _SIDES = np.arange(13), 2 * np.arange(7)[:, None]
_AT_MOST = np.where(_SIDES > 0, (_FACES / np.maximum(_SIDES, 1)).clip(max=1), 1.0)
_SHOWS = np.diff(_AT_MOST, prepend=0)
_BELOW = _AT_MOST - _SHOWS

_HIT = np.einsum("af,bf,cf,df->abcd", _SHOWS, _BELOW, _BELOW, _BELOW).round(9)
_HIT[0] = 1
_HIGHER_OVER = 1 - _AT_MOST[:, None] * _AT_MOST
_EITHER = np.einsum("pif,af->pia", _HIGHER_OVER, _SHOWS)
_TIE = np.einsum("pif,af->pia", -np.diff(_HIGHER_OVER, prepend=1), _SHOWS)
_TIE_WORTH = 0.4  # of a kill
_HARM = np.zeros((len(Effect), 7, 7, 7))
_HARM[Effect.KILL], _HARM[Effect.VEHICLE] = _EITHER, _EITHER + _TIE_WORTH * _TIE
_HARM[Effect.SYSTEM] = np.einsum("pf,if,af->pia", 1 - _AT_MOST, 1 - _AT_MOST, _SHOWS)
_HARM[Effect.TREADS] = np.einsum("pif,af->pia", _HIGHER_OVER, _AT_MOST)
_HARM = _HARM.round(9)  # so that no machine's order of adding shows in a game


@kernel
def harm_of(attack: Attack) -> float:
    """The treads that it takes on average, or else its chance of a kill."""
    hit = _HIT[attack.control >> 1, attack.signature >> 1, attack.cover >> 1, attack.pds >> 1]
    harm = _HARM[attack.effect, attack.power >> 1, attack.impact >> 1, attack.armor >> 1]
    return float(hit * harm)
