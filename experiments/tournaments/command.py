"""`tournament`."""

import itertools
import os
from collections.abc import Mapping, Sequence
from typing import Any

from experiments.core.arguments.cases import (
    MAX_GAMES,
    CaseLike,
    open_case,
    policy_lists,
    seat_players,
    whole_number,
)
from experiments.core.commands.request import CaseStudy
from experiments.core.play.session import Scheduler
from experiments.core.results.provenance import provenance_of
from experiments.core.storage.destination import Destination
from experiments.tournaments.result import Entrants, Tournament
from policies.bundled import STYLES
from policies.catalog import find_player
from simcore.core.case import Case
from simcore.core.engine import Player
from simcore.messages.errors import InputError
from simcore.scenario.files import inputs
from simcore.scenario.files.names import matched
from simcore.scenario.files.patches import Settings

# Either {"attacker": ["tactical", "rush"]} or ["attacker=tactical", "attacker=rush"].
Lists = Mapping[str, Any] | Sequence[str]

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


def _entrants(case: Case, policy: Lists) -> dict[str, dict[str, Player]]:
    """By side, its players under labels of their own."""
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
    usual = {name: find_player(name, case.scenario.ruleset) for name in _DEFAULTS}
    return {side: own or usual for side, own in listed.items()}


@inputs.recording()
def tournament(
    case: CaseLike,
    *,
    games: int = 10_000,
    seed: int = 0,
    threads: int | None = None,
    scheduler: Scheduler = None,
    set: Settings = (),
    unset: Sequence[str] = (),
    policy: Lists = (),
    out: str | os.PathLike[str] | None = None,
    overwrite: bool = False,
    progress: bool = True,
) -> Tournament:
    """Play `games` games of each pairing of the two sides' players, all on the same seeds.

    `policy` maps a side to its list of players; by default the styles and `rush`. Allies count as
    one side. The other options are those of `run`. Bad input raises `InputError`.
    """
    session = CaseStudy(open_case(case, set, unset), seed, threads, progress, scheduler)
    teams = session.case.scenario.teams.values()
    if (count := len({*teams})) != 2:
        cause = f"a tournament is between 2 sides, and this has {count}; try audit"
        raise InputError(cause, "sides", session.case.label)
    games, entrants = whole_number("--games", games, 1, MAX_GAMES), _entrants(session.case, policy)
    rows, columns = entrants.values()
    seatings = {
        f"{a} against {b}": [
            rows[a] if team == next(iter(entrants)) else columns[b] for team in teams
        ]
        for a in rows
        for b in columns
    }
    study = Entrants(policies={side: list(players) for side, players in entrants.items()})
    with Destination(out, overwrite) as destination:
        runs = session.seatings(seatings, games)
        how = provenance_of(
            "tournament", case, games=games, seed=seed, unset=unset, set=set, policy=policy
        )
        return destination.keep(session.conclude(Tournament, runs, study, _NOTES, how))
