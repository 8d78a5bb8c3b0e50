"""`report`, and its page in headless Chromium."""

import json
from pathlib import Path

import pandas as pd
import pytest
from playwright.sync_api import expect

import experiments as ex
from tests.cases import BRAWL, FOLDER

HEADINGS = ["Verdict", "Victory levels", "Differences", "Forces", "VP margins", "Game length"]
HEADINGS += ["Losses by type", "Special rules", "On the board", "A typical game", "Caveats"]
HOSTILE = "<img src=x onerror=alert(1)> $x^$ & co"


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def packs():
    named = ex.Case("forlorn-hope:reload-packs", label=HOSTILE)
    return ex.compare("forlorn-hope", named, games=20)


@pytest.fixture(scope="module")
def report(packs):
    return ex.report(packs, title=HOSTILE)


@pytest.mark.parametrize("width", [1300, 380])
def test_the_page_stands_alone_and_fits_its_window(visit, report, packs, width):
    page = visit(report.to_html(), width)
    assert page.locator("h2").all_inner_texts() == [*HEADINGS, "Reproduce it"]
    assert page.inner_text("h1") == HOSTILE
    assert packs.verdict in page.inner_text("#verdict")
    assert page.locator("#caveats li").all_inner_texts() == packs.notes
    assert page.inner_text("pre") == packs.reproduce
    pictures = page.evaluate("[...document.images].map((image) => image.naturalWidth > 0)")
    assert pictures == [True] * len(report.charts)
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_the_typical_game_plays_inside_the_page(visit, report):
    game = visit(report.to_html()).frame_locator("iframe")
    game.locator("#slider").fill("200")
    expect(game.locator("#counters .counter").first).to_be_visible()


def test_a_table_downloads_as_csv(visit, report):
    page = visit(report.to_html())
    with page.expect_download() as download:
        page.click("a[download='losses.csv']")
    table = pd.read_csv(download.value.path(), index_col=[0, 1, 2])
    pd.testing.assert_frame_equal(table, report.tables["losses"], check_dtype=False)


def test_the_board_and_the_tables_count_the_same_losses(report, packs):
    run, tables = packs.cases[0], report.tables
    for side in run.sides:
        lost = (
            tables["losses"]
            .sort_index()
            .loc[(run.label, side), "lost"]
            .drop("strongpoint", errors="ignore")
        )
        assert tables["board"].sort_index().xs((run.label, side))["lost"].sum() == pytest.approx(
            lost.sum()
        )
    reloads = tables["special-rules"].loc[(HOSTILE, "reloads", "attacker"), "per_game"]
    assert reloads == packs.cases[1].games["attacker.reloads"].mean() > 0


def test_the_margin_is_that_of_lost_vp():
    run = ex.run(BRAWL, games=200)
    margins = ex.report(run, games=1).tables["margins"]
    lead = run.games["right.lost.heavy-tank"] - run.games["left.lost.heavy-tank"]
    assert margins["mean"].tolist() == pytest.approx([6 * lead.mean()])


def test_a_study_is_reported_with_its_files_and_can_be_reported_again(ogresim):
    ex.sweep(BRAWL, vary={"sides.right.budget.armor": "1..6"}, games=20, out="sweep")
    first = json.loads(ogresim("report", "sweep", "--games", 2, "--json")[1])
    Path("sweep/report-files/mine.txt").touch()
    again = ex.report("sweep", label="right.budget.armor=2", games=2)
    assert str(again.path) == first["page"] == "sweep/report.html"
    assert "1 of its 6 runs: right.budget.armor=2" in again.path.read_text(encoding="utf-8")
    files = {f"{name}.{kind}" for name in again.charts for kind in ("png", "svg")}
    files |= {f"{name}.csv" for name in again.tables} | {"contents.json", "mine.txt"}
    assert {path.name for path in Path("sweep/report-files").iterdir()} == files


def test_games_of_other_rules_are_reported_without_a_replay():
    report = ex.report(ex.load(FOLDER / "result-format-1"))
    assert "A typical game" not in [section.title for section in report.sections]
    assert "No map or replay" in report.notes[-1]


@pytest.mark.parametrize(
    ("args", "words"),
    [
        ("absent", "manifest.json"),
        ("run --label nobody", "unknown case"),
        ("run --games 0", "--games"),
        ("run --out mine.html", "is not a report"),
        ("run --out mine.pdf", "name a .html file"),
        ("run --out other.html", "other-files/kept was not written by ogresim"),
    ],
)
def test_bad_input(ogresim, args, words):
    ex.run(BRAWL, games=2, out="run")
    Path("mine.html").write_text("mine")
    Path("other-files/kept").mkdir(parents=True)
    code, out, err = ogresim("report", *args.split())
    assert (code, out, Path("mine.html").read_text()) == (2, "", "mine")
    assert words in err


def test_a_report_lasts_only_as_long_as_its_games():
    ex.run("forlorn-hope", games=2, out="run")
    Path("run/report.html").write_text('<meta name="generator" content="ogresim report">')
    ex.run("forlorn-hope", games=2, out="run", overwrite=True)
    assert Path("run/report.html").exists()
    ex.run("forlorn-hope", games=3, out="run", overwrite=True)
    assert not Path("run/report.html").exists()
