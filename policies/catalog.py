"""Finds a player by its name, or in a file."""

import re
from pathlib import Path

from policies.baselines.chance import RANDOM
from policies.baselines.rush import RUSH
from policies.tactical.player import TACTICAL
from policies.weighting import read_weights, reweigh
from simcore.engine import Player
from simcore.errors import InputError, unknown
from simcore.files.reading import shown

DEFAULT = "tactical"
STYLES = ("tactical", "aggressive", "cautious")

_PRESETS = {name: Path(__file__).with_name("styles") / f"{name}.toml" for name in STYLES[1:]}
_PLAYERS = {
    "tactical": (TACTICAL, "Weighs threat, cover, range and its goals. The default."),
    "rush": (RUSH, "Goes straight at the goal, and fires at the best odds."),
    "random": (RANDOM, "Gives legal orders at random."),
}
_SETTING = re.compile(r",(?=[^,=]*=)")


def describe() -> dict[str, str]:
    """Each player's name, and how it plays."""
    words = {name: description for name, (_, description) in _PLAYERS.items()}
    styles = {name: read_weights(path).description for name, path in _PRESETS.items()}
    return {DEFAULT: words[DEFAULT], **styles, **words}


def _from_weights(path: Path, name: str, within: tuple[Path, ...]) -> Player:
    if path.resolve() in within:
        raise InputError("it starts from itself", "policy", shown(path))
    file = read_weights(path)
    try:
        base = _find(file.policy, path.parent, (*within, path.resolve()))
        return reweigh(base, file.weights, name)
    except InputError as error:
        raise InputError(error.cause, error.key, error.source or shown(path)) from None


def _settings(texts: list[str]) -> dict[str, float | str]:
    settings: dict[str, float | str] = {}
    for key, value in (map(str.strip, text.split("=", 1)) for text in texts):
        if key in settings:
            raise InputError("it is given twice", key)
        try:
            settings[key] = float(value)
        except ValueError:
            settings[key] = value
    return settings


def _find(spec: str, beside: Path, within: tuple[Path, ...]) -> Player:
    name, *settings = map(str.strip, _SETTING.split(spec))
    if name in _PLAYERS:
        player = _PLAYERS[name][0]
    elif name in _PRESETS or name.lower().endswith(".toml"):
        player = _from_weights(_PRESETS.get(name, beside / name), name, within)
    elif ".py" in name:
        raise InputError(f"policy files are not in this release; use {', '.join(_PLAYERS)}")
    else:
        raise InputError(unknown("policy", name, describe()))
    return reweigh(player, _settings(settings), spec) if settings else player


def find_player(spec: str) -> Player:
    """`NAME` or `WEIGHTS.toml`, followed by any number of `,WEIGHT=VALUE`."""
    return _find(spec, Path(), ())
