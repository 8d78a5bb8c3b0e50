"""Runs a user's policy file, and takes one name from it."""

import contextlib
import hashlib
import importlib
import linecache
import sys
from collections.abc import Iterator
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

from policies.custom.functions import as_code_error
from simcore.core.engine import Player
from simcore.jit.user_code.errors import CodeError, SourceLine
from simcore.messages.errors import InputError, unknown
from simcore.scenario.files import inputs

_running: list[Path] = []


@contextlib.contextmanager
def _importing_from(folder: Path) -> Iterator[None]:
    """Let a file import those beside it: afresh each time, for another folder may share names."""
    before, wrote = set(sys.modules), sys.dont_write_bytecode
    sys.path.insert(0, str(folder))
    sys.dont_write_bytecode = True
    importlib.invalidate_caches()
    try:
        yield
    finally:
        sys.path.remove(str(folder))
        sys.dont_write_bytecode = wrote
        for name in set(sys.modules) - before:
            file = Path(getattr(sys.modules[name], "__file__", None) or "")
            top = folder / name.partition(".")[0]
            if file == top.with_suffix(".py") or top in file.parents:
                if top.name not in ("simcore", "policies", "experiments"):
                    del sys.modules[name]
                    if file.suffix == ".py":
                        inputs.read(file, file.read_bytes, file.relative_to(folder).as_posix())


def current_folder() -> Path:
    """Where a relative path starts: beside the policy file that is being run, if one is."""
    return _running[-1].parent if _running else Path()


def _run(path: Path, source: bytes) -> ModuleType:
    """Run a policy file as a module. Any error names the user's line."""
    module = ModuleType(f"policy_{hashlib.sha256(bytes(path) + source).hexdigest()[:16]}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    linecache.checkcache()
    linecache.cache.pop(str(path), None)
    try:
        code = compile(source, path, "exec", dont_inherit=True)
    except (SyntaxError, ValueError) as error:
        place = SourceLine.at(str(path), getattr(error, "lineno", None) or 1)
        cause = "save it as UTF-8" if b"\0" in source else getattr(error, "msg", error)
        raise CodeError(place, f"not valid Python: {cause}") from None
    first_line = SourceLine.at(str(path), 1)
    _running.append(path)
    try:
        with _importing_from(path.parent), contextlib.redirect_stdout(sys.stderr):
            exec(code, vars(module))
    except CodeError:
        raise
    except InputError as error:
        raise CodeError(as_code_error(error, first_line).place, str(error)) from None
    except (Exception, SystemExit) as error:
        raise as_code_error(error, first_line) from error
    finally:
        _running.pop()
    return module


def load(path: Path, name: str) -> Any:
    """The player or function of a name in a file, read afresh so that no edit is missed."""
    try:
        source = inputs.read(path, path.read_bytes)
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", source=str(path)) from None
    if path.resolve() in _running:
        cause = 'it loads itself; put what runs games under `if __name__ == "__main__":`'
        raise InputError(cause, source=str(path))
    module = _run(path.resolve(), source)
    offered = {
        key: value
        for key, value in vars(module).items()
        if isinstance(value, Player)
        or (isinstance(value, FunctionType) and value.__module__ == module.__name__)
    }
    if name not in vars(module) and not offered:
        raise InputError("it defines no player and no function", source=str(path))
    if not name:
        choices = ", ".join(offered)
        raise InputError(f"write FILE.py:NAME; its names are: {choices}", source=str(path))
    if name not in vars(module):
        raise InputError(unknown("player or function", name, offered), source=str(path))
    return vars(module)[name]
