"""Keeps a copy of each file that a command reads, and gives the copies to a later command.

Each file is read once, so an edit in the middle of a command cannot change it either.
"""

import contextlib
import os
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from simcore.messages.errors import InputError

_PACKAGES = Path(__file__).parents[3]
_PRODUCT = ("simcore", "policies", "experiments")
# The folders whose files are copied. The product's other files are part of the engine.
_BUNDLED = ("scenarios", "maps", "studies", "styles")


class Copy(NamedTuple):
    """The bytes of a file that a command read."""

    name: str  # to save it under
    data: bytes


@dataclass
class Inputs:
    """What one command read. Each file is under the path by which it was asked for."""

    files: dict[str, Copy] = field(default_factory=dict)
    own_maps: dict[str, str] = field(default_factory=dict)  # that stood in for bundled ones
    saved_in: Path | None = None  # the copies' folder, if they stand in for the user's files
    trusted: tuple[Path, ...] = ()  # the copies of policy files that may run


_current: ContextVar[Inputs | None] = ContextVar("inputs", default=None)


def _key(path: Path) -> str | None:
    """A path as any system would ask for it, or None for a table of the engine."""
    if any(_PACKAGES / package in path.parents for package in _PRODUCT):
        return f"bundled:{path.parent.name}/{path.name}" if path.parent.name in _BUNDLED else None
    with contextlib.suppress(ValueError, RuntimeError):
        path = "~" / path.relative_to(Path.home())
    return str(path).replace("\\", "/")


@contextlib.contextmanager
def using(inputs: Inputs) -> Iterator[None]:
    """Read through these inputs within the block."""
    token = _current.set(inputs)
    try:
        yield
    finally:
        _current.reset(token)


@contextlib.contextmanager
def recording() -> Iterator[None]:
    """Keep what the block reads, unless it is already reading from saved copies."""
    held = _current.get()
    with using(held if held is not None and held.saved_in else Inputs()):
        yield


def current() -> Inputs:
    """What has been read so far."""
    return _current.get() or Inputs()


def _copy_of(path: Path) -> Copy | None:
    """The copy that is kept of a file, if there is one.

    A policy file among the copies asks for its neighbours by their saved names.
    """
    inputs = current()
    if (key := _key(path)) in inputs.files:
        return inputs.files[key]
    saved = {inputs.saved_in / c.name: c for c in inputs.files.values() if inputs.saved_in}
    return saved.get(path)


def is_file(path: str | Path) -> bool:
    """Whether `read` has a file there."""
    if _copy_of(Path(path)) is not None:
        return True
    return current().saved_in is None and os.path.isfile(path)


def read(path: Path, from_disk: Callable[[], bytes], name: str = "") -> bytes:
    """A file's bytes. `name` is for its copy, if not the file's own."""
    inputs = current()
    key = _key(path)
    if key is None:
        return from_disk()
    if (copy := _copy_of(path)) is None:
        if inputs.saved_in is not None:
            raise InputError("the result has no copy of it", source=str(path))
        copy = inputs.files[key] = Copy(name or path.name, from_disk())
    return copy.data


def bundled(name: str, make: Callable[[], bytes]) -> bytes | None:
    """Keep something of the product's as a file, and return the saved copy, if one stands in."""
    if (inputs := _current.get()) is None:
        return None
    if (key := f"bundled:{name}") not in inputs.files and inputs.saved_in is None:
        inputs.files[key] = Copy(name, make())
    return inputs.files[key].data if inputs.saved_in and key in inputs.files else None


def policy_file(path: Path) -> Path:
    """The file to run for a path: itself, or its saved copy if the user has trusted that."""
    inputs = current()
    copy = _copy_of(path)
    if inputs.saved_in is None:
        return path
    if copy is None:
        raise InputError("the result has no copy of it", source=str(path))
    if (saved := inputs.saved_in / copy.name) not in inputs.trusted:
        raise InputError("it runs only if you name it; read it, and add --trust", source=str(saved))
    return saved
