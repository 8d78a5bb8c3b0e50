"""Measures whether a starting network shortens practice, in families that it never saw."""

import dataclasses

from experiments.core.play.practising import PracticeOptions, self_play
from experiments.core.play.session import Session, Trial
from policies.learner.player import LEARNER
from policies.learner.trained import Trained, with_training
from simcore.core.case import Case

_GAMES = 1000
# Each is a share of the usual practice, and whether that begins from the starting network.
PRACTICES = [(0.25, False), (0.25, True), (1.0, True)]


def _practised(session: Session, case: Case, share: float, earlier: Trained | None) -> Trained:
    task = self_play([case], PracticeOptions())
    sizes = {"games": int(share * task.plan.games), "work": int(share * task.plan.work)}
    plan = dataclasses.replace(task.plan, games=sizes["games"], work=sizes["work"])
    task = dataclasses.replace(task, plan=plan, numbers=range(1), earlier=None)
    return session.practise([task if earlier is None else task.continuing(earlier)], "")[0]


def _lead(session: Session, case: Case, one: Trained, other: Trained) -> float:
    """How far above an even score one player is against another, in the mean of both seats."""
    players = [with_training(LEARNER, own) for own in (one, other)]
    runs = session.runs([Trial(case, seats, _GAMES) for seats in (players, players[::-1])])
    return float(runs[0].score["value"].iloc[0] - runs[1].score["value"].iloc[0]) / 2


def leads(session: Session, case: Case, start: Trained) -> list[float]:
    """The lead of each of the `PRACTICES` over a whole usual practice from random networks."""
    usual = _practised(session, case, 1.0, None)
    others = (_practised(session, case, share, start if is_ else None) for share, is_ in PRACTICES)
    return [_lead(session, case, other, usual) for other in others]
