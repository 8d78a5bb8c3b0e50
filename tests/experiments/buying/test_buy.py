"""Mixes of forces, `buy`, and budgets that are left to the players."""

import shutil
import uuid
from pathlib import Path

import numpy as np
import pytest

import experiments as ex
from experiments.core.arguments.purchases import buyers_in
from experiments.core.play.session import Session
from experiments.forces import double_oracle, equilibrium, open_budgets
from tests.cases import FOLDER, case

MARKET = str(FOLDER / "market.toml")
QUIET = {"progress": False}
MIX = [{"chance": 3, "fill": {"ace": 1}}, {"chance": 1, "fill": {"dud": 2, "heavy-tank": 1}}]
FILLED = {"sides.blue.fill.dud": 1}


@pytest.fixture(autouse=True)
def searches(monkeypatch):
    """Keeps each test's purchases apart in the cache, and lists the searches that it makes."""
    made, settle, mark = [], double_oracle.DoubleOracle.settle, uuid.uuid4().hex
    monkeypatch.setattr(open_budgets, "USUAL_GAMES", 1500)
    monkeypatch.setattr(open_budgets, "engine_version", lambda: mark)
    monkeypatch.setattr(
        double_oracle.DoubleOracle, "settle", lambda *given: made.append(1) or settle(*given)
    )
    return made


def test_each_game_draws_a_force_of_the_mix_at_its_chance():
    run = ex.run(MARKET, set={"sides.red.mix": MIX, **FILLED}, games=2000, **QUIET)
    kinds = [f"red.by_lot.{kind}" for kind in ("ace", "dud", "heavy-tank")]
    drawn = run.games[kinds].value_counts(normalize=True).to_dict()
    assert drawn == pytest.approx({(3, 0, 0): 0.75, (0, 2, 1): 0.25}, abs=0.03)
    assert run.record.forces["red"] == {"heavy-tank": 0.25, "ace": 2.25, "dud": 0.5}


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"sides.red.mix": MIX, "sides.red.fill.ace": 1}, "not both"),
        ({"sides.blue.mix": MIX}, "entry 1: the side may buy only"),
        ({"sides.red.mix": [{"chance": 0, "fill": {"ace": 1}}]}, "chance"),
        (
            {"sides.red.mix": MIX, "units.dud.vp": 1, "sides.red.setup": "0301"},
            "room|fit|hex",
        ),
        ({"sides.red.budget.armor": 0.5}, "can pay for no unit"),
    ],
)
def test_a_bad_mix_or_budget_is_refused(settings, cause):
    with pytest.raises(ex.InputError, match=cause):
        ex.check(MARKET, set=settings)


def test_the_mixes_of_a_known_game():
    """Rock, paper and scissors, in which rock's win counts double, and one more that is useless."""
    table = np.array([[0, -1, 2], [1, 0, -1], [-2, 1, 0], [-3, -3, -3]], float)
    rows, columns = equilibrium.solve([table, -table])
    assert rows == pytest.approx([0.25, 0.5, 0.25, 0])
    assert columns == pytest.approx([0.25, 0.5, 0.25])


def test_forces_that_beat_each_other_in_a_ring_are_mixed(monkeypatch):
    """The games are real, but the score is made up: each type beats the next."""
    ring = ["heavy-tank", "dud", "ace"]

    def score(fitness, rows):
        own, other = (
            np.array([sum(rows[:, k] for k in fitness.counts[side, kind]) for kind in ring]) / 3
            for side in (fitness.side, {"red": "blue", "blue": "red"}[fitness.side])
        )
        return 0.5 + (own * (np.roll(other, -1, 0) - np.roll(other, 1, 0))).sum(axis=0) / 2

    def start(fitness, case, side):
        fitness.side, names = side, list(case.columns)
        fitness.counts = {
            (own, kind): [names.index(name) for name in names if name in fates] or []
            for own in ("red", "blue")
            for kind in ring
            for fates in [(f"{own}.on_map.{kind}", f"{own}.lost.{kind}")]
        }

    def padded(fitness, rows):
        for columns in fitness.counts.values():
            columns[:] = columns or [-1]
        return score(fitness, np.column_stack([rows, 0 * rows[:, 0]]))

    monkeypatch.setattr(double_oracle.Fitness, "__init__", start)
    monkeypatch.setattr(double_oracle.Fitness, "score", padded)
    monkeypatch.setattr(double_oracle.Fitness, "grade", lambda _, rows: np.zeros(len(rows)))
    found = ex.buy(MARKET, set={"sides.blue.may_buy": ring}, games=9000, **QUIET)
    for side in ("red", "blue"):
        assert found.cases[0].record.forces[side] == pytest.approx(dict.fromkeys(ring, 1), abs=0.2)


