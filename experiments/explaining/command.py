"""`explain`."""

import dataclasses
import functools
from collections.abc import Sequence
from typing import Any, Unpack, cast

from experiments.core.arguments.cases import CaseLike, side_of, whole_number
from experiments.core.chances.logistic import Numbers
from experiments.core.commands.request import PlayOptions, Request, with_options
from experiments.core.play.progress import compile_notice, progress_bar
from experiments.core.play.session import Session, Trial
from experiments.core.play.study_practice import StudyPractice
from experiments.core.replays import saved
from experiments.core.replays.saved import Trust, check_needed, trusted_files
from experiments.core.results.base import Result
from experiments.core.results.provenance import provenance_after, recipe_of
from experiments.core.results.run import Run
from experiments.explaining import banning, spreads
from experiments.explanations import reading
from experiments.explanations.bands import with_proposal
from experiments.explanations.result import Explanation
from experiments.loading.stored import run_in, stored_result
from simcore.core.case import Case
from simcore.core.engine import Player, engine_for
from simcore.messages.errors import InputError

_OF_PLAY = ("seed", "set", "unset", "policy", "practice", "practice_seed")
_BANDS_FILE = "proposed-bands.toml"
_NOT_PRACTISED = "No player practised the changed cases, so all keep their old habits there."


def _options_as_stored(result: Result, run: Run, options: PlayOptions) -> PlayOptions:
    """The options with which a stored run was played, in place of any that would change it."""
    given: dict[str, Any] = dict(options)
    for name in _OF_PLAY:
        if given.get(name) not in (None, (), [], {}):
            cause = "a saved run is explained as it was played, so leave this out"
            raise InputError(cause, source=f"--{name.replace('_', '-')}")
    steps = result.manifest.steps if result.manifest else []
    practice = {name: steps[0].options.get(name) for name in _OF_PLAY[-2:] if steps}
    if not any(seat.practice for seat in run.record.policies.values()):
        practice = {"practice": 0}
    return cast(PlayOptions, given | practice | {"seed": run.seed})


def _played_afresh(
    session: Session, case: Case, players: Sequence[Player], games: int, seed: int | None = None
) -> Run:
    """A run of a changed case, for which the players that practised the first practise again."""
    novices = [
        dataclasses.replace(player, learned=None, practice=None) if player.practice else player
        for player in players
    ]
    seated = StudyPractice(session, [case], novices).seated(novices)
    return session.runs([Trial(case, seated, games, seed)])[0]


def _try_changes(
    session: Session,
    case: Case,
    players: Sequence[Player],
    run: Run,
    findings: reading.Findings,
    spread: Numbers | None,
    bans: list[banning.Ban],
) -> tuple[list[Run], list[str]]:
    """Add any new bands and bans to the findings. Returns all the runs, and their notes."""
    play = functools.partial(_played_afresh, session, players=players, games=run.count)
    runs, notes = [run], list(run.notes)
    if spread is not None:
        proposal = spreads.propose(case, run, spread, lambda c: play(c, seed=session.fresh_seed()))
        findings.bands = with_proposal(findings.bands, proposal.case, proposal.levels)
        runs.append(proposal.run)
    if bans:
        findings.bans, banned = banning.measure(bans, run, play)
        runs += banned
        notes += [f"{own.label}: {n}" for own in banned for n in own.notes if "unspent." in n]
    if runs[1:] and not any(player.practice for player in players):
        notes.append(_NOT_PRACTISED)
    return runs, notes


def _reopened(run: Run, trust: Trust) -> tuple[Case, list[Player]]:
    case, players = saved.reopen(run, trusted_files(trust))
    seats = (run.record.policies[side.name] for side in case.sides)
    pairs = zip(players, seats, strict=True)
    return case, [dataclasses.replace(player, practice=seat.practice) for player, seat in pairs]


@with_options
def explain(
    case: CaseLike | Result,
    *,
    games: int | None = None,
    side: str | None = None,
    spread: spreads.Spread | None = None,
    without: str | Sequence[str] | None = None,
    label: str | None = None,
    trust: Trust = (),
    **options: Unpack[PlayOptions],
) -> Explanation:
    """Say why a case comes out as it does, how close it is, and what to change.

    Args:
        case: A case as `run` takes one. Or a result, or the folder of one, which brings its own
            seed, settings and players.
        games: How many to read. By default up to 4,000, and fewer if they are long.
        side: Whose losses and chances to explain; by default the side with the lowest score.
        spread: The share of games that each victory level should have, as a list in their order
            or a dict by name. Bands are then proposed, and confirmed by playing again.
        without: What to ban, each in turn: "rams", "overruns", "second-move", "packs" or a unit.
            "attacker=rams" bans it for that side only.
        label: Which case of a saved result.
        trust: The policy files that a saved run may run again.
    """
    stored = stored_result(case, label)
    run = None if stored is None else run_in(stored, label)
    check_needed(trusted_files(trust), [run.record] if run else [])
    count = None if games is None else whole_number("--games", games, 1, reading.MOST_GAMES)
    if stored is not None and run is not None:
        reading.check_explainable(run, count)
        options = _options_as_stored(stored, run, options)
    with Request("explain", options) as request:
        session = request.session
        if run is None:
            assert not isinstance(case, Result)
            opened = request.open_case(case)
            players = request.players_for(opened)
            practice = StudyPractice.for_trials(session, [Trial(opened, players)])
        else:
            opened, players = _reopened(run, trust)
            practice = StudyPractice(session, [], [])
        side = None if side is None else side_of(opened, side)
        wanted = None if spread is None else spreads.read_spread(spread, opened)
        bans = banning.read_bans(without, opened)
        request.claim()

        players = practice.seated(players)
        with compile_notice(session.progress):
            engine = engine_for(opened, players)
            size = count or reading.usual_games(engine, session.seed)
            if run is None:
                (run,) = session.runs([Trial(opened, players, size)])
            else:
                run = reading.first_games(run, engine, size)
            total = reading.size_for(engine, run.count).in_all
            with progress_bar("Reading the games", total, session.progress) as advance:
                findings = reading.read_games(run, engine, side, session.threads, advance)

        runs, notes = _try_changes(session, opened, players, run, findings, wanted, bans)
        files = {} if wanted is None else {_BANDS_FILE: spreads.levels_file(findings.bands)}

        shares = None if wanted is None else ",".join(f"{100 * share:.10g}" for share in wanted)
        own = {"games": games, "side": side, "spread": shares, "without": without}
        if stored is None:
            asked = request.provenance(case, **own)
        else:
            asked = provenance_after(recipe_of(stored), "explain", **own, label=label)
        return request.conclude(Explanation, asked, run.label, runs, findings, notes, extra=files)
