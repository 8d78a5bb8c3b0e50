"""Gives a player other weights: from the text of a `--policy`, or from a file."""

import dataclasses
import json
import math
import numbers
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from simcore.engine import Player
from simcore.errors import InputError, unknown
from simcore.files.reading import FORMAT, Format, Table, read_toml, shown, validate

MAX_WEIGHT = 1000.0


class WeightsFile(Table):
    """Weights that it leaves out keep the values of the `policy` that it starts from."""

    format: Format = FORMAT
    policy: str = "tactical"
    description: str = ""
    weights: dict[str, Any] = {}


def flatten(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Each value in nested tables, under its dotted name."""
    for key, value in table.items():
        if isinstance(value, Mapping):
            yield from flatten(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def reweigh(player: Player, changes: Mapping[str, Any], name: str) -> Player:
    """The same player under a new name, with some of its weights replaced."""
    given: dict[str, float] = {}
    for key, value in flatten(changes):
        if not player.weights:
            raise InputError(f"{player.name} has no weights", key)
        if key not in player.weights:
            raise InputError(unknown("weight", key, player.weights))
        if key in given:
            raise InputError("it is given twice", key)
        is_number = isinstance(value, numbers.Real) and not isinstance(value, bool)
        if not is_number or not math.isfinite(value) or not 0 <= value <= MAX_WEIGHT:
            raise InputError(f"should be a number from 0 to {MAX_WEIGHT:,.0f}, not {value!r}", key)
        given[key] = float(value)
    return dataclasses.replace(player, name=name, weights={**player.weights, **given})


def read_weights(path: Path) -> WeightsFile:
    return validate(WeightsFile, read_toml(path), shown(path))


def weights_text(policy: str, weights: Mapping[str, float], description: str) -> str:
    """A weights file."""
    quoted = [json.dumps(text, ensure_ascii=False) for text in (policy, description)]
    head = f"format = {FORMAT}\npolicy = {quoted[0]}\ndescription = {quoted[1]}\n\n[weights]\n"
    return head + "".join(f"{name} = {float(value)!r}\n" for name, value in weights.items())
