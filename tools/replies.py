"""`make replies`: what a fresh reply gains against the shipped players of each bundled scenario."""

import shlex
from typing import Annotated

import typer

from experiments.core.arguments.cases import open_case
from experiments.core.play.practising import PracticeOptions, reply
from experiments.core.play.session import Session, Trial
from experiments.core.play.shipped import path_of
from policies.bundled import learner_of
from policies.learner.trained import from_file, with_training
from simcore.core.engine import Player
from tools.bundled_cases import load_plan

_GAMES = 2000
_HEADINGS = "Case", "Score", "Replies", "Games of practice"


def row_for(text: str) -> list[str]:
    """The cells for 'CASE PATH=VALUE...', which has two sides. A pair of figures is by side."""
    name, *settings = shlex.split(text)
    case, session = open_case(name, settings, ()), Session(0, None, progress=False)
    learner = learner_of(case.scenario.ruleset)
    trained = from_file(path_of(load_plan().group_of(name)).read_bytes())
    shipped = with_training(learner, trained)
    tasks = [reply(case, [shipped] * 2, seat, PracticeOptions(), None) for seat in range(2)]
    first, second = (with_training(learner, each) for each in session.practise(tasks, ""))
    seatings: list[list[Player]] = [[shipped, shipped], [first, shipped], [shipped, second]]
    before, *after = (run.score for run in session.runs([Trial(case, s, _GAMES) for s in seatings]))
    gains = (100 * (own["value"] - before["value"]).iloc[seat] for seat, own in enumerate(after))
    return [
        f"`{text}`",
        "{:.0%} ({:.0%} to {:.0%})".format(*before.iloc[0]),
        ", ".join(f"{gain:+.0f}" for gain in gains),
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
