"""Packs a case and its players for a worker that has none of the user's files."""

import dataclasses
import functools
import io
import pickle
import threading
import zlib
from collections.abc import Iterable, Sequence
from typing import Any

from experiments.core.play.executors import GameRange, play_chunk
from policies.catalog import find_player
from policies.learner.practice import Plan, Trainer
from simcore.constants.limits import MAX_SIDES
from simcore.core.case import Case
from simcore.core.engine import Engine, Player, engine_for
from simcore.messages.errors import InputError
from simcore.scenario.maps.grid_map import Map, build_map

_KEPT = 4  # engines on a worker

_matchup = threading.Lock()


class _Packer(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, Map):  # without the tables that have been worked out from it
            return build_map, (value.file, value.chart)
        return NotImplemented


def _packed(value: object, players: Iterable[Player]) -> bytes:
    try:
        _Packer(file := io.BytesIO()).dump(value)
    except (pickle.PicklingError, TypeError, ValueError) as error:
        names = " or ".join(dict.fromkeys(player.name for player in players))
        cause = f"{names} uses something that cannot be sent to a worker: {error}"
        raise InputError(cause, source="--scheduler") from None
    return zlib.compress(file.getvalue(), 1)


def _unpacked(packed: bytes) -> Any:
    try:
        return pickle.loads(zlib.decompress(packed))
    except ImportError as error:
        cause = f"a player needs a library that a worker lacks: {error}"
        raise InputError(cause, source="--scheduler") from None


def pack(case: Case, players: Sequence[Player]) -> bytes:
    """The case and its players as bytes."""
    return _packed((case, list(players)), players)


@functools.lru_cache(_KEPT)
def _engine_from(packed: bytes) -> Engine:
    case, players = _unpacked(packed)
    return engine_for(case, [find_player(player, case.scenario.ruleset) for player in players])


def play(packed: bytes, seed: int, ranges: Sequence[Any]) -> tuple[Any, ...]:
    """On a worker. Only plain tuples cross, since the scheduler need not have ogresim."""
    try:
        with _matchup:
            engine = _engine_from(packed)
        return tuple(play_chunk(engine, seed, [GameRange(*games) for games in ranges]))
    except InputError as error:  # a subclass may not survive the journey
        raise InputError(str(error)) from None


def pack_plan(plan: Plan) -> bytes:
    """A plan of practice as bytes."""
    return _packed(plan, plan.fixed.values())


@functools.lru_cache(MAX_SIDES)
def _trainer_from(packed: bytes) -> Trainer:
    plan = _unpacked(packed)
    fixed = {side: find_player(player, player.ruleset) for side, player in plan.fixed.items()}
    return Trainer(dataclasses.replace(plan, fixed=fixed))


def practise(packed: bytes, progress: bytes, updates: int) -> bytes:
    """On a worker, a pickled practice after some more updates."""
    with _matchup:
        trainer = _trainer_from(packed)
    return pickle.dumps(trainer.advance(pickle.loads(progress), updates))
