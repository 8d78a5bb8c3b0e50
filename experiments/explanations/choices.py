"""The score by option, entry, route and first move."""

import itertools
import math
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pydantic
from numpy.typing import NDArray

from experiments.core.statistics import intervals
from simcore.core.case import Case
from simcore.core.journal import LogEvent
from simcore.scenario.schema import DIE_ROLL

Scores = NDArray[np.float64]
FIRST_MOVE = "first move"


class Choice(NamedTuple):
    """Something that is settled once in a game, by a side or by a die."""

    name: str  # as in "attacker's entry"
    chooser: str | None


Answers = Mapping[Choice, str]  # those of one game


class AnswerScore(pydantic.BaseModel):
    """The score in the games that had one answer to a choice.

    The `lot` figures are from other games, in which the chooser drew its answers by lot.
    """

    choice: str
    chooser: str | None
    answer: str
    games: int
    share: float
    score: float | None
    low: float | None
    high: float | None
    lot_games: int
    lot_score: float | None
    lot_low: float | None
    lot_high: float | None


def choosers_in(case: Case) -> list[str]:
    """The sides that have an option, an entry or a route to choose."""
    found = [
        part.table.enter_chosen_by or part.side
        for part in case.detachments
        if part.entries[1:] and not part.follows_route
    ]
    for side in case.sides:
        picks_option = side.options[1:] and not case.scenario.sides[side.name].roll_for_option
        found += [side.name] if picks_option or side.routes[1:] else []
    return [side for side in dict.fromkeys(found) if side != DIE_ROLL]


def _answer_in(event: LogEvent) -> tuple[Choice, str] | None:
    owner = event.get("owner")
    chooser = None if event.get("rolled") else event.get("chooser") or owner
    match event["event"]:
        case "first_move":
            return Choice(FIRST_MOVE, None), event["first"]
        case "option_chosen":
            return Choice(f"{owner}'s option", chooser), event["option"]
        case "route_chosen":
            return Choice(f"{owner}'s route", chooser), f"{event['hex']} to {event['exit']}"
        case "entry_chosen":
            whose = " ".join(filter(None, [f"{owner}'s", event["detachment"]]))
            return Choice(f"{whose} entry", chooser), event["zone"]
    return None


_EVENTS = {"first_move", "option_chosen", "route_chosen", "entry_chosen"}


def answers_in(log: Sequence[LogEvent]) -> Answers:
    """The choices of one game. One that is made again keeps its first answer."""
    found = (_answer_in(event) for event in reversed(log) if event["event"] in _EVENTS)
    return dict(filter(None, found))


def condition_of(choice: Choice, answer: str) -> str:
    """An answer in words, to follow "where"."""
    if choice.name == FIRST_MOVE:
        return f"the {answer} moved first"
    return f"the {choice.name} was {answer!r}"


def _figures(own: Scores, prefix: str) -> dict[str, float | None]:
    figures = intervals.score(own) if len(own) else (None, None, None)
    names = (prefix + name for name in ("games", "score", "low", "high"))
    return dict(zip(names, (len(own), *figures), strict=True))


class Sample(NamedTuple):
    """The answers and the score in each of some games."""

    answers: Sequence[Answers]
    scores: Scores

    def where(self, choice: Choice, answer: str) -> NDArray[np.bool_]:
        """Whether each game had this answer."""
        return np.array([own.get(choice) == answer for own in self.answers], bool)

    def seen(self) -> set[tuple[Choice, str]]:
        """Every answer that came up."""
        return {pair for own in self.answers for pair in own.items()}

    def rivals(self) -> list[tuple[Choice, str]]:
        """The answers that came up, to the choices that had more than one."""
        seen = sorted(self.seen(), key=repr)
        counts = Counter(choice for choice, _ in seen)
        return [pair for pair in seen if counts[pair[0]] > 1]


def score_answers(played: Sample, by_lot: Mapping[str, Sample]) -> list[AnswerScore]:
    """A row for each answer to each choice that has several. `by_lot` is by chooser."""
    seen = played.seen().union(*(sample.seen() for sample in by_lot.values()))
    rows = []
    ordered = sorted(seen, key=lambda pair: (pair[0].name, pair[1]))
    for choice, pairs in itertools.groupby(ordered, lambda pair: pair[0]):
        answers = [answer for _, answer in pairs]
        drawn = by_lot.get(choice.chooser or "", Sample([], np.empty(0)))
        for answer in answers if answers[1:] else ():
            own = played.scores[played.where(choice, answer)]
            row = {"choice": choice.name, "chooser": choice.chooser, "answer": answer}
            figures = _figures(own, "") | _figures(
                drawn.scores[drawn.where(choice, answer)], "lot_"
            )
            share = len(own) / len(played.scores)
            rows.append(AnswerScore.model_validate({**row, **figures, "share": share}))
    return rows


def fair_figures(row: AnswerScore) -> intervals.Estimate | None:
    """An answer's score where chance alone gave it, so that no habit goes with it."""
    value, low, high = (
        (row.lot_score, row.lot_low, row.lot_high)
        if row.chooser
        else (row.score, row.low, row.high)
    )
    if value is None or low is None or high is None:
        return None
    return intervals.Estimate(value, low, high)


def choice_sentences(rows: Sequence[AnswerScore], side: str) -> list[tuple[float, str]]:
    """A sentence on each choice, after the gap between its answers, which is 0 unless clear."""
    found = []
    for name, group in itertools.groupby(rows, lambda row: row.choice):
        known = [(figures, row) for row in group if (figures := fair_figures(row))]
        if len(known) < 2:
            continue
        (low, worst), *_, (high, best) = sorted(known, key=lambda pair: pair[0].value)
        error = math.hypot(low.width, high.width) / (2 * intervals.Z)
        gap = high.value - low.value
        if gap <= error * intervals.z_among(math.comb(len(known), 2)):
            found.append((0.0, f"The {name} makes no clear difference."))
            continue
        words = f"the {side} scores {high.value:.0%} with {best.answer!r}"
        words += f", and {low.value:.0%} with {worst.answer!r}."
        if name == FIRST_MOVE:
            words = f"the {side} scores {high.value:.0%} when the {best.answer} has it"
            words += f", and {low.value:.0%} when the {worst.answer} has it."
        if best.chooser:
            usual = max((row for _, row in known), key=lambda row: row.share)
            words = f"when it is drawn by lot, {words} Left to choose, the {best.chooser} takes "
            words += f"{usual.answer!r} in {usual.share:.0%} of games."
        found.append((gap, f"The {name} matters: {words}"))
    return sorted(found, key=lambda pair: -pair[0])
