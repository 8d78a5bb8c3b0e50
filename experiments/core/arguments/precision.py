"""How many games to play: a fixed number, or as many as make an interval narrow enough."""

import math
import numbers
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from experiments.core.arguments.cases import MAX_GAMES, whole_number
from simcore.messages.errors import InputError

MOST_GAMES = 1_000_000  # for `--precision`, unless `--games` says otherwise
_FIRST_LOOK = 10  # over the precision: by then even a rare result has had its chance to show
_LEAST_GROWTH, _MOST_GROWTH = 1.02, 8


@dataclass(frozen=True)
class Size:
    """How many games a command is to play."""

    games: int  # with a `precision`, the most to play
    precision: float | None = None  # the widest interval that will do, from end to end

    def options(self) -> dict[str, float | None]:
        """The options that give this size."""
        is_implied = self.precision is not None and self.games == MOST_GAMES
        return {"games": None if is_implied else self.games, "precision": self.precision}

    def out_of_reach(self, widths: "list[Width]") -> list[str]:
        """A note, if practice leaves too much doubt for any number of games to be enough."""
        least = max((width.practice for width in widths), default=0.0)
        if self.precision is None or least < self.precision:
            return []
        return [
            f"No number of games can meet --precision {self.precision:g}: the spread between the "
            f"practices alone makes an interval {least:.3g} wide. More --practice may narrow it."
        ]

    def missed(self, width: float) -> list[str]:
        """A note, if play stopped short of the precision."""
        if self.precision is None or width <= self.precision:
            return []
        return [
            f"Play stopped at the cap of {self.games:,} games with an interval {width:.3g} wide, "
            f"short of --precision {self.precision:g}; a larger --games allows more."
        ]


class Width(NamedTuple):
    """How wide an interval is, and how wide it would be for either cause of doubt alone."""

    whole: float
    dice: float
    practice: float

    def to_narrow(self, precision: float) -> float:
        """The width that more games are to narrow: the dice's, if the whole cannot be."""
        return self.whole if self.practice < precision else self.dice


def size_of(
    games: int | None, precision: float | None, usual: int, least: int = 1, widest: float = 1
) -> Size:
    """Check the two options. `usual` is the number of games if neither is given."""
    if precision is not None:
        is_number = isinstance(precision, numbers.Real) and not isinstance(precision, bool)
        if not is_number or not 0 < precision < widest:
            span = (
                f"above 0 and below {widest:g}, as in 0.01" if math.isfinite(widest) else "above 0"
            )
            raise InputError(f"should be a width {span}, not {precision!r}", source="--precision")
        usual, precision = MOST_GAMES, float(precision)
    games = usual if games is None else games
    return Size(whole_number("--games", games, least, MAX_GAMES), precision)


def play_to(size: Size, width_after: Callable[[int], float]) -> float:
    """Call `width_after` with ever larger totals of games, and return the last width.

    The rule sees only the interval's width, never where it lies, so it cannot stop on a lucky
    streak; and its looks do not depend on the threads, so it always plays the same games.
    """
    if size.precision is None:
        return width_after(size.games)
    games = math.ceil(min(size.games, _FIRST_LOOK / size.precision))
    while (width := width_after(games)) > size.precision and games < size.games:
        growth = max(_LEAST_GROWTH, min(_MOST_GROWTH**0.5, width / size.precision) ** 2)
        games = min(size.games, math.ceil(games * growth))
    return width
