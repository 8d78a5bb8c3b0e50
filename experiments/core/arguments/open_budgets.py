"""Puts the players' purchase into a case that leaves a budget to them.

Buying takes minutes, so it must wait until a command has checked all its input. A command
therefore starts with a plain force as a stand-in, has the players buy once all is well, and then
starts again with what they bought.
"""

import contextvars
import dataclasses
from collections.abc import Callable, Iterator, Mapping
from typing import Any, TypeVar

from experiments.core.arguments.purchases import altered, buyer_words, buyers_in, prices_for
from simcore.core.case import Case
from simcore.messages.errors import InputError
from simcore.scenario.buying import ban_on
from simcore.scenario.pools import vp_per_point
from simcore.scenario.schema import MixTable

R = TypeVar("R")
Bought = Mapping[str, Mapping[str, Any]]  # by buyer, the keys of its table, as plain data


@dataclasses.dataclass
class Purchases:
    """The cases of one command that have an open budget, and what was bought for them."""

    wanted: list[Case] = dataclasses.field(default_factory=list)
    bought: list[Bought] = dataclasses.field(default_factory=list)  # for the first so many

    def place_of(self, case: Case) -> int:
        """The place of a case in `wanted`, to which it is added if it is new."""
        for place, other in enumerate(self.wanted):
            if (other.scenario, other.board.file) == (case.scenario, case.board.file):
                return place
        self.wanted.append(case)
        return len(self.wanted) - 1


class StartAgain(Exception):
    """Stops a command that has been using stand-ins, once the players have bought."""


current = contextvars.ContextVar[Purchases | None]("purchases", default=None)


def calling(command: Callable[[], R]) -> R:
    """Call a command, and call it again whenever it asks to start again."""
    token = current.set(Purchases())
    try:
        while True:
            try:
                return command()
            except StartAgain:
                continue
    finally:
        current.reset(token)


def take_over() -> Case | None:
    """The one case that has stand-ins, without them, for a command that will buy for it itself."""
    purchases = current.get()
    return purchases.wanted.pop() if purchases and purchases.wanted else None


def open_buyers(case: Case) -> list[str]:
    """The buyers that leave their budgets to the player."""
    return [buyer for buyer, part in buyers_in(case).items() if part.table.is_open]


def with_bought(case: Case, bought: Bought) -> Case:
    """The case with these keys in its buyers' tables."""
    for buyer, keys in bought.items():
        mix = [MixTable.model_validate(entry) for entry in keys["mix"]]
        case = altered(case, buyer, **{**keys, "fill": {}, "mix": mix})
    return case


def _plain_units(case: Case, buyer: str, pool: str) -> Iterator[str]:
    """The fighting units that a budget can buy, with the plainest first."""
    table, paid = buyers_in(case)[buyer].table, prices_for(case, buyer)
    funds = table.budget[pool] * float(vp_per_point(table, pool))
    listed = case.known_units
    # The standard order ends with the plainest squad.
    squads = [name for name in reversed(list(listed)) if listed[name].category == "infantry"]
    for name in [*(name for name in listed if name not in squads), *squads]:
        unit = listed[name]
        is_sold = paid[name].pool == pool and 0 < paid[name].vp <= funds and table.caps.get(name, 1)
        if is_sold and unit.fights and not ban_on(table, name, unit):
            yield name


def with_stand_in(case: Case, buyer: str) -> Case:
    """The case with each of a buyer's budgets spent on one plain unit that can take the field."""
    part = buyers_in(case)[buyer]
    fill: dict[str, float] = {}
    fault = InputError("it can pay for no unit that fights", f"{part.key}.budget")
    for pool in part.table.budget:
        for name in _plain_units(case, buyer, pool):
            try:
                altered(case, buyer, fill=fill | {name: 1}, mounted=False)
            except InputError as error:
                fault = error
            else:
                fill[name] = 1
                break
    if fill:
        return altered(case, buyer, fill=fill, mounted=False)
    if any(part.table.budget.values()):
        raise InputError(fault.cause, fault.key, case.label)
    return case


def spent(case: Case, plain: Case) -> Case:
    """A case with its open budgets spent as the players spend those of `plain`, or by stand-ins."""
    buyers = open_buyers(case)
    tables = {buyer: part.table for buyer, part in buyers_in(plain).items()}
    if open_buyers(plain) != buyers or not all(any(tables[b].budget.values()) for b in buyers):
        plain = case
    purchases = current.get() or Purchases()
    place = purchases.place_of(plain)
    bought = purchases.bought[place] if place < len(purchases.bought) else {}
    changes = list(case.changes)
    for buyer in buyers:
        whose = f"the {buyer_words(buyer)}'s open budget"
        if buyer in bought:
            case = with_bought(case, {buyer: bought[buyer]})
            changes.append(f"the players' own purchase for {whose}")
        elif (standing := with_stand_in(case, buyer)) is not case:
            case = standing
            changes.append(f"a stand-in for {whose}, which the players spend when it is played")
    return dataclasses.replace(case, changes=tuple(changes))
