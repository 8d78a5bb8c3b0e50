"""Finds all that a user's functions use, to check it and to tell one player from another."""

import ast
import builtins
import contextlib
import dis
import enum
import functools
import hashlib
import inspect
import numbers
import re
import sys
import textwrap
import types
from collections.abc import Callable, Iterable, Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple, cast

import numpy as np

from policies.custom import TOOLKIT
from simcore.jit.user_code.errors import PLAIN_PYTHON, CodeError, SourceLine
from simcore.messages.errors import suggestion

Function = Callable[..., Any]

_LIBRARIES = {*sys.stdlib_module_names, "numpy", "numba", "scipy", "pandas", "simcore", "policies"}
_ONLY_IN_PYTHON = ("print", "breakpoint", "input", "open")
_TOOLKIT_NAMES = [name for names in TOOLKIT.values() for name in names]
_MISSING = object()

# The source of each code object that has been read or unpickled, by its id. Its file may since have
# been edited, or be on another machine. The code is held so that its id stays its own.
_sources: dict[int, tuple[CodeType, str]] = {}


class Use(NamedTuple):
    """A name from outside a function, such as `LIMIT` or `helpers.score`."""

    name: str
    value: Any
    code: CodeType
    line: int

    def error(self, cause: str) -> CodeError:
        """An error that names the line of this use."""
        return CodeError(SourceLine.at(self.code.co_filename, self.line), cause)


def _module_name(value: Any) -> str:
    if isinstance(value, FunctionType):
        return value.__module__ or "__main__"
    owner = getattr(value, "__self__", None)
    home = getattr(value, "__module__", None) or type(owner).__module__
    return value.__name__ if isinstance(value, ModuleType) else str(home)


def _is_users(value: Any, kind: type = FunctionType) -> bool:
    """Whether a value is of some kind, and comes from the user's code and not from a library."""
    return isinstance(value, kind) and _module_name(value).partition(".")[0] not in _LIBRARIES


