"""Finds a player by its name, or in a file."""

import dataclasses
import os
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from types import FunctionType
from typing import Any

from policies.bundled import HEURISTIC, describe, players_of, presets_of
from policies.custom import files
from policies.custom.builder import OwnPlayer, extend, make_ready
from policies.learner import trained
from policies.shared.weight_files import flatten, read_weights, reweigh, weights_text
from simcore.core.engine import Player
from simcore.jit.user_code.errors import CodeError, SourceLine
from simcore.messages.errors import InputError, unknown
from simcore.ogre.rules.decisions import PROTOTYPES
from simcore.scenario.files import inputs, toml_text
from simcore.scenario.files.names import matched
from simcore.scenario.files.reading import display_name, read_bytes
from simcore.scenario.schema import BOARD_GAME

_LONGEST_CHAIN = 16  # of weights files that each start from the next
_PYTHON = "python"
_SETTING = re.compile(rf",(?=[^,=]*=|\s*{_PYTHON}\s*(?:,|$))")
_WITH_WEIGHTS = re.compile(r"(.*?\.py:[^:/\\,]*),\s*(.+\.toml)", re.IGNORECASE)
_FILE = re.compile(r"(.*\.py)(?::([^:/\\]*))?", re.IGNORECASE)

# The text of a `--policy`, a path, what `player` returns, or a function named for its decision.
PolicyLike = str | os.PathLike[str] | Player | Callable[..., Any]


@dataclasses.dataclass(frozen=True)
class Origin:
    """Where a player's name was found. A name in a file may come from a stranger."""

    ruleset: str = BOARD_GAME
    beside: Path = dataclasses.field(default_factory=Path)
    within: tuple[Path, ...] = ()  # the files that led here; none if the user gave the name
    trusted: tuple[Path, ...] = ()  # the policy files that the user has named

    def allows(self, code: Path) -> bool:
        """Whether a policy file may be run: only if the user has named it."""
        return not self.within or _real_path(code) in map(_real_path, self.trusted)


class UntrustedError(InputError):
    """A file names a policy file that the user has not."""

    def __init__(self, code: Path, name: str) -> None:
        super().__init__(f"it names the code in {code}, which runs only if you name it yourself")
        self.code, self.name = code, name

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.code, self.name)


def _real_path(path: Path) -> Path:
    return Path(os.path.realpath(path))


def _from_weights(path: Path, name: str, origin: Origin) -> Player:
    """The player that a weights file starts from, with the file's weights."""
    if _real_path(path) in origin.within:
        raise InputError("it starts from itself", "policy", display_name(path))
    if len(origin.within) > _LONGEST_CHAIN:
        raise InputError(
            f"over {_LONGEST_CHAIN} files start from each other", source=display_name(path)
        )
    file = read_weights(path)
    within = (*origin.within, _real_path(path))
    inner = dataclasses.replace(origin, beside=path.parent, within=within)
    try:
        return reweigh(_from_spec(file.policy, inner), file.weights, name)
    except CodeError:
        raise
    except UntrustedError as error:
        if origin.within:
            raise
        cure = f"read that file, and then write {error.code}:{error.name},{name}"
        raise InputError(f"{error.cause}; {cure}", "policy", display_name(path)) from None
    except InputError as error:
        raise InputError(error.cause, error.key, error.source or display_name(path)) from None


def _parse_settings(texts: list[str]) -> dict[str, float | str]:
    settings: dict[str, float | str] = {}
    for key, value in (map(str.strip, text.split("=", 1)) for text in texts):
        if key in settings:
            raise InputError("it is given twice", key)
        try:
            settings[key] = float(value)
        except ValueError:
            settings[key] = value
    return settings


def _from_object(found: Any) -> Player:
    if isinstance(found, Player):
        return found
    if not isinstance(found, FunctionType):
        raise InputError(f"should be a player or a function, not a {type(found).__name__}")
    name = found.__name__
    if name not in PROTOTYPES:
        cause = f"name it for its decision ({', '.join(PROTOTYPES)}), or use `player(move={name})`"
        raise CodeError(SourceLine.of(found), cause)
    return player(HEURISTIC, **dict[str, Any]({name: found}))


def _from_file(path: Path, name: str, spec: str) -> Player:
    found = _from_object(files.load(path, name))
    if isinstance(found, OwnPlayer):
        found = dataclasses.replace(found, file=f"{path.resolve()}:{name}")
    return reweigh(found, {}, spec)


def _no_own_players(ruleset: str) -> InputError:
    names = ", ".join(describe(ruleset))
    kinds = f"one of {names}, a weights file, or a file that `train` wrote"
    return InputError(f"under the {ruleset} rules a player is {kinds}")


def _own_with_weights(spec: str, own: str, weights: str, origin: Origin) -> Player:
    """The player of `FILE.py:NAME,WEIGHTS.toml`, whose weights were fitted to those functions."""
    found = _from_name(own, origin)
    code = inputs.policy_file(origin.beside / os.path.expanduser(own.rpartition(":")[0]))
    weighed = _from_name(weights, dataclasses.replace(origin, trusted=(*origin.trusted, code)))
    return reweigh(found, weighed.weights, spec)


