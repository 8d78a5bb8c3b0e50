"""Reads `--without`, and makes the cases in which a side may not use a rule or a unit."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from experiments.core.arguments.cases import labelled, names_in, side_of
from experiments.core.arguments.purchases import altered, buyers_in
from experiments.core.results.run import Run
from experiments.core.statistics.intervals import Estimate
from experiments.explanations.bans import BanCost, Bans
from simcore.core.case import Case
from simcore.messages.errors import InputError, unknown
from simcore.scenario.files.names import matched
from simcore.scenario.schema import BOARD_GAME, DetachmentTable, SideTable

PACKS = "packs"


class _Rule(NamedTuple):
    key: str  # in `may_not`
    words: str
    events: Sequence[str]  # that show its use


_RULES = {
    "rams": _Rule("ram", "rams", ["rams", "squads_crushed"]),
    "overruns": _Rule("overrun", "overruns", ["overruns"]),
    "second-move": _Rule("second-move", "the second move", ["second_moves"]),
}
_ALSO = {"ram": "rams", "overrun": "overruns", "second-moves": "second-move", "pack": PACKS}


class Ban(NamedTuple):
    """A case in which a side must do without something."""

    side: str
    words: str
    case: Case
    events: Sequence[str] = ()  # that show its use; a unit needs none

    def is_used_in(self, run: Run) -> bool:
        """Whether there is anything for the ban to take away."""
        columns = [f"{self.side}.{event}" for event in self.events]
        return not columns or run._rows.with_any(columns) > 0


def _zeroed(table: DetachmentTable, banned: set[str]) -> dict[str, Any]:
    """A buyer's keys without some units. What they cost goes to the rest of its `fill`."""
    keys: dict[str, Any] = {
        key: {kind: 0 if kind in banned else n for kind, n in getattr(table, key).items()}
        for key in ("force", "fill", "free")
    }
    keys["mix"] = [
        entry.model_copy(update={"fill": entry.fill | dict.fromkeys(banned & {*entry.fill}, 0)})
        for entry in table.mix
    ]
    if isinstance(table, SideTable):
        keys["may_build"] = [kind for kind in table.may_build if kind not in banned]
        keys["place"] = {n: own for n, own in table.place.items() if not {n, own.unit} & banned}
    return keys


def _without_units(case: Case, side: str, banned: set[str]) -> Case | None:
    """The case without a side's units of these types or names, or None if it has none."""
    own = next(each for each in case.sides if each.name == side)
    held = {*own.builds, *(word for p in own.pieces if not p.blank for word in (p.kind, p.name))}
    if not held & banned:
        return None
    for buyer in [name for name, part in buyers_in(case).items() if part.side == side]:
        case = altered(case, buyer, **_zeroed(buyers_in(case)[buyer].table, banned))
    return case


def _ban(case: Case, side: str, what: str) -> Ban | None:
    """One side's ban, or None if it has no such unit."""
    if rule := _RULES.get(what):
        may_not = list(dict.fromkeys([*case.scenario.sides[side].may_not, rule.key]))
        return _labelled(side, rule.words, altered(case, side, may_not=may_not), rule.events)
    packs = {kind for kind, unit in case.units.items() if unit.category == "pack"}
    without = _without_units(case, side, packs if what == PACKS else {what})
    return None if without is None else _labelled(side, what, without)


def _labelled(side: str, words: str, case: Case, events: Sequence[str] = ()) -> Ban:
    return Ban(side, words, labelled(case, f"{case.label}, the {side} without {words}"), events)


def _bans_in(text: str, case: Case) -> list[Ban]:
    whose, _, typed = text.rpartition("=")
    sides = [side_of(case, whose.strip(), "--without")] if whose else list(case.scenario.sides)
    rules = [*_RULES, PACKS] if case.scenario.ruleset == BOARD_GAME else []
    known = [*case.units, *(piece.name for piece in case.pieces if piece.name), *rules]
    what = matched(case.names.unit(typed.strip()), [*known, *_ALSO])
    if (what := what if what in known else _ALSO.get(what, what)) not in known:
        raise InputError(unknown("rule or unit in play", typed.strip(), known))
    if not (bans := [ban for side in sides if (ban := _ban(case, side, what))]):
        raise InputError(f"the {sides[0]} has no {what}" if whose else f"no side has {what}")
    return bans


def read_bans(without: str | Sequence[str] | None, case: Case) -> list[Ban]:
    """The bans that an option asks for. One that names no side is tried on each in turn."""
    bans: dict[tuple[str, str], Ban] = {}
    for text in names_in("--without", without):
        try:
            bans |= {(ban.side, ban.words): ban for ban in _bans_in(text, case)}
        except InputError as error:
            cause = error.cause if error.source else str(error)
            raise InputError(cause, source=f"--without {text}") from None
    return list(bans.values())


def _cost_of(ban: Ban, run: Run, banned: Run | None, among: int) -> BanCost:
    """What a ban costs its side, given the run without it and any run with it."""
    change = run._change_to(banned, ban.side, among).whole if banned else Estimate(0, 0, 0)
    return BanCost(
        side=ban.side,
        without=ban.words,
        case=banned.label if banned else None,
        before=run._scores(ban.side).mean(),
        after=(banned or run)._scores(ban.side).mean(),
        change=change.value,
        low=change.low,
        high=change.high,
    )


def measure(bans: list[Ban], run: Run, play: Callable[[Case], Run]) -> tuple[Bans, list[Run]]:
    """The cost of each ban, and the runs of those that take something away."""
    runs = [play(ban.case) if ban.is_used_in(run) else None for ban in bans]
    played = [each for each in runs if each is not None]
    costs = [_cost_of(ban, run, own, len(played)) for ban, own in zip(bans, runs, strict=True)]
    return Bans(costs=costs), played
