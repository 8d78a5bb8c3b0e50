"""`search`."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import Unpack

from experiments.core.arguments.cases import (
    MAX_GAMES,
    CaseLike,
    labelled,
    whole_number,
)
from experiments.core.arguments.purchases import (
    buyer_words,
    buyers_in,
    option_notes,
    pick_buyer,
    prices_for,
    purchase_of,
    side_of_buyer,
)
from experiments.core.commands.request import PlayOptions, Request, with_options
from experiments.core.play.practising import MOST_CASES
from experiments.core.play.session import Session, Trial
from experiments.core.play.study_practice import StudyPractice
from experiments.core.results import wording
from experiments.core.results.notes import DICE_ONLY, case_notes
from experiments.core.results.run import Run
from experiments.force_search.result import GIVEN, ForceEntry, Purchases, SearchRecord, ranked
from experiments.forces.force_space import Constraints, Force, ForceSpace, for_sale, left_out
from experiments.forces.optimizer import ForceOptimizer
from experiments.pricing.offers import units_in
from simcore.core.case import Case
from simcore.core.engine import Player
from simcore.messages.errors import InputError

USUAL_GAMES, LEAST_GAMES = 400_000, 500
# Shares of the games. With nobody to answer, the others grow to take up the last.
_FOR_OPTIMIZER, _FOR_BEST, _FOR_ONE_TYPE, _FOR_ANSWERS = 0.35, 0.13, 0.1, 0.42
_TO_CONFIRM_ANSWER = 0.25
_THREAT = 4  # times the games, to answer a force that does as well as the given one
_FOR_AN_ANSWER = 1000  # games; with fewer, it may be worse than no answer
_MOST_WINNERS = 12


def _keeping(case: Case, buyer: str, units: Sequence[str], keep: Iterable[str]) -> Constraints:
    given = purchase_of(case, buyer).likeliest
    return Constraints(units, {name: given.get(name, 0) for name in keep})


def _constraints(case: Case, buyer: str, units: list[str], keep: list[str]) -> Constraints:
    given, sold = purchase_of(case, buyer).counts, for_sale(case, buyer)
    part, side = buyers_in(case)[buyer], buyer_words(buyer)
    if not sold:
        raise InputError("it has no budget, so it has nothing to choose", part.key, case.label)
    for name in units:
        pool = prices_for(case, buyer)[name].pool
        if pool is not None and not part.table.budget.get(pool):
            raise InputError(f"the {side} has no {pool} budget", source=f"--unit {name}")
        if name not in sold or name in keep:
            cause = f"{name} is kept" if name in keep else f"the {side} can buy {', '.join(sold)}"
            raise InputError(cause, source=f"--unit {name}")
    for name in (name for name in keep if name not in given):
        raise InputError(f"the {side} fields only {', '.join(given)}", source=f"--keep {name}")
    if not set(sold) - set(keep):
        raise InputError("that leaves nothing to choose", source="--keep")
    return _keeping(case, buyer, units, keep)


class _ForceSearch:
    """Finds forces for one buyer, confirms them with fresh games, and finds answers to them."""

    def __init__(
        self, session: Session, space: ForceSpace, players: list[Player], games: int
    ) -> None:
        self.session, self.space, self.players, self.games = session, space, players, games
        self.entries = [ForceEntry(name=GIVEN)]
        self.cases, self.notes = [space.case], list[str]()

    def _list(self, force: Force, **entry: object) -> None:
        """Add a force to the table. One that is there already keeps its one row."""
        counts = self.space.counts(force)
        for place, case in enumerate(self.cases):
            if purchase_of(case, self.space.buyer).counts == counts:
                self.entries[place] = self.entries[place].model_copy(update=entry)
                return
        name = f"best {entry['rank']}" if "rank" in entry else f"all {entry['only']}"
        self.entries.append(ForceEntry.model_validate({"name": name, **entry}))
        self.cases.append(self.space.case_of(force))

    def hunt(self, top: int) -> None:
        hunt = ForceOptimizer(self.session, self.space, self.players)
        best = hunt.best(int(_FOR_OPTIMIZER * self.games), top)
        self.notes.append(f"Forces tried: {len(hunt.records):,}. A better one may exist.")
        for rank, force in enumerate(best, 1):
            self._list(force, rank=rank)
        given = purchase_of(self.space.case, self.space.buyer).counts
        for kind, force in self.space.one_type().items():
            counts = self.space.counts(force)
            if fault := self.space.fault(force):
                self.notes.append(f"A force of all {kind} is not legal: {fault}.")
            elif kind in counts and (not self.space.is_given(force) or len(given) == 1):
                self._list(force, only=kind)

    def confirm(self) -> list[Run]:
        """On the command's own seed, which the hunt never used."""
        is_main = [entry.name == GIVEN or entry.rank is not None for entry in self.entries]
        main = _FOR_BEST * self.games / sum(is_main)
        plain = min(main, _FOR_ONE_TYPE * self.games / max(1, is_main.count(False)))
        trials = [
            Trial(labelled(case, entry.name), self.players, max(1, int(main if own else plain)))
            for case, entry, own in zip(self.cases, self.entries, is_main, strict=True)
        ]
        return self._ranked(self.session.runs(trials))

    def _ranked(self, runs: list[Run]) -> list[Run]:
        """The runs, with the hunt's winners renamed for their ranks in the fresh games."""
        scores = [float(run._scores(self.space.side).mean()) for run in runs]
        is_winner = [entry.name == f"best {entry.rank}" for entry in self.entries]
        self.entries = ranked(self.entries, scores)
        for entry in itertools.compress(self.entries, is_winner):
            entry.name = f"best {entry.rank}"
        return [
            Run(run.record.model_copy(update={"label": entry.name}), run.seed, run._rows)
            for entry, run in zip(self.entries, runs, strict=True)
        ]

    def answers(self, rival: str, constraints: Constraints, runs: list[Run]) -> list[Run]:
        """The strongest forces are answered first, and each answer is tried against the rest."""
        scores = [float(run._scores(self.space.side).mean()) for run in runs]
        weights = [_THREAT if score >= scores[0] else 1 for score in scores]
        unit = _FOR_ANSWERS * self.games / max(sum(weights), 4 * _THREAT)
        found: list[dict[str, float]] = []
        trials = []
        for place in sorted(range(len(runs)), key=lambda place: -scores[place]):
            games, entry = unit * weights[place], self.entries[place]
            space = ForceSpace(self.cases[place], rival, constraints)
            hunt, hints = (
                ForceOptimizer(self.session, space, self.players),
                list(map(space.force_of, found)),
            )
            best = hunt.best(
                max(2, int((1 - _TO_CONFIRM_ANSWER) * games)), 1, hints[:2] + hints[-2:]
            )
            case = space.case_of(best[0]) if best else space.case
            found.append(purchase_of(case, rival).counts)
            entry.answered = f"{entry.name}, answered"
            games = max(1, int(_TO_CONFIRM_ANSWER * games))
            trials.append(Trial(labelled(case, entry.answered), self.players, games))
        if unit < _FOR_AN_ANSWER:
            self.notes.append(
                f"Some answers were sought in only {unit:,.0f} games, and are little more than "
                "guesses. Give more --games, or fewer kinds with --unit."
            )
        return self.session.runs(trials)


