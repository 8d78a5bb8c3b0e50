"""A case as it will be played."""

import html
import json
from typing import TYPE_CHECKING, Any

import pandas as pd

from experiments.results import wording
from experiments.results.catalog import unit_summary
from experiments.results.notes import case_notes
from simcore.files.case import Case
from simcore.files.schema import DIE_ROLL
from simcore.files.sides import Side
from simcore.files.terrain import terrain_chart

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Checked:
    """`forces` as bought, the `rules` in force, and the `notes` that its results will carry."""

    def __init__(self, case: Case) -> None:
        self._case = case
        self.rules, self.notes = case.scenario.rules.model_dump(), case_notes(case)
        rows = [
            (side.name, name, count, count * case.units[name].vp)
            for side in case.sides
            for name, count in side.purchase.counts.items()
        ]
        self.forces = pd.DataFrame(rows, columns=["side", "unit", "count", "vp"])

    def _placed(self, side: Side) -> dict[str, dict[str, Any]]:
        label = self._case.board.grid.label
        return {
            piece.name: {"unit": piece.kind, "hex": None if piece.hex is None else label(piece.hex)}
            | ({"sp": piece.stock} if self._case.units[piece.kind].category == "building" else {})
            for piece in side.pieces
            if piece.name
        }

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        case, board = self._case, self._case.board
        return {
            "scenario": case.label,
            "first": case.first,
            "sides": {
                side.name: {
                    "force": side.purchase.counts,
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
            "end": case.scenario.end,
            "victory": [level.model_dump() for level in case.scenario.victory],
            "map": {"name": board.file.name, "stand_in": board.file.stand_in, "mix": board.mix()},
            "notes": self.notes,
        }

    def plot(self) -> "Figure":
        """The map with numbered hexes, where each side starts, and the named units."""
        from experiments.charts.board import case_chart

        return case_chart(self._case)

    def _side(self, side: Side) -> str:
        table, units = self._case.scenario.sides[side.name], self._case.units
        facts = [f"enters by {' or by '.join(table.enter)}"] if table.enter else []
        facts += [f"sets up {table.setup} ({len(side.zone)} hexes)"] if side.zone else []
        facts += [
            f"at most {limit.attack} attack in {limit.region}" for limit in table.setup_limits
        ]
        facts += ["camouflaged"] * side.camouflage
        facts += [f"may escape by {table.escape}" if table.escape else "may not escape"]
        facts += ["goals: " + ", ".join(f"{goal.aim} {goal.subject}" for goal in side.goals)]
        rows = [
            [f"  {count} x {name}", f"{count * units[name].vp:g} VP", unit_summary(units[name])]
            for name, count in side.purchase.counts.items()
        ]
        for name, spot in self._placed(side).items():
            where = f"{spot['unit']} in {spot['hex'] or 'a hex that the side picks'}"
            rows.append(
                [
                    f"  {name}",
                    "free",
                    f"{where}: {unit_summary(units[spot['unit']], spot.get('sp'))}",
                ]
            )
        for pool, unspent in side.purchase.unspent.items():
            rows.append(
                ["  unspent", f"{unspent:g} VP", f"of {table.budget[pool]:g} {pool} points"]
            )
        heading = f"{side.name}: {'; '.join(facts)}"
        return f"{heading}\n{wording.table(rows, 3)}"

    def __str__(self) -> str:
        case, board, chart = self._case, self._case.board, terrain_chart().terrain
        levels = [
            [f"  {level.name}", " ".join((level.when or "otherwise").split())]
            for level in case.scenario.victory
        ]
        levels += [["  (play ends when)", case.scenario.end]] if case.scenario.end else []
        rules = [[f"  rules.{name}", json.dumps(value)] for name, value in self.rules.items()]
        legend = "   ".join(
            f"{chart[n].symbol} {n} {share:.0%}" for n, share in board.mix().items()
        )
        first = "A die decides who" if case.first == DIE_ROLL else f"The {case.first}"
        parts = [
            f"{case.label} is valid: {case.scenario.name}. {first} moves first.",
            *map(self._side, case.sides),
            wording.table([["Victory", ""], *levels], 2),
            wording.table([["Rulings in force", ""], *rules], 2),
            f"Map {board.file.name}, {board.file.lower_columns} columns lower: {legend}",
            board.text(),
        ]
        return "\n\n".join(parts + [wording.bullets("Notes", self.notes)] * bool(self.notes))

    __repr__ = __str__

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(str(self))}</pre>"
