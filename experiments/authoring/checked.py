"""A case as it will be played, which is the result of `check`."""

import html
import json
import textwrap
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import pandas as pd

from experiments.authoring.map_view import terrain_key
from experiments.authoring.position_words import position_blocks
from experiments.authoring.trigger_words import trigger_blocks
from experiments.core.replays.key import damage_words
from experiments.core.results import wording
from experiments.core.results.notes import case_notes
from simcore.core.case import Case
from simcore.ogre.log.triggers import describe_triggers
from simcore.ogre.scenario.bans import ban_words
from simcore.ogre.scenario.case import OgreCase
from simcore.scenario.pools import priced
from simcore.scenario.schema import DIE_ROLL, Buyer, SideTable, Turns
from simcore.scenario.sides import Detachment, Side

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def _arrival(part: Detachment) -> list[str]:
    table = part.table
    terms = ["as a trigger brings it"] if part.is_brought else []
    if table.arrives:
        terms.append(f"{'from' if table.roll or table.when else 'in'} turn {table.arrives}")
    if table.when:
        terms.append(f"when {' '.join(table.when.split())}")
    if table.roll:
        terms.append(f"on a roll of {table.roll} or more")
    return [f"arrives {', '.join(terms)}"] if terms else []


def _entry(part: Detachment) -> Iterator[str]:
    table = part.table
    way = "its route" if part.follows_route else " or by ".join(part.enter)
    chooser = f", as the {table.enter_chosen_by} chooses" if table.enter_chosen_by else ""
    yield f"enters by {way}{', as a die decides' if table.enter_chosen_by == DIE_ROLL else chooser}"
    if table.closes_entry:
        yield f"closes its entry for {wording.counted(table.closes_entry, 'turn')}"
    if table.column:
        yield "in column"
    if table.may_wait:
        yield "may wait"
    if table.craft:
        yield f"aboard {table.craft}"


def _set_up(part: Detachment, side: SideTable) -> Iterator[str]:
    table = part.table
    hexes = max(map(len, part.anchor.zones.values())) if part.anchor else len(part.zone or ())
    most = "up to " if part.anchor else ""
    yield f"sets up {table.setup or side.setup} ({most}{hexes} {'hexes' if hexes > 1 else 'hex'})"
    if table.keep_off:
        yield f"at least {table.keep_off} from the enemy"
    if table.stacks:
        yield f"in stacks of {table.stacks}"
    if table.stack_with:
        yield f"with {' or '.join(table.stack_with)}"
    if table.secret:
        yield "in secret"
    if table.disguise:
        yield "disguised"


def _detachment_terms(part: Detachment, side: SideTable) -> Iterator[str]:
    """Phrases that say when and where a detachment takes the field."""
    table = part.table
    if table.option:
        yield f"option {table.option}"
    if table.stage:
        yield f"stage {table.stage}"
    yield from _arrival(part)
    if part.entries:
        yield from _entry(part)
    elif part.zone:
        yield from _set_up(part, side)
    if table.mounted:
        yield "mounted"


def _when(turns: Turns) -> str:
    start = f" from turn {turns.first}" if turns.first != Turns().first else ""
    end = f" until turn {turns.last}" if turns.last != Turns().last else ""
    return start + end


def _ways_out(side: Side, table: SideTable) -> list[str]:
    if side.routes:
        return [f"picks one of {len(side.routes)} routes in secret"]
    if not table.escape:
        return ["may not escape"]
    exits = [f"exit {name} is {way.by}{_when(way)}" for name, way in table.exits.items()]
    return [f"may escape by {table.escape}{_when(table.escape_turns)}", *exits]


def _side_terms(side: Side, table: SideTable) -> Iterator[str]:
    """Phrases for what holds for all of a side's detachments."""
    if table.ally:
        yield f"ally of the {table.ally}"
    if len(side.options) > 1:
        yield f"{'rolls for' if table.roll_for_option else 'chooses'} {' or '.join(side.options)}"
    for limit in table.setup_limits:
        yield f"at most {limit.attack} attack in {limit.region}"
    if side.camouflage:
        yield "camouflaged"
    if table.may_not:
        yield ban_words(table.may_not)
    if missiles := table.cruise_missiles:
        has_limit = "stock" in missiles.model_dump(exclude_defaults=True)
        stock = f" and {missiles.stock} in all" if has_limit else ""
        yield f"cruise missiles by {missiles.enter}, {missiles.per_turn} a turn{stock}"
    if side.builds:
        yield f"builds {', '.join(side.builds)}"
    yield from _ways_out(side, table)
    yield "goals: " + ", ".join(f"{goal.aim} {goal.subject}" for goal in side.goals)


