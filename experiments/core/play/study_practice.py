"""The practice that a command does by itself before it plays, and the seating of its learners."""

import dataclasses
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from experiments.core.arguments.precision import Size
from experiments.core.play import practising
from experiments.core.play.session import Session, Trial
from experiments.core.results.run import Run
from experiments.core.statistics.practices import Width
from policies.learner.trained import MOST_PRACTICES, PRACTICES, Trained, joined, with_training
from simcore.core.case import Case
from simcore.core.engine import Player
from simcore.messages.errors import InputError

R = TypeVar("R")
_TITLE = "Practising (--practice 0 skips this)"


def will_practise(session: Session, players: Iterable[Player]) -> bool:
    """Whether any of some players is to practise before it plays."""
    return session.practice.games != 0 and any(player.is_unpractised for player in players)


def check_practice_options(session: Session, players: Iterable[Player]) -> None:
    """Refuse `--practice` and `--practice-seed` if none of a command's players would practise."""
    games, seed = dataclasses.astuple(session.practice)
    if (games or seed is not None) and not will_practise(session, players):
        cause = "no player here practises: only `learner` and `lookahead` do"
        raise InputError(cause, source="--practice" if games else "--practice-seed")


class StudyPractice:
    """One practice over all the cases that a study varies. It is played when first needed.

    `cases` is read only if one of the `players` is to practise.
    """

    def __init__(self, session: Session, cases: Iterable[Case], players: Iterable[Player]) -> None:
        self._session = session
        self.task = None
        if will_practise(session, players):
            self.task = practising.self_play(list(cases), session.practice)
        self.trained: Trained | None = None
        self._practices = PRACTICES

    @classmethod
    def for_trials(
        cls, session: Session, trials: Sequence[Trial], more_cases: Iterable[Case] = ()
    ) -> "StudyPractice":
        """The practice for all the trials of a command, whose options it checks."""
        players = [player for trial in trials for player in trial.players]
        check_practice_options(session, players)
        groups = (trial.case for trial in trials), more_cases
        return cls(session, (case for group in groups for case in group), players)

    def continuing(self, earlier: "StudyPractice") -> "StudyPractice":
        """Have this practice go on from what an earlier one taught."""
        if self.task is not None and earlier.trained is not None:
            self.task = self.task.continuing(earlier.trained)
        return self

    def named(self, players: Iterable[Player]) -> list[Player]:
        """The players, with the name of this practice on those that are to do it."""
        key = self.task.key if self.task else None
        return [dataclasses.replace(p, practice=key) if p.is_unpractised else p for p in players]

    def _practised(self) -> Trained:
        assert self.task is not None
        if self.trained is None or self.trained.practices < self._practices:
            firsts = range(0, self._practices, PRACTICES)
            tasks = [
                dataclasses.replace(self.task, numbers=range(first, first + PRACTICES))
                for first in firsts
            ]
            title = "Practising more, for --precision" if tasks[1:] else _TITLE
            self.trained = joined(self._session.practise(tasks, title))
        return self.trained

    def seated(self, players: Iterable[Player]) -> list[Player]:
        """The players, once any learners among them have practised."""
        if self.task is None:
            return list(players)
        trained = self._practised()
        return [with_training(p, trained) if p.is_unpractised else p for p in self.named(players)]

    def seated_in(self, trials: Iterable[Trial]) -> list[Trial]:
        """The trials, with their players `seated`."""
        return [dataclasses.replace(t, players=self.seated(t.players)) for t in trials]

    def to_precision(
        self, size: Size, play: Callable[[], tuple[R, list[Width]]]
    ) -> tuple[R, list[str]]:
        """What `play` gives, with more practices if those can meet the precision; and any notes."""
        while True:
            result, widths = play()
            needed = size.practices_needed(widths)
            # The shipped players have had another practice, so new ones cannot join them.
            is_shipped = self.task is not None and self.task.shipped is not None
            if self.task is None or is_shipped or not self._practices < needed <= MOST_PRACTICES:
                return result, size.missed(widths, is_shipped)
            self._practices = needed

    def runs_to(
        self, size: Size, trials: Sequence[Trial], measure: Callable[[list[Run]], list[Width]]
    ) -> tuple[list[Run], list[str]]:
        """A run of each trial, with intervals that are narrow enough or a note on why not."""
        return self.to_precision(
            size, lambda: self._session.runs_to(size, self.seated_in(trials), measure)
        )
