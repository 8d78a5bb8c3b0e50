"""What every result of play has, and so what a report or a result folder can be made from."""

import abc
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from experiments.core.results import wording

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from experiments.core.results.manifest import BaseManifest
    from experiments.core.results.run import Run


class Result(abc.ABC):
    """The result of a command that plays games.

    It has a `verdict`, `notes`, `tables`, a `plot()`, and the command to `reproduce` it.
    """

    notes: list[str]  # what it rests on
    manifest: "BaseManifest | None" = None  # a run within another result has none of its own
    save_error: str | None = None  # why it is not where it was to be saved
    _folder: Path | None = None
    _files: Mapping[str, bytes] = {}  # its inputs and replays, by their names in a folder

    @property
    def reproduce(self) -> str:
        """The command line that gives it again, or else the call in Python.

        That of a saved result needs its folder and nothing else.
        """
        if self.manifest is None:
            return ""
        return self.manifest.command_for(self._folder) if self._folder else self.manifest.asked

    @property
    @abc.abstractmethod
    def cases(self) -> "list[Run]":
        """The runs that it keeps."""

    @property
    @abc.abstractmethod
    def verdict(self) -> str:
        """The finding, in plain words."""

    @property
    @abc.abstractmethod
    def tables(self) -> dict[str, pd.DataFrame]:
        """The result's tables, under the names of their CSV files. The main table is first."""

    @abc.abstractmethod
    def plot(self) -> "Figure": ...

    @abc.abstractmethod
    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""

    def _more_charts(self) -> "Mapping[str, Figure]":
        """The charts that a result folder keeps besides the main one, by name."""
        return {}

    def _featured(self) -> "list[Run]":
        """The runs that a report goes into, the most telling first."""
        return self.cases

    def _main_run(self) -> "Run | None":
        """The run that is meant when no label is given, if there is one."""
        return None if self.cases[1:] else self.cases[0]

    def _by_label(self) -> "dict[str, Run]":
        """The runs, under every name that `--label` takes."""
        return {run.label: run for run in self.cases}

    def _all_games(self) -> pd.DataFrame:
        tables = {run.label: run.games for run in self.cases}
        games = pd.concat(tables, names=["case"])
        # Inserting a column in so wide a table would make pandas warn.
        return pd.concat([games.index.to_frame()["case"], games], axis=1).reset_index(drop=True)

    def _printed(self, *parts: str, verdict: str | None = None) -> str:
        """The result for a terminal: the verdict, those parts that are not empty, and the notes."""
        notes = wording.bullets("Notes", self.notes) if self.notes else ""
        return "\n\n".join(filter(None, [f"Verdict: {verdict or self.verdict}", *parts, notes]))

    def __repr__(self) -> str:
        return str(self)
