"""What a stranger must know to read a report: the goals, the victory levels and the players."""

from typing import Any

from experiments.core.replays.terms import meanings_of, terms_of
from experiments.core.results import wording
from experiments.core.results.manifest import PlayerRecord
from experiments.core.results.run import Run
from experiments.reports.parts import PageTable, Section
from policies import bundled

_AIMS = {
    "destroy": "destroy {}",
    "guard": "guard {}",
    "escort": "bring {} off the map",
    "kill": "destroy the units of the {}",
    "expand": "found factories in {}",
    "hold": "hold {}",
    "exit": "leave the map by {}",
}
# The command line's own descriptions take for granted what `tactical` is.
_PLAYERS = {
    "learner": "follows rules of thumb, corrected by what it learned in playing against itself",
    "tactical": "follows rules of thumb about threat, cover, range and its goals",
    "lookahead": "tries out several plans before each turn, and takes the best",
    "aggressive": "follows rules of thumb, with little caution and much haste",
    "cautious": "follows rules of thumb, with much caution and little haste",
    "early-attack": "follows rules of thumb, builds fast units and attacks at once",
    "economy": "follows rules of thumb, and builds factories and Ogres before it attacks",
    "rush": "goes straight for its goal, and fires at the best odds",
    "random": "gives legal orders at random",
}


def _goal_words(run: Run, side: str) -> str:
    table = run.record.scenario["sides"][side]
    aims = [
        _AIMS[aim].format(subject)
        for goal in table.get("goals", [])
        for aim, subject in goal.items()
        if subject is not None
    ]
    words = f"The goal of the {side} is to {', then to '.join(aims) or 'destroy the enemy'}."
    return f"{words} That side wins with the {table['ally']}." if table.get("ally") else words


def _levels_table(scenario: dict[str, Any]) -> PageTable:
    rows = [
        [level["name"], level.get("winner") or "nobody", level.get("when") or "any other game"]
        for level in scenario["victory"]
    ]
    caption = "A game has the first of these victory levels that is true when play stops."
    if scenario.get("end"):
        caption += f" The scenario ends when {scenario['end']}."
    return PageTable("conditions", ["victory level", "winner", "when"], rows, 3, caption)


def _glossary(scenario: dict[str, Any]) -> dict[str, str]:
    """The meaning of each term in the victory levels and in `end`."""
    values, counters = scenario.get("values", {}), scenario.get("counters", {})
    texts = [*(level.get("when") for level in scenario["victory"]), scenario.get("end")]
    terms = [term for text in texts for term in terms_of(text or "", values, counters)]
    meanings = meanings_of(terms) | {name: f"short for {value}" for name, value in values.items()}
    for name, start in counters.items():
        meanings[name] = f"a counter, which starts at {start} and is changed by events in the game"
    return {term: meanings[term] for term in terms if term in meanings}


def _scenario_section(run: Run, title: str) -> Section:
    scenario = run.record.scenario
    lines = [scenario.get("description", ""), " ".join(_goal_words(run, s) for s in run.sides)]
    if turn := (scenario.get("position") or {}).get("turn"):
        lines.append(f"Each game starts from a given position, in turn {turn}.")
    return Section(
        title,
        paragraphs=[line for line in lines if line],
        tables=[_levels_table(scenario)],
        terms=_glossary(scenario),
    )


def scenario_sections(runs: list[Run]) -> list[Section]:
    """The goals and victory levels. Cases that have the same ones share a section."""
    groups: dict[str, list[Run]] = {}
    for run in runs:
        section = _scenario_section(run, "")
        goals = [_goal_words(run, side) for side in run.sides]
        groups.setdefault(repr([goals, section.tables, section.terms]), []).append(run)
    sections = []
    for alike in groups.values():
        labels = wording.listing([run.label for run in alike])
        title = "The scenario" if len(groups) == 1 else f"The scenario of {labels}"
        sections.append(_scenario_section(alike[0], title))
    return sections


def _player_words(seat: PlayerRecord) -> str:
    base = seat.base or seat.name
    if seat.code:
        return f"a computer player that was written for this study, on the basis of {base}"
    style = seat.name if seat.name in _PLAYERS else base
    if style == "learner" and seat.learned is None:
        style = bundled.HEURISTIC  # which is how it plays with no practice
    words = f"a computer player that {_PLAYERS.get(style, 'has its own way to play')}"
    if seat.name not in _PLAYERS:
        words += f". It is {base}, with settings or training of its own"
    return words


def words_section(runs: list[Run]) -> Section:
    """The meaning of "score", of its interval, and of each player's name."""
    evens = wording.listing(list(dict.fromkeys(f"{run.even:.0%}" for run in runs)))
    terms = {
        "score": "a side's chance of winning, with each draw shared equally among the sides. A "
        f"win counts the same at any victory level. In an even game, each side scores {evens}",
        "95% interval": "the range in which a figure would very likely settle, if these players "
        "played without end. It does not allow for people playing differently",
        "case": "one version of the scenario, with its forces, map and rules",
        "VP": "victory points, which measure what a unit is worth",
    }
    for run in runs:
        for seat in run.record.policies.values():
            terms.setdefault(seat.name, _player_words(seat))
    return Section("Words in this report", terms=terms)
