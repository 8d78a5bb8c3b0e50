"""Loads a case: reads its file, cleans the spelling, and applies its variants and settings."""

import contextlib
import copy
import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from simcore.errors import InputError, unknown
from simcore.files.boards import lay_out
from simcore.files.case import Case, read_scenario, resolve
from simcore.files.changes import Changes
from simcore.files.expressions import WORD
from simcore.files.names import Names, folded, matched, slug
from simcore.files.patches import Patched, Tables, leaves, nested, split_path
from simcore.files.reading import DATA, UNKNOWN_KEY, Document, find, problems, shown
from simcore.files.schema import BOARD_GAME, Scenario
from simcore.files.spelling import Speller
from simcore.files.unit_tables import read_unit_table
from simcore.rule_sets import rule_set

HERE = Path()
_VARIANT = "variant "  # and its name, as the origin of a patch
_ROWS = "\0"  # no file can have this key; it holds the rows of a patch's `unit_table`


def _split(label: str, beside: Path) -> tuple[str, list[str]]:
    name, colon, variants = label.rpartition(":")
    if not colon or os.path.isfile(beside / label) or "/" in variants or "\\" in variants:
        return label, []
    if ":" in name[2:] and not os.path.isfile(beside / name):
        raise InputError("join variants with +, as in name:first+second", source=label)
    return name, variants.split("+")


def _check_values_are_used(scenario: Scenario, patched: Patched) -> None:
    """A patch with a misspelt name would otherwise add a value, and change nothing."""
    words = {word for text in scenario.expressions for word in WORD.findall(text)}
    words |= {part for word in words - scenario.values.keys() for part in word.split("-")}
    for name in scenario.values:
        if name not in words and f"values.{name}" in patched.origins:
            raise InputError("no expression uses it", f"values.{name}")


def _units_in(patch: Any) -> dict[str, Tables]:
    units = patch.get("units") if isinstance(patch, dict) else None
    given = units.items() if isinstance(units, dict) else ()
    return {name: table for name, table in given if isinstance(table, dict)}


def _variants_in(tables: Tables) -> Tables:
    return tables["variants"] if isinstance(tables.get("variants"), dict) else {}


