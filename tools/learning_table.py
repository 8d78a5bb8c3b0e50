"""`make learning`: what the usual practice gains, and how much a fresh reply can win back."""

import dataclasses
import shlex
import time
from concurrent import futures
from typing import Annotated

import numpy as np
import typer
from threadpoolctl import threadpool_limits

from experiments.core.arguments.cases import open_case
from experiments.core.play.practising import PracticeOptions, plan_for
from experiments.core.play.session import Session, Trial
from experiments.core.results.run import Run
from policies.baselines.rush import RUSH
from policies.learner.player import LEARNER
from policies.learner.practice import UNLIMITED, Trainer, start
from policies.learner.trained import PRACTICES, trained_from, with_training
from policies.tactical.player import TACTICAL
from simcore.core.case import Case
from simcore.core.engine import Player

# Each is near its even point under `tactical`.
CASES = [
    "forlorn-hope",
    "mark-iii-attack sides.defender.budget.armor=13",
    "skirmish",
    "convoy",
    "citadel sides.defender.budget.infantry=47",
]
_GAMES = 4000
_REPLY_SEED = 1
_HEADINGS = "Case", "`tactical`", "`learner`", "Gains", "`rush`", "Replies", "Games", "Seconds"


def _reply(case: Case, side: int, opponent: Player) -> Player:
    """A new learner that has played one side against a fixed opponent, for the whole practice."""
    usual, _ = plan_for([case], PracticeOptions(seed=_REPLY_SEED))
    plan = dataclasses.replace(
        usual,
        games=PRACTICES * usual.games,
        work=PRACTICES * usual.work,
        fixed={case.sides[1 - side].name: opponent},
    )
    done = Trainer(plan).advance(start(plan, 0), UNLIMITED)
    networks = np.repeat(done.average[:, None], PRACTICES, axis=1)
    return with_training(LEARNER, trained_from(plan.sides, networks, done.games, np.zeros(0)))


def row_for(case: Case, practice: PracticeOptions, with_replies: bool) -> list[str]:
    """The table's cells for a case of two sides. A pair of figures is by side."""
    session = Session(0, None, progress=False)
    began = time.monotonic()
    trained = session.practise([case], practice)
    seconds = time.monotonic() - began
    learner = with_training(LEARNER, trained)

    def play(*players: Player) -> Run:
        return session.runs([Trial(case, players, _GAMES)])[0]

    def gains(before: Run, first: Run, second: Run) -> str:
        changes = [run.score["value"] - before.score["value"] for run in (first, second)]
        return ", ".join(f"{100 * change.iloc[side]:+.0f}" for side, change in enumerate(changes))

    plain, practised = play(TACTICAL, TACTICAL), play(learner, learner)
    replied = ""
    if with_replies:
        with threadpool_limits(1), futures.ThreadPoolExecutor(2) as pool:
            first, second = pool.map(lambda side: _reply(case, side, learner), range(2))
        replied = gains(practised, play(first, learner), play(learner, second))
    return [
        f"{plain.score['value'].iloc[0]:.0%}",
        "{:.0%} ({:.0%} to {:.0%})".format(*practised.score.iloc[0]),
        gains(plain, play(learner, TACTICAL), play(TACTICAL, learner)),
        gains(practised, play(RUSH, learner), play(learner, RUSH)),
        replied,
        f"{trained.games:,}",
        f"{seconds:.0f}",
    ]


def main(
    cases: Annotated[list[str] | None, typer.Argument(help="Each is 'CASE PATH=VALUE...'")] = None,
    replies: bool = True,
    practice: int | None = None,
) -> None:
    """Print the table of docs/findings/learning.md. A cached practice takes no seconds."""
    print("|", " | ".join(_HEADINGS), "|\n" + "|---" * len(_HEADINGS) + "|")
    for text in cases or CASES:
        name, *settings = shlex.split(text)
        cells = row_for(open_case(name, settings, ()), PracticeOptions(practice), replies)
        print("|", " | ".join([f"`{text}`", *cells]), "|", flush=True)


if __name__ == "__main__":
    typer.run(main)
