"""Random streams, dice and lots. Game i of seed s is the same game on any thread or machine."""

from typing import Annotated

import numpy as np

from simcore.constants.limits import MAX_DRAWS, MAX_KINDS, MAX_SIDES
from simcore.jit import I8, I16, I32, U64, Record, Row, kernel, record

MAX_FORCED = 64

TICKETS = 1 << 30  # the chances of a lot's draws are shares of this

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_MIX_1 = np.uint64(0xBF58476D1CE4E5B9)
_MIX_2 = np.uint64(0x94D049BB133111EB)

_LOT_STREAM = 1 + 2 * MAX_SIDES  # the purposes below this are the dice's and the players'


@record
class Stream(Record):
    """A counter-based random stream."""

    key: U64
    counter: U64


@record
class Dice(Record):
    """The stream that a game's dice come from, and any rolls that a test has forced."""

    stream: Stream
    forced_count: I32  # tests script the next rolls
    forced_used: I32
    forced: Annotated[Row[I8], MAX_FORCED]


@record
class Draw(Record):
    """One force that a lot can give, where a `fill` has ties."""

    tickets: I32  # of this draw and those before it in its lot
    extras: Annotated[Row[I16], MAX_KINDS]  # the units beyond those of every game


Draws = Annotated[Row[Draw], MAX_DRAWS]


@kernel
def mix(bits: U64) -> U64:
    """The output function of SplitMix64."""
    bits = (bits ^ (bits >> np.uint64(30))) * _MIX_1
    bits = (bits ^ (bits >> np.uint64(27))) * _MIX_2
    return bits ^ (bits >> np.uint64(31))


@kernel
def open_stream(stream: Stream, seed: int, game: int, purpose: int) -> None:
    """Start the stream that one game of one seed uses for one purpose."""
    key = mix(np.uint64(seed) + _GOLDEN)
    key = mix(key + np.uint64(game) * _GOLDEN)
    stream.key = mix(key + np.uint64(purpose + 1) * _GOLDEN)
    stream.counter = np.uint64(0)


@kernel
def below(stream: Stream, count: int) -> int:
    """A random whole number from 0 to count - 1."""
    stream.counter += np.uint64(1)
    bits = mix(stream.key + stream.counter * _GOLDEN)
    return int(np.int64(((bits >> np.uint64(32)) * np.uint64(count)) >> np.uint64(32)))


@kernel
def roll_die(dice: Dice, sides: int) -> int:
    """Roll a die with so many sides, or take the next forced roll."""
    if dice.forced_used < dice.forced_count:
        dice.forced_used += 1
        return dice.forced[dice.forced_used - 1]
    return 1 + below(dice.stream, sides)


@kernel
def roll(dice: Dice) -> int:
    """Roll a six-sided die."""
    return roll_die(dice, 6)


@kernel
def draw_lot(draws: Draws, first: int, stream: Stream, seed: int, game: int, part: int) -> int:
    """The number of the draw that a detachment fields in one game. It overwrites `stream`."""
    open_stream(stream, seed, game, _LOT_STREAM + part)
    ticket = below(stream, TICKETS)
    number = first
    while draws[number].tickets <= ticket:
        number += 1
    return number
