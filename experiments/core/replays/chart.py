"""Draws one game on its map: every move, and where each unit was lost."""

from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D

from experiments.core.charts.board import board_chart, centers_of, draw_map, map_title
from experiments.core.charts.colors import SIDE_COLORS
from experiments.core.charts.style import Chart, escape_math

if TYPE_CHECKING:
    from experiments.core.replays.replay import Replay

_APART = 0.18  # the sides' tracks, in hex radii


def tracks_chart(replay: "Replay") -> Chart:
    """The map, with every move and loss of one game."""
    board, units = replay.case.board, replay.scene["units"]
    chart = board_chart(board)
    axes = chart.subplots()
    legend = draw_map(axes, board)
    for number, (side, color) in enumerate(zip(replay.policies, SIDE_COLORS, strict=False)):
        spots = dict(zip(replay.scene["map"]["terrain"], centers_of(board), strict=True))
        shift = _APART * (2 * number - 1)
        tracks = [
            np.array([spots[at] + shift for at in [event["start"], *event["path"]] if at])
            for event in replay.log
            if event["event"] in ("moved", "landed") and event["side"] == side
        ]
        axes.add_collection(LineCollection(tracks, colors=color, linewidths=1.6, alpha=0.55))
        lost = [
            spots[event["hex"]] + shift
            for event in replay.log
            if event["event"] == "destroyed"
            and units[event["unit"]]["side"] == side
            and event["hex"]
        ]
        x, y = np.reshape(lost, (-1, 2)).T
        style: dict[str, Any] = {"marker": "X", "ms": 9, "mec": "white", "color": color}
        axes.add_line(Line2D(x, y, ls="", zorder=3, **style))
        legend.append(Line2D([], [], label=f"{side} moves and losses", **style))
    title = f"{escape_math(replay.heading)}\n{escape_math(replay.level)}, on {map_title(board)}"
    axes.set_title(title, loc="left", weight="bold")
    chart.legend(handles=legend, loc="outside right center", frameon=False)
    return chart