class CheckedCase:
    """A valid case, as it will be played.

    Attributes:
        forces: A row for each detachment and unit, with its count and VP.
        rules: The value of each rule switch.
        notes: The caveats that the case's results will carry.
    """

    def __init__(self, case: Case) -> None:
        self._case = case
        self.rules = case.scenario.rules.model_dump()
        self.notes = case_notes(case)
        rows = [
            (
                part.side,
                name,
                count,
                count * case.units[name].vp,
                part.name,
                part.table.option or "",
            )
            for part in case.detachments
            for name, count in part.counts.items()
        ]
        columns = ["side", "unit", "count", "vp", "detachment", "option"]
        self.forces = pd.DataFrame(rows, columns=columns)

    def _placed(self, owner: Side | Detachment) -> dict[str, dict[str, Any]]:
        """The named units, each with its type, its hex and any damage."""
        placed = {}
        for piece in owner.pieces:
            if not piece.name:
                continue
            label = None if piece.hex is None else self._case.board.grid.label(piece.hex)
            facts: dict[str, Any] = {"unit": piece.kind, "hex": label}
            if self._case.units[piece.kind].category == "building":
                facts["sp"] = piece.stock
            if piece.lost:
                facts["lost"] = piece.lost
            placed[piece.name] = facts
        return placed

    def _detachment(self, part: Detachment) -> dict[str, Any]:
        terms = part.table.model_dump(exclude_defaults=True, exclude={*Buyer.model_fields})
        unspent = part.purchase.unspent
        placed = list(self._placed(part))
        return terms | {"force": part.counts, "unspent_vp": unspent, "placed": placed}

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        case = self._case
        board = self._case.board
        return {
            "scenario": case.label,
            "first": case.first,
            "sides": {
                side.name: {
                    "force": side.counts,
                    "ally": case.scenario.sides[side.name].ally,
                    "options": list(side.options),
                    "detachments": {p.name: self._detachment(p) for p in side.detachments[1:]},
                    "unspent_vp": side.purchase.unspent,
                    "placed": self._placed(side),
                    "setup_limits": [
                        limit.model_dump() for limit in case.scenario.sides[side.name].setup_limits
                    ],
                    "camouflage": side.camouflage,
                    "goals": [{goal.aim: goal.subject} for goal in side.goals],
                }
                for side in case.sides
            },
            **(describe_triggers(case) if isinstance(case, OgreCase) else {}),
            "rules": self.rules,
            "values": case.scenario.values,
            "end": case.scenario.end,
            "victory": [level.model_dump() for level in case.scenario.victory],
            "map": {"name": board.file.name, "stand_in": board.file.stand_in, "mix": board.mix()},
            "notes": self.notes,
        }

    def plot(self) -> "Figure":
        """The map with numbered hexes, where each side starts, and the named units."""
        from experiments.authoring.zones_chart import case_chart

        return case_chart(self._case)

    def _cost(self, buyer: Buyer, name: str, count: float) -> str:
        """The VP of so many units, and the points that they take from a pool of the buyer's own."""
        unit = self._case.units[name]
        cost = f"{round(count * unit.vp, 2):g} VP"
        paid = priced(buyer, {name: unit})[name]
        if paid.pool in buyer.pools:
            points = count * paid.vp / buyer.pools[paid.pool].vp
            cost += f", for {round(points, 2):g} {paid.pool} points"
        return cost

    def _rows(self, part: Detachment) -> list[list[str]]:
        units = self._case.units
        unit_summary = self._case.rule_set.unit_words
        rows = []
        for name, count in part.counts.items():
            bought = part.purchase.counts.get(name, 0)
            free = round(count - bought, 9)
            for n, cost in ((bought, self._cost(part.table, name, bought)), (free, "free")):
                if n:
                    rows.append([f"{wording.amount(n)} x {name}", cost, unit_summary(units[name])])
        for name, spot in self._placed(part).items():
            where = f"{spot['unit']} in {spot['hex'] or 'a hex that the side picks'}"
            figures = unit_summary(units[spot["unit"]], spot.get("sp"))
            rows.append([name, "free", f"{where}: {figures}{damage_words(spot.get('lost', {}))}"])
        for pool, unspent in part.purchase.unspent.items():
            budget = f"of {part.table.budget[pool]:g} {pool} points"
            rows.append(["unspent", f"{round(unspent, 4):g} VP", budget])
        return rows

    def _side(self, side: Side) -> str:
        table = self._case.scenario.sides[side.name]
        own, *others = side.detachments
        terms = list(_detachment_terms(own, table)) if own.pieces else []
        terms += _side_terms(side, table)
        lines = [f"{side.name}: {'; '.join(terms)}"]
        lines += [textwrap.indent(wording.table(self._rows(own), 3), "  ")]
        for part in others:
            lines.append(f"  detachment {part.name}: {'; '.join(_detachment_terms(part, table))}")
            lines.append(textwrap.indent(wording.table(self._rows(part), 3), "    "))
        return "\n".join(filter(None, lines))

    def __str__(self) -> str:
        case = self._case
        board = case.board
        levels = [
            [f"  {level.name}", " ".join((level.when or "otherwise").split())]
            for level in case.scenario.victory
        ]
        if case.scenario.end:
            levels.append(["  (play ends when)", case.scenario.end])
        values = [[f"  {n}", " ".join(str(v).split())] for n, v in case.scenario.values.items()]
        rules = [[f"  rules.{name}", json.dumps(value)] for name, value in self.rules.items()]

        legend = terrain_key(board)
        first = "A die decides who" if case.first == DIE_ROLL else f"The {case.first}"
        parts = [
            f"{case.label} is valid: {case.scenario.name}. {first} moves first.",
            *map(self._side, case.sides),
        ]
        if isinstance(case, OgreCase):
            parts += [*trigger_blocks(case), *position_blocks(case)]
        if values:
            parts.append(wording.table([["Values", ""], *values], 2))
        parts += [
            wording.table([["Victory", ""], *levels], 2),
            wording.table([["Rulings in force", ""], *rules], 2),
            f"Map {board.file.name}, {board.file.lower_columns} columns lower: {legend}",
            board.text(),
        ]
        if any(board.contours):
            contours = textwrap.dedent(board.file.contours).strip()
            parts.append(f"Contours, in steps of 20 m\n{contours}")
        if self.notes:
            parts.append(wording.bullets("Notes", self.notes))
        return "\n\n".join(parts)

    __repr__ = __str__

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(str(self))}</pre>"
