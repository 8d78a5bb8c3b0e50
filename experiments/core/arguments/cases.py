"""Turns a user's arguments into checked cases and players."""

import dataclasses
import numbers
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from experiments.core.arguments import open_budgets
from policies.bundled import default_name
from policies.catalog import PolicyLike, find_player
from simcore.core import case as files
from simcore.core.engine import Player
from simcore.loading.cases import HERE, load_case
from simcore.messages.errors import InputError, unknown
from simcore.scenario.files.names import matched, slug
from simcore.scenario.files.patches import Changes, Settings

# Either {"attacker": "rush"} or ["attacker=rush"]. A dict may also hold players themselves, and
# for a command that tries several, lists of them.
Policies = Mapping[str, PolicyLike | Sequence[PolicyLike]] | Sequence[str]

MAX_SEED = 2**63 - 1
MAX_GAMES = 2**31 - 1


@dataclasses.dataclass(frozen=True)
class Case:
    """A case with settings of its own, for comparing cases that no variant describes.

    `Case("forlorn-hope", set={"sides.attacker.force.reload-pack": 1}, label="1 pack")`

    Args:
        name: A bundled name or a file, optionally followed by `:variant+variant`.
        set: New values for keys, by path. They apply after those that the command has.
        unset: Paths of keys to delete, before `set` applies.
        label: What results call it; by default its name and its changes.
    """

    name: str | os.PathLike[str]
    _: dataclasses.KW_ONLY
    set: Settings = ()
    unset: Sequence[str] = ()
    label: str | None = None


CaseLike = Case | str | os.PathLike[str]


def _options(name: str, given: Any) -> Any:
    """A mapping, or a list of texts. One text may be given bare, and None is no option."""
    if isinstance(given, Mapping) and name != "unset":
        return given
    texts = [given] if isinstance(given, str) else [] if given is None else given
    if not isinstance(texts, list | tuple) or not all(isinstance(text, str) for text in texts):
        forms = "a list of paths" if name == "unset" else "a dict, or a list of 'KEY=VALUE'"
        raise InputError(f"should be {forms}, not {given!r}", source=name)
    return texts


def changes_of(settings: Settings, unset: Sequence[str]) -> Changes:
    """The `set` and `unset` options, checked."""
    return Changes(_options("set", settings), _options("unset", unset))


def open_case(
    case: CaseLike, settings: Settings, unset: Sequence[str], *varied: Changes, beside: Path = HERE
) -> files.Case:
    """Load a case as a user names it.

    The settings shared by all cases apply first, then the case's own, then `varied`.
    """
    spec = case if isinstance(case, Case) else Case(case)
    if not isinstance(spec.name, str | os.PathLike):
        raise InputError(f"a case is a name, a path or a Case, not a {type(spec.name).__name__}")
    own = changes_of(spec.set, spec.unset)
    loaded = load_case(spec.name, changes_of(settings, unset), own, *varied, beside=beside)
    if open_budgets.open_buyers(loaded):
        # A study buys once, and spends each budget that it varies in the same proportions.
        plain = load_case(spec.name, changes_of(settings, unset), own, beside=beside)
        loaded = open_budgets.spent(loaded, plain)
    brief = [f"{'.'.join(path.split('.')[-2:])}={value}" for path, value in own.pairs()]
    brief += [f"no {path}" for path in own.unset]
    label = " ".join([loaded.label, *brief]) if spec.label is None else str(spec.label)
    return dataclasses.replace(loaded, label=label)


def open_cases(cases: Sequence[Any], settings: Settings, unset: Sequence[str]) -> list[files.Case]:
    """Load several cases, each under a label of its own. They may also come as one list."""
    opened: dict[str, files.Case] = {}
    for given in (
        c for case in cases for c in (case if isinstance(case, list | tuple) else [case])
    ):
        case = open_case(given, settings, unset)
        label, number = case.label, 1
        while label in opened:
            number += 1
            label = f"{case.label} ({number})"
        opened[label] = dataclasses.replace(case, label=label)
    return list(opened.values())


