"""The bundled players, by name."""

from policies.baselines.chance import RANDOM
from policies.baselines.rush import RUSH
from policies.tactical.player import TACTICAL
from simcore.engine import Player
from simcore.errors import InputError, unknown

DEFAULT = "tactical"

_PLAYERS = {
    "tactical": (TACTICAL, "Weighs threat, cover, range and its goals. The default."),
    "rush": (RUSH, "Goes straight at the goal, and fires at the best odds."),
    "random": (RANDOM, "Gives legal orders at random."),
}


def describe() -> dict[str, str]:
    """Each player's name, and how it plays."""
    return {name: description for name, (_, description) in _PLAYERS.items()}


def find_player(name: str) -> Player:
    if ".py" in name:
        raise InputError(f"policy files are not in this release; use {', '.join(_PLAYERS)}")
    if name not in _PLAYERS:
        raise InputError(unknown("policy", name, _PLAYERS))
    return _PLAYERS[name][0]
