"""`audit`."""

import itertools
import os
from collections.abc import Iterator, Sequence

from experiments.results.audit import Audit, Doubt, Doubts
from experiments.running.cases import CaseLike, Policies, open_case, seat_players, whole_number
from experiments.running.studying import MAX_GAMES, Destination, Session
from experiments.tuning.search import LEAST_GAMES
from experiments.tuning.space import Space, tunable
from policies.catalog import DEFAULT, STYLES, find_player
from policies.weighting import MAX_WEIGHT, reweigh
from simcore.engine import Player
from simcore.files.case import Settings

_GIVEN = "as given"


def _styles(player: Player) -> dict[str, Player]:
    """The player, and the same with its dials turned as each style turns those of `tactical`."""
    plain, styled = find_player(DEFAULT), {player.name: player}
    for style in (find_player(name) for name in STYLES if name != DEFAULT):
        turned = {
            name: min(MAX_WEIGHT, player.weights[name] / usual * style.weights[name])
            for name, usual in plain.weights.items()
            if usual and style.weights[name] != usual and player.weights.get(name)
        }
        if player == plain:
            styled[style.name] = style
        elif turned:
            styled[f"{player.name} made {style.name}"] = reweigh(player, turned, player.name)
    return styled


class _Inquiry:
    """Gathers the sources of doubt, each with the sets of players that try it."""

    def __init__(self, session: Session, players: list[Player]) -> None:
        self.session, self.players = session, players
        self.seatings = {_GIVEN: players}
        self.doubts: list[Doubt] = []
        self.notes: list[str] = []

    def _add(self, source: str, seatings: dict[str, list[Player]], aids: str | None = None) -> None:
        if seatings:
            self.seatings |= seatings
            self.doubts.append(Doubt(source=source, trials=list(seatings), aids=aids))

    def _pairings(self, styles: list[dict[str, Player]]) -> Iterator[tuple[str, list[Player]]]:
        """With over two sides, only one of them changes its style at a time."""
        for names in itertools.product(*styles):
            changes = sum(name != p.name for name, p in zip(names, self.players, strict=True))
            if changes == 1 or changes == len(styles) == 2:
                label = ", ".join(map(" ".join, zip(self.session.sides, names, strict=True)))
                yield label, [own[name] for own, name in zip(styles, names, strict=True)]

    def try_styles(self) -> None:
        styles = list(map(_styles, self.players))
        for side, player, own in zip(self.session.sides, self.players, styles, strict=True):
            if len(own) == 1:
                self.notes.append(
                    f"The {side}'s {player.name} has no dials, so it keeps its style."
                )
        self._add("styles", dict(self._pairings(styles)))

    def try_tuning(self, seat: int, games: int) -> None:
        side, players = self.session.sides[seat], list(self.players)
        if not (names := tunable(players[seat])):
            self.notes.append(
                f"The {side}'s {players[seat].name} has no weights, so it is not tuned."
            )
            return
        space = Space(players[seat], names)
        players[seat] = space.player(self.session.search(self.players, side, space, games).point)
        self._add(f"{side} tuned", {f"{side} tuned": players}, aids=side)


def audit(
    case: CaseLike,
    *,
    side: str | None = None,
    games: int = 10_000,
    tune_games: int = 50_000,
    seed: int = 0,
    threads: int | None = None,
    set: Settings = (),
    unset: Sequence[str] = (),
    policy: Policies = (),
    out: str | os.PathLike[str] | None = None,
    overwrite: bool = False,
    progress: bool = True,
) -> Audit:
    """Find how far the dice, the players' styles and better players move the score of `side`.

    Each set of players plays `games` games. Each side's search has `tune_games`, and 0 leaves
    tuning out. The other options are those of `run`. Bad input raises `InputError`.
    """
    session = Session(open_case(case, set, unset), seed, threads, progress)
    side = session.sides[0 if side is None else session.seat_of(side)]
    games = whole_number("--games", games, 1, MAX_GAMES)
    if whole_number("--tune-games", tune_games, 0, MAX_GAMES):
        tune_games = whole_number("--tune-games", tune_games, LEAST_GAMES, MAX_GAMES)
    inquiry = _Inquiry(session, seat_players(session.case, policy))
    destination = Destination(out, overwrite)
    inquiry.try_styles()
    for seat in range(len(session.sides) if tune_games else 0):
        inquiry.try_tuning(seat, tune_games)
    tuned = f"Tuning had {tune_games:,} games a side; a longer search may gain more."
    if any(doubt.aids for doubt in inquiry.doubts):
        inquiry.notes.append(tuned)
    elif not tune_games:
        inquiry.notes.append("No side was tuned.")
    if inquiry.doubts:
        inquiry.notes.append(
            "The trials roll dice too, so a move no larger than that of the dice means little."
        )
    runs, study = session.play(inquiry.seatings, games), Doubts(side=side, doubts=inquiry.doubts)
    return destination.keep(session.conclude(Audit, runs, study, inquiry.notes))
