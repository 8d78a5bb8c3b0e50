"""The product as a user gets it: a wheel, outside the checkout, with nothing compiled."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import experiments

ROOT = Path(__file__).parent.parent


def test_a_wheel_compiles_once_and_plays_the_games_of_the_checked_build(tmp_path):
    source, site = tmp_path / "source", tmp_path / "site"
    for package in ("simcore", "policies", "experiments"):
        shutil.copytree(ROOT / package, source / package)
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, source)
    python = [sys.executable, "-m"]
    subprocess.run([*python, "build", "--wheel", "--no-isolation", source], check=True)
    (wheel,) = (source / "dist").glob("*.whl")
    install = ["pip", "install", "--no-deps", "--no-index", "--target", site, wheel]
    subprocess.run([*python, *install], check=True)

    def run(*command):
        settings = {"PYTHONPATH": site, "OGRESIM_CACHE": tmp_path / "cache", "OGRESIM_CHECKED": "0"}
        options = {"capture_output": True, "text": True, "check": True}
        return subprocess.run(command, cwd=tmp_path, env=os.environ | settings, **options)

    assert str(site) in run(sys.executable, "-c", "import simcore; print(simcore.__file__)").stdout
    cases = "forlorn-hope", "forlorn-hope:reload-packs"
    command = (
        site / "bin" / "ogresim",
        "compare",
        *cases,
        "--games",
        "200",
        "--json",
        "--out",
        "out",
    )
    first, second = run(*command), run(*command)
    assert (first.stderr.count("Compiling"), second.stderr.count("Compiling")) == (1, 0)
    assert json.loads(second.stdout)["differences"] == json.loads(first.stdout)["differences"]
    checked = experiments.compare(*cases, games=200)
    assert experiments.load(tmp_path / "out").games.equals(checked.games)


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