def test_buy_finds_the_best_units_and_its_keys_give_them_back(tmp_path, searches):
    found = ex.buy(MARKET, games=3000, out=tmp_path / "found", **QUIET)
    forces = found.cases[0].record.forces
    assert forces["red"] == {"ace": 3}
    assert forces["blue"].get("heavy-tank", 0) > 1.5
    assert found.verdict.startswith("The red buys 3 ace.")
    assert found.answers["gain"].iloc[0] > 0.2
    assert ex.load(tmp_path / "found").to_dict() == found.to_dict()

    shutil.copy(FOLDER / "yard.toml", tmp_path)
    text = Path(MARKET).read_text()
    for block in (tmp_path / "found/bought.toml").read_text().split("\n\n")[1:]:
        text = text.replace(block.splitlines()[0], block)
    (tmp_path / "pasted.toml").write_text(text)
    for name, settings in ((tmp_path / "pasted.toml", {}), (MARKET, found.settings)):
        assert ex.run(name, set=settings, games=2, **QUIET).record.forces == forces
    assert len(searches) == 1


def test_buy_sets_aside_a_given_force_but_for_what_is_kept():
    given = {"sides.red.force": {"dud": 1, "heavy-tank": 2}, "sides.blue.fill.heavy-tank": 1}
    found = ex.buy(MARKET, side="red", keep="dud", set=given, games=1500, **QUIET)
    wanted = {"red": {"ace": 2, "dud": 1}, "blue": {"heavy-tank": 3}}
    again = ex.run(MARKET, set=given | found.settings, games=2, **QUIET)
    assert found.cases[0].record.forces == again.record.forces == wanted


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("icepick", {}, "no side has a budget"),
        ("mark-iii-attack", {"side": "attacker"}, "no budget with a choice"),
        (MARKET, {"side": "red"}, "the blue's budget is open too"),
        (MARKET, {"unit": "ace,heavy-tank,gev"}, "no buyer here can buy gev"),
        (MARKET, {"games": 5}, "--games"),
    ],
)
def test_a_bad_request_to_buy_is_refused(name, options, cause):
    with pytest.raises(ex.InputError, match=cause):
        ex.buy(name, **options)


def test_an_open_budget_is_bought_once_and_every_command_plays_that(desk, searches):
    run = ex.run(MARKET, games=20, out="run", **QUIET)
    assert run.record.forces["red"] == {"ace": 3}
    assert "Changed by the players' own purchase for the red's open budget." in run.notes
    assert ex.run(MARKET, games=20, out="run", **QUIET).games.equals(run.games)
    assert (
        ex.replay(MARKET, game=3).turns == ex.replay("run", game=3).turns == run.games["turns"][3]
    )
    Path("market-study.toml").write_text(f"cases = ['{MARKET}']\ngames = 5")
    others = [
        ex.run(MARKET, games=5, seed=7, policy={"red": "rush"}, **QUIET),
        ex.explain(MARKET, games=5, **QUIET),
        ex.tournament(MARKET, games=2, policy={"red": ["rush"], "blue": ["rush"]}, **QUIET),
        ex.batch("market-study.toml", out="batch", **QUIET),
        ex.reproduce("run", **QUIET),
    ]
    assert [other.cases[0].record.forces for other in others] == [run.record.forces] * len(others)
    assert len(searches) == 1


def test_a_sweep_of_an_open_budget_keeps_the_proportions(searches):
    sweep = ex.sweep(MARKET, vary={"sides.red.budget.armor": [1, 4]}, games=5, **QUIET)
    assert [run.record.forces["red"] for run in sweep.cases] == [{"ace": 1}, {"ace": 4}]
    assert len(searches) == 1


