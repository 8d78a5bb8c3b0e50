"""The details of a report that only playing games again can give: heat maps and replays.

A saved result keeps them, since a later engine may not play its games the same way.
"""

import contextlib
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from experiments.core.chances.learning import LEAST_GAMES, QUICK, ChanceSource
from experiments.core.disk.files import REPLAYS
from experiments.core.play.progress import Advance
from experiments.core.replays import choosing, saved
from experiments.core.replays.choosing import Choice
from experiments.core.replays.replay import tell
from experiments.core.results.base import Result
from experiments.core.results.manifest import SavedReplay, Traffic
from experiments.core.results.run import Run
from simcore.core.case import Case
from simcore.core.engine import Engine, engine_for
from simcore.core.log.narration import Roster
from simcore.messages.errors import InputError


def count_traffic(run: Run, engine: Engine, games: int, advance: Advance | None = None) -> Traffic:
    """Count where units went and died in a run's first games, by playing them again.

    Raises `InputError` if they no longer come out as stored.
    """
    case, games = engine.case, min(games, run.count)
    pieces = dict(zip(Roster(case).names, case.pieces, strict=True))
    sides = {name: piece.side for name, piece in pieces.items() if case.units[piece.kind].fights}
    entered = {side: Counter[str]() for side in run.sides}
    lost = {side: Counter[str]() for side in run.sides}
    saved.verify(run, engine, 0, games)
    for game in range(games):
        for event in engine.narrate(run.seed, game).log:
            if event["event"] == "built":
                sides |= dict.fromkeys(event["units"], event["owner"])
            elif event["event"] == "brought":
                added = zip(event["units"], event["kinds"], strict=True)
                sides |= {name: event["owner"] for name, kind in added if case.units[kind].fights}
            elif event["event"] in ("moved", "landed", "flew"):
                for name in event.get("units") or [event["unit"]]:
                    if name in sides:
                        entered[sides[name]].update(event["path"])
            elif event["event"] == "destroyed" and event["unit"] in sides and event["hex"]:
                lost[sides[event["unit"]]][event["hex"]] += 1
        if advance is not None:
            advance(1)
    return Traffic.model_validate({"games": games, "entered": entered, "lost": lost})


def traffic_table(traffic: Traffic, case: Case) -> pd.DataFrame:
    """The units that `entered` each hex, or were `lost` there, by side in the mean game."""
    hexes = list(map(case.board.grid.label, range(len(case.board.terrain))))
    index = pd.MultiIndex.from_product([list(case.scenario.sides), hexes], names=["side", "hex"])
    counts = {
        name: [by_side.get(side, {}).get(at, 0) for side, at in index]
        for name, by_side in (("entered", traffic.entered), ("lost", traffic.lost))
    }
    return pd.DataFrame(counts, index) / traffic.games


MOST_RUNS = 4  # that a report goes into by default
MAPPED_GAMES = 200

_FEWEST_MAPPED, _MAPPED_SHARE = 20, 0.01  # a logged game costs as much as 20 others
_SEARCHED_GAMES = 10_000


def featured(result: Result) -> list[Run]:
    """The runs that a report goes into by default."""
    return list({run.label: run for run in result._featured()}.values())[:MOST_RUNS]


def engine_of(run: Run, trusted: Sequence[Path] = (), is_fresh: bool = False) -> Engine:
    """An engine that is set up as the run was played. Raises `InputError`."""
    return engine_for(*saved.reopen(run, trusted, is_fresh))


def _chance_source(run: Run, engine: Engine) -> ChanceSource | None:
    """The source of a replay's chances, which plays no more games than the run itself did."""
    effort = QUICK._replace(games=min(QUICK.games, run.count))
    return ChanceSource(engine.case, engine.players, effort) if run.count >= LEAST_GAMES else None


def replay_pages(run: Run, engine: Engine, *choices: Choice) -> list[tuple[str, str]]:
    """The page of each chosen game of a run, with a caption. Raises `InputError`."""
    source, pages = _chance_source(run, engine), []
    for choice in choices:
        index, picked = choosing.pick(choice, run._rows.span(0, _SEARCHED_GAMES), run.sides)
        saved.verify(run, engine, index)
        game = tell(engine, run.seed, index, picked, run, source)
        pages.append((game.to_html(), f"{run.label}. Game {index:,} is {picked}. {game.result}"))
    return pages


def _keep(run: Run, number: int) -> dict[str, bytes]:
    record, engine, pages = run.record, engine_of(run, is_fresh=True), {}
    games = min(MAPPED_GAMES, max(_FEWEST_MAPPED, int(_MAPPED_SHARE * run.count)))
    traffic, replays = count_traffic(run, engine, games), {}
    choices = {"typical": Choice(typical=True), "longest": Choice(longest=True)}
    kinds = list(choices) if number == 1 else ["typical"]
    shown = replay_pages(run, engine, *(choices[kind] for kind in kinds))
    for kind, (page, caption) in zip(kinds, shown, strict=True):
        replays[kind] = SavedReplay(file=f"{REPLAYS}/{number}-{kind}.html", caption=caption)
        pages[replays[kind].file] = page.encode()
    record.traffic, record.replays = traffic, replays
    return pages


def keep_details(result: Result) -> dict[str, bytes]:
    """Put the heat maps' counts in the featured runs' records, and return the replays' pages.

    A run that cannot be played again has none, and its report says why. Rescoring plays nothing.
    """
    pages: dict[str, bytes] = {}
    for number, run in enumerate(featured(result), 1):
        if not run.record.played_for:
            with contextlib.suppress(InputError):
                pages |= _keep(run, number)
    return pages
