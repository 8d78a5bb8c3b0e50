"""`make replies`: what a fresh reply gains against the shipped players of each bundled scenario."""

import shlex
from typing import Annotated

import typer

from experiments.core.arguments.cases import open_case
from experiments.core.play.practising import PracticeOptions, reply
from experiments.core.play.session import Session, Trial
from experiments.core.play.shipped import path_of
from experiments.core.results.run import Run
from policies.bundled import learner_of
from policies.learner.trained import from_file, with_training
from simcore.core.case import Case
from simcore.core.engine import Player
from tools.bundled_cases import load_plan

GAMES = 2000
_HEADINGS = "Case", "Score", "Replies", "Games of practice"


def gains(before: Run, first: Run, second: Run) -> str:
    """The points that each of two sides gains in its own run, as a cell of a table."""
    changes = [run.score["value"] - before.score["value"] for run in (first, second)]
    return ", ".join(f"{100 * change.iloc[side]:+.0f}" for side, change in enumerate(changes))


def replied(session: Session, case: Case, player: Player, practice: PracticeOptions) -> list[Run]:
    """For each of two sides, a run in which it is a new learner that trained against a player."""
    tasks = [reply(case, [player] * 2, seat, practice, None) for seat in range(2)]
    learner = learner_of(case.scenario.ruleset)
    first, second = (with_training(learner, each) for each in session.practise(tasks, ""))
    return session.runs(
        [Trial(case, seats, GAMES) for seats in ([first, player], [player, second])]
    )


def row_for(text: str) -> list[str]:
    """The cells for 'CASE PATH=VALUE...', which has two sides. A pair of figures is by side."""
    name, *settings = shlex.split(text)
    case, session = open_case(name, settings, ()), Session(0, None, progress=False)
    trained = from_file(path_of(load_plan().group_of(name)).read_bytes())
    shipped = with_training(learner_of(case.scenario.ruleset), trained)
    (before,) = session.runs([Trial(case, [shipped] * 2, GAMES)])
    return [
        f"`{text}`",
        "{:.0%} ({:.0%} to {:.0%})".format(*before.score.iloc[0]),
        gains(before, *replied(session, case, shipped, PracticeOptions())),
        f"{trained.games:,}",
    ]


def main(
    cases: Annotated[list[str] | None, typer.Argument(help="Each is 'CASE PATH=VALUE...'")] = None,
) -> None:
    """Print a table for docs/findings/learning.md."""
    print("|", " | ".join(_HEADINGS), "|\n" + "|---" * len(_HEADINGS) + "|")
    for text in cases or load_plan().near_even:
        print("|", " | ".join(row_for(text)), "|", flush=True)


if __name__ == "__main__":
    typer.run(main)
