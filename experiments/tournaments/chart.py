"""The chart of a tournament."""

import re
from typing import TYPE_CHECKING

from matplotlib.colors import LinearSegmentedColormap
from matplotlib.patches import Rectangle

from experiments.core.charts.colors import SIDE_COLORS
from experiments.core.charts.style import INK, Chart, captioned_chart, escape_math, wrapped

if TYPE_CHECKING:
    from experiments.tournaments.result import Tournament

_SCALE = LinearSegmentedColormap.from_list("score", [SIDE_COLORS[1], "#f4f4f4", SIDE_COLORS[0]])
_ROOMY = 6  # columns; with more, a cell has no room for its interval


def _labels(result: "Tournament", side: str, width: int) -> list[str]:
    labels = []
    for name, share in result.mixes["share"].loc[side].items():
        label = wrapped(re.sub("([,+:])", r"\1 ", str(name)), width)
        labels.append(f"{label}\nmix: {share:.0%}" if share > 0 else label)
    return labels


def tournament_chart(result: "Tournament") -> Chart:
    """The grid of scores, with each side's mix along its edge."""
    first, second = result.sides
    height, width = result.grid.shape
    rows = _labels(result, first, 24)
    columns = _labels(result, second, max(8, 72 // width))
    row_lines, head_lines = (max(len(t.splitlines()) for t in texts) for texts in (rows, columns))
    key = f"Cells give the {first}'s score and its 95% interval; outlined ones are in the mixes."
    chart = captioned_chart(
        f"Tournament in {result.label}",
        [result.verdict],
        [f"{result._heading()}.", key, *result.notes],
        0.5 + 0.18 * head_lines + height * max(0.65, 0.2 * row_lines),
    )
    axes = chart.subplots()
    shares = result.mixes["share"]
    axes.pcolormesh(result.grid.to_numpy(), cmap=_SCALE, vmin=0, vmax=1, ec="white", lw=2)
    for place, ((own, other), value, low, high) in enumerate(result.cells.itertuples()):
        y, x = divmod(place, width)
        words = f"{value:.1%}"
        if width <= _ROOMY:
            words += f"\n{100 * low:.1f} to {100 * high:.1f}"
        ink = "white" if abs(value - 0.5) > 0.36 else "black"
        axes.text(x + 0.5, y + 0.5, words, ha="center", va="center", size=9, color=ink)
        if shares[first, own] > 0 and shares[second, other] > 0:
            axes.add_patch(
                Rectangle((x, y), 1, 1, fill=False, ec=INK, lw=2, clip_on=False, zorder=3)
            )
    axes.set_xticks([x + 0.5 for x in range(width)], columns, size=9)
    axes.set_yticks([y + 0.5 for y in range(height)], rows, size=9)
    axes.set_ylabel(escape_math(first), color=SIDE_COLORS[0], weight="bold")
    axes.set_xlabel(escape_math(second), color=SIDE_COLORS[1], weight="bold")
    axes.xaxis.set_label_position("top")
    axes.tick_params(length=0, labeltop=True, labelbottom=False)
    axes.spines[:].set_visible(False)
    axes.yaxis.set_inverted(True)
    return chart
