"""Steps part of the way toward each side's best response to the other.

A whole step would only swap one habit for another that the next response exploits. In short steps
the responses to mere habits cancel out, and those that mend a fault add up.
"""

from collections.abc import Mapping, Sequence

import policies
from experiments.tuning.command import tune
from tools.weights.training_cases import TrainingCase

Weights = Mapping[str, float]


def best_response(
    weights: Weights, case: TrainingCase, side: str, free: Sequence[str], games: int, seed: int
) -> tuple[Weights, float]:
    """The weights that `tune` finds for one side against these, and that side's score before."""
    player = policies.player(weights=weights)
    tuning = tune(
        case.case,
        side=side,
        games=games,
        confirm_games=max(1, games // 100),
        only=free,
        save=False,
        seed=seed,
        set=case.settings(case.whole_value),
        policy=dict.fromkeys(case.sides, player),
        progress=False,
    )
    assert tuning.player is not None
    return tuning.player.weights, float(tuning.score["value"].iloc[0])


def step_toward(weights: Weights, response: Weights, step: float) -> dict[str, float]:
    """The weights moved toward a response. The step is in logarithms, so a weight of 0 stays 0."""
    return {name: value ** (1 - step) * response[name] ** step for name, value in weights.items()}


def respond_in_turn(
    weights: Weights, case: TrainingCase, free: Sequence[str], games: int, step: float, seed: int
) -> Weights:
    """The weights after one step toward each side's best response in turn."""
    for seat, side in enumerate(case.sides):
        response, score = best_response(weights, case, side, free, games, seed)
        weights = step_toward(weights, response, step)
        case.rebalance(1 - score if seat else score)
    return weights
