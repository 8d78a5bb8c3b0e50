"""Compiles a user's function, with checks beyond those that a kernel gets.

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

from llvmlite import ir
from numba import NumbaWarning, TypingError, types
from numba.extending import models, overload, register_model, typeof_impl

from simcore.jit import loader
from simcore.jit import numba_internals as internals
from simcore.jit.call_lowering import signature_of
from simcore.jit.compiler import assemble, optimised
from simcore.jit.kernels import linking
from simcore.jit.numba_internals import (
    CompiledFunction,
    Function,
    KeywordFunction,
    Statement,
    hooked_pipeline,
    unassigned_read,
)
from simcore.jit.record_lowering import WORD, Memory, numba_type
from simcore.jit.user_code.errors import PLAIN_PYTHON, CodeError, SourceLine, plain_message
from simcore.jit.user_code.tools import END, Series, Tool
from simcore.jit.user_code.views import READ_ONLY

# Given the Python type of a function's result, it says what is wrong with that, or "".
ResultCheck = Callable[[type], str]

_PYTHON_TYPES = {types.NoneType: type(None), types.Boolean: bool, types.Integer: int}
_TEXT = (types.StringLiteral, types.UnicodeType)


def check_assigned(function: Callable[..., Any]) -> None:
    """Refuse a variable that may have no value. numba reads it as 0, where Python would raise."""
    if found := unassigned_read(function):
        name, statement = found
        cause = f"`{name}` may have no value here; give it one at the start"
        raise CodeError(SourceLine.at(statement.file, statement.line), cause)


def checked_pipeline(writable: Any, check_result: ResultCheck | None) -> Any:
    """A numba pipeline that checks each statement, and lets only `writable` rows be written."""
    return hooked_pipeline(lambda: _StatementChecker(writable, check_result))


class _StatementChecker:
    """Checks one function's statements as they are lowered, and has its errors name their line."""

    def __init__(self, writable: Any, check_result: ResultCheck | None) -> None:
        self.writable = writable
        self.check_result = check_result
        self.exits: set[str] = set()

    def __call__(self, statement: Statement, builder: Any, emit: Callable[[], None]) -> None:
        line = SourceLine.at(statement.file, statement.line)
        if fault := self._fault(statement):
            raise CodeError(line, fault)
        builder.is_user_code = True
        try:
            emit()
        except Exception as error:
            raise CodeError(line, plain_message(error)) from None
        for block in builder.function.blocks:
            if isinstance(block.terminator, ir.Ret) and block.name not in self.exits:
                self.exits.add(block.name)
                _tag_exit(block, line)

    def _fault(self, statement: Statement) -> str:
        if isinstance(statement.written, Memory) and statement.written.layout is not self.writable:
            return READ_ONLY
        if sum(isinstance(operand, _TEXT) for operand in statement.compared) == 1:
            return "a number never equals text; use a code such as Category.OGRE"
        if self.check_result and (result := statement.returned) is not None:
            result = types.none if isinstance(result, types.Optional) else result
            known = (plain for kind, plain in _PYTHON_TYPES.items() if isinstance(result, kind))
            return self.check_result(next(known, object))
        return ""


def _tag_exit(block: Any, line: SourceLine) -> None:
    """Make the status of an error stand for this line, unless a callee's stands for its own."""
    status = block.instructions.pop().return_value
    block.terminator = None
    builder = ir.IRBuilder(block)
    is_untagged = builder.icmp_signed("==", status, status.type(loader.RAISED))
    tagged = loader.new_error_status(lambda error: CodeError.raised(line, error))
    builder.ret(builder.select(is_untagged, status.type(tagged), status))


class _Items(types.SimpleIteratorType):
    """The type of a loop over a `Series`."""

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
    address = WORD(kernel.address)
    return internals.emit_address_call(context, builder, address, signature_of(kernel), args)


def _next_item(context: Any, builder: Any, items: _Items, state: Any) -> tuple[Any, Any]:
    last, *given = internals.unpack_struct(builder, state, len(state.type.elements))
    item = _call_tool(context, builder, items.series, [builder.load(last), *given])
    builder.store(item, last)
    return builder.icmp_signed("!=", item, WORD(END)), item


