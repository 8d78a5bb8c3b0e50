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


class Layers(NamedTuple):
    """Some rows of a network's parameters, as layers of one shape that are whitened apart."""

    rows: slice
    number: int
    step: float  # the usual change in each parameter, for a gradient that is all signal


def _rows_in(layout: type[Record]) -> int:
    return size_of(layout) // (PARAMETER_BYTES * WIDTH)


_HEADS_AT = POSITION_INPUTS + WIDTH
_CRITIC_AT = _rows_in(Actor)
_OUTPUTS_AT = _CRITIC_AT + POSITION_INPUTS
_LAYERS = {
    "trunk": Layers(slice(0, _HEADS_AT), 1, 0.01),
    "heads": Layers(slice(_HEADS_AT, _CRITIC_AT), len(Head), 0.01),
    "critic": Layers(slice(_CRITIC_AT, _OUTPUTS_AT), 1, 0.01),
    "outputs": Layers(slice(_OUTPUTS_AT, _rows_in(Network)), 1, 0.004),
}


def _inverse_root(covariance: Array) -> Array:
    values, vectors = np.linalg.eigh(covariance)
    values /= values.mean(axis=1, keepdims=True) + 1e-30
    return np.asarray((vectors * (values + _DAMPING)[:, None] ** -0.5) @ vectors.mT)


def _remember(moments: Moments, name: str, value: Array, memory: float) -> Array:
    """Update a moving average, and return it."""
    moments[name] = memory * moments.get(name, 0.0) + (1 - memory) * value
    return moments[name]


def _direction(moments: Moments, name: str, gradient: Array, updates: int) -> Array:
    """The whitened momentum of each of some layers. A single gradient has entries of about 1."""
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
    actor_squares = {"trunk": squares.sum(axis=1), "heads": squares.ravel()}
    for name, layers in _LAYERS.items():
        stacked = rows[:, layers.rows].reshape(len(rows) * layers.number, -1, WIDTH)
        change = layers.step * _direction(moments, name, stacked, updates)
        if name in actor_squares:
            change = actor_rate * _within_trust_region(moments, name, change, actor_squares[name])
        else:
            change *= critic_rate
        step[:, layers.rows] = change.reshape(len(rows), -1, WIDTH)
    return step.reshape(gradient.shape)
