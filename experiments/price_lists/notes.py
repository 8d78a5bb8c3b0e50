"""The notes that say what a price list rests on, and how to use it."""

from collections.abc import Iterator, Sequence

from experiments.core.arguments.purchases import buyer_words
from experiments.core.disk.files import TABLES
from experiments.core.results.notes import case_notes, merged
from experiments.core.results.wording import listing
from experiments.price_lists.estimation import Round
from experiments.price_lists.record import UnitPrice
from experiments.price_lists.repricing import fault_at, raised_budgets
from experiments.price_lists.result import UNIT_TABLE
from experiments.price_lists.rounding import UNPRICED, UNSETTLED, is_found
from experiments.price_lists.selection import Selection

_MOVING = 0.15  # of a price; one that is further than this from where it was played is unsteady
_RULING = (
    "A price is the unit's VP for every side: it sets the cost, and what destroying the unit "
    "scores. A new list can change who is favoured, so check the balance again."
)
_INTERVALS = (
    "Intervals cover the dice, the draw of mixes and any chance in practice. Other cases or other "
    "players could move these prices far more."
)
_TO_USE = (
    f"With --out DIR, the rounded list is saved as DIR/{TABLES}/{UNIT_TABLE}.csv. To play at those "
    "prices, give that path to --set unit_table=."
)


def _budget_notes(selection: Selection, last: Round, rounded: dict[str, float]) -> Iterator[str]:
    for buyer, scale in zip(selection.buyers, last.scales, strict=True):
        if scale != 1:
            yield (
                f"{buyer.label} is lopsided, so the prices were found with {scale:.0%} of the "
                f"budget of the {buyer_words(buyer.name)}."
            )
    for case in selection.cases:
        if fault := fault_at(case, rounded):
            yield f"{case.label} cannot be played at the rounded prices: {fault}."
            continue
        for name, table in raised_budgets(case, rounded).items():
            budget = listing([f"{pool} = {points:g}" for pool, points in table.budget.items()])
            yield (
                f"At the rounded prices, the `force` of the {buyer_words(name)} in {case.label} is "
                f"over its budget. To load the list, trim that force or set the budget to {budget}."
            )


def _price_notes(prices: Sequence[UnitPrice], last: Round) -> Iterator[str]:
    kept = [line.unit for line in prices if line.standing in UNPRICED]
    if kept and is_found(prices):
        yield f"The list keeps the listed price of {listing(kept)}, and no checked mix buys any."
    if is_found(prices) and (unsure := [p.unit for p in prices if p.standing == UNSETTLED]):
        yield (
            f"The mixes that gave the prices included {listing(unsure)}. A unit that is worth "
            "nothing can skew the other prices, so make the list again without any such unit."
        )
    moving = [
        f"{line.unit} was last played at {last.prices[line.unit]:.3g} VP"
        for line in prices
        if line.unit not in kept and line.vp and abs(line.vp / last.prices[line.unit] - 1) > _MOVING
    ]
    if moving:
        yield (
            f"The list had not come to rest: {listing(moving)}. The games may be too few, or a "
            "budget or a zone may not allow the price."
        )


def notes_on(selection: Selection, prices: Sequence[UnitPrice], last: Round) -> list[str]:
    """All the notes of a price list. `last` is the last round of the search."""
    rounded = {line.unit: line.rounded_vp for line in prices}
    return [
        *_price_notes(prices, last),
        *_budget_notes(selection, last, rounded),
        *selection.notes,
        *merged({case.label: case_notes(case, list(rounded)) for case in selection.cases}),
        _RULING,
        _INTERVALS,
        *([_TO_USE] if is_found(prices) else []),
    ]
