"""The result of `map`."""

import html
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from experiments.core.results import wording
from simcore.scenario.maps.grid_map import Hexside, Map

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def terrain_key(board: Map) -> str:
    """Each terrain's symbol, name and share of the hexes, on one line."""
    chart = board.chart.terrain
    mix = board.mix().items()
    return "   ".join(f"{chart[name].symbol} {name} {share:.0%}" for name, share in mix)


class MapView:
    """A map by itself, for proofreading.

    Attributes:
        hexes: A row for each hex, with its terrain and its contour.
        files: The paths that `map` wrote.
    """

    def __init__(self, board: Map) -> None:
        self._board = board
        self.files = list[Path]()
        labels = pd.Index(map(board.grid.label, range(len(board.terrain))), name="hex")
        self.hexes = pd.DataFrame({"terrain": board.terrain, "contour": board.contours}, labels)

    def _pairs(self, sides: frozenset[Hexside]) -> list[str]:
        return sorted("-".join(map(self._board.grid.label, sorted(side))) for side in sides)

    def _dead_ends(self, links: frozenset[Hexside], exits: frozenset[int]) -> list[str]:
        """The hexes where a route stops short, which is how a slip in tracing most often shows."""
        hexes = [at for link in links for at in link]
        ends = {at for at in hexes if hexes.count(at) == 1} - exits
        return list(map(self._board.grid.label, sorted(ends)))

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        board = self._board
        label = self._board.grid.label
        routes = {"roads": (board.roads, board.road_ends), "rails": (board.rails, board.rail_ends)}
        return {
            **board.file.model_dump(include={"name", "stand_in", "lower_columns"}),
            "terrain": self.hexes["terrain"].to_dict(),
            "contours": self.hexes["contour"][self.hexes["contour"] > 0].to_dict(),
            **{
                key: self._pairs(getattr(board, key))
                for key in (*routes, "streams", "ridges", "ramps")
            },
            "exits": {key: list(map(label, sorted(ends))) for key, (_, ends) in routes.items()},
            "dead_ends": {key: self._dead_ends(*route) for key, route in routes.items()},
        }

    def plot(self) -> "Figure":
        """The map, with every hex numbered."""
        from experiments.core.charts.board import numbered_map_chart

        return numbered_map_chart(self._board)

    def __str__(self) -> str:
        board = self._board
        found = self.to_dict()
        title = f"{board.file.name} (stand-in)" if board.file.stand_in else board.file.name
        lines = [
            f"Map {title}: {len(board.terrain):,} hexes, {board.file.lower_columns} columns lower",
            terrain_key(board),
            f"\n{board.text()}\n",
        ]
        for key in ("roads", "rails"):
            if found[key]:
                links = wording.counted(len(found[key]), "link")
                exits = " ".join(found["exits"][key]) or "no hex"
                ends = " ".join(found["dead_ends"][key]) or "no hex"
                lines.append(f"{key.title()}: {links}; off the map at {exits}; dead ends at {ends}")
        for key in ("streams", "ridges", "ramps"):
            if found[key]:
                lines.append(f"{key.title()}: {wording.counted(len(found[key]), 'hexside')}")
        return "\n".join(lines).rstrip()

    __repr__ = __str__

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(str(self))}</pre>"
