"""The shape of a study file. docs/reference/keys.md describes each key."""

import os
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, WithJsonSchema

from experiments.core.arguments.cases import MAX_GAMES, MAX_SEED
from simcore.messages.errors import InputError, unknown
from simcore.scenario.files import inputs
from simcore.scenario.files.names import Line, Ref, matched, slug
from simcore.scenario.files.reading import FORMAT, Document, Format, Table

MAX_CELLS = 2000
STUDIES = Path(__file__).parent / "studies"

Text = Annotated[str, Field(min_length=1, max_length=500)]
Paths = Annotated[list[Text], Field(max_length=100)]
Players = Annotated[
    list[Text],
    Field(min_length=1, max_length=MAX_CELLS),
    BeforeValidator(lambda names: [names] if isinstance(names, str) else names),
    WithJsonSchema({"type": ["string", "array"], "items": {"type": "string"}}),
]


class CaseTable(Table):
    """A case with settings of its own."""

    case: Text
    label: Annotated[Line, Field(min_length=1, max_length=100)] | None = None
    set: dict[str, Any] = {}
    unset: Paths = []


def _as_table(case: Any) -> Any:
    return {"case": case} if isinstance(case, str) else case


class StudyFile(Table):
    """Every case is played at every value of each key, with every choice of players."""

    format: Format = FORMAT
    name: Annotated[Line, Field(min_length=1, max_length=100)] | None = None
    description: str = ""
    games: Annotated[int, Field(ge=1, le=MAX_GAMES)] = 10_000
    seed: Annotated[int, Field(ge=0, le=MAX_SEED)] = 0
    side: Ref | None = None
    cases: Annotated[
        list[Annotated[CaseTable, BeforeValidator(_as_table, str | CaseTable)]],
        Field(min_length=1, max_length=MAX_CELLS),
    ]
    set: dict[str, Any] = {}
    unset: Paths = []
    vary: dict[str, Any] = {}
    policies: dict[Ref, Players] = {}


def bundled_studies() -> dict[str, Path]:
    """The path of each bundled study, by its name."""
    return {path.stem: path for path in sorted(STUDIES.glob("*.toml"))}


def find_study(name: object) -> Document:
    """A file by its path, or else a bundled study by its name."""
    if not isinstance(name, str | os.PathLike):
        raise InputError(f"a study is a name or a path, not a {type(name).__name__}")
    text, known = os.path.expanduser(os.fspath(name)), bundled_studies()
    paths = [Path(path) for path in (text, f"{text}.toml") if inputs.is_file(path)]
    paths += [known[stem]] if (stem := matched(text, known)) in known else []
    if not paths:
        raise InputError(f"no such file, and {unknown('study', text, known)}")
    document = Document(paths[0])
    if "sides" in map(slug, document.tables):
        cause = f'this is a scenario; a study lists it, as in cases = ["{paths[0].name}"]'
        raise InputError(cause, source=text)
    return document
