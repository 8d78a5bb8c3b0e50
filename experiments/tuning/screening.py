"""Finds the weights that change any game, since most mean nothing to one side of one case.

A game is played twice, the second time with every untried weight changed. If its facts differ,
bisection finds a weight that made them differ. So a rare weight costs no more than a common one.
"""

import numpy as np
from numpy.typing import NDArray

from experiments.tuning.arena import Arena
from experiments.tuning.space import Point

_JITTER = 0.5  # games are tried around the centre, since a weight may matter only once others move
_JOLT = 1.0, 2.5


def _culprit(arena: Arena, game: int, facts: bytes, base: Point, jolted: Point) -> int:
    """With the first `same` changes the game is the same, and with the first `other` it is not."""
    changed = np.flatnonzero(base != jolted)
    same, other = 0, len(changed)
    while other - same > 1:
        middle, point = (same + other) // 2, base.copy()
        point[changed[:middle]] = jolted[changed[:middle]]
        if arena.facts(point, game) == facts:
            same = middle
        else:
            other = middle
    return int(changed[same])


def screen(
    arena: Arena,
    centre: Point,
    known: NDArray[np.bool_],
    trials: int,
    allowance: int,
    rng: np.random.Generator,
) -> NDArray[np.bool_]:
    """`known`, and the weights that change one of `trials` games, in `allowance` plays."""
    live, size = known.copy(), len(centre)
    last = arena.played + allowance - size.bit_length() - 2
    for _ in range(trials):
        game, base = arena.played, centre + _JITTER * rng.standard_normal(size)
        jolted = base + rng.choice([-1, 1], size) * rng.uniform(*_JOLT, size)
        facts = None
        while not live.all():
            if arena.played > last:
                return live
            facts = facts or arena.facts(base, game)
            point = np.where(live, base, jolted)
            if arena.facts(point, game) == facts:
                break
            live[_culprit(arena, game, facts, base, point)] = True
    return live
