"""Why a game stopped, and why it has its victory level."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from experiments.core.replays.terms import terms_of
from experiments.core.results import wording
from simcore.constants.codes import Ending
from simcore.core.case import Case
from simcore.core.engine import GameRecord
from simcore.core.journal import LogEvent
from simcore.core.log.position import Position
from simcore.core.programs import evaluate

Facts = Mapping[str, int]
Terms = dict[str, bool | float]

_IN_PLAY = ("waiting", "on_map", "aboard")


def _terms_words(terms: Terms) -> str:
    def said(value: bool | float) -> str:
        return str(value).lower() if isinstance(value, bool) else wording.amount(value)

    return wording.listing([f"{term} was {said(value)}" for term, value in terms.items()])


@dataclass(frozen=True)
class LevelTest:
    """One victory level's condition, with the values that its terms had when play stopped."""

    level: str
    when: str | None  # the last level has none
    holds: bool
    terms: Terms

    def __str__(self) -> str:
        if self.when is None:
            return f'It is "{self.level}", which takes all other games.'
        values = f": {_terms_words(self.terms)}" if self.terms else ""
        return (
            f'It is {"" if self.holds else "not "}"{self.level}", which needs {self.when}{values}.'
        )


@dataclass(frozen=True)
class Outcome:
    """Why play stopped, and each victory level down to the one that held."""

    stopped: str
    levels: list[LevelTest]

    @property
    def sentences(self) -> list[str]:
        return [self.stopped, *map(str, self.levels)]


def _final_terms(case: Case, condition: str, facts: Facts) -> Terms:
    language, terms = case.language(), Terms()
    counters = getattr(case.scenario, "counters", ())
    for number, term in enumerate(terms_of(condition, case.scenario.values, counters)):
        name = f"term {number}"  # no name in a scenario has a space
        language.define(name, term)
        code, is_condition = language.values[name]
        value = float(evaluate(code, facts, 1)[0])
        terms[term] = bool(value) if is_condition else int(value) if value.is_integer() else value
    return terms


def level_tests(case: Case, level: str, facts: Facts) -> list[LevelTest]:
    """The levels that failed, and then the game's own."""
    tests = []
    for each in case.scenario.victory:
        when = each.when and " ".join(each.when.split())
        terms = _final_terms(case, when or "", facts)
        tests.append(LevelTest(each.name, when, each.name == level, terms))
        if each.name == level:
            break
    return tests


def _sides_in_play(case: Case, scene: dict[str, Any], end: Position) -> list[str]:
    owners = {state.factory for state in end.hexes.values()}
    for name, unit in end.units.items():
        if unit.status in _IN_PLAY and case.units[unit.kind].fights:
            owners.add(scene["units"][name]["side"])
    return [side for side in case.scenario.sides if side in owners]


def _goal_met(case: Case, end: Position) -> str | None:
    """The `destroy` goals that a side has all met, in words."""
    gone = {name for name, unit in end.units.items() if unit.status not in _IN_PLAY}
    for side in case.sides:
        targets = [goal.subject for goal in side.goals if goal.aim == "destroy"]
        if targets and gone.issuperset(targets):
            return f"the {side.name} had destroyed {wording.listing(targets)}"
    return None


def _why_finished(case: Case, scene: dict[str, Any], log: list[LogEvent], facts: Facts) -> str:
    """The engine does not record which rule finished a game, so the last position has to tell."""
    scenario, end = case.scenario, Position(scene, log)
    condition = " ".join((scenario.end or "").split())
    if condition and evaluate(case.end, facts, 1)[0]:
        values = _terms_words(_final_terms(case, condition, facts))
        return f"the scenario ends when {condition}{': ' if values else ''}{values}"
    if getattr(scenario.rules, "end_at_goal", False) and (met := _goal_met(case, end)):
        return f"{met}, which ends this scenario"
    left = _sides_in_play(case, scene, end)
    if not left:
        return "no side had fighting units left in play"
    if len({scenario.teams[side] for side in left}) == 1:
        survivors = wording.listing([f"the {side}" for side in left])
        return f"only {survivors} had fighting units left in play, with nothing more to gain"
    if condition and getattr(scenario, "finish_turn", False):
        return f"the scenario ends after a turn in which {condition} has held"
    return "nothing that was left could move, fire on an enemy or build"


def why_stopped(case: Case, scene: dict[str, Any], story: GameRecord, facts: Facts) -> str:
    """A sentence that gives the reason for the end of play."""
    rules = scene["rules"]
    if story.ending == Ending.STALLED:
        idle = wording.counted(rules["stall_turns"], "turn")
        reason = f"for {idle} nothing was harmed, and no side came nearer to a goal"
    elif story.ending == Ending.CAPPED:
        reason = (
            f"it reached the limit on a game's length, with `turn_limit` at {rules['turn_limit']}"
        )
    else:
        reason = _why_finished(case, scene, story.log, facts)
    return f"Play stopped because {reason}."
