"""`train`."""

import os
from collections.abc import Sequence
from pathlib import Path

from experiments.core.arguments import open_budgets
from experiments.core.arguments.cases import CaseLike, check_same_sides, open_cases
from experiments.core.disk import exports, files
from experiments.core.play.practising import PracticeOptions, self_play
from experiments.core.play.session import Scheduler, Session
from experiments.core.storage.saving import not_saved
from experiments.forces.open_budgets import spend_open_budgets
from experiments.training.result import Training
from policies.learner.trained import SUFFIX, from_file
from simcore.core.case import Case
from simcore.messages.errors import InputError
from simcore.scenario.files import inputs
from simcore.scenario.files.patches import Settings

_CHART = ".png"


def _is_own(path: Path) -> bool:
    """Whether a file is one that `train` wrote."""
    if path.suffix == _CHART:
        return exports.is_signed(path, "train")
    try:
        from_file(path.read_bytes())
    except InputError:
        return False
    return True


def _check_free(path: Path, overwrite: bool) -> None:
    with files.writing(path, "--save"):
        if not os.path.lexists(path):
            return
        if not path.is_file() or not _is_own(path):
            cause = f"{path} is in the way, and `train` did not write it; name a new file"
            raise InputError(cause, source="--save")
        if not overwrite:
            raise InputError(f"{path} exists; name a new file, or add --overwrite", source="--save")


def _paths(save: str | os.PathLike[str], overwrite: bool) -> tuple[Path, Path]:
    """The players' file and the chart beside it, checked to be free and writable."""
    path = Path(save).expanduser()
    if path.suffix.lower() != SUFFIX:
        raise InputError(f"its name should end in {SUFFIX}", source=f"--save {save}")
    chart = path.with_suffix(_CHART)
    for each in (path, chart):
        _check_free(each, overwrite)
    with files.writing(path, "--save"):
        path.parent.mkdir(parents=True, exist_ok=True)
        files.check_writable(path.parent)
    return path, chart


def _save(result: Training, save: str | os.PathLike[str], overwrite: bool) -> None:
    try:
        path, chart = _paths(save, overwrite)  # again, since practice can take hours
        with files.writing(path, "--save"):
            files.put(path, result._trained.file)
            result.path = path
            files.put(chart, exports.signed(result.plot(), chart, "train"))
    except InputError as error:
        not_saved(result, f"{error}. The practice is cached, so the same command will be quick.")


def _opened(
    session: Session, cases: Sequence[CaseLike], settings: Settings, unset: Sequence[str]
) -> list[Case]:
    with inputs.recording():
        opened = open_cases(cases, settings, unset)
    if not opened:
        raise InputError("give at least one case", source="train")
    check_same_sides(opened)
    spend_open_budgets(session)
    return opened


def train(
    *cases: CaseLike,
    practice: int | None = None,
    practice_seed: int | None = None,
    save: str | os.PathLike[str] | None = None,
    overwrite: bool = False,
    threads: int | None = None,
    scheduler: Scheduler = None,
    set: Settings = (),
    unset: Sequence[str] = (),
    progress: bool = True,
) -> Training:
    """Have the sides of one or more cases practise against each other, and keep what they learn.

    Args:
        cases: Each as `run` takes one. They need the same sides, and are practised in turn.
        practice: How many games to play. By default, as many as `run` would practise.
        practice_seed: The same seed gives the same players. It is 0 by default.
        save: A .npz file for the players, which `policy` takes. A chart is saved beside it.
        overwrite: Whether to replace the files of an earlier `train`.
        threads: How many threads play the games. Practice can use up to four.
        scheduler: A Dask scheduler's address, or a `Client`, whose workers then play the games.
        set: New values for keys of the scenario, by path, as in {"units.gev.vp": 5}.
        unset: Paths of keys to delete from the scenario, before `set` applies.
        progress: Whether to show progress on standard error.
    """
    options = PracticeOptions(practice, practice_seed)
    session = Session(0, threads, progress, scheduler, options)
    if practice == 0:
        raise InputError("should be above 0, or there is nothing to keep", source="--practice")
    if save is not None:
        _paths(save, overwrite)
    elif overwrite:
        raise InputError("it needs --save", source="--overwrite")
    opened = open_budgets.calling(lambda: _opened(session, cases, set, unset))
    result = Training(opened, *session.practise([self_play(opened, options)], "Practising"))
    if save is not None:
        _save(result, save, overwrite)
    return result
