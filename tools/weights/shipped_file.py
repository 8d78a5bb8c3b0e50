"""Writes the shipped weights file, with one line for each small family of weights."""

import itertools
from collections.abc import Mapping

from simcore.scenario.files.reading import FORMAT

_HEAD = "# weights.py says what each weight means. `make weights` fits them, and writes this file."


def _number(value: float) -> str:
    return repr(float(f"{value:.2g}"))


def _table(name: str) -> str:
    """The TOML table that a weight is listed in."""
    parts = name.split(".")
    if parts[0] == "siege":
        return "siege." + _table(name.partition(".")[2])
    is_deep = parts[0] == "set_up" or parts[:2] in (["ogre", "run"], ["ogre", "fight"])
    is_deep |= parts[:2] in (["versus", "run"], ["versus", "fight"])
    return ".".join(parts[: min(len(parts) - 1, 2 if is_deep else 1)])


def shipped_text(weights: Mapping[str, float]) -> str:
    lines = [_HEAD, f"format = {FORMAT}"]
    for table in dict.fromkeys(map(_table, weights)):
        lines += ["", f"[{table}]"] if table else [""]
        own = [name for name in weights if _table(name) == table]
        for family, names in itertools.groupby(own, lambda name: name.rpartition(".")[0]):
            pairs = [f"{name.rpartition('.')[2]} = {_number(weights[name])}" for name in names]
            inline = f"{family.rpartition('.')[2]} = {{ {', '.join(pairs)} }}"
            lines += pairs if family == table else [inline]
    return "\n".join(lines) + "\n"
