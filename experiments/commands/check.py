"""`check`."""

import os
from collections.abc import Sequence
from pathlib import Path

from experiments.results.checked import Checked
from experiments.results.storage import files, pictures
from experiments.running.cases import CaseLike, open_case
from simcore.messages.errors import InputError
from simcore.scenario.changes import Settings

_MAP = "map.png"


def _save_map(checked: Checked, folder: Path) -> None:
    path = folder / _MAP
    with files.writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        if os.path.lexists(path) and not pictures.is_signed(path, "check"):
            raise InputError(f"it holds some other {_MAP}", source=f"--out {folder}")
        files.put(path, pictures.signed(checked.plot(), path, "check"))


def check(
    case: CaseLike,
    *,
    set: Settings = (),
    unset: Sequence[str] = (),
    out: str | os.PathLike[str] | None = None,
) -> Checked:
    """Validate a case without playing it. `out` is a folder for a picture of the map."""
    checked = Checked(open_case(case, set, unset))
    if out is not None:
        _save_map(checked, files.folder_named(out))
    return checked
