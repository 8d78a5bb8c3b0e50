"""`audit`."""

import dataclasses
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
from experiments.core.play.practising import reply
from experiments.core.play.session import Session, Trial
from experiments.core.play.study_practice import StudyPractice
from experiments.core.results import wording
from experiments.core.results.notes import case_notes
from experiments.tuning.evaluator import WeightSpace, tunable
from experiments.tuning.search import LEAST_GAMES, fit_weights
from policies.bundled import HEURISTIC, STYLES
from policies.catalog import find_player
from policies.learner.trained import with_training
from policies.shared.weight_files import MAX_WEIGHT, reweigh
from simcore.core.case import Case
from simcore.core.engine import Player
from simcore.messages.errors import InputError
from simcore.ogre.features import OPTIONAL_RULES

_GIVEN = "as given"
_BOARDS, _MOST_BOARDS = 6, 200
_TUNE_GAMES = 50_000


def _plays_as(player: Player, other: Player) -> bool:
    """Whether two players differ at most in name, as `tactical` and a learner with no practice."""
    return dataclasses.replace(player, name=other.name, learning=other.learning) == other


def _styles(player: Player) -> dict[str, Player]:
    """The player, and the same with its dials turned as each style turns those of `tactical`.

    A practised learner keeps its style, since its networks were fitted to the dials as they are.
    """
    if player.learned is not None:
        return {player.name: player}
    plain, styled = find_player(HEURISTIC, player.ruleset), {player.name: player}
    for style in (find_player(name, player.ruleset) for name in STYLES if name != HEURISTIC):
        turned = {
            name: min(MAX_WEIGHT, player.weights[name] / usual * style.weights[name])
            for name, usual in plain.weights.items()
            if usual and style.weights[name] != usual and player.weights.get(name)
        }
        if _plays_as(player, plain):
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
            if len(own) == 1 and player.learned is None:
                self.notes.append(
                    f"The {side}'s {player.name} has no dials, so it keeps its style."
                )
        self._add_players(UncertaintySource(source="styles"), dict(self._pairings(styles)))

    def _seating(self, seat: int, player: Player) -> list[Player]:
        return [*self.players[:seat], player, *self.players[seat + 1 :]]

    def try_other_players(self) -> None:
        """Seat `tactical` and `rush` on each side. Either counts only if it does better there."""
        others = [find_player(name, self.case.scenario.ruleset) for name in (HEURISTIC, "rush")]
        for seat, side in enumerate(self.sides):
            seatings = {
                f"{side} {other.name}": self._seating(seat, other)
                for other in others
                if not _plays_as(self.players[seat], other)
            }
            self._add_players(UncertaintySource(source=f"{side} replaced", aids=side), seatings)

    def try_replies(self, games: int | None) -> None:
        """Train a new learner in each learner's seat, against the other sides' players."""
        seats = [seat for seat, player in enumerate(self.players) if player.learned is not None]
        if games is None and len(seats) < len(self.sides):
            games = _TUNE_GAMES  # Practice cannot count another player's work.
        options = self.session.practice
        tasks = [reply(self.case, self.players, seat, options, games) for seat in seats]
        replies = self.session.practise(tasks, "Training replies (--tune-games 0 skips this)")
        for seat, trained in zip(seats, replies, strict=True):
            side = self.sides[seat]
            source = UncertaintySource(source=f"{side} reply", aids=side, is_reply=True)
            player = with_training(find_player("learner", self.case.scenario.ruleset), trained)
            self._add_players(source, {f"{side} reply": self._seating(seat, player)})
        if replies:
            counts = wording.listing([f"{each.games:,}" for each in replies])
            self.notes.append(
                f"A reply is a new learner that trained against the other side's player, for "
                f"{counts} games. A longer training may gain more."
            )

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

    def try_improving(self, games: int | None) -> None:
        """Train a reply in each practised learner's seat, and tune each other player."""
        if games == 0:
            self.notes.append("No side was tuned, and no reply was trained.")
            return
        self.try_replies(games)
        games, before = games or _TUNE_GAMES, len(self.doubts)
        for seat, player in enumerate(self.players):
            if player.learned is None:
                self.try_tuning(seat, games)
        if len(self.doubts) > before:
            self.notes.append(f"Tuning had {games:,} games a side; a longer search may gain more.")


@with_options
def audit(
    case: CaseLike,
    *,
    side: str | None = None,
    games: int = 10_000,
    tune_games: int | None = None,
    switches: bool = True,
    boards: int | None = None,
    **options: Unpack[PlayOptions],
) -> Audit:
    """Find how far the dice, the players, the rulings and the map move a side's score.

    Args:
        case: A bundled name or a file, optionally followed by `:variant+variant`; or a `Case`.
        side: Whose score to follow; the first side's by default.
        games: How many of each trial to play.
        tune_games: The games for improving each side's player; 0 leaves that out. By default a
            learner's reply trains as long as it practised, and another player tunes for 50,000.
        switches: Whether to try each rule switch the other way.
        boards: How many generated boards to try; by default 6 on a stand-in map, and else none.
    """
    with Request("audit", options) as request:
        opened = request.open_case(case)
        side, games = side_of(opened, side), whole_number("--games", games, 1, MAX_GAMES)
        if tune_games is not None and whole_number("--tune-games", tune_games, 0, MAX_GAMES):
            tune_games = whole_number("--tune-games", tune_games, LEAST_GAMES, MAX_GAMES)
        usual = _BOARDS if opened.board.file.stand_in else 0
        count = whole_number("--boards", usual if boards is None else boards, 0, _MOST_BOARDS)
        players = request.players_for(opened)
        practice = StudyPractice.for_trials(request.session, [Trial(opened, players)])
        request.claim()
        auditor = _Auditor(request.session, opened, practice.seated(players), games)
        auditor.try_styles()
        auditor.try_other_players()
        auditor.try_improving(tune_games)
        if switches:
            auditor.try_switches()
        auditor.try_boards(count)
        notes = case_notes(opened) + auditor.notes
        if any(player.learned for player in auditor.players) and (switches or count):
            notes.append("The learner practised the case as given, and no other rules or board.")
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
