"""Checks the interval that counts practice, by practising one case from many seeds."""

import statistics
from typing import Annotated

import typer

import experiments


def main(
    case: str,
    set: Annotated[list[str] | None, typer.Option()] = None,
    seeds: int = 20,
    practice: int | None = None,
    games: int = 10_000,
) -> None:
    """Print the first side's score for each seed, and how many intervals hold the mean of all."""
    scores = []
    for seed in range(1, seeds + 1):
        run = experiments.run(
            case,
            set=set or (),
            games=games,
            seed=seed,
            practice=practice,
            practice_seed=seed,
            progress=False,
        )
        scores.append(run._score(run.sides[0]))
        print("{}: {:.1%} ({:.1%} to {:.1%})".format(seed, *scores[-1]), flush=True)
    mean = statistics.fmean(score.value for score in scores)
    held = sum(score.low <= mean <= score.high for score in scores)
    reach = statistics.median(score.width / 2 for score in scores)
    print(f"{held} of {seeds} intervals hold the mean, {mean:.1%}.")
    print(f"The median interval reaches {100 * reach:.1f} points either way.")


if __name__ == "__main__":
    typer.run(main)
