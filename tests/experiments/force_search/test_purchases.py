"""`search` and `--rebuy`."""

import json

import numpy as np
import pytest

import experiments as ex
from experiments.core.results import wording
from experiments.forces.force_space import Constraints, ForceSpace
from tests.cases import BRAWL, ERRANDS, case

FEW = ["heavy-tank", "missile-tank", "light-tank", "gev"]
MENUS = {f"sides.{side}.may_buy": FEW for side in ("left", "right")}
BARGAIN = {"units.bargain": {"based_on": "heavy-tank", "vp": 2}}


@pytest.fixture(scope="module")
def found():
    return ex.search(BRAWL, set=MENUS, games=20_000, seed=4)


def test_a_unit_at_a_third_of_its_price_is_found_among_all_those_for_sale():
    found = ex.search(BRAWL, set=BARGAIN, answers=False, games=20_000)
    assert (found.shares["bargain"].iloc[1:4] >= 0.5).all()  # half already wins every game
    assert found.forces["gain_low"].iloc[1] > 0.3
    assert len(found.forces) > 12
    assert "One type alone can beat the given force: all bargain" in found.verdict
    assert any("tried only when --unit" in note for note in found.notes)


def test_a_unit_that_is_by_request_is_offered_only_where_it_is_named():
    def offered(*settings, only=()):
        return "gunship" in ForceSpace(case(*settings, name=BRAWL), "left", Constraints(only)).kinds

    assert not offered()
    assert not offered("sides.right.force.vtol-fighter=1")
    assert offered("sides.right.force.gunship=1")
    assert offered("units.gunship.vp=13")
    assert offered('sides.left.may_buy=["heavy-tank", "gunship"]')
    assert offered(only=["gunship"])


def test_a_planted_mix_is_found_though_neither_of_its_units_wins_alone():
    found = ex.search(ERRANDS, unit="heavy-tank,howitzer,mortar,courier", games=30_000)
    assert min(found.best["mortar"], found.best["courier"]) >= 4
    scores = found.forces["value"]
    assert (scores["best 1"], scores.filter(like="all ").max()) == (1, 0.5)
    assert "The best force beats every one of them" in found.verdict


def test_the_winner_is_confirmed_on_the_games_of_run(found):
    run = next(run for run in found.cases if run.record.forces["left"] == found.best)
    force = {"sides.left.force": found.best}
    again = ex.run(BRAWL, set=force, unset=["sides.left.fill"], games=len(run.games), seed=4)
    assert again.games["level"].equals(run.games["level"])


def test_every_one_type_force_is_shown_with_an_answer(found):
    assert all(any(f"all {unit}" in name for name in found.forces.index) for unit in FEW)
    assert found.forces["answer"].notna().all()
    assert (found.forces["answered"] - found.forces["value"]).mean() < 0


def test_a_gain_is_the_difference_of_the_scores_shown():
    table = ex.search(BRAWL, games=1500).forces
    assert table["games"].nunique() > 1
    assert list(table["gain"]) == pytest.approx(list(table["value"] - table["value"].iloc[0]))


def test_a_forced_choice_that_is_worse_than_the_given_force_is_not_called_best(tmp_path):
    found = ex.search(BRAWL, unit="gev-pc", games=1000, out=tmp_path)
    assert found.best == {"heavy-tank": 4}
    assert "is the given one" in found.verdict
    assert found.forces.index[1] == "best 2 = all gev-pc"
    assert ex.replay(tmp_path, label="best 1").level == found.cases[0].games["level"][0]
    assert any("little more than guesses" in note for note in found.notes)


@pytest.mark.parametrize("seed", range(3))
def test_ranks_follow_the_scores_shown_and_no_answer_harms_the_rival(seed):
    found = ex.search(BRAWL, unit=FEW, games=500, seed=seed)
    table = found.forces
    ranks = table.index.str.extract(r"best (\d+)", expand=False).astype(float).fillna(len(table))
    assert table["value"].groupby(ranks).max().is_monotonic_decreasing
    assert table["force"].iloc[ranks.argmin()] == wording.force(found.best)
    assert (table["answered"] <= table["value"]).all()
    assert "These games cannot tell it from" in found.verdict


def test_an_answer_uses_the_opponents_bargain():
    settings = {"sides.left.may_buy": FEW[:1], "sides.right.may_buy": [*FEW, "bargain"]}
    found = ex.search(BRAWL, set=settings | BARGAIN, top=1, games=4000)
    assert "bargain" in found.forces["answer"].iloc[0]
    assert found.forces["answered"].max() < 0.1


