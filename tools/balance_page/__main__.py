"""The command behind `make balance`."""

from pathlib import Path

import typer

from tools.balance_page.measuring import Entry, bundled_cases, load_plan, measure
from tools.balance_page.page import page


def main(out: Path, games: int = 4000, balance_games: int = 6000) -> None:
    """Measure every bundled case, and write the page to OUT."""
    plan, scenarios = load_plan(), dict[str, list[Entry]]()
    for name, cases in bundled_cases().items():
        for case in cases:
            entry = measure(case, plan, games, balance_games)
            scenarios.setdefault(name, []).append(entry)
            print(f"{case}: {(entry.cure or entry.run).verdict}", flush=True)
    out.write_text(page(scenarios, plan.events, balance_games), encoding="utf-8")


if __name__ == "__main__":
    typer.run(main)
