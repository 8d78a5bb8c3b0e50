"""`check`."""

import os
from collections.abc import Sequence

from experiments.results.checked import Checked
from experiments.results.folders import make_folder
from experiments.results.storage import save_map
from experiments.running.cases import (
    CaseLike,
    open_case,
)
from simcore.files.changes import Settings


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
        save_map(make_folder(out), checked.plot())
    return checked
