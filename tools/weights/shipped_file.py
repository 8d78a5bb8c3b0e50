"""Writes the shipped weights file, with one line for each small family of weights."""

from collections.abc import Mapping
from typing import Any

from simcore.scenario.files.reading import FORMAT
from simcore.scenario.files.toml_text import file_text

_HEAD = "weights.py says what each weight means. `make weights` fits them, and writes this file."


def _rounded(value: float) -> float:
    return float(f"{value:.2g}")


def _table(name: str) -> str:
    """The TOML table that a weight is listed in."""
    parts = name.split(".")
    if parts[0] == "siege":
        return "siege." + _table(name.partition(".")[2])
    is_deep = parts[0] == "set_up" or parts[:2] in (["ogre", "run"], ["ogre", "fight"])
    is_deep |= parts[:2] in (["versus", "run"], ["versus", "fight"])
    return ".".join(parts[: min(len(parts) - 1, 2 if is_deep else 1)])


def shipped_text(weights: Mapping[str, float]) -> str:
    """The file's text. A family of weights below a table is one inline table."""
    tables: dict[str, dict[str, Any]] = {}
    for name, value in weights.items():
        family, _, last = name.rpartition(".")
        values = tables.setdefault(_table(name), {})
        if family != _table(name):
            values = values.setdefault(family.rpartition(".")[2], {})
        values[last] = _rounded(value)
    return file_text(("", {"format": FORMAT}), *tables.items(), comment=_HEAD)
