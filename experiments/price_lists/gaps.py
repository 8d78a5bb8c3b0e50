"""Checks a list of prices: it finds the best and worst legal mixes, and plays them afresh."""

import math
from collections.abc import Sequence

import numpy as np

from experiments.core.arguments.cases import labelled
from experiments.core.play.runner import Played
from experiments.core.play.session import Trial
from experiments.core.results.run import Run
from experiments.core.statistics.intervals import Z
from experiments.curves.curve import Tally
from experiments.curves.objective import tally_of
from experiments.price_lists.fit import dice_variance
from experiments.price_lists.mixes import Mix, MixSpace
from experiments.price_lists.playing import MixPlayer, seated_evenly
from experiments.price_lists.record import Gap, MixScore

# Shares of the games: for all the mixes, for those at the two ends, and for the two that are kept.
_FOR_ALL, _FOR_ENDS, _FOR_FRESH = 0.45, 0.25, 0.3
_MOST_MIXES = 60
_GAMES_PER_MIX = 64
_AT_EACH_END = 4


def _score(mix: Mix, tally: Tally) -> MixScore:
    return MixScore(counts=mix.counts, score=tally.mean, games=tally.games)


def _tally_of_run(trial: Trial, run: Run, side: str) -> Tally:
    levels = np.array([run.games["level"].cat.codes], np.int32)
    return tally_of(trial, side, Played(levels, 0))


def _spread(tallies: Sequence[Tally]) -> float:
    """The standard deviation of some mixes' true scores."""
    if not tallies[1:]:
        return 0.0
    variance = np.var([tally.mean for tally in tallies], ddof=1)
    return math.sqrt(max(0.0, float(variance - np.mean(list(map(dice_variance, tallies))))))


def _screened(player: MixPlayer, space: MixSpace, mixes: Sequence[Mix], games: int) -> list[Tally]:
    """Each mix's games, with more for the highest and the lowest."""
    tallies = player.tallies(space.buyer, mixes, seated_evenly(int(_FOR_ALL * games) // len(mixes)))
    order = np.argsort([tally.mean for tally in tallies], kind="stable").tolist()
    ends = list(dict.fromkeys(order[:_AT_EACH_END] + order[-_AT_EACH_END:]))
    each = seated_evenly(int(_FOR_ENDS * games) // len(ends))
    more = player.tallies(space.buyer, [mixes[place] for place in ends], each)
    for place, tally in zip(ends, more, strict=True):
        tallies[place] += tally
    return tallies


def measure_gap(
    player: MixPlayer, space: MixSpace, name: str, games: int, scale: float
) -> tuple[Gap, list[Run]] | None:
    """The gap between a buyer's mixes at the list called `name`, and the runs of its two ends.

    The mixes spend `scale` times the buyer's funds. The result is None if no mix is legal.
    """
    buyer = space.buyer
    wanted = min(_MOST_MIXES, int(_FOR_ALL * games) // _GAMES_PER_MIX)
    mixes = space.spanning(max(wanted, len(space.units) + 1), scale, player.rng)
    if not mixes:
        return None
    tallies = _screened(player, space, mixes, games)
    ranked = sorted(zip(mixes, tallies, strict=True), key=lambda pair: -pair[1].mean)

    # The games that chose the two ends would overstate their gap, so they are played again.
    ends = {"best": ranked[0][0], "worst": ranked[-1][0]}
    each = seated_evenly(int(_FOR_FRESH * games) // len(ends))
    trials = [
        player.trial(buyer, labelled(mix.case, f"{buyer.label}, {end} at {name} prices"), each)
        for end, mix in ends.items()
    ]
    runs = player.session.runs(trials)
    best, worst = (_tally_of_run(*pair, buyer.side) for pair in zip(trials, runs, strict=True))
    gap = best.mean - worst.mean
    margin = math.hypot(Z * math.sqrt(best.variance + worst.variance), best.spread(worst).margin())
    found = Gap(
        case=buyer.label,
        side=buyer.name,
        prices=name,
        scale=scale,
        best=_score(ends["best"], best),
        worst=_score(ends["worst"], worst),
        gap=gap,
        low=max(-1.0, gap - margin),
        high=min(1.0, gap + margin),
        spread=_spread(tallies),
        mixes=[_score(*pair) for pair in ranked],
    )
    return found, runs
