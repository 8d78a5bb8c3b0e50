"""The bundled cases ship practised."""

import json
import shutil

import numpy as np
import pytest

import experiments as ex
from experiments.core.play.shipped import FOLDER, INDEX, path_of
from policies.learner.network import PARAMETERS
from policies.learner.trained import trained_from
from simcore.scenario.files.reading import DATA
from tests.cases import case
from tests.experiments.training.watching import no_practice, watched_plans
from tools.bundled_cases import Group, Lever, load_plan
from tools.shipped_players import index_of, rounded, task_of

DEMO = "forlorn-hope", "forlorn-hope:reload-packs"


def test_the_shipped_files_are_those_of_todays_scenarios():
    plan = load_plan()
    wanted = {INDEX, *map(path_of, plan.groups)}
    assert {*FOLDER.iterdir()} == wanted, "run `make players`"
    assert json.loads(INDEX.read_bytes()) == index_of(plan), "run `make players`"
    assert sum(path.stat().st_size for path in wanted) < 5_000_000


def test_they_need_no_wait_under_any_name(monkeypatch):
    no_practice(monkeypatch)
    shutil.copy(DATA / "scenarios/skirmish.toml", "mine.toml")
    for result in (ex.compare(*DEMO, games=2), ex.run("mine.toml", games=2, practice_seed=0)):
        assert [len(run.record.learned) for run in result.cases] == [2] * len(result.cases)


def test_any_change_needs_its_own_practice(monkeypatch):
    monkeypatch.setattr("experiments.core.play.practising._USUAL_GAMES", 1)
    plans = watched_plans(monkeypatch)
    for change in ({"set": {"units.gev.vp": 5}}, {"practice_seed": 1}, {"practice": 8}):
        ex.run("skirmish", games=1, **change)
    ex.compare("skirmish", "skirmish:open", games=1)  # Their players have never met.
    assert len(plans) == 4


def budgets_in(task, pool):
    return sorted(each.scenario.sides["defender"].budget[pool] for each in task.plan.cases)


def test_a_group_practises_its_cases_across_the_lever_and_never_takes_the_shipped_players():
    lever = Lever(key="sides.defender.budget.infantry", times=[2, 3])
    assert budgets_in(task_of(Group(cases=["citadel"], lever=lever)), "infantry") == [
        30, 60, 68, 75, 82, 90,
    ]  # fmt: skip
    assert task_of(Group(cases=["citadel"])).shipped is None


@pytest.mark.parametrize(("practised", "budgets"), [([], [8]), ([4], [4, 8])])
def test_a_lever_may_list_the_values_to_practise(practised, budgets):
    lever = Lever(key="sides.defender.budget.armor", times=[0.3, 2], practised=practised)
    assert budgets_in(task_of(Group(cases=["convoy"], lever=lever)), "armor") == budgets


def test_rounding_shrinks_a_file_and_hardly_moves_its_networks():
    networks = np.random.default_rng(0).normal(0, 0.1, (2, 4, PARAMETERS))
    whole = trained_from(["attacker", "defender"], networks, 8, np.zeros((4, 1, 3)))
    small = rounded(whole)
    assert len(small.file) < 0.8 * len(whole.file)
    for side, own in whole.networks.items():
        assert np.abs(small.networks[side] - own).max() < 0.002


def test_a_precision_never_mixes_new_players_with_the_shipped_ones(monkeypatch):
    no_practice(monkeypatch)
    monkeypatch.setattr("experiments.core.arguments.precision.Size.practices_needed", lambda *_: 8)
    run = ex.run("skirmish", games=40, precision=0.01)
    assert "the players that ship with the case have 4" in " ".join(run.notes)


@pytest.mark.parametrize("name", ["forlorn-hope", "skirmish"])
def test_they_still_beat_tactical(name):
    first, second = case(name=name).scenario.sides
    scores = [
        ex.run(name, policy={other: "tactical"}, games=400).score.loc[own, "value"]
        for own, other in ((first, second), (second, first))
    ]
    assert sum(scores) > 1.12
