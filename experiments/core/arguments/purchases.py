"""Who buys units in a case, and cases in which they buy something else.

A buyer is a side, by its name, or one of its detachments, as `SIDE.DETACHMENT`.
"""

import contextlib
import dataclasses
import math
from collections.abc import Callable, Collection, Mapping
from typing import Any

from simcore.core.case import Case
from simcore.loading.cases import resolve
from simcore.messages.errors import InputError, unknown
from simcore.scenario.buying import Purchase
from simcore.scenario.files.names import matched
from simcore.scenario.pools import priced, vp_per_point
from simcore.scenario.schema import DetachmentTable
from simcore.scenario.sides import OWN, Detachment
from simcore.scenario.units.cards import Pool, UnitCard


def buyers_in(case: Case) -> dict[str, Detachment]:
    """Each buyer of a case, with the detachment that it buys for."""
    return {f"{part.side}.{part.name}".rstrip("."): part for part in case.detachments}


def side_of_buyer(buyer: str) -> str:
    """The side that a buyer is, or belongs to."""
    return buyer.partition(".")[0]


def buyer_words(buyer: str) -> str:
    """A buyer in a sentence, as in "attacker" or "attacker's pursuit"."""
    return buyer.replace(".", "'s ")


def budget_words(buyer: str, pool: Pool) -> str:
    """A budget in a sentence, as in "the attacker's pursuit armor budget"."""
    side, *part = buyer.split(".")
    return " ".join([f"the {side}'s", *part, pool, "budget"])


def purchase_of(case: Case, buyer: str) -> Purchase:
    """What a buyer buys in a case."""
    return buyers_in(case)[buyer].purchase


def has_fill(case: Case, buyer: str) -> bool:
    """Whether a buyer spends what is left of its budget on a `fill`."""
    return any(buyers_in(case)[buyer].table.shares.values())


def prices_for(case: Case, buyer: str) -> Mapping[str, UnitCard]:
    """Every unit, with the budget that this buyer pays from and the VP that it pays."""
    return priced(buyers_in(case)[buyer].table, case.known_units)


def funds_of(case: Case, buyer: str) -> dict[Pool, float]:
    """The VP of each budget. What the force exchanges between two budgets stays exchanged."""
    part = buyers_in(case)[buyer]
    if not part.table.exchange:
        budget = part.table.budget
        return {pool: n * float(vp_per_point(part.table, pool)) for pool, n in budget.items()}
    units, counts = prices_for(case, buyer), part.purchase.counts
    return {
        pool: left + sum(n * units[k].vp for k, n in counts.items() if units[k].pool == pool)
        for pool, left in part.purchase.unspent.items()
    }


def pick_buyer(
    case: Case, name: str | None, buys: Callable[[Case, str], object], option: str
) -> str:
    """The buyer that an option names, or by default the first that `buys`.

    A side that buys nothing itself stands for its one detachment that does.
    """
    buyers = buyers_in(case)
    able = [buyer for buyer in buyers if buys(case, buyer)]
    if name is None:
        return (able or list(buyers))[0]
    if (name := matched(str(name), buyers)) not in buyers:
        raise InputError(unknown("side", str(name), buyers), source=option)
    parts = [buyer for buyer in able if side_of_buyer(buyer) == name]
    if name in able or not parts:
        return name
    if parts[1:]:
        cause = f"the {name} buys by detachment; name one of {', '.join(parts)}"
        raise InputError(cause, source=option)
    return parts[0]


def option_notes(case: Case, buyer: str) -> list[str]:
    """A note, if a buyer's units are fielded only under one of its side's options."""
    part = buyers_in(case)[buyer]
    options = next(side.options for side in case.sides if side.name == part.side)
    note = (
        f"What the {buyer_words(buyer)} buys tells only in the games in which the {part.side} "
        f"takes the option {part.table.option}."
    )
    return [note] if part.table.option and len(options) > 1 else []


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
    """The case with other `keys` in a buyer's table, and other tables of `units`.

    A new `fill` takes the place of any `mix`.
    """
    keys = {"mix": []} | keys if "fill" in keys else keys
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
        for name, share in part.table.shares.items()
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
        for pool in sorted({p for case in cases for p in buyers_in(case)[buyer].table.budget})
        if any(_is_filled(case, (buyer, pool)) for case in cases)
    ]
    return [p for p in purses if any(_spending(c, p) != _spending(cases[0], p) for c in cases)]


def all_bought(case: Case) -> list[dict[str, float]]:
    """The mean force of each detachment."""
    return [part.counts for part in case.detachments]
