"""What most parts a side's won games from its lost ones.

Each early fact is split at the value that explains most of the score's variance. A split is kept
only if it stands out among all that were tried, and says something that no better one does.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
import pydantic
from numpy.typing import NDArray

from experiments.core.statistics import intervals
from experiments.explanations.answer import Answer, WordedTable, share_with_interval, table_of
from experiments.explanations.choices import (
    AnswerScore,
    Sample,
    Scores,
    choice_sentences,
    condition_of,
)
from experiments.explanations.conditions import condition_on, is_telling
from simcore.constants.codes import Fact
from simcore.core.case import Case

Flags = NDArray[np.bool_]
_MOST = 5
_LEAST_GAMES, _LEAST_SHARE = 15, 0.04  # on either side of a split
_MOST_CUTS = 12  # of one fact
_ALIKE = 0.6  # the correlation beyond which two splits say the same
_MUCH = 0.05  # of the variance
_LARGE_GAP = 0.1
_MOST_ANSWERS_SHOWN = 16


class Contrast(pydantic.BaseModel):
    """The side's score in the games in which a condition held, and in the others."""

    condition: str
    turn: int  # by the end of which it held; 0 for the set-up, or a choice
    share: float
    score: float
    low: float
    high: float
    otherwise: float
    otherwise_low: float
    otherwise_high: float
    explained: float  # the share of the score's variance


class Reasons(Answer):
    """The contrasts between one side's wins and losses, and its score by each choice."""

    question = "Why does this side lose?"

    side: str
    score: float
    contrasts: list[Contrast]
    choices: list[AnswerScore]

    def _contrast_sentences(self) -> list[str]:
        if not self.contrasts:
            if min(self.score, 1 - self.score) < _LEAST_SHARE:
                few = "wins" if self.score < 1 / 2 else "loses"
                return [f"The {self.side} {few} too seldom to set its wins beside its losses."]
            return [
                f"Nothing early in a game clearly parts the {self.side}'s wins from its losses."
            ]
        found = [
            f"Where {c.condition}, the {self.side} scored {c.score:.0%}, against "
            f"{c.otherwise:.0%} in its other games."
            for c in self.contrasts[:2]
        ]
        return [*found, "Such a fact goes with losing, and need not be its cause."]

    def sentences(self) -> list[str]:
        """A choice that matters much comes first, since a lot or a die shows it to be a cause."""
        choices = choice_sentences(self.choices, self.side)
        large = [words for gap, words in choices if gap >= _LARGE_GAP]
        small = [words for gap, words in choices if gap < _LARGE_GAP]
        return [*large, *self._contrast_sentences(), *small]

    def main_reason(self) -> str | None:
        """The first sentence, unless it only says that nothing was found."""
        gaps = (gap for gap, _ in choice_sentences(self.choices, self.side))
        return self.sentences()[0] if self.contrasts or max(gaps, default=0) >= _LARGE_GAP else None

    def tables(self) -> dict[str, pd.DataFrame]:
        return {
            "contrasts": table_of(self.contrasts, Contrast),
            "choices": table_of(self.choices, AnswerScore),
        }

    def worded_tables(self) -> list[WordedTable]:
        whose = f"Score, {self.side}"
        contrasts = [
            [
                c.condition,
                f"{c.share:.0%}",
                share_with_interval(c.score, c.low, c.high),
                f"{c.otherwise:.0%}",
            ]
            for c in self.contrasts
        ]
        commonest = sorted(self.choices, key=lambda row: -row.share)[:_MOST_ANSWERS_SHOWN]
        choices = [
            [
                row.choice,
                row.answer,
                f"{row.share:.0%}",
                _cell(row.score, row.low, row.high),
                _cell(row.lot_score, row.lot_low, row.lot_high),
            ]
            for row in self.choices
            if row in commonest
        ]
        heads = ["Choice", "Answer", "Games", whose, "If drawn by lot"]
        width = len(heads) - (not any(row.chooser for row in self.choices))
        return [
            WordedTable("contrasts", ["Where", "Games", whose, "Otherwise"], contrasts),
            WordedTable("choices", heads[:width], [row[:width] for row in choices], 2),
        ]


def _cell(value: float | None, low: float | None, high: float | None) -> str:
    if value is None or low is None or high is None:
        return ""
    return share_with_interval(value, low, high)


class _Split(NamedTuple):
    subject: str
    turn: int
    condition: str
    flags: Flags  # the games with the lower mean score
    explained: float
    is_luck: bool = False  # whether a roll or a lot settles it


def _explained(flags: Flags, scores: Scores) -> float:
    """The share of the variance that a split explains, or 0 if one part is too small."""
    count = int(flags.sum())
    if min(count, len(flags) - count) < max(_LEAST_GAMES, _LEAST_SHARE * len(flags)):
        return 0.0
    return float(np.corrcoef(flags, scores)[0, 1] ** 2)


def _fact_splits(
    case: Case, facts: Mapping[int, NDArray[np.float32]], scores: Scores
) -> Iterator[_Split]:
    for turn, rows in facts.items():
        for (name, column), values in zip(case.columns.items(), rows.T, strict=True):
            if not is_telling(column):
                continue
            cuts = np.unique(np.quantile(values, np.linspace(0, 1, _MOST_CUTS), method="higher"))
            for cut in map(int, cuts[1:]):
                flags = values >= cut
                above = bool(scores[flags].mean() < scores.mean())
                words = condition_on(column, cut, above, turn)
                is_luck = column.fact in (Fact.ROLLED, Fact.BY_LOT)
                yield _Split(name, turn, words, flags == above, _explained(flags, scores), is_luck)


def _choice_splits(played: Sample) -> Iterator[_Split]:
    for choice, answer in played.rivals():
        flags = played.where(choice, answer)
        if played.scores[flags].mean() < played.scores.mean():
            words = condition_of(choice, answer)
            yield _Split(choice.name, 0, words, flags, _explained(flags, played.scores))


def _contrast(split: _Split, scores: Scores) -> Contrast:
    own, others = intervals.score(scores[split.flags]), intervals.score(scores[~split.flags])
    return Contrast(
        condition=split.condition,
        turn=split.turn,
        share=float(split.flags.mean()),
        score=own.value,
        low=own.low,
        high=own.high,
        otherwise=others.value,
        otherwise_low=others.low,
        otherwise_high=others.high,
        explained=split.explained,
    )


def find_contrasts(
    case: Case, facts: Mapping[int, NDArray[np.float32]], played: Sample
) -> list[Contrast]:
    """The most telling splits. `facts` has every game's, as they stood after some early turns.

    A later fact is nearer to the result, so it must explain more than an earlier one to go ahead.
    A roll or a lot that explains much leads, since the losses that follow from it would hide it.
    """
    scores = played.scores
    if not scores.var():
        return []
    splits: Sequence[_Split] = [*_choice_splits(played), *_fact_splits(case, facts, scores)]
    least = intervals.z_among(len(splits)) ** 2 / len(scores)
    last = max(1, *facts)

    def rank(split: _Split) -> tuple[bool, float]:
        return split.is_luck and split.explained >= _MUCH, split.explained / (1 + split.turn / last)

    kept: list[_Split] = []
    for split in sorted(splits, key=rank, reverse=True):
        if split.explained > least and len(kept) < _MOST:
            if not any(_say_the_same(split, other) for other in kept):
                kept.append(split)
    return [_contrast(split, scores) for split in kept]


def _say_the_same(one: _Split, other: _Split) -> bool:
    return one.subject == other.subject or abs(np.corrcoef(one.flags, other.flags)[0, 1]) > _ALIKE
