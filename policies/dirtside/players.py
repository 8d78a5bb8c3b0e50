"""Dirtside's players. Its styles and its `rush` are `tactical` with some weights scaled."""

import dataclasses
import typing
from pathlib import Path

from policies.dirtside import random_player
from policies.dirtside.learner.player import LEARNING
from policies.dirtside.tactical import activation, deployment, direct_fire, values
from policies.dirtside.tactical.state import Weights
from policies.shared.weight_files import MAX_WEIGHT, read_weights
from simcore.core.engine import Player
from simcore.dirtside.rules.decisions import PROTOTYPES

WEIGHTS_FILE = Path(__file__).with_name("tactical.toml")
_SHIPPED = read_weights(WEIGHTS_FILE)
_TACTICAL = Player(
    "tactical",
    {
        "plan": values.plan,
        "deploy": deployment.deploy,
        "choose": activation.choose,
        "act": activation.act,
        "react": direct_fire.react,
    },
    {name: float(_SHIPPED.weights[name]) for name in typing.get_type_hints(Weights)},
    ruleset="dirtside",
)
_RANDOM = Player(
    "random", {name: getattr(random_player, name) for name in PROTOTYPES}, ruleset="dirtside"
)


def _scaled(name: str, **factors: float) -> Player:
    """`tactical` under another name, with some of its weights multiplied."""
    weights = {
        key: min(MAX_WEIGHT, w * factors.get(key, 1)) for key, w in _TACTICAL.weights.items()
    }
    return dataclasses.replace(_TACTICAL, name=name, weights=weights)


_NEVER = 1e6
_NO_CAUTION = dict.fromkeys(
    ("caution", "wariness", "dodge", "crowd", "standoff", "lead", "hold", "patience"), 0
)
PLAYERS = {
    "learner": (
        dataclasses.replace(_TACTICAL, name="learner", learning=LEARNING),
        "`tactical`, corrected by practice of the case. The default.",
    ),
    "tactical": (_TACTICAL, _SHIPPED.description),
    "aggressive": (
        _scaled("aggressive", caution=0.5, wariness=0.5, close=2),
        "`tactical`, fearing fire less.",
    ),
    "cautious": (
        _scaled("cautious", caution=2, wariness=2, close=0.5),
        "`tactical`, fearing fire more.",
    ),
    "rush": (
        _scaled("rush", **_NO_CAUTION, leash=_NEVER, react=_NEVER, ambush=_NEVER),
        "Goes straight at the goal, ignores markers, and fires only in its activation.",
    ),
    "random": (_RANDOM, "Gives legal orders at random."),
}
