"""`range`, `min` and `max` as kernels have them. numba's own take longer to compile and to run."""

import operator
from typing import Any

from numba import types
from numba.core import cgutils, imputils
from numba.core.registry import cpu_target
from numba.extending import lower_builtin, models, register_model

from simcore.jit.call_lowering import function_type
from simcore.jit.record_lowering import WORD


class _Counting(types.SimpleIteratorType):
    """A range that is being counted through."""


@register_model(_Counting)
class _CountingModel(models.StructModel):
    def __init__(self, manager: Any, counting: _Counting) -> None:
        fields = [("next", types.EphemeralPointer(types.int64))]
        super().__init__(manager, counting, [*fields, ("stop", types.int64), ("step", types.int64)])


class _Range(types.SimpleIterableType):
    pass


@register_model(_Range)
class _RangeModel(models.StructModel):
    def __init__(self, manager: Any, span: _Range) -> None:
        super().__init__(manager, span, [(name, types.int64) for name in ("start", "stop", "step")])


_RANGE = _Range("plain range", _Counting("counting", types.int64))


def _range_type(args: Any) -> Any:
    are_whole = all(isinstance(arg, types.Integer | types.Boolean) for arg in args)
    return _RANGE(*[types.int64] * len(args)) if are_whole and 1 <= len(args) <= 3 else None


def _open_range(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    bounds = (WORD(0), *args, WORD(1)) if len(args) == 1 else (*args, WORD(1))[:3]
    return cgutils.make_anonymous_struct(builder, bounds)


@lower_builtin("getiter", _Range)
def _start_counting(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    start, *rest = cgutils.unpack_tuple(builder, args[0], 3)
    return cgutils.make_anonymous_struct(
        builder, [cgutils.alloca_once_value(builder, start), *rest]
    )


@lower_builtin("iternext", _Counting)
@imputils.iternext_impl(imputils.RefType.UNTRACKED)
def _count_on(context: Any, builder: Any, signature: Any, args: Any, result: Any) -> None:
    slot, stop, step = cgutils.unpack_tuple(builder, args[0], 3)
    number, rises = builder.load(slot), builder.icmp_signed(">", step, WORD(0))
    below, above = (builder.icmp_signed(sign, number, stop) for sign in "<>")
    result.set_valid(builder.select(rises, below, above))
    result.yield_(number)
    builder.store(builder.add(number, step, flags=["nsw"]), slot)


def _extreme(name: str, beats: Any) -> Any:
    """`min` or `max` of numbers, in place. numba would compile a function for each set of types."""

    def typer(args: Any) -> Any:
        unified = cpu_target.typing_context.unify_types(*map(types.unliteral, args))
        return unified(*[unified] * len(args))

    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        compare, best = context.get_function(beats, types.boolean(*signature.args[:2])), args[0]
        for value in args[1:]:
            best = builder.select(compare(builder, (value, best)), value, best)
        return best

    return function_type(name, typer, lower)


BUILTINS = {
    range: function_type("range", _range_type, _open_range),
    min: _extreme("min", operator.lt),
    max: _extreme("max", operator.gt),
}
