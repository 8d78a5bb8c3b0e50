"""Writes a result folder: its manifest, games, chart, tables, inputs and replays."""

import functools
from collections.abc import Collection, Mapping
from pathlib import Path

from experiments.core.disk import exports, report_files
from experiments.core.disk.claims import Claim
from experiments.core.disk.exports import as_csv
from experiments.core.disk.files import (
    CHART,
    GAMES,
    MANIFEST,
    REPORT,
    STUDY_CHART,
    TABLES,
    Content,
    SavedFiles,
)
from experiments.core.results.base import Result
from experiments.core.results.manifest import BaseManifest
from experiments.core.results.study import Study
from experiments.core.storage import columnar, manifests


def replaced(
    folder: Path, held: BaseManifest | None, with_report: bool, new: Collection[str] = ()
) -> list[str]:
    """The files that give way to a new result.

    Other commands may play a file of tuned weights, so it stays unless it is among the `new`.
    """
    own = manifests.owned(folder, held)
    own = [name for name in own if name in new or not name.startswith("tuned-")]
    return own + (report_files.owned(folder / REPORT) if held and with_report else [])


def summary(result: Result) -> dict[str, Content]:
    """The files of a result, by name, but for its games and its manifest."""
    chart, names = result.plot(), STUDY_CHART if isinstance(result, Study) else CHART
    return {
        **{name: exports.chart_file(chart, name) for name in names},
        **{f"{TABLES}/{name}.csv": as_csv(table) for name, table in result.tables.items()},
        **result._files,
    }


def write(
    claim: Claim,
    manifest: BaseManifest,
    contents: Mapping[str, Content],
    old: Collection[str],
    staying: Mapping[str, str | None] = {},
) -> None:
    """Put these files and their manifest in place of the `old` files, all or none.

    `staying` has the checksums of the result's files that are in the folder already.
    """
    swap = claim.swap()
    for name, content in contents.items():
        swap.add(name, content)
    manifest.files = {**staying, **swap.checksums}
    manifest.reproduce = manifest.command_for(Path())
    swap.add(MANIFEST, manifest.as_json())
    swap.commit(old)


def saved_in(folder: Path, result: Result) -> None:
    """Tie a result to the folder that holds it."""
    assert result.manifest is not None
    result._folder, result._files = folder.absolute(), SavedFiles(folder, result.manifest.files)
    for run in result.cases:
        run._files = result._files


def save(claim: Claim, result: Result, old: Collection[str], extra: Mapping[str, bytes]) -> None:
    """Save a result whose games are in one file."""
    assert result.manifest is not None
    games = functools.partial(columnar.write_games, result.cases)
    write(claim, result.manifest, {GAMES: games, **summary(result), **extra}, old)
    saved_in(claim.folder, result)
