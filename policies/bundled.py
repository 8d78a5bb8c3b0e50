"""The players that come with the product, by rule set."""

import importlib
from pathlib import Path

from policies.baselines.random_player import RANDOM
from policies.baselines.rush import RUSH
from policies.learner.player import LEARNER
from policies.lookahead.search import LOOKAHEAD
from policies.shared.weight_files import read_weights
from policies.tactical.player import TACTICAL
from simcore.core.engine import Player
from simcore.messages.errors import InputError, unknown
from simcore.scenario.schema import BOARD_GAME

DEFAULT = "learner"
HEURISTIC = "tactical"  # Every rule set has one, which the styles and users' players build on.
STYLES = ("tactical", "aggressive", "cautious")

# These differ from `tactical` only where there are factories.
_WAR_STYLES = ("early-attack", "economy")
_PRESETS = {
    name: Path(__file__).with_name("styles") / f"{name}.toml"
    for name in (*STYLES[1:], *_WAR_STYLES)
}
_PLAYERS = {
    "learner": (LEARNER, "`tactical`, corrected by practice of the case. The default."),
    "tactical": (TACTICAL, "Weighs threat, cover, range and its goals."),
    "lookahead": (LOOKAHEAD, "`learner`, trying plans by rollouts. Stronger, and far slower."),
    "rush": (RUSH, "Goes straight at the goal, and fires at the best odds."),
    "random": (RANDOM, "Gives legal orders at random."),
}
# The module of each other rule set's players, which is imported when it is first asked for.
_OTHER_PLAYERS = {"dirtside": "policies.dirtside.players"}


def players_of(ruleset: str) -> dict[str, tuple[Player, str]]:
    """A rule set's players by name, each with a line that says how it plays."""
    if ruleset == BOARD_GAME:
        return _PLAYERS
    if ruleset not in _OTHER_PLAYERS:
        raise InputError(unknown("rule set", ruleset, [BOARD_GAME, *_OTHER_PLAYERS]))
    return dict(importlib.import_module(_OTHER_PLAYERS[ruleset]).PLAYERS)


def default_name() -> str:
    """The name of the player that a side has unless it is given another."""
    return DEFAULT


def learner_of(ruleset: str) -> Player:
    """A rule set's `learner`, before any practice."""
    return players_of(ruleset)["learner"][0]


def presets_of(ruleset: str) -> dict[str, Path]:
    """A rule set's styles that are weights files, by name."""
    return _PRESETS if ruleset == BOARD_GAME else {}


def describe(ruleset: str = BOARD_GAME) -> dict[str, str]:
    """Each bundled player's name, with a line that says how it plays.

    Args:
        ruleset: Whose players to list: `"ogre"` for the board game, or `"dirtside"`.
    """
    words = {name: description for name, (_, description) in players_of(ruleset).items()}
    styles = {name: read_weights(path).description for name, path in presets_of(ruleset).items()}
    return {name: words[name] for name in (DEFAULT, HEURISTIC)} | styles | words


def bundled_player(name: str, ruleset: str) -> Player:
    """The bundled player of a name. No file is read, so the name may come from anywhere."""
    if name not in (players := players_of(ruleset)):
        raise InputError(unknown("policy", name, players))
    return players[name][0]
