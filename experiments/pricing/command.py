"""The `price` command: it makes an offer of each unit, and plays it at a range of prices."""

import dataclasses
import functools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Unpack

from experiments.core.arguments.cases import (
    CaseLike,
    Policies,
    labelled,
    names_in,
    open_cases,
    seat_players,
)
from experiments.core.arguments.precision import Size, size_of
from experiments.core.arguments.purchases import (
    Purse,
    buyers_in,
    has_fill,
    pick_buyer,
    side_of_buyer,
)
from experiments.core.commands.request import PlayOptions, Request, with_options
from experiments.core.play.session import Session, Trial
from experiments.core.play.study_practice import StudyPractice, check_practice_options
from experiments.core.results.notes import DICE_ONLY, case_notes, merged, unused_equipment
from experiments.core.results.run import Run
from experiments.core.statistics.practices import Width
from experiments.curves.crossings import widest
from experiments.curves.curve import Curve, Tally
from experiments.curves.objective import ScoreEstimator
from experiments.curves.root_finding import LEAST_GAMES, USUAL_GAMES
from experiments.price_lists.command import price_list
from experiments.price_lists.result import PriceList
from experiments.price_lists.selection import usual_units
from experiments.pricing.formulas import formula_price
from experiments.pricing.offers import Offer, units_in
from experiments.pricing.rebalance import ENOUGH_GAMES, Rebalanced, nearby_cases, rebalance
from experiments.pricing.result import PriceEstimate, Pricing, PricingRecord
from simcore.core.case import Case
from simcore.core.engine import Player
from simcore.messages.errors import InputError
from simcore.scenario.files.names import matched

# Shares of the games for one price. Most of the rest measure the `fill` that it is weighed against.
_FOR_CURVE, _FOR_EVENING, _FOR_SAMPLE_RUNS = 0.6, 0.06, 0.03
_WITH_FILL = 1.5  # times a curve's games: those and the games of its `fill`
_MOST_FOR_EVENING = 0.25  # of all a case's games, where its usual share is too few
_PRACTISED_PRICES = (0.5, 1, 2)  # times the listed price


def _buyer(case: Case, names: list[str]) -> str:
    """The named buyer that this case has; by default its first with a `fill`."""
    named = [name for name in names if name in buyers_in(case)]
    if named[1:]:
        raise InputError(f"{case.label} has both {named[0]} and {named[1]}", source="--side")
    return pick_buyer(case, next(iter(named or names), None), has_fill, "--side")


