"""`make players`: practises every bundled case from nothing, and ships the players.

It resumes if it is stopped, since the cache keeps every practice and its checkpoints.
"""

import json
import time
from typing import Annotated

import numpy as np
import typer

from experiments.core.arguments.cases import open_case
from experiments.core.play.practising import PracticeOptions, Task, content_hash_of, new_self_play
from experiments.core.play.session import Session
from experiments.core.play.shipped import FOLDER, INDEX, path_of
from policies.learner.trained import Trained, trained_from
from tools.bundled_cases import Group, Plan, load_plan

_SECONDS = 100  # of one core, for the four practices of the usual length
_GRID = 2.0**-8  # under half of what one update moves a parameter


def task_of(group: Group) -> Task:
    """The practice of a group, at its own length."""
    return new_self_play(group.practised(), PracticeOptions()).scaled(group.length)


def rounded(trained: Trained) -> Trained:
    """Networks with fewer digits, whose file is a quarter smaller."""
    steps = np.round(np.array(list(trained.networks.values())) / _GRID).astype(int)
    sides = list(trained.networks)
    return trained_from(sides, steps * _GRID, trained.games, trained.curves, trained.ruleset)


def index_of(plan: Plan) -> dict[str, str]:
    """The group of each bundled case, by the hash of what the case holds."""
    return {
        content_hash_of(open_case(case, (), ())): name
        for name, group in plan.groups.items()
        for case in group.cases
    }


def main(
    names: Annotated[list[str] | None, typer.Argument(help="The groups. By default, all.")] = None,
    index_only: Annotated[bool, typer.Option(help="Keep the players as they are.")] = False,
) -> None:
    """Practise again. After a change that moves the hashes but no game, use --index-only."""
    if names and index_only:
        raise typer.BadParameter("--index-only practises no group, so name none")
    plan, session = load_plan(), Session(0, None, progress=False)
    groups = {} if index_only else {name: plan.groups[name] for name in names or plan.groups}
    minutes = sum(group.length for group in groups.values()) * _SECONDS / 60
    print(f"{len(groups)} groups will take about {minutes:.0f} minutes of one core.", flush=True)
    for name, group in groups.items():
        began = time.process_time()
        (trained,) = session.practise([task_of(group)], name)
        path_of(name).write_bytes(rounded(trained).file)
        seconds = time.process_time() - began
        print(f"{name}: {trained.games:,} games, {seconds:.0f} CPU-seconds", flush=True)
    for stale in {*FOLDER.iterdir()} - {*map(path_of, plan.groups)}:
        stale.unlink()
    INDEX.write_text(json.dumps(index_of(plan), indent=0) + "\n", encoding="utf-8")


if __name__ == "__main__":
    typer.run(main)
