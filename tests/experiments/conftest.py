import functools
import os
import shutil
import sys
from pathlib import Path
from unittest import mock

import pytest
from playwright.sync_api import sync_playwright

import experiments as ex
from experiments import cli
from experiments.core.chances import learning
from experiments.core.charts.style import Chart
from tests.cases import FOLDER
from tests.experiments.saves import STUDY

BROWSERS = ("chromium", "chromium-browser", "google-chrome")

FEW_GAMES = 20


class _HastySource(learning.ChanceSource):
    @functools.cached_property
    def model(self):
        effort = self.effort._replace(games=FEW_GAMES)
        with mock.patch.object(learning, "LEAST_GAMES", FEW_GAMES):
            return learning.ChanceSource(self.case, self.players, effort).model


@pytest.fixture(scope="session", autouse=True)
def hasty_chances():
    """Every replay's page learns its chances, so in tests it learns them from only a few games."""
    with pytest.MonkeyPatch.context() as patch:
        for module in ("experiments.core.replays.details", "experiments.replays.command"):
            patch.setattr(f"{module}.ChanceSource", _HastySource)
        yield


@pytest.fixture
def ogresim(monkeypatch, capsys):
    def call(*args):
        monkeypatch.setattr(sys, "argv", ["ogresim", *map(str, args)])
        with pytest.raises(SystemExit) as stop:
            cli.main()
        return stop.value.code, *capsys.readouterr()

    return call


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, BROWSERS)), None)
    if path is None:
        reason = f"the page's tests need one of these on PATH: {', '.join(BROWSERS)}"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a page. The test fails if it logs an error, or asks for anything but itself."""
    context = browser.new_context(reduced_motion="reduce", offline=True, has_touch=True)
    page, trouble, path = context.new_page(), [], tmp_path / "page.html"
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("console", lambda message: trouble.append(message.text))
    page.on("request", lambda r: r.url.startswith(path.as_uri()) or trouble.append(r.url))

    def open_page(text, width=1400, address=""):
        path.write_text(text, encoding="utf-8")
        page.set_viewport_size({"width": width, "height": 900})
        page.goto(path.as_uri() + address)
        return page

    yield open_page
    context.close()
    assert not trouble


@pytest.fixture
def desk(tmp_path, monkeypatch):
    """A current folder with a scenario, its map and a study. Charts are drawn as one pixel."""
    monkeypatch.chdir(tmp_path)
    for name in ("draft.toml", "valley.toml"):
        shutil.copy(FOLDER / name, ".")
    Path("study.toml").write_text(STUDY)
    for kind in (ex.Run, ex.Comparison, ex.Sweep, ex.Batch, ex.Tuning):
        monkeypatch.setattr(kind, "plot", lambda _: Chart(figsize=(0.01, 0.01)))


@pytest.fixture(autouse=True)
def explain_only_where_asked(request, monkeypatch):
    """An explanation takes seconds, so only the tests of `explain` have one in their reports."""
    if request.path.parent.name != "explaining":
        monkeypatch.setattr(
            "experiments.reports.sections.ReportBuilder.explanation", lambda *_: None
        )
