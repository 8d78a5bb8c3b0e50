"""The notes that say what a result rests on."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

import numpy as np

from experiments.core.arguments.purchases import buyer_words, buyers_in
from experiments.core.results import wording
from experiments.core.results.games import Games
from experiments.core.results.manifest import CaseRecord
from experiments.core.results.suspect_play import TALLY, band_notes, suspect_play
from simcore.constants.codes import Fact, Op
from simcore.constants.limits import MAX_TURNS
from simcore.core.case import Case
from simcore.core.engine import Player
from simcore.core.programs import evaluate
from simcore.messages.errors import near_name
from simcore.scenario.expressions.compiler import Code
from simcore.scenario.files.names import folded
from simcore.scenario.schema import Scenario
from simcore.scenario.units.cards import UnitCard

_TURNS = ("turns", "full_turns")


def _last_turn(end: Code) -> int | None:
    """The turn after which `end` first holds: at the end of that turn, or the start of the next."""
    turn = np.arange(MAX_TURNS + 1)
    at_end = evaluate(end, {"turns": turn, "full_turns": turn}, len(turn))
    at_start = evaluate(end, {"turns": turn + 1, "full_turns": turn}, len(turn))
    return next(iter(np.flatnonzero(at_end + at_start).tolist()), None)


def _asks_for_earlier_turn(level: Code, last: int) -> bool:
    """Whether it has a test such as `turns <= 8` that fails in the last turn."""
    following = [step.op for step in level[3:]] + [None]
    for fact, number, test, after in zip(level, level[1:], level[2:], following, strict=False):
        if fact.column in _TURNS and number.op == Op.NUMBER and after != Op.NOT:
            if test.op == Op.LESS and number.number <= last:
                return True
            if test.op == Op.AT_MOST and number.number < last:
                return True
    return False


def clock_notes(case: Case) -> list[str]:
    """Notes on a scenario whose `end` reads nothing but the turn."""
    read = {step.column for step in case.end if step.column}
    if not read or not read <= {*_TURNS}:
        return []
    if (last := _last_turn(case.end)) is None:
        return [f"`end` cannot hold by turn {MAX_TURNS:,}, so it has no effect."]
    nets = case.scenario.rules.model_dump(
        include={"turn_limit", "stall_turns"}, exclude_defaults=True
    )
    notes = [
        f"rules.{name} is set, but no game stalls or is capped before the last turn, {last}."
        for name in nets
    ]
    return notes + [
        f"The level {level.name!r} asks for an early turn, but a side left alone plays on to turn "
        f"{last}. To stop play sooner, add the event that should stop it to `end`."
        for level, code in zip(case.scenario.victory, case.levels, strict=False)
        if _asks_for_earlier_turn(code, last)
    ]


RARELY = 0.1  # of games
DICE_ONLY = "Intervals cover the dice only. Other players could move these figures far more."

_PRACTISED = "The learner practised for"
_UNFINISHED = "stalled or reached the turn limit, and are scored as they stood."
_MOST_NAMED = 4  # cases, before a note


def unit_notes(units: Mapping[str, UnitCard]) -> list[str]:
    """The units' own notes, and one on any whose figures are provisional."""
    names = [name for name, unit in units.items() if unit.provisional]
    provisional = [f"The figures of {wording.listing(names)} are provisional."] if names else []
    return provisional + [f"{name}: {unit.note}" for name, unit in units.items() if unit.note]


def _idle_rules(case: Case, units: list[UnitCard]) -> list[str]:
    changed = case.scenario.rules.model_dump(exclude_defaults=True).keys()
    idle = sorted(changed & case.rule_set.idle_switches(case, units))
    return [f"rules.{name} is set, but nothing in the case comes under it." for name in idle]


def _replaced_maps(case: Case) -> list[str]:
    named = case.scenario.map
    used = [named] if isinstance(named, str) else [name for row in named for name in row]
    return [
        f"The map {name} is replaced by {os.path.basename(file)}."
        if name in used
        else f"replace_maps.{name} is set, but the case does not use that map."
        for name, file in (case.scenario.replace_maps or {}).items()
    ]


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _texts(item)


