"""The build that this process runs: its mode, and a hash of the packages as they were imported."""

import hashlib
import os
import sys
from pathlib import Path


def _is_set(*names: str) -> bool:
    return any(os.environ.get(name, "") not in ("", "0") for name in names)


# Checks every index, and that no policy writes to the position.
CHECKED = _is_set("OGRESIM_CHECKED", "NUMBA_BOUNDSCHECK")

# Runs kernels as plain Python, for a debugger.
INTERPRETED = _is_set("NUMBA_DISABLE_JIT")

_imported: dict[str, str] = {}


def digest_of(folder: Path) -> str:
    """A hash of all the Python in a folder and below it, alike on every platform."""
    digest = hashlib.sha256()
    for path in sorted(folder.rglob("*.py"), key=Path.as_posix):
        source = path.read_bytes().replace(b"\r", b"")
        digest.update(path.relative_to(folder).as_posix().encode() + b"\0" + source)
    return digest.hexdigest()


def trust(package: str) -> None:
    """Let a package's kernels be cached. Call it as the package is imported."""
    _imported[package] = digest_of(Path(sys.modules[package].__path__[0]))


def is_trusted(module: str) -> bool:
    """Whether a module is in a package whose kernels may be cached."""
    return module.partition(".")[0] in _imported


def as_imported() -> str:
    """A hash of the rules and players that this process runs, whatever was edited since."""
    return "".join(digest for _, digest in sorted(_imported.items()))


trust("simcore")
