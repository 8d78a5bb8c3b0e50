"""Compiles a user's unannotated functions, for the types that they are called with.

Every index and division is checked, writes are confined, and what is raised names its line.
"""

import contextlib
import functools
import inspect
import operator
import re
import warnings
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from numba import types
from numba.core import cgutils, compiler, errors, imputils
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.extending import lower_builtin, models, overload, register_model, typeof_impl

from simcore.jit import loader
from simcore.jit.call_lowering import Unoptimised, call_address, signature_of
from simcore.jit.compiler import assemble, optimised
from simcore.jit.kernels import linking
from simcore.jit.record_lowering import WORD, numba_type
from simcore.jit.translating import flags_for
from simcore.jit.user_code.checks import Judge, check_assigned, guard
from simcore.jit.user_code.errors import PLAIN_PYTHON, CodeError, SourceLine, plain_message
from simcore.jit.user_code.tools import END, Series, Tool

Function = Callable[..., Any]


class _Call(types.Function):
    """A function whose complaints reach the user as they are, not among numba's candidates."""

    def __init__(self, name: str, form: inspect.Signature, typer: Function, lower: Function):
        self.form, self.typer, self.lower, self.templates = form, typer, lower, ()
        self.typing_key = lower
        types.Type.__init__(self, name)
        lower_builtin(lower, types.VarArg(types.Any))(lower)

    @property
    def key(self) -> Any:
        return self.lower

    def get_impl_key(self, signature: Any) -> Any:
        return self.lower

    def get_call_type(self, context: Any, args: Any, keywords: Any) -> Any:
        try:
            bound = self.form.bind(*args, **dict(keywords))
        except TypeError as error:
            raise errors.TypingError(f"{self.name}{self.form}: {error}") from None
        given = [
            context.resolve_value_type(parameter.default)
            if name not in bound.arguments
            else types.unliteral(bound.arguments[name])
            for name, parameter in self.form.parameters.items()
        ]
        return self.typer(tuple(given)).replace(pysig=self.form)


register_model(_Call)(models.OpaqueModel)


class _Items(types.SimpleIteratorType):
    def __init__(self, series: Series) -> None:
        self.series = series
        super().__init__(series.__name__, types.int64)

    @property
    def key(self) -> Any:
        return self.series


@register_model(_Items)
class _ItemsModel(models.StructModel):
    def __init__(self, manager: Any, items: _Items) -> None:
        given = [(name, numba_type(ctype)) for name, ctype in items.series.parameters.items()]
        super().__init__(manager, items, [("last", types.EphemeralPointer(types.int64)), *given])


def _call_tool(context: Any, builder: Any, tool: Tool, args: Any) -> Any:
    kernel = tool.kernel
    return call_address(context, builder, WORD(kernel.address), signature_of(kernel), args)


@lower_builtin("iternext", _Items)
@imputils.iternext_impl(imputils.RefType.UNTRACKED)
def _next_item(context: Any, builder: Any, signature: Any, args: Any, result: Any) -> None:
    last, *given = cgutils.unpack_tuple(builder, args[0], len(args[0].type.elements))
    item = _call_tool(context, builder, signature.args[0].series, [builder.load(last), *given])
    builder.store(item, last)
    result.set_valid(builder.icmp_signed("!=", item, WORD(END)))
    result.yield_(item)


@overload(operator.contains)
def _contains(items: Any, wanted: Any) -> Any:
    def search(items: Any, wanted: Any) -> bool:
        for item in items:
            if item == wanted:
                return True
        return False

    return search if isinstance(items, _Items) else None


def _fits(given: Any, wanted: Any) -> bool:
    wider = {types.int64: types.Integer, types.float64: (types.Integer, types.Float)}
    as_number = wanted in wider and isinstance(given, (wider[wanted], types.Boolean))
    return bool(given == wanted or as_number)


@typeof_impl.register(Tool)
def _typeof_tool(tool: Tool, _: Any) -> Any:
    return _tool_type(tool)


