"""`price`, on real games."""

import json
import math

import numpy as np
import pytest

import experiments as ex
from experiments.core.arguments.purchases import purchase_of
from experiments.curves.curve import Curve, Tally
from experiments.pricing.formulas import formula_price
from experiments.pricing.offers import Offer
from simcore.core.programs import levels_of
from simcore.ogre.scenario.units import resolve_units
from tests.cases import BRAWL, DUEL, case
from tests.experiments import made_up_curves

COPY = {"units.copy.based_on": "heavy-tank"}
BIG = {f"sides.{side}.budget.armor": 8 for side in ("left", "right")}


def test_a_copy_of_the_heavy_tank_costs_the_same():
    found = ex.price(BRAWL, side="left", unit="copy", set=COPY | BIG)
    assert found.vp == pytest.approx(6, abs=0.3)
    assert found.low <= 6 <= found.high < found.low + 1
    assert "it is about right; the Cobb formula gives 5.99" in found.verdict


def test_a_tougher_copy_costs_more(ogresim):
    options = "--set units.copy.based_on=heavy-tank --set units.copy.defense=5 --unit copy"
    found = json.loads(ogresim("price", BRAWL, *options.split(), "--games", 6000, "--json")[1])
    assert found["listed_vp"] == 6 < found["low"] < found["vp"] < found["high"]
    assert (found["standing"], found["count"], found["side"]) == ("a bargain", 1, "left")


def test_a_unit_that_can_do_nothing_is_worth_nothing():
    lump = COPY | {f"units.copy.{figure}": 0 for figure in ("attack", "range", "move")}
    lump |= {"units.copy.defense": 0}
    found = ex.price(BRAWL, unit="copy", set=lump, games=12_000)
    assert found.low == 0
    assert found.high < 2
    assert "copy is worth nothing here" in found.verdict


def test_equipment_that_nobody_can_use_may_be_worth_nothing_and_a_note_says_why():
    both = {f"sides.{side}.budget.infantry": 4 for side in ("left", "right")}
    both |= {f"sides.{side}.fill.infantry": 1 for side in ("left", "right")}
    found = ex.price(BRAWL, unit="reload-pack", set=both, games=4000)
    assert found.prices["count"].tolist() == [1]
    assert "may be worth nothing here" in found.verdict
    assert "The left bought reload-pack and never used it: no game reloaded from it." in found.notes


def test_a_lopsided_case_is_first_evened_by_the_opponents_budget():
    found = ex.price(BRAWL, unit="copy", set=COPY | {"sides.right.budget.armor": 12}, games=8000)
    assert found.cases[0].record.forces["right"] == {"heavy-tank": 4}
    assert any("evened with the right's armor budget 4 in place of 12" in n for n in found.notes)
    assert found.verdict.startswith("Being lopsided")
    assert found.vp == pytest.approx(6, abs=1)


@pytest.mark.parametrize("seed", range(4))
def test_an_even_case_is_left_alone_however_few_the_games(seed):
    found = ex.price(BRAWL, unit="copy", set=COPY, games=100, seed=seed)
    assert not found.prices["evened"].any()


def test_a_copy_is_not_mispriced_in_few_games_of_skirmish():
    others = "missile-tank", "light-tank", "gev"
    heavy = {f"sides.{side}.fill.{unit}": 0 for side in ("west", "east") for unit in others}
    found = ex.price("skirmish", unit="copy", set=COPY | heavy, games=300, seed=1)
    assert found.low <= 6 <= (found.high or math.inf)
    assert "overpriced" not in found.verdict


def test_the_interval_of_a_copy_holds_its_price_in_few_games():
    found = [ex.price(BRAWL, unit="copy", set=COPY, games=300, seed=seed) for seed in range(10)]
    assert sum(own.low <= 6 <= (own.high or math.inf) for own in found) >= 9
    assert any(own.high for own in found)


def quote_of(scores, games):
    points = {vp: Tally(games, games * score, games * score) for vp, score in scores.items()}
    return made_up_curves.quote_of(Curve(0.5, points=points))


@pytest.mark.parametrize(
    ("low", "high", "standing"),
    [
        (6.1, 6.2, "about right"),
        (5.8, 5.9, "about right"),
        (6.1, 8, "cheap, but perhaps not by much"),
        (4, 5.9, "dear, but perhaps not by much"),
        (7, 8, "a bargain"),
        (4, 5, "overpriced"),
        (4, 8, "not clearly wrong"),
    ],
)
def test_a_price_is_wrong_only_by_a_gap_that_is_worth_mending(low, high, standing):
    quote = quote_of({0: 0.9, low: 0.6, high: 0.4, 24: 0.1}, 10_000)
    assert (quote.worth[1:], quote.standing(1)) == ((low, high), standing)