@dataclass
class _CasePricer:
    """Works out the prices of one case."""

    session: Session
    case: Case
    buyer: str
    players: list[Player]
    count: int | None
    offers: list[Offer] = field(default_factory=list)
    refusals: list[InputError] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    runs: list[Run] = field(default_factory=list)
    widths: list[Width] = field(default_factory=list)
    _fills: dict[Purse, Tally] = field(default_factory=dict)
    _evening_games: int = 0  # played so far, before and after any practice

    @property
    def side(self) -> str:
        return side_of_buyer(self.buyer)

    def make_offers(self, names: Sequence[str]) -> None:
        self.offers = []
        for name in names:
            try:
                self.offers.append(Offer(self.case, self.buyer, name, self.count))
            except InputError as error:
                if error.source.startswith("--") and name not in self.case.units:
                    raise
                self.refusals.append(InputError(str(error), source=f"{name} is not priced"))

    def _fill(self, estimator: ScoreEstimator, purse: Purse, games: int) -> Tally:
        """The score with the `fill` alone. All the prices of one budget share its games."""
        held = self._fills.get(purse, Tally())
        if games > held.games:
            self._fills[purse] = held + estimator.tallies([(self.case, games - held.games)])[0]
        return self._fills[purse]

    def _quote(self, offer: Offer, own: Size, evened: bool) -> PriceEstimate:
        """One offer's price. Tracing replaces the curve's target by the score with the `fill`."""
        estimator, curve = (
            ScoreEstimator(self.session, self.players, self.side, [offer.purse]),
            Curve(target=0.5),
        )
        fill = functools.partial(self._fill, estimator, offer.purse)
        estimator.trace(curve, offer.at, offer.prices, own, fill)
        opinion = formula_price(offer.unit)
        quote = PriceEstimate(
            case=self.case.label,
            side=self.buyer,
            unit=offer.name,
            count=offer.count,
            fill=offer.fill,
            listed_vp=offer.unit.vp,
            formula=opinion and opinion.formula,
            formula_vp=opinion and opinion.vp,
            evened=evened,
            curve=curve,
        )
        self.notes += offer.notes() + quote.notes()
        self.widths.append(widest(curve)._replace(whole=quote.width))
        return quote

    def _even(self, size: Size) -> Rebalanced:
        """Even the case if it is lopsided, and make the offers again."""
        estimator = ScoreEstimator(self.session, self.players, self.side)
        least = min(ENOUGH_GAMES, _MOST_FOR_EVENING * size.games * len(self.offers))
        games = int(max(least, _FOR_EVENING * min(size.games, USUAL_GAMES)))
        before = self.session.played
        evened = rebalance(self.case, estimator, games)
        self._evening_games += self.session.played - before
        self.case = evened.case
        self.make_offers([offer.name for offer in self.offers])
        return evened

    def _copy(self, players: list[Player]) -> "_CasePricer":
        return dataclasses.replace(
            self, players=players, refusals=[*self.refusals], widths=[], _fills={}
        )

    def _cases_to_practise(self, size: Size) -> Iterator[Case]:
        """The case near where it is even before any practice, with and without each offer."""
        trial = self._copy(self.players)
        trial._even(size)
        self._evening_games = trial._evening_games
        yield from (trial.case, *nearby_cases(trial.case, self.side))
        for offer in trial.offers:
            prices = {min(offer.prices[-1], times * offer.scale) for times in _PRACTISED_PRICES}
            yield from map(offer.at, prices)

    def priced(self, size: Size) -> "tuple[_CasePricer, list[PriceEstimate]]":
        """The price of each offer after any practice, and a copy with the `runs` and `notes`."""
        practice = StudyPractice(self.session, self._cases_to_practise(size), self.players)

        def play() -> tuple[tuple[_CasePricer, list[PriceEstimate]], list[Width]]:
            pricer = self._copy(practice.seated(self.players))
            with self.session.working(f"Pricing {self.case.label}", size.games * len(self.offers)):
                return (pricer, pricer._quotes(size)), pricer.widths

        (pricer, quotes), missed = practice.to_precision(size, play)
        pricer.notes += missed
        return pricer, quotes

    def _quotes(self, size: Size) -> list[PriceEstimate]:
        """The price of each offer, found after the case has been evened.

        It also fills `runs` with short runs: one of the case alone, and one with each offer.
        """
        sample = int(_FOR_SAMPLE_RUNS * min(size.games, USUAL_GAMES))
        evened = self._even(size)
        self.notes = [evened.note] if evened.note else []
        left = size.games - sample - (self._evening_games + sample) / max(1, len(self.offers))
        own = Size(int(min(_FOR_CURVE * size.games, left / _WITH_FILL)), size.precision)
        quotes = [self._quote(offer, own, evened.changed) for offer in self.offers]
        cases = [self.case]
        for offer, quote in zip(self.offers, quotes, strict=True):
            price = min(offer.prices[-1], round(quote.worth.nearest, 1))
            label = f"{self.case.label} with {offer.count} {offer.name} at {price:g} VP"
            cases.append(labelled(offer.at(price), label))
        self.runs = self.session.runs([Trial(c, self.players, sample) for c in cases])
        self.notes += case_notes(self.case, [offer.name for offer in self.offers])
        for offer, case, run in zip(self.offers, cases[1:], self.runs[1:], strict=True):
            unused = unused_equipment(case, run._rows)
            self.notes += [note.replace(offer.bought_as, offer.name) for note in unused]
        self.notes += [f"{error}." for error in self.refusals]
        return quotes