def policy_pairs(policies: Policies) -> list[tuple[str, PolicyLike]]:
    """The `policy` option as pairs of a side and a player."""
    given = _options("policy", policies)
    if isinstance(given, Mapping):
        return [(str(side), name) for side, name in given.items()]
    for option in given:
        if "=" not in option:
            raise InputError("write SIDE=NAME", source=f"--policy {option}")
    return [(side.strip(), name.strip()) for side, name in (o.split("=", 1) for o in given)]


def policy_lists(policies: Policies) -> dict[str, list[PolicyLike]]:
    """Each side's list of players, for a command that tries several."""
    lists: dict[str, list[PolicyLike]] = {}
    for side, given in policy_pairs(policies):
        if not (own := list(given) if isinstance(given, list | tuple) else [given]):
            raise InputError("the list is empty", source=f"--policy {side}")
        lists.setdefault(slug(side), []).extend(own)
    return lists


def check_same_sides(cases: Sequence[files.Case]) -> None:
    """Refuse cases unless all have the sides of the first."""
    sides = cases[0].scenario.sides.keys()
    for case in cases:
        if case.scenario.sides.keys() != sides:
            cause = f"its sides are not those of {cases[0].label}: {', '.join(sides)}"
            raise InputError(cause, "sides", case.label)


def check_trained_for(side: str, player: Player) -> Player:
    """A player, which is refused if it has networks but none for this side."""
    if player.learned is not None and side not in player.learned.networks:
        raise InputError(f"it was trained for the sides {', '.join(player.learned.networks)}")
    return player


def seat_players(case: files.Case, policies: Policies) -> list[Player]:
    """A player for each side, in the sides' order."""
    sides, chosen = [side.name for side in case.sides], dict[str, Player]()
    ruleset = case.scenario.ruleset
    for side, name in policy_pairs(policies):
        try:
            if (side := matched(side, sides)) not in sides:
                raise InputError(unknown("side", side, sides))
            if side in chosen:
                raise InputError("that side already has a policy")
            chosen[side] = check_trained_for(side, find_player(name, ruleset))
        except InputError as error:
            is_text = isinstance(name, str | os.PathLike)
            source = f"--policy {side}={name}" if is_text else f"the policy for {side}"
            raise InputError(str(error), source=source) from error.__cause__
    return [chosen.get(side) or find_player(default_name(), ruleset) for side in sides]


def names_in(option: str, given: Any) -> list[str]:
    """The names in an option: one, several joined by commas, a list of either, or None."""
    texts = [] if given is None else given if isinstance(given, list | tuple) else [given]
    names = [name.strip() for text in texts for name in str(text).split(",")]
    if not all(names) or not all(isinstance(text, str) for text in texts):
        raise InputError(f"should be a name, or a list of names, not {given!r}", source=option)
    return list(dict.fromkeys(names))


def whole_number(option: str, value: object, low: int, high: int) -> int:
    """An option's value, checked to be a whole number from `low` to `high`."""
    if isinstance(value, bool) or not isinstance(value, numbers.Integral):
        raise InputError(f"should be a whole number, not {value!r}", source=option)
    if not low <= int(value) <= high:
        raise InputError(f"should be from {low} to {high:,}, not {value}", source=option)
    return int(value)


def side_of(case: files.Case, side: str | None, option: str = "--side") -> str:
    """The side that an option names, or the first side if it names none."""
    sides = list(case.scenario.sides)
    if side is not None and (side := matched(str(side), sides)) not in sides:
        raise InputError(unknown("side", str(side), sides), source=option)
    return sides[0] if side is None else side


def labelled(case: files.Case, label: str) -> files.Case:
    """The case under another label."""
    return dataclasses.replace(case, label=label)
