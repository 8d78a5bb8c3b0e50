"""Curves whose roots are known, played by the search of `balance` and of `price`.

`python -m tests.experiments.made_up_curves REPEATS` prints the coverage in
docs/reference/statistics.md.
"""

import math
import sys
from collections.abc import Callable, Mapping

import numpy as np

from experiments.core.arguments.precision import Size
from experiments.core.arguments.vary import evenly
from experiments.curves.crossings import crossings
from experiments.curves.curve import Curve, Tally
from experiments.curves.root_finding import LEAST_GAMES, USUAL_GAMES, find_roots
from experiments.pricing.result import PriceEstimate

Chance = Callable[[float], float]

# The score less the target, by the distance past the root.
SHAPES: dict[str, Chance] = {
    "steep": lambda d: 1 / (1 + math.exp(2 * d)) - 0.5,
    "slope": lambda d: -0.06 * d,
    "gentle": lambda d: -0.01 * d,
    "corner": lambda d: -0.02 * d if d < 0 else -0.12 * d,
    "large step": lambda d: 0.3 if d < 0 else -0.3,
    "small step": lambda d: -0.04 * d + (0.015 if d < 0 else -0.015),
    "stairs": lambda d: -0.06 * (math.floor(d) + 0.3),
    "corner with a step": lambda d: -0.03 * d if d <= 0 else -0.09 * d - 0.03,
    "plateau with a step": lambda d: 0.005 if d < 0 else -0.2,
    "hump": lambda d: 0.2 - 0.008 * (d + 5) ** 2,
    "low hump": lambda d: 0.008 - 0.008 * (d + 1) ** 2,
    "narrow peak": lambda d: 0.03 - 0.1 * abs(d + 0.3),
    "flat": lambda d: 0.0,
}
PRICES = [0, 3, 6, 9, 12, 18, 24]


class Dice:
    def __init__(self, chance: Chance, seed: int, target: float = 0.5) -> None:
        self.chance, self.target, self.rng = chance, target, np.random.default_rng(seed)
        self.fill = Tally()

    def _tally(self, chance: float, games: int) -> Tally:
        wins = float(self.rng.binomial(games, min(0.99, max(0.01, chance))))
        return Tally(games, wins, wins)

    def measure(self, plan: Mapping[float, int]) -> dict[float, Tally]:
        return {value: self._tally(self.chance(value), games) for value, games in plan.items()}

    def reference(self, games: int) -> Tally:
        self.fill += self._tally(self.target, max(0, games - self.fill.games))
        return self.fill


def balanced(
    chance: Chance,
    seed: int,
    games: int,
    precision: float | None = None,
    whole: bool = False,
    target: float = 0.5,
) -> Curve:
    """The curve of a `balance` from 4 to 20, which keeps a fifth of `games` for legal choices."""
    curve, size = Curve(target, whole=whole), Size(int(0.8 * games), precision)
    find_roots(curve, evenly(4, 20, 11, whole), Dice(chance, seed).measure, size)
    return curve


def quote_of(curve: Curve, listed_vp: float = 6) -> PriceEstimate:
    terms = {"case": "c", "side": "s", "unit": "jet", "count": 1, "fill": [], "evened": False}
    return PriceEstimate(curve=curve, listed_vp=listed_vp, formula=None, formula_vp=None, **terms)


def priced(chance: Chance, seed: int, games: int) -> Curve:
    """The curve of a `price` against a `fill` that scores a half."""
    curve, dice = Curve(0.5), Dice(chance, seed)
    find_roots(curve, PRICES, dice.measure, Size(int(0.6 * games)), dice.reference)
    return curve


def coverage(command: str, shape: str, games: int, repeats: int, **options) -> tuple[float, float]:
    """The share of intervals that hold a root drawn at random, and their median width."""
    widths, target = [], options.get("target", 0.5)
    for seed in range(repeats):
        root = np.random.default_rng([seed, 1]).uniform(4, 9) + 6 * (command == "balance")

        def chance(value: float, root: float = root) -> float:
            return target + SHAPES[shape](value - root)

        if command == "balance":
            spans = [found[1:3] for found in crossings(balanced(chance, seed, games, **options))]
        else:
            _, low, high = quote_of(priced(chance, seed, games)).worth
            spans = [(low, PRICES[-1] if high is None else high)]
        widths += [high - low for low, high in spans if low <= root <= high][:1]
    return len(widths) / repeats, float(np.median(widths))


if __name__ == "__main__":
    for command in ("balance", "price"):
        for shape in SHAPES:
            sizes = LEAST_GAMES, 300, 3000, USUAL_GAMES
            found = (coverage(command, shape, games, int(sys.argv[1])) for games in sizes)
            print(f"{command:8}{shape:20}", *(f"{c:8.1%} ({w:5.2f})" for c, w in found), flush=True)
