"""`audit`."""

import itertools
import os
from collections.abc import Iterable, Iterator, Sequence

from experiments.audits.result import Audit, Doubt, Doubts
from experiments.audits.trials import flipped, other_boards
from experiments.core.arguments.cases import (
    MAX_GAMES,
    CaseLike,
    Policies,
    open_case,
    seat_players,
    whole_number,
)
from experiments.core.commands.request import CaseStudy, labelled, side_of
from experiments.core.play.session import Scheduler, Trial
from experiments.core.results.provenance import provenance_of
from experiments.core.storage.destination import Destination
from experiments.tuning.search import LEAST_GAMES
from experiments.tuning.space import Space, tunable
from policies.bundled import DEFAULT, STYLES
from policies.catalog import find_player
from policies.shared.weight_files import MAX_WEIGHT, reweigh
from simcore.core.case import Case
from simcore.core.engine import Player
from simcore.messages.errors import InputError
from simcore.ogre.features import OPTIONAL_RULES
from simcore.scenario.files import inputs
from simcore.scenario.files.patches import Settings

_GIVEN = "as given"
_BOARDS, _MOST_BOARDS = 6, 200


def _styles(player: Player) -> dict[str, Player]:
    """The player, and the same with its dials turned as each style turns those of `tactical`."""
    plain, styled = find_player(DEFAULT, player.ruleset), {player.name: player}
    for style in (find_player(name, player.ruleset) for name in STYLES if name != DEFAULT):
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
    """Gathers the sources of doubt, each with the trials that try it."""

    def __init__(self, session: CaseStudy, players: list[Player], games: int) -> None:
        self.session, self.players, self.games = session, players, games
        self.trials = [Trial(labelled(session.case, _GIVEN), players, games)]
        self.doubts: list[Doubt] = []
        self.notes: list[str] = []

    def _add(self, doubt: Doubt, cases: list[Case], seatings: Iterable[list[Player]]) -> None:
        if cases:
            self.trials += map(Trial, cases, seatings, itertools.repeat(self.games))
            self.doubts.append(doubt.model_copy(update={"trials": [c.label for c in cases]}))

    def _add_players(self, doubt: Doubt, seatings: dict[str, list[Player]]) -> None:
        self._add(
            doubt, [labelled(self.session.case, name) for name in seatings], seatings.values()
        )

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
        self._add_players(Doubt(source="styles"), dict(self._pairings(styles)))

    def try_tuning(self, seat: int, games: int) -> None:
        side, players = self.session.sides[seat], list(self.players)
        if not (names := tunable(players[seat])):
            self.notes.append(
                f"The {side}'s {players[seat].name} has no weights, so it is not tuned."
            )
            return
        space = Space(players[seat], names)
        players[seat] = space.player(self.session.search(self.players, side, space, games).point)
        self._add_players(Doubt(source=f"{side} tuned", aids=side), {f"{side} tuned": players})

    def try_switches(self) -> None:
        rulings, options = list[Case](), list[Case]()
        for name, label, case in flipped(self.session.case):
            if isinstance(case, InputError):
                self.notes.append(f"{label} could not be tried: {case}.")
            else:
                (options if name in OPTIONAL_RULES else rulings).append(case)
        self._add(Doubt(source="rulings", about="rulings"), rulings, itertools.repeat(self.players))
        self._add(Doubt(source="other rules", about=None), options, itertools.repeat(self.players))

    def try_boards(self, count: int) -> None:
        cases = other_boards(self.session.case, count, self.session.rng)
        self._add(Doubt(source="map", about="map"), cases, itertools.repeat(self.players))
        if len(cases) < count:
            self.notes.append(f"The scenario fitted only {len(cases)} of the generated boards.")
        if cases:
            self.notes.append(
                "Generated boards keep the roads, the streams and the ground that the scenario "
                "names or paints, and move the other terrain. They show what a map can do, not "
                "what the printed one does."
            )

    def try_all_tuning(self, games: int) -> None:
        for seat in range(len(self.session.sides) if games else 0):
            self.try_tuning(seat, games)
        if any(doubt.aids for doubt in self.doubts):
            self.notes.append(f"Tuning had {games:,} games a side; a longer search may gain more.")
        elif not games:
            self.notes.append("No side was tuned.")


@inputs.recording()
def audit(
    case: CaseLike,
    *,
    side: str | None = None,
    games: int = 10_000,
    tune_games: int = 50_000,
    switches: bool = True,
    boards: int | None = None,
    seed: int = 0,
    threads: int | None = None,
    scheduler: Scheduler = None,
    set: Settings = (),
    unset: Sequence[str] = (),
    policy: Policies = (),
    out: str | os.PathLike[str] | None = None,
    overwrite: bool = False,
    progress: bool = True,
) -> Audit:
    """Find how far the dice, the players, the rulings and the map move the score of `side`.

    Each trial plays `games` games. Each side's search has `tune_games`, and 0 leaves tuning out.
    `switches` flips each rule switch. `boards` is the number of generated boards: by default 6 on a
    stand-in map, and none on any other. The other options are those of `run`.
    """
    session = CaseStudy(open_case(case, set, unset), seed, threads, progress, scheduler)
    side, games = side_of(session.case, side), whole_number("--games", games, 1, MAX_GAMES)
    if whole_number("--tune-games", tune_games, 0, MAX_GAMES):
        tune_games = whole_number("--tune-games", tune_games, LEAST_GAMES, MAX_GAMES)
    usual = _BOARDS * session.case.board.file.stand_in
    count = whole_number("--boards", usual if boards is None else boards, 0, _MOST_BOARDS)
    inquiry = _Inquiry(session, seat_players(session.case, policy), games)
    with Destination(out, overwrite) as destination:
        inquiry.try_styles()
        inquiry.try_all_tuning(tune_games)
        if switches:
            inquiry.try_switches()
        inquiry.try_boards(count)
        if inquiry.doubts:
            inquiry.notes.append(
                "The trials roll dice too, so a move no larger than that of the dice means little."
            )
        runs, study = session.runs(inquiry.trials), Doubts(side=side, doubts=inquiry.doubts)
        own = {"side": side, "games": games, "tune_games": tune_games, "boards": boards}
        own |= {"switches": None if switches else False}
        how = provenance_of("audit", case, **own, seed=seed, unset=unset, set=set, policy=policy)
        return destination.keep(session.conclude(Audit, runs, study, inquiry.notes, how))
