"""Evens a lopsided case by scaling budgets, since no purchase tells in a foregone game."""

import dataclasses
from collections.abc import Callable

from experiments.buying.forces import altered
from experiments.results.wording import listing
from experiments.varying.gauge import Gauge
from simcore.errors import InputError
from simcore.files.case import Case

_STEPS = 8
_LEAST_GAMES = 200  # in a step; with fewer, the dice could make an even case look lopsided
_FURTHEST = 3  # doublings of a budget, either way


@dataclasses.dataclass(frozen=True)
class Evened:
    case: Case
    note: str = ""
    changed: bool = False


def _is_lopsided(score: float, even: float) -> bool:
    """With two sides: under 25%, or over 75%."""
    return not even / 2 <= score <= (1 + even) / 2


def _scaled(case: Case, sides: list[str], factor: float) -> Case | None:
    """Budgets stay whole numbers. None if a side could not take the field."""
    try:
        for side in sides:
            budget = case.scenario.sides[side].budget
            case = altered(case, side, budget={p: round(n * factor) for p, n in budget.items()})
    except InputError:
        return None
    return case


def _budgets(case: Case, sides: list[str]) -> dict[str, float]:
    tables = case.scenario.sides
    return {f"the {s}'s {pool}": n for s in sides for pool, n in tables[s].budget.items()}


def _bisect(
    case: Case, sides: list[str], way: int, lead: Callable[[Case], float]
) -> tuple[Case, float] | None:
    """The scaled case whose `lead` is nearest 0. `way` is 1 to give those sides more."""
    near, far, tried = 0.0, float(way * _FURTHEST), list[tuple[Case, float]]()
    for _ in range(_STEPS - 1):
        middle = (near + far) / 2
        if (scaled := _scaled(case, sides, 2**middle)) is not None:
            tried.append((scaled, lead(scaled)))
        near, far = (middle, far) if scaled and tried[-1][1] > 0 else (near, middle)
    changed = [pair for pair in tried if _budgets(pair[0], sides) != _budgets(case, sides)]
    return min(changed, key=lambda pair: abs(pair[1]), default=None)


def even_up(case: Case, gauge: Gauge, games: int) -> Evened:
    """By the opponents' budgets; if they have none to spend, by the side's own."""
    side, even = gauge.side, 1 / len(case.sides)

    def score(of: Case) -> float:
        return gauge.tallies([(of, max(_LEAST_GAMES, games // _STEPS))])[0].mean

    if not _is_lopsided(before := score(case), even):
        return Evened(case)
    buyers = [name for name, table in case.scenario.sides.items() if any(table.fill.values())]
    sides, ahead = [name for name in buyers if name != side] or [side], 1 if before > even else -1
    way = -ahead if sides == [side] else ahead
    found = _bisect(case, sides, way, lambda scaled: ahead * (score(scaled) - even))
    lopsided = f"The case is lopsided: the {side} scores about {before:.0%}"
    if found is None or abs(found[1]) >= abs(before - even):
        return Evened(case, f"{lopsided}. No budget evens it, so a price means little here.")
    old, new = _budgets(case, sides), _budgets(found[0], sides)
    moved = [name for name in old if new[name] != old[name]]
    changes = listing([f"{name} budget {new[name]:g} in place of {old[name]:g}" for name in moved])
    reason = ", as no opponent has a budget" * (sides == [side])
    after = even + ahead * found[1]
    done = "It is still lopsided with" if _is_lopsided(after, even) else "It was first evened with"
    return Evened(found[0], f"{lopsided}. {done} {changes}{reason}: about {after:.0%}.", True)
