"""Builds a case under another list of prices, as loading a unit table of them would."""

import dataclasses
import math
from collections.abc import Mapping

from experiments.core.arguments.purchases import buyers_in
from simcore.core.case import Case
from simcore.loading.cases import resolve
from simcore.messages.errors import InputError
from simcore.scenario.buying import buy
from simcore.scenario.pools import priced, vp_per_point
from simcore.scenario.schema import DetachmentTable, Scenario
from simcore.scenario.sides import OWN
from simcore.scenario.units.cards import Pool, UnitCard

Prices = Mapping[str, float]  # VP, by unit

# All that a price list changes in a table.
_BUYING_KEYS = ("budget", "force", "fill", "mix", "mounted")


def with_prices(case: Case, prices: Prices) -> Scenario:
    """The scenario of a case, with nothing changed but the `vp` of some units."""
    own = case.scenario.units
    cards = {
        name: own.get(name, case.rule_set.unit()).model_copy(update={"vp": float(vp)})
        for name, vp in prices.items()
    }
    return case.scenario.model_copy(update={"units": {**own, **cards}})


def force_costs(table: DetachmentTable, units: Mapping[str, UnitCard]) -> dict[Pool, float]:
    """The VP that a buyer's `force` takes from each of its budgets."""
    paid = priced(table, {name: units[name] for name in table.force})
    return {
        pool: sum(n * paid[name].vp for name, n in table.force.items() if paid[name].pool == pool)
        for pool in table.budget
    }


def raised_budgets(case: Case, prices: Prices) -> dict[str, DetachmentTable]:
    """The buyers that could no longer pay for their `force`, with budgets that cover the rise."""
    before = case.known_units
    after = case.rule_set.known_units(with_prices(case, prices))
    tables = {}
    for buyer, part in buyers_in(case).items():
        table = part.table
        try:
            buy(table.model_copy(update={"fill": {}}), after, part.key)
        except InputError:
            old = force_costs(table, before)
            rises = {pool: vp - old[pool] for pool, vp in force_costs(table, after).items()}
            budget = {
                pool: points + math.ceil(max(0, rises[pool]) / vp_per_point(table, pool))
                for pool, points in table.budget.items()
            }
            tables[buyer] = table.model_copy(update={"budget": budget})
    return tables


def repriced(case: Case, prices: Prices, tables: Mapping[str, DetachmentTable]) -> Case:
    """The case at these prices, with other tables for some of its buyers."""
    scenario = with_prices(case, prices)
    sides = dict(scenario.sides)
    parts = buyers_in(case)
    for buyer in tables:
        part = parts[buyer]
        side = sides[part.side]
        if part.name == OWN:
            keys = {key: getattr(tables[buyer], key) for key in _BUYING_KEYS}
        else:
            keys = {"detachments": side.detachments | {part.name: tables[buyer]}}
        sides[part.side] = side.model_copy(update=keys)
    made = resolve(case.label, scenario.model_copy(update={"sides": sides}), case.board)
    return dataclasses.replace(made, changes=case.changes)


def fault_at(case: Case, prices: Prices) -> InputError | None:
    """The reason that a case cannot be played at these prices, even with budgets raised."""
    try:
        repriced(case, prices, raised_budgets(case, prices))
    except InputError as error:
        return error
    return None
