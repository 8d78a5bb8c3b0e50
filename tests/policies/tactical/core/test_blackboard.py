"""Each record of `tactical` has a room of its own on the blackboard."""

import ctypes
import importlib
import pkgutil

import policies.tactical
from policies.tactical.core.blackboard import Blackboard
from simcore.jit import Record, size_of


def test_each_room_has_one_owner_whose_record_fits():
    rooms = {name: kind for name, kind in Blackboard._fields_ if not issubclass(kind, Record)}
    found = pkgutil.walk_packages(policies.tactical.__path__, "policies.tactical.")
    modules = [importlib.import_module(module.name) for module in found]
    for name, kind in rooms.items():
        (owner,) = [module for module in modules if hasattr(module, f"_as_{name}")]
        assert size_of(getattr(owner, f"_as_{name}").layout) <= ctypes.sizeof(kind), name
