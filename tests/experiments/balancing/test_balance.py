"""`balance`, on real games."""

import json

import pytest

import experiments as ex
from experiments.core.arguments.purchases import purchase_of, with_leftovers_spent
from tests.cases import BRAWL, DUEL, ERRANDS, case

ARMOR = "sides.right.budget.armor"


@pytest.fixture(scope="module")
def even():
    return ex.balance(BRAWL, vary={ARMOR: (1, 8)}, games=12_000)


def test_a_symmetric_case_is_even_at_equal_budgets(even):
    assert even.low <= 4 <= even.high < even.low + 0.5
    assert even.crossings["way"].tolist() == [-1]
    assert even.crossings["draws"][0] == pytest.approx(ex.run(BRAWL).draws, abs=0.01)
    assert even.manifest.games <= 12_000


def test_the_interval_holds_the_even_budget_in_few_games():
    found = [ex.balance(BRAWL, vary={ARMOR: (1, 8)}, games=100, seed=seed) for seed in range(10)]
    assert sum(own.crossings.eval("low <= 4 <= high").any() for own in found) >= 9
    assert any(own.crossings["way"].any() for own in found)


def test_what_it_recommends_is_legal_and_replays(even):
    assert even.legal.loc[4, "right force"] == "4 heavy-tank"
    for value, run in zip(even.legal.index, even.cases, strict=True):
        assert run.games.equals(ex.run(BRAWL, set={ARMOR: value}, games=len(run.games)).games)


def test_a_target_for_a_side_falls_between_two_whole_forces(ogresim):
    options = f"--vary {ARMOR}=1..8 --side right --target 0.6 --games 8000 --json"
    result = json.loads(ogresim("balance", BRAWL, *options.split())[1])
    fewer, more = result["crossings"][0]["legal"]
    assert [own["forces"]["right"] for own in (fewer, more)] == [{"heavy-tank": n} for n in (4, 5)]
    least, most = fewer["score"]["value"], more["score"]["value"]
    assert result["value"] == pytest.approx(4 + (0.6 - least) / (most - least), abs=0.25)
    assert any("leftover / price" in note for note in result["notes"])


def test_leftovers_buy_one_more_unit_with_a_chance():
    spent = with_leftovers_spent(case(f"{ARMOR}=4.25", name=BRAWL), [("right", "armor")])
    chances = {draw.counts["heavy-tank"]: draw.chance for draw in purchase_of(spent, "right").draws}
    assert chances == {4: 0.75, 5: 0.25}


def test_a_whole_number_key_is_pinned_between_two_values():
    """Four mortars do 40 SP each in a turn, and there is one turn."""
    settings = {"sides.raider.force.mortar": 4, "sides.raider.budget.armor": 4}
    settings |= {"end": "full_turns >= 1"}
    vary = {"sides.keeper.place.bunker.sp": "50..300"}
    found = ex.balance(ERRANDS, vary=vary, target=0.25, set=settings, games=3000)
    assert 160 <= found.low <= found.high <= 161
    assert found.legal["value"].to_dict() == {160: 0.5, 161: 0.0}


def test_a_range_with_no_even_point_says_so():
    found = ex.balance(DUEL, vary={"units.sentry.vp": (1, 9)}, games=4000)
    assert [found.to_dict()[name] for name in ("value", "low", "high")] == [None] * 3
    assert "the left's score stays above even" in found.verdict


def test_with_no_even_point_the_nearest_is_a_legal_force():
    found = ex.balance(BRAWL, vary={ARMOR: (2, 3.4)}, games=6000)
    assert found.curve["value"].idxmin() > 3
    assert f"It comes nearest at 3, with {found.legal['value'][3]:.1%}" in found.verdict


def test_a_key_that_leaves_an_even_game_even_gives_no_clear_answer():
    found = ex.balance(BRAWL, vary={"rules.stall_turns": (10, 50)}, games=3000)
    assert "no clear crossing" in found.verdict
    assert found.high - found.low > 15


def test_a_precision_is_in_the_units_of_the_key():
    found = ex.balance(BRAWL, vary={ARMOR: (1, 8)}, target=0.42, precision=0.16)
    assert 0.08 < found.high - found.low <= 0.16
    assert found.manifest.games > 32_000  # the first try and the legal forces
