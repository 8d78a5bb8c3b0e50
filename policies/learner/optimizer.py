"""Turns gradients into steps, by Shampoo (Gupta, Koren and Singer, 2018) with momentum.

Inputs and features are strongly correlated, so a plain gradient mostly repeats its few loudest
directions. Whitening each layer's rows and columns lets practice move along the rest too.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from policies.learner.network import (
    PARAMETER_BYTES,
    POSITION_INPUTS,
    WIDTH,
    Actor,
    Head,
    HeadWeights,
    Network,
)
from simcore.jit import Record, size_of

Array = NDArray[np.float64]
Moments = dict[str, Array]  # all that the optimizer remembers

_MOMENTUM = 0.8
_MEMORY = 0.98  # of the covariances, from one update to the next
_DAMPING = 0.005  # as a share of the mean eigenvalue
_REFRESH = 16  # updates between inversions of the covariances
_LEAST_SIZE = 1e-3
_MOST_DIVERGENCE = 3e-4  # nats for the mean choice, from one layer's step


class Layer(NamedTuple):
    """Some rows of a network's parameters, which are whitened together."""

    rows: slice
    step: float  # the usual change in each parameter, for a gradient that is all signal
    is_actor: bool


def _rows_in(layout: type[Record]) -> int:
    return size_of(layout) // (PARAMETER_BYTES * WIDTH)


def _layers() -> list[Layer]:
    trunk = POSITION_INPUTS + WIDTH
    head = _rows_in(HeadWeights)
    actor = _rows_in(Actor)
    heads = [slice(trunk + k * head, trunk + (k + 1) * head) for k in range(len(Head))]
    return [
        *(Layer(rows, 0.01, True) for rows in [slice(0, trunk), *heads]),
        Layer(slice(actor, actor + POSITION_INPUTS), 0.01, False),
        Layer(slice(actor + POSITION_INPUTS, _rows_in(Network)), 0.004, False),
    ]


_LAYERS = _layers()


def _inverse_root(covariance: Array) -> Array:
    values, vectors = np.linalg.eigh(covariance)
    values /= values.mean(axis=1, keepdims=True) + 1e-30
    return np.asarray((vectors * (values + _DAMPING)[:, None] ** -0.5) @ vectors.mT)


def _remember(moments: Moments, name: str, value: Array, memory: float) -> Array:
    """Update a moving average, and return it."""
    moments[name] = memory * moments.get(name, 0.0) + (1 - memory) * value
    return moments[name]


def _direction(moments: Moments, name: str, gradient: Array, updates: int) -> Array:
    """One layer's whitened momentum, by side. A single gradient has entries of about 1."""
    left = _remember(moments, f"{name}.left", gradient @ gradient.mT, _MEMORY)
    right = _remember(moments, f"{name}.right", gradient.mT @ gradient, _MEMORY)
    if updates < _REFRESH or updates % _REFRESH == 0:
        moments[f"{name}.left_root"] = _inverse_root(left)
        moments[f"{name}.right_root"] = _inverse_root(right)
    whitened = moments[f"{name}.left_root"] @ gradient @ moments[f"{name}.right_root"]
    square = np.mean(whitened**2, axis=(1, 2), keepdims=True)
    square = _remember(moments, f"{name}.square", square, _MEMORY) / (1 - _MEMORY**updates)
    mean = _remember(moments, f"{name}.mean", whitened, _MOMENTUM) / (1 - _MOMENTUM**updates)
    return np.asarray(mean / (np.sqrt(square) + _LEAST_SIZE))


def _within_trust_region(moments: Moments, name: str, step: Array, squares: Array) -> Array:
    """A step of the actor, shortened if it would change the chances of its choices too much.

    The gradients' covariance, over the sum of the squared advantages, is the Fisher information.
    """
    left = moments[f"{name}.left"]
    right = moments[f"{name}.right"]
    squares = _remember(moments, f"{name}.advantages", squares, _MEMORY)
    size = np.sum((left @ step) * (step @ right), axis=(1, 2))
    divergence = size / (2 * np.trace(left, axis1=1, axis2=2) * squares + 1e-30)
    return np.asarray(step / np.sqrt(np.maximum(1.0, divergence / _MOST_DIVERGENCE))[:, None, None])


def step_for(
    moments: Moments,
    gradient: Array,
    squares: Array,
    updates: int,
    actor_rate: float,
    critic_rate: float,
) -> Array:
    """The change in each side's parameters at an update, counted from 1. It updates `moments`.

    `squares` is the sum of the squared advantages behind the gradient, by side and `Head`.
    """
    rows = gradient.reshape(len(gradient), -1, WIDTH)
    step = np.zeros_like(rows)
    by_layer = [squares.sum(axis=1), *squares.T]
    for number, layer in enumerate(_LAYERS):
        change = layer.step * _direction(moments, str(number), rows[:, layer.rows], updates)
        if layer.is_actor:
            change = _within_trust_region(moments, str(number), change, by_layer[number])
        step[:, layer.rows] = change * (actor_rate if layer.is_actor else critic_rate)
    return step.reshape(gradient.shape)
