"""numba's private parts are used in one module, and each that it uses is still there.

The module is read and not imported, so a new release of numba fails here by the member's name.
"""

import ast
import importlib
import inspect
import pkgutil
import re
from pathlib import Path

import numba
import pytest

ROOT = Path(__file__).parents[3]
INTERNALS = ROOT / "simcore/jit/numba_internals.py"
TREE = ast.parse(INTERNALS.read_text(encoding="utf-8"))
PUBLIC_MODULES = ("numba.extending", "numba.types")

# These are the members that the module reaches through an object, by the class that has them.
MEMBERS = {
    "numba.core.cpu:CPUContext": """active_code_library add_linking_libs call_conv call_internal
        cast codegen get_arg_packer get_dummy_value get_function get_returned_value mangler
        push_code_library refresh""",
    "numba.core.callconv:CPUCallConv": """call_function get_function_type return_status_propagate
        return_user_exc""",
    "numba.core.callconv:Status": "is_error",
    "numba.core.datamodel.packer:ArgPacker": "as_arguments",
    "numba.core.typing.context:Context": """_remove_global can_convert insert_global
        resolve_function_type resolve_getattr resolve_setitem resolve_value_type unify_types""",
    "numba.core.typing.templates:Signature": "args replace return_type",
    "numba.core.codegen:JITCPUCodegen": "_data_layout _pass_builder _tm",
    "numba.core.codegen:JITCodeLibrary": "_codegen _ensure_finalized _final_module _finalized",
    "numba.core.compiler:Flags": """boundscheck copy error_model no_cfunc_wrapper no_compile
        no_cpython_wrapper nrt""",
    "numba.core.compiler:CompileResult": "fndesc library signature",
    "numba.core.compiler:CompilerBase": "state",
    "numba.core.compiler_machinery:PassManager": "finalize passes",
    "numba.core.controlflow:CFGraph": "entry_point successors",
    "numba.core.analysis:_use_defs_result": "defmap usemap",
    "numba.core.funcdesc:PythonFunctionDescriptor": "mangled_name",
    "numba.core.imputils:_IternextResult": "set_valid yield_",
    "numba.core.interpreter:Interpreter": "interpret",
    "numba.core.ir:FunctionIR": "_definitions blocks generator_info",
    "numba.core.ir:Block": "body",
    "numba.core.ir:Assign": "list_vars loc target value",
    "numba.core.ir:Expr": "op",
    "numba.core.ir:Loc": "filename line",
    "numba.core.lowering:Lower": "builder lower typeof",
    "numba.core.rewrites.static_raise:RewriteConstRaises": "apply match",
    "numba.core.targetconfig:ConfigStack": "enter",
    "numba.core.typed_passes:PreLowerStripPhis": "_strip_phi_nodes",
    "numba.core.typed_passes:_TypingResults": "calltypes return_type typemap",
    "numba.core.types:Function": "templates typing_key",
}
LISTED = [(owner, name) for owner, names in MEMBERS.items() for name in names.split()]
# numba looks for these in a subclass, though its base class does not define them.
LOOKED_FOR = {"generic", "key"}


def dotted(node):
    """The names in `a.b.c`, or None for any other expression."""
    if isinstance(node, ast.Attribute):
        return (start := dotted(node.value)) and [*start, node.attr]
    return [node.id] if isinstance(node, ast.Name) else None


def numba_imports(tree):
    """The full name of all that a module imports from numba, by the name that it binds."""
    found = {}
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and node.module:
            found |= {a.asname or a.name: f"{node.module}.{a.name}" for a in node.names}
        elif isinstance(node, ast.Import):
            found |= {a.asname or a.name: a.name for a in node.names}
    return {name: path for name, path in found.items() if path.partition(".")[0] == "numba"}


def full_name(node, imports):
    names = dotted(node)
    return ".".join([imports[names[0]], *names[1:]]) if names and names[0] in imports else None


def numba_names(tree):
    """The full name of all that a module imports from numba, or reaches from such a name."""
    imports = numba_imports(tree)
    return {*imports.values(), *(full_name(node, imports) for node in ast.walk(tree))} - {None}


def overrides():
    """Each base class of numba's, with each member that a subclass of ours defines."""
    for node in ast.walk(TREE):
        if isinstance(node, ast.ClassDef) and node.bases:
            if base := full_name(node.bases[0], numba_imports(TREE)):
                for item in node.body:
                    if isinstance(item, ast.FunctionDef):
                        yield base, item.name
                    elif isinstance(item, ast.Assign):
                        yield base, item.targets[0].id


