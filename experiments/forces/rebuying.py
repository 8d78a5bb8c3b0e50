"""`--rebuy`: gives one side its best force in each case of a comparison or a sweep."""

import dataclasses
from collections.abc import Iterator, Sequence

from experiments.core.arguments.cases import MAX_GAMES, whole_number
from experiments.core.arguments.purchases import (
    buyer_words,
    buyers_in,
    option_notes,
    pick_buyer,
    purchase_of,
)
from experiments.core.play.practising import MOST_CASES
from experiments.core.play.session import Session, Trial
from experiments.core.play.study_practice import StudyPractice
from experiments.core.results import wording
from experiments.forces.force_space import Constraints, ForceSpace, for_sale
from simcore.core.case import Case
from simcore.messages.errors import InputError

USUAL_GAMES = 50_000
LEAST_GAMES = 100


def _games(side: str | None, games: int | None) -> int:
    if side is None and games is not None:
        raise InputError("it needs --rebuy", source="--rebuy-games")
    games = USUAL_GAMES if games is None else games
    return whole_number("--rebuy-games", games, LEAST_GAMES, MAX_GAMES)


def _buyer(trials: Sequence[Trial], name: str) -> str:
    """The side or detachment of this name, which every case must have."""
    buyer = pick_buyer(trials[0].case, name, for_sale, "--rebuy")
    for trial in trials:
        if buyer not in buyers_in(trial.case):
            raise InputError(f"{trial.case.label} has no {buyer}", source="--rebuy")
    return buyer


def _differences(trials: Sequence[Trial], buyer: str) -> list[Constraints]:
    """Constraints that keep what sets the cases apart, since that is what is being compared.

    A kind that only some cases buy is bought at least once in those, and never in the others. A
    kind that they force in different numbers keeps its number.
    """
    tables = [buyers_in(trial.case)[buyer].table for trial in trials]
    listed = [{k for k, n in (*t.force.items(), *t.shares.items()) if n} for t in tables]
    exactly: list[dict[str, int]] = [{} for _ in tables]
    at_least: list[dict[str, int]] = [{} for _ in tables]
    for kind in sorted(set.union(*listed)):
        forced = [table.force.get(kind, 0) for table in tables]
        numbers = {count for count, own in zip(forced, listed, strict=True) if kind in own}
        for place, own in enumerate(listed):
            if kind not in own or (len(numbers) > 1 and forced[place]):
                exactly[place][kind] = forced[place]
            elif not all(kind in other for other in listed):
                at_least[place][kind] = 1
    return [Constraints((), *pair) for pair in zip(exactly, at_least, strict=True)]


class Rebuying:
    """The search for one buyer's best force in each of some trials.

    Making one checks that there is something to choose.
    """

    def __init__(
        self, trials: Sequence[Trial], buyer: str, constraints: list[Constraints], games: int
    ) -> None:
        self.trials = trials
        self.buyer = buyer
        self.games = games
        self.spaces = [
            ForceSpace(t.case, buyer, own) for t, own in zip(trials, constraints, strict=True)
        ]
        if not any(space.kinds for space in self.spaces):
            raise InputError(f"the {buyer} has no budget with a choice to make", source="--rebuy")

    @classmethod
    def for_comparison(
        cls, trials: Sequence[Trial], side: str | None, games: int | None
    ) -> "Rebuying | None":
        """The rebuying that the options ask for in a comparison, if any."""
        games = _games(side, games)
        if side is None:
            return None
        buyer = _buyer(trials, side)
        return cls(trials, buyer, _differences(trials, buyer), games)

    @classmethod
    def for_sweep(
        cls, trials: Sequence[Trial], paths: Sequence[str], side: str | None, games: int | None
    ) -> "Rebuying | None":
        """The rebuying for a sweep, if any. A count that is varied is held at each value."""
        games = _games(side, games)
        if side is None:
            return None
        buyer = _buyer(trials, side)
        home = buyers_in(trials[0].case)[buyer].key.split(".")
        own = [
            keys[len(home) :]
            for keys in map(trials[0].case.clean_path, paths)
            if keys[: len(home)] == home
        ]
        if any(keys[:1] in (["fill"], ["mix"]) or keys == ["force"] for keys in own):
            raise InputError("it would undo what --vary changes", source="--rebuy")
        held = [keys[1] for keys in own if keys[:1] == ["force"]]
        forces = [buyers_in(trial.case)[buyer].table.force for trial in trials]
        return cls(
            trials, buyer, [Constraints((), {k: f.get(k, 0) for k in held}) for f in forces], games
        )

    def sample(self) -> Iterator[Case]:
        """Cases with other forces that the search may try, as many for each trial."""
        for space in self.spaces:
            yield from space.sample(MOST_CASES // len(self.spaces) - 1)

    def best_trials(self, session: Session, practice: StudyPractice) -> list[Trial]:
        """The trials, each with the best force that was found and notes that say so."""
        from experiments.forces.optimizer import ForceOptimizer

        trials = []
        found = list[dict[str, float]]()
        who = buyer_words(self.buyer)
        seated = practice.seated_in(self.trials)
        with session.working(f"Buying for {self.buyer}", self.games * len(self.trials)):
            for trial, ready, space in zip(self.trials, seated, self.spaces, strict=True):
                case = trial.case
                if space.kinds:
                    hints = [space.force_of(counts) for counts in found[::-1][:3]]
                    optimizer = ForceOptimizer(session, space, ready.players)
                    if best := optimizer.best(self.games, 1, hints):
                        case = space.case_of(best[0])
                found.append(purchase_of(case, self.buyer).counts)
                notes = [
                    f"The {who}'s force is the best found in {self.games:,} other games. "
                    "Intervals leave out the luck of that search.",
                    f"The {who} buys {wording.force(found[-1])}.",
                    *option_notes(case, self.buyer),
                ]
                trials.append(dataclasses.replace(trial, case=case, notes=notes))
        return trials
