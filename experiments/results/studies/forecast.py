"""What `batch --dry-run` finds."""

import dataclasses
from typing import Any

from experiments.results import wording

_UNITS = (("days", 86_400, 2), ("hours", 3600, 1.5), ("minutes", 60, 1.5))


def duration(seconds: float) -> str:
    for name, length, least in _UNITS:
        if (count := seconds / length) >= least:
            return f"{count:,.{int(count < 10)}f} {name}"
    return f"{max(2, seconds):.0f} seconds"


@dataclasses.dataclass(frozen=True, repr=False)
class Forecast:
    study: str
    cells: list[str]  # their labels
    games: int  # of each
    left: int  # in all
    threads: int
    cpu_seconds: float

    @property
    def seconds(self) -> float:
        return self.cpu_seconds / self.threads

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        return dataclasses.asdict(self) | {"seconds": self.seconds}

    def _lines(self) -> list[str]:
        total, cells = self.games * len(self.cells), wording.counted(len(self.cells), "cell")
        size = f"{self.study} is valid: {cells} of {self.games:,} games, {total:,} games in all."
        held = [f"The folder holds {total - self.left:,} of them."] * (self.left < total)
        threads = wording.counted(self.threads, "thread")
        time = f"Play would take about {duration(self.seconds)} on {threads}, going by a sample."
        return [size, *held, time if self.left else "Nothing is left to play."]

    def __str__(self) -> str:
        return "\n".join(self._lines())

    __repr__ = __str__

    def _repr_html_(self) -> str:
        return wording.page(*self._lines())
