"""Plays batches of games and reports on them. Each command is a function of the same name here.

Only the names in `__all__` are kept stable between releases.
"""

import importlib
from typing import TYPE_CHECKING, Any

from simcore import IllegalOrderError, InputError

if TYPE_CHECKING:
    from experiments.commands.auditing import audit
    from experiments.commands.authoring import new, schema
    from experiments.commands.balancing import balance
    from experiments.commands.batching import batch
    from experiments.commands.inspecting import check
    from experiments.commands.listing import list
    from experiments.commands.mapping import map
    from experiments.commands.matching import tournament
    from experiments.commands.playing import compare, run
    from experiments.commands.pricing import price
    from experiments.commands.reckoning import odds
    from experiments.commands.replaying import replay
    from experiments.commands.reporting import report
    from experiments.commands.rescoring import rescore
    from experiments.commands.searching import search
    from experiments.commands.sweeping import sweep
    from experiments.commands.tuning import tune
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
    "audit": "commands.auditing",
    "balance": "commands.balancing",
    "batch": "commands.batching",
    "check": "commands.inspecting",
    "compare": "commands.playing",
    "list": "commands.listing",
    "load": "results.storage.loading",
    "map": "commands.mapping",
    "new": "commands.authoring",
    "odds": "commands.reckoning",
    "price": "commands.pricing",
    "replay": "commands.replaying",
    "report": "commands.reporting",
    "rescore": "commands.rescoring",
    "run": "commands.playing",
    "schema": "commands.authoring",
    "search": "commands.searching",
    "sweep": "commands.sweeping",
    "tournament": "commands.matching",
    "tune": "commands.tuning",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'experiments' has no attribute {name!r}")
        return getattr(importlib.import_module(f"experiments.{_HOMES[name]}"), name)

    def __dir__() -> "list[str]":
        return __all__
