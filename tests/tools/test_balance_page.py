"""The script that writes the balance page."""

import re
from pathlib import Path

import experiments
from experiments.core.arguments.vary import Family, read_keys
from simcore.ogre.state.events import Event
from tests.cases import EVERY_CASE
from tools.balance_page import Plan, bundled_cases, load_plan, measure, page

ARMOR = "sides.defender.budget.armor"
PAGE = Path(__file__).parents[2] / "docs/findings/balance.md"


def test_it_takes_every_bundled_case_and_each_lever_fits_its_cases():
    plan = load_plan()
    assert [case for cases in bundled_cases().values() for case in cases] == EVERY_CASE
    assert set(plan.events) <= {event.name.lower() for event in Event}
    for case in EVERY_CASE:
        for key in read_keys(plan.ranges(case)) if plan.ranges(case) else ():
            family = Family(case, (), (), [key])
            low, high = (family.at(value).scenario for value in key.span)
            assert low != high


def test_the_committed_page_has_a_score_for_every_case():
    parts = PAGE.read_text(encoding="utf-8").split("\n\n")
    tables = "\n".join(part for part in parts if part.startswith("| Case | Score"))
    rows = re.findall(r"^\| `([^`]+)` \| \**[\d.]+%", tables, re.M)
    assert rows == [case[max(0, case.find(":")) :] for case in EVERY_CASE]


def test_only_a_lopsided_case_is_marked_and_given_the_first_range_that_evens_it():
    levers = {"mark-v": [f"{ARMOR}=10..12", f"{ARMOR}=18..32", f"{ARMOR}=40..42"]}
    plan = Plan(format=1, events=["rams", "smoke_laid"], levers=levers | {"skirmish": ["wrong"]})
    entries = {case: [measure(case, plan, 300, 500)] for case in ("mark-v-attack", "skirmish")}
    text = page(entries, plan.events, 500)
    balance = entries["mark-v-attack"][0].balance
    score = experiments.run("mark-v-attack", games=300, progress=False).score["value"].iloc[0]
    assert re.findall(r"\*\*([\d.]+%)\*\*", text) == [f"{score:.1%}"]
    assert 20 < balance.value < 30
    assert f"| `mark-v-attack` | `defender.budget.armor` | 20 | {balance.value:.0f}"[:-1] in text
    assert "| `rams` | 1 | 1 | `mark-v-attack` |" in text
    assert "| `smoke_laid` | 0 | 0 |" in text
