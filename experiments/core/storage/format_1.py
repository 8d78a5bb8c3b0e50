"""Brings a manifest of format 1 up to date, so that it gives the figures that it was saved with."""

import contextlib
from pathlib import Path, PureWindowsPath
from typing import Any

import pandas as pd

from experiments.core.disk.files import CHART, GAMES, STUDY_CHART, TABLES

Data = dict[str, Any]

_NARROW = (
    "These are the intervals that it was saved with. The release that played it made them too "
    "narrow where the score has a step, so run it again before you rely on them."
)
_WORKED_OUT = (
    "Its tables are gone or changed, so these figures are worked out afresh from its games, and "
    "may differ from those that it was saved with."
)
_RANKED = (
    "Its forces are ranked as the search found them, and their intervals are for each alone. "
    "A lower rank may show a higher score."
)


def _saved_table(folder: Path, name: str, columns: list[str]) -> list[Data] | None:
    """Some columns of a CSV file of the result, or None if they are not as it wrote them."""
    with contextlib.suppress(OSError, ValueError):
        path = folder / TABLES / f"{name}.csv"
        table = pd.read_csv(path, usecols=columns)
        rows = table.astype(object).where(table.notna(), None).to_dict("records")
        return [{str(column): cell for column, cell in row.items()} for row in rows]
    return None


def _keep_crossings(data: Data, folder: Path) -> None:
    """Format 1 kept them in its tables alone."""
    found = _saved_table(folder, "crossings", ["value", "low", "high", "draws", "way"])
    data["study"]["curve"]["is_centered"] = False
    data["study"]["crossings"] = found
    data["notes"].append(_WORKED_OUT if found is None else _NARROW)


def _keep_prices(data: Data, folder: Path) -> None:
    """Format 1 kept them in its tables alone."""
    quotes = data["study"]["quotes"]
    rows = _saved_table(folder, "prices", ["unit", "vp", "low", "high", "standing"]) or []
    is_whole = [row.pop("unit") for row in rows] == [quote["unit"] for quote in quotes]
    for quote in quotes:
        quote["curve"]["is_centered"] = False
    for quote, row in zip(quotes, rows if is_whole else [], strict=False):
        quote |= {"saved_standing": row.pop("standing"), "saved_worth": row}
    data["notes"].append(_NARROW if is_whole else _WORKED_OUT)


def migrated(data: Data, folder: Path) -> Data:
    """The manifest in format 2. Its files have no checksums, and it has no copy of its inputs."""
    study = data.get("study", {})
    has_parts = data["command"] == "batch" and not (folder / GAMES).is_file()
    names = [*(STUDY_CHART if study else CHART)] + ([] if has_parts else [GAMES])
    names += [f"{TABLES}/{name}" for name in data.get("tables", []) if name.endswith(".csv")]
    for case in data["cases"]:
        case["engine"] = study.get("engine") or f"rules {data['rules_version']}"
    match data["command"]:
        case "balance":
            _keep_crossings(data, folder)
        case "price":
            _keep_prices(data, folder)
        case "tune" if study["path"]:
            names += [n for n in [PureWindowsPath(study["path"]).name] if n.startswith("tuned-")]
        case "search":
            study["is_ranked_by_search"] = True
            data["notes"].append(_RANKED)
    return data | {"format": 2, "asked": data.get("reproduce", ""), "files": dict.fromkeys(names)}
