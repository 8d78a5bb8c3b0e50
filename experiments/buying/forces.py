"""Cases made from another by changing what a side buys. Each is checked as a file would be."""

import contextlib
import dataclasses
from collections import Counter
from collections.abc import Collection, Mapping
from typing import Any

from experiments.buying.buyers import buyers_in, prices_for, purchase_of
from simcore.errors import InputError
from simcore.files.buying import VP_PER_POINT
from simcore.files.cards import Pool, UnitCard
from simcore.files.case import Case, resolve
from simcore.files.pieces import OWN

Purse = tuple[str, Pool]  # a buyer, and one of its budgets
_SMALLEST = 1e-6  # of a point of budget


def altered(
    case: Case, buyer: str, units: Mapping[str, UnitCard] | None = None, **keys: Any
) -> Case:
    """With other `keys` in a buyer's table, and other tables of `units`."""
    scenario, part = case.scenario, buyers_in(case)[buyer]
    own = scenario.sides[part.side]
    if part.name != OWN:
        keys = {"detachments": own.detachments | {part.name: part.table.model_copy(update=keys)}}
    sides = scenario.sides | {part.side: own.model_copy(update=keys)}
    update = {"sides": sides, "units": {**scenario.units, **(units or {})}}
    made = resolve(case.label, scenario.model_copy(update=update), case.board)
    return dataclasses.replace(made, changes=case.changes)


def _with_one_more(case: Case, purse: Purse, unit: str, lacking: float) -> Case:
    (buyer, pool), part = purse, buyers_in(case)[purse[0]]
    points = part.table.budget[pool] + lacking / VP_PER_POINT[pool]
    budget = part.table.budget | {pool: round(points + _SMALLEST, 6)}
    force = Counter(part.purchase.counts) + Counter([unit])
    return altered(case, buyer, force=dict(force), budget=budget)


def with_leftovers_spent(case: Case, purses: Collection[Purse]) -> list[tuple[Case, float]]:
    """The forces that a case may field, each with its chance.

    Whole units make the score a staircase. So what is left in a purse buys one more unit of its
    `fill` with a chance of leftover / price, if there is room for it.
    """
    forces = [(case, 1.0)]
    for buyer, pool in sorted(purses):
        purchase = purchase_of(case, buyer)
        if (unit := purchase.wanted.get(pool)) is None or not purchase.unspent[pool]:
            continue
        price, left = prices_for(case, buyer)[unit].vp, purchase.unspent[pool]
        with contextlib.suppress(InputError):
            more = [(_with_one_more(c, (buyer, pool), unit, price - left), p) for c, p in forces]
            forces = [(c, p * (1 - left / price)) for c, p in forces]
            forces += [(c, p * left / price) for c, p in more]
    return forces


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
        if any(pool in purchase_of(case, buyer).wanted for case in cases)
    ]
    return [p for p in purses if any(_spending(c, p) != _spending(cases[0], p) for c in cases)]


def all_bought(case: Case) -> list[dict[str, int]]:
    return [part.counts for part in case.detachments]
