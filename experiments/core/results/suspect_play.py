"""Notes on play that looks wrong, and on victory levels that do little."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from experiments.core.results import wording
from experiments.core.results.games import Games
from simcore.core.case import Case
from simcore.core.encode import ranks_of
from simcore.scenario.schema import Scenario
from simcore.scenario.sides import Side

TALLY = " That is "  # opens the part of a note that differs from run to run
MOSTLY_DECISIVE = 0.7  # of games
_OFTEN = 0.2
_OFTEN_UNFINISHED = 0.1
_LEAST_GAMES = 5  # that must show a thing
_MOST_LOOKED_AT = 10_000  # games
_ESCAPED = ("escaped", "escaped_early")
_SURVIVING = ("on_map", *_ESCAPED)
_FIGHTING = ("attacks", "overruns", "rams", "squads_crushed", "cruise_missiles")

Flags = NDArray[np.bool_]
Sum = Mapping[str, float]  # a weight for each of some columns


class _Symptom(NamedTuple):
    words: str
    sums: list[Sum]
    test: Callable[..., Flags]  # of each game's sums
    loser: str | None = None  # a side that must not have won


def _units(side: Side, fates: tuple[str, ...], weights: Mapping[str, float]) -> Sum:
    return {f"{side.name}.{fate}.{kind}": n for fate in fates for kind, n in weights.items() if n}


def _leaving(case: Case, side: Side) -> Iterator[_Symptom]:
    targets = [goal.subject for goal in side.goals if goal.aim == "destroy"]
    progress = {f"{name}.{fact}": 1 for name in targets for fact in ("destroyed", "damage")}
    words = f"{wording.listing(targets)} untouched"
    if any(goal.aim == "hold" for goal in side.goals):
        progress[f"{side.name}.turns_held"] = 1
        words = words if targets else "its region never held"
    if progress and side.goals[0].aim != "escort":  # An escort is meant to leave.
        fighters = {kind: unit.fights for kind, unit in case.units.items()}
        yield _Symptom(
            f"the {side.name} often leaves the map with {words}",
            [progress, _units(side, _ESCAPED, fighters), _units(side, ("on_map",), fighters)],
            lambda done, gone, staying: (done == 0) & (gone > staying),
            side.name,
        )


def _hoarding(case: Case, side: Side) -> Iterator[_Symptom]:
    """The survivors' missiles, less all that were spent, is the least that can be left."""
    kinds = Counter(piece.kind for piece in side.pieces if not piece.blank)
    missiles = {kind: case.rule_set.missiles(case.units[kind]) for kind in kinds}
    carried = {kind: own.number for kind, own in missiles.items() if own.number}
    spent = {f"{side.name}.{event}": 1 for kind in carried for event in missiles[kind].events}
    if carried:
        yield _Symptom(
            f"the {side.name} often fails to win with half of its missiles or more unspent",
            [_units(side, _SURVIVING, carried), _units(side, ("lost",), carried), spent],
            lambda kept, lost, fired: (kept > fired) & (2 * (kept - fired) >= kept + lost),
            side.name,
        )


def _idling(case: Case, side: Side) -> Iterator[_Symptom]:
    armed = {kind: case.rule_set.is_armed(unit) for kind, unit in case.units.items()}
    yield _Symptom(
        f"the {side.name} often never fires",
        [{f"{side.name}.{event}": 1 for event in _FIGHTING}, _units(side, _SURVIVING, armed)],
        lambda fights, left: (fights == 0) & (left > 0),
    )


def _note(words: str, shows: Flags, often: float) -> list[str]:
    """A note, if enough games show a thing."""
    if shows.sum() < max(_LEAST_GAMES, often * len(shows)):
        return []
    tally = f"{TALLY}{shows.mean():.0%} of games; replay game {shows.argmax()} to see one."
    return [f"Play looks wrong: {words}.{tally}"]


def _showing(case: Case, symptom: _Symptom, games: pd.DataFrame) -> Flags:
    totals = []
    for weights in symptom.sums:
        known = [name for name in weights if name in games]
        totals.append(games[known].to_numpy(float) @ np.array([weights[n] for n in known], float))
    flags = symptom.test(*totals)
    if symptom.loser is not None:
        has_won = np.array(ranks_of(case.scenario, symptom.loser)) > 0
        flags &= ~has_won[games["level"].cat.codes.to_numpy()]
    return flags


def suspect_play(case: Case, games: Games) -> list[str]:
    """A note on each way in which play often looks wrong, with a game that shows it."""
    first, notes = games.span(0, min(games.count, _MOST_LOOKED_AT)), []
    for side in case.sides:
        for symptom in (*_leaving(case, side), *_hoarding(case, side), *_idling(case, side)):
            notes += _note(symptom.words, _showing(case, symptom, first), _OFTEN)
    unfinished = (first["ending"] != "finished").to_numpy()
    return notes + _note("games often stall or reach the turn limit", unfinished, _OFTEN_UNFINISHED)


def decisive_levels(scenario: Scenario) -> list[str]:
    """The highest level of each side that has several to win by."""
    names = []
    for team in dict.fromkeys(scenario.teams.values()):
        if max(ranks := ranks_of(scenario, team)) > 1:
            names.append(scenario.victory[ranks.index(max(ranks))].name)
    return names


def band_notes(case: Case, games: Games) -> list[str]:
    """A note, if the highest victory levels take most of the games."""
    count = sum(games.totals.levels[name] for name in decisive_levels(case.scenario))
    if count < max(_LEAST_GAMES, MOSTLY_DECISIVE * games.count):
        return []
    tally = f"{TALLY}{count / games.count:.0%} of games; `explain --spread` proposes other bands."
    return [f"Most games end at a side's highest victory level.{tally}"]