internals.lower_iterator(_Items, _next_item)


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
def _tool_type(tool: Tool) -> KeywordFunction:
    wanted = {name: numba_type(ctype) for name, ctype in tool.parameters.items()}
    result = _Items(tool) if isinstance(tool, Series) else signature_of(tool.kernel).return_type
    assert tool.kernel.address  # Link it now, and not while its caller is being emitted.

    def typer(args: Any) -> Any:
        for given, name in zip(args, wanted, strict=True):
            if not _fits(given, wanted[name]):
                raise TypingError(tool.complaint(name))
        return result(*wanted.values())

    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        if not isinstance(tool, Series):
            return _call_tool(context, builder, tool, args)
        last = internals.stack_slot(builder, WORD(END))
        return internals.make_struct(builder, [last, *args])

    return KeywordFunction(tool.__name__, tool.__signature__, typer, lower)


def _compile(function: Function, args: Any, result: Any, pipeline: Any) -> CompiledFunction:
    """Compile one function, or raise a `CodeError` that names the line at fault."""
    try:
        with warnings.catch_warnings(action="ignore", category=NumbaWarning):
            check_assigned(function)
            return CompiledFunction(function, args, result, pipeline)
    except CodeError as error:
        raise error.with_traceback(None) from None
    except Exception as error:  # numba raises many kinds for code that it does not support
        file, line = function.__code__.co_filename, function.__code__.co_firstlineno
        if (where := getattr(error, "loc", None)) and where.filename == file:
            line = where.line or line
        elif found := re.search(rf"{re.escape(file)} \((\d+)\)", str(error)):
            line = int(found[1])
        raise CodeError(SourceLine.at(file, line), plain_message(error)) from None


def _positional_signature(function: Function) -> inspect.Signature:
    """A function's signature with every parameter positional, as numba needs for keywords."""
    parameters = inspect.signature(function, follow_wrapped=False).parameters.values()
    if any(p.kind in (p.VAR_POSITIONAL, p.VAR_KEYWORD) for p in parameters):
        cause = f"compiled code cannot take *args or **keywords; {PLAIN_PYTHON}"
        raise CodeError(SourceLine.of(function), cause)
    plain = [
        inspect.Parameter(p.name, p.POSITIONAL_OR_KEYWORD, default=p.default) for p in parameters
    ]
    return inspect.Signature(plain, __validate_parameters__=False)


def _function_type(
    function: Function, writable: Any, check_result: ResultCheck | None
) -> KeywordFunction:
    """The type of a plain function, which compiles for each set of types that it is called with."""
    compiled: dict[Any, Any] = {}
    pipeline = checked_pipeline(writable, check_result)

    def typer(args: Any) -> Any:
        if None in compiled.values():
            raise TypingError(f"`{function.__name__}` calls itself")
        if args not in compiled:
            compiled[args] = None
            compiled[args] = _compile(function, args, None, pipeline)
        result = compiled[args].return_type
        always_raises = check_result and check_result(type(None)) and result == types.none
        return (types.int64 if always_raises else result)(*args)

    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        callee = compiled[signature.args]
        value = callee.emit_call(context, builder, args)
        return value if callee.return_type == signature.return_type else WORD(0)

    return KeywordFunction(function.__name__, _positional_signature(function), typer, lower)


def compile_entry(
    entry: Function,
    parameters: Sequence[Any],
    callees: Mapping[Function, ResultCheck | None],
    writable: Any,
) -> int:
    """The address of `entry`, which returns an integer. It is never stored on disk.

    `callees` are all the plain functions that it reaches. They may write only to rows of the type
    `writable`.
    """
    with linking, internals.compiler_lock, contextlib.ExitStack() as known:
        for function, check_result in callees.items():
            function_type = _function_type(function, writable, check_result)
            known.enter_context(internals.typed_as(function, function_type))
        compiled = _compile(entry, tuple(map(numba_type, parameters)), types.int64, None)
        module, name, kernels = compiled.link()
        return loader.load(assemble(optimised([name], kernels, module)), [name])[0]
