"""Compiled lanes against numpy, which is what they are in plain Python."""

import inspect
from typing import Annotated

import numpy as np
import pytest

from simcore.jit import F32, F64, I8, I16, I64, Record, Row, allocate, array, kernel, raw, record
from simcore.jit import lanes as ln


@record
class Lists(Record):
    keys: Annotated[Row[I16], 24]
    table: Annotated[Row[I8], 100]
    weights: Annotated[Row[F64], 24]
    scores: Annotated[Row[F32], 16]
    wholes: Annotated[Row[I16], 16]
    found: Annotated[Row[I64], 12]
    best: F64


@kernel
def work(lists: Lists, count: int, bar: int) -> None:
    ln.pad(lists.keys, count, lists.keys[0])
    most = ln.filled(-1e9)
    for k in range(0, count, ln.LANES):
        value, weight = ln.look_up(lists.table, lists.keys, k), ln.lanes_of(lists.weights, k)
        is_kept = ((value >= bar) | (value & 3 == 1)) & ~(weight < 0.2) & (ln.places(k) != 3)
        score = ln.where(is_kept, (2.5 - value) * weight / 3, -1) + value / 2
        ln.put_lanes(lists.scores, k, ln.larger(score, -9.0))
        ln.put_lanes(lists.wholes, k, ln.smaller(value * 3 - k, 70) + (value > 0))
        most, bit_set = ln.larger(most, score), ln.bits(is_kept | (weight <= 0.1))
        lists.found[k], lists.found[k + 1] = bit_set, ln.bit_count(bit_set)
        lists.found[k + 2], lists.found[k + 3] = ln.first_bit(bit_set | 256), ln.lowest(value)
    lists.scores[0] = lists.scores[1] / 3
    lists.best = lists.scores[0] / 7 + ln.highest(most) + ln.total(ln.lanes_of(lists.wholes, 0))


@pytest.mark.parametrize("seed", range(10))
def test_compiled_lanes_give_what_numpy_gives(seed):
    chance, compiled, plain = np.random.default_rng(seed), allocate(Lists), allocate(Lists)
    array(compiled.keys)[:] = chance.integers(100, size=24)
    array(compiled.table)[:] = chance.integers(-128, 128, 100)
    array(compiled.weights)[:] = chance.random(24)
    raw(plain)[:] = raw(compiled)
    work(compiled, 7 + seed, seed - 5)
    inspect.unwrap(work)(plain, 7 + seed, seed - 5)
    assert compiled.best != 0
    assert raw(compiled).tobytes() == raw(plain).tobytes()


def test_the_checked_build_looks_at_every_lane():
    lists = allocate(Lists)
    with pytest.raises(IndexError):
        work(lists, 17, 0)
    lists.keys[5] = -1
    with pytest.raises(IndexError):
        work(lists, 8, 0)


@kernel
def count_through(start: int, stop: int, step: int) -> int:
    total, span = 0, range(start, stop, step)
    for _ in range(2):
        for k in span:
            total = 7 * total + min(k, 4, stop) + max(k, start > 0)
    return total


@pytest.mark.parametrize("span", [(0, 7, 1), (1, 9, 4), (5, -3, -2), (3, 3, 1), (2, 5, -1)])
def test_range_min_and_max_are_pythons(span):
    assert count_through(*span) == inspect.unwrap(count_through)(*span)
