"""`--dry-run`: times a sample of a batch's cells, and forecasts the time that is left."""

import dataclasses
import statistics
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from experiments.batches.grid import PlannedCell
from experiments.batches.playing import jobs_for
from experiments.core.play import runner
from experiments.core.play.executors import CLOCK_TICK
from experiments.core.play.session import OpenExecutor
from experiments.core.results import wording
from experiments.core.storage.parts import Part

_UNITS = (("days", 86_400, 2), ("hours", 3600, 1.5), ("minutes", 60, 1.5))


def duration(seconds: float) -> str:
    """A time in words."""
    for name, length, least in _UNITS:
        if (count := seconds / length) >= least:
            return f"{count:,.{int(count < 10)}f} {name}"
    return f"{max(2, seconds):.0f} seconds"


@dataclasses.dataclass(frozen=True, repr=False)
class Forecast:
    """The result of `batch --dry-run`: the games that are left, and how long they will take."""

    study: str
    cells: list[str]  # their labels
    games: int  # of each
    left: int  # in all
    threads: int
    cpu_seconds: float

    @property
    def seconds(self) -> float:
        """The time on the clock that the games left will take."""
        return self.cpu_seconds / self.threads

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        return dataclasses.asdict(self) | {"seconds": self.seconds}

    def _lines(self) -> list[str]:
        total, cells = self.games * len(self.cells), wording.counted(len(self.cells), "cell")
        size = f"{self.study} is valid: {cells} of {self.games:,} games, {total:,} games in all."
        held = [f"The folder holds {total - self.left:,} of them."] if self.left < total else []
        threads = wording.counted(self.threads, "thread")
        time = f"Play would take about {duration(self.seconds)} on {threads}, going by a sample."
        return [size, *held, time if self.left else "Nothing is left to play."]

    def __str__(self) -> str:
        return "\n".join(self._lines())

    __repr__ = __str__

    def _repr_html_(self) -> str:
        return wording.page(*self._lines())


_SAMPLED = 40  # cells, unless there are more pairs of a case and its players
_FIRST_LOOK = 4  # games
_SECONDS, _MOST_FOR_A_CELL = 10.0, 2.0  # of play, for each slot
_LEAST_FOR_A_CELL = 4 * CLOCK_TICK


def _sample(groups: list[list[int]]) -> list[int]:
    """Spread evenly over each group."""
    each = max(1, _SAMPLED // len(groups))
    places = [(2 * k + 1) / (2 * each) for k in range(each)]
    return [
        cell for group in groups for cell in sorted({group[int(p * len(group))] for p in places})
    ]


def _seconds_of(
    games: Mapping[int, int], cells: Sequence[PlannedCell], seed: int, opened: OpenExecutor
) -> dict[int, float]:
    """The CPU time that so many games of each cell take."""
    numbers = {cells[cell].record.label: cell for cell in games}
    jobs = jobs_for([Part(cell, 0, count) for cell, count in games.items()], cells, seed)
    seconds = dict.fromkeys(games, 0.0)
    for job, _, chunk in runner.stream(jobs, opened.executor, lambda _: None):
        seconds[numbers[job.case.label]] += chunk.cpu_seconds
    return seconds


def _seconds_a_game(
    left: Mapping[int, int], cells: Sequence[PlannedCell], seed: int, opened: OpenExecutor
) -> dict[int, float]:
    """Time each cell of `left` in ever longer trials, until one fills its share of the time."""
    share = _SECONDS * opened.executor.slots / len(left)
    allowed = max(_LEAST_FOR_A_CELL, min(share, _MOST_FOR_A_CELL))
    timed: dict[int, float] = {}
    trials = dict.fromkeys(left, _FIRST_LOOK)
    while trials:
        longer = {}
        for cell, seconds in _seconds_of(trials, cells, seed, opened).items():
            games = trials[cell]
            timed[cell] = seconds / games
            fitting = min(left[cell], int(games * allowed / (seconds + CLOCK_TICK)))
            if fitting >= 2 * games:
                longer[cell] = fitting
        trials = longer
    return timed


def cpu_seconds(
    gaps: Sequence[Part], cells: Sequence[PlannedCell], seed: int, opened: OpenExecutor
) -> float:
    """The CPU time that these games will take, from a sample of them.

    A cell that is not sampled is taken to be like those of its case and players that are.
    """
    left, alike = Counter[int](), dict[tuple[str, ...], list[int]]()
    for cell, first, end in gaps:
        left[cell] += end - first
    for cell in left:
        own = cells[cell].cell
        alike.setdefault((own.case, *own.policies.values()), []).append(cell)
    sample = _sample(list(alike.values()))
    timed = _seconds_a_game({cell: left[cell] for cell in sample}, cells, seed, opened)
    total = 0.0
    for group in alike.values():
        usual = statistics.fmean(timed[cell] for cell in group if cell in timed)
        total += sum(left[cell] * timed.get(cell, usual) for cell in group)
    return total