def _rival(
    case: Case, buyer: str, constraints: Constraints, answers: bool
) -> tuple[str | None, list[str]]:
    """The buyer that answers, and a note if that needs saying."""
    teams = {name: case.scenario.teams[side_of_buyer(name)] for name in buyers_in(case)}
    others = [name for name in teams if teams[name] != teams[buyer]]
    if not answers:
        return None, ["As asked, no answers were looked for."]
    if not (buyers := [name for name in others if for_sale(case, name)]):
        return None, ["No opponent has a budget, so no answers were looked for."]
    for rival in buyers:
        if kinds := ForceSpace(
            case, rival, _keeping(case, rival, constraints.only, constraints.exactly)
        ).kinds:
            choice = f"The {buyer_words(rival)} chose its answers among {wording.listing(kinds)}."
            only = [f"Only the {buyer_words(rival)} answers."] * (len(others) > 1)
            return rival, [choice, *only, *option_notes(case, rival)]
    return None, ["No opponent may buy any of those kinds, so no answers were looked for."]


def _sample(space: ForceSpace, rival: str | None, constraints: Constraints) -> Iterator[Case]:
    """Cases to practise, with a range of the buyer's forces and of any rival's."""
    answers = 0 if rival is None else MOST_CASES // 3
    yield from space.sample(MOST_CASES - answers - 1)
    if rival is not None:
        kept = _keeping(space.case, rival, constraints.only, constraints.exactly)
        yield from ForceSpace(space.case, rival, kept).sample(answers)


