"""Code that calls a function outside itself is either linked in full or refused."""

import ctypes
import os
import subprocess
import sys
from pathlib import Path

import pytest

from simcore.jit import loader

ROOT = Path(__file__).parents[3]

# numba computes `math.gamma` in a C helper of its own, which a warm start has not loaded.
PACKAGE = """
import math
from simcore.jit import build, kernel
build.trust(__name__)
@kernel
def gamma(x: float) -> float:
    return math.gamma(x)
@kernel
def power(x: float) -> float:
    return x**x
"""
SCRIPT = """
import sys, maths
from simcore.jit import on_compile
with on_compile(lambda: print("compiled")):
    print(maths.power(2.0), "numba" in sys.modules, maths.gamma(5.0))
"""


def test_a_warm_start_imports_numba_only_for_code_that_calls_its_helpers(tmp_path):
    (tmp_path / "maths").mkdir()
    (tmp_path / "maths/__init__.py").write_text(PACKAGE, encoding="utf-8")
    settings = os.environ | {"OGRESIM_CACHE": str(tmp_path / "cache"), "PYTHONPATH": str(ROOT)}
    command = [sys.executable, "-c", SCRIPT]
    cold, warm = (
        subprocess.check_output(command, cwd=tmp_path, env=settings, text=True) for _ in range(2)
    )
    assert cold.split() == ["compiled", "compiled", "4.0", "True", "24.0"]
    assert warm.split() == ["4.0", "False", "24.0"]


def calling(name):
    """Object code whose `entry` returns what a C function makes of -7."""
    body = f"%result = call i32 @{name}(i32 -7)\nret i32 %result"
    text = f"declare i32 @{name}(i32)\ndefine i32 @entry() {{\n{body}\n}}"
    return loader._target().emit_object(loader._llvm().parse_assembly(text))


def test_code_that_calls_a_missing_function_is_refused_before_it_runs():
    with pytest.raises(loader.LinkError, match="code of entry calls a function that is missing"):
        loader.load(calling("no_such_function"), ["entry"])
    (address,) = loader.load(calling("abs"), ["entry"])
    assert ctypes.CFUNCTYPE(ctypes.c_int32)(address)() == 7
