"""The compiled form of `lanes`: LLVM's vectors, which it fits to any processor."""

import ctypes
import functools
import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import lower_builtin, typeof_impl

from simcore.jit.lanes import LANES, Primitive
from simcore.jit.numba_internals import declare_function, function_type, no_value, type_operator
from simcore.jit.record_lowering import (
    FLAGS,
    REALS,
    WHOLES,
    WORD,
    LanesType,
    RowType,
    item_of,
    numba_type,
    stored_as,
    tag,
)

_PRIMITIVES: dict[str, Any] = {}
_LANE, _ALL = ir.IntType(32), ir.IntType(LANES)
_DOUBLE = ir.DoubleType()
_ORDER = [FLAGS, WHOLES, REALS]  # the later of two types holds both
_SCALARS = {types.Boolean: FLAGS, types.Integer: WHOLES, types.Float: REALS}
_ARITHMETIC = {"add": "add", "sub": "sub", "mul": "mul", "truediv": "div"}
_LOGIC = {"and_": "and_", "or_": "or_"}
_COMPARISONS = {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}


def _widest(*given: Any) -> LanesType:
    def as_lanes(one: Any) -> Any:
        return next((wide for kind, wide in _SCALARS.items() if isinstance(one, kind)), one)

    return max(map(as_lanes, given), key=_ORDER.index)  # type: ignore[no-any-return]


def _convert(builder: Any, value: Any, wanted: Any) -> Any:
    """Convert a number or a vector to another type of the same shape."""
    given, made = (getattr(kind, "element", kind) for kind in (value.type, wanted))
    if given == made:
        return value
    if given in (REALS.lane, _DOUBLE):
        return (builder.fpext if made == _DOUBLE else builder.fptrunc)(value, wanted)
    if made == REALS.lane:
        return (builder.uitofp if given.width == 1 else builder.sitofp)(value, wanted)
    if made.width < given.width:
        return builder.trunc(value, wanted)
    return (builder.zext if given.width == 1 else builder.sext)(value, wanted)


def _widen(builder: Any, value: Any, lanes: LanesType) -> Any:
    """A vector, or a number in every lane, as lanes of a given type."""
    if isinstance(value.type, ir.VectorType):
        return _convert(builder, value, lanes.vector)
    one = builder.insert_element(lanes.vector(None), _convert(builder, value, lanes.lane), _LANE(0))
    return builder.shuffle_vector(one, one, WHOLES.vector(None))


def _compare(builder: Any, sign: str, one: Any, other: Any) -> Any:
    if one.type != REALS.vector:
        return builder.icmp_signed(sign, one, other)
    return (builder.fcmp_unordered if sign == "!=" else builder.fcmp_ordered)(sign, one, other)


def _define_operator(name: str) -> None:
    def operands(args: Any) -> LanesType:
        return _widest(*args, REALS if name == "truediv" else FLAGS if name in _LOGIC else WHOLES)

    def typer(args: Any) -> Any:
        if not any(isinstance(arg, LanesType) for arg in args):
            return None
        return (FLAGS if name in _COMPARISONS else operands(args))(*map(types.unliteral, args))

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        lanes = operands(signature.args)
        one, other = (_widen(builder, value, lanes) for value in args)
        if name in _COMPARISONS:
            return _compare(builder, _COMPARISONS[name], one, other)
        instruction = ("f" if lanes == REALS else "") + (_ARITHMETIC | _LOGIC)[name]
        return getattr(builder, instruction)(one, other)

    for form in {name, name if name in _COMPARISONS else "i" + name.rstrip("_")}:
        type_operator(getattr(operator, form), typer)
        for pair in ((LanesType, types.Any), (types.Any, LanesType), (LanesType, LanesType)):
            lower_builtin(getattr(operator, form), *pair)(emit)


for _name in _ARITHMETIC | _LOGIC | _COMPARISONS:
    _define_operator(_name)


type_operator(operator.invert, lambda args: FLAGS(FLAGS) if args == (FLAGS,) else None)


