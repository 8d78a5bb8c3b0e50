"""Finds the add-ons, and joins those in play to a frame."""

import importlib
import pkgutil
from collections.abc import Collection, Iterable

from simcore.jit import link
from simcore.ogre import addons
from simcore.ogre.addons.declaring import Rule
from simcore.ogre.addons.veil import veil
from simcore.ogre.rules.joins import call_join
from simcore.ogre.state.joins import ADD_ONS, Joins, Point


def _find_rules() -> dict[int, Rule]:
    names = [f"{addons.__name__}.{module.name}" for module in pkgutil.iter_modules(addons.__path__)]
    values = (value for name in names for value in vars(importlib.import_module(name)).values())
    found = list(dict.fromkeys(value for value in values if isinstance(value, Rule)))
    coded: dict[int, Rule] = {rule.code: rule for rule in found if rule.code is not None}
    return coded | dict(enumerate((rule for rule in found if rule.code is None), ADD_ONS))


RULES = _find_rules()  # by number, which is the order in which they act


def connect(joins: Joins, add_ons: Iterable[int]) -> None:
    """Compile or load these add-ons, and write their addresses into a new frame."""
    for rule in map(RULES.__getitem__, sorted(add_ons)):
        for point, joiner in rule.at.items():
            junction = joins.points[point]
            junction.addresses[junction.count] = link(call_join, joiner)
            junction.count += 1
        for verb, joiner in rule.verbs.items():
            joins.verbs[verb] = link(call_join, joiner)


def veil_for(add_ons: Collection[int]) -> int:
    """The address for `SimState.veil`."""
    hides = any(Point.VEIL in RULES[add_on].at for add_on in add_ons)
    return link(call_join, veil) if hides else 0
