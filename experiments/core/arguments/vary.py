"""Reads `--vary`: PATH=A,B,C for those values, and PATH=LOW..HIGH for a range."""

import dataclasses
import itertools
import math
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from experiments.core.arguments.cases import Case, CaseLike, changes_of, open_case
from simcore.core import case as files
from simcore.loading.cases import HERE
from simcore.messages.errors import InputError
from simcore.scenario.files import toml_text
from simcore.scenario.files.patches import Changes, Settings, parse_setting, split_path
from simcore.scenario.files.toml_text import inline_value

# Either {"units.gev.vp": [5, 6, 7]}, {"units.gev.vp": "4..8"} or ["units.gev.vp=4..8"].
Varied = Mapping[str, Any] | Sequence[str]

MAX_VALUES = 1000
_EVERY_WHOLE_NUMBER = 25  # a longer range takes round steps
_STEPS = 10
_NO_CHANGES = Changes()
_NUMBER = r"\s*([-+]?[0-9]{0,18}\.?[0-9]{1,18})\s*"
_RANGE = re.compile(rf"{_NUMBER}\.\.{_NUMBER}(?::{_NUMBER})?")


def tidy(number: float) -> float:
    """Without the dust of floating point, and whole if it can be."""
    number = float(f"{number:.10g}")
    return int(number) if number.is_integer() else number


def round_step(least: float) -> float:
    """The first of 1, 2, 5, 10... times a power of ten that is no smaller."""
    power = 10.0 ** math.floor(math.log10(least))
    return tidy(next(k * power for k in (1, 2, 5, 10) if k * power >= least * (1 - 1e-9)))


def shown(value: Any) -> str:
    """A value as labels and messages show it."""
    return value if isinstance(value, str) else inline_value(value)


@dataclass(frozen=True)
class Key:
    """A key of the scenario that is varied, with its values or its range."""

    path: str
    listed: Sequence[Any] = ()
    span: tuple[float, float] | None = None
    step: float | None = None

    @property
    def text(self) -> str:
        """The key and its values as `--vary` takes them."""
        if self.span is None:
            return f"{self.path}={','.join(map(inline_value, self.listed))}"
        step = f":{self.step}" if self.step else ""
        return f"{self.path}={self.span[0]}..{self.span[1]}{step}"

    def refuse(self, cause: str) -> InputError:
        """An error that blames this key's option."""
        return InputError(cause, source=f"--vary {self.path}")

    def values(self) -> list[Any]:
        """A range gives every whole number if they are few, and else about ten round steps."""
        if self.span is None:
            return list(self.listed)
        low, high = self.span
        is_short = isinstance(low + high, int) and high - low < _EVERY_WHOLE_NUMBER
        step = self.step or (1 if is_short else round_step((high - low) / _STEPS))
        if (high - low) / step >= MAX_VALUES:
            raise self.refuse(f"that is over {MAX_VALUES:,} values; take a longer step")
        inner = (tidy(low + k * step) for k in range(math.ceil((high - low) / step)))
        return [value for value in inner if value < high] + [high]


def _range(path: str, match: re.Match[str]) -> Key:
    low, high, step = (None if text is None else tidy(float(text)) for text in match.groups())
    assert low is not None
    assert high is not None
    key = Key(path, span=(low, high), step=step)
    if not low < high < math.inf:
        raise key.refuse(f"LOW..HIGH needs LOW below HIGH, not {match[0].strip()}")
    if step is not None and step <= 0:
        raise key.refuse("the step after the colon should be above 0")
    return key


def _split(path: str, text: str) -> list[Any]:
    """The values in a list. Each is TOML if it can be, and otherwise text, as with `--set`."""
    try:
        return list(toml_text.parse(f"values = [{text}]")["values"])
    except InputError:
        pass
    if re.search(r"[0-9]\s*\.\.", text) or re.fullmatch(r"\s*\.\.[0-9.\s]*|[0-9.]+-[0-9.]+", text):
        raise Key(path).refuse("write a range as LOW..HIGH, or as LOW..HIGH:STEP")
    if not all(part.strip() for part in text.split(",")):
        raise Key(path).refuse("a value between the commas is missing")
    return [parse_setting(f"{path}={part}")[1] for part in text.split(",")]


