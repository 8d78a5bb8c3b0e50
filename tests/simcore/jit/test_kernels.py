from typing import Annotated

import numpy as np
import pytest
from numba import TypingError

from simcore import InputError
from simcore.jit import I8, Record, Row, allocate, array, kernel, link, overlay, pointer, record


@record
class Box(Record):
    small: I8
    items: Annotated[Row[I8], 4]


@record
class Crate(Record):
    boxes: Annotated[Row[Box], 9]


@kernel
def item(box: Box, index: int) -> int:
    return box.items[index] * box.small


@pointer
def call_item(address: int, box: Box, index: int) -> int:
    raise NotImplementedError


@kernel
def through(address: int, box: Box, index: int) -> int:
    return call_item(address, box, index)


as_crate = overlay(Crate)


def test_small_fields_do_not_overflow_in_arithmetic():
    box = allocate(Box)
    box.small, box.items[2] = -100, 100
    assert item(box, 2) == -10_000


@pytest.mark.parametrize("index", [-1, 4])
def test_a_bad_index_raises_even_through_an_address(index):
    with pytest.raises(IndexError, match="item"):
        through(link(call_item, item), allocate(Box), index)


def test_only_a_kernel_of_the_right_signature_links():
    with pytest.raises(TypeError, match="not a kernel like call_item"):
        link(call_item, through)


@record
class Carton(Box):
    label: I8


@kernel
def bump(box: Box) -> None:
    box.small += 1


@kernel
def bumped(carton: Carton, same: Box) -> int:
    carton.small = 1
    same.small += 10
    bump(carton)
    return carton.small * carton.label


def test_a_record_serves_as_the_one_that_it_extends_and_not_the_reverse():
    carton = allocate(Carton)
    carton.label = 3
    assert bumped(carton, carton) == 36

    @kernel
    def downcast(box: Box) -> int:
        return bumped(box, box)

    with pytest.raises(TypingError, match="bumped takes"):
        downcast(allocate(Box))


def test_a_record_may_not_repeat_a_field_that_it_inherits():
    with pytest.raises(TypeError, match="already inherits a field 'small'"):

        @record
        class Twice(Box):
            small: I8


def test_the_wrong_record_is_refused():
    with pytest.raises(TypeError, match="needs a Box"):
        item(allocate(Crate), 0)


def test_a_misspelt_field_is_named():
    @kernel
    def misspelt(box: Box) -> int:
        return box.smal

    with pytest.raises(TypingError, match="did you mean 'small'"):
        misspelt(allocate(Box))
    with pytest.raises(AttributeError, match="smal"):
        allocate(Box).smal = 1


def test_an_overlay_must_fit():
    @kernel
    def too_large(box: Box) -> int:
        return as_crate(box).boxes[0].small

    with pytest.raises(TypingError, match="Crate does not fit"):
        too_large(allocate(Box))


def test_two_kernels_of_one_name_stay_two():
    def make(number):
        @kernel
        def answer() -> int:
            return number

        return answer

    assert (make(1)(), make(2)()) == (1, 2)


@pytest.mark.parametrize("number", [128, -129, 2**70])
def test_a_number_that_would_wrap_is_refused_however_it_is_written(number):
    box = allocate(Box)
    with pytest.raises(InputError, match=f"small holds -128 to 127, not {number:,}"):
        box.small = number
    with pytest.raises(InputError, match="a row holds -128 to 127"):
        box.items[0] = number
    with pytest.raises(InputError, match="a table holds -128 to 127"):
        array(box.items)[1:][:2] = np.array([1, number])
    assert bytes(box) == bytes(5)
    box.small, box.items[0], array(box.items)[1:3] = 127, -128, np.array([127, -128])
    assert [box.small, *box.items] == [127, -128, 127, -128, 0]
