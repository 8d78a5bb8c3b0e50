"""The workbench's commands at their defaults."""

from experiments.core.results.wording import table
from tools.bench.timing import measure, timed

QUESTIONS = [
    "balance mark-iii-attack --vary sides.defender.budget.armor=8..16",
    "price skirmish --side west --unit superheavy",
    "search skirmish --side west",
]


def answers(cache: str) -> str:
    """The workbench at its defaults, beside plain play of as many games of the same case."""
    rows = [["Two threads", "Seconds", "Games", "Over plain play"]]
    for question in QUESTIONS:
        command, case, *options = question.split()
        timed(cache, command, case, *options, "--games=500")  # it may need an optional rule
        asked = timed(cache, command, case, *options, "--threads=2")
        games, plain = asked.result["games"], measure(cache, case, 40_000, "--threads=2")
        ratio = asked.seconds / games / (plain.seconds / plain.result["games"])
        rows.append([question, f"{asked.seconds:.0f}", f"{games:,}", f"{ratio:.2f}"])
    return table(rows)
