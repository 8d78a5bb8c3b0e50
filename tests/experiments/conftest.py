import os
import shutil
import sys

import pytest
from playwright.sync_api import sync_playwright

from experiments import cli

BROWSERS = ("chromium", "chromium-browser", "google-chrome")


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
    context = browser.new_context(reduced_motion="reduce", offline=True)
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
