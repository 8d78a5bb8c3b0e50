"""Moves a list of prices, round by round, to the one that the games at those prices give back."""

import numpy as np

from experiments.core.statistics.intervals import Estimate
from experiments.price_lists.estimation import Estimator, Round, Sample
from experiments.price_lists.fit import Fit
from experiments.price_lists.mixes import MixSpace
from experiments.price_lists.playing import MixPlayer, seated_evenly
from experiments.price_lists.repricing import fault_at
from experiments.price_lists.selection import Selection
from policies.learner.trained import PRACTICES
from simcore.messages.errors import InputError

_GAMES_PER_MIX = 64  # More mixes would narrow the intervals, but each takes time to set up.
_MIXES_PER_FIGURE = 4  # that a round aims for, however few its games
# A dearer unit also gives more VP away, so a whole step would overshoot.
_DAMPING = 0.7
_MOST_STEP = 2  # times the price, up or down
# A unit that does not clearly help gets no cheaper than this share of the cheapest that does.
_FLOOR = 1 / 4
_NEARLY = 1.25  # times a cheap price; one up to this also counts as cheap
_POOR_ANCHOR = 1 / 4  # of what other units add to the score for each VP


def figures_in(selection: Selection) -> int:
    """The figures that a round must find, if each buyer were fitted alone."""
    return sum(len(buyer.pools) + 2 for buyer in selection.buyers)


def _is_worthless(price: float, estimate: Estimate, cheap: float) -> bool:
    """Whether a unit that is already cheap may be worth nothing, and seems far too dear even so.

    Mixes with many of such a unit are weak forces, in which the others have another worth. So it
    is better dropped at once than tried at ever lower prices.
    """
    is_too_dear = estimate.value < price / _MOST_STEP
    return price <= _NEARLY * cheap and is_too_dear and estimate.low <= 0 and estimate.high <= cheap


class PriceIteration:
    """The search for a price list.

    Attributes:
        prices: The list for the next round.
        units: The units that are still in the mixes.
        worthless: The last estimate of each unit that was dropped from them.
    """

    def __init__(self, selection: Selection) -> None:
        self.selection = selection
        self.prices = dict(selection.listed)
        self.units = list(selection.listed)
        self.worthless: dict[str, Estimate] = {}
        self.rounds: list[Round] = []
        self._support: list[str] = []

    def spaces(self) -> list[MixSpace]:
        """Each buyer's mixes at the present prices."""
        return [MixSpace(buyer, self.prices, self.units) for buyer in self.selection.buyers]

    def lopsided(self) -> list[bool]:
        """For each buyer, whether its funds were scaled in either of the last two rounds."""
        places = range(len(self.selection.buyers))
        return [any(each.scales[place] != 1 for each in self.rounds[-2:]) for place in places]

    def play(self, player: MixPlayer, games: int, evening_games: int) -> None:
        """Play a round of at most `games` games, and `evening_games` more to even its cases."""
        spaces = self.spaces()
        aim = games // (_MIXES_PER_FIGURE * figures_in(self.selection))
        each = seated_evenly(min(_GAMES_PER_MIX, max(aim, min(PRACTICES, 4 * aim))))
        scales = [
            player.even_scale(space, evening_games // len(spaces), was_lopsided)
            for space, was_lopsided in zip(spaces, self.lopsided(), strict=True)
        ]
        samples = []
        for number, (space, scale) in enumerate(zip(spaces, scales, strict=True)):
            mixes = space.varied(games // each // len(spaces), scale, player.rng)
            if not mixes:
                cause = f"no mix of these units is legal at the prices tried: {space.fault}"
                raise InputError(cause, source=space.buyer.label)
            tallies = player.tallies(space.buyer, mixes, each)
            samples += [Sample(number, m.counts, t) for m, t in zip(mixes, tallies, strict=True)]
        self.rounds.append(Round(dict(self.prices), scales, samples))

    def estimator(self, rounds: int) -> Estimator:
        """The estimator for the last so many rounds."""
        return Estimator(self.selection, self.units, self.rounds[-rounds:], self._support)

    def _check_anchor(self, fit: Fit) -> None:
        """Refuse an anchor that does next to nothing for its price, where other units help."""
        slopes = {unit: fit.slope(place) for place, unit in enumerate(self.units)}
        anchor = slopes.pop(self.selection.anchor)
        if not (lows := [slope.low for slope in slopes.values()]):
            return
        # An anchor that clearly helps is not refused because one other unit is far too cheap.
        others = np.median(lows) if anchor.low > 0 else max(lows)
        if others > 0 and anchor.high < _POOR_ANCHOR * others:
            best = max(slopes, key=lambda unit: slopes[unit].low)
            cause = (
                f"{self.selection.anchor} adds little or nothing to the score at its price, so it "
                f"cannot measure the others; name a unit that does, such as {best}"
            )
            raise InputError(cause, source="--anchor")

    def _next_price(self, unit: str, estimate: Estimate, floor: float) -> float:
        price = self.prices[unit]
        least = price / _MOST_STEP
        if estimate.low <= 0:
            least = max(least, min(price, floor))
        payable = max(
            buyer.funds[buyer.pools[unit]] / buyer.rates[unit]
            for buyer in self.selection.buyers
            if unit in buyer.pools
        )
        wanted = price + _DAMPING * (estimate.value - price)
        return float(f"{min(max(wanted, least), price * _MOST_STEP, payable):.4g}")

    def _move_to(self, wanted: dict[str, float]) -> None:
        """Take the new prices, but for any at which some case could not be played."""

        def is_playable(prices: dict[str, float]) -> bool:
            return not any(fault_at(case, prices) for case in self.selection.cases)

        if is_playable(self.prices | wanted):
            self.prices = self.prices | wanted
            return
        for unit, price in wanted.items():
            if is_playable(self.prices | {unit: price}):
                self.prices = self.prices | {unit: price}

    def step(self, may_drop: bool) -> None:
        """Move the prices towards what the last round gives.

        With `may_drop`, a unit that is worth nothing leaves the mixes, and has its listed price.
        """
        estimator = self.estimator(1)
        self._support = estimator.support
        fit = estimator.fit()
        self._check_anchor(fit)
        wanted = {}
        estimates = estimator.prices(fit)
        cheapest = min((own.value for own in estimates.values() if own.low > 0), default=0.0)
        for unit, estimate in estimates.items():
            cheap = min(cheapest, self.selection.listed[unit])
            if may_drop and _is_worthless(self.prices[unit], estimate, cheap):
                self.units.remove(unit)
                self.worthless[unit] = estimate
                wanted[unit] = self.selection.listed[unit]
            elif unit != self.selection.anchor:
                wanted[unit] = self._next_price(unit, estimate, _FLOOR * cheap)
        self._move_to(wanted)
