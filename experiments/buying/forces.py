"""Cases made from another by changing what a side buys. Each is checked as a file would be."""

import contextlib
import dataclasses
from collections import Counter
from collections.abc import Collection, Mapping
from typing import Any

from simcore.errors import InputError
from simcore.files.buying import VP_PER_POINT, Purchase
from simcore.files.case import Case, resolve
from simcore.files.unit_types import Pool, UnitType
from simcore.files.units import known_units

Purse = tuple[str, Pool]  # a side, and one of its budgets

_SMALLEST = 1e-6  # of a point of budget


def purchase_of(case: Case, side: str) -> Purchase:
    return next(each.purchase for each in case.sides if each.name == side)


def altered(
    case: Case, side: str, units: Mapping[str, UnitType] | None = None, **keys: Any
) -> Case:
    """With other `keys` in a side's table, and other tables of `units`."""
    scenario = case.scenario
    sides = scenario.sides | {side: scenario.sides[side].model_copy(update=keys)}
    update = {"sides": sides, "units": scenario.units | dict(units or {})}
    made = resolve(case.label, scenario.model_copy(update=update), case.board)
    return dataclasses.replace(made, changes=case.changes)


def _with_one_more(case: Case, purse: Purse, unit: str, lacking: float) -> Case:
    (side, pool), table = purse, case.scenario.sides[purse[0]]
    points = table.budget[pool] + lacking / VP_PER_POINT[pool]
    budget = table.budget | {pool: round(points + _SMALLEST, 6)}
    force = Counter(purchase_of(case, side).counts) + Counter([unit])
    return altered(case, side, force=dict(force), budget=budget)


def with_leftovers_spent(case: Case, purses: Collection[Purse]) -> list[tuple[Case, float]]:
    """The forces that a case may field, each with its chance.

    Whole units make the score a staircase. So what is left in a purse buys one more unit of its
    `fill` with a chance of leftover / price, if there is room for it.
    """
    forces, units = [(case, 1.0)], known_units(case.scenario)
    for side, pool in sorted(purses):
        purchase = purchase_of(case, side)
        if (unit := purchase.wanted.get(pool)) is None or not purchase.unspent[pool]:
            continue
        price, left = units[unit].vp, purchase.unspent[pool]
        with contextlib.suppress(InputError):
            more = [(_with_one_more(c, (side, pool), unit, price - left), p) for c, p in forces]
            forces = [(c, p * (1 - left / price)) for c, p in forces]
            forces += [(c, p * left / price) for c, p in more]
    return forces


def _spending(case: Case, purse: Purse) -> tuple[Any, ...]:
    purchase = purchase_of(case, purse[0])
    counts = {name: n for name, n in purchase.counts.items() if case.units[name].pool == purse[1]}
    return counts, purchase.unspent.get(purse[1])


def moving_purses(cases: list[Case]) -> list[Purse]:
    """The budgets that do not buy the same in all the cases."""
    return [
        (side, pool)
        for side in cases[0].scenario.sides
        for pool in VP_PER_POINT
        if any(pool in purchase_of(case, side).wanted for case in cases)
        if any(_spending(case, (side, pool)) != _spending(cases[0], (side, pool)) for case in cases)
    ]
