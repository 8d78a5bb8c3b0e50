"""Weights files, and how a player is given other weights."""

import dataclasses
import numbers
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, TypeVar

from simcore.core.engine import Player
from simcore.messages.errors import InputError, unknown
from simcore.scenario.files import toml_text
from simcore.scenario.files.names import matched
from simcore.scenario.files.reading import FORMAT, Document, Format, Table, display_name

MAX_WEIGHT = 1000.0

P = TypeVar("P", bound=Player)


class WeightsFile(Table):
    """A weights file. Weights that it leaves out keep the values of its `policy`."""

    format: Format = FORMAT
    policy: str = "tactical"
    description: str = ""
    weights: dict[str, Any] = {}


def flatten(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Each value in nested tables, under its dotted name."""
    for key, value in table.items():
        if isinstance(value, Mapping) and value:
            yield from flatten(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def reweigh(player: P, changes: Mapping[str, Any], name: str) -> P:
    """A copy of a player under a new name, with some of its weights replaced."""
    given: dict[str, float] = {}
    for key, value in flatten(changes):
        if not player.weights:
            raise InputError(f"{player.name} has no weights", key)
        if (key := matched(key, player.weights)) not in player.weights:
            raise InputError(unknown("weight", key, player.weights))
        if key in given:
            raise InputError("it is given twice", key)
        is_number = isinstance(value, numbers.Real) and not isinstance(value, bool)
        if not is_number or not 0 <= value <= MAX_WEIGHT:
            raise InputError(f"should be a number from 0 to {MAX_WEIGHT:,.0f}, not {value!r}", key)
        given[key] = float(value)
    weights, base = {**player.weights, **given}, player.base or player.name
    return dataclasses.replace(player, name=name, weights=weights, base=base)


def read_weights(path: Path) -> WeightsFile:
    """The weights file at a path, checked against its schema."""
    if not (document := Document(path)).tables:
        raise InputError("the file is empty", source=display_name(path))
    return document.validated(WeightsFile)


def weights_text(policy: str, weights: Mapping[str, float], description: str) -> str:
    """The text of a weights file."""
    head = {"format": FORMAT, "policy": policy, "description": description}
    values = {name: float(value) for name, value in weights.items()}
    return toml_text.file_text(("", head), ("weights", values))
