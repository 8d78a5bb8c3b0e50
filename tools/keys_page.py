"""`make schemas`: writes the manual's list of keys from the JSON Schemas and their descriptions."""

import json
from pathlib import Path

import typer

from experiments.authoring.schemas import (
    KINDS,
    KeySection,
    Schema,
    json_schema,
    key_sections,
    table_at,
)

_HEAD = """\
<!-- `make schemas` writes this page from experiments/authoring/keys.toml. -->

# List of keys

This page describes every key of a scenario, a map and a study. For a key that is true or false, the
description says what true means. [Your editor](files.md#in-an-editor) can show the same
descriptions as you type.
"""
_TYPE_NAMES = {
    "array": "list",
    "boolean": "true or false",
    "integer": "whole number",
    "number": "number",
    "object": "table",
    "string": "text",
}


def _code(value: object) -> str:
    return f"`{json.dumps(value)}`"


def _allowed_values(key: Schema) -> str:
    """The values that a key takes, in words."""
    if "anyOf" in key:
        return ", ".join(map(_allowed_values, key["anyOf"]))
    if "enum" in key:
        return ", ".join(map(_code, key["enum"]))
    if "const" in key:
        return _code(key["const"])
    types = key.get("type", "object")
    if isinstance(types, list):
        # A region of one hex may be written as a number, but text always works.
        return " or ".join(_TYPE_NAMES[name] for name in types if name != "integer")
    if "minimum" in key and "maximum" in key:
        return f"{key['minimum']:,} to {key['maximum']:,}"
    return _TYPE_NAMES[types]


def _default(table: Schema, name: str) -> str:
    if name in table.get("required", []):
        return "required"
    default = table["properties"][name].get("default", "")
    return "" if default == "" else _code(default)


def _section_text(section: KeySection, schema: Schema) -> str:
    table = table_at(schema, section.tables[0])
    columns = {
        "Key": [f"`{name}`" for name in section.keys],
        "Value": [_allowed_values(table["properties"][name]) for name in section.keys],
        "Default": [_default(table, name) for name in section.keys],
        "Meaning": list(section.keys.values()),
    }
    if not (section.show_defaults and any(columns["Default"])):
        del columns["Default"]
    rows = [list(columns), ["---"] * len(columns), *zip(*columns.values(), strict=True)]
    heading = f"## {section.title}\n\n" if section.title else ""
    return f"{heading}{section.intro}\n\n" + "".join(f"| {' | '.join(row)} |\n" for row in rows)


def page() -> str:
    """The text of docs/reference/keys.md."""
    schemas = {kind: json_schema(kind) for kind in KINDS}
    sections = [_section_text(section, schemas[section.files[0]]) for section in key_sections()]
    return "\n".join([_HEAD, *sections])


def main(path: Path) -> None:
    """Write the list of keys to a file."""
    path.write_text(page(), encoding="utf-8")


if __name__ == "__main__":
    typer.run(main)
