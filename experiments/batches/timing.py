"""`--dry-run`: times a sample of a batch's cells, on the crew that would play it."""

import statistics
from collections import Counter
from collections.abc import Mapping, Sequence

from experiments.batches.grid import Planned
from experiments.batches.playing import jobs_for
from experiments.results.storage.parts import Part
from experiments.running import runner
from experiments.running.crews import CLOCK_TICK
from experiments.running.lab import Shift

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
    games: Mapping[int, int], cells: Sequence[Planned], seed: int, shift: Shift
) -> dict[int, float]:
    """The CPU time that so many games of each cell take."""
    numbers = {cells[cell].record.label: cell for cell in games}
    jobs = jobs_for([Part(cell, 0, count) for cell, count in games.items()], cells, seed)
    seconds = dict.fromkeys(games, 0.0)
    for job, _, chunk in runner.stream(jobs, shift.crew, lambda _: None):
        seconds[numbers[job.case.label]] += chunk.cpu_seconds
    return seconds


def _seconds_a_game(
    left: Mapping[int, int], cells: Sequence[Planned], seed: int, shift: Shift
) -> dict[int, float]:
    """Time each cell of `left` in ever longer trials, until one fills its share of the time."""
    share = _SECONDS * shift.crew.slots / len(left)
    allowed = max(_LEAST_FOR_A_CELL, min(share, _MOST_FOR_A_CELL))
    timed: dict[int, float] = {}
    trials = dict.fromkeys(left, _FIRST_LOOK)
    while trials:
        longer = {}
        for cell, seconds in _seconds_of(trials, cells, seed, shift).items():
            games = trials[cell]
            timed[cell] = seconds / games
            fitting = min(left[cell], int(games * allowed / (seconds + CLOCK_TICK)))
            if fitting >= 2 * games:
                longer[cell] = fitting
        trials = longer
    return timed


def cpu_seconds(gaps: Sequence[Part], cells: Sequence[Planned], seed: int, shift: Shift) -> float:
    """A cell that is not sampled is taken to be like those of its case and players that are."""
    left, alike = Counter[int](), dict[tuple[str, ...], list[int]]()
    for cell, first, end in gaps:
        left[cell] += end - first
    for cell in left:
        own = cells[cell].cell
        alike.setdefault((own.case, *own.policies.values()), []).append(cell)
    sample = _sample(list(alike.values()))
    timed = _seconds_a_game({cell: left[cell] for cell in sample}, cells, seed, shift)
    total = 0.0
    for group in alike.values():
        usual = statistics.fmean(timed[cell] for cell in group if cell in timed)
        total += sum(left[cell] * timed.get(cell, usual) for cell in group)
    return total
