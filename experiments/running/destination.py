"""`--out` and `--overwrite`."""

import os
from typing import TypeVar

from experiments.results.base import Result
from experiments.results.manifest import Manifest, Stored
from experiments.results.storage import folders, saving
from experiments.results.studies.study import Study
from simcore.errors import InputError

S = TypeVar("S", bound=Study)


class Destination:
    """Where `--out` says that a result goes, if anywhere. Made before any play, to check it.

    With a `manifest`, a folder that holds the same games may be written again.
    """

    def __init__(
        self, out: str | os.PathLike[str] | None, overwrite: bool, manifest: Manifest | None = None
    ) -> None:
        self.folder, self.overwrite = None if out is None else folders.make_folder(out), overwrite
        if self.folder is not None:
            saving.claim(self.folder, manifest, overwrite)
        elif overwrite:
            raise InputError("it needs --out", source="--overwrite")

    def save(self, manifest: Stored, result: Result) -> None:
        if self.folder is not None:
            saving.save(self.folder, manifest, result, self.overwrite)

    def keep(self, result: S) -> S:
        self.save(result.manifest, result)
        return result
