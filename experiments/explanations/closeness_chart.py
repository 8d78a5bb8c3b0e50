"""The chart of the chance of winning, turn by turn."""

import numpy as np
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from experiments.core.charts.style import (
    DRAW_COLOR,
    INK,
    Chart,
    escape_math,
    legend_above,
    percent_axis,
)
from experiments.core.results.run import Run
from experiments.explanations.chart_frame import answer_chart, color_of
from experiments.explanations.closeness import DECIDED, Closeness

_STILL_IN_PLAY = 0.03  # The chart stops once fewer games than this go on.


def closeness_chart(closeness: Closeness, run: Run) -> Chart:
    """Some games' chances, their means in wins and in losses, and the share that are decided."""
    key = (
        f"Thin lines are the first {len(closeness.examples)} games. A game is decided once its "
        f"winner's chance stays at {DECIDED:.0%} or more. The chance was learned from "
        f"{closeness.learned_from:,} other games."
    )
    chart = answer_chart(closeness, run, key, 4.6)
    chances, shares = chart.subplots(2, sharex=True, height_ratios=[3, 1.2])
    rival = next(side for side in run.sides if run.teams[side] != run.teams[closeness.side])
    won, lost = color_of(run, closeness.side), color_of(run, rival)
    for game in closeness.examples:
        color = {1.0: won, 0.0: lost}.get(game[-1], DRAW_COLOR)
        chances.plot(game, color=color, lw=0.6, alpha=0.35)
    rows = closeness.by_turn
    chances.plot(np.array([row.in_wins for row in rows], float), color=won, lw=2.5)
    chances.plot(np.array([row.in_losses for row in rows], float), color=lost, lw=2.5)
    means = (("in games that it won", won), ("in games that it lost", lost))
    legend_above(chances, [Line2D([], [], color=c, lw=2.5, label=f"mean {n}") for n, c in means])
    chances.set(ylim=(-0.02, 1.02), ylabel=escape_math(f"The {closeness.side}'s chance"))

    shares.plot([row.decided for row in rows], color=INK, label="decided")
    shares.plot([1 - row.in_play for row in rows], color=INK, ls="--", lw=1, label="over")
    shares.legend(frameon=False, fontsize=8, loc="best")
    last = next(row.turn for row in rows if row.in_play < _STILL_IN_PLAY)
    shares.set(xlim=(0, max(1, last)), ylim=(-0.03, 1.03), ylabel="Games")
    shares.set_xlabel("After turn, where 0 is the set-up")
    shares.xaxis.set_major_locator(MaxNLocator(12, integer=True))
    for axes in (chances, shares):
        percent_axis(axes.yaxis)
        axes.spines[["top", "right"]].set_visible(False)
    return chart
