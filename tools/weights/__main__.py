"""Refits `tactical` from its shipped weights, and rewrites their file. Read the diff."""

import re
from concurrent import futures

import numpy as np
import typer

from experiments.core.play.executors import available_threads
from policies.tactical.core.weights import FILE, load_weights
from tools.weights.best_response import Weights, respond_in_turn
from tools.weights.self_play import Schedule, SelfPlayFit
from tools.weights.shipped_file import shipped_text
from tools.weights.training_cases import TrainingCase, load_training_cases

_FIXED = {
    *("caution", "haste", "thrift", "disarming", "huddle"),  # the dials stay at 1
    # A fit would trade away variety for a gain that the next opponent takes back.
    *("variety", "entry_variety", "route_cover"),
    # The training cases say too little about these.
    *("deadline", "give_up", "quit_ahead", "pursue", "prize"),
    *("hiding", "cruise_missile", "beside_pack", "carry", "pick_up"),
    *("hold_back", "all_clear", "readiness"),
    "war.resign",  # giving up never wins a game
    "war.retire",  # `war.repair_trip` alone sets how readily an Ogre goes for repair
}
_AVERAGED = 0.3  # of the rounds
_FIRST_STEP, _LAST_STEP = 0.6, 0.25  # of the way toward a best response


def _self_play(
    weights: Weights, cases: list[TrainingCase], free: list[str], rounds: int, plan: Schedule
) -> Weights:
    fit = SelfPlayFit(cases, np.array(list(weights.values())), np.isin(list(weights), free), plan)
    with futures.ThreadPoolExecutor(available_threads()) as pool:
        for number in range(1, rounds + 1):
            fit.play_round(pool)
            print(f"round {number} of {rounds}", end="\r", flush=True)
    for case, score in zip(cases, fit.scores, strict=True):
        setting = f" at {case.spec.key} = {case.value:.1f}" if case.spec.key else ""
        print(f"{case.label}: {score:.0%}{setting}")
    return dict(zip(weights, fit.weights(last=max(1, round(_AVERAGED * rounds))), strict=True))


def main(
    rounds: int = 100,
    games: int = 20_000,
    rate: float = 4.0,
    perturbation: float = 0.5,
    responses: int = 4,
    response_games: int = 200_000,
    seed: int = 0,
    cases: str = "",
    only: str = "",
) -> None:
    """Rounds of self-play on every training case, and then best responses on the main ones.

    `cases` and `only` are patterns, to fit some of the weights on some of the cases.
    """
    weights: Weights = load_weights()
    chosen = [case for case in load_training_cases() if re.match(cases, case.spec.case)]
    free = [name for name, value in weights.items() if name not in _FIXED and value > 0]
    free = [name for name in free if re.match(only, name)]
    if not (chosen and free):
        raise typer.BadParameter("the patterns match no case, or no weight")
    if rounds > 0:
        weights = _self_play(
            weights, chosen, free, rounds, Schedule(games, rate, perturbation, seed)
        )
    for number, step in enumerate(np.linspace(_FIRST_STEP, _LAST_STEP, responses), 1):
        for case in chosen:
            if case.spec.best_response:
                print(f"response {number} of {responses}: {case.label}", flush=True)
                weights = respond_in_turn(weights, case, free, response_games, step, seed + number)
    FILE.write_text(shipped_text(weights))


if __name__ == "__main__":
    typer.run(main)
