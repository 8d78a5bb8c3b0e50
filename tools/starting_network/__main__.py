"""`make starting-network`: trains the starting network, and measures what it saves."""

import time

import numpy as np
import typer

from experiments.core.play.session import Session
from policies.learner.starting_network import FILE
from tools.starting_network import training
from tools.starting_network.cases import generated_case
from tools.starting_network.scenarios import HELD_OUT
from tools.starting_network.trial import PRACTICES, leads

_FIRST_HELD_OUT = 10**6  # far above the number of any case in training

app = typer.Typer()


@app.command()
def train(games: int = 1_000_000) -> None:
    """Train the network from nothing, and ship it. It resumes if it is stopped."""
    began = time.process_time()
    for progress in training.train(games):
        print(f"{progress.games:,} games, {time.process_time() - began:.0f} s", flush=True)
    np.save(FILE, progress.average[0].astype(np.float16))


@app.command()
def trial(cases: int = 8) -> None:
    """Print the points by which some practices lead a usual one from a random network."""
    print("For each share of the usual practice, and whether it has the network:", PRACTICES)
    rows = []
    for number in range(cases):
        family = HELD_OUT[number % len(HELD_OUT)]
        case = generated_case(family, _FIRST_HELD_OUT + number)
        rows.append(100 * np.array(leads(Session(0, None, progress=False), case)))
        print(number, family.__name__, rows[-1].round(1), flush=True)
    print("Mean", np.mean(rows, axis=0).round(1))
    print("Standard error", (np.std(rows, axis=0, ddof=1) / np.sqrt(cases)).round(1))


if __name__ == "__main__":
    app()
