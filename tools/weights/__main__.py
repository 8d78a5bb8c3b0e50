"""Refits `tactical` from its shipped weights, and rewrites their file. Read the diff."""

import re
from concurrent import futures

import numpy as np
import typer

from experiments.core.play.executors import available_threads
from policies.tactical.core.weights import FILE, load_weights
from tools.weights.fitting import Fit, Schedule
from tools.weights.grounds import Ground, load_grounds
from tools.weights.replies import Weights, answer
from tools.weights.writing import shipped_text

_FIXED = {
    *("caution", "haste", "thrift", "disarming", "huddle"),  # the dials stay at 1
    # A fit would trade away variety for a gain that the next opponent takes back.
    *("variety", "entry_variety", "route_cover"),
    # The grounds say too little about these.
    *("deadline", "give_up", "quit_ahead", "pursue", "prize"),
    *("hiding", "cruise_missile", "beside_pack", "carry", "pick_up"),
    *("hold_back", "all_clear", "readiness"),
    "war.resign",  # giving up never wins a game
    "war.retire",  # `war.repair_trip` alone sets how readily an Ogre goes for repair
}
_AVERAGED = 0.3  # of the rounds
_FIRST_STEP, _LAST_STEP = 0.6, 0.25  # of the way toward a best reply


def _self_play(
    weights: Weights, grounds: list[Ground], free: list[str], rounds: int, plan: Schedule
) -> Weights:
    fit = Fit(grounds, np.array(list(weights.values())), np.isin(list(weights), free), plan)
    with futures.ThreadPoolExecutor(available_threads()) as pool:
        for number in range(1, rounds + 1):
            fit.play_round(pool)
            print(f"round {number} of {rounds}", end="\r", flush=True)
    for ground, score in zip(grounds, fit.scores, strict=True):
        setting = f" at {ground.file.key} = {ground.value:.1f}" if ground.file.key else ""
        print(f"{ground.label}: {score:.0%}{setting}")
    return dict(zip(weights, fit.weights(last=max(1, round(_AVERAGED * rounds))), strict=True))


def main(
    rounds: int = 100,
    games: int = 20_000,
    rate: float = 4.0,
    shake: float = 0.5,
    replies: int = 4,
    reply_games: int = 200_000,
    seed: int = 0,
    cases: str = "",
    only: str = "",
) -> None:
    """Rounds of self-play on every ground, and then best replies on the main ones.

    `cases` and `only` are patterns, to fit some of the weights on some of the grounds.
    """
    weights: Weights = load_weights()
    grounds = [ground for ground in load_grounds() if re.match(cases, ground.file.case)]
    free = [name for name, value in weights.items() if name not in _FIXED and value > 0]
    free = [name for name in free if re.match(only, name)]
    if not (grounds and free):
        raise typer.BadParameter("the patterns match no ground, or no weight")
    if rounds > 0:
        weights = _self_play(weights, grounds, free, rounds, Schedule(games, rate, shake, seed))
    for number, step in enumerate(np.linspace(_FIRST_STEP, _LAST_STEP, replies), 1):
        for ground in (ground for ground in grounds if ground.file.replies):
            print(f"reply {number} of {replies}: {ground.label}", flush=True)
            weights = answer(weights, ground, free, reply_games, step, seed + number)
    FILE.write_text(shipped_text(weights))


if __name__ == "__main__":
    typer.run(main)
