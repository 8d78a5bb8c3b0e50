"""Packs a case and its players for a worker that has none of the user's files."""

import dataclasses
import functools
import io
import marshal
import pickle
import pkgutil
import site
import sys
import sysconfig
import threading
import zlib
from collections.abc import Mapping, Sequence
from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

import cloudpickle

from experiments.running.crews import Deal, play_chunk
from policies.bundled import bundled_player
from policies.custom import making
from policies.custom.sources import Function
from simcore.compiled.kernels import Declared
from simcore.compiled.tools import Tool
from simcore.engine import Engine, Player, engine_for
from simcore.errors import InputError
from simcore.files.case import Case
from simcore.files.maps import Map, build_map

_KEPT = 4  # engines on a worker
_OURS = ("simcore", "policies", "experiments")
_LIBRARIES = (sysconfig.get_path("stdlib"), site.getusersitepackages(), *site.getsitepackages())

_seating = threading.Lock()


class _Seat(NamedTuple):
    """A player with no addresses, which hold in one process only."""

    name: str
    base: str
    weights: Mapping[str, float]
    functions: Mapping[str, Function]
    python: bool

    @classmethod
    def of(cls, player: Player) -> "_Seat":
        base = player.base or player.name
        if isinstance(player, making.OwnPlayer):
            return cls(player.name, base, player.weights, player.functions, player.python)
        return cls(player.name, base, player.weights, {}, False)

    def player(self, ruleset: str) -> Player:
        base = bundled_player(self.base, ruleset)
        if not self.functions:
            return dataclasses.replace(base, name=self.name, weights=self.weights)
        own = making.extend(base, self.functions)
        return making.ready(
            dataclasses.replace(own, name=self.name, weights=self.weights, python=self.python)
        )


def _users_module(value: Any) -> ModuleType | None:
    """The module that is or defines a value, unless a worker can import it."""
    if not isinstance(value, ModuleType | FunctionType | type):
        return None
    name = value.__name__ if isinstance(value, ModuleType) else value.__module__
    module = sys.modules.get(name)
    file = getattr(module, "__file__", None)
    is_users = file and not file.startswith(_LIBRARIES) and name.partition(".")[0] not in _OURS
    return module if is_users else None


class _Packer(cloudpickle.Pickler):
    """A user's functions go by value, with the helpers and constants that they use."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.by_value: list[ModuleType] = []

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, Map):  # without the tables that have been worked out from it
            return build_map, (value.file, value.chart)
        if isinstance(value, CodeType):  # with its file's name, which cloudpickle would drop
            return marshal.loads, (marshal.dumps(value),)
        if isinstance(value, Declared | Tool):
            function = (value.kernel if isinstance(value, Tool) else value).function
            return pkgutil.resolve_name, (f"{function.__module__}:{function.__qualname__}",)
        module = _users_module(value)
        if module and module.__name__ not in cloudpickle.list_registry_pickle_by_value():
            cloudpickle.register_pickle_by_value(module)
            self.by_value.append(module)
        return super().reducer_override(value)


def pack(case: Case, players: Sequence[Player]) -> bytes:
    packer = _Packer(file := io.BytesIO())
    try:
        packer.dump((case, [_Seat.of(player) for player in players]))
    except (pickle.PicklingError, TypeError, ValueError) as error:
        names = " or ".join(dict.fromkeys(player.name for player in players))
        cause = f"{names} uses something that cannot be sent to a worker: {error}"
        raise InputError(cause, source="--scheduler") from None
    finally:
        for module in packer.by_value:
            cloudpickle.unregister_pickle_by_value(module)
    return zlib.compress(file.getvalue(), 1)


@functools.lru_cache(_KEPT)
def _engine_from(parcel: bytes) -> Engine:
    try:
        case, seats = pickle.loads(zlib.decompress(parcel))
    except ImportError as error:
        cause = f"a player needs a library that a worker lacks: {error}"
        raise InputError(cause, source="--scheduler") from None
    return engine_for(case, [seat.player(case.scenario.ruleset) for seat in seats])


def play(parcel: bytes, seed: int, deals: Sequence[Any]) -> tuple[Any, ...]:
    """On a worker. Only plain tuples cross, since the scheduler need not have ogresim."""
    try:
        with _seating:
            engine = _engine_from(parcel)
        return tuple(play_chunk(engine, seed, [Deal(*deal) for deal in deals]))
    except InputError as error:  # a subclass may not survive the journey
        raise InputError(str(error)) from None