@lower_builtin(operator.invert, LanesType)
def _not(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.not_(args[0])


@typeof_impl.register(Primitive)
def _typeof_primitive(primitive: Primitive, _: Any) -> Any:
    return _PRIMITIVES[primitive.interface]


def _define(result: Callable[..., Any]) -> Callable[[Callable[..., Any]], None]:
    """Register a primitive's lowering. `result` gives its type from those of its arguments."""

    def define(emit: Callable[..., Any]) -> None:
        def typer(args: Any) -> Any:
            whole = [types.int64 if isinstance(arg, types.Integer) else arg for arg in args]
            return result(*whole)(*map(types.unliteral, whole))

        name = emit.__name__.lstrip("_")
        _PRIMITIVES[name] = function_type(name, typer, emit)

    return define


def _read_as(row: RowType, *_: Any) -> LanesType:
    return _widest(numba_type(row.layout._type_))


def _lanes_pointer(
    context: Any, builder: Any, row: RowType, address: Any, first: Any
) -> tuple[Any, str]:
    """A pointer to the lanes from `first` on. The checked build looks at both ends."""
    item_of(context, builder, row, (address, builder.add(first, WORD(LANES - 1))))
    start, item, name = item_of(context, builder, row, (address, first))
    return builder.bitcast(start, ir.VectorType(stored_as(item), LANES).as_pointer()), name


def _load(context: Any, builder: Any, row: RowType, address: Any, index: Any) -> Any:
    place, item, name = item_of(context, builder, row, (address, index))
    return tag(builder, builder.load(builder.bitcast(place, stored_as(item).as_pointer())), name)


@_define(_read_as)
def _lanes_of(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    pointer, name = _lanes_pointer(context, builder, signature.args[0], *args)
    return _widen(
        builder, tag(builder, builder.load(pointer, align=1), name), signature.return_type
    )


@_define(_read_as)
def _look_up(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    table, keys, _ = signature.args
    found = ir.VectorType(stored_as(table.layout._type_), LANES)(None)
    for lane in range(LANES):
        key = _load(context, builder, keys, args[1], builder.add(args[2], WORD(lane)))
        value = _load(context, builder, table, args[0], builder.sext(key, WORD))
        found = builder.insert_element(found, value, _LANE(lane))
    return _widen(builder, found, signature.return_type)


def _store(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    row = signature.args[0]
    pointer, name = _lanes_pointer(context, builder, row, *args[:2])
    values = _convert(builder, _widen(builder, args[2], _read_as(row)), pointer.type.pointee)
    tag(builder, builder.store(values, pointer, align=1), name)
    return no_value(context)


@_define(lambda *_: types.none)
def _put_lanes(*call: Any) -> Any:
    return _store(*call)


@_define(lambda *_: types.none)
def _pad(*call: Any) -> Any:
    return _store(*call)


@_define(_widest)
def _filled(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return _widen(builder, args[0], signature.return_type)


@_define(lambda _: WHOLES)
def _places(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.add(_widen(builder, args[0], WHOLES), WHOLES.vector(list(range(LANES))))


@_define(lambda _, *choices: _widest(*choices))
def _where(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.select(args[0], *(_widen(builder, v, signature.return_type) for v in args[1:]))


def _extreme(builder: Any, sign: str, one: Any, other: Any) -> Any:
    return builder.select(_compare(builder, sign, one, other), one, other)


@_define(_widest)
def _larger(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return _extreme(
        builder, ">", *(_widen(builder, value, signature.return_type) for value in args)
    )


@_define(_widest)
def _smaller(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return _extreme(
        builder, "<", *(_widen(builder, value, signature.return_type) for value in args)
    )


def _reduce(builder: Any, combine: Callable[[Any, Any], Any], values: Any) -> Any:
    for gap in (4, 2, 1):
        mates = WHOLES.vector([lane ^ gap for lane in range(LANES)])
        values = combine(values, builder.shuffle_vector(values, values, mates))
    found = builder.extract_element(values, _LANE(0))
    return _convert(builder, found, _DOUBLE if values.type == REALS.vector else WORD)


def _one_of(lanes: LanesType) -> Any:
    return types.float64 if lanes == REALS else types.int64


@_define(_one_of)
def _highest(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return _reduce(builder, functools.partial(_extreme, builder, ">"), args[0])


@_define(_one_of)
def _lowest(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return _reduce(builder, functools.partial(_extreme, builder, "<"), args[0])


@_define(_one_of)
def _total(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    if signature.args[0] == REALS:
        return _reduce(builder, builder.fadd, args[0])
    lanes = (builder.sext(builder.extract_element(args[0], _LANE(k)), WORD) for k in range(LANES))
    return functools.reduce(builder.add, lanes)


@_define(lambda _: types.int64)
def _bits(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.zext(builder.bitcast(args[0], _ALL), WORD)


@_define(lambda _: types.int64)
def _first_bit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.cttz(args[0], FLAGS.lane(0))


@_define(lambda _: types.int64)
def _bit_count(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.ctpop(args[0])


@_define(lambda *_: types.none)
def _prefetch(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    offset = builder.mul(args[1], WORD(ctypes.sizeof(signature.args[0].layout._type_)))
    shape = ir.FunctionType(ir.VoidType(), [args[0].type, _LANE, _LANE, _LANE])
    hint = declare_function(builder.module, shape, "llvm.prefetch.p0")
    to_read, to_keep, as_data = _LANE(0), _LANE(3), _LANE(1)
    builder.call(hint, [builder.gep(args[0], [offset]), to_read, to_keep, as_data])
    return no_value(context)
