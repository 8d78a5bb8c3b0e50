"""Refits Dirtside's `tactical`, and rewrites the file of its weights. Read the diff.

The sides take turns to find a best response, over several Ogres at once. Before each search, every
defender's budget is set to give about an even game.
"""

import dataclasses
import itertools

import numpy as np
import typer
from numpy.typing import NDArray

from experiments.core.play.executors import Rows, Threads, available_threads
from experiments.core.play.fitness import Fitness
from experiments.core.play.session import Session, Trial
from experiments.curves.objective import tally_of
from experiments.tuning.evaluator import Evaluator, Point, WeightSpace
from experiments.tuning.search import search
from policies.bundled import HEURISTIC
from policies.catalog import find_player
from policies.dirtside.players import WEIGHTS_FILE
from policies.shared.weight_files import read_weights, weights_text
from simcore.core.case import Case
from simcore.core.engine import Player
from simcore.loading.cases import load_case
from simcore.scenario.files.patches import Changes

_VARIANTS = ("mark-ii", "mark-iii", "mark-iii+tanks-only", "mark-iv", "mark-v", "ninja")
_OGRE_WEIGHTS = {"scalp", "prey", "blinding", "goal", "advance", "wariness", "stalking", "ram"}
_OGRE_WEIGHTS |= {"lurking", "hold", "react", "launch", "patience"}
# At 1, a marker counts for the harm that it does. No case has a building to set up.
_FIXED = ("dodge", "hiding")
_STEP = 0.6  # of the way toward a best response
_TURN_COST = 0.01  # of score
_HALVINGS = 7
_GAMES_TO_EVEN = 200
_BUDGETS = (8.0, 128.0)


class _TimedFitness(Fitness):
    """A fitness with a cost on time, without which an Ogre would dawdle for the least gain."""

    def __init__(self, case: Case, side: str) -> None:
        super().__init__(case, side)
        self._turns = list(case.columns).index("turns")

    def score(self, rows: Rows) -> NDArray[np.float64]:
        return super().score(rows) - _TURN_COST * rows[..., self._turns]


class _RoundRobin(Evaluator):
    """An evaluator that shares each generation's groups among several others."""

    def __init__(self, evaluators: list[Evaluator]) -> None:
        self._evaluators = evaluators
        self._turns = itertools.cycle(evaluators)
        self.played = 0

    def outcome(self, point: Point, game: int) -> bytes:
        self.played += 1
        return self._evaluators[game % len(self._evaluators)].outcome(point, game)

    def evaluate(
        self, groups: Point, games: int
    ) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        self.played += groups.shape[0] * groups.shape[1] * games
        scores, grades = zip(
            *(next(self._turns).evaluate(h[None], games) for h in groups), strict=True
        )
        return np.vstack(scores), np.vstack(grades)


def _rebalanced(variant: str, player: Player, session: Session) -> Case:
    low, high = _BUDGETS
    for _ in range(_HALVINGS):
        budget = round((low * high) ** 0.5, 1)
        changes = Changes({"sides.defender.budget.armor": budget})
        case = load_case(f"dirtside-assault:assorted+{variant}", changes)
        trial = Trial(case, [player, player], _GAMES_TO_EVEN, session.fresh_seed())
        is_short = tally_of(trial, "attacker", *session.play([trial])).mean > case.even
        low, high = (budget, high) if is_short else (low, budget)
    print(f"  {variant}: {budget:g}", end="", flush=True)
    return case


def _best_response(player: Player, side: str, games: int, session: Session) -> Player:
    names = [
        n
        for n in player.weights
        if (n in _OGRE_WEIGHTS) == (side == "attacker") and n not in _FIXED
    ]
    space = WeightSpace(player, names)
    cases = [_rebalanced(name, player, session) for name in _VARIANTS]
    with Threads(available_threads()) as executor:
        evaluators = [
            Evaluator(
                executor,
                executor.seat(case, [player] * 2),
                side,
                space,
                session.fresh_seed(),
                lambda _: None,
            )
            for case in cases
        ]
        if side == "attacker":
            for evaluator, case in zip(evaluators, cases, strict=True):
                evaluator.fitness = _TimedFitness(case, side)
        found = search(_RoundRobin(evaluators), len(names), games, session.rng)
    print(f"\n{side}: {found.history[0].score:.0%} to {found.history[-1].score:.0%}", flush=True)
    return dataclasses.replace(player, weights=space.player(_STEP * found.point).weights)


def main(rounds: int = 2, games: int = 50_000, seed: int = 0) -> None:
    """Alternate best responses for so many rounds, ending with the defender's."""
    player = find_player(HEURISTIC, "dirtside")
    session = Session(seed, None, progress=False)
    for side in ["defender", "attacker"] * rounds + ["defender"]:
        player = _best_response(player, side, games, session)
    WEIGHTS_FILE.write_text(
        weights_text(HEURISTIC, player.weights, read_weights(WEIGHTS_FILE).description)
    )


if __name__ == "__main__":
    typer.run(main)
