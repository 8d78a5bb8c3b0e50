"""Loads a case: reads its file, finds its rule set, and applies its variants and settings."""

import importlib
import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from simcore.core.case import Case, RuleSet
from simcore.loading.boards import build_board
from simcore.loading.patches import ScenarioPatcher, with_advice
from simcore.messages.errors import InputError, unknown
from simcore.scenario.expressions.compiler import WORD
from simcore.scenario.files import inputs
from simcore.scenario.files.names import matched, slug
from simcore.scenario.files.normalize import Normalizer
from simcore.scenario.files.patches import Changes, PatchedTables
from simcore.scenario.files.reading import DATA, Document, display_name, find, validate
from simcore.scenario.maps.grid_map import Map
from simcore.scenario.schema import BOARD_GAME, Scenario

# Each is imported when a scenario first names it.
RULE_SET_MODULES = {BOARD_GAME: "simcore.ogre.rule_set", "dirtside": "simcore.dirtside.rule_set"}


def rule_set(name: object) -> RuleSet[Any, Any, Any]:
    """The rule set that a scenario's `ruleset` names."""
    if not isinstance(name, str) or name not in RULE_SET_MODULES:
        raise InputError(unknown("rule set", str(name), RULE_SET_MODULES), "ruleset")
    found: RuleSet[Any, Any, Any] = importlib.import_module(RULE_SET_MODULES[name]).RULE_SET
    return found


def read_scenario(tables: Mapping[str, Any]) -> Scenario:
    """A file's tables, validated against the schema of their `ruleset`."""
    return validate(rule_set(tables.get("ruleset", BOARD_GAME)).scenario, tables)


def resolve(label: str, scenario: Scenario, board: Map) -> Case:
    """Check a scenario against its map and its units."""
    return rule_set(scenario.ruleset).resolve(label, scenario, board)


HERE = Path()
_VARIANT = "variant "  # and its name, as the origin of a patch


def _split(label: str, beside: Path) -> tuple[str, list[str]]:
    name, colon, variants = label.rpartition(":")
    if not colon or inputs.is_file(beside / label) or "/" in variants or "\\" in variants:
        return label, []
    if ":" in name[2:] and not inputs.is_file(beside / name):
        raise InputError("join variants with +, as in name:first+second", source=label)
    return name, variants.split("+")


def _check_values_are_used(scenario: Scenario, patched: PatchedTables) -> None:
    """Refuse a patched value that no expression reads.

    A patch with a misspelt name would otherwise add a value, and change nothing.
    """
    words = {word for text in scenario.expressions for word in WORD.findall(text)}
    words |= {part for word in words - scenario.values.keys() for part in word.split("-")}
    for name in scenario.values:
        if name not in words and f"values.{name}" in patched.origins:
            raise InputError("no expression uses it", f"values.{name}")


class _Loader:
    def __init__(self, document: Document, folders: list[Path]) -> None:
        self.document = document
        self.folders = folders
        self.patched = PatchedTables({}, Normalizer(Scenario))

    def _patch(self, chosen: list[str], changes: Sequence[Changes], own_units: set[str]) -> None:
        typed = self.document.tables
        named = typed.get(matched("ruleset", typed), BOARD_GAME)
        draft = ScenarioPatcher(
            rule_set(slug(named) if isinstance(named, str) else named), self.folders
        )
        self.patched = patched = draft.patched
        tables = (plain := Normalizer(draft.rules.scenario)).tables(typed)
        patched.normalizer.names.placed = plain.names.placed
        patched.normalizer.names.never_printed = own_units
        if "grid" in tables:
            cause = "this is a map; use it with --set map=FILE"
            raise InputError(cause, source=display_name(self.document.path))
        draft.start({key: value for key, value in tables.items() if key != "variants"})
        variants = read_scenario(patched.tables | {"variants": tables.get("variants", {})}).variants
        draft.check_unused(variants)
        for name in (matched(name, variants) for name in chosen):
            if name not in variants:
                raise InputError(unknown("variant", name, variants), "variants")
            patched.apply_variant(name, draft.normalized(variants[name]))
        for change in changes:
            draft.change(change)

    def scenario(self, chosen: list[str], changes: Sequence[Changes]) -> Scenario:
        """The checked scenario, with these variants and changes applied."""
        self._patch(chosen, changes, set())
        names = self.patched.normalizer.names
        # A patch may define a unit under a name that was taken for a printed one until then.
        if own_units := names.taken_as_printed & names.codes.keys():
            self._patch(chosen, changes, own_units)
        scenario = read_scenario(self.patched.tables)
        _check_values_are_used(scenario, self.patched)
        return scenario

    def blame(self, error: InputError) -> InputError:
        """An error with its file, its patches and any advice.

        It names the line of the key, in the variant that last set it, unless a setting did.
        """
        last = ["", *self.patched.touched(error.key)][-1]
        if last.startswith(_VARIANT):
            place = self.document.place_of(f"variants.{last.removeprefix(_VARIANT)}.{error.key}")
        else:
            place = self.document.place_of("" if last else error.key)
        return self.patched.blame(with_advice(error, self.patched), place)


def load_case(case: str | os.PathLike[str], *changes: Changes, beside: Path = HERE) -> Case:
    """Read a bundled name or a file, optionally followed by `:variant+variant`.

    Variants apply from left to right, then the changes. The file is sought from `beside`, and the
    files that it names from its own folder first. Raises `InputError`.
    """
    label = os.fspath(case)
    name, variants = _split(label, beside)
    path = find(name, "scenarios", beside)
    places = [beside] if DATA in path.parents else [path.parent, beside]
    loader = _Loader(Document(path), places)
    try:
        resolved = resolve(label, *build_board(loader.scenario(variants, changes), places))
        return replace(resolved, changes=tuple(word for c in changes for word in c.words()))
    except InputError as error:
        raise error if error.source else loader.blame(error) from None
