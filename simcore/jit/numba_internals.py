"""Every use of a private part of numba, behind names that the rest of the bridge can rely on.

Other modules use only `numba`, `numba.types` and `numba.extending`, and treat the `context` that
numba hands them as opaque. A new release of numba should therefore need changes here alone, and
`tests/simcore/jit/test_numba_internals.py` names any member that it has dropped.
"""

import contextlib
import dis
import functools
import inspect
import operator
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from numba import TypingError, types
from numba.core import (
    analysis,
    bytecode,
    cgutils,
    codegen,
    compiler,
    funcdesc,
    imputils,
    interpreter,
    ir,
    ir_utils,
    lowering,
    ssa,
    targetconfig,
    typed_passes,
)
from numba.core.compiler_lock import global_compiler_lock
from numba.core.compiler_machinery import register_pass
from numba.core.registry import cpu_target
from numba.core.rewrites.static_raise import RewriteConstRaises
from numba.core.typeconv import Conversion
from numba.core.typing import templates
from numba.extending import infer_getattr, lower_builtin, models, register_model

Function = Callable[..., Any]
# From the types of a call's arguments, it gives the signature, or None if they do not fit.
Typer = Callable[[Any], Any]

compiler_lock = global_compiler_lock

# Typing


def _template(typer: Typer, key: Any = None) -> Any:
    class Template(templates.AbstractTemplate):
        def generic(self, args: Any, keywords: Any) -> Any:
            return None if keywords else typer(args)

    if key:
        Template.key = staticmethod(key)
    return Template


def function_type(name: str, typer: Typer, lower: Function) -> Any:
    """A numba function type, from a function that types a call and one that emits it."""
    lower.__name__ = lower.__qualname__ = name
    lower_builtin(lower, types.VarArg(types.Any))(lower)
    return types.Function(_template(typer, lower))


def type_operator(function: Any, typer: Typer) -> None:
    """Add a way to type one of `operator`'s functions."""
    templates.infer_global(function)(_template(typer))


def type_attributes(owner: type, resolve: Callable[[Any, str], Any]) -> None:
    """Have `resolve` give the type of each attribute of the numba types of a class."""

    @infer_getattr
    class Attributes(templates.AttributeTemplate):
        key = owner

        def generic_resolve(self, instance: Any, name: str) -> Any:
            return resolve(instance, name)


SAFE_CONVERSION = Conversion.safe


def can_convert(given: Any, wanted: Any) -> bool:
    """Whether a value of one numba type can be passed as another."""
    return bool(cpu_target.typing_context.can_convert(given, wanted))


def common_type(*given: Any) -> Any:
    """The numba type that holds values of all the given types."""
    return cpu_target.typing_context.unify_types(*given)


class KeywordFunction(types.Function):
    """The type of a function that takes keywords and defaults.

    Its typing errors reach the user as they are, and not in numba's list of candidates.
    """

    def __init__(self, name: str, form: inspect.Signature, typer: Typer, lower: Function):
        self.form = form
        self.typer = typer
        self.lower = lower
        self.templates = ()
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
            raise TypingError(f"{self.name}{self.form}: {error}") from None
        given = [
            context.resolve_value_type(parameter.default)
            if name not in bound.arguments
            else types.unliteral(bound.arguments[name])
            for name, parameter in self.form.parameters.items()
        ]
        return self.typer(tuple(given)).replace(pysig=self.form)


register_model(KeywordFunction)(models.OpaqueModel)


@contextlib.contextmanager
def typed_as(function: Function, numba_type: Any) -> Iterator[None]:
    """Give a plain function a numba type inside this block."""
    cpu_target.typing_context.insert_global(function, numba_type)
    try:
        yield
    finally:
        cpu_target.typing_context._remove_global(function)


# Emitting LLVM code

stack_slot = cgutils.alloca_once_value
declare_function = cgutils.get_or_insert_function
if_unlikely = cgutils.if_unlikely
make_struct = cgutils.make_anonymous_struct
unpack_struct = cgutils.unpack_tuple


