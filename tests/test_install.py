"""The product as a user gets it: outside the checkout, read-only, and with nothing compiled."""

import ast
import ctypes
import json
import os
import re
import shutil
import subprocess
import sys
import tomllib
from importlib import metadata
from pathlib import Path

import pandas as pd
import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import experiments
from simcore.scenario.files.reading import bundled

pytestmark = pytest.mark.usefixtures("learner_by_default")

ROOT = Path(__file__).parent.parent
CASES = "forlorn-hope", "forlorn-hope:reload-packs"
OWN_PLAYER = "from policies import INHERIT\ndef fire(setup, game, mind):\n    return INHERIT\n"
GAMES_OF_EACH = 20
PLAY_EACH = f"""
import sys, experiments, simcore.jit
assert not simcore.jit.CHECKED and experiments.__file__.startswith(sys.argv[1])
for name in sys.argv[2:]:
    experiments.run(name, games={GAMES_OF_EACH}).games.to_pickle(name + ".pickle")
"""
PR_CAPBSET_DROP, CAP_DAC_OVERRIDE = 24, 1


def as_a_plain_user():
    """Root would write to a read-only folder all the same."""
    if sys.platform == "linux" and os.geteuid() == 0:
        ctypes.CDLL(None).prctl(PR_CAPBSET_DROP, CAP_DAC_OVERRIDE, 0, 0, 0)


def set_writable(folder, is_writable):
    for path in [folder, *folder.rglob("*")]:
        path.chmod(path.stat().st_mode & ~0o222 | 0o200 * is_writable)


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """It holds an install from a `wheel` and one from `git`, and a user's `work`."""
    home = tmp_path_factory.mktemp("home")
    source, python = home / "source", [sys.executable, "-m"]
    for package in ("simcore", "policies", "experiments"):
        shutil.copytree(ROOT / package, source / package)
    for name in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(ROOT / name, source)
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com", "-C", source]
    for words in (["init", "-q"], ["add", "."], ["commit", "-qm", "All"]):
        subprocess.run([*git, *words], check=True)
    subprocess.run([*python, "build", "--wheel", "--no-isolation", source], check=True)
    (wheel,) = (source / "dist").glob("*.whl")
    install = [*python, "pip", "install", "--no-deps", "--no-index", "--no-build-isolation"]
    for site, origin in (("wheel", wheel), ("git", f"git+{source.as_uri()}")):
        subprocess.run([*install, "--target", home / site, origin], check=True)
        set_writable(home / site, False)
    (home / "work/experiments").mkdir(parents=True)
    (home / "work/experiments/__init__.py").write_text("raise SystemExit('the wrong package')")
    (home / "work/policies.py").write_text(OWN_PLAYER)
    yield home
    set_writable(home, True)


def start(home, site, *words):
    settings = {"PYTHONPATH": home / site, "OGRESIM_CACHE": home / "cache", "OGRESIM_CHECKED": "0"}
    return subprocess.Popen(
        [home / site / "bin" / "ogresim", *words],
        cwd=home / "work",
        env=os.environ | settings,
        preexec_fn=as_a_plain_user,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )


def finish(process):
    out, err = process.communicate()
    assert process.returncode == 0, err
    return out, err


def compare(home, site, *more):
    return start(home, site, "compare", *CASES, "--games", "200", "--json", *more)


def figures(process):
    """Its differences, and whether it had to compile."""
    out, err = finish(process)
    return json.loads(out)["differences"], "Compiling" in err


@pytest.fixture(scope="module")
def first_run(home):
    differences, compiled = figures(compare(home, "wheel", "--out", "out"))
    assert compiled
    return differences


def test_a_wheel_compiles_once_and_plays_the_games_of_the_checked_build(home, first_run):
    assert figures(compare(home, "git")) == (first_run, False)
    checked = experiments.compare(*CASES, games=200)
    assert experiments.load(home / "work/out").games.equals(checked.games)


