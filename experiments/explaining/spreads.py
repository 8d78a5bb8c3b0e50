"""Reads `--spread`, and proposes victory bands that give it."""

import dataclasses
import re
from collections.abc import Mapping, Sequence

import numpy as np
import tomlkit

from experiments.core.chances.logistic import Numbers
from experiments.core.replays.choosing import find_level
from experiments.core.results.run import Run
from experiments.explanations.bands import Bands, ProposedLevel
from experiments.explanations.thresholds import Thresholds
from simcore.core.case import Case
from simcore.loading.cases import resolve
from simcore.messages.errors import InputError, quoted

Spread = str | Sequence[float] | Mapping[str, float]
_OPTION = "--spread"
_ROUNDING = 0.021  # by which the shares may miss their sum


def _share(given: object) -> float:
    try:
        share = float(str(given).strip().removesuffix("%"))
    except ValueError:
        share = np.nan
    if not 0 <= share <= 100:
        raise InputError(f"{quoted(given)} is not a share from 0 to 100", source=_OPTION)
    return share


def _in_order(spread: Spread, levels: list[str]) -> Sequence[object]:
    if isinstance(spread, str):
        return re.split(r"\s*[,;/]\s*|\s+(?!%)", spread.strip())
    if not isinstance(spread, Mapping):
        return spread if isinstance(spread, list | tuple) else [spread]
    try:
        by_level = {find_level(name, levels): share for name, share in spread.items()}
    except InputError as error:
        raise InputError(error.cause, source=_OPTION) from None
    return [by_level[name] for name in levels if name in by_level]


def read_spread(spread: Spread, case: Case) -> Numbers:
    """The share that is wanted for each of a case's levels, which must have a threshold to move."""
    levels = [level.name for level in case.scenario.victory]
    shares = np.array(list(map(_share, _in_order(spread, levels))))
    if len(shares) != len(levels):
        cause = f"give {len(levels)} shares, not {len(shares)}: one each for {', '.join(levels)}"
        raise InputError(cause, source=_OPTION)
    if min(abs(shares.sum() / whole - 1) for whole in (1, 100)) > _ROUNDING:
        raise InputError(f"the shares add up to {shares.sum():g}, and not to 100", source=_OPTION)
    if not Thresholds(case).found:
        cause = "no level's `when` compares with <, <=, > or >=, so there is no band to move"
        raise InputError(cause, source=_OPTION)
    return np.asarray(shares / shares.sum())


def fitted(case: Case, run: Run, wanted: Numbers) -> tuple[Case, Numbers]:
    """The case with the bands that best give a spread in a run's games, and the shares there."""
    thresholds = Thresholds(case)
    numbers, shares = thresholds.fit(run._facts(), run.count, wanted)
    pairs = zip(case.scenario.victory, [*thresholds.conditions(numbers), None], strict=True)
    victory = [level.model_copy(update={"when": when}) for level, when in pairs]
    scenario = case.scenario.model_copy(update={"victory": victory})
    made = resolve(f"{case.label} with the proposed bands", scenario, case.board)
    return dataclasses.replace(made, changes=case.changes), shares


def proposal(
    case: Case, before: Run, again: Run, wanted: Numbers, rescored: Numbers
) -> list[ProposedLevel]:
    """Each level of the case with the proposed bands, given a run of it and of the old one."""
    return [
        ProposedLevel(
            level=level.name,
            winner=level.winner,
            when=level.when,
            before=before.levels["share"].iloc[k],
            wanted=wanted[k],
            rescored=rescored[k],
            confirmed=again.levels["share"].iloc[k],
            low=again.levels["low"].iloc[k],
            high=again.levels["high"].iloc[k],
        )
        for k, level in enumerate(case.scenario.victory)
    ]


def levels_file(bands: Bands) -> bytes:
    """The proposed levels, to paste into a scenario or to give to `rescore --levels`."""
    return tomlkit.dumps({"format": 1, "victory": bands.victory()}).encode()
