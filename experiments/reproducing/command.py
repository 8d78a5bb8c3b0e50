"""`reproduce`."""

import inspect
import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import pydantic

from experiments.audits.command import audit
from experiments.balancing.command import balance
from experiments.batches.command import batch
from experiments.buying.command import buy
from experiments.core.arguments.cases import Case
from experiments.core.disk.files import INPUTS, MANIFEST
from experiments.core.play.session import Scheduler
from experiments.core.replays import saved
from experiments.core.replays.saved import Trust, check_needed, trusted_files
from experiments.core.results.base import Result
from experiments.core.results.engine_version import engine_version
from experiments.core.results.manifest import CaseRecord, PlayerRecord, Step
from experiments.core.results.provenance import CASE, PLAYER
from experiments.core.results.run import Run
from experiments.core.results.study import BATCH
from experiments.explaining.command import explain
from experiments.force_search.command import search
from experiments.loading.command import load
from experiments.pricing.command import price
from experiments.rescoring.command import rescore
from experiments.runs.command import compare, run
from experiments.sweeps.command import sweep
from experiments.tournaments.command import tournament
from experiments.tuning.command import tune
from simcore.messages.errors import InputError
from simcore.scenario.files import inputs

_PLAYING: dict[str, Callable[..., Any]] = {
    command.__name__: command
    for command in (run, compare, sweep, balance, price, search, tournament, tune, audit, batch)
} | {"explain": explain, "buy": buy}
_FOLLOWING: dict[str, Callable[..., Any]] = {"rescore": rescore, "explain": explain}
_USERS_OWN = {"out", "overwrite", "save", "trust", "scheduler", "threads", "progress", "dry_run"}
_ROWS_AT_ONCE = 100_000


def _argument(value: Any, record: CaseRecord, trusted: Sequence[Path]) -> Any:
    """What a step wrote down as plain data, as the command takes it."""
    if isinstance(value, list):
        return [_argument(item, record, trusted) for item in value]
    if not isinstance(value, dict):
        return value
    if CASE in value:
        return Case(**value[CASE])
    if PLAYER in value:
        seat = PlayerRecord.model_validate(value[PLAYER])
        if seat.learned:
            kept = {each.digest: each for each in record.learned}
            seat.learned = kept.get(seat.learned.digest, seat.learned)
        with inputs.using(inputs.Inputs()):
            return saved.player_of(seat, record.ruleset, trusted)
    return {key: _argument(item, record, trusted) for key, item in value.items()}


def _inputs_of(step: Step, stored: Result, trusted: Sequence[Path]) -> inputs.Inputs:
    assert stored._folder is not None
    copies = {
        key: inputs.Copy(name.removeprefix(f"{INPUTS}/"), stored._files[name])
        for key, name in step.files.items()
    }
    home, allowed = (stored._folder / INPUTS).resolve(), tuple(path.resolve() for path in trusted)
    return inputs.Inputs(copies, step.own_maps, home, allowed)


def _check_steps(steps: list[Step], source: str) -> None:
    """Refuse steps that say more than what to play, since they may come from a stranger."""
    for number, step in enumerate(steps):
        if step.command not in (commands := _FOLLOWING if number else _PLAYING):
            raise InputError(f"{step.command!r} cannot be step {number + 1}", "steps", source)
        known = inspect.signature(commands[step.command]).parameters.keys()
        for option in step.options.keys() - (known - _USERS_OWN):
            raise InputError(f"a saved {step.command} has no option {option!r}", "steps", source)


def _options_for(step: Step, steps: list[Step]) -> list[str]:
    """The user's options that go to a step. The first plays, and the last saves."""
    names = ["threads", "scheduler", "progress"] if step is steps[0] else []
    names += ["out", "overwrite"] if step is steps[-1] or step.command == BATCH else []
    if step.command == "explain" and step is not steps[0]:
        names += ["threads", "progress", "trust"]
    return names + {BATCH: ["trust"], "tune": ["save"]}.get(step.command, [])


def _has_same_games(stored: Run, again: Run) -> bool:
    if stored.count != again.count or stored._rows.columns != again._rows.columns:
        return False
    spans = ((first, first + _ROWS_AT_ONCE) for first in range(0, stored.count, _ROWS_AT_ONCE))
    return all(
        (
            stored._rows.span(*span).to_numpy(object) == again._rows.span(*span).to_numpy(object)
        ).all()
        for span in spans
    )


def _verdict(stored: Result, again: Result) -> str:
    pairs = zip(stored.cases, again.cases, strict=False)
    if len(stored.cases) == len(again.cases) and all(_has_same_games(*pair) for pair in pairs):
        return "Every game came out as it was saved."
    engine = stored.cases[0].record.engine
    cause = f" Those were played by another engine ({engine}), and these by {engine_version()}."
    return "The games did not come out as they were saved." + cause * (engine != engine_version())


def reproduce(
    folder: str | os.PathLike[str],
    *,
    threads: int | None = None,
    scheduler: Scheduler = None,
    trust: Trust = (),
    out: str | os.PathLike[str] | None = None,
    overwrite: bool = False,
    progress: bool = True,
) -> Any:
    """Play a saved result again, from the copies of its inputs that its folder keeps.

    It returns a new result of the same kind, whose last note says whether the games are the same.

    Args:
        folder: The folder that a command wrote with `out`.
        threads: How many threads play the games; by default one for each core.
        scheduler: A Dask scheduler's address, or a `Client`, whose workers then play the games.
        trust: The copies of policy files that may run.
        out: A folder in which to save the new result. A batch needs one.
        overwrite: Whether to replace another result in that folder.
        progress: Whether to show progress on standard error.
    """
    stored = load(folder)
    assert stored.manifest is not None
    if not (steps := stored.manifest.steps):
        cause = "it has no copy of its inputs. With the files that it used, this gives it again:"
        raise InputError(f"{cause}\n{stored.manifest.asked}", source=os.fspath(folder))
    _check_steps(steps, source := str(Path(folder, MANIFEST)))
    check_needed(trusted := trusted_files(trust), [each.record for each in stored.cases])
    if out is not None and Path(out).expanduser().resolve() == Path(folder).expanduser().resolve():
        raise InputError("name another folder than the one to reproduce", source=f"--out {out}")
    users: dict[str, Any] = {"threads": threads, "scheduler": scheduler, "progress": progress}
    users |= {"out": out, "overwrite": overwrite, "trust": trusted, "save": out is not None}
    result: Any = None
    for step in steps:
        own = {name: users[name] for name in _options_for(step, steps)}
        if step is not steps[0] and steps[0].command == BATCH and step is steps[-1]:
            own["overwrite"] = True  # the batch's own games, which the rescored ones replace
        record = stored.cases[0].record
        command = (_PLAYING | _FOLLOWING)[step.command]
        try:
            cases, options = _argument([step.cases, step.options], record, trusted)
            call = inspect.signature(command).bind(
                *([result] if result else cases), **options, **own
            )
        except (TypeError, pydantic.ValidationError) as error:
            raise InputError(f"not a result's manifest: {error}", "steps", source) from None
        with inputs.using(_inputs_of(step, stored, trusted)):
            result = command(*call.args, **call.kwargs)
    result.notes.append(_verdict(stored, result))
    return result
