"""Says what a result rests on."""

from collections.abc import Callable, Mapping, Sequence

import pandas as pd

from experiments.buying.buyers import buyer_words, buyers_in
from experiments.results import wording
from simcore.files.case import Case
from simcore.files.features import idle_switches
from simcore.files.unit_types import UnitType
from simcore.files.units import known_units
from simcore.state.codes import Fact

RARELY = 0.1  # of games
DICE_ONLY = "Intervals cover the dice only. Other players could move these figures far more."

_UNFINISHED = "stalled or reached the turn limit, and are scored as they stood."
_MOST_NAMED = 4  # cases, before a note


def unit_notes(units: Mapping[str, UnitType]) -> list[str]:
    names = [name for name, unit in units.items() if unit.provisional]
    provisional = [f"The figures of {wording.listing(names)} are provisional."] * bool(names)
    return provisional + [f"{name}: {unit.note}" for name, unit in units.items() if unit.note]


def _idle_rules(case: Case, units: list[UnitType]) -> list[str]:
    rules, board = case.scenario.rules, case.board
    changed = rules.model_dump(exclude_defaults=True).keys()
    idle = sorted(changed & idle_switches(case.scenario, units, board))
    notes = [f"rules.{name} is set, but nothing in the case comes under it." for name in idle]
    if not rules.elevation and any(map(board.elevation, range(len(board.terrain)))):
        notes.append("The map has heights, which count only under rules.elevation.")
    if rules.line_of_sight:
        notes.append("The line of sight rule is provisional: the article's own was not found.")
    return notes


def case_notes(case: Case, tried: Sequence[str] = ()) -> list[str]:
    """What is known before any game is played. `tried` are units that a study adds to it."""
    notes = [f"Changed by {option}." for option in case.changes]
    if case.board.file.stand_in:
        notes.append(
            f"The map {case.board.file.name} is a stand-in, not the printed board, "
            "so these are not results for the printed board."
        )
    known = known_units(case.scenario)
    added = {name: known[name] for name in tried if name not in case.units}
    notes += unit_notes({**case.units, **added})
    for name, unit in case.units.items():
        if unit.provisional_core and case.scenario.rules.critical_hits:
            notes.append(f"The defence of {name} against critical hits is provisional.")
    notes += _idle_rules(case, [*case.units.values(), *added.values()])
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
        for pool, unspent in part.purchase.unspent.items():
            if unspent:
                left = f"{unspent:g} VP of its {pool} budget"
                notes.append(f"The {buyer_words(buyer)} leaves {left} unspent.")
    return notes


def _purpose(unit: UnitType, builds: bool) -> tuple[str, str] | None:
    """The event that shows that a unit's price bought something, and what it tells of."""
    purposes = {
        ("reloads", "reloaded from it"): unit.category == "pack",
        ("rearmings", "rearmed a unit"): unit.works == "spare-missile",
        ("smoke_rounds", "used a smoke round"): unit.works == "smoke-round",
        ("directed_attacks", "directed an attack"): unit.directs,
        ("airlifts", "set down a passenger"): unit.seats and not unit.attack,
        ("missiles_fired", "fired a missile"): unit.missile_attack,
        ("cruise_missiles", "launched a cruise missile"): unit.after_launch or unit.cruise_missiles,
        ("factories_built", "founded a factory"): unit.founds and builds,
        ("engineer_tasks", "did an engineering task"): unit.engineers,
        ("mines_fired", "had a mine go off"): unit.works in ("mine", "road-mine"),
        ("anti_ogre_mines", "planted one"): unit.is_carried_mine,
        ("loaded_moves", "carried a load"): unit.is_transport,
    }
    return next((purpose for purpose, fits in purposes.items() if fits), None)


def _share_used(unit: UnitType, side: str, event: str, games: pd.DataFrame) -> float:
    """A transport also earns its price by towing and by rearming."""
    others = ["tows"] * unit.tows + ["rearmings"] * unit.supplies
    events = [event, *(others if event == "loaded_moves" else ())]
    return float((games.filter([f"{side}.{name}" for name in events]).sum(axis=1) > 0).mean())


def unused_equipment(case: Case, games: pd.DataFrame) -> list[str]:
    notes = []
    for side in case.sides:
        for name in dict.fromkeys(piece.kind for piece in side.pieces if not piece.blank):
            if (purpose := _purpose(case.units[name], bool(side.builds))) is None:
                continue
            event, use = purpose
            used = _share_used(case.units[name], side.name, event, games)
            is_bought = any(name in part.purchase.counts for part in side.detachments)
            has = f"The {side.name} {'bought' if is_bought else 'had'} {name}"
            if used == 0:
                notes.append(f"{has} and never used it: no game {use}.")
            elif used < RARELY:
                notes.append(f"{has}, but {use} in {used:.1%} of games.")
    return notes


def run_notes(case: Case, games: pd.DataFrame) -> list[str]:
    notes = case_notes(case) + unused_equipment(case, games)
    waits = games.filter(like=".counter_limit_waits").sum(axis=1)
    if limited := int((waits > 0).sum()):
        notes.append(
            f"In {limited:,} of {len(games):,} games a side reached its limit of counters, "
            "and factories had to wait."
        )
    if unfinished := int((games["ending"] != "finished").sum()):
        notes.append(f"{unfinished:,} of {len(games):,} games {_UNFINISHED}")
    return [*notes, DICE_ONLY]


def untallied(notes: Sequence[str]) -> list[str]:
    """Without the count of unfinished games, which a study gives once for all its runs."""
    return [note for note in notes if not note.endswith(_UNFINISHED)]


def few_of(labels: list[str]) -> str:
    more = len(labels) - _MOST_NAMED
    return ", ".join(labels) if more < 2 else f"{', '.join(labels[:_MOST_NAMED])} and {more} more"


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
