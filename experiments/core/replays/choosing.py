"""Picks one game from a table of games."""

from dataclasses import dataclass

import pandas as pd

from experiments.core.arguments.cases import MAX_GAMES, MAX_SEED, whole_number
from simcore.messages.errors import InputError, unknown
from simcore.scenario.files.names import matched

DEFAULT_GAMES = 1000


@dataclass(frozen=True)
class Choice:
    """Which game is wanted. Making one checks that its options agree."""

    game: int | None = None
    typical: bool = False
    longest: bool = False
    level: str | None = None
    games: int | None = None  # to search

    def __post_init__(self) -> None:
        given = {"--game": self.game is not None, "--level": self.level is not None}
        given |= {"--typical": self.typical, "--longest": self.longest}
        named = [option for option, is_given in given.items() if is_given]
        if named[1:]:
            raise InputError("each picks a game, so give only one", source=" and ".join(named))
        if self.games is not None and not self.searches:
            cause = "it needs --typical, --longest or --level; for one game by number, use --game"
            raise InputError(cause, source="--games")
        if self.games is not None:
            whole_number("--games", self.games, 1, MAX_GAMES)
        if self.game is not None:
            whole_number("--game", self.game, 0, MAX_SEED)

    @property
    def searches(self) -> bool:
        """Whether the game has to be picked from a table of games."""
        return self.typical or self.longest or self.level is not None


def find_level(name: str, levels: list[str]) -> str:
    """Hyphens may stand for spaces."""
    if (level := matched(str(name), levels)) in levels:
        return level
    raise InputError(unknown("level", str(name), levels), source="--level")


def _typical(games: pd.DataFrame, sides: list[str]) -> tuple[int, str]:
    """The game of the commonest level that is nearest its median length and losses, and why."""
    level = games["level"].value_counts(sort=False).idxmax()
    alike = games[games["level"] == level]
    lost = {side: alike.filter(regex=rf"^{side}\.lost\.").sum(axis=1) for side in sides}
    facts = pd.concat([alike["turns"], *lost.values()], axis=1)
    gaps = ((facts - facts.median()) / facts.std()).fillna(0)
    why = (
        f"the typical game of the first {len(games):,}: it has the commonest level "
        f"({len(alike) / len(games):.0%} of games), and is the nearest to that level's median "
        "length and losses"
    )
    return int(alike["game"].iloc[int((gaps**2).sum(axis=1).argmin())]), why


def _first_with(games: pd.DataFrame, name: str) -> tuple[int, str]:
    level = find_level(name, list(games["level"].cat.categories))
    found = games.index[games["level"] == level]
    if found.empty:
        counts = games["level"].value_counts()
        seen = ", ".join(f"{other} ({n:,})" for other, n in counts.items() if n)
        cause = f"{level!r} never came up in the first {len(games):,} games, which gave: {seen}"
        raise InputError(cause, source="--level")
    return int(found[0]), f"the first {level!r}, of {len(found):,} in {len(games):,} games"


def pick(choice: Choice, games: pd.DataFrame, sides: list[str]) -> tuple[int, str]:
    """A game's number, and why it was picked. A tie goes to the lowest number."""
    if choice.level is not None:
        return _first_with(games, choice.level)
    if choice.longest:
        return int(games["turns"].argmax()), f"the longest of the first {len(games):,} games"
    return _typical(games, sides)
