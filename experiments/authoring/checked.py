"""A case as it will be played, which is the result of `check`."""

import html
import json
import textwrap
from typing import TYPE_CHECKING, Any

import pandas as pd

from experiments.core.replays.key import damage_words
from experiments.core.results import wording
from experiments.core.results.notes import case_notes
from simcore.core.case import Case
from simcore.scenario.schema import DIE_ROLL, Buyer, SideTable, Turns
from simcore.scenario.sides import Detachment, Side

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def _arrival(part: Detachment) -> list[str]:
    table = part.table
    terms = [f"{'from' if table.roll or table.when else 'in'} turn {table.arrives}"] * bool(
        table.arrives
    )
    terms += [f"when {' '.join(table.when.split())}"] if table.when else []
    terms += [f"on a roll of {table.roll} or more"] * bool(table.roll)
    return [f"arrives {', '.join(terms)}"] * bool(terms)


def _entry(part: Detachment) -> list[str]:
    table, zones = part.table, " or by ".join(part.enter)
    return [
        f"enters by {'its route' if part.follows_route else zones}"
        + f", as the {table.enter_chosen_by} chooses" * bool(table.enter_chosen_by),
        *["in column"] * table.column,
        *["may wait"] * table.may_wait,
        *[f"aboard {table.craft}"] * bool(table.craft),
    ]


def _set_up(part: Detachment, side: SideTable) -> list[str]:
    table, hexes = part.table, len(part.zone or ())
    return [
        f"sets up {table.setup or side.setup} ({hexes} hex{'es' * (hexes > 1)})",
        *[f"at least {table.keep_off} from the enemy"] * bool(table.keep_off),
        *[f"in stacks of {table.stacks}"] * bool(table.stacks),
        *[f"with {' or '.join(table.stack_with)}"] * bool(table.stack_with),
        *["in secret"] * table.secret,
        *["disguised"] * bool(table.disguise),
    ]


def detachment_terms(part: Detachment, side: SideTable) -> list[str]:
    """When and where it takes the field."""
    table = part.table
    terms = [f"option {table.option}"] * bool(table.option)
    terms += [f"stage {table.stage}"] * bool(table.stage) + _arrival(part)
    terms += _entry(part) if part.entries else _set_up(part, side) if part.zone else []
    return terms + ["mounted"] * table.mounted


def _when(turns: Turns) -> str:
    first, last = turns.first != Turns().first, turns.last != Turns().last
    return f" from turn {turns.first}" * first + f" until turn {turns.last}" * last


def _ways_out(side: Side, table: SideTable) -> list[str]:
    if side.routes:
        return [f"picks one of {len(side.routes)} routes in secret"]
    if not table.escape:
        return ["may not escape"]
    exits = [f"exit {name} is {way.by}{_when(way)}" for name, way in table.exits.items()]
    return [f"may escape by {table.escape}{_when(table.escape_turns)}", *exits]


def side_terms(side: Side, table: SideTable) -> list[str]:
    """What holds for all its detachments."""
    terms = [f"ally of the {table.ally}"] * bool(table.ally)
    if side.options[1:]:
        way = "rolls for" if table.roll_for_option else "chooses"
        terms.append(f"{way} {' or '.join(side.options)}")
    terms += [f"at most {limit.attack} attack in {limit.region}" for limit in table.setup_limits]
    terms += ["camouflaged"] * side.camouflage
    if missiles := table.cruise_missiles:
        stock = f" and {missiles.stock} in all" * (
            "stock" in missiles.model_dump(exclude_defaults=True)
        )
        terms.append(f"cruise missiles by {missiles.enter}, {missiles.per_turn} a turn{stock}")
    terms += [f"builds {', '.join(side.builds)}"] * bool(side.builds)
    goals = ", ".join(f"{goal.aim} {goal.subject}" for goal in side.goals)
    return [*terms, *_ways_out(side, table), f"goals: {goals}"]


class CheckedCase:
    """`forces` by detachment, the `rules` in force, and the `notes` that its results will carry."""

    def __init__(self, case: Case) -> None:
        self._case = case
        self.rules, self.notes = case.scenario.rules.model_dump(), case_notes(case)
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
        label = self._case.board.grid.label
        return {
            piece.name: {"unit": piece.kind, "hex": None if piece.hex is None else label(piece.hex)}
            | ({"sp": piece.stock} if self._case.units[piece.kind].category == "building" else {})
            | ({"lost": piece.lost} if piece.lost else {})
            for piece in owner.pieces
            if piece.name
        }

    def _detachment(self, part: Detachment) -> dict[str, Any]:
        terms = part.table.model_dump(exclude_defaults=True, exclude={*Buyer.model_fields})
        unspent, placed = part.purchase.unspent, list(self._placed(part))
        return terms | {"force": part.counts, "unspent_vp": unspent, "placed": placed}

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        case, board = self._case, self._case.board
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

    def _rows(self, part: Detachment) -> list[list[str]]:
        units, unit_summary, rows = self._case.units, self._case.rule_set.unit_words, []
        for name, count in part.counts.items():
            bought = part.purchase.counts.get(name, 0)
            free = round(count - bought, 9)
            for n, cost in ((bought, f"{round(bought * units[name].vp, 2):g} VP"), (free, "free")):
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
        table, (own, *others) = self._case.scenario.sides[side.name], side.detachments
        terms = detachment_terms(own, table) * bool(own.pieces) + side_terms(side, table)
        lines = [f"{side.name}: {'; '.join(terms)}"]
        lines += [textwrap.indent(wording.table(self._rows(own), 3), "  ")]
        for part in others:
            lines.append(f"  detachment {part.name}: {'; '.join(detachment_terms(part, table))}")
            lines.append(textwrap.indent(wording.table(self._rows(part), 3), "    "))
        return "\n".join(filter(None, lines))

    def __str__(self) -> str:
        case, board, chart = self._case, self._case.board, self._case.board.chart.terrain
        levels = [
            [f"  {level.name}", " ".join((level.when or "otherwise").split())]
            for level in case.scenario.victory
        ]
        levels += [["  (play ends when)", case.scenario.end]] if case.scenario.end else []
        values = [[f"  {n}", " ".join(str(v).split())] for n, v in case.scenario.values.items()]
        rules = [[f"  rules.{name}", json.dumps(value)] for name, value in self.rules.items()]
        legend = "   ".join(
            f"{chart[n].symbol} {n} {share:.0%}" for n, share in board.mix().items()
        )
        first = "A die decides who" if case.first == DIE_ROLL else f"The {case.first}"
        parts = [
            f"{case.label} is valid: {case.scenario.name}. {first} moves first.",
            *map(self._side, case.sides),
            *[wording.table([["Values", ""], *values], 2)] * bool(values),
            wording.table([["Victory", ""], *levels], 2),
            wording.table([["Rulings in force", ""], *rules], 2),
            f"Map {board.file.name}, {board.file.lower_columns} columns lower: {legend}",
            board.text(),
            *[f"Contours, in steps of 20 m\n{textwrap.dedent(board.file.contours).strip()}"]
            * any(board.contours),
        ]
        return "\n\n".join(parts + [wording.bullets("Notes", self.notes)] * bool(self.notes))

    __repr__ = __str__

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(str(self))}</pre>"
