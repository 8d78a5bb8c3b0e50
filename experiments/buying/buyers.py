"""Those who buy: a side, by its name, or one of its detachments, as `SIDE.DETACHMENT`."""

from collections.abc import Callable, Mapping

from simcore.messages.errors import InputError, unknown
from simcore.scenario.buying import VP_PER_POINT, Purchase, priced
from simcore.scenario.cards import Pool, UnitCard
from simcore.scenario.case import Case
from simcore.scenario.detachments import Detachment
from simcore.scenario.names import matched


def buyers_in(case: Case) -> dict[str, Detachment]:
    return {f"{part.side}.{part.name}".rstrip("."): part for part in case.detachments}


def side_of_buyer(buyer: str) -> str:
    return buyer.partition(".")[0]


def buyer_words(buyer: str) -> str:
    """As in "attacker", or "attacker's pursuit"."""
    return buyer.replace(".", "'s ")


def budget_words(buyer: str, pool: Pool) -> str:
    """As in "the attacker's pursuit armor budget"."""
    side, *part = buyer.split(".")
    return " ".join([f"the {side}'s", *part, pool, "budget"])


def purchase_of(case: Case, buyer: str) -> Purchase:
    return buyers_in(case)[buyer].purchase


def has_fill(case: Case, buyer: str) -> bool:
    return any(buyers_in(case)[buyer].table.fill.values())


def prices_for(case: Case, buyer: str) -> Mapping[str, UnitCard]:
    """Every unit, with the budget that this buyer pays from and the VP that it pays."""
    return priced(buyers_in(case)[buyer].table, case.known_units)


def funds_of(case: Case, buyer: str) -> dict[Pool, float]:
    """The VP of each budget. What the force exchanges between two budgets stays exchanged."""
    part = buyers_in(case)[buyer]
    if not part.table.exchange:
        return {pool: points * VP_PER_POINT[pool] for pool, points in part.table.budget.items()}
    units, counts = prices_for(case, buyer), part.purchase.counts
    return {
        pool: left + sum(n * units[k].vp for k, n in counts.items() if units[k].pool == pool)
        for pool, left in part.purchase.unspent.items()
    }


def pick_buyer(
    case: Case, name: str | None, buys: Callable[[Case, str], object], option: str
) -> str:
    """By default the first that `buys`. A side that does not stands for its one part that does."""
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
    part = buyers_in(case)[buyer]
    options = next(side.options for side in case.sides if side.name == part.side)
    note = (
        f"What the {buyer_words(buyer)} buys tells only in the games in which the {part.side} "
        f"takes the option {part.table.option}."
    )
    return [note] * bool(part.table.option and options[1:])