def _notes(opened: Case, buyer: str, kinds: list[str], is_whole_list: bool) -> list[str]:
    """Notes on the case, and on the kinds of unit that the search chose among."""
    choice = f"The {buyer_words(buyer)} chose among {wording.listing(kinds)}."
    if is_whole_list and (others := left_out(opened, buyer)):
        choice += f" It may also buy {len(others)} kinds, such as {others[0]}, that are tried only"
        choice += " when --unit or `may_buy` names them."
    return [*case_notes(opened, kinds), choice, *option_notes(opened, buyer)]


@with_options
def search(
    case: CaseLike,
    *,
    side: str | None = None,
    unit: str | Sequence[str] | None = None,
    keep: str | Sequence[str] | None = None,
    top: int = 3,
    answers: bool = True,
    games: int = USUAL_GAMES,
    **options: Unpack[PlayOptions],
) -> Purchases:
    """Find a side's best purchases, try each force of one type, and find an answer to each.

    Args:
        case: A bundled name or a file, optionally followed by `:variant+variant`; or a `Case`.
        side: Who buys: a side, or "SIDE.DETACHMENT"; by default the first with a budget.
        unit: The kinds of unit to choose among. They bind the enemy's answers too.
        keep: The kinds whose number stays as given, for the enemy's answers too.
        top: How many of the best forces to confirm with fresh games.
        answers: Whether to look for the enemy's best answer to each force.
        games: How many to play in all.
    """
    with Request("search", options) as request:
        opened, session = request.open_case(case), request.session
        buyer = pick_buyer(opened, side, for_sale, "--side")
        units, kept = units_in(opened, "--unit", unit), units_in(opened, "--keep", keep)
        constraints = _constraints(opened, buyer, units, kept)
        games = whole_number("--games", games, LEAST_GAMES, MAX_GAMES)
        top = whole_number("--top", top, 1, _MOST_WINNERS)
        rival, on_rival = _rival(opened, buyer, constraints, answers)
        scale = games if rival else int(games / (1 - _FOR_ANSWERS))
        space = ForceSpace(opened, buyer, constraints)
        players = request.players_for(opened)
        sample = _sample(space, rival, constraints)
        practice = StudyPractice.for_trials(session, [Trial(opened, players)], sample)
        request.claim()
        finder = _ForceSearch(session, space, practice.seated(players), scale)
        with session.working(f"Searching {opened.label}", games):
            finder.hunt(top)
            runs = finder.confirm()
            if rival is not None:
                runs += finder.answers(
                    rival, _keeping(opened, rival, constraints.only, constraints.exactly), runs
                )
        own = {"side": buyer, "unit": unit, "keep": keep, "top": top, "games": games}
        asked = request.provenance(case, **own, answers=None if answers else False)
        notes = _notes(opened, buyer, space.kinds, unit is None)
        notes += [*finder.notes, *on_rival, DICE_ONLY]
        found = SearchRecord(side=buyer, rival=rival, entries=finder.entries)
        return request.conclude(Purchases, asked, opened.label, runs, found, notes, session.played)
