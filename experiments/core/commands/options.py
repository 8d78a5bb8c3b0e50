"""The options that the commands which play games have in common, declared once."""

import functools
import inspect
import os
import re
import typing
from collections.abc import Callable, Sequence
from typing import Any, ParamSpec, TypedDict, TypeVar

from experiments.core.arguments.cases import Policies
from experiments.core.play.session import Scheduler
from simcore.scenario.files.patches import Settings

P = ParamSpec("P")
R = TypeVar("R")


class GameOptions(TypedDict, total=False):
    """The options that say which games to play, and where."""

    seed: int | None
    threads: int | None
    scheduler: Scheduler
    set: Settings
    unset: Sequence[str]
    policy: Policies
    progress: bool


class PlayOptions(GameOptions, total=False):
    """The options of a command that plays games and may save its result."""

    out: str | os.PathLike[str] | None
    overwrite: bool


DEFAULTS: PlayOptions = {
    "seed": None,
    "threads": None,
    "scheduler": None,
    "set": (),
    "unset": (),
    "policy": (),
    "out": None,
    "overwrite": False,
    "progress": True,
}
_MEANINGS = {
    "seed": "The same seed gives the same games. It is 0 by default.",
    "threads": "How many threads play the games; by default one for each core.",
    "scheduler": "A Dask scheduler's address, or a `Client`, whose workers then play the games.",
    "set": 'New values for keys of the scenario, by path, as in {"units.gev.vp": 5}.',
    "unset": "Paths of keys to delete from the scenario, before `set` applies.",
    "policy": 'The player of each side, as in {"defender": "rush"}.',
    "progress": "Whether to show progress on standard error.",
    "out": "A folder in which to save the result.",
    "overwrite": "Whether to replace another result in that folder.",
}


def with_options(command: Callable[P, R]) -> Callable[P, R]:
    """Spell out a command's `**options` in its signature and docstring, for `help()` and `?`.

    The docstring must end with its `Args:`. An option that it describes itself is left as it is.
    """
    signature = inspect.signature(command)
    *own, rest = signature.parameters.values()
    shared = typing.get_args(rest.annotation)[0].__annotations__
    defaults: dict[str, Any] = dict(DEFAULTS)
    spelt = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=defaults[name])
        for name in shared
    ]
    signature = signature.replace(parameters=[*own, *spelt])

    @functools.wraps(command)
    def checked(*arguments: P.args, **options: P.kwargs) -> R:
        for name in options.keys() - signature.parameters.keys():
            raise TypeError(f"{command.__name__}() got an unexpected keyword argument {name!r}")
        return command(*arguments, **options)

    lines = [inspect.getdoc(command) or ""]
    described = re.findall(r"(?m)^    (\w+):", lines[0])
    lines += [f"    {name}: {_MEANINGS[name]}" for name in shared if name not in described]
    checked.__doc__ = "\n".join(lines)
    checked.__dict__["__signature__"] = signature
    return checked
