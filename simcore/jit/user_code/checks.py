"""The checks that numba makes on a user's function, beyond those that it makes on a kernel."""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir as llvm
from numba import types
from numba.core import analysis, compiler, ir, lowering, typed_passes
from numba.core.compiler_machinery import register_pass

from simcore.jit import loader
from simcore.jit.record_lowering import Memory
from simcore.jit.user_code.errors import CodeError, SourceLine, plain_message
from simcore.jit.user_code.views import READ_ONLY

# Given the Python type of a function's result, it says what is wrong with that, or "".
Judge = Callable[[type], str]

_PYTHON_TYPES = {types.NoneType: type(None), types.Boolean: bool, types.Integer: int}
_TEXT = (types.StringLiteral, types.UnicodeType)


def check_assigned(function: Callable[..., Any]) -> None:
    """numba reads a variable that has no value as 0, where Python would raise."""
    blocks = compiler.run_frontend(function).blocks
    flow, names = analysis.compute_cfg_from_blocks(blocks), analysis.compute_use_defs(blocks)
    for name in function.__code__.co_varnames:
        waiting, seen = [flow.entry_point()], set()
        while waiting:
            seen.add(label := waiting.pop())
            if name in names.usemap[label]:
                at = next(s.loc for s in blocks[label].body if name in _names_in(s))
                cause = f"`{name}` may have no value here; give it one at the start"
                raise CodeError(SourceLine.at(at.filename, at.line), cause)
            if name not in names.defmap[label]:
                waiting += [after for after, _ in flow.successors(label) if after not in seen]


def _names_in(statement: Any) -> list[str]:
    return [variable.name for variable in statement.list_vars()]


def guard(writable: Any, judge: Judge | None) -> Any:
    """numba's pipeline, with a lowering that watches each statement."""

    class Watching(_Watching):
        rules = writable, judge

    @register_pass(mutates_CFG=True, analysis_only=False)
    class Lowering(typed_passes.NativeLowering):
        _name = f"guarded_lowering_{id(Watching)}"
        lowering_class = Watching

    class Pipeline(compiler.CompilerBase):
        def define_pipelines(self) -> list[Any]:
            manager = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
            swap = {typed_passes.NativeLowering: Lowering}
            manager.passes = [(swap.get(step, step), name) for step, name in manager.passes]
            manager.finalize()
            return [manager]

    return Pipeline


class _Watching(lowering.Lower):
    rules: tuple[Any, Judge | None]

    def init(self) -> None:
        super().init()
        self.exits: set[str] = set()

    def lower_inst(self, statement: Any) -> None:
        place = SourceLine.at(statement.loc.filename, statement.loc.line)
        if fault := self._fault(statement):
            raise CodeError(place, fault)
        self.builder.is_guarded = True
        try:
            super().lower_inst(statement)
        except Exception as error:
            raise CodeError(place, plain_message(error)) from None
        for block in self.function.blocks:
            if isinstance(block.terminator, llvm.Ret) and block.name not in self.exits:
                self.exits.add(block.name)
                self._sign(block, place)

    def _fault(self, statement: Any) -> str:
        writable, judge = self.rules
        if isinstance(statement, ir.SetAttr | ir.SetItem | ir.StaticSetItem):
            target = self.typeof(statement.target.name)
            return READ_ONLY if isinstance(target, Memory) and target.layout is not writable else ""
        if not isinstance(statement, ir.Assign) or not isinstance(statement.value, ir.Expr):
            return ""
        value = statement.value
        if value.op == "binop" and value.fn in (operator.eq, operator.ne):
            left, right = (isinstance(self.typeof(v.name), _TEXT) for v in (value.lhs, value.rhs))
            return "a number never equals text; use a code such as Category.OGRE" * (left != right)
        if judge and value.op == "cast":  # what `return` does first
            result = self.typeof(value.value.name)
            result = types.none if isinstance(result, types.Optional) else result
            known = (plain for kind, plain in _PYTHON_TYPES.items() if isinstance(result, kind))
            return judge(next(known, object))
        return ""

    def _sign(self, block: Any, place: SourceLine) -> None:
        """Put this line's number in the status of an error, unless a callee has put its own."""
        status = block.instructions.pop().return_value
        block.terminator = None
        builder = llvm.IRBuilder(block)
        unsigned = builder.icmp_signed("==", status, status.type(loader.RAISED))
        builder.ret(builder.select(unsigned, status.type(loader.status_for(place)), status))
