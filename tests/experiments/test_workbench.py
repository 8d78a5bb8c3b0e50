"""What `sweep`, `balance`, `price`, `search` and `audit` share: storage, charts and bad input."""

import itertools
import json
import shlex
from pathlib import Path

import pandas as pd
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.text import Text

import experiments as ex
from experiments.core.play.session import Session
from tests.cases import BRAWL, MELEE

ARMOR, LONG = "sides.right.budget.armor", "a-unit-with-a-very-long-name-indeed"
STUDIES = {
    "run": lambda **o: ex.run(MELEE, games=20, **o),
    "compare": lambda **o: ex.compare(
        "forlorn-hope", "forlorn-hope:g1+reload-packs", games=20, **o
    ),
    "sweep": lambda **o: ex.sweep(BRAWL, vary={ARMOR: "1..9"}, games=30, **o),
    "grid": lambda **o: ex.sweep(BRAWL, vary={ARMOR: "2..5", "first": "left,right"}, games=30, **o),
    "balance": lambda **o: ex.balance(BRAWL, vary={ARMOR: (1, 8)}, games=1500, **o),
    "price": lambda **o: ex.price(
        BRAWL, unit=LONG, set={f"units.{LONG}.based_on": "gev"}, games=1500, **o
    ),
    "prices": lambda **o: ex.price(BRAWL, unit=["gev", "howitzer", "superheavy"], games=400, **o),
    "search": lambda **o: ex.search(BRAWL, unit=["gev", "light-tank"], top=1, games=500, **o),
    "audit": lambda **o: ex.audit(BRAWL, games=20, tune_games=0, boards=1, **o),
}


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module", params=STUDIES)
def stored(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    return STUDIES[request.param](seed=3, out=folder), folder


def test_a_result_is_stored_whole_with_its_chart_and_tables(stored):
    result, folder = stored
    loaded = ex.load(folder)
    assert json.dumps(loaded.to_dict(), allow_nan=False) == json.dumps(result.to_dict())
    assert result.verdict in str(loaded)
    assert "<table" in loaded._repr_html_()
    assert {path.suffix for path in folder.glob("*.*")} == {".png", ".svg", ".json", ".parquet"}
    for name, table in result.tables.items():
        assert len(pd.read_csv(folder / "tables" / f"{name}.csv")) == len(table)


def test_its_command_plays_the_same_games_again(stored, ogresim):
    result, _ = stored
    program, *words = shlex.split(result.reproduce)
    assert (program, ogresim(*words, "--threads", 1, "--out", "again")[0]) == ("ogresim", 0)
    again = ex.load("again")
    assert again.games.equals(result.games)
    assert again.verdict == result.verdict


def lettering(chart):
    """Each piece of text that is drawn, with its box."""
    drawn, draw = [], Text.draw

    def record(text, renderer):
        if text.get_visible() and text.get_text().strip():
            drawn.append((text.get_text(), text.get_window_extent(renderer).padded(-1)))
        draw(text, renderer)

    canvas = FigureCanvasAgg(chart)
    canvas.draw()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Text, "draw", record)
        chart.set_layout_engine("none")
        canvas.draw()
    return drawn


def blemishes(chart):
    texts, page = lettering(chart), chart.bbox
    clipped = [t for t, box in texts if not (page.contains(*box.min) and page.contains(*box.max))]
    pairs = itertools.combinations(texts, 2)
    return clipped + [(one[0], two[0]) for one, two in pairs if one[1].overlaps(two[1])]


def test_no_text_of_its_chart_is_clipped_or_overlaps(stored):
    assert blemishes(stored[0].plot()) == []


def test_nor_is_any_in_the_charts_of_a_report():
    charts = ex.report(STUDIES["compare"](), games=5).charts
    assert {name: blemishes(charts[name]) for name in ("margins", "length", "losses")} == {
        "margins": [],
        "length": [],
        "losses": [],
    }
    charts["length"].text(0.99, 0.5, "off the edge")
    charts["length"].text(0.02, 0.96, "over the title")
    assert {"off the edge", ("Game length", "over the title")} <= {*blemishes(charts["length"])}


@pytest.mark.parametrize(
    ("args", "words"),
    [
        ("sweep", "--vary"),
        (f"sweep --vary {ARMOR}", "PATH=A,B,C"),
        (f"sweep --vary {ARMOR}=5..3", "LOW below HIGH"),
        (f"sweep --vary {ARMOR}=3-5", "LOW..HIGH"),
        (f"sweep --vary {ARMOR}=3,,5", "missing"),
        (f"sweep --vary {ARMOR}=3,3", "twice"),
        (f"sweep --vary {ARMOR}=3,-1", f"at {ARMOR}=-1"),
        (f"sweep --vary {ARMOR}=3,4 --set {ARMOR}=5", "no effect"),
        (f"sweep --vary {ARMOR}=1..9:0.1 --vary units.gev.vp=1..20", "1,620 cases"),
        ("sweep --vary units.gev.vpp=3,4", "did you mean 'vp'"),
        ("sweep --vary first=left,right --rebuy-games 500", "needs --rebuy"),
        ("sweep --vary sides.left.fill.gev=0,1 --rebuy left", "would undo"),
        (f"balance --vary {ARMOR}=3,4", "LOW..HIGH"),
        (f"balance --vary {ARMOR}=1..4 --vary units.gev.vp=1..2", "use sweep"),
        (f"balance --vary {ARMOR}=1..4 --target 60", "as in 0.6"),
        (f"balance --vary {ARMOR}=1..4 --side lefft", "did you mean 'left'"),
        (f"balance --vary {ARMOR}=1..4 --games 5", "--games"),
        (f"balance --vary {ARMOR}=1..4 --out held.txt", "cannot write there"),
        ("price --unit gevv", "did you mean 'gev'"),
        ("price --unit strongpoint", "not bought"),
        ("price --unit infantry", "no infantry budget"),
        ("price --unit gev --count 0", "--count"),
        ("price --unit gev --side left --side right", "both left and right"),
        ("price --unit gev --precision -1", "--precision"),
        ("search --unit infantry", "no infantry budget"),
        ("search --keep gev", "fields only heavy-tank"),
        ("search --top 0", "--top"),
        ("audit --boards -1", "--boards"),
    ],
)
def test_bad_input_is_refused_before_any_play(ogresim, monkeypatch, args, words):
    monkeypatch.delattr(Session, "open_executor")
    Path("held.txt").touch()
    code, out, err = ogresim(*args.split(), BRAWL)
    assert (code, out) == (2, "")
    assert words in err
