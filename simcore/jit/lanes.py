"""Lets a kernel work on eight entries of a list at once.

LLVM will not vectorise a loop that looks hexes up in maps, and turns its choices into branches that
cannot be foreseen. Lanes take arithmetic, comparisons, `&`, `|` and `~` as numpy arrays do, which
is what they are in plain Python. A real in a lane has 32 bits, and so has a compiled whole number.
"""

from collections.abc import Callable, Sequence
from typing import Annotated, Any, cast

import numpy as np
from numpy.typing import NDArray

from simcore.jit.kernels import F
from simcore.jit.records import Row, array

LANES = 8

Lanes = NDArray[Any]
Wholes = Annotated[Lanes, "wholes"]
Reals = Annotated[Lanes, "reals"]
Flags = Annotated[Lanes, "flags"]


class Primitive:
    """A function of lanes in plain Python. `lane_lowering` has its compiled form, by name."""

    def __init__(self, run: Callable[..., Any]) -> None:
        self.run = run
        self.interface = run.__name__

    def __call__(self, *args: Any) -> Any:
        return self.run(*args)


def _primitive(run: F) -> F:
    return cast(F, Primitive(run))


def _alike(values: Sequence[Any], as_reals: bool = False) -> list[Lanes]:
    """Plain arrays of some operands, which are all reals of 32 bits if any is a real."""
    arrays = [np.asarray(value) for value in values]
    as_reals |= any(each.dtype.kind == "f" for each in arrays)
    return [each.astype(np.float32) if as_reals else each for each in arrays]


class _PlainLanes(np.ndarray):
    """Lanes in plain Python. numpy alone would make reals of 64 bits from whole numbers."""

    def __array_ufunc__(self, ufunc: Any, method: Any, *inputs: Any, **options: Any) -> Any:
        options.pop("out", None)
        result = getattr(ufunc, method)(*_alike(inputs, ufunc is np.true_divide), **options)
        return result.view(_PlainLanes) if isinstance(result, np.ndarray) else result


def _as_lanes(values: Lanes) -> Lanes:
    wide = {"i": np.int64, "f": np.float32}.get(values.dtype.kind, values.dtype)
    return np.array(values, wide).view(_PlainLanes)


@_primitive
def lanes_of(row: Row[Any], first: int) -> Lanes:
    """Load a row's entries from `first` on."""
    return _as_lanes(array(row)[first : first + LANES])


@_primitive
def look_up(table: Row[Any], keys: Row[int], first: int) -> Lanes:
    """Gather `table[key]` for the keys from `first` on. All eight must be valid: see `pad`."""
    return _as_lanes(array(table)[array(keys)[first : first + LANES]])


@_primitive
def put_lanes(row: Row[Any], first: int, values: Lanes) -> None:
    """Store lanes in a row, from `first` on."""
    array(row)[first : first + LANES] = values


@_primitive
def pad(row: Row[Any], count: int, value: float) -> None:
    """Fill a list's last lanes with something harmless. Its row needs `LANES` entries to spare."""
    array(row)[count : count + LANES] = value


@_primitive
def filled(value: float) -> Lanes:
    """One value in every lane."""
    return _as_lanes(np.full(LANES, value))


@_primitive
def places(first: int) -> Lanes:
    """The index of each lane in its list, counting from `first`."""
    return _as_lanes(np.arange(first, first + LANES))


@_primitive
def where(flags: Lanes, chosen: Lanes | float, other: Lanes | float) -> Lanes:
    """`chosen` in the lanes whose flag is set, and `other` in the rest."""
    return _as_lanes(np.where(flags, *_alike([chosen, other])))


@_primitive
def larger(one: Lanes | float, other: Lanes | float) -> Lanes:
    """The maximum of two values, lane by lane."""
    return where(np.greater(one, other), one, other)


@_primitive
def smaller(one: Lanes | float, other: Lanes | float) -> Lanes:
    """The minimum of two values, lane by lane."""
    return where(np.less(one, other), one, other)


@_primitive
def highest(values: Lanes) -> Any:
    """The maximum over all lanes."""
    return values.max().item()


@_primitive
def lowest(values: Lanes) -> Any:
    """The minimum over all lanes."""
    return values.min().item()


@_primitive
def total(values: Lanes) -> Any:
    """The sum over all lanes. It adds half to half, so it rounds alike on every processor."""
    while len(values) > 1:
        values = values[: len(values) // 2] + values[len(values) // 2 :]
    return values.item()


@_primitive
def bits(flags: Lanes) -> int:
    """Flags as a bit set, with the first lane as the lowest bit."""
    return sum(1 << lane for lane in range(LANES) if flags[lane])


@_primitive
def prefetch(row: Row[Any], index: int) -> None:
    """Start fetching an entry that will soon be read. Any index is safe."""


@_primitive
def first_bit(bit_set: int) -> int:
    """The number of the lowest bit that is set. One must be."""
    return (int(bit_set) & -int(bit_set)).bit_length() - 1


@_primitive
def bit_count(bit_set: int) -> int:
    """The number of bits that are set, of 64."""
    return (int(bit_set) & (1 << 64) - 1).bit_count()
