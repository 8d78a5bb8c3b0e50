"""Pickles a player with a user's functions by value, for a process that cannot import them."""

import importlib.util
import io
import marshal
import pickle
import site
import sys
import sysconfig
from types import CodeType, FunctionType, ModuleType
from typing import Any

import cloudpickle

from policies.custom import sources
from policies.custom.builder import OwnPlayer
from simcore.messages.errors import InputError

_OURS = ("simcore", "policies", "experiments")
_LIBRARIES = (sysconfig.get_path("stdlib"), site.getusersitepackages(), *site.getsitepackages())


def _users_module(value: Any) -> ModuleType | None:
    """The module that is or defines a value, unless any process can import it."""
    if not isinstance(value, ModuleType | FunctionType | type):
        return None
    name = value.__name__ if isinstance(value, ModuleType) else value.__module__
    module = sys.modules.get(name)
    file = getattr(module, "__file__", None)
    is_users = file and not file.startswith(_LIBRARIES) and name.partition(".")[0] not in _OURS
    return module if is_users else None


def _unpickled_code(data: bytes, text: str) -> CodeType:
    """Code that keeps its source, so that results record the same hash of it in any process."""
    code: CodeType = marshal.loads(data)
    sources.remember_source(code, text)
    return code


class _Pickler(cloudpickle.Pickler):
    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.by_value: list[ModuleType] = []

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, OwnPlayer):  # its own `__reduce__` would call `dumps` again
            return object.__new__, (OwnPlayer,), value.__getstate__()
        if isinstance(value, CodeType):  # with its file's name, which cloudpickle would drop
            return _unpickled_code, (marshal.dumps(value), sources.source_of(value))
        module = _users_module(value)
        if module and module.__name__ not in cloudpickle.list_registry_pickle_by_value():
            cloudpickle.register_pickle_by_value(module)
            self.by_value.append(module)
        return super().reducer_override(value)


def dumps(player: OwnPlayer) -> bytes:
    """A pickle that holds the user's functions, with the helpers and constants that they use."""
    file = io.BytesIO()
    file.write(importlib.util.MAGIC_NUMBER)
    pickler = _Pickler(file)
    try:
        pickler.dump(player)
    finally:
        for module in pickler.by_value:
            cloudpickle.unregister_pickle_by_value(module)
    return file.getvalue()


def loads(data: bytes) -> Any:
    """The player in a pickle. Bytecode of another version of Python could crash this one."""
    if not data.startswith(importlib.util.MAGIC_NUMBER):
        raise InputError(
            "this player's functions were pickled by another version of Python; "
            "make the player again from its source"
        )
    return pickle.loads(data.removeprefix(importlib.util.MAGIC_NUMBER))
