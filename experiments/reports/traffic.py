"""Where units went and where they died. Stored games hold no hexes, so some are played again."""

from collections import Counter

import pandas as pd

from experiments.replays import saved
from experiments.results.manifest import Traffic
from experiments.results.run import Run
from experiments.running.progress import Advance
from simcore.core.engine import Engine
from simcore.ogre.log.roster import Roster
from simcore.scenario.case import Case


def count_traffic(run: Run, engine: Engine, games: int, advance: Advance | None = None) -> Traffic:
    """That of the first so many games. Raises `InputError` if they no longer come out as stored."""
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
    """By side and hex: the units that `entered` it, or were `lost` there, in the mean game."""
    hexes = list(map(case.board.grid.label, range(len(case.board.terrain))))
    index = pd.MultiIndex.from_product([list(case.scenario.sides), hexes], names=["side", "hex"])
    counts = {
        name: [by_side.get(side, {}).get(at, 0) for side, at in index]
        for name, by_side in (("entered", traffic.entered), ("lost", traffic.lost))
    }
    return pd.DataFrame(counts, index) / traffic.games
