"""Trains one network to play both sides of many generated cases."""

import dataclasses
import functools
from collections.abc import Iterator

import numpy as np
from threadpoolctl import threadpool_limits

from experiments.core.play.practising import Checkpointed, Task, digest
from policies.learner.practice import Plan, Progress, Trainer
from tools.starting_network.cases import generated_case
from tools.starting_network.scenarios import TRAINING

# Each update plays one of a few cases, so that the network is never long on any. A case is slow
# to set up, so it stays among those few for a while.
_CASES_AT_ONCE = 16
_UPDATES_A_CASE = 10
_UPDATES_A_CHECKPOINT = 100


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
    practice = Checkpointed(Task(_plan(0, games), digest("starting network")), 0)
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
