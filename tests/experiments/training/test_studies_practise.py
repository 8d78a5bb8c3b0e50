"""Each study practises once, over all that it varies, and its intervals count that."""

import json
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

import experiments as ex
from experiments.core.arguments.precision import Size
from experiments.core.play import practising
from experiments.core.play.session import Session
from experiments.core.play.study_practice import StudyPractice
from experiments.core.statistics.practices import Width
from policies.learner import practice
from policies.learner.player import LEARNER
from policies.learner.trained import trained_from
from tests.cases import BRAWL, DUEL, case
from tests.data.wild_learner import wild_networks
from tests.experiments.training.watching import no_practice, watched_plans

SHORT = {"practice": 40, "progress": False}
ARMOR = "sides.left.budget.armor"


def digests(result):
    return {each.digest for run in result.cases for each in run.record.learned}


def kinds_in(plan, side="left"):
    return {piece.kind for each in plan.cases for piece in each.pieces if piece.side == side}


def armor_in(plan):
    return sorted(each.scenario.sides["left"].budget["armor"] for each in plan.cases)


def told_of_practice(result):
    notes = " ".join(result.notes)
    return "The learner practised for" in notes and "dice only" not in notes


def test_balance_practises_its_range(monkeypatch):
    plans = watched_plans(monkeypatch)
    result = ex.balance(BRAWL, vary={ARMOR: (2, 7)}, games=300, **SHORT)
    (plan,) = plans
    assert armor_in(plan) == pytest.approx(np.linspace(2, 7, 11))
    assert (len(digests(result)), told_of_practice(result)) == (1, True)


def test_price_practises_with_and_without_each_offer(monkeypatch):
    plans = watched_plans(monkeypatch)
    result = ex.price(BRAWL, unit=["light-gev", "superheavy"], games=100, **SHORT)
    (plan,) = plans
    offered = [{"light-gev", "superheavy"} & {*each.units} for each in plan.cases]
    assert {*map(frozenset, offered)} == {*map(frozenset, [(), ["light-gev"], ["superheavy"]])}
    assert (len(digests(result)), told_of_practice(result)) == (1, True)


def test_search_practises_every_kind_of_both_sides_whatever_its_seed(monkeypatch):
    plans, units = watched_plans(monkeypatch), ["light-gev", "superheavy", "gev"]
    results = [ex.search(BRAWL, unit=units, games=500, seed=seed, **SHORT) for seed in (0, 1)]
    (plan,) = plans
    assert kinds_in(plan, "left") & kinds_in(plan, "right") >= {*units}
    assert len(digests(results[0]) | digests(results[1])) == 1
    assert told_of_practice(results[0])


def test_rebuying_practises_the_forces_that_it_may_buy(monkeypatch):
    plans = watched_plans(monkeypatch)
    rebuy = {"rebuy": "left", "rebuy_games": 100}
    result = ex.sweep(BRAWL, vary={ARMOR: [3, 5]}, games=10, **rebuy, **SHORT)
    (plan,) = plans
    assert len(kinds_in(plan)) > 6
    assert (set(armor_in(plan)), len(digests(result))) == ({3, 5}, 1)


def test_a_tournament_enters_the_learner_unless_there_is_no_practice():
    entered = [ex.tournament(BRAWL, games=4, practice=n).policies["left"] for n in (40, 0)]
    assert entered[0] == ["learner", *entered[1]]
    assert entered[1][0] == "tactical"


def test_tune_fits_tactical_against_the_learner():
    result = ex.tune(BRAWL, side="left", games=500, confirm_games=20, only="haste", **SHORT)
    assert result.cases[0].policies == {"left": "tactical", "right": "learner"}
    assert (len(digests(result)), told_of_practice(result)) == (1, True)
    assert 'policy = "tactical"' in Path(result.path).read_text()


def test_an_audit_trains_a_reply_for_each_side_and_seats_the_others(monkeypatch):
    plans = watched_plans(monkeypatch)
    result = ex.audit(BRAWL, games=200, switches=False, boards=0, out="a", **SHORT)
    assert [(plan.games, [*plan.fixed]) for plan in plans] == [
        (10, []),
        (40, ["right"]),
        (40, ["left"]),
    ]
    trials = {
        f"{side} {who}" for side in ("left", "right") for who in ("tactical", "rush", "reply")
    }
    assert {*result.trials.index.get_level_values("trial")} == trials
    low, high = result.replies
    assert low <= result.score.value <= high
    assert "Fresh replies leave it from" in result.verdict
    no_practice(monkeypatch)
    assert ex.load("a").to_dict() == result.to_dict()
    assert ex.replay("a", label="left reply").log


@pytest.fixture
def wild():
    """Players whose practices disagree widely."""
    networks = np.array([wild_networks([0, 0, 0.5, 0.5]), wild_networks([0] * 4)])
    Path("wild.npz").write_bytes(trained_from(["left", "right"], networks, 10**6, np.zeros(0)).file)
    return {"policy": {"left": "wild.npz", "right": "wild.npz"}, "progress": False}


