"""Evens a lopsided case by scaling budgets, since no purchase matters if the result is certain."""

import dataclasses
from collections.abc import Callable

from experiments.core.arguments.purchases import (
    altered,
    budget_words,
    buyers_in,
    has_fill,
    side_of_buyer,
)
from experiments.core.results.wording import listing
from experiments.curves.curve import Tally
from experiments.curves.lopsided import is_lopsided, is_surely_lopsided
from experiments.curves.objective import ScoreEstimator
from simcore.core.case import Case
from simcore.messages.errors import InputError

_STEPS = 8
ENOUGH_GAMES = 200 * _STEPS  # with fewer, a case is evened only roughly
_FURTHEST = 3  # doublings of a budget, either way
_NEARBY = (0.75, 1.33)


@dataclasses.dataclass(frozen=True)
class Rebalanced:
    """A case after `rebalance`, a note on what was done, and whether a budget was changed."""

    case: Case
    note: str = ""
    changed: bool = False


def _scaled(case: Case, buyers: list[str], factor: float) -> Case | None:
    """The case with these budgets scaled to whole numbers; None if a side cannot take the field."""
    try:
        for buyer in buyers:
            budget = buyers_in(case)[buyer].table.budget
            case = altered(case, buyer, budget={p: round(n * factor) for p, n in budget.items()})
    except InputError:
        return None
    return case


def _budgets(case: Case, buyers: list[str]) -> dict[str, float]:
    return {
        budget_words(buyer, pool): points
        for buyer in buyers
        for pool, points in buyers_in(case)[buyer].table.budget.items()
    }


def _bisect(
    case: Case, buyers: list[str], way: int, lead: Callable[[Case], float]
) -> tuple[Case, float] | None:
    """The scaled case whose `lead` is nearest 0. `way` is 1 to give those buyers more."""
    near = 0.0
    far = float(way * _FURTHEST)
    tried = list[tuple[Case, float]]()
    for _ in range(_STEPS - 1):
        middle = (near + far) / 2
        scaled = _scaled(case, buyers, 2**middle)
        if scaled is not None:
            tried.append((scaled, lead(scaled)))
        if scaled is not None and tried[-1][1] > 0:
            near = middle
        else:
            far = middle
    changed = [pair for pair in tried if _budgets(pair[0], buyers) != _budgets(case, buyers)]
    return min(changed, key=lambda pair: abs(pair[1]), default=None)


def _buyers_to_scale(case: Case, side: str) -> tuple[list[str], bool]:
    """The buyers whose budgets even a case, and whether they are the side's opponents."""
    buyers = [name for name in buyers_in(case) if has_fill(case, name)]
    teams = case.scenario.teams
    rivals = [name for name in buyers if teams[side_of_buyer(name)] != teams[side]]
    return rivals or buyers, bool(rivals)


def nearby_cases(case: Case, side: str) -> list[Case]:
    """The case with the budgets that would even it somewhat lower, and somewhat higher."""
    buyers, _ = _buyers_to_scale(case, side)
    return [scaled for factor in _NEARBY if (scaled := _scaled(case, buyers, factor))]


def rebalance(case: Case, estimator: ScoreEstimator, games: int) -> Rebalanced:
    """The case made about even if it is clearly lopsided, in at most `games` games.

    The opponents' budgets are scaled. If they have none to spend, the side's own and its allies'
    are.
    """
    side = estimator.side
    even = case.even

    def tally(of: Case) -> Tally:
        return estimator.tallies([(of, games // _STEPS)])[0]

    if games < _STEPS or not is_surely_lopsided(first := tally(case), even):
        return Rebalanced(case)
    before = first.mean
    buyers, rivals = _buyers_to_scale(case, side)
    ahead = 1 if before > even else -1
    way = ahead if rivals else -ahead
    found = _bisect(case, buyers, way, lambda scaled: ahead * (tally(scaled).mean - even))
    lopsided = f"The case is lopsided: the {side} scores about {before:.0%}"
    if found is None or abs(found[1]) >= abs(before - even):
        return Rebalanced(case, f"{lopsided}. No budget evens it, so a price means little here.")
    old = _budgets(case, buyers)
    new = _budgets(found[0], buyers)
    moved = [name for name in old if new[name] != old[name]]
    changes = listing([f"{name} {new[name]:g} in place of {old[name]:g}" for name in moved])
    reason = "" if rivals else ", as no opponent has a budget"
    after = even + ahead * found[1]
    done = "It is still lopsided with" if is_lopsided(after, even) else "It was first evened with"
    return Rebalanced(found[0], f"{lopsided}. {done} {changes}{reason}: about {after:.0%}.", True)
