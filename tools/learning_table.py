"""`make learning`: what the usual practice gains, and how much a fresh reply can win back."""

import shlex
import time
from typing import Annotated

import typer

from experiments.core.arguments.cases import open_case
from experiments.core.play.practising import PracticeOptions, new_self_play
from experiments.core.play.session import Session, Trial
from experiments.core.results.run import Run
from policies.baselines.rush import RUSH
from policies.learner.player import LEARNER
from policies.learner.trained import with_training
from policies.lookahead.search import LOOKAHEAD
from policies.tactical.player import TACTICAL
from simcore.core.case import Case
from simcore.core.engine import Player
from tools.replies import GAMES, gains, replied

# Each is near its even point under `tactical`.
CASES = [
    "forlorn-hope:assorted",
    "mark-iii-attack:assorted sides.defender.budget.armor=13",
    "skirmish",
    "convoy:assorted",
    "citadel:assorted sides.defender.budget.infantry=47",
    "docs/examples/ogre-march.toml",
    "docs/examples/sidewinder.toml",
]
_LOOKAHEAD_GAMES = 64
_PLAYERS = "`tactical`", "`learner`", "Gains", "`rush`", "`lookahead`", "Replies"
_HEADINGS = "Case", *_PLAYERS, "Games", "CPU-seconds"


def row_for(case: Case, practice: PracticeOptions, with_replies: bool) -> list[str]:
    """The table's cells for a case of two sides. A pair of figures is by side."""
    session = Session(0, None, progress=False)
    task = new_self_play([case], practice)
    began = time.process_time()
    (trained,) = session.practise([task], "")
    seconds = time.process_time() - began
    learner = with_training(LEARNER, trained)

    def play(*players: Player) -> Run:
        games = _LOOKAHEAD_GAMES if LOOKAHEAD in players else GAMES
        return session.runs([Trial(case, players, games)])[0]

    plain, practised = play(TACTICAL, TACTICAL), play(learner, learner)
    return [
        f"{plain.score['value'].iloc[0]:.0%}",
        "{:.0%} ({:.0%} to {:.0%})".format(*practised.score.iloc[0]),
        gains(plain, play(learner, TACTICAL), play(TACTICAL, learner)),
        gains(practised, play(RUSH, learner), play(learner, RUSH)),
        gains(practised, play(LOOKAHEAD, learner), play(learner, LOOKAHEAD)),
        gains(practised, *replied(session, case, learner, practice)) if with_replies else "",
        f"{trained.games:,}",
        f"{seconds:.0f}",
    ]


def main(
    cases: Annotated[list[str] | None, typer.Argument(help="Each is 'CASE PATH=VALUE...'")] = None,
    replies: bool = True,
    practice: int | None = None,
) -> None:
    """Print the table of docs/findings/learning.md. A kept practice takes no seconds."""
    print("|", " | ".join(_HEADINGS), "|\n" + "|---" * len(_HEADINGS) + "|")
    for text in cases or CASES:
        name, *settings = shlex.split(text)
        cells = row_for(open_case(name, settings, ()), PracticeOptions(practice), replies)
        print("|", " | ".join([f"`{text}`", *cells]), "|", flush=True)


if __name__ == "__main__":
    typer.run(main)
