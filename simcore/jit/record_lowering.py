"""Teaches numba the records, rows and codes of `records`.

numba's own record and array types wrap negative indices and carry shapes and strides. These are
bare pointers, which compile and run faster, and whose bounds check also catches index -1.
"""

import ctypes
import operator
from typing import Any

from llvmlite import ir
from numba import TypingError, types
from numba.extending import (
    lower_builtin,
    lower_cast,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    register_model,
    typeof_impl,
)

from simcore.jit import numba_internals as internals
from simcore.jit.build import CHECKED
from simcore.jit.lanes import LANES
from simcore.jit.records import Code, CodeMeta, bad_index_message, is_pointer, no_field_message

BYTE, WORD = ir.IntType(8), ir.IntType(64)


class Memory(types.Type):
    """A pointer to a record or a row."""

    def __init__(self, layout: Any) -> None:
        self.layout = layout
        super().__init__(layout.__name__)

    @property
    def key(self) -> Any:
        return self.layout


class RecordType(Memory):
    """A pointer to a record."""

    def field(self, name: str) -> Any:
        fields = self.layout._ctypes_
        if name not in fields:
            raise TypingError(no_field_message(self.layout, name))
        return fields[name]

    def alias_name(self, name: str) -> str:
        """A field's name for `tag`, which is the same in every record that inherits it."""
        owner = next(base for base in self.layout.__mro__ if name in dict(base._fields_))
        return f"{owner.__name__}.{name}"

    def can_convert_to(self, context: Any, other: Any) -> Any:
        is_base = isinstance(other, RecordType) and issubclass(self.layout, other.layout)
        return internals.SAFE_CONVERSION if is_base else None


@lower_cast(RecordType, RecordType)
def _as_base(context: Any, builder: Any, given: Any, wanted: Any, address: Any) -> Any:
    return address


class RowType(Memory):
    """A pointer to a row."""


@register_model(RecordType)
@register_model(RowType)
class _MemoryModel(models.PrimitiveModel):
    def __init__(self, manager: Any, memory: Memory) -> None:
        super().__init__(manager, memory, BYTE.as_pointer())


class LanesType(types.Type):
    """An LLVM vector of `LANES` numbers or flags."""

    def __init__(self, name: str, lane: Any) -> None:
        self.lane = lane
        self.vector = ir.VectorType(lane, LANES)
        super().__init__(name)


@register_model(LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: LanesType) -> None:
        super().__init__(manager, lanes, lanes.vector)


FLAGS, WHOLES = LanesType("flags", ir.IntType(1)), LanesType("wholes", ir.IntType(32))
REALS = LanesType("reals", ir.FloatType())
_REAL_TYPES = {ctypes.c_float: ir.FloatType(), ctypes.c_double: ir.DoubleType()}


def numba_type(ctype: Any) -> Any:
    """The type that a kernel sees for a stored value."""
    if is_pointer(ctype):
        return RowType(ctype) if issubclass(ctype, ctypes.Array) else RecordType(ctype)
    special = {
        None: types.none,
        ctypes.c_bool: types.boolean,
        ctypes.c_float: types.float64,
        ctypes.c_double: types.float64,
        ctypes.c_uint64: types.uint64,
        **{lanes.name: lanes for lanes in (FLAGS, WHOLES, REALS)},
    }
    return special.get(ctype, types.int64)


@typeof_impl.register(CodeMeta)
def _typeof_codes(codes: Any, _: Any) -> Any:
    return types.Module(codes)


@typeof_impl.register(Code)
def _typeof_code(*_: Any) -> Any:
    return types.int64


def stored_as(ctype: Any) -> Any:
    """The LLVM type of a number as it lies in memory."""
    return _REAL_TYPES.get(ctype) or ir.IntType(8 * ctypes.sizeof(ctype))


