"""The cache, seen from fresh processes that run a copy of `simcore`."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

import simcore
from simcore.jit import build, cache

# `roll` is in one file, and calls `below`; `recover` in another file calls `roll`.
SCRIPT = """
import sys
from simcore.jit import allocate
from simcore.ogre.rules.losses import recover
from simcore.ogre.state.codes import Disabled
from simcore.ogre.state.sim_state import SimState
{before}
frame, recovered = allocate(SimState), 0
for _ in range(600):
    frame.game.units[0].disabled = Disabled.BY_TERRAIN
    recover(frame, 0)
    recovered += frame.game.units[0].disabled == Disabled.NO
print(recovered, "numba" in sys.modules)
"""
OLD, NEW = "1 + below(dice.stream, sides)", "5 + below(dice.stream, 2)"


@pytest.fixture
def tree(tmp_path):
    shutil.copytree(Path(simcore.__file__).parent, tmp_path / "simcore")
    assert OLD in (tmp_path / "simcore/core/dice.py").read_text()
    return tmp_path


def run(tree, before="", **environment):
    """How many of 600 units recovered, and whether anything was compiled."""
    environment = os.environ | {"OGRESIM_CACHE": str(tree / "cache")} | environment
    command = [sys.executable, "-B", "-c", SCRIPT.format(before=before)]
    recovered, compiled = subprocess.check_output(command, cwd=tree, env=environment).split()
    return int(recovered), compiled == b"True"


def edit(tree, name, old, new):
    text = (tree / "simcore" / name).read_text()
    assert old in text
    (tree / "simcore" / name).write_text(text.replace(old, new, 1))


def test_an_edit_to_a_callee_in_another_file_is_never_hidden(tree):
    recovered, compiled = run(tree)
    assert (350 < recovered < 450, compiled) == (True, True)
    assert run(tree) == (recovered, False)
    dice = tree / "simcore/core/dice.py"
    times = dice.stat()
    dice.write_text(dice.read_text().replace(OLD, NEW))
    os.utime(dice, ns=(times.st_atime_ns, times.st_mtime_ns))  # the same size and date
    assert run(tree) == (600, True)


def test_code_that_was_edited_after_import_is_stored_as_what_it_was(tree):
    edit = "p = 'simcore/core/dice.py'; s = open(p).read(); "
    edit += f"open(p, 'w').write(s.replace({OLD!r}, {NEW!r}))"
    assert run(tree, before=edit)[0] < 450
    assert run(tree) == (600, True)


def test_a_constant_or_a_layout_that_is_edited_is_never_hidden(tree):
    recovered, _ = run(tree)
    edit(tree, "ogre/state/codes.py", "    BY_FIRE = auto()", "    BY_FIRE = 5")
    assert run(tree) == (recovered, True)
    edit(tree, "ogre/state/game.py", "    kind: I8\n", "    kind: I64\n")
    assert run(tree) == (recovered, True)


def test_an_edit_compiles_only_what_it_touches(tree):
    recovered, _ = run(tree)
    edit(tree, "ogre/rules/odds.py", "return 6 if sheltered", "return 4 if sheltered")
    edit(tree, "core/dice.py", "import numpy", "# A comment.\nimport numpy")
    assert run(tree) == (recovered, False)
    before = set((tree / "cache").glob("*/*.bc"))
    edit(tree, "core/dice.py", OLD, NEW)
    run(tree)
    assert len(set((tree / "cache").glob("*/*.bc")) - before) == 1 < len(before)


def test_an_edit_anywhere_in_the_bridge_changes_the_folder_of_the_cache(tree):
    bridge = tree / "simcore/jit"
    assert build.digest_of(bridge) == cache._BRIDGE_AS_IMPORTED
    paths = list(bridge.rglob("*.py"))
    assert {bridge / "numba_internals.py", bridge / "user_code/compile.py"} < {*paths}
    for path in paths:
        before = build.digest_of(bridge)
        path.write_bytes(path.read_bytes() + b"# A comment.\n")
        assert build.digest_of(bridge) != before, path


def test_the_checked_build_has_a_cache_of_its_own(tree):
    recovered, _ = run(tree, OGRESIM_CHECKED="0")
    assert run(tree, OGRESIM_CHECKED="1") == (recovered, True)


def test_a_damaged_cache_is_compiled_again(tree):
    recovered, _ = run(tree)
    (stored,) = (tree / "cache").glob("*/*.o")
    stored.write_bytes(stored.read_bytes()[:-40])
    assert run(tree) == (recovered, True)
    assert run(tree) == (recovered, False)


def test_a_cache_that_cannot_be_written_only_costs_a_compile(tree):
    (tree / "cache").write_text("a file, where the folder should be")
    assert run(tree)[1]


def test_plain_python_gives_the_compiled_result(tree):
    assert run(tree, NUMBA_DISABLE_JIT="1") == (run(tree)[0], False)


def test_old_folders_are_pruned(tmp_path, monkeypatch):
    monkeypatch.setenv("OGRESIM_CACHE", str(tmp_path))
    names = [f"kernels-{age:02}" for age in range(20)] + ["not-ours"]
    for days, name in enumerate(names):
        (tmp_path / name).mkdir()
        os.utime(tmp_path / name, (0, time.time() - days * 24 * 3600))
    cache.prune()
    kept = sorted(path.name for path in tmp_path.iterdir())
    assert kept == [*names[: cache.KEEP_FOLDERS], "not-ours"]


def test_files_that_lie_unused_are_pruned(tmp_path, monkeypatch):
    monkeypatch.setenv("OGRESIM_CACHE", str(tmp_path))
    for name in ("idle", "read"):
        cache.write(name, b"code")
        os.utime(next(tmp_path.glob(f"*/{name}")), (0, time.time() - cache.KEEP_UNUSED_SECONDS - 1))
    cache.read("read")
    cache.prune()
    assert (cache.read("idle"), cache.read("read")) == (None, b"code")


def test_a_folder_that_denies_access_is_tried_once_and_never_by_tempfile(tree):
    """On Windows `tempfile` would try two billion names there. The hook sees numba's calls too."""
    deny = """
def deny(event, args):
    assert not event.startswith("tempfile."), args
    if event == "open" and "kernels-" in str(args[0]) and args[1] != "r":
        print(file=open("denied", "a"))
        raise PermissionError(13, "Access is denied")
sys.addaudithook(deny)
"""
    assert run(tree, before=deny)[1]
    assert not list((tree / "cache").glob("*/*"))
    run(tree)
    assert len((tree / "denied").read_text()) == len(list((tree / "cache").glob("*/*")))


def test_a_write_that_fails_leaves_no_draft(tmp_path, monkeypatch):
    monkeypatch.setenv("OGRESIM_CACHE", str(tmp_path))
    cache.write("first", b"code")
    (folder,) = tmp_path.iterdir()
    (folder / "taken").mkdir()
    cache.write("taken", b"code")
    assert sorted(path.name for path in folder.iterdir()) == ["first", "taken"]
