"""A case: a scenario with its variants and settings applied, checked and ready to encode."""

import contextlib
import copy
import os
import shlex
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from simcore.errors import InputError, unknown
from simcore.files.boards import lay_out
from simcore.files.columns import Column, Vocabulary, kinds_of, list_columns
from simcore.files.detachments import Detachment
from simcore.files.expressions import WORD, Code, Language
from simcore.files.features import add_ons_for, events_for
from simcore.files.industry import with_blanks
from simcore.files.maps import Map
from simcore.files.patches import Patched, leaves, parse_setting, typed
from simcore.files.pieces import Piece, place_named
from simcore.files.reading import DATA, UNKNOWN_KEY, find, problems, read_toml, shown, validate
from simcore.files.regions import Gazetteer, Hexes
from simcore.files.schema import DIE_ROLL, Scenario
from simcore.files.sides import Side, SideReader
from simcore.files.starts import check_starts
from simcore.files.unit_types import UnitType
from simcore.files.units import bundled_units, known_units
from simcore.state import limits
from simcore.state.joins import AddOn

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


@dataclass(frozen=True)
class Case:
    label: str
    scenario: Scenario
    board: Map
    units: dict[str, UnitType]  # only those in play
    sides: list[Side]
    first: str  # a side, or DIE_ROLL
    add_ons: frozenset[AddOn]
    regions: dict[str, Hexes]
    columns: dict[str, Column]
    levels: list[Code]  # the last level has no condition
    end: Code
    triggers: dict[str, Code]  # by the key of the detachment that waits for each
    changes: tuple[str, ...] = ()  # the options that changed the file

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


def _check_allies(scenario: Scenario) -> None:
    leaders = [name for name, side in scenario.sides.items() if side.ally is None]
    for name, side in scenario.sides.items():
        if side.ally is not None and (side.ally not in leaders or len(leaders) < 2):
            cause = unknown("side with no `ally` of its own", side.ally, leaders)
            cause = "nobody is left to be the enemy" if side.ally in leaders else cause
            raise InputError(cause, f"sides.{name}.ally")


def _first_side(scenario: Scenario) -> str:
    """The side that enters moves first, unless the scenario says otherwise."""
    if scenario.first is None:
        entering = [name for name, side in scenario.sides.items() if side.enter]
        return (entering or list(scenario.sides))[0]
    if scenario.first not in (*scenario.sides, DIE_ROLL):
        raise InputError(unknown("side", scenario.first, [*scenario.sides, DIE_ROLL]), "first")
    return scenario.first


def _levels(scenario: Scenario, language: Language) -> list[Code]:
    programs, names = [], [level.name for level in scenario.victory]
    for level in scenario.victory:
        key, is_last = f"victory.{level.name}", level is scenario.victory[-1]
        if names.count(level.name) > 1:
            raise InputError("two levels have this name", key)
        if level.winner is not None and level.winner not in scenario.sides:
            cause = f"{unknown('side', level.winner, scenario.sides)} A draw has no `winner`."
            raise InputError(cause, f"{key}.winner")
        if level.winner is not None and (ally := scenario.sides[level.winner].ally):
            raise InputError(f"allies win together: write {ally!r}", f"{key}.winner")
        if (level.when is None) != is_last:
            cause = "the last level takes all other games, so it has no `when`"
            raise InputError(cause if is_last else "only the last level has no `when`", key)
        if level.when is not None:
            programs.append(language.condition(level.when, f"{key}.when"))
    return programs


def _check_sizes(pieces: list[Piece], units: dict[str, UnitType]) -> None:
    sprayers = Counter(p.side for p in pieces if units[p.kind].antipersonnel and not p.blank)
    for what, count, limit in (
        ("units", len(pieces), limits.MAX_UNITS),
        ("types of unit", len(units), limits.MAX_KINDS),
        (
            "Ogres and superheavies on a side",
            max(sprayers.values(), default=0),
            limits.MAX_SPRAYERS,
        ),
    ):
        if count > limit:
            raise InputError(f"too many {what}: {count:,}, and a scenario holds {limit:,}", "sides")


