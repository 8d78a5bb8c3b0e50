"""Where units went and where they died. Stored games hold no hexes, so some are played again."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from experiments.replays import saved
from experiments.results.run import Run
from experiments.running.progress import Advance
from simcore.engine import engine_for
from simcore.files.case import Case
from simcore.log.roster import Roster


@dataclass(frozen=True)
class Traffic:
    case: Case
    games: int
    table: pd.DataFrame  # by side and hex: units that `entered` it or were `lost` there, a game


def survey(run: Run, games: int, advance: Advance, trusted: Sequence[Path]) -> Traffic:
    """The first so many games. Raises `InputError` if they no longer come out as stored."""
    case, players = saved.reopen(run, trusted)
    engine, games = engine_for(case, players), min(games, run.count)
    pieces = dict(zip(Roster(case).names, case.pieces, strict=True))
    sides = {name: piece.side for name, piece in pieces.items() if case.units[piece.kind].fights}
    entered, lost = Counter[tuple[str, str]](), Counter[tuple[str, str]]()
    saved.verify(run, engine, 0, games)
    for game in range(games):
        for event in engine.narrate(run.seed, game).log:
            if event["event"] == "built":
                sides |= dict.fromkeys(event["units"], event["owner"])
            elif event["event"] in ("moved", "landed", "flew"):
                movers = [sides[n] for n in event.get("units") or [event["unit"]] if n in sides]
                entered.update((side, at) for side in movers for at in event["path"])
            elif event["event"] == "destroyed" and event["unit"] in sides:
                lost[sides[event["unit"]], event["hex"]] += 1
        advance(1)
    hexes = list(map(case.board.grid.label, range(len(case.board.terrain))))
    index = pd.MultiIndex.from_product([run.sides, hexes], names=["side", "hex"])
    counts = {"entered": [entered[key] for key in index], "lost": [lost[key] for key in index]}
    return Traffic(case, games, pd.DataFrame(counts, index) / games)
