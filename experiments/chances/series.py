"""Follows a series of attacks through every fall of the dice."""

from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from experiments.chances.table import FACES
from experiments.chances.victims import Victim
from experiments.chances.volleys import Volley
from simcore.state.codes import Result

# The harm to the target, then to any riders.
State = tuple[int, ...]
Spread = dict[State, Fraction]


class Reading(NamedTuple):
    """How an attack reads on the table, against one state that it may find the target in."""

    number: int
    attack: str
    against: str
    strength: float | None
    defense: int | None
    odds: str
    d_on: list[int]
    x_on: list[int]


def _fire(victims: list[Victim], spread: Spread, volley: Volley) -> Spread:
    """One die is read for every victim. Nobody fires at a target that is gone."""
    after: Spread = defaultdict(Fraction)
    for state, chance in spread.items():
        if state[0] == victims[0].limit:
            after[state] += chance
            continue
        for die in FACES:
            pairs = zip(victims, state, strict=True)
            harms = (min(v.limit, v.after(harm, volley, die)) for v, harm in pairs)
            after[tuple(harms)] += chance / len(FACES)
    return dict(sorted(after.items()))


def _readings(
    victims: list[Victim], spread: Spread, volley: Volley, number: int
) -> Iterator[Reading]:
    live = [state for state in spread if state[0] < victims[0].limit]
    for k, victim in enumerate(victims):
        harms = sorted({state[k] for state in live} - {victim.limit})
        for against, harm in {victim.facing(harm): harm for harm in harms}.items():
            results = {die: victim.result(harm, volley, die) for die in FACES}
            d_on, x_on = (
                [die for die in FACES if results[die] == result]
                for result in (Result.DISABLED, Result.DESTROYED)
            )
            figures = victim.strength(volley), victim.defense(harm), victim.odds(harm, volley)
            yield Reading(number, volley.text, against, *figures, d_on, x_on)


def follow(victims: list[Victim], volleys: list[Volley]) -> tuple[Spread, list[Reading]]:
    """The chance of each final state, and the readings of the attacks that may be made."""
    spread: Spread = {tuple(victim.start for victim in victims): Fraction(1)}
    readings: list[Reading] = []
    for number, volley in enumerate(volleys, 1):
        readings += _readings(victims, spread, volley, number)
        spread = _fire(victims, spread, volley)
    return spread, readings
