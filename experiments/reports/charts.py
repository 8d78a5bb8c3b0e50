"""The chart of the losses by type."""

import pandas as pd
from matplotlib.patches import Patch

from experiments.core.charts.colors import SIDE_COLORS
from experiments.core.charts.style import (
    Chart,
    captioned_chart,
    escape_math,
    label_rows,
    legend_above,
    percent_axis,
    style_rows,
    wrapped,
)


def losses_chart(losses: pd.DataFrame) -> Chart:
    """A panel for each case, with a bar for each type of unit."""
    cases = list(losses.reset_index().groupby("case", sort=False))
    heights = [0.24 * len(rows) for _, rows in cases]
    key = "The mean game. Captured units count as lost."
    chart = captioned_chart("Losses by type", [], [key], sum(heights) + 0.45 * len(cases) + 0.7)
    panels = chart.subplots(len(cases), sharex=True, squeeze=False, height_ratios=heights)[:, 0]
    colors = dict(zip(losses.index.unique("side"), SIDE_COLORS, strict=False))
    for axes, (label, rows) in zip(panels, cases, strict=True):
        axes.barh(range(len(rows)), 1, 0.7, color="#f0f0f0")
        axes.barh(range(len(rows)), rows["share"], 0.7, color=rows["side"].map(colors))
        axes.set_yticks(range(len(rows)), list(map(escape_math, rows["unit"])), size=9)
        pairs = zip(rows["lost"], rows["fielded"], strict=True)
        label_rows(axes, [f"{lost:.1f} of {round(fielded, 1):g}" for lost, fielded in pairs])
        axes.set_title(wrapped(str(label), 90), loc="left", size=9)
        axes.set(xlim=(0, 1), ylim=(-0.5, len(rows) - 0.5))
        percent_axis(axes.xaxis)
        style_rows(axes)
    legend_above(
        panels[0], [Patch(color=c, label=escape_math(s)) for s, c in colors.items()], clear=0.2
    )
    panels[-1].set_xlabel("Share of those fielded")
    return chart
