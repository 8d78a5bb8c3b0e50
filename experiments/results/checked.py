"""A case as it will be played."""

import html
import json
import textwrap
from typing import TYPE_CHECKING, Any

import pandas as pd

from experiments.replays.key import damage_words
from experiments.results import wording
from experiments.results.briefing import detachment_terms, side_terms
from experiments.results.notes import case_notes
from simcore.scenario.case import Case
from simcore.scenario.detachments import Detachment
from simcore.scenario.schema import DIE_ROLL, Buyer
from simcore.scenario.sides import Side

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Checked:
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
        from experiments.charts.zones import case_chart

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