def _as_saved(player: Player) -> Player:
    """A bundled player, with the weights that it had if a saved result is being played again."""

    def as_file() -> bytes:
        return weights_text(player.name, player.weights, "Its bundled weights.").encode()

    if not player.weights:
        return player
    if (saved := inputs.bundled(f"bundled-{player.name}-{player.ruleset}.toml", as_file)) is None:
        return player
    then = dict(flatten(toml_text.parse(saved.decode(errors="replace")).get("weights", {})))
    weights = reweigh(player, {key: then[key] for key in then.keys() & player.weights}, "").weights
    return dataclasses.replace(player, weights=weights)


def _from_training(path: Path, name: str, origin: Origin) -> Player:
    """`learner`, with the networks in a file that `train` wrote."""
    networks = trained.from_file(read_bytes(path, trained.MAX_FILE_BYTES))
    return trained.with_training(reweigh(_from_name("learner", origin), {}, name), networks)


def _from_name(name: str, origin: Origin) -> Player:
    players, presets = players_of(origin.ruleset), presets_of(origin.ruleset)
    if (name := matched(name, [*players, *presets])) in players:
        return _as_saved(players[name][0])
    if both := _WITH_WEIGHTS.fullmatch(name):
        return _own_with_weights(name, both[1], both[2], origin)
    if name in presets or name.lower().endswith(".toml"):
        path = presets.get(name, origin.beside / os.path.expanduser(name))
        return _from_weights(path, name, origin)
    if name.lower().endswith(trained.SUFFIX):
        return _from_training(origin.beside / os.path.expanduser(name), name, origin)
    if file := _FILE.fullmatch(name):
        if origin.ruleset != BOARD_GAME:
            raise _no_own_players(origin.ruleset)
        if "," in (file[2] or ""):
            raise InputError(f"after a comma, write WEIGHT=VALUE, WEIGHTS.toml or {_PYTHON}")
        code = inputs.policy_file(origin.beside / os.path.expanduser(file[1]))
        if not origin.allows(code):
            raise UntrustedError(code, file[2] or "")
        return _from_file(code, file[2] or "", name)
    if "," in name:
        raise InputError("after a comma, write WEIGHT=VALUE")
    raise InputError(unknown("policy", name, describe(origin.ruleset)))


def _as_python(found: Player) -> Player:
    if not isinstance(found, OwnPlayer):
        raise InputError(f"it is for your own functions, and {found.name} has none", _PYTHON)
    return dataclasses.replace(found, python=True)


def _from_spec(spec: str, origin: Origin) -> Player:
    name, *options = map(str.strip, _SETTING.split(spec))
    found = _from_name(name, origin)
    found = _as_python(found) if _PYTHON in options else found
    settings = _parse_settings([option for option in options if option != _PYTHON])
    return reweigh(found, settings, spec) if options else found


def look_up(spec: PolicyLike, ruleset: str = BOARD_GAME) -> Player:
    """The player that `find_player` gives, but with a user's functions not yet compiled."""
    if isinstance(spec, str | os.PathLike):
        return _from_spec(os.fspath(spec), Origin(ruleset))
    if (found := _from_object(spec)).ruleset != ruleset:
        if isinstance(found.learned, trained.Trained):
            found.learned.check_for(ruleset)
        raise _no_own_players(ruleset)
    return found


def find_player(spec: PolicyLike, ruleset: str = BOARD_GAME) -> Player:
    """The player that a spec names, ready to play.

    A spec is `NAME`, `WEIGHTS.toml`, `TRAINED.npz` or `FILE.py:NAME`, followed by any number of
    `,WEIGHT=VALUE`. `,python` leaves a user's functions uncompiled. A player or a function may be
    given itself.
    """
    found = look_up(spec, ruleset)
    return make_ready(found) if isinstance(found, OwnPlayer) else found


def find_named_in(spec: str, origin: Origin) -> Player:
    """The player of a spec that a file gave. Such a spec runs only code that the user trusts."""
    found = _from_spec(spec, origin)
    return make_ready(found) if isinstance(found, OwnPlayer) else found


def player(
    base: PolicyLike = HEURISTIC,
    *,
    weights: Mapping[str, Any] | None = None,
    name: str | None = None,
    python: bool = False,
    **decisions: Callable[..., Any],
) -> Player:
    """A player that is `base`, but for the weights and the decisions given.

    Args:
        base: Anything that `--policy` takes, such as `"tactical,caution=2"`, or another player.
            In a policy file, a path starts from that file's folder.
        weights: New values for the base's weights or your own, as in `{"caution": 0.5}`.
        name: What results call the player. By default it is made from the other arguments.
        python: True to run your functions as plain Python, for `print` and `breakpoint`.
        **decisions: A function for each decision to take over, as in `move=my_move`. The
            decisions are `muster`, `deploy`, `choose_entry`, `plan`, `move`, `fire`,
            `overrun_fire` and `casualty`.
    """
    if not isinstance(weights, Mapping | None):
        raise InputError(f"should be a dict, not {weights!r}", source="weights")
    if isinstance(base, str | os.PathLike):
        made = _from_spec(os.fspath(base), Origin(beside=files.current_folder()))
    else:
        made = _from_object(base)
    made = extend(made, decisions) if decisions else made
    made = _as_python(made) if python else made
    title = "+".join([made.name, *(function.__name__ for function in decisions.values())])
    title += "".join(f",{key}={value}" for key, value in flatten(weights or {}))
    return reweigh(made, weights or {}, title if name is None else str(name))
