"""The rounds and the verdict of a price list, with made-up scores in place of games."""

import numpy as np
import pytest
from scipy.special import expit

import experiments as ex
from experiments.core.statistics.intervals import Estimate
from experiments.curves.curve import Tally
from experiments.price_lists.iteration import PriceIteration
from experiments.price_lists.mixes import Mix, MixSpace
from experiments.price_lists.record import CasePrice, Gap, MixScore
from experiments.price_lists.rounding import ANCHOR, unit_price
from experiments.price_lists.selection import select
from experiments.price_lists.verdict import verdict_of
from tests.cases import BRAWL, case

UNITS = ["heavy-tank", "gev", "missile-tank"]


class MadeUpPlayer:
    """Scores a mix by its worth, less a part of its cost for the VP that it gives away."""

    def __init__(self, search, worth):
        self.search, self.worth, self.rng = search, worth, np.random.default_rng(0)

    def even_scale(self, space, games, was_lopsided):
        return 1.0

    def tallies(self, buyer, mixes, games):
        tallies = []
        for counts, _ in mixes:
            cost = sum(n * self.search.prices[unit] for unit, n in counts.items())
            worth = sum(self.worth[unit](n) for unit, n in counts.items())
            wins = self.rng.binomial(games, expit((1.5 * worth - 0.5 * cost - 48) / 12))
            tallies.append(Tally(games, wins, wins))
        return tallies


@pytest.fixture
def searched(monkeypatch):
    def search(gev, missile, *settings, anchor="heavy-tank"):
        selection = select(
            [case("sides.left.budget.armor=8", *settings, name=BRAWL)], None, UNITS, anchor
        )
        monkeypatch.setattr(MixSpace, "_mix", lambda self, counts: Mix(counts, None))
        found = PriceIteration(selection)
        player = MadeUpPlayer(found, dict(zip(UNITS, [lambda n: 6 * n, gev, missile], strict=True)))
        for _ in range(6):
            found.play(player, 8000, 0)
            found.step(may_drop=True)
        return found

    return search


def test_planted_prices_are_forgotten_though_a_price_changes_a_units_worth(searched):
    search = searched(lambda n: 5 * n, lambda n: 8 * n, "units.gev.vp=2.5", "units.MSL.vp=16")
    prices = search.estimator(2).final_prices()
    assert [prices[unit].value for unit in UNITS] == pytest.approx([6, 5, 8], rel=0.03)
    assert search.estimator(2).support == []


def test_a_unit_that_does_nothing_leaves_the_mixes_at_its_listed_price(searched):
    search = searched(lambda n: 0, lambda n: 8 * n)
    assert list(search.worthless) == ["gev"]
    assert search.prices["gev"] == 6
    assert search.prices["missile-tank"] == pytest.approx(8, rel=0.05)


def test_a_unit_that_helps_only_in_small_numbers_is_priced_by_those(searched):
    estimator = searched(lambda n: 6 * min(n, 3), lambda n: 6 * n).estimator(2)
    assert estimator.support == ["gev"]
    assert estimator.final_prices()["gev"].value == pytest.approx(6, rel=0.1)


def test_an_anchor_that_does_nothing_is_refused(searched):
    with pytest.raises(ex.InputError, match="--anchor: gev adds little or nothing"):
        searched(lambda n: 0, lambda n: 6 * n, anchor="gev")


AGREEING = [CasePrice(case=name, unit="gev", vp=5, low=4.5, high=5.5) for name in "ab"]
DISAGREEING = [AGREEING[0], CasePrice(case="b", unit="gev", vp=8, low=7, high=9)]


@pytest.mark.parametrize(
    ("best", "worst", "by_case", "lack_of_fit", "words"),
    [
        (0.52, 0.48, AGREEING, 0, "no mix that was tried clearly beats another"),
        (0.55, 0.45, AGREEING, 0, "cannot tell whether all mixes are within 10 points"),
        (0.02, 0.01, AGREEING, 0, "unproven, since a is lopsided"),
        (0.7, 0.3, AGREEING, 0, "The cause may be rounding"),
        (0.7, 0.3, AGREEING, 0.1, "can even them all, because what a unit is worth depends on"),
        (0.7, 0.3, DISAGREEING, 0, "the cases disagree, as gev is worth 8.0 VP in b and 5.0 in a"),
    ],
)
def test_the_verdict_claims_only_what_the_check_shows(best, worst, by_case, lack_of_fit, words):
    ends = [MixScore(counts={"gev": 1}, score=score, games=1000) for score in (best, worst)]
    lead = best - worst
    figures = {"gap": lead, "low": lead - 0.03, "high": lead + 0.03, "scale": 1, "spread": 0}
    gap = Gap(
        case="a", side="left", prices="rounded", best=ends[0], worst=ends[1], mixes=ends, **figures
    )
    prices = [
        unit_price("tank", 6, Estimate(6, 6, 6), ANCHOR),
        unit_price("gev", 6, Estimate(5, 4.8, 5.2)),
    ]
    assert words in " ".join(verdict_of(prices, [gap], by_case, lack_of_fit, {"a": 0.5}))
    before = gap.model_copy(update={"prices": "listed", "gap": 0.2, "high": 0.25})
    sentences = verdict_of(prices, [before, gap], by_case, lack_of_fit, {"a": 0.5})
    assert ("listed prices do clearly better" in sentences[-1]) == (lead > 0.3)
