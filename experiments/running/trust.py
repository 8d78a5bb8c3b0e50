"""`--trust`: the user's word that a policy file, which some other file names, may run."""

import os
import shlex
from collections.abc import Iterable, Sequence
from pathlib import Path, PureWindowsPath
from typing import Any

from experiments.results.manifest import CaseRecord
from policies.catalog import UntrustedError
from simcore.errors import InputError

Trust = str | os.PathLike[str] | Sequence[str | os.PathLike[str]]


def trusted_files(given: Trust) -> tuple[Path, ...]:
    names: Sequence[Any] = given if isinstance(given, list | tuple) else [given]
    for name in names:
        if not isinstance(name, str | os.PathLike) or not os.path.isfile(os.path.expanduser(name)):
            raise InputError("it should be a policy file, FILE.py", source=f"--trust {name}")
    return tuple(Path(name).expanduser() for name in names)


def check_needed(trusted: Sequence[Path], records: Iterable[CaseRecord]) -> None:
    codes = [seat.code for record in records for seat in record.policies.values()]
    used = {PureWindowsPath(c.file.rpartition(":")[0]).name for c in codes if c and c.file}
    for path in trusted:
        if not {path.name, path.resolve().name} & used:
            raise InputError("no player here comes from that file", source=f"--trust {path}")


def trust_cure(error: UntrustedError) -> str:
    return f"{error.cause}; read that file, and then add --trust {shlex.quote(str(error.code))}"