def test_a_verdict_among_many_needs_more_evidence():
    quote = quote_of({0: 0.9, 7: 0.514, 8: 0.4, 24: 0.1}, 10_000)
    assert (quote.standing(1), quote.standing(20)) == ("a bargain", "not settled by so few games")


def test_a_unit_that_helps_at_some_price_is_not_called_worthless_for_a_dip_below_it():
    quote = quote_of({0: 0.43, 2: 0.35, 3: 0.6, 4: 0.52, 6: 0.48, 12: 0.2}, 10_000)
    assert quote.worth.vp == pytest.approx(5)
    assert 4 <= quote.worth.low < quote.worth.high <= 6
    assert "lowers the score at 2 VP, but raises it at 4" in quote.notes()[0]


@pytest.mark.parametrize(("games", "cause"), [(20, "too few"), (5000, "the score ignores it")])
def test_a_flat_curve_gives_no_price_and_says_why(games, cause):
    quote = quote_of({0: 0.505, 6: 0.5, 12: 0.495}, games)
    assert quote.worth.vp is None
    assert cause in quote.sentence(1)


def test_a_list_is_priced_in_each_case():
    big = ex.Case(BRAWL, set=BIG, label="big")
    found = ex.price(BRAWL, big, unit="light-tank,superheavy", games=1500)
    assert found.prices["count"].tolist() == [2, 1, 4, 1]
    assert found.prices["listed_vp"].tolist() == [3, 12, 3, 12]
    assert found.prices.loc[("big", "superheavy"), "vp"] > found.prices["vp"].iloc[2]
    assert any("judging 4 prices at once" in note for note in found.notes)


def test_the_price_on_offer_counts_in_kill_scoring_and_spares_the_enemys_units():
    offered = Offer(case(name=BRAWL), "left", "heavy-tank", 2).at(9)
    assert purchase_of(offered, "left").counts == {"priced-heavy-tank": 2, "heavy-tank": 1}
    assert purchase_of(offered, "right").counts == {"heavy-tank": 4}
    read = {step.column for code in offered.levels for step in code if step.column}
    losses = {name: np.zeros(2, int) for name in read}
    losses["left.lost.priced-heavy-tank"] += 2
    losses["right.lost.heavy-tank"] += [2, 3]
    names = [offered.scenario.victory[number].name for number in levels_of(offered, losses, 2)]
    assert names == ["right", "draw"]


@pytest.mark.parametrize(
    ("unit", "vp"),
    [
        *{"heavy-tank": 5.99, "missile-tank": 5.67, "gev": 6, "light-tank": 3}.items(),
        *{"gev-pc": 3.87, "mark-v": 150, "mark-iii": None, "infantry": None}.items(),
        *[("mark-vii", 45 * 6), ("titan", 44 * 6), ("fat-man", 69 * 6), ("little-boy", 40 * 6)],
        *[("gunship", None), ("heavy-missile-tank-gun", None)],
    ],
)
def test_the_formulas_give_their_published_figures_and_no_others(unit, vp):
    opinion = formula_price(resolve_units({})[unit])
    assert (opinion and round(opinion.vp, 2)) == vp


def test_a_side_with_no_fill_has_nothing_to_weigh_a_unit_against():
    with pytest.raises(ex.InputError, match="no armor budget with a `fill`"):
        ex.price(DUEL, side="left", unit="gev")


def test_a_unit_whose_price_a_switch_sets_is_priced_against_that():
    found = ex.price(BRAWL, unit="gev-pc", set={"rules.gev_pc_price": "old"}, games=100)
    assert found.prices["listed_vp"].tolist() == [3]
    assert not any("nothing in the case comes under it" in note for note in found.notes)


def test_one_note_names_every_provisional_unit_that_is_priced():
    found = ex.price(BRAWL, unit=["light-howitzer", "gev", "observation-post-gamma"], games=100)
    provisional = [note for note in found.notes if "provisional" in note]
    assert provisional == [
        "The figures of light-howitzer and observation-post-gamma are provisional."
    ]


@pytest.mark.parametrize("armor", [4, 12])
@pytest.mark.parametrize("games", [100, 300, 2000])
def test_no_more_games_are_played_than_were_asked_for(games, armor):
    settings = COPY | {"sides.right.budget.armor": armor}
    found = ex.price(BRAWL, unit="copy", set=settings, games=games)
    assert games / 2 < found.manifest.games <= games