@functools.cache
def _tool_type(tool: Tool) -> _Call:
    wanted = {name: numba_type(ctype) for name, ctype in tool.parameters.items()}
    result = _Items(tool) if isinstance(tool, Series) else signature_of(tool.kernel).return_type
    assert tool.kernel.address  # linked now, and not while its caller's code is being emitted

    def typer(args: Any) -> Any:
        for given, name in zip(args, wanted, strict=True):
            if not _fits(given, wanted[name]):
                raise errors.TypingError(tool.complaint(name))
        return result(*wanted.values())

    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        if not isinstance(tool, Series):
            return _call_tool(context, builder, tool, args)
        last = cgutils.alloca_once_value(builder, WORD(END))
        return cgutils.make_anonymous_struct(builder, [last, *args])

    return _Call(tool.__name__, tool.__signature__, typer, lower)


def _translate(function: Function, args: Any, result: Any, pipeline: Any) -> Any:
    try:
        with warnings.catch_warnings(action="ignore", category=errors.NumbaWarning):
            check_assigned(function)
            contexts = cpu_target.typing_context, cpu_target.target_context
            flags, library = flags_for(pipeline is not None), Unoptimised(function.__qualname__)
            return compiler.compile_extra(
                *contexts, function, args, result, flags, {}, library, pipeline or compiler.Compiler
            )
    except CodeError as error:
        raise error.with_traceback(None) from None
    except Exception as error:  # numba raises many kinds for code that it does not support
        file, line = function.__code__.co_filename, function.__code__.co_firstlineno
        if (where := getattr(error, "loc", None)) and where.filename == file:
            line = where.line or line
        elif found := re.search(rf"{re.escape(file)} \((\d+)\)", str(error)):
            line = int(found[1])
        raise CodeError(SourceLine.at(file, line), plain_message(error)) from None


def _form(function: Function) -> inspect.Signature:
    """numba folds a call's keywords only into parameters that could be positional."""
    parameters = inspect.signature(function, follow_wrapped=False).parameters.values()
    if any(p.kind in (p.VAR_POSITIONAL, p.VAR_KEYWORD) for p in parameters):
        cause = f"compiled code cannot take *args or **keywords; {PLAIN_PYTHON}"
        raise CodeError(SourceLine.of(function), cause)
    plain = [
        inspect.Parameter(p.name, p.POSITIONAL_OR_KEYWORD, default=p.default) for p in parameters
    ]
    return inspect.Signature(plain, __validate_parameters__=False)


def _function_type(function: Function, writable: Any, judge: Judge | None) -> _Call:
    compiled, pipeline = dict[Any, Any](), guard(writable, judge)

    def typer(args: Any) -> Any:
        if None in compiled.values():
            raise errors.TypingError(f"`{function.__name__}` calls itself")
        if args not in compiled:
            compiled[args] = None
            compiled[args] = _translate(function, args, None, pipeline)
        result = compiled[args].signature.return_type
        always_raises = judge and judge(type(None)) and result == types.none
        return (types.int64 if always_raises else result)(*args)

    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        callee = compiled[signature.args]
        context.add_linking_libs([callee.library])
        value = context.call_internal(builder, callee.fndesc, callee.signature, args)
        return value if callee.signature.return_type == signature.return_type else WORD(0)

    return _Call(function.__name__, _form(function), typer, lower)


def compile_entry(
    entry: Function,
    parameters: Sequence[Any],
    callees: Mapping[Function, Judge | None],
    writable: Any,
) -> int:
    """The address of `entry`, which returns an integer. It is never stored on disk.

    `callees` are all the plain functions that it reaches. They may write only to rows of the type
    `writable`.
    """
    typing = cpu_target.typing_context
    with linking, global_compiler_lock, contextlib.ExitStack() as known:
        for function, judge in callees.items():
            typing.insert_global(function, _function_type(function, writable, judge))
            known.callback(typing._remove_global, function)
        compiled = _translate(entry, tuple(map(numba_type, parameters)), types.int64, None)
        module, name = compiled.library.linked(), compiled.fndesc.mangled_name
        code = assemble(optimised([name], compiled.library.kernels, module))
        return loader.load(code, [name])[0]