def _pricers(
    session: Session, cases: list[Case], side: Any, unit: Any, count: int | None, policy: Policies
) -> list[_CasePricer]:
    """A pricer for each case, with its offers made."""
    buyers = {buyer for case in cases for buyer in buyers_in(case)}
    sides = [matched(name, buyers) for name in names_in("--side", side)]
    if not cases:
        raise InputError("give at least one case", source="price")
    for name in sides:
        if not any(name in buyers_in(case) for case in cases):
            _buyer(cases[0], [name])
    pricers = [
        _CasePricer(session, case, _buyer(case, sides), seat_players(case, policy), count)
        for case in cases
    ]
    for pricer in pricers:
        units = units_in(pricer.case, "--unit", unit)
        pricer.make_offers(units or usual_units(pricer.case, pricer.buyer))
        if not pricer.offers:
            cause = "the side buys nothing; name a --unit, or another --side"
            raise next(iter(pricer.refusals), InputError(cause, source=pricer.case.label))
    return pricers


def _check_mode(is_list: bool, anchor: object, count: object, precision: object) -> None:
    """Refuse an option that belongs to the other way of pricing."""
    if not isinstance(is_list, bool):
        cause = f"should be True or False, not {is_list!r}; name the units in `unit`"
        raise InputError(cause, source="list")
    if anchor is not None and not is_list:
        raise InputError("it needs --list", source="--anchor")
    if is_list and count is not None:
        raise InputError("--list buys mixes of every size, so leave it out", source="--count")
    if is_list and precision is not None:
        cause = "--list plays a fixed number of games; raise --games for narrower intervals"
        raise InputError(cause, source="--precision")


@with_options
def price(
    *cases: CaseLike,
    side: str | Sequence[str] | None = None,
    unit: str | Sequence[str] | None = None,
    count: int | None = None,
    list: bool = False,
    anchor: str | None = None,
    games: int | None = None,
    precision: float | None = None,
    **options: Unpack[PlayOptions],
) -> Pricing | PriceList:
    """Find the VP at which a unit does as well for a side as its `fill` would.

    With `list`, find one list of prices under which the side's mixes of the units score alike.

    Args:
        cases: One or more, each as `run` takes one.
        side: Who buys the unit: a side, or "SIDE.DETACHMENT". Where the cases name their sides
            differently, a list with a name for each.
        unit: The unit to price, or a list; by default all that the side buys.
        count: How many it buys; by default about a quarter of its budget's worth.
        list: Whether to price all the units together over all the cases, as a `PriceList`.
        anchor: With `list`, the unit that keeps its price. By default it is the first unit of the
            budget that pays for the most units.
        games: How many to play for one price; 60,000 by default. With `precision`, the most.
            With `list`, how many to play in all; 200,000 by default.
        precision: Play until the price's interval is this narrow, in VP.
    """
    _check_mode(list, anchor, count, precision)
    with Request("price", options) as request:
        if list:
            return price_list(request, cases, side, unit, anchor, games)
        opened, session = open_cases(cases, request.set, request.unset), request.session
        pricers = _pricers(session, opened, side, unit, count, request.policy)
        size = size_of(games, precision, USUAL_GAMES, LEAST_GAMES, math.inf)
        check_practice_options(session, (player for each in pricers for player in each.players))
        request.claim()
        priced = [pricer.priced(size) for pricer in pricers]
        pricers = [pricer for pricer, _ in priced]
        quotes = [quote for _, own in priced for quote in own]
        findings = PricingRecord(quotes=[quote.settled(len(quotes)) for quote in quotes])
        asked = request.provenance(*cases, side=side, unit=unit, count=count, **size.options())
        notes = merged({pricer.case.label: pricer.notes for pricer in pricers})
        if len(quotes) > 1:
            notes.append(f"The verdicts allow for judging {len(quotes)} prices at once.")
        notes.append(DICE_ONLY)
        label = ", ".join(pricer.case.label for pricer in pricers)
        runs = [run for pricer in pricers for run in pricer.runs]
        return request.conclude(Pricing, asked, label, runs, findings, notes, session.played)
