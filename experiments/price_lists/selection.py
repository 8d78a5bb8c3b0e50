"""Reads the options of a price list: who buys, which units are listed, and the anchor."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from experiments.core.arguments.cases import names_in
from experiments.core.arguments.purchases import buyer_words, buyers_in, option_notes, pick_buyer
from experiments.core.results.wording import listing
from experiments.price_lists.buyers import Buyer
from experiments.price_lists.mixes import MixSpace
from experiments.price_lists.repricing import fault_at, with_prices
from simcore.core.case import Case
from simcore.messages.errors import InputError, blaming, unknown
from simcore.scenario.files.names import matched


@dataclass(frozen=True)
class Selection:
    """What a price list is to cover. `listed` has the starting price of each unit."""

    buyers: list[Buyer]
    listed: dict[str, float]
    anchor: str
    notes: list[str]

    @property
    def cases(self) -> list[Case]:
        return list({buyer.case.label: buyer.case for buyer in self.buyers}.values())


def _has_budget(case: Case, buyer: str) -> bool:
    return any(buyers_in(case)[buyer].table.budget.values())


def _buyer_names(cases: Sequence[Case], side: object) -> list[tuple[Case, str]]:
    """Every named buyer that each case has; by default its first with a budget."""
    known = dict.fromkeys(name for case in cases for name in buyers_in(case))
    names = [matched(name, known) for name in names_in("--side", side)]
    for name in names:
        if name not in known:
            raise InputError(unknown("side", name, known), source="--side")
    pairs = []
    for case in cases:
        own: list[str | None] = [name for name in names if name in buyers_in(case)]
        if names and not own:
            cause = f"{case.label} has no {' or '.join(names)}; add a --side for it"
            raise InputError(cause, source="--side")
        for name in dict.fromkeys(
            pick_buyer(case, n, _has_budget, "--side") for n in own or [None]
        ):
            if not _has_budget(case, name):
                cause = f"the {buyer_words(name)} has no `budget`, so prices do not limit its force"
                raise InputError(cause, source=case.label)
            pairs.append((case, name))
    return pairs


def _named_units(cases: Sequence[Case], option: str, given: object) -> list[str]:
    """The clean names of the units in an option, by name or by code."""
    with blaming(option):
        units = list(dict.fromkeys(map(cases[0].names.unit, names_in(option, given))))
    known = {name: None for case in cases for name in case.known_units}
    for unit in units:
        if unit not in known:
            raise InputError(unknown("unit", unit, known), source=option)
    return units


def usual_units(case: Case, buyer: str) -> list[str]:
    """The units to price by default: the buyer's `may_buy`, or else those that it buys."""
    table = buyers_in(case)[buyer].table
    bought = [name for name, amount in (*table.force.items(), *table.shares.items()) if amount]
    return list(dict.fromkeys(table.may_buy or bought))


def _check_cases(cases: Sequence[Case], units: Sequence[str]) -> None:
    """Refuse cases that could not all load one unit table."""
    for case in cases:
        for unit in units:
            if unit not in case.known_units:
                cause = f"it has no unit {unit}; define it in every case, or list others by --unit"
                raise InputError(cause, source=case.label)


def _buyers(pairs: Sequence[tuple[Case, str]], units: Sequence[str]) -> list[Buyer]:
    in_case = Counter(case.label for case, _ in pairs)
    return [
        Buyer(case, name, units, f"{case.label} ({name})" if in_case[case.label] > 1 else "")
        for case, name in pairs
    ]


def _check_buyer(buyer: Buyer, listed: dict[str, float]) -> None:
    """Refuse a buyer that has no choice to make, or no legal mix."""
    if len(buyer.pools) < 2:
        cause = (
            f"the {buyer_words(buyer.name)} has no choice between two or more of the listed units; "
            "name more by --unit, or name another --side"
        )
        raise InputError(cause, source=buyer.case.label)
    if fault := fault_at(buyer.case, listed):
        cause = f"a unit table could not set these prices: {fault}"
        raise InputError(cause, source=buyer.case.label)
    space = MixSpace(buyer, listed, listed)
    if not space.spanning(1, 1.0, np.random.default_rng(0)):
        raise InputError(f"no mix of these units is legal: {space.fault}", source=buyer.case.label)