def no_value(context: Any) -> Any:
    """What the lowering of a call that gives None must return."""
    return context.get_dummy_value()


def emit_cast(context: Any, builder: Any, value: Any, given: Any, wanted: Any) -> Any:
    """Emit the conversion of a value from one numba type to another."""
    return context.cast(builder, value, given, wanted)


def emit_operator(context: Any, builder: Any, function: Any, signature: Any, args: Any) -> Any:
    """Emit numba's own code for one of `operator`'s functions."""
    return context.get_function(function, signature)(builder, args)


def emit_copy(builder: Any, source: Any, target: Any, size: int) -> None:
    """Emit a copy of `size` bytes."""
    cgutils.raw_memcpy(builder, target, source, cgutils.intp_t(size), 1)


def emit_raise(context: Any, builder: Any, kind: type[Exception], message: str) -> None:
    """Emit a return that raises an exception."""
    context.call_conv.return_user_exc(builder, kind, (message,))


def emit_kernel_call(context: Any, builder: Any, kernel: Any, signature: Any, args: Any) -> Any:
    """Emit a call by name, in a quarter of the instructions that numba would use.

    The callee writes any exception straight to the place that its caller was given for one.
    """
    context.active_code_library.kernels.append(kernel)
    shape = context.call_conv.get_function_type(signature.return_type, signature.args)
    callee = declare_function(builder.module, shape, kernel.symbol)
    out = cgutils.alloca_once(builder, callee.args[0].type.pointee)
    passed = context.get_arg_packer(signature.args).as_arguments(builder, args)
    status = builder.call(callee, [out, builder.function.args[1], *passed])
    with if_unlikely(builder, builder.icmp_signed("!=", status, status.type(0))):
        builder.ret(status)
    return context.get_returned_value(builder, signature.return_type, builder.load(out))


def emit_address_call(context: Any, builder: Any, address: Any, signature: Any, args: Any) -> Any:
    """Emit a call through an address, and pass on what it raises."""
    result, parameters = signature.return_type, signature.args
    shape = context.call_conv.get_function_type(result, parameters).as_pointer()
    callee = builder.inttoptr(address, shape)
    status, value = context.call_conv.call_function(builder, callee, result, parameters, args)
    with if_unlikely(builder, status.is_error):
        context.call_conv.return_status_propagate(builder, status)
    return value


def lower_iterator(kind: type, step: Callable[[Any, Any, Any, Any], tuple[Any, Any]]) -> None:
    """Have `step(context, builder, type, value)` emit whether there is a next item, and that."""

    @lower_builtin("iternext", kind)
    @imputils.iternext_impl(imputils.RefType.UNTRACKED)
    def lower(context: Any, builder: Any, signature: Any, args: Any, result: Any) -> None:
        is_valid, item = step(context, builder, signature.args[0], args[0])
        result.set_valid(is_valid)
        result.yield_(item)


# The target


def target_machine() -> Any:
    """The LLVM target machine that numba chose for this processor."""
    return cpu_target.target_context.codegen()._tm


def pass_builder() -> Any:
    """An LLVM pass builder with numba's settings."""
    return cpu_target.target_context.codegen()._pass_builder()


def register_symbols() -> None:
    """Make numba's helper and mathematical functions known to LLVM's linker."""
    with compiler_lock:
        cpu_target.target_context.refresh()


class Translation(NamedTuple):
    """A function as LLVM code that is not yet optimised."""

    module: Any
    name: str  # what numba called the function in the module
    kernels: list[Any]  # those that it calls by name, which the module only declares


class _Library(codegen.JITCodeLibrary):
    """One function's LLVM code. numba's own would optimise it, and again inside each caller."""

    def __init__(self, name: str) -> None:
        super().__init__(cpu_target.target_context.codegen(), name)
        self.helpers: list[_Library] = []  # the functions of a user's that it calls
        self.kernels: list[Any] = []

    def add_linking_library(self, library: Any) -> None:
        if isinstance(library, _Library):
            self.helpers.append(library)
        else:
            super().add_linking_library(library)

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


