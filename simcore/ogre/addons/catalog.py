"""Finds the add-ons, and joins those in play to a sim."""

import importlib
import pkgutil
from collections.abc import Collection, Iterable

from simcore.jit import link
from simcore.ogre import addons
from simcore.ogre.addons.rule import Rule
from simcore.ogre.rules.hooks import call_hook, fill_observation
from simcore.ogre.state.hooks import ADD_ONS, Hook, Hooks


def _find_rules() -> dict[int, Rule]:
    names = [f"{addons.__name__}.{module.name}" for module in pkgutil.iter_modules(addons.__path__)]
    values = (value for name in names for value in vars(importlib.import_module(name)).values())
    found = list(dict.fromkeys(value for value in values if isinstance(value, Rule)))
    coded: dict[int, Rule] = {rule.code: rule for rule in found if rule.code is not None}
    return coded | dict(enumerate((rule for rule in found if rule.code is None), ADD_ONS))


RULES = _find_rules()  # by number, which is the order in which they act


def install_hooks(joins: Hooks, add_ons: Iterable[int]) -> None:
    """Compile or load these add-ons, and write their addresses into a new frame."""
    for rule in map(RULES.__getitem__, sorted(add_ons)):
        for point, joiner in rule.at.items():
            junction = joins.at[point]
            junction.addresses[junction.count] = link(call_hook, joiner)
            junction.count += 1
        for verb, joiner in rule.verbs.items():
            joins.verbs[verb] = link(call_hook, joiner)


def observer_address(add_ons: Collection[int]) -> int:
    """The address for `SimState.veil`."""
    hides = any(Hook.OBSERVE in RULES[add_on].at for add_on in add_ons)
    return link(call_hook, fill_observation) if hides else 0
