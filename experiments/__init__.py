"""Plays batches of games and reports on them. Each command is a function of the same name here.

Only the names in `__all__` are kept stable between releases.
"""

import importlib
from typing import TYPE_CHECKING, Any

from simcore.messages.errors import IllegalOrderError, InputError, NotSavedWarning

if TYPE_CHECKING:
    from experiments.attack_odds.command import odds
    from experiments.audits.command import audit
    from experiments.audits.result import Audit
    from experiments.authoring.commands import check, new, schema
    from experiments.authoring.list import list
    from experiments.authoring.map import map
    from experiments.balancing.command import balance
    from experiments.balancing.result import Balance
    from experiments.batches.command import batch
    from experiments.batches.result import Batch
    from experiments.buying.command import buy
    from experiments.buying.result import Buying
    from experiments.core.arguments.cases import Case
    from experiments.core.results.comparison import Comparison
    from experiments.core.results.run import Run
    from experiments.explaining.command import explain
    from experiments.explanations.result import Explanation
    from experiments.force_search.command import search
    from experiments.force_search.result import Purchases
    from experiments.loading.command import load
    from experiments.price_lists.result import PriceList
    from experiments.pricing.command import price
    from experiments.pricing.result import Pricing
    from experiments.replays.command import replay
    from experiments.reports.command import report
    from experiments.reports.result import Report
    from experiments.reproducing.command import reproduce
    from experiments.rescoring.command import rescore
    from experiments.runs.command import compare, run
    from experiments.sweeps.command import sweep
    from experiments.sweeps.result import Sweep
    from experiments.tournaments.command import tournament
    from experiments.tournaments.result import Tournament
    from experiments.training.command import train
    from experiments.training.result import Training
    from experiments.tuning.command import tune
    from experiments.tuning.result import Tuning

__all__ = [
    "Audit",
    "Balance",
    "Batch",
    "Buying",
    "Case",
    "Comparison",
    "Explanation",
    "IllegalOrderError",
    "InputError",
    "NotSavedWarning",
    "PriceList",
    "Pricing",
    "Purchases",
    "Report",
    "Run",
    "Sweep",
    "Tournament",
    "Training",
    "Tuning",
    "audit",
    "balance",
    "batch",
    "buy",
    "check",
    "compare",
    "explain",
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
    "train",
    "tune",
]

# Imported on first use, so that `ogresim --help` does not wait for pandas.
_HOMES = {
    "Audit": "audits.result",
    "Balance": "balancing.result",
    "Batch": "batches.result",
    "Buying": "buying.result",
    "Case": "core.arguments.cases",
    "Comparison": "core.results.comparison",
    "Explanation": "explanations.result",
    "PriceList": "price_lists.result",
    "Pricing": "pricing.result",
    "Purchases": "force_search.result",
    "Report": "reports.result",
    "Run": "core.results.run",
    "Sweep": "sweeps.result",
    "Tournament": "tournaments.result",
    "Training": "training.result",
    "Tuning": "tuning.result",
    "audit": "audits.command",
    "balance": "balancing.command",
    "batch": "batches.command",
    "buy": "buying.command",
    "check": "authoring.commands",
    "compare": "runs.command",
    "explain": "explaining.command",
    "list": "authoring.list",
    "load": "loading.command",
    "map": "authoring.map",
    "new": "authoring.commands",
    "odds": "attack_odds.command",
    "price": "pricing.command",
    "replay": "replays.command",
    "report": "reports.command",
    "reproduce": "reproducing.command",
    "rescore": "rescoring.command",
    "run": "runs.command",
    "schema": "authoring.commands",
    "search": "force_search.command",
    "sweep": "sweeps.command",
    "tournament": "tournaments.command",
    "train": "training.command",
    "tune": "tuning.command",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'experiments' has no attribute {name!r}")
        return getattr(importlib.import_module(f"experiments.{_HOMES[name]}"), name)

    def __dir__() -> "list[str]":
        return __all__
