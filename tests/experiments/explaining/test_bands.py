"""Named values as columns, and proposing victory bands."""

import numpy as np
import pandas as pd
import pytest

import experiments as ex
from experiments.explanations.thresholds import Thresholds
from simcore.core.programs import levels_of
from simcore.loading.cases import load_case
from simcore.scenario.files.patches import Changes
from tests.cases import DUEL
from tests.experiments.explaining.conftest import PLANTED, RUSHING


def test_each_value_is_a_column_in_python_and_on_disk(desk):
    run = ex.run(PLANTED, policy=RUSHING, games=30, out="run", progress=False)
    prices = {"heavy-tank": 6, "gev": 6, "infantry": 2}
    red, blue = (
        sum(vp * run.games[f"{s}.lost.{k}"] for k, vp in prices.items()) for s in run.sides
    )
    for games in (run.games, ex.load("run").games, pd.read_parquet("run/games.parquet")):
        assert games["values.lead"].tolist() == (blue - red).tolist()
        assert set(games["values.wide"]) == {12}
    assert set(ex.rescore("run", set={"values.wide": 3}).games["values.wide"]) == {3}


@pytest.mark.parametrize(
    ("when", "tests", "written"),
    [
        ("lead >= wide", [("lead", ">=", 12)], "lead >= 12"),
        ("wide / 2 < lead", [("lead", ">", 6)], "lead > 6"),
        ("vp(red) > vp(blue) - 4", [("vp(red) - vp(blue)", ">", -4)], "vp(red) - vp(blue) > -4"),
        ("vp(red) >= 2 * vp(blue)", [("vp(red) - (2 * vp(blue))", ">=", 0)], None),
        (
            "not 3 < lead <= 9",
            [("lead", ">", 3), ("lead", "<=", 9)],
            "not (lead > 3 and lead <= 9)",
        ),
        (
            "units(blue) == 0 or (lost(red, heavy-tank) < 2 and (lead > 5 or wide < 3))",
            [("lost(red, heavy-tank)", "<", 2), ("lead", ">", 5)],
            None,
        ),
    ],
)
def test_thresholds_are_read_and_written_back_with_the_same_meaning(when, tests, written, planted):
    def with_level(text):
        victory = [{"name": "a", "winner": "red", "when": text}, {"name": "b"}]
        return load_case(PLANTED, Changes({"victory": victory}))

    thresholds = Thresholds(with_level(when))
    assert [found[1:] for found in thresholds.found] == tests
    (text,) = thresholds.conditions([found.number for found in thresholds.found])
    facts = planted().cases[0]._facts()
    before, after = (levels_of(with_level(own), facts, 400) for own in (when, text))
    assert (before == after).all()
    assert len(np.unique(before)) == 2
    assert written in (None, text)


def test_proposed_bands_give_the_spread_in_new_games(tmp_path):
    wanted = [0.1, 0.4, 0.4, 0.1]
    options = {"policy": RUSHING, "games": 1500, "progress": False}
    settings = {f"sides.{side}.force.infantry": 12 for side in RUSHING}
    result = ex.explain(PLANTED, spread="10%, 40%, 40%, 10%", set=settings, out=tmp_path, **options)
    before, again = result.cases
    assert again.seed != before.seed
    assert before.levels["share"].tolist() != pytest.approx(wanted, abs=0.1)
    assert result.tables["proposed-bands"]["confirmed"].tolist() == again.levels["share"].tolist()
    assert "give the spread that you asked for" in result.answers["bands"][0]
    fresh = ex.run(PLANTED, set=settings | {"victory": result.victory}, seed=9, **options)
    assert fresh.levels["share"].tolist() == pytest.approx(wanted, abs=0.06)
    rescored = ex.rescore(before, levels=tmp_path / "proposed-bands.toml")
    assert rescored.levels["share"].tolist() == pytest.approx(wanted, abs=0.05)


def test_a_spread_that_no_thresholds_give_is_said_to_be_so():
    levels = {"victory.left.when": "destroyed(theirs) and turns <= 5"}
    spread = {"left": 95, "right": 5, "draw": 0}
    result = ex.explain(DUEL, set=levels, spread=spread, games=300, progress=False)
    assert result.answers["bands"][0].startswith("No thresholds give")


@pytest.mark.parametrize(
    ("case", "spread", "cause"),
    [
        (PLANTED, "50,50", "give 4 shares, not 2"),
        (PLANTED, "20,20,20,20", "add up to 80"),
        (PLANTED, "a,b,c,d", "'a' is not a share"),
        (PLANTED, "-10,60,25,25", "not a share"),
        (PLANTED, {"total red": 100}, "total red"),
        (DUEL, "40 20 40", "no band to move"),
    ],
)
def test_a_bad_spread_is_refused(case, spread, cause):
    with pytest.raises(ex.InputError, match=f"--spread.*{cause}"):
        ex.explain(case, spread=spread)
