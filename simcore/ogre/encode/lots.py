"""Encodes the draws of every detachment, for either rule set."""

import itertools

from simcore.ogre.state.lots import TICKETS, Draws
from simcore.scenario.case import Case


def encode_draws(draws: Draws, case: Case) -> list[int]:
    """Returns the number of each detachment's first draw."""
    kinds, firsts, number = list(case.units), [], 0
    for part in case.detachments:
        firsts.append(number)
        chances = itertools.accumulate(part.purchase.chances)
        for extras, chance in zip(part.extras, chances, strict=True):
            draws[number].tickets = round(chance * TICKETS)
            for kind, count in extras.items():
                draws[number].extras[kinds.index(kind)] = count
            number += 1
    return firsts
