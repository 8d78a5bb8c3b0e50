"""`buy`."""

from collections.abc import Sequence
from typing import Unpack

from experiments.buying.result import Buying, BuyingRecord
from experiments.core.arguments import open_budgets
from experiments.core.arguments.cases import MAX_GAMES, CaseLike, labelled, names_in, whole_number
from experiments.core.arguments.purchases import buyers_in, pick_buyer, purchase_of
from experiments.core.commands.request import PlayOptions, Request, with_options
from experiments.core.play.session import Trial
from experiments.core.play.study_practice import (
    StudyPractice,
    check_practice_options,
)
from experiments.core.results import wording
from experiments.forces.double_oracle import LEAST_GAMES
from experiments.forces.force_space import Constraints, ForceSpace, for_sale
from experiments.forces.open_budgets import oracle_for, usual_choices
from experiments.pricing.offers import units_in
from simcore.core.case import Case
from simcore.messages.errors import InputError

USUAL_GAMES = 300_000
_TO_CONFIRM = 0.04  # of the games
_SEARCHES = 2
_FILE = "bought.toml"


def _constraints(
    case: Case, sides: list[str], units: list[str], keep: list[str]
) -> dict[str, Constraints]:
    """What each buyer may choose. `case` has a stand-in for each open budget."""
    named = [pick_buyer(case, side, for_sale, "--side") for side in sides]
    constraints = {}
    for buyer in named or buyers_in(case):
        given = purchase_of(case, buyer).likeliest
        own = Constraints(
            units or usual_choices(case, buyer), {name: given.get(name, 0) for name in keep}
        )
        if own.only and ForceSpace(case, buyer, own).kinds:
            constraints[buyer] = own
        elif named:
            raise InputError(f"the {buyer} has no budget with a choice to make", source="--side")
    if not constraints:
        raise InputError("no side has a budget with a choice to make", source=case.label)
    sold = {name for buyer in constraints for name in for_sale(case, buyer)}
    for name in (name for name in units if name not in sold or name in keep):
        cause = f"{name} is kept" if name in keep else f"no buyer here can buy {name}"
        raise InputError(cause, source="--unit")
    for name in (name for name in keep if name not in sold):
        raise InputError(f"no buyer here can buy {name}", source="--keep")
    return constraints


@with_options
def buy(
    case: CaseLike,
    *,
    side: str | Sequence[str] | None = None,
    unit: str | Sequence[str] | None = None,
    keep: str | Sequence[str] | None = None,
    games: int = USUAL_GAMES,
    **options: Unpack[PlayOptions],
) -> Buying:
    """Let the players spend the budgets, and return the mix of forces that each settles on.

    Args:
        case: A bundled name or a file, optionally followed by `:variant+variant`; or a `Case`.
        side: Who buys: sides, or "SIDE.DETACHMENT"; by default all that have a choice.
        unit: The kinds of unit to choose among.
        keep: The kinds whose number stays as given.
        games: The most to play in all, apart from practice.
    """
    with Request("buy", options) as request:
        opened, session = request.open_case(case), request.session
        plain = open_budgets.take_over() or opened
        units, kept = units_in(opened, "--unit", unit), units_in(opened, "--keep", keep)
        constraints = _constraints(opened, names_in("--side", side), units, kept)
        for buyer in (b for b in open_budgets.open_buyers(plain) if b not in constraints):
            if for_sale(opened, buyer):
                cause = f"the {buyer}'s budget is open too, so it must be among those that buy"
                raise InputError(cause, source="--side" if side else "--unit")
        games = whole_number("--games", games, LEAST_GAMES, MAX_GAMES)
        players = request.players_for(opened)
        check_practice_options(session, players)
        oracle = oracle_for(session, plain, constraints)
        request.claim()

        confirming = int(_TO_CONFIRM * games)
        oracle.settle(players, games - confirming, _SEARCHES)
        mixed = labelled(open_budgets.with_bought(plain, oracle.bought), opened.label)
        seated = StudyPractice(session, [mixed], players).seated(players)
        runs = session.runs([Trial(mixed, seated, confirming)])

        parts = buyers_in(mixed)
        found = BuyingRecord(
            bought={buyer: dict(keys) for buyer, keys in oracle.bought.items()},
            keys={buyer: parts[buyer].key for buyer in constraints},
            replaced={
                buyer: {"force": list(part.table.force), "fill": list(part.table.fill)}
                for buyer, part in buyers_in(plain).items()
            },
            forces={
                buyer: [(float(draw.chance), draw.counts) for draw in parts[buyer].purchase.draws]
                for buyer in constraints
            },
            answers=oracle.answers,
            scores=oracle.scores,
        )
        notes = [
            f"The {buyer} chose among {wording.listing(ForceSpace(opened, buyer, own).kinds)}."
            for buyer, own in constraints.items()
        ]
        notes += [*runs[0].notes, "The interval leaves out the luck of the search."]
        asked = request.provenance(case, side=side, unit=unit, keep=keep, games=games)
        extra = {_FILE: found.as_toml().encode()}
        return request.conclude(
            Buying, asked, opened.label, runs, found, notes, session.played, extra
        )
