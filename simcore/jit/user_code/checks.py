"""The checks that a user's compiled function gets, beyond those that a kernel gets."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types

from simcore.jit import loader
from simcore.jit.numba_internals import Statement, hooked_pipeline, unassigned_read
from simcore.jit.record_lowering import Memory
from simcore.jit.user_code.errors import CodeError, SourceLine, plain_message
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
