"""Changes to a scenario that come from outside its file."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from simcore.messages import shell
from simcore.messages.errors import InputError
from simcore.scenario.patches import parse_setting, typed

# Either {"units.gev.move": 3} or ["units.gev.move=3"].
Settings = Mapping[str, Any] | Sequence[str]


@dataclass(frozen=True)
class Changes:
    """What `--unset` deletes, and what `--set` then writes."""

    settings: Settings = ()
    unset: Sequence[str] = ()
    option: str = "--set"  # what an error blames for the settings

    def pairs(self) -> list[tuple[str, Any]]:
        if isinstance(self.settings, Mapping):
            return [(str(path), _plain(value)) for path, value in self.settings.items()]
        pairs = [parse_setting(setting) for setting in self.settings]
        last = dict(pairs)
        for path, value in pairs:
            if repr(last[path]) != repr(value):
                raise InputError("it is set twice, to different values", source=f"--set {path}")
        return pairs

    def words(self) -> list[str]:
        """As command-line options."""
        given = self.settings
        if isinstance(given, Mapping):
            given = [f"{path}={typed(value)}" for path, value in self.pairs()]
        unset = [f"--unset {shell.quote(path)}" for path in self.unset]
        return unset + [f"--set {shell.quote(setting)}" for setting in given]


def _plain(value: Any) -> Any:
    """What Python code passes, as TOML would hold it. 3.0 from a numpy range is a count too."""
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    value = value.item() if isinstance(value, np.generic) else value
    return int(value) if isinstance(value, float) and value.is_integer() else value
