"""The scenario files that a report offers play as their cases did."""

import shutil
from pathlib import Path

import pytest

import experiments as ex
from experiments.core.results.manifest import case_of
from experiments.reports.scenario_files import scenario_files
from simcore.loading.cases import load_case
from tests.cases import ALARM, FOLDER


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def downloaded(run):
    files = scenario_files(run.record, "case")
    for name, text in files.items():
        Path(name).write_text(text, encoding="utf-8")
    return files


def assert_plays_the_same(run):
    assert ex.run("case.toml", games=run.count).games.equals(run.games)


@pytest.mark.parametrize(
    ("case", "names"),
    [
        ("forlorn-hope:advanced+g1", ["case.toml"]),
        ("dirtside-assault", ["case.toml"]),
        (f"{ALARM}:hidden", ["case.toml", "case-map.toml"]),
    ],
)
def test_variants_triggers_and_edited_maps_are_kept(case, names):
    run = ex.run(case, games=3)
    assert list(downloaded(run)) == names
    assert_plays_the_same(run)


def test_a_position_is_kept():
    ex.replay("mark-iii-attack", turn=4, save_position="turn-4.toml")
    run = ex.run("turn-4.toml", games=3)
    downloaded(run)
    assert_plays_the_same(run)


@pytest.mark.parametrize("key", ["map", "replace_maps.s1"])
def test_own_maps_and_units_go_with_it_and_their_paths_do_not(tmp_path, key):
    (private := tmp_path / "private").mkdir()
    for name in ("draft.toml", "valley.toml"):
        shutil.copy(FOLDER / name, private)
    (private / "units.csv").write_text("unit,attack\ngev,5\n")
    settings = {"map": "s1", "unit_table": str(private / "units.csv"), "sides.red.force.gev": 3}
    settings[key] = str(private / "valley.toml")
    run = ex.run(private / "draft.toml", set=settings, games=10)
    shutil.rmtree(private)
    assert "private" not in "".join(downloaded(run).values())
    assert load_case("case.toml").units["gev"].attack == 5
    assert_plays_the_same(run)


def test_a_bundled_map_that_has_since_changed_goes_with_it():
    run = ex.run("forlorn-hope", games=1)
    run.record.map["roads"] = []
    assert "case-map.toml" in downloaded(run)
    assert not load_case("case.toml").board.roads


@pytest.mark.parametrize("folder", ["format-1/run", "format-1/rescore", "result-format-1"])
def test_a_result_of_format_1_gives_its_case(folder):
    run = ex.load(FOLDER / folder).cases[-1]
    downloaded(run)
    now, then = load_case("case.toml"), case_of(run.record)
    assert (now.sides, now.levels, now.units) == (then.sides, then.levels, then.units)
    assert now.board.text() == then.board.text()
