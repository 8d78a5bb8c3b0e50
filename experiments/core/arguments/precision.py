"""How many games to play: a fixed number, or as many as make an interval narrow enough."""

import math
import numbers
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from experiments.core.arguments.cases import MAX_GAMES, whole_number
from experiments.core.statistics.practices import Width
from policies.learner.trained import MOST_PRACTICES, PRACTICES
from simcore.messages.errors import InputError

MOST_GAMES = 1_000_000  # for `--precision`, unless `--games` says otherwise
_FIRST_LOOK = 10  # over the precision: by then even a rare result has had its chance to show
_LEAST_GROWTH, _MOST_GROWTH = 1.02, 8
_FOR_PRACTICE = 0.8  # of the precision. If practice takes more, the games needed are vast.
_CLEARLY_LARGER = 3  # times the dice's width. Below that, the practices may differ by the dice.


@dataclass(frozen=True)
class Size:
    """How many games a command is to play."""

    games: int  # with a `precision`, the most to play
    precision: float | None = None  # the widest interval that will do, from end to end

    def options(self) -> dict[str, float | None]:
        """The options that give this size."""
        is_implied = self.precision is not None and self.games == MOST_GAMES
        return {"games": None if is_implied else self.games, "precision": self.precision}

    def _is_held_by_practice(self, width: Width) -> bool:
        assert self.precision is not None
        return width.whole > self.precision and width.practice > _FOR_PRACTICE * self.precision

    def to_narrow(self, width: Width) -> float:
        """The width that more games are to bring down to the precision.

        Where practice is the larger doubt, they need only make the dice's part small beside it.
        """
        if self.precision is None or not self._is_held_by_practice(width):
            return width.whole
        return width.dice * max(1.0, _CLEARLY_LARGER * self.precision / width.whole)

    def practices_needed(self, widths: Sequence[Width]) -> int:
        """About how many practices would meet the precision; 0 if games are what is lacking."""
        if self.precision is None or any(self.to_narrow(w) > self.precision for w in widths):
            return 0
        needed = 0
        for width in filter(self._is_held_by_practice, widths):
            needed = max(needed, 2 * width.practices)
            while width.with_practices(needed) > _FOR_PRACTICE * self.precision:
                needed *= 2
        return needed

    def missed(self, widths: Sequence[Width], is_shipped: bool = False) -> list[str]:
        """A note that says why, if some interval is wider than the precision."""
        widest = max((width.whole for width in widths), default=0.0)
        if self.precision is None or widest <= self.precision:
            return []
        short = f"an interval {widest:.3g} wide, short of --precision {self.precision:g}"
        if needed := self.practices_needed(widths):
            most = f"`learner` does at most {MOST_PRACTICES}"
            remedy = "A longer --practice may bring them closer."
            if is_shipped:
                most = f"the players that ship with the case have {PRACTICES}"
                remedy = f"With --practice N, new players do up to {MOST_PRACTICES}."
            return [
                f"Play stopped with {short}. More games cannot help, since the practices disagree. "
                f"It would take about {needed:,} of them, and {most}. {remedy}"
            ]
        return [
            f"Play stopped at the cap of {self.games:,} games with {short}; "
            "a larger --games allows more."
        ]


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