def _idle_regions(scenario: Scenario) -> list[str]:
    """A note on each region that nothing uses.

    A region may be there for its columns alone, so a misspelt name gets a note and no error.
    """
    if not scenario.regions:
        return []
    tables = scenario.model_dump(include={"board", "regions", "sides"}, exclude_defaults=True)
    text = "|".join(map(folded, [*_texts(tables), *scenario.expressions]))
    used = [name for name in scenario.regions if re.search(rf"\b{folded(name)}\b", text)]
    return [
        f"regions.{name} is set, but nothing in the case uses it."
        + (f" Did you mean {near}?" if (near := near_name(name, used)) else "")
        for name in scenario.regions
        if name not in used
    ]


def _unclaimed_levels(scenario: Scenario) -> list[str]:
    """A note on each level that is named for one side, and yet has no `winner`."""
    notes = []
    for level in (level for level in scenario.victory if level.winner is None):
        name = folded(level.name)
        named = [side for side in scenario.sides if re.search(rf"\b{folded(side)}\b", name)]
        if len(named) == 1 and not re.search(r"\b(drawn?|draws|tied?|stalemate)\b", name):
            notes.append(f"The level {level.name!r} has no `winner`, so it counts as a draw.")
    return notes


def case_notes(case: Case, tried: Sequence[str] = ()) -> list[str]:
    """What is known before any game is played. `tried` are units that a study adds to it."""
    notes = [f"Changed by {option}." for option in case.changes]
    if case.board.file.stand_in:
        notes.append(
            f"The map {case.board.file.name} is a stand-in, not the printed board, "
            "so these are not results for the printed board."
        )
    notes += _replaced_maps(case)
    known = case.known_units if tried else {}
    units = {**case.units, **{name: known[name] for name in tried if name not in case.units}}
    notes += unit_notes(units) + case.rule_set.notes(case, units)
    notes += _idle_rules(case, list(units.values())) + _idle_regions(case.scenario)
    notes += _unclaimed_levels(case.scenario) + clock_notes(case)
    read = {step.column for code in (*case.levels, case.end) for step in code if step.column}
    events = sorted(name for name in read if case.columns[name].fact in (Fact.EVENT, Fact.RUINED))
    for name in (name for name in events if not name.endswith(".turns_held")):
        notes.append(
            f"The scenario counts {name}, but the players follow goals, and do not aim at it."
        )
    bases = {change.based_on for change in case.scenario.units.values()}
    idle = [f"units.{n}" for n in case.scenario.units if n not in (*case.units, *bases, *tried)]
    if idle[1:]:
        notes.append(f"{wording.listing(idle)} are set, but no side fields those units.")
    elif idle:
        notes.append(f"{idle[0]} is set, but no side fields that unit.")
    for buyer, part in buyers_in(case).items():
        if part.purchase.draws[1:]:
            drawn = "`fill` has a tie, which each game settles"
            if part.table.mix[1:]:
                drawn = "`mix` has several forces, of which each game draws one"
            notes.append(
                f"The {buyer_words(buyer)}'s {drawn} by lot. "
                f"In the mean it buys {wording.force(part.purchase.counts)}."
            )
        for pool, unspent in part.purchase.unspent.items():
            if unspent:
                left = f"{round(unspent, 4):g} VP of its {pool} budget"
                notes.append(f"The {buyer_words(buyer)} leaves {left} unspent.")
    return notes


def player_notes(case: Case, players: Sequence[Player]) -> list[str]:
    """Name each function of a user's player that the case's rules never call."""
    if dict(case.scenario.rules).get("casualties") != "random":
        return []
    return [
        f"A die picks casualties, so the `casualty` function of {player.name} is never asked. "
        'Set rules.casualties="owner" to use it.'
        for player in players
        if "casualty" in player.places
    ]