def tag(builder: Any, access: Any, name: str) -> Any:
    """Tell LLVM that differently named places never overlap, so it can vectorise freely."""
    add, text = builder.module.add_metadata, ir.MetaDataString
    kind = add([text(builder.module, name), add([text(builder.module, "ogresim")]), WORD(0)])
    access.set_metadata("tbaa", add([kind, kind, WORD(0)]))
    return access


def _read(builder: Any, address: Any, ctype: Any, name: str) -> Any:
    if is_pointer(ctype):
        return address
    value = builder.load(builder.bitcast(address, stored_as(ctype).as_pointer()))
    tag(builder, value, name)
    if ctype is ctypes.c_bool:
        value.set_metadata("range", builder.module.add_metadata([BYTE(0), BYTE(2)]))
        return builder.icmp_unsigned("!=", value, BYTE(0))
    if ctype in _REAL_TYPES:
        return builder.fpext(value, ir.DoubleType())
    return builder.sext(value, WORD)


def _write(builder: Any, address: Any, ctype: Any, name: str, value: Any) -> None:
    stored = stored_as(ctype)
    if ctype is ctypes.c_bool:
        value = builder.zext(value, stored)
    elif ctype in _REAL_TYPES:
        value = builder.fptrunc(value, stored)
    else:
        value = builder.trunc(value, stored)
    tag(builder, builder.store(value, builder.bitcast(address, stored.as_pointer())), name)


internals.type_attributes(RecordType, lambda record, name: numba_type(record.field(name)))


def _field(builder: Any, record: RecordType, address: Any, name: str) -> tuple[Any, Any, str]:
    offset = WORD(getattr(record.layout, name).offset)
    return builder.gep(address, [offset], True), record.field(name), record.alias_name(name)


@lower_getattr_generic(RecordType)
def _get_field(context: Any, builder: Any, record: RecordType, address: Any, name: str) -> Any:
    return _read(builder, *_field(builder, record, address, name))


@lower_setattr_generic(RecordType)
def _set_field(context: Any, builder: Any, signature: Any, args: Any, name: str) -> None:
    record, given = signature.args
    if is_pointer(record.field(name)):
        raise TypingError(f"{record.name}.{name} cannot be assigned whole")
    value = internals.emit_cast(context, builder, args[1], given, numba_type(record.field(name)))
    _write(builder, *_field(builder, record, args[0], name), value)


def _type_get_item(args: Any) -> Any:
    row, index = args
    if isinstance(row, RowType) and isinstance(index, types.Integer):
        return numba_type(row.layout._type_)(row, types.int64)
    return None


def _type_set_item(args: Any) -> Any:
    row, index, _ = args
    if isinstance(row, RowType) and isinstance(index, types.Integer):
        item = row.layout._type_
        return None if is_pointer(item) else types.none(row, types.int64, numba_type(item))
    return None


internals.type_operator(operator.getitem, _type_get_item)
internals.type_operator(operator.setitem, _type_set_item)


def item_of(context: Any, builder: Any, row: RowType, args: Any) -> tuple[Any, Any, str]:
    """The address, ctype and alias name of a row's item. `args` are the row and the index."""
    address, index, item = args[0], args[1], row.layout._type_
    is_user_code = getattr(builder, "is_user_code", False)  # That is checked in any build.
    if CHECKED or is_user_code:
        outside = builder.icmp_unsigned(">=", index, WORD(row.layout._length_))
        with internals.if_unlikely(builder, outside):
            message = f"index outside a {row.name} in {builder.module.name}"
            message = bad_index_message(row.layout) if is_user_code else message
            internals.emit_raise(context, builder, IndexError, message)
    offset = builder.mul(index, WORD(ctypes.sizeof(item)), flags=["nsw"])
    return builder.gep(address, [offset], True), item, item.__name__


@lower_builtin(operator.getitem, RowType, types.Integer)
def _get_item(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return _read(builder, *item_of(context, builder, signature.args[0], args))


@lower_builtin(operator.setitem, RowType, types.Integer, types.Any)
def _set_item(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    _write(builder, *item_of(context, builder, signature.args[0], args), args[2])
    return internals.no_value(context)