def _nested_code(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested_code(constant)


def _uses(function: Function) -> list[Use]:
    """Each name from outside that a function reads, with any member of a module or an enum."""
    cells = {}
    uses: list[Use] = []
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        with contextlib.suppress(ValueError):  # The cell is still empty.
            cells[name] = cell.cell_contents
    known = vars(builtins) | function.__globals__ | cells
    for code in _nested_code(function.__code__):
        last = None
        for step in dis.get_instructions(code):
            name, line = step.argval, (step.positions and step.positions.lineno) or 0
            if step.opname == "LOAD_GLOBAL" or (step.opname == "LOAD_DEREF" and name in cells):
                last = Use(name, known.get(name, _MISSING), code, line)
                uses.append(last)
            elif step.opname in ("LOAD_ATTR", "LOAD_METHOD") and last and _is_namespace(last.value):
                value = getattr(last.value, name, _MISSING)
                last = Use(f"{last.name}.{name}", value, code, line)
                uses.append(last)
            else:
                last = None
    return uses


def _is_namespace(value: Any) -> bool:
    return isinstance(value, ModuleType | enum.EnumMeta)


def call_graph(functions: Iterable[Function]) -> dict[Function, list[Use]]:
    """These functions and the user's others that they call, with what each of them uses."""
    graph: dict[Function, list[Use]] = {}
    waiting = list(functions)
    while waiting:
        if (function := waiting.pop(0)) not in graph:
            graph[function] = _uses(function)
            waiting += [use.value for use in graph[function] if _is_users(use.value)]
    return graph


def _undefined_message(function: Function, name: str, uses: list[Use]) -> str:
    owner, _, last = name.rpartition(".")
    if owner:
        holder = next(use.value for use in uses if use.name == owner)
        names = holder.__members__ if isinstance(holder, enum.EnumMeta) else dir(holder)
        return f"{owner} has no {last!r}{suggestion(last, names)}"
    if name in _TOOLKIT_NAMES:
        return f"{name!r} is not defined; add `from policies import {name}`"
    names = [*function.__code__.co_varnames, *function.__globals__, *_TOOLKIT_NAMES]
    return f"{name!r} is not defined{suggestion(name, [*names, *vars(builtins)])}"


def _sets_globals(functions: Iterable[Function]) -> bool:
    return any(s.opname == "STORE_GLOBAL" for f in functions for s in dis.get_instructions(f))


def check(graph: dict[Function, list[Use]], python: bool) -> None:
    """Refuse what would fail in the middle of a run, or make its games unrepeatable."""
    for function, uses in graph.items():
        for use in uses:
            if _module_name(use.value).startswith(("random", "_random", "numpy.random")):
                if _module_name(use.value).partition(".")[0] in _LIBRARIES:
                    raise use.error("use `chance(mind)`, so that a game can be played again")
            if use.value is _MISSING and not (python and _sets_globals(graph)):
                raise use.error(_undefined_message(function, use.name, uses))
            if not python and any(use.value is getattr(builtins, name) for name in _ONLY_IN_PYTHON):
                raise use.error(f"compiled code cannot call `{use.name}`; {PLAIN_PYTHON}")


def _read_source(value: CodeType | type) -> str:
    """The source of some code or a class, without comments or layout; or else its bytecode."""
    try:
        return ast.unparse(ast.parse(textwrap.dedent(inspect.getsource(value))))
    except (OSError, TypeError, SyntaxError):
        codes = _nested_code(value) if isinstance(value, CodeType) else ()
        parts = [
            (c.co_code, c.co_names, c.co_varnames, _canonical_text(c.co_consts)) for c in codes
        ]
        return repr(parts)


def remember_source(code: CodeType, text: str) -> None:
    """Make `source_of` give this text for the code."""
    _sources[id(code)] = code, text


def source_of(code: CodeType) -> str:
    """The source of some code, as it was when it was first asked for."""
    if id(code) not in _sources:
        remember_source(code, _read_source(code))
    return _sources[id(code)][1]


def _definition_text(value: Any) -> str:
    """The source of a function or a class."""
    value = inspect.unwrap(value)
    return source_of(value.__code__) if isinstance(value, FunctionType) else _read_source(value)


def _decorated_text(inner: Function, within: tuple[int, ...]) -> str:
    """The text of a decorated helper, with all that it uses."""
    uses = [(function, [use[:2] for use in own]) for function, own in call_graph([inner]).items()]
    return _canonical_text(uses, within)


def _contents(value: Any) -> Any:
    """What tells one object from another of its type."""
    if isinstance(value, functools.partial):
        return [value.args, value.keywords, types.SimpleNamespace(__wrapped__=value.func)]
    if hasattr(value, "to_dict") and _module_name(type(value)).startswith("pandas"):
        return value.to_dict()
    if _is_users(type(value), type) or isinstance(value, types.SimpleNamespace):
        return getattr(value, "__dict__", {})
    return repr(value) if isinstance(value, range | re.Pattern) else None


def _canonical_text(value: Any, within: tuple[int, ...] = ()) -> str:
    """A value as text that is the same in every process. It lies `within` these others."""
    if id(value) in within:
        return "..."
    within = (*within, id(value))
    if isinstance(value, np.ndarray):
        return repr((value.dtype.name, value.tolist()))
    if isinstance(value, enum.EnumMeta):
        members = vars(value)["_member_map_"]
        return _canonical_text({name: member.value for name, member in members.items()})
    if isinstance(value, dict):
        return _canonical_text(list(value.items()), within)
    if isinstance(value, tuple | list | set | frozenset):
        items = [*(_canonical_text(item, within) for item in value), *getattr(value, "_fields", ())]
        return repr(sorted(items) if isinstance(value, set | frozenset) else items)
    if isinstance(value, numbers.Number | np.generic | str | bytes | None):
        return repr(value)
    if _is_users(inner := getattr(value, "__wrapped__", None)) and not _is_users(value):
        return _decorated_text(cast(Function, inner), within)
    if _is_users(value) or _is_users(value, type):
        return _definition_text(inner or value)
    if isinstance(value, ModuleType) or (callable(value) and hasattr(value, "__name__")):
        return str(value.__name__)
    return type(value).__name__ + _canonical_text(_contents(value), within)


def fingerprint(graph: dict[Function, list[Use]], *more: Any) -> str:
    """A hash of the functions and of the constants that they read."""
    parts = [
        (function, function.__defaults__, function.__kwdefaults__, [use[:2] for use in uses])
        for function, uses in graph.items()
    ]
    return hashlib.sha256(_canonical_text([*parts, *more]).encode()).hexdigest()
