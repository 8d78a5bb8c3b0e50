"""Puts a test of one of a game's facts into words."""

from simcore.constants.codes import Fact, Status
from simcore.scenario.expressions.columns import Column

# These events follow from how many units are left, or are told as a choice or by another fact.
_ROUTINE = {
    *("unit_moves", "second_moves", "road_bonuses", "loaded_moves", "regroups", "activations"),
    *("attacks", "pooled_attacks", "spillover_attacks", "casualty_rolls", "recoveries", "passes"),
    *("first_moves", "escapes", "treads_lost", "hazard_rolls", "moves_after_fire"),
}
_COUNTS = {
    Fact.EVENT: "the {side} had {amount} {subject}",
    Fact.DAMAGE: "{subject} had taken {amount} damage",
    Fact.INSIDE: "the {side} had {amount} units in {subject}",
    Fact.FACTORIES: "the {side} had {amount} factories",
    Fact.LASERS: "the {side} had {amount} lasers left",
    Fact.BY_LOT: "the lot gave the {side} {amount} extra {subject}",
    Fact.TREADS: "the {side}'s Ogres had {amount} treads left",
    Fact.FIREPOWER: "the {side}'s Ogres had {amount} attack strength left",
}
_FATES: dict[int, str] = {
    Status.DESTROYED: "the {side} had lost {amount} {subject}",
    Status.ESCAPED: "the {side} had got {amount} {subject} off the map",
    Status.ESCAPED_EARLY: "the {side} had withdrawn {amount} {subject}",
}
_OTHERS = (Fact.DESTROYED, Fact.COUNTER, Fact.FIRED, Fact.ROLLED)


def is_telling(column: Column) -> bool:
    """Whether a fact could tell a designer something about why a game was lost."""
    if column.fact == Fact.UNITS:
        return column.status in _FATES
    if column.fact == Fact.EVENT:
        return column.subject not in _ROUTINE
    return column.kind is None and column.fact in (*_COUNTS, *_OTHERS)


def _clause(column: Column, cut: int, above: bool) -> str:
    amount = f"{cut} or more" if above else f"at most {cut - 1}"
    had = "had" if above else "had not"
    if column.fact == Fact.COUNTER:
        return f"the counter {column.subject} stood at {amount}"
    if column.fact == Fact.DESTROYED:
        return f"{column.subject} {had} been destroyed"
    if column.fact in (Fact.FIRED, Fact.ROLLED):
        trigger, _, row = str(column.subject).partition(".")
        deed = f"rolled {row}" if row else "happened"
        return f"the trigger {trigger} {had} {deed}" + f" {cut} times" * (cut > 1)
    words = _FATES[column.status] if column.fact == Fact.UNITS else _COUNTS[column.fact]
    subject = str(column.subject).replace("_", " ") if column.fact == Fact.EVENT else column.subject
    amount = "no" if cut == 1 and not above else amount
    return words.format(side=column.side, subject=subject, amount=amount)


def condition_on(column: Column, cut: int, above: bool, turn: int) -> str:
    """That a fact was at least `cut` after a turn, or was below it, in words to follow "where"."""
    when = f" by turn {turn}" if turn else " at the start"
    return _clause(column, cut, above) + when * (column.fact != Fact.BY_LOT)
