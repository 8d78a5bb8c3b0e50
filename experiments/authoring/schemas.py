"""JSON Schemas of the files that users write, for editors to complete and check their keys."""

from typing import Any

import pydantic

from experiments.batches.study_file import StudyFile
from simcore.loading.rule_sets import RULE_SET_MODULES, rule_set
from simcore.scenario.maps.grid_map import MapFile
from simcore.scenario.schema import BOARD_GAME

_SHAPES: dict[str, type[pydantic.BaseModel]] = {"map": MapFile, "study": StudyFile}
_RULE_SETS = {"scenario" if name == BOARD_GAME else name: name for name in RULE_SET_MODULES}
KINDS = [*_RULE_SETS, *_SHAPES]

_PATCH = "Patch"


def _for_toml(node: Any, is_field_list: bool = False) -> Any:
    """TOML has no null, and an editor needs no title beside a key's own name."""
    if isinstance(node, list):
        return list(map(_for_toml, node))
    if not isinstance(node, dict):
        return node
    if is_field_list:
        return {key: _for_toml(value) for key, value in node.items()}
    clean = {
        key: _for_toml(value, key in ("properties", "$defs"))
        for key, value in node.items()
        if key != "title" and value not in (None, {}, [])
    }
    if isinstance(clean.get("default"), dict):
        del clean["default"]
    members = [member for member in clean.pop("anyOf", []) if member != {"type": "null"}]
    return clean | ({"anyOf": members} if members[1:] else next(iter(members), {}))


def _as_patch(node: Any) -> Any:
    """A variant gives any few keys."""
    if isinstance(node, list):
        return list(map(_as_patch, node))
    if not isinstance(node, dict):
        return node + _PATCH if isinstance(node, str) and node.startswith("#/$defs/") else node
    return {k: _as_patch(v) for k, v in node.items() if k not in ("required", "minProperties")}


def _with_variants(schema: dict[str, Any]) -> dict[str, Any]:
    parts, keys = schema["$defs"], _as_patch(schema["properties"])
    del keys["variants"]
    by_name = {"type": "object", "additionalProperties": keys["victory"]["items"]}
    keys["victory"] = {"anyOf": [keys["victory"], by_name]}
    keys["unset"] = {"type": "array", "items": {"type": "string"}}
    variant = {"type": "object", "additionalProperties": False, "properties": keys}
    schema["properties"]["variants"]["additionalProperties"] = variant
    return schema | {"$defs": parts | {name + _PATCH: _as_patch(p) for name, p in parts.items()}}


def json_schema(kind: str) -> dict[str, Any]:
    """Of the clean spelling. What only a map or a unit can rule out is left to `check`."""
    model = _SHAPES.get(kind) or rule_set(_RULE_SETS[kind]).scenario
    schema: dict[str, Any] = _for_toml(model.model_json_schema())
    head = {"$schema": "https://json-schema.org/draft/2020-12/schema", "title": f"ogresim {kind}"}
    return head | (schema if kind in _SHAPES else _with_variants(schema))
