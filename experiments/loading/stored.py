"""Tells a scenario from a stored result, for the commands that take either."""

import os
from pathlib import Path

from experiments.core.arguments.cases import CaseLike
from experiments.core.disk.files import MANIFEST
from experiments.core.results.base import Result
from experiments.core.results.notes import few_of
from experiments.core.results.run import Run
from experiments.loading.command import load
from simcore.messages.errors import InputError, unknown
from simcore.scenario.files.reading import bundled


def _is_folder(case: CaseLike) -> bool:
    """A bundled name is always the scenario. So is a file's stem, unless the folder is a run."""
    if not isinstance(case, str | os.PathLike) or case in ["", *bundled("scenarios")]:
        return False
    folder = os.path.expanduser(case)
    has_twin = os.path.isfile(f"{folder}.toml")
    return os.path.isfile(Path(folder, MANIFEST)) or (os.path.isdir(folder) and not has_twin)


def stored_result(case: CaseLike | Result, label: str | None) -> Result | None:
    """The result that `case` is or names the folder of, or None if it names a scenario."""
    if isinstance(case, Result):
        return case
    if _is_folder(case):
        return load(str(case))
    if label is not None:
        raise InputError("it picks a case of a saved comparison", source="--label")
    return None


def run_in(result: Result, label: str | None) -> Run:
    """The run of a result that has this label. One that is alone needs none."""
    runs = result._by_label()
    if label is None and (run := result._main_run()) is not None:
        return run
    if label is None:
        cause = f"it holds several cases; pick one with --label: {few_of(list(map(repr, runs)))}"
        raise InputError(cause, source=result._folder.name if result._folder else "the result")
    if label not in runs:
        raise InputError(unknown("case", label, runs), source="--label")
    return runs[label]
