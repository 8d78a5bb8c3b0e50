"""Says in a designer's words how one case differs from another, and what a key's path means."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from experiments.core.results import wording
from experiments.core.results.manifest import CaseRecord, Counts
from simcore.scenario.files.patches import split_path
from simcore.scenario.files.toml_text import inline_value

Path = tuple[str, ...]
_BUYING = {"budget", "pools", "exchange", "may_buy", "only", "caps", "force", "fill", "free"}
_BUYING |= {"mix"}
# These are told by what they lead to, or change no game.
_TOLD_OTHERWISE = {"name", "description", "format", "units", "unit_table"}
_MAPPING = ("map", "replace_maps", "board")
_COUNTS = {"budget": "{} budget", "force": "number of {}", "free": "number of free {}"}
_COUNTS |= {"fill": "share of {} in its fill", "caps": "cap on {}"}
_NOUNS = {"setup": "set-up zone", "enter": "entry", "escape": "way out", "vp": "VP", "sp": "SP"}
_WHOLE_KEYS = {"first": "the side that moves first", "end": "the end of play", "map": "the map"}
_WHOLE_KEYS |= {"victory": "the victory levels", "triggers": "the triggers"}
_LONGEST_VALUE = 30  # letters
_LONGEST_SUBJECT = 150


def _noun(keys: Sequence[str]) -> str:
    if len(keys) == 2 and keys[0] in _COUNTS:
        return _COUNTS[keys[0]].format(keys[1])
    return " ".join(_NOUNS.get(key, key.replace("_", " ")) for key in keys)


def _path_words(path: Sequence[str]) -> str:
    match path:
        case ["sides", _, "place", name, *keys]:
            return f"{name}'s {_noun(keys)}" if keys else f"the unit {name}"
        case ["sides", side, "detachments", name, *keys]:
            whose = f"the {side}'s {name} detachment"
            return f"the {_noun(keys)} of {whose}" if keys else whose
        case ["sides" | "units" | "terrain", owner, *keys] if keys:
            return f"the {owner}'s {_noun(keys)}"
        case ["victory" | "triggers", name, *keys] if keys:
            thing = "level" if path[0] == "victory" else "trigger"
            return f"`{'.'.join(keys)}` of the {thing} {name!r}"
        case ["rules" | "values" | "regions" | "counters", name]:
            return f"the {path[0].removesuffix('s')} {name}"
        case [key] if key in _WHOLE_KEYS:
            return _WHOLE_KEYS[key]
    return f"the {_noun(path)}"


def key_words(path: str) -> str:
    """A key in words, as in "the defender's armor budget"."""
    return _path_words(split_path(path))


def value_words(value: Any) -> str:
    """A key's value in a sentence."""
    if isinstance(value, list) and len(value) == 1:
        return value_words(value[0])
    if isinstance(value, float):
        return f"{value:.10g}"
    return value if isinstance(value, str) else inline_value(value)


def _differences(old: Any, new: Any, path: Path = ()) -> Iterator[tuple[Path, Any, Any]]:
    """Each key whose value differs, with both values. One that is not there is None."""
    if isinstance(old, Mapping) and isinstance(new, Mapping):
        for key in {**old, **new}:
            yield from _differences(old.get(key), new.get(key), (*path, key))
    elif old != new and (old or new):
        yield path, old, new


def _setting(path: Path, old: Any, new: Any) -> str:
    what = _path_words(path)
    if isinstance(new, bool):
        return f"turning {what} {'on' if new else 'off'}"
    if new is None or (old is None and isinstance(new, Mapping)):
        return f"{'removing' if new is None else 'adding'} {what}"
    before, after = value_words(old), value_words(new)
    if len(after) > _LONGEST_VALUE:
        return f"changing {what}"
    if isinstance(old, int | float) and isinstance(new, int | float):
        return f"{'raising' if new > old else 'lowering'} {what} from {before} to {after}"
    return f"setting {what} to {after}"


def _units(counts: Counts) -> str:
    return wording.listing([f"{wording.amount(n)} {kind}" for kind, n in counts.items()])


def _force_change(side: str, old: Counts, new: Counts) -> str | None:
    gaps = {kind: round(new.get(kind, 0) - old.get(kind, 0), 2) for kind in {**old, **new}}
    more = {kind: n for kind, n in gaps.items() if n > 0}
    fewer = {kind: -n for kind, n in gaps.items() if n < 0}
    if more and fewer:
        return f"giving the {side} {_units(more)} in place of {_units(fewer)}"
    if more:
        return f"adding {_units(more)} to the {side}'s force"
    return f"taking {_units(fewer)} from the {side}" if fewer else None


def _is_buying(path: Path) -> bool:
    keys = path[4:5] if path[2:3] == ("detachments",) else path[2:3]
    return path[0] == "sides" and bool(_BUYING.intersection(keys))


def _detachments(record: CaseRecord, side: str) -> set[str]:
    return set(record.scenario["sides"].get(side, {}).get("detachments", ()))


def changes_between(old: CaseRecord, new: CaseRecord) -> list[str]:
    """Each way in which a case differs from another, as in "taking 2 gev from the attacker"."""
    changes = []
    for kind in (kind for kind in new.units if kind in old.units):
        figures = _differences(old.units[kind], new.units[kind], ("units", kind))
        changes += [_setting(*difference) for difference in figures]
    forces = {
        side: _force_change(side, old.forces.get(side, {}), own)
        for side, own in new.forces.items()
        if _detachments(old, side) == _detachments(new, side)  # or else they tell the change
    }
    for path, before, after in _differences(old.scenario, new.scenario):
        is_told = path[0] in (*_TOLD_OTHERWISE, *_MAPPING) or (
            _is_buying(path) and forces.get(path[1])
        )
        changes += [] if is_told else [_setting(path, before, after)]
    changes += filter(None, forces.values())
    if old.map != new.map:
        is_edit = old.map["name"] == new.map["name"]
        changes.append("editing the map" if is_edit else f"playing on {new.map['name']}")
    for side, seat in new.policies.items():
        if side in old.policies and seat.name != old.policies[side].name:
            changes.append(f"letting {seat.name} play the {side}")
    return changes


def change_words(old: CaseRecord, new: CaseRecord, is_labelled: bool = False) -> str:
    """The change from one case to another, to open a sentence. Many changes go by the labels."""
    changes = changes_between(old, new)
    words = " while ".join(changes)
    if not changes or changes[2:] or len(words) > _LONGEST_SUBJECT:
        return f"Playing {new.label} in place of {old.label}"
    return words[0].upper() + words[1:] + f" ({new.label})" * is_labelled
