"""Measures whether a starting network shortens practice, in families that it never saw."""

import dataclasses

from experiments.core.play.practising import PracticeOptions, new_self_play
from experiments.core.play.session import Session, Trial
from policies.learner.player import LEARNER
from policies.learner.starting_network import starting_network
from policies.learner.trained import Trained, with_training
from simcore.core.case import Case
from tools.starting_network.training import at_random, for_all

_GAMES = 1000
# Each is a share of the usual practice, and whether that begins from the starting network.
PRACTICES = [(0.25, False), (0.25, True), (0.5, True), (1.0, True)]


def _practised(session: Session, case: Case, share: float, is_started: bool) -> Trained:
    task = new_self_play([case], PracticeOptions()).scaled(share)
    task, sides = dataclasses.replace(task, numbers=range(1)), task.plan.sides
    earlier = for_all(sides, starting_network()) if is_started else at_random(sides)
    return session.practise([task.continuing(earlier)], "")[0]


def _lead(session: Session, case: Case, one: Trained, other: Trained) -> float:
    """How far above an even score one player is against another, in the mean of both seats."""
    players = [with_training(LEARNER, own) for own in (one, other)]
    runs = session.runs([Trial(case, seats, _GAMES) for seats in (players, players[::-1])])
    return float(runs[0].score["value"].iloc[0] - runs[1].score["value"].iloc[0]) / 2


def leads(session: Session, case: Case) -> list[float]:
    """The lead of each of the `PRACTICES` over a whole usual practice from a random network."""
    usual = _practised(session, case, 1.0, is_started=False)
    return [_lead(session, case, _practised(session, case, *each), usual) for each in PRACTICES]