def find(path):
    try:
        return pkgutil.resolve_name(path)
    except (ImportError, AttributeError):
        pytest.fail(f"numba {numba.__version__} has no {path}, which {INTERNALS.name} uses", False)


def has_member(owner, name):
    """Whether a class defines a member, or its code sets or reads one on its instances."""
    if hasattr(owner, name):
        return True
    classes = [cls for cls in owner.__mro__ if cls.__module__.startswith("numba")]
    if issubclass(owner, tuple):
        return False
    return any(re.search(rf"\bself\.{name}\b", inspect.getsource(cls)) for cls in classes)


def require_member(owner, name):
    if not has_member(find(owner), name):
        pytest.fail(f"numba {numba.__version__} has no {owner}.{name}, which we rely on", False)


def private_uses(source):
    """What a module uses of numba beyond its public interface."""
    tree = ast.parse(source)
    public = {"numba", *PUBLIC_MODULES, *(f"numba.{name}" for name in numba.__all__)}
    found = {
        name
        for name in numba_names(tree)
        if "._" in name or not (name in public or name.startswith(PUBLIC_MODULES))
    }
    ours = {*numba_imports(TREE)} - {"types", "TypingError"}
    for node in ast.walk(tree):
        names = dotted(node) or [""]
        if isinstance(node, ast.ImportFrom) and (node.module or "").endswith(INTERNALS.stem):
            found |= {alias.name for alias in node.names} & ours
        elif names[0].endswith("internals") and names[-1] in ours:
            found.add(names[-1])
        elif names[0] == "context" and len(names) > 1 and numba_imports(tree):
            found.add(".".join(names))
    return found | set(re.findall(r"_numba_\w+_\b|numba\.core\b(?=[\w.]*['\"])", source))


@pytest.mark.parametrize("name", sorted(numba_names(TREE)))
def test_what_is_imported_is_still_there(name):
    find(name)


@pytest.mark.parametrize(("base", "name"), sorted(overrides()))
def test_what_is_overridden_is_still_there(base, name):
    """An override of a method that has gone would raise nothing, and never be called."""
    if name in LOOKED_FOR and not has_member(find(base), name):
        source = inspect.getsource(importlib.import_module(find(base).__module__))
        assert re.search(rf"\.{name}\b|\"{name}\"", source), f"numba no longer uses {base}.{name}"
    else:
        require_member(base, name)


@pytest.mark.parametrize(("owner", "name"), LISTED)
def test_what_is_read_or_patched_on_an_object_is_still_there(owner, name):
    require_member(owner, name)


def test_every_private_member_and_every_member_of_a_context_is_checked():
    attributes = [node for node in ast.walk(TREE) if isinstance(node, ast.Attribute)]
    used = {
        node.attr
        for node in attributes
        if re.fullmatch(r"_[a-z_]*[a-z]", node.attr) or dotted(node.value) == ["context"]
    }
    checked = {name for _, name in LISTED} | {name.split(".")[-1] for name in numba_names(TREE)}
    assert used - checked == {"_replace"}  # That one is a named tuple's.
    assert {name for _, name in LISTED} <= {node.attr for node in attributes}


def test_a_member_that_has_gone_is_named(monkeypatch):
    library = "numba.core.codegen.JITCodeLibrary"
    with pytest.raises(pytest.fail.Exception, match=r"has no .*JITCodeLibrary\._optimise_all"):
        require_member(library, "_optimise_all")
    monkeypatch.delattr("numba.core.compiler._make_subtarget")
    with pytest.raises(pytest.fail.Exception, match=r"no numba\.core\.compiler\._make_subtarget"):
        find("numba.core.compiler._make_subtarget")


def test_no_other_module_reaches_past_the_public_interface():
    packages = ("simcore", "policies", "experiments", "tools")
    paths = [path for name in packages for path in (ROOT / name).rglob("*.py")]
    assert INTERNALS in paths
    sources = {path: path.read_text(encoding="utf-8") for path in paths if path != INTERNALS}
    found = {path: private_uses(text) for path, text in sources.items() if "numba" in text}
    assert {path: uses for path, uses in found.items() if uses} == {}


@pytest.mark.parametrize(
    "source",
    [
        "from numba.core import cgutils",
        "def f():\n    import numba.core.ir",
        "import numba\nnumba.core.ir.Var",
        "from numba import _helperlib",
        "from simcore.jit.numba_internals import cpu_target",
        "from simcore.jit import numba_internals as internals\ninternals.cgutils",
        "from numba import types\ndef lower(context):\n    return context.get_dummy_value()",
        "importlib.import_module('numba.core.ir')",
        "class A:\n    _numba_type_ = None",
    ],
)
def test_a_planted_use_is_caught(source):
    assert private_uses(source)
