"""`search`."""

import itertools
import os
from collections.abc import Iterable, Sequence

from experiments.core.arguments.cases import (
    MAX_GAMES,
    CaseLike,
    Policies,
    open_case,
    seat_players,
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
from experiments.core.commands.request import Heading, conclude, labelled
from experiments.core.play.session import Scheduler, Session, Trial
from experiments.core.results import wording
from experiments.core.results.notes import DICE_ONLY, case_notes
from experiments.core.results.provenance import provenance_of
from experiments.core.results.run import Run
from experiments.core.storage.destination import Destination
from experiments.force_search.result import GIVEN, Entry, Purchases, Shopping, ranked
from experiments.forces.force_space import Force, Market, Terms, for_sale, left_out
from experiments.forces.optimizer import Hunt
from experiments.pricing.offers import units_in
from simcore.core.case import Case
from simcore.core.engine import Player
from simcore.messages.errors import InputError
from simcore.scenario.files import inputs
from simcore.scenario.files.patches import Settings

USUAL_GAMES, LEAST_GAMES = 400_000, 500
# Shares of the games. With nobody to answer, the others grow to take up the last.
_FOR_HUNT, _FOR_BEST, _FOR_ONE_TYPE, _FOR_ANSWERS = 0.35, 0.13, 0.1, 0.42
_TO_CONFIRM_ANSWER = 0.25
_THREAT = 4  # times the games, to answer a force that does as well as the given one
_FOR_AN_ANSWER = 1000  # games; with fewer, it may be worse than no answer
_MOST_WINNERS = 12


def _keeping(case: Case, buyer: str, units: Sequence[str], keep: Iterable[str]) -> Terms:
    given = purchase_of(case, buyer).likeliest
    return Terms(units, {name: given.get(name, 0) for name in keep})


def _terms(case: Case, buyer: str, units: list[str], keep: list[str]) -> Terms:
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


class _Shopper:
    def __init__(self, lab: Session, market: Market, players: list[Player], games: int) -> None:
        self.lab, self.market, self.players, self.games = lab, market, players, games
        self.entries = [Entry(name=GIVEN)]
        self.cases, self.notes = [market.case], list[str]()

    def _list(self, force: Force, **entry: object) -> None:
        """A force that is listed already keeps its one row."""
        counts = self.market.counts(force)
        for place, case in enumerate(self.cases):
            if purchase_of(case, self.market.buyer).counts == counts:
                self.entries[place] = self.entries[place].model_copy(update=entry)
                return
        name = f"best {entry['rank']}" if "rank" in entry else f"all {entry['only']}"
        self.entries.append(Entry.model_validate({"name": name, **entry}))
        self.cases.append(self.market.case_of(force))

    def hunt(self, top: int) -> None:
        hunt = Hunt(self.lab, self.market, self.players)
        best = hunt.best(int(_FOR_HUNT * self.games), top)
        self.notes.append(f"Forces tried: {len(hunt.records):,}. A better one may exist.")
        for rank, force in enumerate(best, 1):
            self._list(force, rank=rank)
        given = purchase_of(self.market.case, self.market.buyer).counts
        for kind, force in self.market.one_type().items():
            counts = self.market.counts(force)
            if fault := self.market.fault(force):
                self.notes.append(f"A force of all {kind} is not legal: {fault}.")
            elif kind in counts and (not self.market.is_given(force) or len(given) == 1):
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
        return self._ranked(self.lab.runs(trials))

    def _ranked(self, runs: list[Run]) -> list[Run]:
        """The runs, with the hunt's winners renamed for their ranks in the fresh games."""
        scores = [float(run._scores(self.market.side).mean()) for run in runs]
        hunted = [entry.name == f"best {entry.rank}" for entry in self.entries]
        self.entries = ranked(self.entries, scores)
        for entry in itertools.compress(self.entries, hunted):
            entry.name = f"best {entry.rank}"
        return [
            Run(run.record.model_copy(update={"label": entry.name}), run.seed, run._rows)
            for entry, run in zip(self.entries, runs, strict=True)
        ]

    def answers(self, rival: str, terms: Terms, runs: list[Run]) -> list[Run]:
        """The strongest forces are answered first, and each answer is tried against the rest."""
        scores = [float(run._scores(self.market.side).mean()) for run in runs]
        weights = [_THREAT if score >= scores[0] else 1 for score in scores]
        unit = _FOR_ANSWERS * self.games / max(sum(weights), 4 * _THREAT)
        found: list[dict[str, float]] = []
        trials = []
        for place in sorted(range(len(runs)), key=lambda place: -scores[place]):
            games, entry = unit * weights[place], self.entries[place]
            market = Market(self.cases[place], rival, terms)
            hunt, hints = Hunt(self.lab, market, self.players), list(map(market.force_of, found))
            best = hunt.best(
                max(2, int((1 - _TO_CONFIRM_ANSWER) * games)), 1, hints[:2] + hints[-2:]
            )
            case = market.case_of(best[0]) if best else market.case
            found.append(purchase_of(case, rival).counts)
            entry.answered = f"{entry.name}, answered"
            games = max(1, int(_TO_CONFIRM_ANSWER * games))
            trials.append(Trial(labelled(case, entry.answered), self.players, games))
        if unit < _FOR_AN_ANSWER:
            self.notes.append(
                f"Some answers were sought in only {unit:,.0f} games, and are little more than "
                "guesses. Give more --games, or fewer kinds with --unit."
            )
        return self.lab.runs(trials)


def _rival(case: Case, buyer: str, terms: Terms, answers: bool) -> tuple[str | None, list[str]]:
    """The buyer that answers, and a note if that needs saying."""
    teams = {name: case.scenario.teams[side_of_buyer(name)] for name in buyers_in(case)}
    others = [name for name in teams if teams[name] != teams[buyer]]
    if not answers:
        return None, ["As asked, no answers were looked for."]
    if not (buyers := [name for name in others if for_sale(case, name)]):
        return None, ["No opponent has a budget, so no answers were looked for."]
    for rival in buyers:
        if kinds := Market(case, rival, _keeping(case, rival, terms.only, terms.exactly)).kinds:
            choice = f"The {buyer_words(rival)} chose its answers among {wording.listing(kinds)}."
            only = [f"Only the {buyer_words(rival)} answers."] * (len(others) > 1)
            return rival, [choice, *only, *option_notes(case, rival)]
    return None, ["No opponent may buy any of those kinds, so no answers were looked for."]


@inputs.recording()
def search(
    case: CaseLike,
    *,
    side: str | None = None,
    unit: str | Sequence[str] | None = None,
    keep: str | Sequence[str] | None = None,
    top: int = 3,
    answers: bool = True,
    games: int = USUAL_GAMES,
    seed: int = 0,
    threads: int | None = None,
    scheduler: Scheduler = None,
    set: Settings = (),
    unset: Sequence[str] = (),
    policy: Policies = (),
    out: str | os.PathLike[str] | None = None,
    overwrite: bool = False,
    progress: bool = True,
) -> Purchases:
    """Find the `top` purchases of `side`, try each one-type force, and find an answer to each.

    `side` is the first with a budget by default, and may be "SIDE.DETACHMENT". `unit` lists the
    kinds to choose among, and `keep` those whose number stays as given; both bind the answers too.
    `games` is the total. The other options are those of `run`.
    """
    opened = open_case(case, set, unset)
    buyer = pick_buyer(opened, side, for_sale, "--side")
    terms = _terms(
        opened, buyer, units_in(opened, "--unit", unit), units_in(opened, "--keep", keep)
    )
    lab, games = (
        Session(seed, threads, progress, scheduler),
        whole_number("--games", games, LEAST_GAMES, MAX_GAMES),
    )
    top = whole_number("--top", top, 1, _MOST_WINNERS)
    rival, said = _rival(opened, buyer, terms, answers)
    scale = games if rival else int(games / (1 - _FOR_ANSWERS))
    shopper = _Shopper(lab, Market(opened, buyer, terms), seat_players(opened, policy), scale)
    with Destination(out, overwrite) as destination:
        with lab.working(f"Searching {opened.label}", games):
            shopper.hunt(top)
            runs = shopper.confirm()
            if rival is not None:
                runs += shopper.answers(
                    rival, _keeping(opened, rival, terms.only, terms.exactly), runs
                )

        own = {"side": buyer, "unit": unit, "keep": keep, "top": top, "games": games}
        own |= {"answers": None if answers else False}
        how = provenance_of("search", case, **own, seed=seed, unset=unset, set=set, policy=policy)
        choice = f"The {buyer_words(buyer)} chose among {wording.listing(shopper.market.kinds)}."
        if unit is None and (others := left_out(opened, buyer)):
            choice += f" It may also buy {len(others)} kinds, such as {others[0]}, that are tried"
            choice += " only when --unit or `may_buy` names them."
        notes = [*case_notes(opened, shopper.market.kinds), choice, *option_notes(opened, buyer)]
        notes += [*shopper.notes, *said, DICE_ONLY]
        study = Shopping(side=buyer, rival=rival, entries=shopper.entries)
        heading = Heading(opened.label, lab.seed, lab.played, how)
        return destination.keep(conclude(Purchases, heading, runs, study, notes))
