"""Names the engine exactly, so that the games of two engines are never mixed."""

import functools
import hashlib
import platform
from importlib import metadata
from pathlib import Path

import simcore
from policies.learner import starting_network  # Importing `policies` puts its code in the hash.
from simcore.jit import build
from simcore.ogre.rules import RULES_VERSION

_TRAVELLING = ("maps", "scenarios")  # a case carries what it took from these folders


def product_version() -> str:
    """The version of the installed package."""
    try:
        return metadata.version("ogresim")
    except metadata.PackageNotFoundError:
        return "not installed"


@functools.cache
def engine_version() -> str:
    """The rules' version, and a hash of the code and tables of the rules and the players."""
    digest = hashlib.sha256(build.as_imported().encode() + starting_network.FILE.read_bytes())
    for path in sorted(Path(simcore.__path__[0]).rglob("*.toml"), key=Path.as_posix):
        if path.parent.name not in _TRAVELLING:
            digest.update(path.read_bytes().replace(b"\r", b""))
    return f"rules {RULES_VERSION}, code {digest.hexdigest()[:12]}"


@functools.cache
def installed() -> str:
    """What a worker must match: a user's functions travel to it as Python's bytecode."""
    python = ".".join(platform.python_version_tuple()[:2])
    return f"ogresim {product_version()}, {engine_version()}, Python {python}"
