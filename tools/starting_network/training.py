"""Trains one network to play both sides of many generated cases."""

import dataclasses
import functools
from collections.abc import Iterator, Sequence

import numpy as np
from threadpoolctl import threadpool_limits

from experiments.core.play.practising import Checkpointed, Task
from policies.learner.network import initial_parameters
from policies.learner.optimizer import Array
from policies.learner.practice import Plan, Progress, Trainer
from policies.learner.trained import CURVE_POINTS, Trained, trained_from
from tools.starting_network.cases import generated_case
from tools.starting_network.scenarios import TRAINING

# Each update plays one of a few cases, so that the network is never long on any. A case is slow
# to set up, so it stays among those few for a while.
_CASES_AT_ONCE = 16
_UPDATES_A_CASE = 10
_UPDATES_A_CHECKPOINT = 100


def for_all(sides: Sequence[str], network: Array) -> Trained:
    """One network as every side's, before any practice of their case."""
    curves = np.zeros((1, CURVE_POINTS, 1 + len(sides)))
    return trained_from(sides, np.array([[network]] * len(sides)), 0, curves)


def at_random(sides: Sequence[str]) -> Trained:
    """A random network, which has learned nothing."""
    return for_all(sides, initial_parameters(np.random.default_rng([0, 0])))


def _plan(number: int, games: int) -> Plan:
    return Plan([generated_case(TRAINING[number % len(TRAINING)], number)], 0, games)


def _shared(progress: Progress) -> Progress:
    """A practice in which both sides have the mean of their networks."""
    current, average = (
        np.broadcast_to(own.mean(axis=0), own.shape) for own in (progress.current, progress.average)
    )
    return dataclasses.replace(progress, current=current, average=average)


def train(games: int) -> Iterator[Progress]:
    """Train for so many games, going on from any checkpoint. It yields at each checkpoint."""
    trainer = functools.lru_cache(2 * _CASES_AT_ONCE)(lambda number: Trainer(_plan(number, games)))
    plan = _plan(0, games)
    practice = Checkpointed(Task(plan, "starting network").continuing(at_random(plan.sides)), 0)
    with threadpool_limits(1):
        while practice.share < 1:
            for _ in range(_UPDATES_A_CHECKPOINT):
                updates = len(practice.progress.curve)
                among = int(np.random.default_rng(updates).integers(_CASES_AT_ONCE))
                number = updates // _UPDATES_A_CASE + among
                practice.progress = _shared(trainer(number).advance(practice.progress, 1))
            practice.save()
            yield practice.progress
    yield practice.progress
