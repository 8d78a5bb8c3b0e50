"""The script that writes the balance page."""

import re
from pathlib import Path

import pytest

import experiments
from experiments.core.arguments.cases import open_case
from simcore.ogre.state.events import Event
from tests.cases import EVERY_CASE
from tests.experiments.training.watching import no_practice
from tools.balance_page import measure, page
from tools.bundled_cases import bundled_cases, load_plan

PAGE = Path(__file__).parents[2] / "docs/findings/balance.md"


def test_it_takes_every_bundled_case_and_each_lever_fits_its_cases():
    plan = load_plan()
    assert [case for cases in bundled_cases().values() for case in cases] == EVERY_CASE
    assert set(plan.events) <= {event.name.lower() for event in Event}
    assert sorted(case for group in plan.groups.values() for case in group.cases) == sorted(
        EVERY_CASE
    )
    near_even = dict(text.split("=") for text in plan.near_even if "=" in text)
    for group in plan.groups.values():
        for case in group.cases if group.lever else ():
            low, high = group.lever.span(case)
            even = near_even.get(f"{case.split(':')[0]} {group.lever.key}", "nan")
            assert low < high
            assert low <= group.lever.stated(case) <= high or low <= float(even) <= high
            for value in (low, high):
                open_case(case, {group.lever.key: value}, ())


def test_the_committed_page_has_a_score_for_every_case():
    parts = PAGE.read_text(encoding="utf-8").split("\n\n")
    tables = "\n".join(part for part in parts if part.startswith("| Case | Score"))
    rows = re.findall(r"^\| `([^`]+)` \| \**[\d.]+%", tables, re.M)
    assert rows == [case[max(0, case.find(":")) :] for case in EVERY_CASE]


@pytest.mark.usefixtures("learner_by_default")
def test_only_a_lopsided_case_is_marked_and_evened_by_the_shipped_players(monkeypatch):
    no_practice(monkeypatch)
    plan, case = load_plan(), "forlorn-hope:g1"
    entries = {name: [measure(name, plan, 300, 3000)] for name in (case, "skirmish")}
    text = page(entries, ["overruns", "smoke_laid"], 3000)
    balance = entries[case][0].balance
    score = experiments.run(case, games=300, progress=False).score["value"].iloc[0]
    assert re.findall(r"\*\*([\d.]+%)\*\*", text) == [f"{score:.1%}"]
    assert 6 < balance.value < 9
    (shown,) = re.findall(r"\| `:g1` \| `defender.budget.armor` \| 10 \| ([\d.]+) ", text)
    assert float(shown) == pytest.approx(balance.value, abs=0.5)
    assert "| `overruns` | 2 | 2 |" in text
    assert "| `smoke_laid` | 0 | 0 |" in text
