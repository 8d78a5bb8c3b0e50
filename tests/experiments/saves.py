"""What the tests of saving share: a designer's folder, small results, and a watch on the disk."""

import io
import os
from pathlib import Path

import pandas as pd

import experiments as ex

RUSH = {"red": "rush", "blue": "rush"}
QUIET = {"progress": False, "threads": 1}
STUDY = 'cases = ["draft.toml"]\ngames = 4\nvary.sides.blue.force.infantry = [3, 4]\n'
OPERATIONS = ("replace", "rename", "unlink", "rmdir", "mkdir", "fsync", "open")


def run(out="a", **options):
    return ex.run("draft.toml", out=out, **{"games": 4, "policy": RUSH} | QUIET | options)


def batch(out="a", **options):
    return ex.batch("study.toml", out=out, **{"policy": RUSH} | QUIET | options)


def report(title="Title", tables=("score",)):
    """A report that costs nothing to make."""
    frames = {name: pd.DataFrame({title: [1]}) for name in tables}
    return ex.Report(title, [], "", [], "", tables=frames)


def snapshot(folder="a"):
    """Every file in a folder, hidden or not."""
    paths = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def plant(folder, files):
    for name, data in files.items():
        Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
        Path(folder, name).write_bytes(data)
    return files


def watch(patch, folder, before):
    """Call `before` ahead of each operation that can change the folder."""
    root, busy = str(Path(folder).absolute()), []

    def watched(operation, matters):
        def call(target, *rest, **options):
            is_here = isinstance(target, int) or os.path.abspath(target).startswith(root)
            if is_here and not busy and matters(*rest, **options):
                busy.append(True)
                try:
                    before()
                finally:
                    busy.clear()
            return operation(target, *rest, **options)

        return call

    for name in OPERATIONS:
        creates = lambda flags=0, *_, name=name, **__: name != "open" or flags & os.O_CREAT  # noqa: E731
        patch.setattr(os, name, watched(getattr(os, name), creates))
    patch.setattr(io, "open", watched(io.open, lambda mode="r", *_, **__: "r" not in mode))
