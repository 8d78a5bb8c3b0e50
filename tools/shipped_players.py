"""`make players`: practises each bundled scenario and the demo, and ships the players.

It resumes if it is stopped, since the cache keeps every practice and its checkpoints.
"""

import time
from pathlib import Path
from typing import Annotated

import typer

from experiments.core.arguments.cases import open_cases
from experiments.core.play.practising import SHIPPED, PracticeOptions, Task, self_play
from experiments.core.play.session import Session
from policies.learner.trained import SUFFIX
from simcore.scenario.files.reading import bundled
from simcore.scenario.schema import BOARD_GAME

DEMO = ["forlorn-hope", "forlorn-hope:reload-packs"]


def shipped_tasks() -> dict[str, Task]:
    """The default practice of all that ships practised, by name."""
    studies = {name: [name] for name in bundled("scenarios")} | {"demo": DEMO}
    cases = {name: open_cases(own, (), ()) for name, own in studies.items()}
    return {
        name: self_play(own, PracticeOptions())
        for name, own in cases.items()
        if own[0].scenario.ruleset == BOARD_GAME
    }


def path_of(name: str, task: Task) -> Path:
    """The shipped file of a task. Commands find it by the key in its name."""
    return SHIPPED / f"{name}-{task.key}{SUFFIX}"


def main(
    names: Annotated[list[str] | None, typer.Argument(help="By default, all.")] = None,
    rename: Annotated[bool, typer.Option(help="Keep the players, under today's keys.")] = False,
) -> None:
    """Practise again. After a change that moves the keys but changes no game, use --rename."""
    SHIPPED.mkdir(exist_ok=True)
    session = Session(0, None, progress=False)
    tasks = shipped_tasks()
    for name in names or tasks:
        path = path_of(name, tasks[name])
        for old in SHIPPED.glob(f"{name}-{'?' * len(tasks[name].key)}{SUFFIX}"):
            if rename:
                old.replace(path)
            else:
                old.unlink()
        began = time.monotonic()
        (trained,) = session.practise([tasks[name]], name)
        path.write_bytes(trained.file)
        print(f"{name}: {trained.games:,} games, {time.monotonic() - began:.0f} s", flush=True)


if __name__ == "__main__":
    typer.run(main)
