"""The command: bans, saved results, and what it prints and draws."""

import json

import pytest

import experiments as ex
from tests.cases import ALLIES, DUEL
from tests.experiments.explaining.conftest import PLANTED, RUSHING

SMALL = {"games": 40, "progress": False}


def test_a_ban_on_a_unit_costs_what_playing_without_it_costs(planted):
    result = planted(":monster", games=200, without="monster")
    (ban,) = result.to_dict()["bans"]
    settings = {"sides.blue.force.monster": 0}
    without = ex.run(f"{PLANTED}:monster", set=settings, policy=RUSHING, games=200, progress=False)
    assert (ban["side"], ban["after"]) == ("blue", pytest.approx(without.score["value"]["blue"]))
    assert ban["high"] < -0.3
    assert "Playing without monster costs the blue" in result.verdict


@pytest.mark.parametrize(
    ("rule", "event"), [("overruns", "overruns"), ("Second Move", "second_moves")]
)
def test_a_rule_is_banned_for_one_side_at_a_time(planted, rule, event):
    run, red, blue = planted(games=60, without=rule).cases
    uses = [(each.events.loc[event, ["red", "blue"]] > 0).tolist() for each in (run, red, blue)]
    assert uses == [[True, True], [False, True], [True, False]]


def test_what_packs_cost_goes_to_the_fill():
    result = ex.explain("forlorn-hope:reload-packs", without="packs", **SMALL)
    assert result.cases[1].record.forces["attacker"] == {"heavy-weapons": 12, "infantry": 24}


def test_a_rule_that_is_never_used_is_not_played_again():
    result = ex.explain(DUEL, without="left=overruns", **SMALL)
    assert len(result.cases) == 1
    assert "made no use of overruns" in result.verdict


def test_both_sides_practise_again_under_a_ban():
    learners = dict.fromkeys(RUSHING, "learner")
    run, banned = ex.explain(
        PLANTED, without="red=gev", policy=learners, practice=40, **SMALL
    ).cases
    assert len(banned.record.learned) == 2
    assert banned.record.learned[0].digest != run.record.learned[0].digest


@pytest.mark.parametrize(
    ("case", "without", "cause"),
    [
        (PLANTED, "overuns", "overruns"),
        (PLANTED, "green=gev", "green"),
        (PLANTED, "packs", "no side has packs"),
        (f"{PLANTED}:monster", "red=monster", "the red has no monster"),
        ("forlorn-hope", "depot", "depot"),
        ("dirtside-assault", "rams", "rams"),
    ],
)
def test_a_bad_ban_is_refused(case, without, cause):
    with pytest.raises(ex.InputError, match=f"--without {without}: .*{cause}"):
        ex.explain(case, without=without)


def test_a_saved_run_is_explained_as_its_case_is(desk, monkeypatch):
    options = {"set": {"first": "blue"}, "policy": RUSHING, "seed": 4, "progress": False}
    ex.compare(PLANTED, f"{PLANTED}:monster", games=60, out="both", **options)
    with pytest.raises(ex.InputError, match="pick one with --label"):
        ex.explain("both")
    with pytest.raises(ex.InputError, match="--seed: a saved run"):
        ex.explain("both", label=PLANTED, seed=4)
    with pytest.raises(ex.InputError, match="holds only 60"):
        ex.explain("both", label=PLANTED, games=61)
    monkeypatch.setattr(ex.Explanation, "_more_charts", lambda _: {})
    stored = ex.explain("both", label=PLANTED, out="why", without="red=gev", **SMALL)
    direct = ex.explain(PLANTED, games=40, without="red=gev", **options)
    assert stored.to_dict() == direct.to_dict() == ex.load("why").to_dict()
    again = ex.reproduce("why", progress=False)
    assert again.notes[-1] == "Every game came out as it was saved."
    assert ex.replay("why", game=3).level == stored.cases[0].games["level"][3]


def test_a_rescored_run_is_refused():
    run = ex.rescore(ex.run(PLANTED, **SMALL), set={"values.wide": 3})
    with pytest.raises(ex.InputError, match="it was rescored"):
        ex.explain(run)


def test_the_command_prints_each_question_and_saves_each_chart(ogresim, tmp_path):
    arguments = [
        "explain",
        f"{PLANTED}:toss",
        "--games",
        200,
        "--policy",
        "red=rush",
        "--policy",
        "blue=rush",
    ]
    code, out, _ = ogresim(*arguments, "--without", "red=gev", "--out", tmp_path)
    assert code == 0
    assert out.startswith("Verdict: The red scores")
    assert out.count("?\n---") == 6
    charts = {path.stem for path in (tmp_path / "charts").iterdir()}
    assert charts == {"reasons", "harm", "kills", "closeness", "bands", "set-ups", "bans"}
    figures = json.loads(ogresim("explain", tmp_path, "--json")[1], parse_constant=pytest.fail)
    assert figures["kills"] == ex.load(tmp_path).to_dict()["kills"]


@pytest.mark.parametrize(("case", "games"), [(ALLIES[0], 12), ("dirtside-assault", 12), (DUEL, 1)])
def test_any_sides_rule_set_and_size_can_be_told_and_drawn(case, games):
    result = ex.explain(case, games=games, progress=False)
    assert all(result.answers.values())
    assert "nan" not in str(result).split() + str(result.to_dict()).split()
    for chart in result.charts.values():
        chart.draw_without_rendering()


def test_a_report_explains_its_first_case_and_says_what_was_changed(visit):
    cases = PLANTED, ex.Case(PLANTED, set={"sides.red.force.gev": 3}, label="<b>more</b>")
    report = ex.report(ex.compare(*cases, policy=RUSHING, **SMALL), progress=False)
    alone = ex.explain(PLANTED, policy=RUSHING, **SMALL)
    assert report.tables["kills"].equals(alone.kills)
    page = visit(report.to_html(), width=390)
    text = page.inner_text("main")
    assert all(answer[0] in text for answer in alone.answers.values())
    assert "<b>more</b> comes from adding 1 gev to the red's force." in text
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    overflows = "tables => tables.filter(own => own.scrollWidth > own.clientWidth + 1).length"
    assert page.eval_on_selector_all(".table", overflows) == 0


def test_a_report_of_an_explanation_has_its_bans_and_one_of_a_rescored_run_says_why_not():
    result = ex.explain(PLANTED, policy=RUSHING, without="red=gev", **SMALL)
    report = ex.report(result, games=2, progress=False)
    assert report.tables["bans"].equals(result.tables["bans"])
    assert "Does this rule or unit matter?" in [section.title for section in report.sections]
    rescored = ex.report(ex.rescore(result.cases[0], set={"values.wide": 3}), progress=False)
    assert any("it was rescored" in section.text for section in rescored.sections)