def _link(library: _Library, description: Any) -> Translation:
    """One module of a library and all its helpers."""
    found = [library]
    for caller in found:
        caller._ensure_finalized()
        found += [helper for helper in dict.fromkeys(caller.helpers) if helper not in found]
    module = library._final_module.clone()
    for helper in found[1:]:
        module.link_in(helper._final_module, preserve=True)
    kernels = [kernel for part in found for kernel in part.kernels]
    return Translation(module, str(description.mangled_name), kernels)


def _flags(is_checked: bool) -> Any:
    """numba's options. If checked, an index outside an array or a division by 0 raises."""
    flags = compiler.Flags()
    flags.no_compile = True
    flags.no_cpython_wrapper = True
    flags.no_cfunc_wrapper = True
    flags.nrt = False
    flags.error_model = "python" if is_checked else "numpy"
    if is_checked:
        flags.boundscheck = True
    return flags


# The short pipeline, for kernels


class _CachingContext:
    """numba's typing context, which would otherwise work out each `+` afresh."""

    def __init__(self, context: Any, builtins: Mapping[Any, Any]) -> None:
        self.context = context
        self.builtins = builtins
        self.resolve_call = functools.cache(lambda *call: context.resolve_function_type(*call, {}))
        self.resolve_getattr = functools.cache(context.resolve_getattr)
        self.resolve_setitem = functools.cache(context.resolve_setitem)

    def resolve_function_type(self, function: Any, args: Any, keywords: Any) -> Any:
        if keywords:
            return self.context.resolve_function_type(function, args, keywords)
        return self.resolve_call(function, tuple(args))

    def resolve_value_type(self, value: Any) -> Any:
        if any(value is builtin for builtin in self.builtins):
            return self.builtins[value]
        return self.context.resolve_value_type(value)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.context, name)


def _ssa_form(function: Function) -> Any:
    """numba's own form of a function, with each variable assigned once."""
    identity = bytecode.FunctionIdentity.from_function(function)
    code = interpreter.Interpreter(identity).interpret(bytecode.ByteCode(identity))
    if dis.opmap["RAISE_VARARGS"] in function.__code__.co_code[::2]:
        for label, block in code.blocks.items():
            if (raises := RewriteConstRaises()).match(code, block, None, None):
                code.blocks[label] = raises.apply()
    code = ssa.reconstruct_ssa(code)
    code._definitions = ir_utils.build_definitions(code.blocks)
    return code


class KernelTranslator:
    """numba's front end, less the many passes that have nothing to do in loops over records."""

    def __init__(self, builtins: Mapping[Any, Any]) -> None:
        """`builtins` gives the numba type of each of Python's functions that kernels replace."""
        cpu_target.target_context.refresh()
        self.flags = _flags(is_checked=False)
        self.typing = _CachingContext(cpu_target.typing_context, builtins)
        self.target = compiler._make_subtarget(cpu_target.target_context, self.flags)

    def translate(self, function: Function, name: str, signature: Any) -> Translation:
        """The function's code, for exactly one signature."""
        code, library, target = _ssa_form(function), _Library(name), self.target
        with targetconfig.ConfigStack().enter(self.flags.copy()), target.push_code_library(library):
            typed = typed_passes.type_inference_stage(
                self.typing, target, code, signature.args, signature.return_type
            )
            code = typed_passes.PreLowerStripPhis()._strip_phi_nodes(code)
            code._definitions = ir_utils.build_definitions(code.blocks)
            code.generator_info = None
            description = funcdesc.PythonFunctionDescriptor.from_specialized_function(
                code,
                typed.typemap,
                typed.return_type,
                typed.calltypes,
                target.mangler,
                inline=False,
                noalias=False,
                abi_tags=(),
            )
            lowering.Lower(target, library, description, code, metadata={}).lower()
        return _link(library, description)