def with_both_intervals(figures):
    if isinstance(figures, dict):
        yield from [figures] if "dice_low" in figures else ()
        figures = list(figures.values())
    for each in figures if isinstance(figures, list) else ():
        yield from with_both_intervals(each)


@pytest.mark.parametrize(
    ("command", "options"),
    [
        (ex.sweep, {"vary": {ARMOR: [4]}, "games": 1000}),
        (ex.balance, {"vary": {ARMOR: (1, 9)}, "games": 6000}),
        (ex.tournament, {"games": 1000}),
        (ex.audit, {"games": 1000, "tune_games": 0, "switches": False, "boards": 0}),
        (ex.search, {"unit": "gev,heavy-tank", "games": 6000, "top": 1, "answers": False}),
    ],
)
def test_a_studys_intervals_count_the_spread(wild, command, options):
    result = command(BRAWL, **options, **wild)
    found = list(with_both_intervals(json.loads(json.dumps(result.to_dict()))))
    assert max(f["high"] - f["low"] - 2 * (f["dice_high"] - f["dice_low"]) for f in found) > 0


def test_precision_buys_more_practices_only_where_they_can_meet_it(monkeypatch):
    plans = watched_plans(monkeypatch)

    def practices_for(precision):
        session = Session(0, None, False, practice=practising.PracticeOptions(8))
        study, counts = StudyPractice(session, [case(name=DUEL)], [LEARNER]), []

        def play():
            counts.append(count := study.seated([LEARNER])[0].learned.practices)
            width = Width(0.1, 0.001, 0.1, 4).with_practices(count)
            return None, [Width(width, 0.001, width, count)]

        return counts, study.to_precision(Size(1000, precision), play)[1]

    assert practices_for(0.2) == ([4], [])
    counts, (note,) = practices_for(0.02)
    assert (counts, len(plans)) == ([4], 1)
    assert "It would take about 64 of them" in note
    assert practices_for(0.07) == ([4, 8], [])
    assert len(plans) == 2


def test_a_run_with_more_practices_saves_and_replays(monkeypatch):
    needs = iter([8, 0, 0])
    monkeypatch.setattr(Size, "practices_needed", lambda *_: next(needs))
    run = ex.run(BRAWL, precision=0.3, out="a", **SHORT)
    assert [(each.practices, each.games) for each in run.record.learned] == [(8, 80)] * 2
    no_practice(monkeypatch)
    assert ex.load("a").score.equals(run.score)
    assert ex.replay("a", game=7).log


def test_many_cases_get_equal_shares_of_a_practice(monkeypatch):
    cases = [case(f"{ARMOR}={2 + k / 2}", name=BRAWL) for k in range(practice.KEPT_CASES + 2)]
    plan, seen = practice.Plan(cases, 0, 32 * 98), Counter()
    trainer, usual = practice.Trainer(plan), practice.Trainer._next_case
    monkeypatch.setattr(
        trainer, "_next_case", lambda p: seen.update([found := usual(trainer, p)]) or found
    )
    trainer.advance(practice.start(plan, 1), 1000)
    assert len(seen) == len(cases)
    assert max(seen.values()) - min(seen.values()) <= 2


@pytest.fixture
def study():
    cases = json.dumps([BRAWL, DUEL])
    Path("study.toml").write_text(f"games = 8\ncases = {cases}\nvary.first = ['left', 'right']\n")
    return "study.toml"


def test_a_batch_practises_each_scenario_once_and_resumes_from_its_folder(study, kept, monkeypatch):
    plans = watched_plans(monkeypatch)
    forecast = ex.batch(study, dry_run=True, **SHORT)
    assert (forecast.practices, plans, "practises 2 scenarios" in str(forecast)) == (2, [], True)
    result = ex.batch(study, out="a", **SHORT)
    assert [len(plan.cases) for plan in plans] == [2, 2]
    assert (len(digests(result)), told_of_practice(result)) == (2, True)
    whole = ex.batch(study, games=20, out="b", **SHORT)
    kept.clear()
    no_practice(monkeypatch)
    assert ex.batch(study, games=20, out="a", dry_run=True, **SHORT).practices == 0
    assert ex.batch(study, games=20, out="a", **SHORT).games.equals(whole.games)
    assert ex.load("a").score.equals(whole.score)
    assert ex.replay("a", label=whole.cases[0].label, game=15).log
    with pytest.raises(ex.InputError, match="a batch of other inputs"):
        ex.batch(study, games=20, out="a", practice=44)


def test_a_batch_that_has_lost_its_players_never_mixes_in_other_ones(study, kept, monkeypatch):
    ex.batch(study, out="a", **SHORT)

    def lose():
        kept.clear()
        for file in Path("a/players").iterdir():
            file.unlink()

    lose()
    assert ex.batch(study, games=12, out="a", **SHORT).finished
    lose()
    monkeypatch.setattr(practice, "_FIRST_SEED", 1 << 61)
    with pytest.raises(ex.InputError, match="new practice gave other ones"):
        ex.batch(study, games=16, out="a", **SHORT)