class _Loader:
    """Any patch may define a unit that another names by its code, so all are spelt twice."""

    def __init__(self, document: Document, variants: list[str], places: list[Path]) -> None:
        self.document, self.chosen, self.places = document, variants, places
        named = document.tables.get(matched("ruleset", document.tables), BOARD_GAME)
        self.patched = Patched({}, Speller(Scenario))
        self._ruleset = slug(named) if isinstance(named, str) else named

    def _with_unit_table(self, patch: Any) -> Any:
        """The patch's own `units` change those of its table."""
        if not isinstance(patch, dict) or not isinstance(patch.get("unit_table"), str):
            return patch
        rows = read_unit_table(patch.pop("unit_table"), self.places, rule_set(self._ruleset).unit)
        return patch | {_ROWS: {"units": rows}}

    def _learn_units(self, patches: list[Any]) -> None:
        codes = {name: unit.code for name, unit in rule_set(self._ruleset).bundled_units().items()}
        taken = {folded(word) for pair in codes.items() for word in pair}
        patches = [*(patch.get(_ROWS) for patch in patches if isinstance(patch, dict)), *patches]
        tables = [pair for patch in patches for pair in _units_in(patch).items()]
        for name, table in tables:
            if folded(name) not in taken or table.keys() & {"based_on", "category"}:
                codes.setdefault(name, "")
        before = Names(dict(codes))
        for name, table in tables:
            if isinstance(table.get("code"), str):
                codes[before.unit(name)] = table["code"]
        self.patched.speller.names.codes = codes

    def _respelt(self, patch: Any) -> Any:
        if not isinstance(patch, dict):
            return patch
        rows, speller = patch.pop(_ROWS, None), self.patched.speller
        if rows is None:
            return speller.tables(patch)
        joined, own = Patched(speller.tables(rows), speller), speller.tables(patch)
        joined.merge({"units": own.pop("units", {})}, "")
        return own | joined.tables

    def _settings(self, change: Changes) -> list[tuple[str, Tables]]:
        """Each setting's origin, and its patch."""
        settings = []
        for path, value in change.pairs():
            origin = f"{change.option} {path}"
            settings.append((origin, self.patched.spelt(nested(path, value), origin)))
        return [(origin, self._with_unit_table(patch)) for origin, patch in settings]

    def _check_given_once(self, change: Changes) -> None:
        paths: dict[tuple[str, ...], str] = {}
        for path, _ in change.pairs():
            other = paths.setdefault(tuple(self.patched.speller.path(split_path(path))), path)
            if other != path:
                raise InputError(f"it is also set as {other}", source=f"{change.option} {path}")

    def _check_variant_keys(self, variants: Tables) -> None:
        """Find a misspelt key or unit even in a variant that is not in use."""
        speller, units = self.patched.speller, self.patched.speller.names.codes
        for name, variant in variants.items():
            patched = Patched(copy.deepcopy(self.patched.tables), speller)
            with contextlib.suppress(InputError):  # it may depend on another variant
                patched.apply_variant(name, copy.deepcopy(variant))
            for error in problems(speller.model, patched.tables):
                if error.cause.startswith(UNKNOWN_KEY):
                    raise InputError(error.cause, f"variants.{name}.{error.key}")
            for path, _ in leaves(variant):
                if path[2:] and path[-2] in ("force", "fill", "free") and path[-1] not in units:
                    cause = unknown("unit", path[-1], sorted(units))
                    raise InputError(cause, ".".join(("variants", name, *path)))

    def _read_tables(self, tables: Tables) -> None:
        """Spell the file again, now that its units are known, and check it as it stands."""
        variants = {n: self._respelt(patch) for n, patch in _variants_in(tables).items()}
        own = {key: value for key, value in tables.items() if key != "variants" or not variants}
        self.patched.tables = self._respelt(own)
        self.variants = read_scenario({"variants": variants} | self.patched.tables).variants
        self.patched.tables.pop("variants", None)
        self._check_variant_keys(self.variants)

    def scenario(self, changes: Sequence[Changes]) -> Scenario:
        patched = self.patched
        patched.speller = Speller(rule_set(self._ruleset).scenario)
        tables = self._with_unit_table(patched.speller.tables(self.document.tables))
        if "grid" in tables:
            cause = "this is a map; use it with --set map=FILE"
            raise InputError(cause, source=shown(self.document.path))
        variants = _variants_in(tables)
        variants |= {name: self._with_unit_table(patch) for name, patch in variants.items()}
        settings = [self._settings(change) for change in changes]
        self._learn_units([tables, *variants.values(), *(p for own in settings for _, p in own)])
        self._read_tables(tables)
        for name in (matched(name, self.variants) for name in self.chosen):
            if name not in self.variants:
                raise InputError(unknown("variant", name, self.variants), "variants")
            patched.apply_variant(name, copy.deepcopy(self.variants[name]))
        for change, own in zip(changes, settings, strict=True):
            self._check_given_once(change)
            for path in change.unset:
                patched.unset(path, f"--unset {path}")
            for origin, patch in own:
                patched.merge(self._respelt(patch), origin)
        scenario = read_scenario(patched.tables)
        _check_values_are_used(scenario, patched)
        return scenario

    def blame(self, error: InputError) -> InputError:
        """With the line of the key, in the variant that last set it, if a setting did not."""
        last = ["", *self.patched.touched(error.key)][-1]
        if last.startswith(_VARIANT):
            place = self.document.place_of(f"variants.{last.removeprefix(_VARIANT)}.{error.key}")
        else:
            place = self.document.place_of("" if last else error.key)
        return self.patched.blame(error, place)


def load_case(case: str | os.PathLike[str], *changes: Changes, beside: Path = HERE) -> Case:
    """Read a bundled name or a file, optionally followed by `:variant+variant`.

    Variants apply from left to right, then the changes. The file is sought from `beside`, and the
    files that it names from its own folder first. Raises `InputError`.
    """
    label = os.fspath(case)
    name, variants = _split(label, beside)
    path = find(name, "scenarios", beside)
    places = [beside] if DATA in path.parents else [path.parent, beside]
    loader = _Loader(Document(path), variants, places)
    try:
        resolved = resolve(label, *lay_out(loader.scenario(changes), places))
        return replace(resolved, changes=tuple(word for c in changes for word in c.words()))
    except InputError as error:
        raise error if error.source else loader.blame(error) from None