def read_key(path: str, given: Any) -> Key:
    """One key, from a list of values or from the text of a list or a range."""
    split_path(path)
    if isinstance(given, str) and (match := _RANGE.fullmatch(given)):
        return _range(path, match)
    if isinstance(given, Mapping) or not isinstance(given, Iterable):
        raise Key(path).refuse(f"should be a list of values, or 'LOW..HIGH', not {given!r}")
    if isinstance(given, str):
        given = _split(path, given)
    values = [Changes({path: v}).pairs()[0][1] for v in itertools.islice(given, MAX_VALUES + 1)]
    if not 0 < len(values) <= MAX_VALUES:
        raise Key(path).refuse(f"give 1 to {MAX_VALUES:,} values, as in {path}=4,5,6")
    if len({inline_value(value) for value in values}) < len(values):
        raise Key(path).refuse("a value is listed twice")
    return Key(path, values)


def read_keys(vary: Varied) -> list[Key]:
    """The keys of the `vary` option."""
    pairs: list[tuple[str, Any]] = []
    if isinstance(vary, Mapping):
        pairs = [(str(path), given) for path, given in vary.items()]
    else:
        for text in vary if isinstance(vary, list | tuple) else [] if vary is None else [vary]:
            path, equals, values = str(text).partition("=")
            if not equals:
                raise InputError("write PATH=A,B,C or PATH=LOW..HIGH", source=f"--vary {text}")
            pairs.append((path.strip(), values))
    if not pairs:
        raise InputError("name a key, as in sides.defender.budget.armor=8..14", source="--vary")
    return [read_key(path, given) for path, given in pairs]


def _overlap(first: list[str], second: list[str]) -> bool:
    return all(a == b for a, b in zip(first, second, strict=False))


def _owners(path: list[str]) -> list[str]:
    is_detachment = path[2:3] == ["detachments"]
    return path[1:2] + path[3:4] * is_detachment if path[:1] == ["sides"] else []


class Family:
    """A case, at any values of some keys. `last` applies after the case's own settings."""

    def __init__(
        self,
        case: CaseLike,
        settings: Settings,
        unset: Sequence[str],
        keys: list[Key],
        beside: Path = HERE,
        last: Changes = _NO_CHANGES,
    ) -> None:
        self._asked, self._beside, self.keys = (case, settings, unset), beside, keys
        own = case.set if isinstance(case, Case) else ()
        self._fixed = [path for each in (settings, own) for path, _ in changes_of(each, ()).pairs()]
        self._fixed += [path for path, _ in last.pairs()]
        self._last = last
        self.label = ""  # of the case, once it has been opened
        self._check_keys(split_path)

    def _check_keys(self, parts: Callable[[str], list[str]]) -> None:
        for number, key in enumerate(self.keys):
            if parts(key.path) in map(parts, self._fixed):
                raise key.refuse("it is also given to --set, which would have no effect")
            if any(_overlap(parts(key.path), parts(other.path)) for other in self.keys[:number]):
                raise key.refuse("it is varied twice")

    def at(self, *values: Any) -> files.Case:
        """The case at one value of each key. Its `changes` leave the varied keys out."""
        pairs = {key.path: value for key, value in zip(self.keys, values, strict=True)}
        try:
            case = open_case(
                *self._asked, self._last, Changes(pairs, option="--vary"), beside=self._beside
            )
        except InputError as error:
            where = " and ".join(f"{path}={shown(value)}" for path, value in pairs.items())
            cause = f"{error.cause} (at {where})" if where else error.cause
            raise InputError(cause, error.key, error.source) from None
        if not self.label:
            self._check_keys(case.clean_path)
        self.label = case.label
        return dataclasses.replace(case, changes=case.changes[: len(case.changes) - len(pairs)])

    def short_names(self) -> list[str]:
        """The fewest last parts of each path, two or more, that tell the keys apart.

        A side's key keeps the side's name, and a detachment's keeps its name too.
        """
        paths = [split_path(key.path) for key in self.keys]
        for length in range(2, max(map(len, paths), default=0)):
            owners = [_owners(path[:-length]) for path in paths]
            names = [".".join([*o, *p[-length:]]) for o, p in zip(owners, paths, strict=True)]
            if len(set(names)) == len(names):
                return names
        return [key.path for key in self.keys]


def evenly(low: float, high: float, points: int, whole: bool) -> list[float]:
    """So many values, evenly spaced from `low` to `high`. Whole ones that repeat are left out."""
    values = np.linspace(low, high, points)
    return sorted({tidy(round(value) if whole else value) for value in values.tolist()})
