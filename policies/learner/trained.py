"""The networks that practice gives, and their file of plain arrays, which can run no code."""

import dataclasses
import functools
import hashlib
import io
import math
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from policies.learner.network import PARAMETERS, as_networks
from policies.learner.planning import without_doctrines
from simcore.constants.limits import MAX_SIDES
from simcore.core.engine import Learned, Player
from simcore.messages.errors import InputError
from simcore.scenario.schema import BOARD_GAME

FORMAT = 2
_FIRST_FORMAT = 1  # It is always of the board game, and its networks know no doctrines.
SUFFIX = ".npz"
PRACTICES = 4  # They are independent, so that their spread shows how much is owed to chance.
MOST_PRACTICES = 16
CURVE_POINTS = 40
MAX_FILE_BYTES = 4 << 20
# The weight that is added to the prior after no practice, and the games in which that falls by e.
_EXTRA_PRIOR, _FEW_GAMES = 4.0, 1500


@dataclass(frozen=True, eq=False)
class Trained(Learned):
    """Each side's networks from all the practices of a plan, and how those went.

    `curves` is by practice and by point, evenly through its games. A point has the games so far,
    and then each side's score in self-play since the point before.
    """

    games: int  # of all the practices together
    curves: NDArray[np.float64]
    ruleset: str

    @functools.cached_property
    def digest(self) -> str:
        """A hash of the networks."""
        digest = hashlib.sha256()
        for side, networks in self.networks.items():
            digest.update(side.encode() + b"\0" + networks.tobytes())
        return digest.hexdigest()[:16]

    @property
    def prior_weight(self) -> float:
        """After few games a network mostly explores, so `tactical` keeps more of the say."""
        return 1 + round(_EXTRA_PRIOR * math.exp(-self.games / self.practices / _FEW_GAMES), 2)

    @functools.cached_property
    def file(self) -> bytes:
        """The bytes of its file."""
        np.savez_compressed(
            file := io.BytesIO(),
            format=FORMAT,
            ruleset=self.ruleset,
            sides=list(self.networks),
            networks=np.array(list(self.networks.values()), np.float16),
            games=self.games,
            curves=self.curves,
        )
        return file.getvalue()

    def check_for(self, ruleset: str) -> None:
        """Refuse to play under another rule set, where the inputs mean other things."""
        if ruleset != self.ruleset:
            raise InputError(
                f"it was trained under the {self.ruleset} rules, "
                f"and this case is played under the {ruleset} rules"
            )

    def __reduce__(self) -> tuple[Any, ...]:
        return from_file, (self.file,)


def trained_from(
    sides: Sequence[str],
    networks: NDArray[np.floating],
    games: int,
    curves: NDArray[np.float64],
    ruleset: str = BOARD_GAME,
) -> Trained:
    """Networks by side and practice, rounded to the 16 bits that their file keeps."""
    rounded = networks.astype(np.float16)
    by_side = {side: as_networks(own) for side, own in zip(sides, rounded, strict=True)}
    return Trained(by_side, games, curves, ruleset)


def joined(parts: Sequence[Trained]) -> Trained:
    """The practices of several results of one plan, as one."""
    if len(parts) == 1:
        return parts[0]
    networks = np.concatenate([list(part.networks.values()) for part in parts], axis=1)
    curves = np.concatenate([part.curves for part in parts])
    games = sum(part.games for part in parts)
    return trained_from(list(parts[0].networks), networks, games, curves, parts[0].ruleset)


def _parse(data: bytes) -> Trained:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_FILE_BYTES:
            raise ValueError("it is too large")
    with np.load(io.BytesIO(data), allow_pickle=False) as file:
        if (version := int(file["format"])) not in (_FIRST_FORMAT, FORMAT):
            raise InputError(f"it has format {version}, and this release reads {FORMAT}; upgrade")
        ruleset = BOARD_GAME if version == _FIRST_FORMAT else str(file["ruleset"])
        sides = [str(side) for side in file["sides"]]
        networks, curves = file["networks"], file["curves"].astype(np.float64)
        if not 2 <= len(set(sides)) == len(sides) <= MAX_SIDES:
            raise ValueError("it does not name two to four sides")
        shapes = [(len(sides), count + 1, PARAMETERS) for count in range(MOST_PRACTICES)]
        if networks.shape not in shapes or networks.dtype != np.float16:
            raise ValueError("its networks have the wrong shape")
        if not np.isfinite(networks).all():
            raise ValueError("its networks are not all numbers")
        if (games := int(file["games"])) < 0:
            raise ValueError("its count of games is negative")
        if version == _FIRST_FORMAT:
            networks = np.array([without_doctrines(own) for own in networks])
        return trained_from(sides, networks, games, curves, ruleset)


def from_file(data: bytes) -> Trained:
    """The networks in a file's bytes."""
    try:
        return _parse(data)
    except InputError:
        raise
    except Exception as error:  # a damaged archive can raise nearly any kind
        raise InputError(f"it is not a file that `ogresim train` wrote ({error})") from None


def with_training(player: Player, trained: Trained) -> Player:
    """A learning player, with what it has learned under its own rule set."""
    trained.check_for(player.ruleset)
    return dataclasses.replace(player, learned=trained)
