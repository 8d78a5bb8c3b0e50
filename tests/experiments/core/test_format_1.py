"""Every kind of result that the first release saved opens with the figures that it had.

Each folder's `figures.json` is that release's `--json`, and the tables of its report.
"""

import io
import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

import experiments as ex
from experiments.core.results.study import STUDIES
from tests.cases import FOLDER
from tests.experiments.saves import batch, plant, run, snapshot

SAVED = FOLDER / "format-1"
KINDS = ["run", "compare", "rescore", *(kind for kind in STUDIES if kind not in ("explain", "buy"))]
OLD_PAGE = b'<meta name="generator" content="ogresim report"><iframe srcdoc="a game"></iframe>'
OLD_REPORT = {
    "report.html": OLD_PAGE,
    "report-files/contents.txt": b"chart.png\nlength.csv\nlosses.csv",
    **{f"report-files/{name}": b"old" for name in ("chart.png", "length.csv", "losses.csv")},
}


def assert_holds(now, saved):
    if isinstance(saved, dict):
        for key, value in saved.items():
            assert_holds(now[key], value)
    elif isinstance(saved, list):
        for pair in zip(now, saved, strict=True):
            assert_holds(*pair)
    else:
        assert now == (pytest.approx(saved, rel=1e-9) if isinstance(saved, float) else saved)


@pytest.mark.parametrize("kind", KINDS)
def test_it_loads_and_reports_with_the_same_figures(kind):
    saved, result = json.loads((SAVED / kind / "figures.json").read_bytes()), ex.load(SAVED / kind)
    assert_holds(json.loads(json.dumps(result.to_dict())), saved["json"])
    tables = ex.report(result, games=1, progress=False).tables
    for name, text in saved["report"].items():
        pair = (pd.read_csv(io.StringIO(each)) for each in (tables[name].to_csv(), text))
        pd.testing.assert_frame_equal(*pair, check_dtype=False, rtol=1e-9)
    assert result.cases[0].record.engine.startswith("rules 5")
    assert result.verdict in str(result)


@pytest.mark.usefixtures("desk")
class TestInAFolder:
    @pytest.mark.parametrize("kind", ["balance", "price"])
    def test_with_no_tables_its_figures_are_worked_out_and_it_says_so(self, kind):
        shutil.copytree(SAVED / kind, "a", ignore=shutil.ignore_patterns("tables"))
        result = ex.load("a")
        assert ("worked out afresh" in result.notes[-1], result.low > 0) == (True, True)
        assert "too narrow" in ex.load(SAVED / kind).notes[-1]

    @pytest.mark.parametrize("command", [run, batch])
    @pytest.mark.parametrize("kind", ["run", "batch", "tune"])
    def test_it_is_replaced_only_when_asked_and_then_wholly(self, kind, command):
        shutil.copytree(SAVED / kind, "a")
        plant("a", OLD_REPORT | {"levels.png" if kind == "run" else "chart.png": b"old"})
        with pytest.raises(ex.InputError, match="add --overwrite"):
            command()
        result = command(overwrite=True)
        left = snapshot().keys() - {*result.manifest.files, "manifest.json", "figures.json"}
        assert left == ({"tuned-red.toml"} if kind == "tune" else set())

    def test_a_report_that_alone_has_its_maps_is_kept(self):
        shutil.copytree(SAVED / "run", "a")
        plant("a", OLD_REPORT)
        assert "No map or replay" in ex.report("a", progress=False).notes[-1]
        assert Path("a/report-earlier.html").read_bytes() == OLD_PAGE
        assert not Path("a/report-files/contents.txt").exists()

    def test_a_rescoring_keeps_the_engine_that_played_it(self):
        ex.rescore(SAVED / "compare", set={"victory.red.when": "units(blue) <= 1"}, out="a")
        manifest = json.loads(Path("a/manifest.json").read_bytes())
        assert (manifest["engine"], manifest["rules_version"]) == ("rules 5", 5)
        assert ex.load("a").score.equals(ex.load(SAVED / "rescore").score)
        with pytest.raises(ex.InputError, match=r"no copy of its inputs.*\n.*compare"):
            ex.reproduce("a")

    def test_its_tuned_weights_still_play(self):
        played = run(None, policy={"red": SAVED / "tune" / "tuned-red.toml"})
        assert played.record.policies["red"].base == "tactical"
