"""The network's parameters, and its layers.

The *actor* turns the position and the unit concerned into a coefficient for each feature of a
candidate, such as a hex's cover. Those correct `tactical`'s scores. The hidden layer thus runs once
for a decision, and each candidate costs only a dot product. The *critic* predicts the result.
"""

import math
from enum import auto
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from simcore.constants.codes import HARMS
from simcore.jit import F32, Code, Record, Row, kernel, record, size_of
from simcore.jit.lanes import LANES, bits, filled, first_bit, lanes_of, larger, put_lanes, total
from simcore.jit.records import aligned_copy

WIDTH = 32  # of a hidden layer, of a subject's inputs, and of a candidate's features
POSITION_INPUTS = 3 * WIDTH

Vector = Annotated[Row[F32], WIDTH]
Matrix = Annotated[Row[Vector], WIDTH]  # by input, then by output
PositionMatrix = Annotated[Row[Matrix], POSITION_INPUTS // WIDTH]
PositionInputs = Annotated[Row[Vector], POSITION_INPUTS // WIDTH]

ROLE_GAIN = 4.0  # A bias has one input where the hidden layer has many, so it is scaled up.


class Head(Code):
    """The kinds of decision. Each has features of its own."""

    YES_OR_NO = 0
    NUMBER = auto()
    SITE = auto()
    RALLY = auto()
    PLAN = auto()
    MOVE = auto()
    TARGET = auto()
    ATTACK = auto()


class Role(Code):
    """What the subject of a decision is. The first five are those of `Branch`."""

    FOOT = 0
    TANK = auto()
    HOVER = auto()
    GUN = auto()
    FIXED = auto()
    OGRE = auto()
    UNARMED = auto()
    BUILDING = auto()
    NO_UNIT = auto()


class Outcome(Code):
    """What the critic predicts, each from 0 to 1."""

    SCORE = 0  # the side's chance of winning, with draws shared
    LEVEL = auto()  # how good the victory level is for it


OUTCOMES = len(Outcome)


@record
class HeadWeights(Record):
    """The weights that give the coefficients for one kind of decision."""

    from_hidden: Matrix
    bias: Vector
    role_bias: Annotated[Row[Vector], len(Role)]


@record
class Actor(Record):
    """The weights that choose."""

    from_position: PositionMatrix
    from_subject: Matrix
    heads: Annotated[Row[HeadWeights], len(Head)]


@record
class LuckWorth(Record):
    """The weights that say how much each kind of luck moves an `Outcome`, in a position."""

    bias: Vector
    from_hidden: Annotated[Row[Vector], 2 * HARMS]


@record
class Critic(Record):
    """The weights that predict each `Outcome`."""

    from_position: PositionMatrix
    from_hidden: Annotated[Row[Vector], OUTCOMES]
    direct: Annotated[Row[PositionInputs], OUTCOMES]
    luck_worth: Annotated[Row[LuckWorth], OUTCOMES]


@record
class Network(Record):
    """All that one side learns in one practice. It is also the shape of a gradient."""

    actor: Actor
    critic: Critic


PARAMETER_BYTES = 4
NETWORK_BYTES = size_of(Network)
PARAMETERS = NETWORK_BYTES // PARAMETER_BYTES
ACTOR_PARAMETERS = size_of(Actor) // PARAMETER_BYTES


def initial_parameters(rng: np.random.Generator) -> NDArray[np.float64]:
    """Random hidden layers, and outputs of zero, so that it corrects nothing yet."""
    parameters = np.zeros(PARAMETERS)
    inputs = POSITION_INPUTS * WIDTH
    parameters[:inputs] = rng.normal(0, 0.12, inputs)
    parameters[inputs : inputs + WIDTH**2] = rng.normal(0, 0.25, WIDTH**2)
    parameters[ACTOR_PARAMETERS : ACTOR_PARAMETERS + inputs] = rng.normal(0, 0.15, inputs)
    return parameters


def as_networks(parameters: NDArray[np.floating]) -> NDArray[np.float32]:
    """A copy of some rows of parameters, each of which a kernel can read as a `Network`."""
    return aligned_copy(parameters.astype(np.float32))


@kernel
def clear(vector: Vector) -> None:
    """Set a vector to zero."""
    for k in range(0, WIDTH, LANES):
        put_lanes(vector, k, filled(0.0))


@kernel
def add_scaled(vector: Vector, factor: float, out: Vector) -> None:
    """Add a multiple of a vector to `out`."""
    for k in range(0, WIDTH, LANES):
        put_lanes(out, k, lanes_of(out, k) + factor * lanes_of(vector, k))


@kernel
def dot(one: Vector, other: Vector) -> float:
    """The dot product of two vectors."""
    sums = filled(0.0)
    for k in range(0, WIDTH, LANES):
        sums = sums + lanes_of(one, k) * lanes_of(other, k)
    return float(total(sums))


@kernel
def nonzero_bits(vector: Vector) -> int:
    """A bit for each entry that is not zero. About half of a layer's inputs are zero."""
    found = 0
    for k in range(0, WIDTH, LANES):
        found |= bits(lanes_of(vector, k) != 0.0) << k
    return found


@kernel
def add_product(inputs: Vector, matrix: Matrix, out: Vector) -> None:
    """Add a layer's outputs to `out`. Four sums are kept apart, so that none waits for another."""
    first = lanes_of(out, 0)
    second = lanes_of(out, LANES)
    third = lanes_of(out, 2 * LANES)
    fourth = lanes_of(out, 3 * LANES)
    remaining = nonzero_bits(inputs)
    while remaining != 0:
        k = first_bit(remaining)
        remaining &= remaining - 1
        first = first + inputs[k] * lanes_of(matrix[k], 0)
        second = second + inputs[k] * lanes_of(matrix[k], LANES)
        third = third + inputs[k] * lanes_of(matrix[k], 2 * LANES)
        fourth = fourth + inputs[k] * lanes_of(matrix[k], 3 * LANES)
    put_lanes(out, 0, first)
    put_lanes(out, LANES, second)
    put_lanes(out, 2 * LANES, third)
    put_lanes(out, 3 * LANES, fourth)


@kernel
def add_outer(inputs: Vector, slopes: Vector, gradient: Matrix) -> None:
    """Add a layer's gradient, given its inputs and the slope at each of its outputs."""
    first = lanes_of(slopes, 0)
    second = lanes_of(slopes, LANES)
    third = lanes_of(slopes, 2 * LANES)
    fourth = lanes_of(slopes, 3 * LANES)
    remaining = nonzero_bits(inputs)
    while remaining != 0:
        k = first_bit(remaining)
        remaining &= remaining - 1
        factor = inputs[k]
        row = gradient[k]
        put_lanes(row, 0, lanes_of(row, 0) + factor * first)
        put_lanes(row, LANES, lanes_of(row, LANES) + factor * second)
        put_lanes(row, 2 * LANES, lanes_of(row, 2 * LANES) + factor * third)
        put_lanes(row, 3 * LANES, lanes_of(row, 3 * LANES) + factor * fourth)


@kernel
def rectify(vector: Vector) -> None:
    """Set the negative entries of a vector to zero."""
    for k in range(0, WIDTH, LANES):
        put_lanes(vector, k, larger(0.0, lanes_of(vector, k)))


@kernel
def position_layer(position: PositionInputs, weights: PositionMatrix, out: Vector) -> None:
    """Fill `out` with what the position adds to a hidden layer."""
    clear(out)
    for part in range(POSITION_INPUTS // WIDTH):
        add_product(position[part], weights[part], out)


@kernel
def predict(critic: Critic, position: PositionInputs, hidden: Vector, outcome: int) -> float:
    """The critic's prediction of an `Outcome`, given its hidden layer."""
    logit = dot(hidden, critic.from_hidden[outcome])
    for part in range(POSITION_INPUTS // WIDTH):
        logit += dot(position[part], critic.direct[outcome][part])
    return 1 / (1 + math.exp(min(-logit, 30.0)))