def with_practice_note(notes: Sequence[str], records: Iterable[CaseRecord]) -> list[str]:
    """Some notes, with one on the practice of any learner in place of that on the dice alone."""
    learned = [each for record in records for each in record.learned if each.practices > 1]
    if not learned or any(_PRACTISED in note for note in notes):
        return list(notes)
    games = list(dict.fromkeys(f"{each.games:,}" for each in learned))
    practices = list(dict.fromkeys(str(each.practices) for each in learned))
    note = (
        f"{_PRACTISED} {few_of(games)} games, in {' or '.join(practices)} separate practices. "
        "Intervals cover the dice and the spread between those, but not what all of them failed "
        "to learn."
    )
    kept = [note if each == DICE_ONLY else each for each in notes]
    return kept if note in kept else [*kept, note]


def unused_equipment(case: Case, games: Games) -> list[str]:
    """Notes on the equipment that the players seldom or never used."""
    notes = []
    for side in case.sides:
        for name in dict.fromkeys(piece.kind for piece in side.pieces if not piece.blank):
            if (purpose := case.rule_set.purpose(case.units[name], bool(side.builds))) is None:
                continue
            events, use = purpose
            used = games.with_any([f"{side.name}.{event}" for event in events]) / games.count
            is_bought = any(name in part.purchase.counts for part in side.detachments)
            has = f"The {side.name} {'bought' if is_bought else 'had'} {name}"
            if used == 0:
                notes.append(f"{has} and never used it: no game {use}.")
            elif used < RARELY:
                notes.append(f"{has}, but {use} in {used:.1%} of games.")
    return notes


def play_notes(case: Case, games: Games) -> list[str]:
    """What only the games can show."""
    notes = unused_equipment(case, games)
    if limited := games.with_any([f"{side.name}.counter_limit_waits" for side in case.sides]):
        notes.append(
            f"In {limited:,} of {games.count:,} games a side reached its limit of counters, "
            "and factories had to wait."
        )
    if unfinished := games.count - games.totals.endings["finished"]:
        notes.append(f"{unfinished:,} of {games.count:,} games {_UNFINISHED}")
    return [*suspect_play(case, games), *notes, *band_notes(case, games), DICE_ONLY]


def untallied(notes: Sequence[str]) -> list[str]:
    """Notes without the counts that differ from run to run, so that a study can merge them."""
    return [note.partition(TALLY)[0] for note in notes if not note.endswith(_UNFINISHED)]


def few_of(labels: list[str]) -> str:
    """The first few of some names, as words."""
    more = len(labels) - _MOST_NAMED
    return ", ".join(labels) if more < 2 else f"{', '.join(labels[:_MOST_NAMED])} and {more} more"


def by_values(cells: Mapping[str, Mapping[str, str]]) -> Callable[[list[str]], str]:
    """Names some cells of a grid by the values that they share, if those single them out.

    `cells` gives each one's value on each axis. The axis "" has values that need no name.
    """
    axes = list(dict.fromkeys(axis for cell in cells.values() for axis in cell))

    def taken(labels: Iterable[str]) -> dict[str, list[str]]:
        own = [cells[label] for label in labels]
        return {axis: list(dict.fromkeys(cell.get(axis, "") for cell in own)) for axis in axes}

    def name(labels: list[str]) -> str:
        shared = {axis: own for axis, own in taken(labels).items() if len(own) < len(every[axis])}
        alike = sum(all(c.get(a, "") in own for a, own in shared.items()) for c in cells.values())
        words = (
            f"{axis}={','.join(own)}" if axis else ", ".join(own) for axis, own in shared.items()
        )
        return " ".join(words) if alike == len(labels) else few_of(labels)

    every = taken(cells)
    return name


def merged(
    by_case: Mapping[str, Sequence[str]], name: Callable[[list[str]], str] = few_of
) -> list[str]:
    """Every case's notes. One that does not hold for all cases names those that it does."""
    holders: dict[str, list[str]] = {}
    for label, notes in by_case.items():
        for note in dict.fromkeys(notes):
            holders.setdefault(note, []).append(label)
    return [
        note if len(labels) == len(by_case) else f"{name(labels)}: {note}"
        for note, labels in sorted(holders.items(), key=lambda item: -len(item[1]))
    ]
