"""The chart of a search."""

from typing import TYPE_CHECKING, Any

from matplotlib.axes import Axes

from experiments.core.charts.colors import SIDE_COLORS
from experiments.core.charts.style import (
    FAINT,
    Chart,
    captioned_chart,
    escape_math,
    label_rows,
    legend_above,
    percent_axis,
    style_rows,
    wrapped,
)

if TYPE_CHECKING:
    import pandas as pd

    from experiments.force_search.result import Purchases

_KEY = "Whiskers are 95% intervals, from games that the search never saw."
_LABEL_WIDTH = 54


def _dots(axes: Axes, table: "pd.DataFrame", label: str, **style: Any) -> Any:
    value, low, high = table.to_numpy(float).T
    whiskers = [value - low, high - value]
    return axes.errorbar(
        value, range(len(table)), xerr=whiskers, label=escape_math(label), lw=1, **style
    )


def _label(name: str, force: str) -> str:
    """A row's label. A one-type force needs no list; in any other, a count stays with its unit."""
    if name.startswith("all "):
        return wrapped(name, _LABEL_WIDTH)
    items = (item.replace(" ", "\N{NO-BREAK SPACE}") for item in force.split(", "))
    return f"{wrapped(name, _LABEL_WIDTH)}:\n{wrapped(', '.join(items), _LABEL_WIDTH)}"


def purchases_chart(found: "Purchases") -> Chart:
    """Each force's score, against the opponent as given and against its best answer."""
    forces = found.forces
    labels = [_label(str(name), force) for name, force in forces["force"].items()]
    height = (0.08 + 0.145 * max(len(label.splitlines()) for label in labels)) * len(labels)
    caveats = [f"{found._heading()}.", _KEY, *found.notes]
    title = f"The {found.side}'s purchases in {found.label}"
    chart = captioned_chart(title, [found.verdict], caveats, max(height, 0.3 * len(labels)) + 0.9)
    axes = chart.subplots()
    colors = dict(zip(found.sides, SIDE_COLORS, strict=False))
    scores = forces[["value", "low", "high"]]
    legend = [
        _dots(axes, scores, "against the opponent as given", fmt="o", color=colors[found.side])
    ]
    figures = [f"{value:.1%}" for value in forces["value"]]
    if found.rival is not None:
        answered = forces[["answered", "answered_low", "answered_high"]]
        color = colors[found.rival]
        legend.append(
            _dots(axes, answered, "against its best answer", fmt="s", color=color, mfc="white")
        )
        figures = [f"{a}, then {b:.1%}" for a, b in zip(figures, forces["answered"], strict=True)]
    label_rows(axes, figures)
    legend_above(axes, legend)
    axes.axvline(found.even, color=FAINT, lw=1, ls=":")
    axes.set_yticks(range(len(labels)), labels, size=8.5)
    axes.set(xlim=(-0.02, 1.02), ylim=(-0.5, len(labels) - 0.5))
    axes.set_xlabel(escape_math(f"The {found.side}'s score; the dotted line is even"))
    axes.grid(axis="y", color="#eeeeee")
    percent_axis(axes.xaxis)
    style_rows(axes)
    return chart
