"""`--trust`: the user's word that a policy file, which some other file names, may run."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from experiments.core.results.manifest import CaseRecord
from policies.catalog import UntrustedError
from simcore.messages import shell
from simcore.messages.errors import InputError

Trust = str | os.PathLike[str] | Sequence[str | os.PathLike[str]]


def trusted_files(given: Trust) -> tuple[Path, ...]:
    """The files that `--trust` names, checked to exist."""
    names: Sequence[Any] = given if isinstance(given, list | tuple) else [given]
    for name in names:
        if not isinstance(name, str | os.PathLike) or not os.path.isfile(os.path.expanduser(name)):
            raise InputError("it should be a policy file, FILE.py", source=f"--trust {name}")
    return tuple(Path(name).expanduser() for name in names)


def check_needed(trusted: Sequence[Path], records: Iterable[CaseRecord]) -> None:
    """Refuse a trusted file that none of the players comes from."""
    codes = [seat.code for record in records for seat in record.policies.values()]
    used = {code.file_name for code in codes if code}
    for path in trusted:
        if not {path.name, path.resolve().name} & used:
            raise InputError("no player here comes from that file", source=f"--trust {path}")


def trust_cure(error: UntrustedError) -> str:
    """The error's cause, with the option that would let the file run."""
    return f"{error.cause}; read that file, and then add --trust {shell.quote(error.code)}"
