"""The players, and the toolkit for writing one.

Only the names in `__all__` are kept stable between releases.
"""

import importlib
from typing import TYPE_CHECKING, Any

from policies.custom import TOOLKIT
from simcore.jit import build

build.trust(__name__)

if TYPE_CHECKING:
    from policies.bundled import DEFAULT, describe
    from policies.catalog import player
    from policies.custom.dispatch import INHERIT
    from policies.custom.orders import movers, odds, order_attack, order_move, reachable
    from policies.custom.queries import (
        chance,
        counters,
        distance,
        enemies,
        enemy_distance,
        goal_distance,
        hex_at,
    )
    from simcore.constants.limits import NOBODY, NOWHERE
    from simcore.ogre.state.codes import Category, Step, Weapon

__all__ = [
    "DEFAULT",
    "INHERIT",
    "NOBODY",
    "NOWHERE",
    "Category",
    "Step",
    "Weapon",
    "chance",
    "counters",
    "describe",
    "distance",
    "enemies",
    "enemy_distance",
    "goal_distance",
    "hex_at",
    "movers",
    "odds",
    "order_attack",
    "order_move",
    "player",
    "reachable",
]

# The module of each public name, which is imported when the name is first used.
_HOMES = {
    "policies.bundled": ["DEFAULT", "describe"],
    "policies.catalog": ["player"],
    **TOOLKIT,
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        for home, names in _HOMES.items():
            if name in names:
                return getattr(importlib.import_module(home), name)
        raise AttributeError(f"module 'policies' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
