"""`audit`."""

import itertools
from collections.abc import Iterable, Iterator
from typing import Unpack

from experiments.audits.result import Audit, AuditRecord, UncertaintySource
from experiments.audits.variations import flipped, other_boards
from experiments.core.arguments.cases import (
    MAX_GAMES,
    CaseLike,
    labelled,
    side_of,
    whole_number,
)
from experiments.core.commands.request import PlayOptions, Request, with_options
from experiments.core.play.session import Session, Trial
from experiments.core.results.notes import case_notes
from experiments.tuning.evaluator import WeightSpace, tunable
from experiments.tuning.search import LEAST_GAMES, fit_weights
from policies.bundled import DEFAULT, STYLES
from policies.catalog import find_player
from policies.shared.weight_files import MAX_WEIGHT, reweigh
from simcore.core.case import Case
from simcore.core.engine import Player
from simcore.messages.errors import InputError
from simcore.ogre.features import OPTIONAL_RULES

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


class _Auditor:
    """Gathers the sources of doubt, each with the trials that try it."""

    def __init__(self, session: Session, case: Case, players: list[Player], games: int) -> None:
        self.session, self.players, self.games = session, players, games
        self.case, self.sides = case, list(case.scenario.sides)
        self.trials = [Trial(labelled(case, _GIVEN), players, games)]
        self.doubts: list[UncertaintySource] = []
        self.notes: list[str] = []

    def _add(
        self, doubt: UncertaintySource, cases: list[Case], seatings: Iterable[list[Player]]
    ) -> None:
        if cases:
            self.trials += map(Trial, cases, seatings, itertools.repeat(self.games))
            self.doubts.append(doubt.model_copy(update={"trials": [c.label for c in cases]}))

    def _add_players(self, doubt: UncertaintySource, seatings: dict[str, list[Player]]) -> None:
        self._add(doubt, [labelled(self.case, name) for name in seatings], seatings.values())

    def _pairings(self, styles: list[dict[str, Player]]) -> Iterator[tuple[str, list[Player]]]:
        """Each labelled choice of other styles. With over two sides, one changes at a time."""
        for names in itertools.product(*styles):
            changes = sum(name != p.name for name, p in zip(names, self.players, strict=True))
            if changes == 1 or changes == len(styles) == 2:
                label = ", ".join(map(" ".join, zip(self.sides, names, strict=True)))
                yield label, [own[name] for own, name in zip(styles, names, strict=True)]

    def try_styles(self) -> None:
        styles = list(map(_styles, self.players))
        for side, player, own in zip(self.sides, self.players, styles, strict=True):
            if len(own) == 1:
                self.notes.append(
                    f"The {side}'s {player.name} has no dials, so it keeps its style."
                )
        self._add_players(UncertaintySource(source="styles"), dict(self._pairings(styles)))

    def try_tuning(self, seat: int, games: int) -> None:
        side, players = self.sides[seat], list(self.players)
        if not (names := tunable(players[seat])):
            self.notes.append(
                f"The {side}'s {players[seat].name} has no weights, so it is not tuned."
            )
            return
        space = WeightSpace(players[seat], names)
        found = fit_weights(self.session, self.case, self.players, side, space, games)
        players[seat] = space.player(found.point)
        self._add_players(
            UncertaintySource(source=f"{side} tuned", aids=side), {f"{side} tuned": players}
        )

    def try_switches(self) -> None:
        rulings, options = list[Case](), list[Case]()
        for name, label, case in flipped(self.case):
            if isinstance(case, InputError):
                self.notes.append(f"{label} could not be tried: {case}.")
            else:
                (options if name in OPTIONAL_RULES else rulings).append(case)
        self._add(
            UncertaintySource(source="rulings", about="rulings"),
            rulings,
            itertools.repeat(self.players),
        )
        self._add(
            UncertaintySource(source="other rules", about=None),
            options,
            itertools.repeat(self.players),
        )

    def try_boards(self, count: int) -> None:
        cases = other_boards(self.case, count, self.session.rng)
        self._add(
            UncertaintySource(source="map", about="map"), cases, itertools.repeat(self.players)
        )
        if len(cases) < count:
            self.notes.append(f"The scenario fitted only {len(cases)} of the generated boards.")
        if cases:
            self.notes.append(
                "Generated boards keep the roads, the streams and the ground that the scenario "
                "names or paints, and move the other terrain. They show what a map can do, not "
                "what the printed one does."
            )

    def try_all_tuning(self, games: int) -> None:
        for seat in range(len(self.sides) if games else 0):
            self.try_tuning(seat, games)
        if any(doubt.aids for doubt in self.doubts):
            self.notes.append(f"Tuning had {games:,} games a side; a longer search may gain more.")
        elif not games:
            self.notes.append("No side was tuned.")


@with_options
def audit(
    case: CaseLike,
    *,
    side: str | None = None,
    games: int = 10_000,
    tune_games: int = 50_000,
    switches: bool = True,
    boards: int | None = None,
    **options: Unpack[PlayOptions],
) -> Audit:
    """Find how far the dice, the players, the rulings and the map move a side's score.

    Args:
        case: A bundled name or a file, optionally followed by `:variant+variant`; or a `Case`.
        side: Whose score to follow; the first side's by default.
        games: How many of each trial to play.
        tune_games: The games for tuning each side's player; 0 leaves tuning out.
        switches: Whether to try each rule switch the other way.
        boards: How many generated boards to try; by default 6 on a stand-in map, and else none.
    """
    with Request("audit", options) as request:
        opened = request.open_case(case)
        side, games = side_of(opened, side), whole_number("--games", games, 1, MAX_GAMES)
        if whole_number("--tune-games", tune_games, 0, MAX_GAMES):
            tune_games = whole_number("--tune-games", tune_games, LEAST_GAMES, MAX_GAMES)
        usual = _BOARDS if opened.board.file.stand_in else 0
        count = whole_number("--boards", usual if boards is None else boards, 0, _MOST_BOARDS)
        auditor = _Auditor(request.session, opened, request.players_for(opened), games)
        request.claim()
        auditor.try_styles()
        auditor.try_all_tuning(tune_games)
        if switches:
            auditor.try_switches()
        auditor.try_boards(count)
        notes = case_notes(opened) + auditor.notes
        if auditor.doubts:
            notes.append(
                "The trials roll dice too, so a move no larger than that of the dice means little."
            )
        runs, found = (
            request.session.runs(auditor.trials),
            AuditRecord(side=side, doubts=auditor.doubts),
        )
        own = {"side": side, "games": games, "tune_games": tune_games, "boards": boards}
        asked = request.provenance(case, **own, switches=None if switches else False)
        return request.conclude(Audit, asked, opened.label, runs, found, notes)
