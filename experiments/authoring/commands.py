"""`new`, `schema` and `check`."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from experiments.authoring.checked import CheckedCase
from experiments.core.arguments.cases import CaseLike, open_case
from experiments.core.disk import exports, files
from simcore.messages.errors import InputError, unknown
from simcore.scenario.files.names import matched
from simcore.scenario.files.patches import Settings

_STARTERS = Path(__file__).parent / "starters"


def _kind(kind: object, kinds: list[str], source: str) -> str:
    if (found := matched(str(kind), kinds)) not in kinds:
        raise InputError(unknown("kind of file", found, kinds), source=source)
    return found


def new(file: str | os.PathLike[str], *, kind: str = "scenario") -> Path:
    """Write a commented scenario or study that plays as it stands, and return its path.

    Args:
        file: The .toml file to write. It must not exist.
        kind: "scenario" or "study".
    """
    kind = _kind(kind, sorted(path.stem for path in _STARTERS.glob("*.toml")), "--kind")
    path = Path(file).expanduser()
    if not path.name or path.suffix.lower() not in ("", ".toml"):
        raise InputError("name a file that ends in .toml", source=os.fspath(file) or "new")
    path = path.with_suffix(path.suffix or ".toml")
    text = (_STARTERS / f"{kind}.toml").read_text(encoding="utf-8").replace("FILE", path.name)
    if os.path.lexists(path):
        raise InputError("that file exists; name a new one", source=str(path))
    with files.writing(path, option=""):
        path.parent.mkdir(parents=True, exist_ok=True)
        files.put(path, text.encode())
    return path


def schema(kind: str = "scenario") -> dict[str, Any]:
    """The JSON Schema of a kind of file, for an editor to complete and check its keys.

    Args:
        kind: "scenario", "dirtside", "map" or "study".
    """
    from experiments.authoring.schemas import KINDS, json_schema

    return json_schema(_kind(kind, KINDS, "schema"))


_MAP = "map.png"


def _save_map(checked: CheckedCase, folder: Path) -> None:
    path = folder / _MAP
    with files.writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        if os.path.lexists(path) and not exports.is_signed(path, "check"):
            raise InputError(f"it holds some other {_MAP}", source=f"--out {folder}")
        files.put(path, exports.signed(checked.plot(), path, "check"))


def check(
    case: CaseLike,
    *,
    set: Settings = (),
    unset: Sequence[str] = (),
    out: str | os.PathLike[str] | None = None,
) -> CheckedCase:
    """Check a case without playing it, and return its forces, rulings and map.

    Args:
        case: A bundled name or a file, optionally followed by `:variant+variant`; or a `Case`.
        set: New values for keys of the scenario, by path.
        unset: Paths of keys to delete, before `set` applies.
        out: A folder for a picture of the map, with each side's zones.
    """
    checked = CheckedCase(open_case(case, set, unset))
    if out is not None:
        _save_map(checked, files.folder_named(out))
    return checked