def _check_cores(scenario: Scenario, units: dict[str, UnitType]) -> None:
    for name, unit in units.items():
        if scenario.rules.critical_hits and unit.category == "ogre" and not unit.core_defense:
            cause = "with `rules.critical_hits`, each Ogre needs this key"
            raise InputError(cause, f"units.{name}.core_defense")


def _language(
    scenario: Scenario, sides: list[Side], units: dict[str, UnitType], columns: dict[str, Column]
) -> Language:
    by_name = {side.name: side for side in sides}
    facts = Vocabulary(by_name, units, columns, scenario.rules)
    language = Language(facts.functions())
    for name, value in scenario.values.items():
        language.define(name, value)
    return language


def resolve(label: str, scenario: Scenario, board: Map) -> Case:
    """Check a scenario against its map and its units."""
    _check_allies(scenario)
    if scenario.finish_turn and not scenario.end:
        raise InputError("it needs an `end` to wait after", "finish_turn")
    units, places = known_units(scenario), Gazetteer(board)
    reader = SideReader(scenario, units, places, place_named(scenario, units, places))
    for name, text in scenario.regions.items():
        places.name(name, places.read(text, f"regions.{name}"), f"regions.{name}")
    sides = [reader.side(name) for name in scenario.sides]
    built = with_blanks(sides, scenario, units, board)
    pieces = [piece for side in built for piece in side.pieces]
    fielded = {piece.kind: units[piece.kind] for piece in pieces}
    fielded |= {k: units[k] for side in sides for k in kinds_of(side, units, scenario.rules)}
    _check_sizes(pieces, fielded)
    _check_cores(scenario, fielded)
    check_starts(sides, reader)
    events = events_for(scenario, list(fielded.values()))
    columns = list_columns(sides, units, scenario, events)
    if len(columns) > limits.MAX_FACTS:
        raise InputError(
            f"its games have over {limits.MAX_FACTS:,} facts; use fewer exits", "sides"
        )
    language = _language(scenario, sides, units, columns)
    return Case(
        label=label,
        scenario=scenario,
        board=board,
        units=fielded,
        sides=built,
        first=_first_side(scenario),
        add_ons=add_ons_for(scenario, list(fielded.values())),
        regions={name: places.places[name] for name in scenario.regions},
        columns=columns,
        levels=_levels(scenario, language),
        end=language.condition(scenario.end, "end") if scenario.end else [],
        triggers={
            part.key: language.condition(part.table.when, f"{part.key}.when")
            for side in sides
            for part in side.detachments
            if part.table.when
        },
    )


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
    units = bundled_units().keys() | {
        path[1] for path in defined if path[0] == "units" and path[1:]
    }
    for name, variant in variants.items():
        patched = Patched(copy.deepcopy(tables))
        with contextlib.suppress(InputError):  # it may depend on another variant
            patched.apply_variant(name, copy.deepcopy(variant))
        for error in problems(Scenario, patched.tables):
            if error.cause.startswith(UNKNOWN_KEY):
                raise InputError(error.cause, f"variants.{name}.{error.key}")
        for path, _ in leaves(variant):
            if path[2:] and path[-2] in ("force", "fill", "free") and path[-1] not in units:
                raise InputError(
                    unknown("unit", path[-1], sorted(units)), ".".join(("variants", name, *path))
                )


def _apply(patched: Patched, names: list[str], changes: Sequence[Changes]) -> None:
    variants = validate(Scenario, patched.tables).variants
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
        scenario = validate(Scenario, patched.tables)
        _check_values_are_used(scenario, patched)
        resolved = resolve(
            label, *lay_out(scenario, Path() if DATA in path.parents else path.parent)
        )
        return replace(resolved, changes=tuple(word for c in changes for word in c.words()))
    except InputError as error:
        raise patched.blame(error, shown(path)) from None
