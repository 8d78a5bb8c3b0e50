"""Builds a `Player` from a user's functions and a base player."""

import dataclasses
from collections.abc import Mapping
from typing import Any

from policies.custom import sources
from policies.custom.dispatch import (
    dispatch_choice,
    dispatch_deploy,
    dispatch_order,
    dispatch_plan,
    dispatch_step_order,
)
from policies.custom.functions import address_for, weight_defaults
from policies.custom.sources import Function
from policies.custom.state import OrderKind
from policies.shared.weight_files import reweigh
from simcore.core.engine import Player
from simcore.jit.kernels import PartialKernel
from simcore.jit.user_code.errors import CodeError, SourceLine
from simcore.messages.errors import InputError, unknown
from simcore.ogre.rules.decisions import PROTOTYPES
from simcore.ogre.state.sim_state import MAX_WEIGHTS


@dataclasses.dataclass(frozen=True, kw_only=True, repr=False)
class OwnPlayer(Player):
    """A player with a user's functions.

    It has no `decisions` until `make_ready`, so its helpers may be written after it.
    """

    parent: Player
    functions: Mapping[str, Function]
    python: bool = False
    file: str | None = None  # as `/folder/FILE.py:NAME`, if it was found so
    source: str | None = None  # a hash of its code, once it is ready

    def __getstate__(self) -> dict[str, Any]:
        """The fields without the addresses in `decisions`. A command makes it ready again."""
        return vars(self) | {"decisions": {}}

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle its functions by value, since another process may not be able to import them."""
        from policies.custom import pickling

        return pickling.loads, (pickling.dumps(self),)


# Each player that this process has made ready, by its source and base, for replays of its games.
READY_PLAYERS: dict[tuple[str, str | None], OwnPlayer] = {}


def _add_weights(player: OwnPlayer, decision: str, function: Function) -> OwnPlayer:
    defaults = weight_defaults(decision, function)
    others = [weight_defaults(*item) for item in player.functions.items()]
    for name, value in defaults.items():
        if name in player.parent.weights:
            cause = f"{player.base} has a weight {name!r} already; give yours another name"
            raise CodeError(SourceLine.of(function), cause)
        if any(other.get(name, value) != value for other in others):
            raise CodeError(SourceLine.of(function), f"the weight {name!r} has two defaults")
    new = {name: value for name, value in defaults.items() if name not in player.weights}
    if len(player.weights) + len(new) > MAX_WEIGHTS:
        raise CodeError(SourceLine.of(function), f"a player has at most {MAX_WEIGHTS:,} weights")
    try:
        widened = dataclasses.replace(player, weights={**player.weights, **new})
        return reweigh(widened, new, player.name)
    except InputError as error:
        raise CodeError(
            SourceLine.of(function), f"the weight {error.key!r} {error.cause}"
        ) from None


def extend(base: Player, functions: Mapping[str, Any]) -> OwnPlayer:
    """A player that asks these functions first, and then the base."""
    if isinstance(base, OwnPlayer):
        player = dataclasses.replace(base, decisions={}, file=None, source=None)
    else:
        bundled = base.base or base.name
        learning: dict[str, Any] = {"learning": base.learning, "learned": base.learned}
        player = OwnPlayer(
            base.name,
            {},
            base.weights,
            base.hooks,
            base=bundled,
            parent=base,
            functions={},
            **learning,
        )
    for decision, function in functions.items():
        if decision not in PROTOTYPES:
            raise InputError(unknown("decision", decision, PROTOTYPES))
        if decision in player.functions:
            raise InputError(f"{base.name} has its own already; call it from yours", decision)
        player = _add_weights(player, decision, function)
        player = dataclasses.replace(player, functions={**player.functions, decision: function})
    return player


def _joined_decisions(parent: Player, own: Mapping[str, int]) -> dict[str, Any]:
    """The parent's decisions, with each of the user's `own` put in front."""
    decisions, plan = dict(parent.decisions), parent.decisions["plan"]
    dispatchers: dict[str, tuple[Any, ...]] = {
        "muster": (dispatch_order, int(OrderKind.NO_ORDERS)),
        "deploy": (dispatch_deploy,),
        "choose_entry": (dispatch_choice,),
        "move": (dispatch_step_order, plan, parent.replan or plan),
        "fire": (dispatch_step_order, plan, parent.replan or plan),
        "overrun_fire": (dispatch_order, int(OrderKind.ATTACKS)),
        "casualty": (dispatch_choice,),
    }
    for name in own.keys() & dispatchers.keys():
        dispatcher, *more = dispatchers[name]
        decisions[name] = PartialKernel(dispatcher, own[name], parent.decisions[name], *more)
    overrides = int("move" in own), int("fire" in own)
    decisions["plan"] = PartialKernel(dispatch_plan, own.get("plan", 0), plan, *overrides)
    return decisions


def code_hash(player: OwnPlayer) -> str:
    """A hash of the player's functions, with the helpers and constants that they use."""
    decisions = sorted(player.functions)
    graph = sources.call_graph(player.functions[decision] for decision in decisions)
    return sources.fingerprint(graph, decisions)


def make_ready(player: OwnPlayer) -> OwnPlayer:
    """The player with its functions checked and compiled, using their helpers as they now are."""
    sources.check(sources.call_graph(player.functions.values()), player.python)
    names = list(player.weights)
    own = {}
    for decision, function in player.functions.items():
        slots = {name: names.index(name) for name in weight_defaults(decision, function)}
        own[decision] = address_for(decision, function, slots, player.python)
    source = code_hash(player)
    READY_PLAYERS[source, player.base] = player
    return dataclasses.replace(
        player,
        decisions=_joined_decisions(player.parent, own),
        places={
            decision: SourceLine.of(function) for decision, function in player.functions.items()
        },
        source=source,
    )
