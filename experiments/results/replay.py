"""One game, told move by move."""

import html
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, repr=False)
class Replay:
    """The `lines` of the log, and the victory `level` that the game reached."""

    heading: str
    lines: list[str]
    level: str
    ending: str
    turns: int

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        return {
            "level": self.level,
            "ending": self.ending,
            "turns": self.turns,
            "lines": self.lines,
        }

    def __str__(self) -> str:
        result = f"Result: {self.level}; {self.ending} in turn {self.turns}."
        return "\n".join([self.heading, *self.lines, result])

    __repr__ = __str__

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(str(self))}</pre>"
