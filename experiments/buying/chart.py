"""The chart of the forces that the players bought."""

from typing import TYPE_CHECKING

import numpy as np
from matplotlib import colormaps
from matplotlib.patches import Patch

from experiments.core.charts.style import (
    Chart,
    captioned_chart,
    escape_math,
    label_rows,
    legend_above,
    style_rows,
    wrapped,
)

if TYPE_CHECKING:
    from experiments.buying.result import Buying

_KEY = "Each bar is one force. The figures in it count the units, and that beside it is its chance."


def buying_chart(found: "Buying") -> Chart:
    """A bar for each force, in which each type of unit is as long as its VP."""
    rows = [(buyer, *pair) for buyer in found._record.forces for pair in found._forces(buyer)]
    units = found.cases[0].record.units
    kinds = [kind for kind in units if any(counts.get(kind) for *_, counts in rows)]
    palette = colormaps["Set3"]
    colors = {kind: palette(number % palette.N) for number, kind in enumerate(kinds)}
    caveats = [f"{found._heading()}.", _KEY, *found.notes]
    title = f"What the players buy in {found.label}"
    chart = captioned_chart(title, [found.verdict], caveats, 1.2 + 0.4 * len(rows))
    axes = chart.subplots()
    spent = np.zeros(len(rows))
    for kind in kinds:
        counts = [own.get(kind, 0) for *_, own in rows]
        widths = np.array(counts) * units[kind].get("vp", 0)
        bars = axes.barh(range(len(rows)), widths, 0.7, spent, color=colors[kind], ec="white")
        axes.bar_label(bars, [str(n or "") for n in counts], label_type="center", size=9)
        spent = spent + widths
    axes.set_yticks(range(len(rows)), [wrapped(buyer) for buyer, *_ in rows], size=9)
    label_rows(axes, [f"{chance:.0%}" for _, chance, _ in rows])
    axes.set(xlabel="VP", ylim=(-0.6, len(rows) - 0.4))
    style_rows(axes)
    legend_above(axes, [Patch(color=color, label=escape_math(k)) for k, color in colors.items()])
    return chart