@pytest.mark.usefixtures("first_run")
def test_both_builds_play_the_same_games_of_every_scenario(home, tmp_path):
    """One process plays them all, and compiles only what the first run did not.

    It has a copy of that run's cache, since another test damages the cache's smallest entries.
    """
    names, cache = bundled("scenarios"), shutil.copytree(home / "cache", tmp_path / "cache")
    settings = {"PYTHONPATH": home / "wheel", "OGRESIM_CACHE": cache, "OGRESIM_CHECKED": "0"}
    command = [sys.executable, "-c", PLAY_EACH, home / "wheel", *names]
    with subprocess.Popen(command, cwd=tmp_path, env=os.environ | settings) as process:
        checked = {name: experiments.run(name, games=GAMES_OF_EACH).games for name in names}
    assert process.returncode == 0
    fast = {name: pd.read_pickle(tmp_path / f"{name}.pickle") for name in names}
    assert [name for name in names if not fast[name].equals(checked[name])] == []


def test_two_processes_mend_a_damaged_cache_at_once(home, first_run):
    kept = sorted((home / "cache").rglob("*.o"), key=lambda path: path.stat().st_size)
    kept[0].unlink()
    kept[1].write_bytes(b"")
    for path in kept[2:4]:
        path.write_bytes(path.read_bytes()[:-9] + b"overwrite")
    both = [figures(process) for process in [compare(home, "wheel"), compare(home, "git")]]
    assert [differences for differences, _ in both] == [first_run] * 2
    assert any(compiled for _, compiled in both)
    assert figures(compare(home, "wheel")) == (first_run, False)


@pytest.mark.usefixtures("first_run")
@pytest.mark.parametrize("site", ["wheel", "git"])
def test_an_install_is_whole_and_heeds_no_folder_of_its_own_names(home, site):
    def shipped(root):
        paths = (
            p for name in ("simcore", "policies", "experiments") for p in (root / name).rglob("*.*")
        )
        return {path.relative_to(root) for path in paths if path.suffix != ".pyc"}

    own = "--policy", "attacker=policies.py:fire,python"
    out, _ = finish(start(home, site, "run", CASES[0], "--games", "2", *own))
    assert "attacker policies.py:fire" in out
    _, err = start(home, site, "new", home / site / "mine.toml").communicate()
    assert "Permission denied" in err
    assert shipped(home / site) == shipped(ROOT)


def test_each_package_imports_only_those_below_it():
    for package, barred in [
        ("simcore", ["policies", "experiments", "pandas", "matplotlib"]),
        ("policies", ["experiments", "pandas", "matplotlib"]),
    ]:
        for path in (ROOT / package).rglob("*.py"):
            lines = [line.split() for line in path.read_text().splitlines()]
            imported = {w[1].split(".")[0] for w in lines if w[:1] in (["import"], ["from"])}
            assert not imported & set(barred), path


def test_the_board_games_code_does_not_import_dirtsides():
    for path in [*(ROOT / "simcore").rglob("*.py"), *(ROOT / "policies").rglob("*.py")]:
        if "dirtside" not in path.relative_to(ROOT).parts:
            assert not re.search(r"^\s*(from|import) .*dirtside", path.read_text(), re.M), path


def imported_by(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module.partition(".")[0]


def test_every_library_that_is_imported_is_declared_with_a_lower_bound_and_pinned():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    lines = project["dependencies"] + project["optional-dependencies"]["cluster"]
    declared = {canonicalize_name(need.name): need.specifier for need in map(Requirement, lines)}
    pins = dict(re.findall(r"^(.+?)==(\S+)", (ROOT / "constraints.txt").read_text(), re.M))
    for name, versions in declared.items():
        assert ">=" in str(versions), name
        assert pins[name] in versions, name
    own = {"simcore", "policies", "experiments"}
    modules = {m for name in own for path in (ROOT / name).rglob("*.py") for m in imported_by(path)}
    providers = metadata.packages_distributions()
    modules.discard("pydantic_core")  # pydantic pins it exactly
    for module in modules - own - sys.stdlib_module_names:
        assert declared.keys() & set(map(canonicalize_name, providers[module])), module
