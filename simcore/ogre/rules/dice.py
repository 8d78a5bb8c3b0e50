"""Random streams. Game i of seed s is the same game on any thread or machine."""

import numpy as np

from simcore.jit import U64, kernel
from simcore.ogre.state.frame import Dice, Stream

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_MIX_1 = np.uint64(0xBF58476D1CE4E5B9)
_MIX_2 = np.uint64(0x94D049BB133111EB)


@kernel
def mix(bits: U64) -> U64:
    """The output function of SplitMix64."""
    bits = (bits ^ (bits >> np.uint64(30))) * _MIX_1
    bits = (bits ^ (bits >> np.uint64(27))) * _MIX_2
    return bits ^ (bits >> np.uint64(31))


@kernel
def open_stream(stream: Stream, seed: int, game: int, purpose: int) -> None:
    key = mix(np.uint64(seed) + _GOLDEN)
    key = mix(key + np.uint64(game) * _GOLDEN)
    stream.key = mix(key + np.uint64(purpose + 1) * _GOLDEN)
    stream.counter = np.uint64(0)


@kernel
def below(stream: Stream, count: int) -> int:
    """A whole number from 0 to count - 1."""
    stream.counter += np.uint64(1)
    bits = mix(stream.key + stream.counter * _GOLDEN)
    return int(np.int64(((bits >> np.uint64(32)) * np.uint64(count)) >> np.uint64(32)))


@kernel
def roll_die(dice: Dice, sides: int) -> int:
    if dice.forced_used < dice.forced_count:
        dice.forced_used += 1
        return dice.forced[dice.forced_used - 1]
    return 1 + below(dice.stream, sides)


@kernel
def roll(dice: Dice) -> int:
    return roll_die(dice, 6)
