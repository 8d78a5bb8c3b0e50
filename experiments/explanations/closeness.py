"""Whether a game is close: the chance of winning turn by turn, and what moves it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
import pydantic
from numpy.typing import NDArray

from experiments.core.chances.logistic import Numbers
from experiments.core.results import wording
from experiments.explanations.answer import Answer, WordedTable, table_of

DECIDED = 0.9
_LEAD = 0.1  # how far above even a team's chance must be for it to lead
_TENTHS = 10
_MOST_TURNS_SHOWN = 12
_GAMES_DRAWN = 60


class Course(NamedTuple):
    """One game's chances, by step and team, with each step's turn and whether it had a roll."""

    chances: Numbers
    turns: NDArray[np.int64]
    rolled: NDArray[np.bool_]

    def by_turn(self) -> Numbers:
        """The chances at the end of each turn from 0, which is the set-up."""
        ends = np.searchsorted(self.turns, np.arange(self.turns[-1] + 1), side="right") - 1
        return np.asarray(self.chances[ends.clip(0)])

    @property
    def winner(self) -> int | None:
        """The number of the team that won, or None for a draw."""
        return int(self.chances[-1].argmax()) if self.chances[-1].max() == 1 else None


class TurnChance(pydantic.BaseModel):
    """The side's chance of winning after a turn. A game that is over counts as its result."""

    turn: int
    in_play: float  # these two are shares of all games
    decided: float
    in_wins: float | None  # the mean, in the games that it went on to win
    in_losses: float | None


class Tenth(pydantic.BaseModel):
    """The positions in which the side's chance lay in one tenth, and how their games ended."""

    low: float
    high: float
    games: int
    positions: int
    predicted: float
    scored: float


