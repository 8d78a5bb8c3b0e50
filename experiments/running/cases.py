"""Turns a user's arguments into checked cases and players."""

import dataclasses
import numbers
import os
from collections.abc import Mapping, Sequence
from typing import Any

from policies.catalog import DEFAULT, find_player
from simcore.engine import Player
from simcore.errors import InputError, unknown
from simcore.files import case as files
from simcore.files.case import Settings

# Either {"attacker": "rush"} or ["attacker=rush"].
Policies = Mapping[str, str] | Sequence[str]

MAX_SEED = 2**63 - 1


@dataclasses.dataclass(frozen=True)
class Case:
    """A case with settings of its own, for comparing cases that no variant describes.

    `Case("forlorn-hope", set={"sides.attacker.force.reload-pack": 1}, label="1 pack")`
    """

    name: str | os.PathLike[str]
    _: dataclasses.KW_ONLY
    set: Settings = ()
    unset: Sequence[str] = ()
    label: str | None = None


CaseLike = Case | str | os.PathLike[str]


def _listed(options: Any) -> Any:
    """One option may be given bare."""
    return [options] if isinstance(options, str) else options


def open_case(case: CaseLike, settings: Settings, unset: Sequence[str]) -> files.Case:
    """The case's own settings apply first, then those shared by all cases."""
    spec = case if isinstance(case, Case) else Case(case)
    own = files.Changes(_listed(spec.set), _listed(spec.unset))
    loaded = files.load_case(spec.name, own, files.Changes(_listed(settings), _listed(unset)))
    label = spec.label or " ".join([loaded.label, *own.words()])
    return dataclasses.replace(loaded, label=label)


def _pairs(policies: Policies) -> list[tuple[str, str]]:
    if isinstance(policies, Mapping):
        return list(policies.items())
    for option in _listed(policies):
        if "=" not in option:
            raise InputError("write SIDE=NAME", source=f"--policy {option}")
    pairs = (option.split("=", 1) for option in _listed(policies))
    return [(side.strip(), name.strip()) for side, name in pairs]


def seat_players(case: files.Case, policies: Policies) -> list[Player]:
    """A player for each side, in the sides' order."""
    sides, chosen = [side.name for side in case.sides], dict[str, Player]()
    for side, name in _pairs(policies):
        try:
            if side not in sides:
                raise InputError(unknown("side", side, sides))
            if side in chosen:
                raise InputError("that side already has a policy")
            chosen[side] = find_player(name)
        except InputError as error:
            raise InputError(error.cause, source=f"--policy {side}={name}") from None
    return [chosen.get(side) or find_player(DEFAULT) for side in sides]


def whole_number(option: str, value: object, low: int, high: int) -> int:
    if isinstance(value, bool) or not isinstance(value, numbers.Integral):
        raise InputError(f"should be a whole number, not {value!r}", source=option)
    if not low <= int(value) <= high:
        raise InputError(f"should be from {low} to {high:,}, not {value}", source=option)
    return int(value)
