"""`--dry-run`: times a sample of a batch's cells, on the crew that would play it."""

import math
import statistics
from collections import Counter
from collections.abc import Sequence

from experiments.batches.grid import Planned
from experiments.batches.playing import jobs_for
from experiments.results.storage.parts import Part
from experiments.running import runner
from experiments.running.lab import Shift

_SAMPLED = 40  # cells, unless there are more pairs of a case and its players
_FIRST_LOOK = 4  # games
_SECONDS, _MOST_FOR_A_CELL = 10.0, 2.0  # of play, for each slot


def _sample(groups: list[list[int]]) -> list[int]:
    """Spread evenly over each group."""
    each = max(1, _SAMPLED // len(groups))
    places = [(2 * k + 1) / (2 * each) for k in range(each)]
    return [
        cell for group in groups for cell in sorted({group[int(p * len(group))] for p in places})
    ]


def _seconds_a_game(
    games: dict[int, int], cells: Sequence[Planned], seed: int, shift: Shift
) -> dict[int, float]:
    numbers = {cells[cell].record.label: cell for cell in games}
    jobs = jobs_for([Part(cell, 0, count) for cell, count in games.items()], cells, seed)
    seconds = dict.fromkeys(games, 0.0)
    for job, _, chunk in runner.stream(jobs, shift.crew, lambda _: None):
        seconds[numbers[job.case.label]] += chunk.cpu_seconds / job.games
    return seconds


def cpu_seconds(gaps: Sequence[Part], cells: Sequence[Planned], seed: int, shift: Shift) -> float:
    """A cell that is not sampled is taken to be like those of its case and players that are."""
    left, alike = Counter[int](), dict[tuple[str, ...], list[int]]()
    for cell, first, end in gaps:
        left[cell] += end - first
    for cell in left:
        own = cells[cell].cell
        alike.setdefault((own.case, *own.policies.values()), []).append(cell)
    sample = _sample(list(alike.values()))
    rough = _seconds_a_game(dict.fromkeys(sample, _FIRST_LOOK), cells, seed, shift)
    allowed = min(_MOST_FOR_A_CELL, _SECONDS * shift.crew.slots / len(sample))
    games = {cell: min(left[cell], math.ceil(allowed / max(rough[cell], 1e-6))) for cell in sample}
    more = {cell: count for cell, count in games.items() if count > _FIRST_LOOK}
    timed, total = rough | _seconds_a_game(more, cells, seed, shift), 0.0
    for group in alike.values():
        usual = statistics.fmean(timed[cell] for cell in group if cell in timed)
        total += sum(left[cell] * timed.get(cell, usual) for cell in group)
    return total
