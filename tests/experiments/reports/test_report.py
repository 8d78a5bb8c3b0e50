"""`report`, and its page in headless Chromium."""

import json
from pathlib import Path

import pandas as pd
import pytest
from playwright.sync_api import expect

import experiments as ex
from experiments.reports.parts import PageReplay, PageTable, Section
from tests.cases import BRAWL, FOLDER

HEADINGS = ["Verdict", "The scenario", "What was changed", "Words in this report"]
HEADINGS += [
    "Victory levels",
    "Differences",
    "Forces",
    "Why does this side lose?",
    "Who kills what?",
]
HEADINGS += ["Is it close, or soon over?", "Do the victory bands work?", "Where should I set up?"]
HEADINGS += ["VP margins", "Game length"]
HEADINGS += ["Losses by type", "Special rules", "On the board", "A typical game", "Caveats"]
HOSTILE = "<img src=x onerror=alert(1)> $x^$ & co"
# The text of each cell that cannot be seen whole.
CUT_OFF = """() => [...document.querySelectorAll("td")].filter((cell) =>
  cell.getBoundingClientRect().right > innerWidth || cell.scrollWidth > cell.clientWidth + 1
).map((cell) => cell.textContent)"""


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


@pytest.fixture(scope="module")
def text(report):
    return report.to_html()


@pytest.mark.parametrize("width", [1300, 390])
def test_the_page_stands_alone_and_fits_its_window(visit, report, text, packs, width):
    page = visit(text, width)
    assert page.locator("h2").all_inner_texts() == [*HEADINGS, "Reproduce it"]
    assert page.inner_text("h1") == HOSTILE
    assert packs.verdict in page.inner_text("#verdict")
    assert page.locator("#caveats li").all_inner_texts() == packs.notes
    assert page.inner_text("pre") == packs.reproduce
    pictures = page.evaluate("[...document.images].map((image) => image.naturalWidth > 0)")
    assert pictures == [True] * len(report.charts)
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.evaluate(CUT_OFF) == []


def test_on_a_phone_charts_keep_their_size_and_say_that_they_scroll(visit, report, text):
    page = visit(text, 390)
    for figure in page.locator("figure").all():
        # A chart is 648 points wide, and its smallest text is 7.5 points high.
        assert figure.locator("img").bounding_box()["width"] * 7.5 / 648 >= 10
        expect(figure.locator(".cue span")).to_be_visible()
    page.locator(".cue input").first.check()
    assert page.locator("figure img").first.bounding_box()["width"] < 390
    assert report.charts["losses"].key in page.inner_text("main")
    cell = page.locator("td.figure").nth(1)
    assert HOSTILE in cell.evaluate("(cell) => getComputedStyle(cell, '::before').content")
    page.set_viewport_size({"width": 1300, "height": 900})
    expect(page.locator(".cue").first).to_be_hidden()


def test_any_table_fits_a_phone(visit):
    tables = [
        PageTable("t", ["unit", *["a heading"] * n], [["w" * size, *["1,234 to 5,678"] * n]])
        for n, size in ((1, 4), (1, 60), (2, 8), (3, 20), (12, 4))
    ]
    page = visit(
        ex.Report("", [], "", [], "", sections=[Section("", tables=tables)]).to_html(), 390
    )
    assert page.evaluate(CUT_OFF) == []
    assert [head.is_visible() for head in page.locator("thead").all()] == [True] + [False] * 4


def test_it_says_what_the_goals_the_levels_and_its_words_are(visit, report):
    opening = ex.Report("", [], "", [], "", sections=report.sections[:3])
    said = visit(opening.to_html()).inner_text("main")
    for words in (
        "The goal of the attacker is to destroy depot.",
        "draw\tnobody\tdamage(depot) >= 30",
        "damage(depot) is the structure points",
        "score is a side's chance of winning",
        "tactical is a computer player that follows rules of thumb",
    ):
        assert words in said


def test_on_a_phone_each_case_has_a_game_whose_key_opens_and_closes(visit, text, packs):
    page = visit(text, 390)
    page.locator("summary").last.click()
    for details, run in zip(page.locator("details").all(), packs.cases, strict=True):
        assert details.locator("iframe").get_attribute("sandbox") == "allow-scripts"
        details.locator("iframe").scroll_into_view_if_needed()
        game = details.frame_locator("iframe")
        expect(game.locator("h1 small")).to_contain_text(f"{run.label}: game")
        game.locator("#slider").fill("200")
        expect(game.locator("#counters .counter").first).to_be_visible()
        game.locator("#open-key").press("Enter")
        expect(game.locator("#key")).to_be_visible()
        game.locator("#key .close").click()
        expect(game.locator("#key")).to_be_hidden()


def test_the_key_of_a_replay_that_an_earlier_release_saved_closes(visit):
    old = '<dialog open><form method="dialog"><button>Close</button></form></dialog>'
    section = Section("", replays=[PageReplay("", "", old)])
    game = visit(ex.Report("", [], "", [], "", sections=[section]).to_html()).frame_locator(
        "iframe"
    )
    game.locator("button").click()
    expect(game.locator("dialog")).to_be_hidden()


def test_heat_maps_number_their_hexes_and_share_their_scales(report):
    table, shades = report.tables["board"], {"entered": {}, "lost": {}}
    for number, case in enumerate(table.index.unique("case"), 1):
        for axes in report.charts[f"board-{number}"].axes[:4]:
            side, meaning = axes.get_title().split(": ")
            measure = "lost" if "lost" in meaning else "entered"
            counts = table.xs(case).xs(side)[measure]
            assert counts.idxmax() in [text.get_text() for text in axes.texts]
            assert axes.get_xticklabels()[7].get_text() == "08"
            colors = list(map(tuple, axes.collections[-1].get_facecolor()))
            shaded = counts[counts >= counts.nlargest(len(colors)).min()]
            for count, color in zip(shaded, colors, strict=True):
                assert shades[measure].setdefault(count, color) == color
    assert min(len({*colors.values()}) for colors in shades.values()) > 5


def test_a_table_downloads_as_csv_and_a_case_as_a_scenario(visit, report, text, packs):
    page = visit(text)
    with page.expect_download() as download:
        page.locator("#scenarios a").last.click()
    download.value.save_as(download.value.suggested_filename)
    assert ex.run("forlorn-hope-2.toml", games=20).games.equals(packs.cases[1].games)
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
    files |= {*again.scenarios["right.budget.armor=2"]}
    assert {path.name for path in Path("sweep/report-files").iterdir()} == files


def test_games_of_other_rules_are_reported_without_a_replay():
    report = ex.report(ex.load(FOLDER / "result-format-1"))
    assert "A typical game" not in [section.title for section in report.sections]
    assert "No map or replay" in report.notes[-1]
    assert report.sections[0].title.startswith("The scenario")
    assert report.scenarios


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