class Closeness(Answer):
    """How soon the games are decided, how often they turn, and how much of that is the dice."""

    question = "Is it close, or soon over?"

    side: str
    learned_from: int  # games
    turns: float  # these two are medians
    decided_turn: float
    lead_changes: float  # in the mean game
    comebacks: float  # a share of games
    comeback_from: float  # the chance to which the winner must have fallen
    comeback_game: int | None  # the one that was won from furthest behind
    dice_share: float | None
    luck_share: float | None
    by_turn: list[TurnChance]
    calibration: list[Tenth]
    examples: list[list[float]]  # the side's chance after each turn, in the first games

    def _decision(self) -> str:
        turn = wording.amount(self.decided_turn)
        length = f"lasts {wording.amount(self.turns)} turn{'s' * (self.turns != 1)}"
        if self.decided_turn == 0:
            return f"The typical game is decided before the first move, and {length}."
        return f"The typical game is decided in turn {turn}, and {length}."

    def sentences(self) -> list[str]:
        sentences = [
            self._decision(),
            f"The lead changes {self.lead_changes:.1f} times in the mean game. In "
            f"{self.comebacks:.0%} of games the winner comes back from a chance of "
            f"{self.comeback_from:.0%} or less.",
        ]
        if self.comeback_game is not None:
            sentences[-1] += f" Game {self.comeback_game} is the greatest comeback."
        if self.dice_share is not None:
            dice = f"Steps in which dice are rolled settle {self.dice_share:.0%} of the result."
            if self.luck_share:
                dice += f" A count of lucky and unlucky attacks explains {self.luck_share:.0%}."
            sentences.append(dice)
        return sentences

    def tables(self) -> dict[str, pd.DataFrame]:
        return {
            "chances": table_of(self.by_turn, TurnChance),
            "calibration": table_of(self.calibration, Tenth),
        }

    def worded_tables(self) -> list[WordedTable]:
        telling = [row for row in self.by_turn if row.turn <= 1 or row.decided < 0.99]
        rows = [
            [
                str(row.turn or "set-up"),
                f"{row.decided:.0%}",
                *("" if own is None else f"{own:.0%}" for own in (row.in_wins, row.in_losses)),
            ]
            for row in telling[:: len(telling) // (_MOST_TURNS_SHOWN + 1) + 1]
        ]
        heads = [
            "After turn",
            "Games decided",
            f"Chance in the {self.side}'s wins",
            "In its losses",
        ]
        return [WordedTable("chances", heads, rows)]


def _decided_turn(course: Course) -> int:
    """The turn from whose end the winner's chance stays high. A draw is open to the last."""
    if course.winner is None:
        return int(course.turns[-1])
    doubtful = np.flatnonzero(course.by_turn()[:, course.winner] < DECIDED)
    return int(doubtful[-1]) + 1 if len(doubtful) else 0


def _lead_changes(course: Course) -> int:
    chances = course.by_turn()
    leaders = chances.argmax(axis=1)[chances.max(axis=1) >= 1 / chances.shape[1] + _LEAD]
    return int(np.count_nonzero(np.diff(leaders)))


def _dice_share(courses: Sequence[Course]) -> float | None:
    """The share of the results' variance that comes in steps with a roll.

    A game's swings add up to its result, so their covariances with it add up to its variance.
    """
    results = np.array([course.chances[-1] for course in courses])
    mean = results.mean(axis=0)
    if not (variance := np.sum((results - mean) ** 2)) > 1e-9:
        return None
    swings = [c.rolled @ np.diff(c.chances, axis=0, prepend=[mean]) for c in courses]
    return float(np.clip(np.sum(swings * (results - mean)) / variance, 0, 1))


def _mean(values: Numbers) -> float | None:
    return float(values.mean()) if len(values) else None


def _by_turn(courses: Sequence[Course], team: int, decided: NDArray[np.int64]) -> list[TurnChance]:
    own = [course.by_turn()[:, team] for course in courses]
    lengths = np.array([len(chances) - 1 for chances in own])
    chances = np.array([np.pad(each, (0, lengths.max() + 1 - len(each)), "edge") for each in own])
    return [
        TurnChance(
            turn=turn,
            in_play=float(np.mean(lengths > turn)),
            decided=float(np.mean(decided <= turn)),
            in_wins=_mean(now[chances[:, -1] == 1]),
            in_losses=_mean(now[chances[:, -1] == 0]),
        )
        for turn, now in enumerate(chances.T)
    ]


def calibration_of(courses: Sequence[Course], team: int) -> list[Tenth]:
    """For each tenth, the mean chance that a team was given before the end, and its mean score."""
    steps = [len(course.chances) - 1 for course in courses]
    predicted = np.concatenate([course.chances[:-1, team] for course in courses])
    scored = np.repeat([course.chances[-1, team] for course in courses], steps)
    games = np.repeat(np.arange(len(courses)), steps)
    tenths = np.minimum(predicted * _TENTHS, _TENTHS - 1).astype(int)
    return [
        Tenth(
            low=tenth / _TENTHS,
            high=(tenth + 1) / _TENTHS,
            games=len(np.unique(games[own])),
            positions=int(own.sum()),
            predicted=float(predicted[own].mean()),
            scored=float(scored[own].mean()),
        )
        for tenth in range(_TENTHS)
        if (own := tenths == tenth).any()
    ]


def closeness_of(
    courses: Sequence[Course], side: str, team: int, learned_from: int, luck_share: float | None
) -> Closeness:
    """The figures of some games, for a side and the number of its team."""
    decided = np.array(list(map(_decided_turn, courses)))
    behind = 1 / courses[0].chances.shape[1] / 2
    lowest = np.array([1 if c.winner is None else c.by_turn()[:, c.winner].min() for c in courses])
    return Closeness(
        side=side,
        learned_from=learned_from,
        turns=float(np.median([course.turns[-1] for course in courses])),
        decided_turn=float(np.median(decided)),
        lead_changes=float(np.mean(list(map(_lead_changes, courses)))),
        comebacks=float(np.mean(lowest <= behind)),
        comeback_from=behind,
        comeback_game=int(lowest.argmin()) if lowest.min() <= behind else None,
        dice_share=_dice_share(courses),
        luck_share=luck_share,
        by_turn=_by_turn(courses, team, decided),
        calibration=calibration_of(courses, team),
        examples=[c.by_turn()[:, team].round(3).tolist() for c in courses[:_GAMES_DRAWN]],
    )