def test_bad_input_is_refused_before_any_buying(tmp_path, searches):
    (tmp_path / "games.parquet").write_text("mine")
    for options in ({"out": tmp_path}, {"policy": {"green": "rush"}}, {"games": -1}):
        with pytest.raises(ex.InputError):
            ex.run(MARKET, **options)
    assert "stand-in for the red's open budget" in str(ex.check(MARKET))
    assert not searches


def test_a_ban_and_a_search_take_a_mix_as_they_take_a_fill():
    options = {"set": {"sides.red.mix": MIX, **FILLED}, **QUIET}
    banned = ex.explain(MARKET, without="red=dud", games=5, **options).cases[1]
    assert banned.record.forces["red"] == {"heavy-tank": 0.75, "ace": 2.25}
    found = ex.search(MARKET, side="red", games=500, top=1, answers=False, **options)
    assert {"dud": 3} in [run.record.forces["red"] for run in found.cases]


def test_dirtside_has_open_budgets_too():
    options = {"unset": "sides.defender.fill", "set": {"sides.defender.budget.armor": 4}}
    options["set"]["sides.defender.may_buy"] = ["medium-tank", "heavy-tank"]
    assert ex.run("dirtside-assault", games=2, **options, **QUIET).record.forces["defender"]


def test_armor_units_buy_an_ogre_only_if_it_is_offered():
    def choices(*settings):
        return open_budgets.usual_choices(case(*settings, name="forlorn-hope:assorted"), "defender")

    assert {"gev", "howitzer"} <= {*choices()}
    assert not {"mark-i", "missile-crawler"} & {*choices()}
    assert "mark-i" in choices("sides.defender.fill.mark-i=1")
    assert "mark-i" in choices("sides.defender.only.armor=ogre or move > 0")


def test_its_settings_replace_the_force_and_fill_of_a_file():
    found = ex.buy("forlorn-hope", side="attacker", unit="infantry", games=200, **QUIET)
    again = ex.run("forlorn-hope", set=found.settings, games=2, **QUIET)
    assert again.record.forces == found.cases[0].record.forces
    found = ex.buy("mark-iii-attack", unit="gev", games=200, **QUIET)
    again = ex.run("mark-iii-attack", set=found.settings, games=2, **QUIET)
    assert again.record.forces["defender"] == {"gev": 12, "infantry": 20}


def test_a_purchase_that_does_far_worse_in_the_final_games_is_not_trusted():
    found = ex.buy(MARKET, games=3000, **QUIET)
    assert found._record.scores["red"] == pytest.approx(
        found.cases[0].score["value"]["red"], abs=0.1
    )
    assert "not to be trusted" not in found.verdict
    found._record.scores["blue"] = 0.9
    assert "the blue scored 90% in the search" in found.verdict


def test_a_price_lists_own_mixes_take_the_place_of_the_buyers():
    """The armor goes to the listed units alone, and the infantry is still filled."""
    settings = {
        "sides.red.mix": [{"fill": {"ace": 1, "infantry": 1}}],
        "sides.red.budget.infantry": 2,
        "sides.red.may_buy": ["heavy-tank", "dud", "ace", "infantry"],
        "sides.blue.fill.heavy-tank": 1,
    }
    listed = {"list": True, "anchor": "heavy-tank", "unit": "dud", "side": "red"}
    for run in ex.price(MARKET, set=settings, games=600, **listed, **QUIET).cases:
        assert run.record.forces["red"]["infantry"] == 2
        assert "ace" not in run.record.forces["red"]


def test_forces_are_mixed_by_how_they_do_after_the_sides_have_practised_them(
    monkeypatch, learner_by_default
):
    tasks, practise = [], Session.practise
    monkeypatch.setattr(
        Session, "practise", lambda *given: tasks.extend(given[1]) or practise(*given)
    )
    given = FILLED | {"sides.red.fill.heavy-tank": 1}
    asked = {"side": "red", "unit": "heavy-tank,ace", "set": given}
    found = ex.buy(MARKET, games=1000, practice=40, **asked, **QUIET)
    broad, kept, *_, final = tasks
    assert [task.earlier is None for task in (broad, kept, final)] == [True, False, True]
    (case,) = kept.plan.cases
    practised = [draw.counts for draw in buyers_in(case)["red"].purchase.draws]
    assert {"heavy-tank": 3} in practised
    bought = found.cases[0].record.forces["red"]
    assert bought in practised
    assert bought["ace"] >= 2