# The whole pipeline, for a user's code


class Statement(NamedTuple):
    """Where a statement is, and the numba types of what it does."""

    file: str
    line: int
    written: Any = None  # what it sets a field or an item of
    compared: tuple[Any, ...] = ()  # both sides of an `==` or a `!=`
    returned: Any = None


# It is given a statement, LLVM's builder, and a function that emits the statement.
StatementHook = Callable[[Statement, Any, Callable[[], None]], None]


def _describe(statement: Any, typeof: Callable[[str], Any]) -> Statement:
    plain = Statement(statement.loc.filename, statement.loc.line)
    if isinstance(statement, ir.SetAttr | ir.SetItem | ir.StaticSetItem):
        return plain._replace(written=typeof(statement.target.name))
    if isinstance(statement, ir.Assign) and isinstance(value := statement.value, ir.Expr):
        if value.op == "binop" and value.fn in (operator.eq, operator.ne):
            return plain._replace(compared=(typeof(value.lhs.name), typeof(value.rhs.name)))
        if value.op == "cast":  # A `return` begins with one.
            return plain._replace(returned=typeof(value.value.name))
    return plain


def hooked_pipeline(new_hook: Callable[[], StatementHook]) -> Any:
    """numba's usual pipeline, in which a new hook for each function lowers its statements."""

    class HookedLower(lowering.Lower):
        def init(self) -> None:
            super().init()
            self.hook = new_hook()

        def lower_inst(self, statement: Any) -> None:
            emit = functools.partial(super().lower_inst, statement)
            self.hook(_describe(statement, self.typeof), self.builder, emit)

    @register_pass(mutates_CFG=True, analysis_only=False)
    class HookedLowering(typed_passes.NativeLowering):
        _name = f"hooked_lowering_{id(HookedLower)}"
        lowering_class = HookedLower

    class Pipeline(compiler.CompilerBase):
        def define_pipelines(self) -> list[Any]:
            manager = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
            swap = {typed_passes.NativeLowering: HookedLowering}
            manager.passes = [(swap.get(step, step), name) for step, name in manager.passes]
            manager.finalize()
            return [manager]

    return Pipeline


class CompiledFunction:
    """A plain function, taken through numba's whole pipeline for one set of argument types."""

    def __init__(self, function: Function, args: Any, result: Any, pipeline: Any = None) -> None:
        """A `result` of None is inferred. With a `pipeline`, indices and divisions are checked."""
        self.compiled = compiler.compile_extra(
            cpu_target.typing_context,
            cpu_target.target_context,
            function,
            args,
            result,
            _flags(is_checked=pipeline is not None),
            {},
            _Library(function.__qualname__),
            pipeline or compiler.Compiler,
        )
        self.return_type = self.compiled.signature.return_type

    def emit_call(self, context: Any, builder: Any, args: Any) -> Any:
        """Emit a call of it from another such function."""
        context.add_linking_libs([self.compiled.library])
        return context.call_internal(builder, self.compiled.fndesc, self.compiled.signature, args)

    def link(self) -> Translation:
        """Its code, with that of every plain function that it calls."""
        return _link(self.compiled.library, self.compiled.fndesc)


def unassigned_read(function: Function) -> tuple[str, Statement] | None:
    """A variable that may be read before it has a value, and where; None if there is none."""
    blocks = compiler.run_frontend(function).blocks
    flow = analysis.compute_cfg_from_blocks(blocks)
    names = analysis.compute_use_defs(blocks)
    for name in function.__code__.co_varnames:
        waiting, seen = [flow.entry_point()], set()
        while waiting:
            seen.add(label := waiting.pop())
            if name in names.usemap[label]:
                body = blocks[label].body
                at = next(s.loc for s in body if any(v.name == name for v in s.list_vars()))
                return name, Statement(at.filename, at.line)
            if name not in names.defmap[label]:
                waiting += [after for after, _ in flow.successors(label) if after not in seen]
    return None
