"""Writes tuned weights to a file that `--policy` takes."""

import contextlib
import itertools
import os
import re
from pathlib import Path

from experiments.core.disk import files
from experiments.core.disk.files import writing
from policies.bundled import DEFAULT
from policies.catalog import Origin, find_named_in
from policies.shared.weight_files import read_weights, weights_text
from simcore.core.engine import Player
from simcore.messages.errors import InputError

_SETTINGS = re.compile(r",(?=[^,=]*=|\s*python\s*(,|$)).*")
_FILE = re.compile(r"(.*\.py)(:[^:/\\]*)?", re.IGNORECASE)


def _root(spec: str, beside: Path) -> tuple[Path | None, str]:
    """The player under any settings and weights files: its Python file, if any, and its name.

    A tuned file starts from that, so it outlives the files that it came from, and may replace one.
    """
    name = re.sub(r"(?i)(\.py:[^:/\\,]*),.*", r"\1", _SETTINGS.sub("", spec)).strip()
    if name.lower().endswith(".toml"):
        path = beside / os.path.expanduser(name)
        return _root(read_weights(path).policy, path.parent)
    if file := _FILE.fullmatch(name):
        return (beside / os.path.expanduser(file[1])).resolve(), file[2] or ""
    return None, name


def _seen_from(folder: Path, spec: str) -> str:
    """The name of the player under a spec, with any path made relative to the folder."""
    file, name = _root(spec, Path())
    if file is None:
        return name
    with contextlib.suppress(ValueError):  # on another drive
        file = Path(os.path.relpath(file, folder.resolve()))
    return file.as_posix() + name


def _policy(folder: Path, player: Player, named: bool) -> str | None:
    """The `policy` by which a file in the folder finds this player, if there is one."""
    for spec in (player.name, DEFAULT):
        try:
            policy = _seen_from(folder, spec)
            found = find_named_in(policy, Origin(player.ruleset, beside=folder))
        except InputError:
            continue
        alike = (found.decisions, found.hooks) == (player.decisions, player.hooks)
        is_same_player = alike or (named and spec == player.name)
        if is_same_player and list(found.weights) == list(player.weights):
            return policy
    return None


def _free_path(path: Path) -> Path:
    """The path, or the first numbered one like it that nothing holds."""
    numbered = (path.with_stem(f"{path.stem}-{number}") for number in itertools.count(2))
    return next(each for each in itertools.chain([path], numbered) if not os.path.lexists(each))


class WeightsPath:
    """Where tuned weights are to be saved.

    It is made before the search, so that a bad path or a player with no name costs no games.
    `named` says that the player was given by its name, and not as an object. `usable` is false if
    no file could name the player.
    """

    def __init__(self, path: Path, player: Player, named: bool, replaces: bool) -> None:
        self._path = path
        self.replaces = replaces
        if _SETTINGS.search(str(path)):
            raise InputError("--policy would read a weight in that name", source=str(path))
        with writing(path, "--save"):
            path.parent.mkdir(parents=True, exist_ok=True)
            files.check_writable(path.parent)
        self._policy = _policy(path.parent, player, named)
        self.usable = self._policy is not None

    def place(self) -> Path:
        """The path itself if it may be replaced, and else the first free one like it."""
        return self._path if self.replaces else _free_path(self._path)

    def usage(self, path: Path) -> str:
        """What `--policy` takes to play the weights, once they are there."""
        assert self._policy is not None
        file, name = _root(self._policy, path.parent)
        if file is None:
            return str(path)
        # A policy file must be named again, beside its weights.
        return f"{_seen_from(Path(), f'{file}{name}')},{path}"

    def contents(self, tuned: Player, description: str) -> bytes:
        """The file's bytes. It lists every weight, so no change of the defaults can alter it."""
        assert self._policy is not None
        return weights_text(self._policy, tuned.weights, description).encode()


def check_path(given: str | os.PathLike[str], overwrite: bool) -> Path:
    """The path that the user gave to `--save`. Raises `InputError` if it cannot be used."""
    path = Path(given).expanduser()
    with writing(path, "--save"):
        if path.suffix.lower() != ".toml" or path.is_dir():
            raise InputError(
                "it should be a file whose name ends in .toml", source=f"--save {given}"
            )
        if path.exists() and not overwrite:
            cause = "that file exists; name a new one, or add --overwrite"
            raise InputError(cause, source=f"--save {given}")
    return path
