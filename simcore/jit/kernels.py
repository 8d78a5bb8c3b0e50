"""Kernels: annotated functions that compile on first use, for exactly their declared types."""

import contextlib
import ctypes
import functools
import threading
from collections.abc import Callable, Iterator
from typing import Any, TypeVar, cast

import numpy as np

from simcore.jit import cache, loader
from simcore.jit.build import INTERPRETED, is_trusted
from simcore.jit.cache import group_fingerprint, layout_fingerprint
from simcore.jit.records import R, c_type, is_pointer

F = TypeVar("F", bound=Callable[..., Any])

linking = threading.RLock()
_listeners: list[Callable[[], None]] = []
_interpreted: dict[int, Callable[..., Any]] = {}


def _fake_address(function: Callable[..., Any]) -> int:
    """A number that serves as a function's address while nothing is compiled."""
    _interpreted[id(function)] = function
    return id(function)


class Declared:
    """A function whose annotations give its machine signature."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function
        functools.update_wrapper(cast(Any, self), function)

    def __reduce__(self) -> str:
        """Pickle it by name, as a function is, since its address holds in one process only."""
        return self.function.__qualname__

    @functools.cached_property
    def signature(self) -> tuple[Any, list[Any]]:
        """The ctypes of the result (None if there is none) and of the parameters."""
        hints = dict(self.function.__annotations__)
        result = hints.pop("return")
        parameters = [c_type(hint) for hint in hints.values()]
        return (None if result is None else c_type(result)), parameters

    @functools.cached_property
    def interface(self) -> Any:
        """All that a caller's code depends on."""
        result, parameters = self.signature
        return getattr(self, "symbol", ""), [
            layout_fingerprint(ctype) for ctype in [result, *parameters]
        ]


class Kernel(Declared):
    """A compiled function, to call from another kernel, from Python or through its `address`."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._address = 0
        self.group = [self]
        name = f"{function.__module__}.{function.__qualname__}"
        self.is_cached = is_trusted(name) and "<" not in name
        self.symbol = name if self.is_cached else f"{name}.{id(self)}"

    @property
    def address(self) -> int:
        """Where its machine code starts. It holds for this process only: never store it."""
        if not self._address:
            with linking:
                self._address = self._address or self._link()
        return self._address

    def _link(self) -> int:
        if INTERPRETED:
            return _fake_address(self)
        symbols = [member.symbol for member in self.group]
        addresses = _load(_object_code(self.group), symbols)
        for member, address in zip(self.group, addresses, strict=True):
            member._address = address
        return self._address

    def __call__(self, *args: Any) -> Any:
        if INTERPRETED:
            with np.errstate(over="ignore"):
                return self.function(*args)
        result, parameters = self.signature
        for value, parameter in zip(args, parameters, strict=True):
            if is_pointer(parameter) and not isinstance(value, parameter):
                raise TypeError(f"{self.function.__name__} needs a {parameter.__name__}")
        return loader.call(self.address, result, parameters, args)


def _object_code(group: list[Kernel]) -> bytes:
    name = f"{group[0].symbol}-{group_fingerprint(group)}.o"
    is_cached = all(member.is_cached for member in group)
    code = cache.read(name) if is_cached else None
    if code is None:
        for listener in _listeners:
            listener()
        from simcore.jit import compiler

        code = compiler.object_code(group)
        if is_cached:
            cache.write(name, code)
            cache.prune()
    return code


def _load(code: bytes, symbols: list[str]) -> list[int]:
    """Link object code. A warm start imports numba only if the code needs one of its functions."""
    try:
        return loader.load(code, symbols)
    except loader.LinkError:
        from simcore.jit import numba_internals

        numba_internals.register_symbols()
    return loader.load(code, symbols)


class PartialKernel(Kernel):
    """A kernel whose last parameters are filled with addresses: its callees', or plain numbers."""

    def __init__(self, target: Any, *callees: Any) -> None:
        super().__init__(target.function)
        self.target = target
        self.callees = callees
        result, parameters = target.signature
        self.signature = result, parameters[: -len(callees)]

    def _addresses(self) -> list[int]:
        return [c.address if isinstance(c, Kernel) else c for c in self.callees]

    def _link(self) -> int:
        if INTERPRETED:
            return _fake_address(self)
        return loader.bind(self.target.address, len(self.signature[1]), self._addresses())

    def __call__(self, *args: Any) -> Any:
        return self.target(*args, *self._addresses())


def callback_address(function: Callable[..., int], parameters: list[Any]) -> int:
    """An address at which kernels can call a Python function that returns an integer."""
    return _fake_address(function) if INTERPRETED else loader.callback_address(function, parameters)


class Pointer(Declared):
    """A signature to call through: the first argument is the address of a kernel."""

    def __call__(self, address: int, *args: Any) -> Any:
        return _interpreted[address](*args)

    def link(self, target: Callable[..., Any]) -> int:
        """The address of a kernel, which must have this signature."""
        result, parameters = self.signature
        if not isinstance(target, Kernel) or target.signature != (result, parameters[1:]):
            raise TypeError(f"{target.__name__} is not a kernel like {self.function.__name__}")
        return target.address


class Overlay:
    """Views a record, a row or an address as another record, which must fit inside it."""

    def __init__(self, layout: Any) -> None:
        self.layout = layout
        self.interface = "overlay", layout_fingerprint(layout)

    def __call__(self, memory: Any) -> Any:
        if isinstance(memory, int):
            return self.layout.from_address(memory)
        return self.layout.from_buffer(memory)


class AddressOf:
    """Gives the address of a record, at which an `overlay` can read it again."""

    interface = "address_of"

    def __call__(self, memory: Any) -> int:
        return ctypes.addressof(memory)


address_of = AddressOf()


def kernel(function: F) -> F:
    """Compile a function. It may not allocate, and it releases the GIL."""
    return cast(F, Kernel(function))


def compile_together(*kernels: Callable[..., Any]) -> None:
    """Make one piece of code of entry points that are always used together, and share much."""
    group = cast(list[Kernel], list(kernels))
    for member in group:
        member.group = group


def pointer(prototype: F) -> F:
    """Declare a call through an address. The prototype's body never runs."""
    return cast(F, Pointer(prototype))


def link(prototype: Callable[..., Any], target: Callable[..., Any]) -> int:
    """The address of `target`, for calls through the `pointer` named `prototype`."""
    return cast(Pointer, prototype).link(target)


def overlay(layout: type[R]) -> Callable[[Any], R]:
    """A function, usable in kernels, that views untyped memory as a `layout`."""
    return Overlay(layout)


def size_of(layout: type[R]) -> int:
    """The bytes in a record."""
    return ctypes.sizeof(cast(Any, layout))


@contextlib.contextmanager
def on_compile(listener: Callable[[], None]) -> Iterator[None]:
    """Call `listener` before each kernel that has to be compiled inside this block."""
    _listeners.append(listener)
    try:
        yield
    finally:
        _listeners.remove(listener)
