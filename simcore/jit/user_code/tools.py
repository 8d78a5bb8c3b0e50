"""Kernels for a user's code to call, alike whether that is compiled or plain Python.

That code reaches them by address, so they come from the cache and are not compiled again with it.
"""

import ctypes
import inspect
import numbers
import pkgutil
from collections.abc import Callable, Iterator
from typing import Any, Concatenate, ParamSpec, cast

import numpy as np

from simcore.jit.kernels import F, Kernel
from simcore.jit.records import is_pointer
from simcore.jit.user_code.views import memory_of

P = ParamSpec("P")

END = -1  # It ends a series, and also stands before the first item.


def _described(ctype: Any) -> str:
    """What a parameter takes, in a user's words."""
    if is_pointer(ctype):
        return f"the {ctype.__name__.lower()}"
    words = {ctypes.c_bool: "True or False", ctypes.c_double: "a number"}
    return words.get(ctype, "a whole number")


def _fits(value: Any, ctype: Any) -> bool:
    if is_pointer(ctype):
        return isinstance(value, ctype)
    kinds = {ctypes.c_bool: bool, ctypes.c_double: numbers.Real}
    return isinstance(value, (kinds.get(ctype, numbers.Integral), np.bool_))


class Tool:
    """A kernel that a user's code can call, with keywords and defaults."""

    hidden = 0  # leading parameters that the caller does not give

    def __init__(self, function: Callable[..., Any]) -> None:
        self.kernel = Kernel(function)
        self.__name__ = function.__name__
        self.__doc__ = function.__doc__
        given = list(inspect.signature(function).parameters.values())[self.hidden :]
        self.__signature__ = inspect.Signature([p.replace(annotation=p.empty) for p in given])

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle it by name."""
        function = self.kernel.function
        return pkgutil.resolve_name, (f"{function.__module__}:{function.__qualname__}",)

    def __repr__(self) -> str:
        return f"{self.__name__}{self.__signature__}"

    @property
    def parameters(self) -> dict[str, Any]:
        """The ctype of each parameter that the caller gives, by name."""
        types = self.kernel.signature[1][self.hidden :]
        return dict(zip(self.__signature__.parameters, types, strict=True))

    def complaint(self, name: str) -> str:
        """The error for an argument of the wrong type."""
        return f"{self}: `{name}` should be {_described(self.parameters[name])}"

    def _values(self, args: Any, keywords: Any) -> list[Any]:
        try:
            bound = self.__signature__.bind(*args, **keywords)
        except TypeError as error:
            raise TypeError(f"{self}: {error}") from None
        bound.apply_defaults()
        values = [memory_of(value) for value in bound.args]
        for value, (name, ctype) in zip(values, self.parameters.items(), strict=True):
            if not _fits(value, ctype):
                raise TypeError(self.complaint(name))
        return [value.item() if isinstance(value, np.generic) else value for value in values]

    def __call__(self, *args: Any, **keywords: Any) -> Any:
        return self.kernel(*self._values(args, keywords))


class Series(Tool):
    """A tool that gives whole numbers to loop over. It keeps no list, so loops may nest."""

    hidden = 1

    def __call__(self, *args: Any, **keywords: Any) -> Iterator[int]:
        return self._items(self._values(args, keywords))

    def _items(self, values: list[Any]) -> Iterator[int]:
        item = END
        while (item := self.kernel(item, *values)) != END:
            yield item


def tool(function: F) -> F:
    """Make a `Tool` of an annotated function."""
    return cast(F, Tool(function))


def series(function: Callable[Concatenate[int, P], int]) -> Callable[P, Iterator[int]]:
    """Make a `Series` of a function that gives the item after its first argument, or `END`."""
    return Series(function)