def _usual_anchor(buyer: Buyer) -> str:
    """The first unit of the budget that pays for the most, since it is the best measured."""
    sizes = Counter(buyer.pools.values())
    return max(buyer.pools, key=lambda unit: sizes[buyer.pools[unit]])


def _check_linked(buyers: Sequence[Buyer], anchor: str) -> None:
    """Refuse units that no chain of buyers weighs against the anchor."""
    linked = {anchor}
    for _ in buyers:
        linked.update(*[buyer.pools for buyer in buyers if linked & buyer.pools.keys()])
    if apart := sorted({unit for buyer in buyers for unit in buyer.pools} - linked):
        cause = (
            f"no side that buys {listing(apart)} also buys a unit that can be weighed against "
            f"{anchor}; make a list for each side"
        )
        raise InputError(cause, source="--anchor")


def _case_notes(case: Case, listed: dict[str, float]) -> list[str]:
    cards = case.known_units
    notes = [
        f"{case.label} lists {unit} at {cards[unit].vp:g} VP. The list starts from {vp:g}."
        for unit, vp in listed.items()
        if cards[unit].vp != vp
    ]
    moved = case.rule_set.known_units(with_prices(case, {u: vp / 2 for u, vp in listed.items()}))
    return notes + [
        f"{unit} has no `vp` of its own, so it takes the new price of {cards[unit].based_on}."
        for unit in case.units
        if unit not in listed and moved[unit].vp != cards[unit].vp
    ]


def _buyer_notes(buyer: Buyer) -> list[str]:
    notes = [f"{u} is not bought in {buyer.label}: {why}." for u, why in buyer.refusals.items()]
    if len(buyer.funds) > 1:
        notes.append(
            f"A legal mix cannot move VP between the {listing(list(buyer.funds))} budgets. The "
            "list makes a VP worth the same in each."
        )
    return notes + option_notes(buyer.case, buyer.name)


def select(cases: Sequence[Case], side: object, unit: object, anchor: object) -> Selection:
    """The buyers, units and anchor that the options ask for, checked."""
    if len({case.scenario.ruleset for case in cases}) > 1:
        raise InputError("one list cannot serve cases of different rule sets", source="--list")
    pairs = _buyer_names(cases, side)
    named = _named_units(cases, "--unit", unit)
    anchors = _named_units(cases, "--anchor", anchor)
    if anchors[1:]:
        raise InputError("name one unit, whose price is to stay as it is", source="--anchor")
    usual = [name for pair in pairs for name in usual_units(*pair)]
    wanted = list(dict.fromkeys([*anchors, *(named or usual)]))
    _check_cases(cases, wanted)

    notes = []
    units = []
    buyers = _buyers(pairs, wanted)
    for name in wanted:
        option = "--anchor" if name in anchors else "--unit" if name in named else None
        if not any(name in buyer.pools for buyer in buyers):
            cause = f"{name} cannot be on the list: {buyers[0].refusals[name]}"
            if option:
                raise InputError(cause, source=option)
            notes.append(f"{cause}.")
        elif option or any(buyer.has_rival(name) for buyer in buyers):
            units.append(name)
        else:
            notes.append(
                f"{name} keeps its price, since no other unit shares its budget. To price it all "
                "the same, name it by --unit."
            )

    buyers = _buyers(pairs, units)
    listed = {
        name: next(b for b in buyers if name in b.pools).case.known_units[name].vp for name in units
    }
    for buyer in buyers:
        _check_buyer(buyer, listed)
    held = anchors[0] if anchors else _usual_anchor(buyers[0])
    _check_linked(buyers, held)
    notes += [note for case in cases for note in _case_notes(case, listed)]
    notes += [note for buyer in buyers for note in _buyer_notes(buyer)]
    return Selection(buyers, listed, held, list(dict.fromkeys(notes)))
