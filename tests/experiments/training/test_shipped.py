"""The bundled scenarios and the demo ship practised."""

import shutil

import pytest

import experiments as ex
from experiments.core.play.practising import SHIPPED
from simcore.scenario.files.reading import DATA
from tests.cases import case
from tests.experiments.training.watching import no_practice, watched_plans
from tools.shipped_players import DEMO, path_of, shipped_tasks


def test_the_shipped_files_are_those_of_todays_scenarios():
    wanted = {path_of(name, task) for name, task in shipped_tasks().items()}
    assert {*SHIPPED.iterdir()} == wanted, "run `make players`"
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
    assert len(plans) == 3


@pytest.mark.parametrize("name", ["forlorn-hope", "skirmish"])
def test_they_still_beat_tactical(name):
    first, second = case(name=name).scenario.sides
    scores = [
        ex.run(name, policy={other: "tactical"}, games=400).score.loc[own, "value"]
        for own, other in ((first, second), (second, first))
    ]
    assert sum(scores) > 1.12
