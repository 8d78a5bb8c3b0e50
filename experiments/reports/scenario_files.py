"""A stored case as files that `ogresim run` plays, which name nothing on the user's machine."""

import contextlib
import re
from typing import Any

import tomlkit

from experiments.authoring.map_files import as_toml
from experiments.core.results.manifest import CaseRecord, case_of
from simcore.core.case import Case
from simcore.loading.boards import build_board
from simcore.messages.errors import InputError
from simcore.scenario.files.reading import FORMAT, bundled

_COMMENT = "# From an ogresim report. Its variants, settings and table of units are applied."


def file_stem(record: CaseRecord) -> str:
    """A name for a case's files. A label may hold a path, so it comes from the scenario's name."""
    return "-".join(re.findall("[a-z0-9]+", record.scenario["name"].lower())) or "scenario"


def _has_bundled_board(case: Case) -> bool:
    """Whether today's bundled maps give the board that was played on."""
    scenario = case.scenario
    rows = [[scenario.map]] if isinstance(scenario.map, str) else scenario.map
    if scenario.replace_maps or not {name for row in rows for name in row} <= {*bundled("maps")}:
        return False
    with contextlib.suppress(InputError):
        rebuilt, board = build_board(scenario, [])
        return rebuilt == scenario and as_toml(board) == as_toml(case.board)
    return False


def _tables(case: Case) -> dict[str, Any]:
    scenario = case.scenario
    tables = scenario.model_dump(
        exclude_defaults=True, exclude_none=True, exclude={"variants", "unit_table", "replace_maps"}
    )
    for key in ("units", "terrain"):  # Only the keys that were given change what these start from.
        if changes := getattr(scenario, key):
            tables[key] = {
                name: change.model_dump(exclude_unset=True, exclude_none=True)
                for name, change in changes.items()
            }
    return {"format": FORMAT, "ruleset": scenario.ruleset} | tables


def scenario_files(record: CaseRecord, stem: str) -> dict[str, str]:
    """The text of a case's scenario by its file's name, and then that of any map that it needs.

    Raises `InputError` if this release cannot read the case.
    """
    case = case_of(record)
    tables, maps = _tables(case), {}
    if not _has_bundled_board(case):
        tables["map"] = f"{stem}-map.toml"
        tables.pop("board", None)  # the map that was played on has these edits already
        maps[tables["map"]] = as_toml(case.board)
    return {f"{stem}.toml": f"{_COMMENT}\n{tomlkit.dumps(tables)}"} | maps
