"""Cases made from another by changing what a side buys. Each is checked as a file would be."""

import contextlib
import dataclasses
import math
from collections.abc import Collection, Mapping
from typing import Any

from experiments.buying.buyers import buyers_in, prices_for, purchase_of
from simcore.messages.errors import InputError
from simcore.scenario.buying import VP_PER_POINT
from simcore.scenario.cards import Pool, UnitCard
from simcore.scenario.case import Case, resolve
from simcore.scenario.pieces import OWN
from simcore.scenario.schema import DetachmentTable

Purse = tuple[str, Pool]  # a buyer, and one of its budgets


def _with_table(
    case: Case, buyer: str, table: DetachmentTable, units: Mapping[str, UnitCard]
) -> Case:
    scenario, part = case.scenario, buyers_in(case)[buyer]
    if part.name != OWN:
        own = scenario.sides[part.side]
        table = own.model_copy(update={"detachments": own.detachments | {part.name: table}})
    update = {"sides": {**scenario.sides, part.side: table}, "units": {**scenario.units, **units}}
    made = resolve(case.label, scenario.model_copy(update=update), case.board)
    return dataclasses.replace(made, changes=case.changes)


def altered(
    case: Case, buyer: str, units: Mapping[str, UnitCard] | None = None, **keys: Any
) -> Case:
    """With other `keys` in a buyer's table, and other tables of `units`."""
    table = buyers_in(case)[buyer].table.model_copy(update=keys)
    return _with_table(case, buyer, table, units or {})


def with_leftovers_spent(case: Case, purses: Collection[Purse]) -> Case:
    """The case with the whole of these purses spent, in the mean over its games.

    Whole units make the score a staircase. So what is left in a purse buys one more unit of its
    `fill` with a chance of leftover / price, if there is room for it.
    """
    for buyer, pool in sorted(purses):
        if purchase_of(case, buyer).unspent.get(pool):
            with contextlib.suppress(InputError):
                case = _with_table(case, buyer, buyers_in(case)[buyer].table.rounding(pool), {})
    return case


def _is_filled(case: Case, purse: Purse) -> bool:
    """Whether a purse has a `fill` that could take more."""
    part, units = buyers_in(case)[purse[0]], prices_for(case, purse[0])
    return any(
        share and units[name].pool == purse[1]
        for name, share in part.table.fill.items()
        if part.purchase.counts.get(name, 0) < part.table.caps.get(name, math.inf)
    )


def _spending(case: Case, purse: Purse) -> tuple[Any, ...]:
    purchase, units = purchase_of(case, purse[0]), prices_for(case, purse[0])
    counts = {name: n for name, n in purchase.counts.items() if units[name].pool == purse[1]}
    return counts, purchase.unspent.get(purse[1])


def moving_purses(cases: list[Case]) -> list[Purse]:
    """The budgets that do not buy the same in all the cases."""
    purses = [
        (buyer, pool)
        for buyer in buyers_in(cases[0])
        for pool in VP_PER_POINT
        if any(_is_filled(case, (buyer, pool)) for case in cases)
    ]
    return [p for p in purses if any(_spending(c, p) != _spending(cases[0], p) for c in cases)]


def all_bought(case: Case) -> list[dict[str, float]]:
    return [part.counts for part in case.detachments]
