"""The estimator of a price list, against a made-up truth."""

import numpy as np
import pytest
from scipy.special import expit

from experiments.core.statistics.intervals import Estimate
from experiments.core.statistics.practices import Seat, effects_of
from experiments.curves.curve import Tally
from experiments.price_lists.fit import Fit, Observation
from experiments.price_lists.rounding import rounded, unit_price

RATIOS = np.array([1, 0.8, 1.3])
PRACTICES = 8
GAMES = 32


def observations(rng, mixes, *, teamwork=0.0, practice=0.0, ratios=RATIOS, buyer=0, scale=6):
    """Mixes whose logit is linear, but for a reward for mixing and each practice's own slopes."""
    slopes = ratios + practice * rng.normal(size=(PRACTICES, len(ratios)))
    found = []
    for _ in range(mixes):
        shares = rng.dirichlet(np.ones(len(ratios)))
        amounts = shares * rng.uniform(0.8, 1.25)
        logits = scale * (slopes @ amounts - 1) - teamwork * (shares @ shares - 0.5)
        wins = 1.0 * (rng.random(GAMES) < np.resize(expit(logits), GAMES))
        effects = effects_of(wins, [Seat(0, PRACTICES)] if practice else [])
        sums = tuple(tuple(GAMES * own) for own in effects)
        found.append(Observation(buyer, 0, amounts, Tally(GAMES, wins.sum(), wins.sum(), 0, sums)))
    return found


@pytest.mark.parametrize("truth", [{}, {"teamwork": 4}, {"practice": 0.15}])
def test_the_intervals_hold_the_true_ratios_and_are_not_vast(truth):
    rng = np.random.default_rng(0)
    # With teamwork the model is wrong, and the truth is the fit of endless mixes.
    wanted = RATIOS
    if "teamwork" in truth:
        wanted = [ratio.value for ratio in Fit(observations(rng, 3000, **truth)).ratios(0)]
    found = [Fit(observations(rng, 80, **truth)).ratios(0) for _ in range(60)]
    held = [own[unit].low <= wanted[unit] <= own[unit].high for own in found for unit in (1, 2)]
    assert np.mean(held) >= 0.92
    ideal_width = 2 * 1.96 * np.std([own[2].value for own in found])
    assert np.median([own[2].width for own in found]) < 1.6 * ideal_width


def test_buyers_with_unlike_scales_and_units_share_one_list():
    rng = np.random.default_rng(1)
    steep = observations(rng, 200, ratios=RATIOS[:2], scale=10)
    gentle = observations(rng, 200, ratios=RATIOS[1:], buyer=1, scale=4)
    padded = [each._replace(amounts=np.append(each.amounts, 0)) for each in steep]
    padded += [each._replace(amounts=np.append(0, each.amounts)) for each in gentle]
    assert [ratio.value for ratio in Fit(padded).ratios(0)] == pytest.approx(RATIOS, rel=0.07)


def test_lack_of_fit_is_told_from_the_dice():
    rng = np.random.default_rng(2)
    assert Fit(observations(rng, 300)).lack_of_fit == 0
    assert Fit(observations(rng, 300, teamwork=4)).lack_of_fit > 0.05


def test_an_anchor_that_does_nothing_gives_no_ratios():
    fit = Fit(observations(np.random.default_rng(3), 100, ratios=np.array([0, 1.5, 1.5])))
    assert fit.ratios(0) is None
    assert fit.ratios(1) is not None


def test_a_unit_that_was_never_bought_could_be_worth_anything():
    seen = observations(np.random.default_rng(4), 100)
    fit = Fit([each._replace(amounts=np.append(each.amounts, 0)) for each in seen])
    assert fit.ratios(0)[3].width > 10


@pytest.mark.parametrize(
    ("vp", "printed"), [(5.8, 6), (5.4, 5.5), (2.72, 2.7), (0.33, 0.33), (0.001, 0.01), (103, 105)]
)
def test_a_price_is_rounded_by_no_more_than_a_twentieth(vp, printed):
    assert rounded(vp) == printed


@pytest.mark.parametrize(
    ("figures", "standing", "printed"),
    [
        ((6.2, 6.1, 6.3), "about right", 6),
        ((8, 7, 9), "too cheap", 8),
        ((4, 3, 5), "too dear", 4),
        ((7, 5, 9), "not clearly wrong", 7),
        ((1, -1, 3), "not settled", 6),
    ],
)
def test_the_standing_of_a_listed_price(figures, standing, printed):
    line = unit_price("tank", 6, Estimate(*figures))
    assert (line.standing, line.rounded_vp) == (standing, printed)
