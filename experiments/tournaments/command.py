"""`tournament`."""

import itertools
from typing import Unpack

from experiments.core.arguments.cases import (
    MAX_GAMES,
    CaseLike,
    Policies,
    labelled,
    policy_lists,
    seat_players,
    whole_number,
)
from experiments.core.commands.request import PlayOptions, Request, with_options
from experiments.core.play.session import Trial
from experiments.core.play.study_practice import StudyPractice
from experiments.core.results.notes import case_notes
from experiments.tournaments.result import Tournament, TournamentRecord
from policies.bundled import STYLES, default_name
from policies.catalog import find_player
from simcore.core.case import Case
from simcore.core.engine import Player
from simcore.messages.errors import InputError
from simcore.scenario.files.names import matched

_DEFAULTS = (*STYLES, "rush")
_NOTES = [
    "The equilibrium is among these players only; a better one would move it.",
    "A mix is less sure than the value: those that score alike against the other's mix are tied.",
]


def _enter(player: Player, side: str, entered: dict[str, Player]) -> None:
    if player in entered.values():
        raise InputError("it is listed twice", source=f"--policy {side}={player.name}")
    labels = (f"{player.name} ({n})" if n > 1 else player.name for n in itertools.count(1))
    entered[next(label for label in labels if label not in entered)] = player


def _entrants(case: Case, policy: Policies, may_practise: bool) -> dict[str, dict[str, Player]]:
    """Each side's players, under labels of their own."""
    sides, teams = list(case.scenario.sides), case.scenario.teams
    listed: dict[str, dict[str, Player]] = {side: {} for side in sides if teams[side] == side}
    for side, specs in policy_lists(policy).items():
        side = matched(side, sides)
        players = [seat_players(case, {side: spec})[sides.index(side)] for spec in specs]
        if side not in listed:
            cause = f"in a tournament it has the player of its ally, {teams[side]}"
            raise InputError(cause, source=f"--policy {side}")
        for player in players:
            _enter(player, side, listed[side])
    ruleset = case.scenario.ruleset
    names = [default_name(), *_DEFAULTS] if may_practise else _DEFAULTS
    usual = {name: find_player(name, ruleset) for name in names}
    return {side: own or usual for side, own in listed.items()}


@with_options
def tournament(
    case: CaseLike, *, games: int = 10_000, **options: Unpack[PlayOptions]
) -> Tournament:
    """Play each of one side's players against each of the other's, and find the equilibrium.

    Args:
        case: A bundled name or a file, optionally followed by `:variant+variant`; or a `Case`.
        games: How many of each pairing to play. All pairings have the same seeds.
        policy: A list of players for each side; by default `learner`, the styles and `rush`.
            Allies count as one side.
    """
    with Request("tournament", options) as request:
        opened = request.open_case(case)
        teams = opened.scenario.teams.values()
        if (count := len({*teams})) != 2:
            cause = f"a tournament is between 2 sides, and this has {count}; try audit"
            raise InputError(cause, "sides", opened.label)
        games = whole_number("--games", games, 1, MAX_GAMES)
        entrants = _entrants(opened, request.policy, request.session.practice.games != 0)
        (first, rows), (_, columns) = entrants.items()
        trials = [
            Trial(
                labelled(opened, f"{a} against {b}"),
                [rows[a] if team == first else columns[b] for team in teams],
                games,
            )
            for a, b in itertools.product(rows, columns)
        ]
        practice = StudyPractice.for_trials(request.session, trials)
        request.claim()
        runs = request.session.runs(practice.seated_in(trials))
        found = TournamentRecord(
            policies={side: list(players) for side, players in entrants.items()}
        )
        asked, notes = request.provenance(case, games=games), case_notes(opened) + _NOTES
        return request.conclude(Tournament, asked, opened.label, runs, found, notes)
