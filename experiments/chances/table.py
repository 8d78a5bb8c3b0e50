"""The engine's combat results table, as plain Python that needs no compile."""

import inspect
import types
from collections.abc import Callable
from typing import Any, TypeVar, cast

from simcore.rules import odds, strikes

F = TypeVar("F", bound=Callable[..., Any])

FACES = range(1, 7)


def _plain(kernel: F, **callees: Callable[..., Any]) -> F:
    """A kernel's own code, which calls `callees` in place of the kernels of those names."""
    function = inspect.unwrap(kernel)
    return cast(F, types.FunctionType(function.__code__, function.__globals__ | callees))


column = _plain(odds.column)
result_of = _plain(odds.result_of)
shifted = _plain(odds.shifted)
tread_roll = _plain(odds.tread_roll)
ogre_result = _plain(strikes.ogre_result, column=column, result_of=result_of)
