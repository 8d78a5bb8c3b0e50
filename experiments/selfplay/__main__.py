"""Refits `tactical` from its shipped weights, and rewrites their file. Read the diff."""

from concurrent import futures

import numpy as np
import typer

from experiments.running.runner import available_threads
from experiments.selfplay.fitting import Fit, Schedule
from experiments.selfplay.grounds import load_grounds
from experiments.selfplay.writing import shipped_text
from policies.tactical.weights import FILE, load_weights

_FIXED = {
    *("caution", "haste", "thrift", "disarming", "huddle"),  # the dials stay at 1
    # A fit would trade away variety for a gain that the next opponent takes back.
    *("variety", "entry_variety", "route_cover"),
    # The grounds say too little about these.
    *("deadline", "give_up", "quit_ahead", "pursue", "prize"),
    *("long_ride", "hiding", "cruise_missile", "beside_pack", "carry", "pick_up"),
}
_AVERAGED = 0.3  # of the rounds


def main(
    rounds: int = 100, games: int = 20_000, rate: float = 4.0, shake: float = 0.5, seed: int = 0
) -> None:
    shipped, grounds = load_weights(), load_grounds()
    free = np.array([name not in _FIXED and value > 0 for name, value in shipped.items()])
    fit = Fit(grounds, np.array(list(shipped.values())), free, Schedule(games, rate, shake, seed))
    with futures.ThreadPoolExecutor(available_threads()) as pool:
        for number in range(1, rounds + 1):
            fit.play_round(pool)
            print(f"round {number} of {rounds}", end="\r", flush=True)
    fitted = fit.weights(last=max(1, round(_AVERAGED * rounds)))
    FILE.write_text(shipped_text(dict(zip(shipped, fitted, strict=True))))
    for ground, score in zip(grounds, fit.scores, strict=True):
        setting = f" at {ground.file.key} = {ground.value:.1f}" if ground.file.key else ""
        print(f"{ground.label}: {score:.0%}{setting}")


if __name__ == "__main__":
    typer.run(main)
