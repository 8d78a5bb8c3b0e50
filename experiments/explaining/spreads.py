"""Reads `--spread`, and proposes victory bands that give it."""

import dataclasses
import re
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import tomlkit

from experiments.core.chances.logistic import Numbers
from experiments.core.replays.choosing import find_level
from experiments.core.results.run import Run
from experiments.explanations.bands import NEAR, Bands, ProposedLevel
from experiments.explanations.thresholds import Thresholds
from simcore.core.case import Case
from simcore.loading.cases import resolve
from simcore.messages.errors import InputError, quoted

Spread = str | Sequence[float] | Mapping[str, float]
_OPTION = "--spread"
_MOST_TRIES = 3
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


def _fitted(case: Case, runs: list[Run], wanted: Numbers) -> tuple[Case, Numbers]:
    """The case with the bands that best give a spread in some runs' games, and the shares there."""
    thresholds = Thresholds(case)
    each = [run._facts() for run in runs]
    facts = {name: np.concatenate([own[name] for own in each]) for name in each[0]}
    numbers, shares = thresholds.fit(facts, sum(run.count for run in runs), wanted)
    pairs = zip(case.scenario.victory, [*thresholds.conditions(numbers), None], strict=True)
    victory = [level.model_copy(update={"when": when}) for level, when in pairs]
    scenario = case.scenario.model_copy(update={"victory": victory})
    made = resolve(f"{case.label} with the proposed bands", scenario, case.board)
    return dataclasses.replace(made, changes=case.changes), shares


class Proposal(NamedTuple):
    """A case with new bands, a run of it, and its levels."""

    case: Case
    run: Run
    levels: list[ProposedLevel]

    @property
    def miss(self) -> float:
        """The most by which a level's share in that run differs from what was wanted."""
        return max(abs(level.confirmed - level.wanted) for level in self.levels)


def propose(case: Case, run: Run, wanted: Numbers, play: Callable[[Case], Run]) -> Proposal:
    """The best of up to three sets of bands, each of which is tried in new games.

    Players suit their play to the levels. So if a set misses, the next is fitted to the games of
    all the sets that have been tried.
    """
    tried: list[Proposal] = []
    while len(tried) < _MOST_TRIES and not any(each.miss <= NEAR for each in tried):
        banded, rescored = _fitted(case, [each.run for each in tried] or [run], wanted)
        if any(each.case.levels == banded.levels for each in tried):
            break
        again = play(banded)
        levels = [
            ProposedLevel(
                level=level.name,
                winner=level.winner,
                when=level.when,
                before=run.levels["share"].iloc[k],
                wanted=wanted[k],
                rescored=rescored[k],
                confirmed=again.levels["share"].iloc[k],
                low=again.levels["low"].iloc[k],
                high=again.levels["high"].iloc[k],
            )
            for k, level in enumerate(banded.scenario.victory)
        ]
        tried.append(Proposal(banded, again, levels))
        if np.abs(rescored - wanted).max() > NEAR:  # No thresholds would do, whatever the play.
            break
    return min(tried, key=lambda each: each.miss)


def levels_file(bands: Bands) -> bytes:
    """The proposed levels, to paste into a scenario or to give to `rescore --levels`."""
    return tomlkit.dumps({"format": 1, "victory": bands.victory()}).encode()
