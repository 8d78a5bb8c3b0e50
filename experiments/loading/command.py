"""Builds a result again from its folder."""

import contextlib
import os
from pathlib import Path

from experiments.audits.result import Audit
from experiments.balancing.result import Balance
from experiments.batches.result import UNFINISHED, Batch, Layout
from experiments.buying.result import Buying
from experiments.core.disk import claims, files
from experiments.core.disk.files import GAMES, MANIFEST
from experiments.core.results.comparison import Comparison
from experiments.core.results.manifest import Manifest
from experiments.core.results.run import Run
from experiments.core.results.study import Study, StudyManifest
from experiments.core.storage import columnar
from experiments.core.storage.manifests import is_batch, read_manifest
from experiments.core.storage.parts import Parts, stored_runs
from experiments.core.storage.saving import saved_in
from experiments.explanations.result import Explanation
from experiments.force_search.result import Purchases
from experiments.price_lists.result import PriceList
from experiments.pricing.result import Pricing
from experiments.sweeps.result import Sweep
from experiments.tournaments.result import Tournament
from experiments.tuning.result import Tuning
from simcore.messages.errors import InputError

_KINDS: dict[str, type[Study]] = {
    "audit": Audit,
    "balance": Balance,
    "batch": Batch,
    "buy": Buying,
    "explain": Explanation,
    "price": Pricing,
    "search": Purchases,
    "sweep": Sweep,
    "tournament": Tournament,
    "tune": Tuning,
}


def _stored_batch(manifest: StudyManifest, parts: Parts) -> Batch:
    """A batch, as far as it has been played."""
    if not (runs := stored_runs(manifest, parts)):
        raise InputError("the batch has no games yet", source=str(parts.folder))
    held, total = sum(run.count for run in runs.values()), manifest.games * len(manifest.cases)
    if held < total:
        note = f"{UNFINISHED}: it holds {held:,} of {total:,} games. Its own command resumes it."
        manifest.notes, manifest.cases = [note, *manifest.notes], [r.record for r in runs.values()]
        manifest.study["cells"] = [manifest.study["cells"][cell] for cell in runs]
        for run in runs.values():
            run.record.games = run.count
    return Batch(manifest, list(runs.values()))


def _check_games(path: Path, expected: str | None) -> None:
    with contextlib.suppress(OSError):  # reading the games will name the cause
        if expected is not None and path.is_file() and files.checksum(path.resolve()) != expected:
            cause = f"it is damaged, or is not the file that {MANIFEST} was saved with"
            raise InputError(cause, source=str(path))


def _opened(folder: Path, manifest: Manifest | StudyManifest) -> Run | Comparison | Study:
    if is_batch(manifest):
        stamp = Layout.model_validate(manifest.study).stamp
        return _stored_batch(manifest, Parts(folder, stamp, manifest.files))
    _check_games(folder / GAMES, manifest.files.get(GAMES))
    runs = [
        Run(
            record,
            manifest.seed if record.seed is None else record.seed,
            columnar.read_games(folder / GAMES, record, record.games or manifest.games),
        )
        for record in manifest.cases
    ]
    if isinstance(manifest, StudyManifest):
        is_list = manifest.command == "price" and "anchor" in manifest.study
        return (PriceList if is_list else _KINDS[manifest.command])(manifest, runs)
    result = runs[0] if manifest.command == "run" else Comparison(runs)
    result.manifest = manifest
    return result


def load(folder: str | os.PathLike[str]) -> Run | Comparison | Study:
    """Open a saved result. An unfinished batch gives the games that it has.

    Args:
        folder: The folder that a command wrote with `out`.
    """
    folder = Path(folder).expanduser()
    claims.settle(folder)
    try:
        result = _opened(folder, read_manifest(folder))
    except InputError:
        raise
    except (ValueError, LookupError) as error:
        cause = f"not a result's manifest: {error}"
        raise InputError(cause, source=str(folder / MANIFEST)) from None
    saved_in(folder, result)
    return result