def test_the_list_of_units_and_what_is_kept_bind_the_answer():
    settings = BARGAIN | {f"sides.{side}.force.gev": 1 for side in ("left", "right")}
    found = ex.search(BRAWL, set=settings, unit=FEW[:3], keep="gev", top=1, games=1000)
    answers = [run.record.forces["right"] for run in found.cases if "answered" in run.label]
    assert {kind for answer in answers for kind in answer} <= set(FEW)
    assert {answer["gev"] for answer in answers} == {1}


def test_an_opponent_that_may_buy_none_of_the_list_does_not_answer():
    found = ex.search(BRAWL, set={"sides.right.may_buy": FEW[:1]}, unit="gev", games=500)
    assert found.rival is None
    assert any("No opponent may buy any of those kinds" in note for note in found.notes)


def test_no_winner_or_answer_buys_equipment_that_it_cannot_use():
    both = {f"sides.{side}.budget.infantry": 4 for side in ("left", "right")}
    both |= {f"sides.{side}.fill.infantry": 1 for side in ("left", "right")}
    found = ex.search(BRAWL, set=both, unit=["infantry", "reload-pack"], games=500)
    chosen = [run.record.forces["left"] for run in found.cases if run.label.startswith("best")]
    chosen += [run.record.forces["right"] for run in found.cases]
    assert not any("reload-pack" in force for force in chosen)


def test_threads_change_nothing(ogresim):
    options = "--unit", ",".join(FEW), "--games", 1500, "--no-answers", "--json", "--threads"
    one, three = (json.loads(ogresim("search", BRAWL, *options, n)[1]) for n in (1, 3))
    assert one == three
    assert one["rival"] is None


def test_every_step_of_the_search_is_a_legal_purchase_that_keeps_its_terms():
    constraints, random = Constraints((), {"gev": 2}, {"howitzer": 1}), np.random.default_rng(0)
    space = ForceSpace(case("units.light-tank.vp=2.7"), "defender", constraints)
    forces = [space.given, *space.one_type().values()]
    for _ in range(100):
        first, second = (forces[k] for k in random.integers(len(forces), size=2))
        forces += [space.swap(first, random), space.blend([first, second], random)]
    assert len(set(forces)) > 100
    for force in set(forces):
        assert "budget" not in (space.fault(force) or "")
        assert space.counts(force)["gev"] == 2
        assert space.counts(force)["howitzer"] >= 1


def test_a_budget_that_is_not_searched_keeps_its_lot():
    space = ForceSpace(
        case(name="forlorn-hope:assorted"), "defender", Constraints(["infantry", "marines"])
    )
    for force in space.one_type().values():
        bought = space.case_of(force).sides[1].counts
        assert [bought[kind] for kind in ("heavy-tank", "gev")] == pytest.approx([10 / 3] * 2)
        assert space.counts(force) == pytest.approx(bought)


def test_a_kept_unit_has_a_whole_number_where_a_lot_draws_it():
    found = ex.search(
        "forlorn-hope:assorted",
        side="defender",
        keep="gev",
        unit="heavy-tank",
        answers=False,
        games=500,
    )
    assert sorted(run.record.forces["defender"]["gev"] for run in found.cases)[:2] == [3, 10 / 3]


def test_rebuying_keeps_what_sets_the_cases_apart():
    menu = {"sides.left.may_buy": [*FEW, "bargain"]}
    with_gev = ex.Case(BRAWL, set={"sides.left.force.gev": 1})
    options = {"rebuy": "left", "rebuy_games": 3000, "games": 20}
    result = ex.compare(BRAWL, with_gev, set=BARGAIN | menu, **options)
    without, within = (run.record.forces["left"] for run in result.cases)
    assert ("gev" in without, "gev" in within) == (False, True)
    assert min(without["bargain"], within["bargain"]) >= 6


def test_a_sweep_rebuys_at_each_price():
    menu = {"sides.left.may_buy": ["heavy-tank", "copy"], "units.copy.based_on": "heavy-tank"}
    vary = {"units.copy.vp": [3, 12]}
    sweep = ex.sweep(BRAWL, vary=vary, set=menu, rebuy="left", rebuy_games=3000, games=20)
    assert list(sweep.forces["left"]) == ["8 copy", "4 heavy-tank"]
