"""Plays batches of games and reports on them. Each command is a function of the same name here.

Only the names in `__all__` are kept stable between releases.
"""

import importlib
from typing import TYPE_CHECKING, Any

from experiments.errors import NotSavedWarning
from simcore import IllegalOrderError, InputError

if TYPE_CHECKING:
    from experiments.commands.audit import audit
    from experiments.commands.authoring import new, schema
    from experiments.commands.balance import balance
    from experiments.commands.batch import batch
    from experiments.commands.check import check
    from experiments.commands.list import list
    from experiments.commands.map import map
    from experiments.commands.odds import odds
    from experiments.commands.price import price
    from experiments.commands.replay import replay
    from experiments.commands.report import report
    from experiments.commands.reproduce import reproduce
    from experiments.commands.rescore import rescore
    from experiments.commands.run import compare, run
    from experiments.commands.search import search
    from experiments.commands.sweep import sweep
    from experiments.commands.tournament import tournament
    from experiments.commands.tune import tune
    from experiments.results.comparison import Comparison
    from experiments.results.report import Report
    from experiments.results.run import Run
    from experiments.results.storage.loading import load
    from experiments.results.studies.audit import Audit
    from experiments.results.studies.balance import Balance
    from experiments.results.studies.batch import Batch
    from experiments.results.studies.pricing import Pricing
    from experiments.results.studies.purchases import Purchases
    from experiments.results.studies.sweep import Sweep
    from experiments.results.studies.tournament import Tournament
    from experiments.results.studies.tuning import Tuning
    from experiments.running.cases import Case

__all__ = [
    "Audit",
    "Balance",
    "Batch",
    "Case",
    "Comparison",
    "IllegalOrderError",
    "InputError",
    "NotSavedWarning",
    "Pricing",
    "Purchases",
    "Report",
    "Run",
    "Sweep",
    "Tournament",
    "Tuning",
    "audit",
    "balance",
    "batch",
    "check",
    "compare",
    "list",
    "load",
    "map",
    "new",
    "odds",
    "price",
    "replay",
    "report",
    "reproduce",
    "rescore",
    "run",
    "schema",
    "search",
    "sweep",
    "tournament",
    "tune",
]

# Imported on first use, so that `ogresim --help` does not wait for pandas.
_HOMES = {
    "Audit": "results.studies.audit",
    "Balance": "results.studies.balance",
    "Batch": "results.studies.batch",
    "Case": "running.cases",
    "Comparison": "results.comparison",
    "Pricing": "results.studies.pricing",
    "Purchases": "results.studies.purchases",
    "Report": "results.report",
    "Run": "results.run",
    "Sweep": "results.studies.sweep",
    "Tournament": "results.studies.tournament",
    "Tuning": "results.studies.tuning",
    "audit": "commands.audit",
    "balance": "commands.balance",
    "batch": "commands.batch",
    "check": "commands.check",
    "compare": "commands.run",
    "list": "commands.list",
    "load": "results.storage.loading",
    "map": "commands.map",
    "new": "commands.authoring",
    "odds": "commands.odds",
    "price": "commands.price",
    "replay": "commands.replay",
    "report": "commands.report",
    "reproduce": "commands.reproduce",
    "rescore": "commands.rescore",
    "run": "commands.run",
    "schema": "commands.authoring",
    "search": "commands.search",
    "sweep": "commands.sweep",
    "tournament": "commands.tournament",
    "tune": "commands.tune",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'experiments' has no attribute {name!r}")
        return getattr(importlib.import_module(f"experiments.{_HOMES[name]}"), name)

    def __dir__() -> "list[str]":
        return __all__
