"""The hexes in which each type and named unit set up or entered, and how its side then scored."""

import itertools
import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import pydantic

from experiments.core.statistics import intervals
from experiments.explanations.answer import Answer, WordedTable, share_with_interval, table_of
from experiments.explanations.choices import Scores
from simcore.core.case import Case
from simcore.core.journal import LogEvent

LEAST_GAMES = 15  # with a unit in a hex, and without
_MOST_SENTENCES = 4


class HexScore(pydantic.BaseModel):
    """A side's score in the games in which a unit of one type, or a named one, began in a hex."""

    side: str
    unit: str  # a name, or a type after the name of any detachment
    hex: str
    games: int
    score: float
    low: float
    high: float
    otherwise: float
    gain: float  # over its mean in the games that had such a unit, less what is chance
    is_clear: bool  # whether the gap to `otherwise` stands out among all the hexes tried


class SetUps(Answer):
    """The scores by starting hex."""

    question = "Where should I set up?"

    hexes: list[HexScore]

    def by_unit(self) -> list[list[HexScore]]:
        """Each unit's hexes from the best to the worst; first the units for which that matters."""
        groups = itertools.groupby(self.hexes, lambda row: (row.side, row.unit))
        units = [sorted(own, key=lambda row: (-row.gain, -row.score)) for _, own in groups]
        return sorted(units, key=lambda own: own[-1].gain - own[0].gain)

    def sentences(self) -> list[str]:
        if not self.hexes:
            return ["No unit began in several hexes often enough to compare them."]
        sentences = []
        for own in self.by_unit():
            if any(row.is_clear for row in own):
                best, worst = own[0], own[-1]
                other = f"{worst.score:.0%} in {worst.hex}"
                sentences.append(
                    f"The {best.side} scored {best.score:.0%} when its {best.unit} began in "
                    f"{best.hex}, and {other if own[1:] else f'{best.otherwise:.0%} elsewhere'}."
                )
        if not sentences:
            return ["No hex that the players use is clearly better than their others."]
        return [*sentences[:_MOST_SENTENCES], "A hex may only go with a better plan."]

    def tables(self) -> dict[str, pd.DataFrame]:
        return {"set-ups": table_of(self.hexes, HexScore)}

    def worded_tables(self) -> list[WordedTable]:
        rows = [
            [
                f"{own[0].side} {own[0].unit}",
                *(
                    f"{row.hex}: {share_with_interval(row.score, row.low, row.high)}"
                    for row in (own[0], own[-1])
                ),
            ]
            for own in self.by_unit()
            if own[1:] and any(row.is_clear for row in own)
        ]
        return [WordedTable("set-ups", ["Unit", "Best hex, and score", "Worst hex"], rows, 3)]


class SetUpTally:
    """Notes the games in which each unit began in each hex."""

    def __init__(self, case: Case) -> None:
        self._case = case
        self._named = {piece.name for piece in case.pieces}
        self._games = defaultdict[tuple[str, str], defaultdict[str, set[int]]](
            lambda: defaultdict(set)
        )

    def add(self, game: int, log: Sequence[LogEvent], units: dict[str, Any]) -> None:
        """Note one game. A unit that enters begins in the first hex of its move."""
        for event in log:
            if event["event"] == "set_up":
                at = event["hex"]
            elif event["event"] == "moved" and event["start"] is None and event["path"]:
                at = event["path"][0]
            else:
                if event["event"] == "works" and event["turn"] == 0:
                    self._games[event["owner"], event["works"]][event["hex"]].add(game)
                continue
            for name in event["units"]:
                unit = units[name]
                if name in self._named:
                    self._games[unit["side"], name][at].add(game)
                elif self._case.units[unit["kind"]].is_counted:
                    words = f"{unit['detachment']} {unit['kind']}".strip()
                    self._games[unit["side"], words][at].add(game)

    def answer(self, scores: Mapping[str, Scores]) -> SetUps:
        """The hexes that came up often enough, given each side's score in each game."""
        z = intervals.z_among(sum(map(len, self._games.values())))
        rows = [
            row
            for (side, unit), hexes in sorted(self._games.items())
            for row in _score_hexes(side, unit, hexes, scores[side], z)
        ]
        return SetUps(hexes=rows)


def _score_hexes(
    side: str, unit: str, every: Mapping[str, set[int]], scores: Scores, z: float
) -> list[HexScore]:
    """One unit's rows. Each gap is shrunk by empirical Bayes, so that a rare hex cannot shine."""
    present = set().union(*every.values())
    most = len(present) - LEAST_GAMES
    if not (hexes := {at: own for at, own in every.items() if LEAST_GAMES <= len(own) <= most}):
        return []
    usual = scores[sorted(present)]
    counts = np.array([len(games) for games in hexes.values()])
    gaps = np.array([scores[sorted(games)].mean() for games in hexes.values()]) - usual.mean()
    noise = usual.var() * (1 / counts - 1 / len(usual)) + 1e-12
    signal = max(0.0, float(np.average(gaps**2 - noise, weights=counts)))
    rows = []
    for (at, games), gap, own_noise in zip(hexes.items(), gaps, noise, strict=True):
        score = intervals.score(scores[sorted(games)])
        rows.append(
            HexScore(
                side=side,
                unit=unit,
                hex=at,
                games=len(games),
                score=score.value,
                low=score.low,
                high=score.high,
                otherwise=float(scores[sorted(present - games)].mean()),
                gain=gap * signal / (signal + own_noise),
                is_clear=bool(signal and abs(gap) > z * math.sqrt(own_noise)),
            )
        )
    return sorted(rows, key=lambda row: row.hex)
