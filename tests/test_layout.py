"""No two folders import each other, and every docstring can be read alone.

Both are read from the syntax trees, so nothing is imported or compiled. Every directory is a
folder of its own, apart from its parent and its children.
"""

import ast
import graphlib
import itertools
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PACKAGES = ("simcore", "policies", "experiments", "tools")
IMPORTERS = ("import_module", "__import__")
VAGUE_OPENING = re.compile(r"(It|They|Those|The same|Of)\b")


def modules_under(root):
    """The file of each module, relative to the root, by its dotted name."""
    files = (file for package in PACKAGES for file in (root / package).rglob("*.py"))
    paths = sorted(file.relative_to(root) for file in files)
    return {".".join(p.with_suffix("").parts).removesuffix(".__init__"): p for p in paths}


def tree_of(file):
    return ast.parse(file.read_text(encoding="utf-8"))


def absolute(name, package):
    """The full name of a module, whose name may be relative to a package."""
    rest = name.lstrip(".")
    dots = len(name) - len(rest)
    if dots == 0:
        return name
    base = package.rsplit(".", dots - 1)[0]
    return f"{base}.{rest}" if rest else base


def pattern_of(node, module, package):
    """A pattern for every string that an expression could give, with `*` for what is unknown."""
    match node:
        case ast.Constant(value=str(text)):
            return text
        case ast.Name(id="__name__"):
            return module
        case ast.Name(id="__package__"):
            return package
        case ast.FormattedValue(value=value):
            return pattern_of(value, module, package)
        case ast.JoinedStr(values=parts):
            return "".join(pattern_of(part, module, package) for part in parts)
        case ast.BinOp(left=left, op=ast.Add(), right=right):
            return pattern_of(left, module, package) + pattern_of(right, module, package)
    return "*"


def imported_by(node, module, modules):
    """The modules that one node of a module's syntax tree imports, or may import."""
    package = ".".join(modules[module].parent.parts)
    match node:
        case ast.Import(names=names):
            return [alias.name for alias in names]
        case ast.ImportFrom(module=name, level=level, names=names):
            source = absolute("." * level + (name or ""), package)
            members = [f"{source}.{alias.name}" for alias in names]
            return [member if member in modules else source for member in members]
        case ast.Call(func=ast.Name(id=called) | ast.Attribute(attr=called), args=[first, *_]):
            if called in IMPORTERS and (pattern := pattern_of(first, module, package)) != "*":
                parts = absolute(pattern, package).split("*")
                return list(filter(re.compile(".+".join(map(re.escape, parts))).fullmatch, modules))
        case ast.Constant(value=str(text)) if "." in text:
            # A name may reach importlib through a table, so any string that names a module counts.
            return [text.partition(":")[0]]
    return []


def imports_between_folders(root):
    """One example of each import, by the importing folder and then by the imported one."""
    modules, found = modules_under(root), {}
    for module, path in modules.items():
        for node in ast.walk(tree_of(root / path)):
            for name in imported_by(node, module, modules):
                if name in modules and modules[name].parent != path.parent:
                    example = f"{path.as_posix()}:{node.lineno} imports {name}"
                    found.setdefault(path.parent, {}).setdefault(modules[name].parent, example)
    return found


def circle_in(root):
    """A circle of folders, with the line that makes each link; or "" if there is none."""
    imports = imports_between_folders(root)
    try:
        graphlib.TopologicalSorter(imports).prepare()
    except graphlib.CycleError as error:
        folders = error.args[1][::-1]
        links = [imports[folder][imported] for folder, imported in itertools.pairwise(folders)]
        return "\n  ".join([" -> ".join(folder.as_posix() for folder in folders), *links])
    return ""


def vague_docstrings(root):
    """The place and first line of each docstring that opens by pointing at something else."""
    found = []
    for path in modules_under(root).values():
        for node in ast.walk(tree_of(root / path)):
            if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef):
                if VAGUE_OPENING.match(text := ast.get_docstring(node) or ""):
                    found.append(f"{path.as_posix()}:{node.body[0].lineno}: {text.splitlines()[0]}")
    return found


def plant(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")
    return root


def test_no_folders_import_each_other():
    assert {path.parts[0] for path in modules_under(ROOT).values()} == set(PACKAGES)
    if circle := circle_in(ROOT):
        pytest.fail(f"these folders import each other: {circle}", pytrace=False)


def test_every_docstring_can_be_read_alone():
    if vague := vague_docstrings(ROOT):
        pytest.fail("\n".join(["say what each of these is or returns:", *vague]), pytrace=False)


ONE_WAY = {
    "simcore/top/__init__.py": "",
    "simcore/top/a.py": "from simcore.middle.b import f",
    "simcore/middle/b.py": "import simcore.low.c",
    "simcore/low/c.py": "from simcore.low import d\nNAMES = ('simcore', 'see simcore.top.a')",
    "simcore/low/d.py": "from simcore.low import c",
}


def test_imports_in_one_direction_or_within_a_folder_make_no_circle(tmp_path):
    assert circle_in(plant(tmp_path, ONE_WAY)) == ""


@pytest.mark.parametrize(
    "text",
    [
        "import simcore.top.a",
        "from simcore.top.a import f",
        "from simcore.top import a",
        "from simcore.top import f",
        "from simcore import top",
        "from ..top import a",
        "def f(): from simcore.top import a",
        "if TYPE_CHECKING: from simcore.top import a",
        "importlib.import_module('simcore.top.a')",
        "import_module('..top.a', __package__)",
        "import_module(f'simcore.top.{name}')",
        "import_module('simcore.top.' + name)",
        "HOMES = {'a': 'simcore.top.a'}; import_module(HOMES[name])",
    ],
)
def test_a_planted_circle_is_found_and_printed(tmp_path, text):
    _, *links = circle_in(plant(tmp_path, ONE_WAY | {"simcore/low/e.py": text})).split("\n  ")
    assert sorted(link.removesuffix(".a") for link in links) == [
        "simcore/low/e.py:1 imports simcore.top",
        "simcore/middle/b.py:1 imports simcore.low.c",
        "simcore/top/a.py:1 imports simcore.middle.b",
    ]


def test_a_parent_and_its_child_are_two_folders(tmp_path):
    files = {"tools/__init__.py": "import tools.inner.a", "tools/inner/a.py": "import tools"}
    assert circle_in(plant(tmp_path, files)).startswith("tools -> tools/inner -> tools\n")


def test_a_planted_vague_docstring_is_found(tmp_path):
    text = '"""Items."""\nclass A:\n    """They wait."""\n    def f():\n        """It moves."""'
    found = vague_docstrings(plant(tmp_path, {"tools/a.py": text}))
    assert found == ["tools/a.py:3: They wait.", "tools/a.py:5: It moves."]
