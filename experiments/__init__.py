"""Plays batches of games and reports on them. Each command is a function of the same name here.

Only the names in `__all__` are kept stable between releases.
"""

import importlib
from typing import TYPE_CHECKING, Any

from simcore import IllegalOrderError, InputError

if TYPE_CHECKING:
    from experiments.commands.auditing import audit
    from experiments.commands.inspecting import check
    from experiments.commands.listing import list
    from experiments.commands.matching import tournament
    from experiments.commands.playing import compare, run
    from experiments.commands.reckoning import odds
    from experiments.commands.replaying import replay
    from experiments.commands.tuning import tune
    from experiments.results.audit import Audit
    from experiments.results.comparison import Comparison
    from experiments.results.run import Run
    from experiments.results.storage import load
    from experiments.results.tournament import Tournament
    from experiments.results.tuning import Tuning
    from experiments.running.cases import Case

__all__ = [
    "Audit",
    "Case",
    "Comparison",
    "IllegalOrderError",
    "InputError",
    "Run",
    "Tournament",
    "Tuning",
    "audit",
    "check",
    "compare",
    "list",
    "load",
    "odds",
    "replay",
    "run",
    "tournament",
    "tune",
]

# Imported on first use, so that `ogresim --help` does not wait for pandas.
_HOMES = {
    "Audit": "results.audit",
    "Case": "running.cases",
    "Comparison": "results.comparison",
    "Run": "results.run",
    "Tournament": "results.tournament",
    "Tuning": "results.tuning",
    "audit": "commands.auditing",
    "check": "commands.inspecting",
    "compare": "commands.playing",
    "list": "commands.listing",
    "load": "results.storage",
    "odds": "commands.reckoning",
    "replay": "commands.replaying",
    "run": "commands.playing",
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
