"""`balance`."""

import dataclasses
import math
import numbers
from collections.abc import Callable
from typing import Unpack

from experiments.balancing.result import Balance, BalanceRecord
from experiments.core.arguments.cases import CaseLike, labelled, side_of
from experiments.core.arguments.precision import Size, size_of
from experiments.core.arguments.purchases import Purse, all_bought, budget_words, moving_purses
from experiments.core.arguments.vary import Family, Key, Varied, evenly, read_keys, round_step, tidy
from experiments.core.commands.request import PlayOptions, Request, with_options
from experiments.core.play.session import Trial
from experiments.core.play.study_practice import StudyPractice
from experiments.core.results.notes import merged, untallied
from experiments.core.statistics.practices import Width
from experiments.curves.crossings import crossings, widest
from experiments.curves.curve import Curve
from experiments.curves.objective import ScoreEstimator
from experiments.curves.root_finding import LEAST_GAMES, USUAL_GAMES
from simcore.core.case import Case
from simcore.messages.errors import InputError

_STEP = 0.5  # a light tank is half an armor unit, and prices go by halves
_FEWEST_STEPS = 4  # in a range
_MOST_STRIDES = 100


def is_whole(family: Family, low: float, high: float) -> bool:
    """Whether the key refuses fractions, as a count or a building's SP does."""
    if not isinstance(low + high, int):
        return False
    try:
        family.at(low + _STEP)
    except InputError:
        return True
    return False


def _walk(family: Family, start: float, step: float, go_on: Callable[[Case], bool]) -> float:
    """The last value, in steps from `start`, before `go_on` fails or the range ends."""
    (low, high), value = family.keys[0].span or (start, start), start
    for _ in range(_MOST_STRIDES):
        if not (low <= (after := tidy(value + step)) <= high and go_on(family.at(after))):
            break
        value = after
    return value


def nearest_legal(family: Family, value: float, whole: bool) -> list[float]:
    """The round values on either side. For a budget, the least that buy the two nearest forces."""
    low, high = family.keys[0].span or (value, value)
    step = 1 if whole else min(_STEP, round_step((high - low) / _FEWEST_STEPS))
    below = max(low, tidy(math.floor(value / step + 1e-9) * step))
    if family.at(below).clean_path(family.keys[0].path)[-2:-1] == ["budget"]:
        force = all_bought(family.at(below))
        below, last = (
            _walk(family, below, way, lambda case: all_bought(case) == force)
            for way in (-step, step)
        )
        return sorted({below, min(high, tidy(last + step))})
    return sorted({below, min(high, tidy(below + step))})


_SCAN_POINTS = 11
_FOR_LEGAL = 0.2  # of the games, up to the usual number


def _range_of(vary: Varied) -> Key:
    """A pair or a `range` in Python gives its two ends."""
    key, *others = read_keys(vary)
    if others:
        raise others[0].refuse("balance varies one key; use sweep for several")
    ends = key.span or key.listed
    is_range = key.span or not isinstance(vary, str | list | tuple)
    if not is_range or key.step or len(ends) < 2 or any(type(n) not in (int, float) for n in ends):
        raise key.refuse("give the range to look in as LOW..HIGH, with no step")
    return Key(key.path, span=(min(ends), max(ends)))


def _target(target: float | None, even: float) -> float:
    if target is None:
        return even
    if not isinstance(target, numbers.Real) or not 0 < target < 1:
        cause = f"should be a score above 0 and below 1, as in 0.6, not {target!r}"
        raise InputError(cause, source="--target")
    return float(target)


def _legal_values(family: Family, curve: Curve) -> list[list[float]]:
    """The legal values around each clear crossing; with none, where the score comes nearest."""
    found = crossings(curve)
    values = [crossing.value for crossing in found if crossing.way]
    values = values or [crossing.value for crossing in found] or [curve.nearest()]
    return [nearest_legal(family, value, curve.whole) for value in values]


def _smoothing(purses: list[Purse]) -> list[str]:
    budgets = " and ".join(budget_words(*purse) for purse in purses)
    note = (
        f"While searching, what was left of {budgets} bought one more unit with a chance of "
        "leftover / price. The legal forces have no such help."
    )
    return [note] if purses else []


@with_options
def balance(
    case: CaseLike,
    *,
    vary: Varied,
    side: str | None = None,
    target: float | None = None,
    games: int | None = None,
    precision: float | None = None,
    **options: Unpack[PlayOptions],
) -> Balance:
    """Find each value of one key at which a side's score is even, or meets a target.

    Args:
        case: A bundled name or a file, optionally followed by `:variant+variant`; or a `Case`.
        vary: The key and its range, as {path: "8..14"} or {path: (8, 14)}.
        side: Whose score to balance; the first side's by default.
        target: The score to look for, as in 0.6; an even one by default.
        games: How many to play in all; 60,000 by default. With `precision`, the most.
        precision: Play until the value's interval is this narrow, in the key's own units.
    """
    with Request("balance", options) as request:
        key, session = _range_of(vary), request.session
        family = Family(case, request.set, request.unset, [key])
        assert key.span is not None
        lowest, _ = (family.at(value) for value in key.span)
        side, players = side_of(lowest, side), request.players_for(lowest)
        empty = Curve(_target(target, lowest.even), whole=is_whole(family, *key.span))
        grid = evenly(*key.span, _SCAN_POINTS, empty.whole)
        scanned = [family.at(value) for value in grid]
        purses = moving_purses(scanned)
        size = size_of(games, precision, USUAL_GAMES, LEAST_GAMES, math.inf)
        kept = int(_FOR_LEGAL * min(size.games, USUAL_GAMES))
        practice = StudyPractice.for_trials(session, [Trial(each, players) for each in scanned])
        request.claim()

        def trace() -> tuple[Curve, list[Width]]:
            curve = dataclasses.replace(empty, points={})
            estimator = ScoreEstimator(session, practice.seated(players), side, purses)
            with session.working(f"Balancing {family.label}", size.games - kept):
                estimator.trace(curve, family.at, grid, Size(size.games - kept, size.precision))
            return curve, [widest(curve)]

        curve, missed = practice.to_precision(size, trace)
        legal = _legal_values(family, curve)
        values, name = sorted({v for own in legal for v in own}), family.short_names()[0]
        cases = [labelled(family.at(value), f"{name}={value}") for value in values]
        trials = [Trial(each, players, max(1, kept // len(cases))) for each in cases]
        runs = session.runs(practice.seated_in(trials))
        found = {"curve": curve, "values": values, "legal": legal, "crossings": crossings(curve)}
        finding = BalanceRecord.model_validate({"side": side, "path": key.path, **found})
        asked = request.provenance(case, vary=key.text, side=side, target=target, **size.options())
        notes = merged({run.label: untallied(run.notes) for run in runs})
        notes += _smoothing(purses) + missed
        return request.conclude(Balance, asked, family.label, runs, finding, notes, session.played)
