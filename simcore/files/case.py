"""A case: a scenario with its variants and settings applied, checked and ready to encode."""

import contextlib
import copy
import os
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from simcore.errors import InputError, unknown
from simcore.files.boards import lay_out
from simcore.files.cards import UnitCard
from simcore.files.columns import Column
from simcore.files.detachments import Detachment
from simcore.files.expressions import WORD, Code
from simcore.files.maps import Map
from simcore.files.patches import Patched, leaves, parse_setting, typed
from simcore.files.pieces import Piece
from simcore.files.reading import DATA, UNKNOWN_KEY, find, problems, read_toml, shown, validate
from simcore.files.regions import Hexes
from simcore.files.schema import BOARD_GAME, Scenario
from simcore.files.sides import Side
from simcore.rule_sets import RuleSet, rule_set

# Either {"units.gev.move": 3} or ["units.gev.move=3"].
Settings = Mapping[str, Any] | Sequence[str]


@dataclass(frozen=True)
class Changes:
    """What `--unset` deletes, and what `--set` then writes."""

    settings: Settings = ()
    unset: Sequence[str] = ()
    option: str = "--set"  # what an error blames for the settings

    def pairs(self) -> list[tuple[str, Any]]:
        if isinstance(self.settings, Mapping):
            return [(str(path), _plain(value)) for path, value in self.settings.items()]
        pairs = [parse_setting(setting) for setting in self.settings]
        last = dict(pairs)
        for path, value in pairs:
            if repr(last[path]) != repr(value):
                raise InputError("it is set twice, to different values", source=f"--set {path}")
        return pairs

    def words(self) -> list[str]:
        """As command-line options."""
        given = self.settings
        if isinstance(given, Mapping):
            given = [f"{path}={typed(value)}" for path, value in self.pairs()]
        unset = [f"--unset {shlex.quote(path)}" for path in self.unset]
        return unset + [f"--set {shlex.quote(setting)}" for setting in given]


def _plain(value: Any) -> Any:
    """What Python code passes, as TOML would hold it. 3.0 from a numpy range is a count too."""
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    value = value.item() if isinstance(value, np.generic) else value
    return int(value) if isinstance(value, float) and value.is_integer() else value


@dataclass(frozen=True, kw_only=True)
class Case:
    """Each rule set has a subclass."""

    label: str
    scenario: Scenario
    board: Map
    units: Mapping[str, UnitCard]  # only those in play
    sides: list[Side]
    first: str  # a side, or DIE_ROLL
    regions: dict[str, Hexes]
    columns: dict[str, Column]
    levels: list[Code]  # the last level has no condition
    end: Code
    triggers: dict[str, Code]  # by the key of the detachment that waits for each
    changes: tuple[str, ...] = ()  # the options that changed the file

    @property
    def rule_set(self) -> "RuleSet[Any, Any, Any]":
        return rule_set(self.scenario.ruleset)

    @property
    def known_units(self) -> Mapping[str, UnitCard]:
        """Every unit that it could field."""
        return self.rule_set.known_units(self.scenario)

    @property
    def pieces(self) -> list[Piece]:
        return [piece for side in self.sides for piece in side.pieces]

    @property
    def detachments(self) -> list[Detachment]:
        return [part for side in self.sides for part in side.detachments]

    @property
    def even(self) -> float:
        """The score that a draw gives."""
        return 1 / len(set(self.scenario.teams.values()))


def read_scenario(tables: Mapping[str, Any]) -> Scenario:
    """In the shape that its `ruleset` gives it."""
    return validate(rule_set(tables.get("ruleset", BOARD_GAME)).scenario, tables)


def resolve(label: str, scenario: Scenario, board: Map) -> Case:
    """Check a scenario against its map and its units."""
    return rule_set(scenario.ruleset).resolve(label, scenario, board)


def _split(label: str) -> tuple[str, list[str]]:
    name, colon, variants = label.rpartition(":")
    if not colon or os.path.isfile(label) or "/" in variants or "\\" in variants:
        return label, []
    if ":" in name[2:] and not os.path.isfile(name):
        raise InputError("join variants with +, as in name:first+second", source=label)
    return name, variants.split("+")


def _check_variant_keys(tables: dict[str, Any], variants: dict[str, Any]) -> None:
    """Find a misspelt key or unit even in a variant that is not in use."""
    defined = (path for patch in (tables, *variants.values()) for path, _ in leaves(patch))
    rules = rule_set(tables.get("ruleset", BOARD_GAME))
    units = rules.bundled_units().keys() | {
        path[1] for path in defined if path[0] == "units" and path[1:]
    }
    for name, variant in variants.items():
        patched = Patched(copy.deepcopy(tables))
        with contextlib.suppress(InputError):  # it may depend on another variant
            patched.apply_variant(name, copy.deepcopy(variant))
        for error in problems(rules.scenario, patched.tables):
            if error.cause.startswith(UNKNOWN_KEY):
                raise InputError(error.cause, f"variants.{name}.{error.key}")
        for path, _ in leaves(variant):
            if path[2:] and path[-2] in ("force", "fill", "free") and path[-1] not in units:
                raise InputError(
                    unknown("unit", path[-1], sorted(units)), ".".join(("variants", name, *path))
                )


def _apply(patched: Patched, names: list[str], changes: Sequence[Changes]) -> None:
    variants = read_scenario(patched.tables).variants
    patched.tables.pop("variants", None)
    _check_variant_keys(patched.tables, variants)
    for name in names:
        if name not in variants:
            raise InputError(unknown("variant", name, variants), "variants")
        patched.apply_variant(name, copy.deepcopy(variants[name]))
    for change in changes:
        for path in change.unset:
            patched.unset(path, f"--unset {path}")
        for path, value in change.pairs():
            patched.set(path, copy.deepcopy(value), f"{change.option} {path}")


def _check_values_are_used(scenario: Scenario, patched: Patched) -> None:
    """A patch with a misspelt name would otherwise add a value, and change nothing."""
    words = {word for text in scenario.expressions for word in WORD.findall(text)}
    words |= {part for word in words - scenario.values.keys() for part in word.split("-")}
    for name in scenario.values:
        if name not in words and f"values.{name}" in patched.origins:
            raise InputError("no expression uses it", f"values.{name}")


def load_case(case: str | os.PathLike[str], *changes: Changes) -> Case:
    """Read a bundled name or a file, optionally followed by `:variant+variant`.

    Variants apply from left to right, then the changes. Raises `InputError`.
    """
    label = os.fspath(case)
    name, variants = _split(label)
    path = find(name, "scenarios", Path())
    patched = Patched(read_toml(path))
    if "grid" in patched.tables:
        raise InputError("this is a map; use it with --set map=FILE", source=shown(path))
    try:
        _apply(patched, variants, changes)
        scenario = read_scenario(patched.tables)
        _check_values_are_used(scenario, patched)
        resolved = resolve(
            label, *lay_out(scenario, Path() if DATA in path.parents else path.parent)
        )
        return replace(resolved, changes=tuple(word for c in changes for word in c.words()))
    except InputError as error:
        raise patched.blame(error, shown(path)) from None
