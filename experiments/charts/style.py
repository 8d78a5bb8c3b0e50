"""The look that all charts share."""

import contextlib
import contextvars
import io
import textwrap
from collections.abc import Iterator
from typing import Any

from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.transforms import ScaledTranslation

DRAW_COLOR = "#c8c8c8"
INK, FAINT = "#333333", "#666666"
DPI = 130
_LEGEND: dict[str, Any] = {"frameon": False, "fontsize": 8, "handlelength": 1.4, "columnspacing": 1}
_WIDTH = 9  # inches
_MOST_CAVEATS = 7  # lines

_in_page = contextvars.ContextVar("in_page", default=False)


class Chart(Figure):
    """A figure that shows itself in a notebook, without pyplot and its global state."""

    def _repr_png_(self) -> bytes:
        image = io.BytesIO()
        self.savefig(image, format="png", dpi=90)
        return image.getvalue()


def plain(text: str) -> str:
    """Keep matplotlib from reading a name as mathematics."""
    return text.replace("$", r"\$")


def wrapped(text: str, width: int = 30) -> str:
    return plain(textwrap.fill(text, width, max_lines=4, placeholder=" ..."))


@contextlib.contextmanager
def in_page() -> Iterator[None]:
    """Charts drawn inside the block leave their findings and notes to the page around them."""
    token = _in_page.set(True)
    try:
        yield
    finally:
        _in_page.reset(token)


def _lines(text: str, width: int, most: int | None = None) -> list[str]:
    return textwrap.wrap(text, width, break_on_hyphens=False, max_lines=most, placeholder=" ...")


def framed(title: str, findings: list[str], caveats: list[str], height: float) -> Chart:
    """A figure with its finding above and its caveats below: first its method, then its key."""
    findings, caveats = ([], caveats[:2]) if _in_page.get() else (findings, caveats)
    above = [line for text in findings for line in _lines(plain(text), 112)]
    below, title = _lines(plain(" ".join(caveats)), 150, _MOST_CAVEATS), _lines(title, 76, 1)[0]
    top, bottom = 0.55 + 0.19 * len(above), 0.15 + 0.15 * len(below)
    total = top + height + bottom
    chart = Chart(figsize=(_WIDTH, total), dpi=DPI)
    chart.set_layout_engine(
        "constrained", rect=(0.01, bottom / total, 0.98, height / total), hspace=0.08
    )
    chart.text(0.015, 1 - 0.12 / total, plain(title), size=13, weight="bold", va="top")
    chart.text(0.015, 1 - 0.45 / total, "\n".join(above), size=10, va="top", color=INK)
    chart.text(0.015, 0.08 / total, "\n".join(below), size=7.5, va="bottom", color=FAINT)
    return chart


def tidy(axes: Axes) -> None:
    """For a chart with a row for each thing."""
    axes.spines[["top", "right", "left"]].set_visible(False)
    axes.tick_params(axis="y", length=0)
    axes.yaxis.set_inverted(True)


def beside(axes: Axes, figures: list[str]) -> None:
    """A column of text to the right of the rows."""
    for row, text in enumerate(figures):
        axes.text(1.01, row, text, size=9, va="center", transform=axes.get_yaxis_transform())


def legend_above(axes: Axes, handles: list[Any], columns: int = 5, clear: float = 0) -> None:
    """`clear` is the inches to leave for a title."""
    raised = axes.transAxes + ScaledTranslation(0, clear, axes.figure.dpi_scale_trans)
    place: dict[str, Any] = {
        "loc": "lower right",
        "bbox_to_anchor": (1, 1),
        "bbox_transform": raised,
    }
    axes.legend(handles=handles, ncols=columns, **place, **_LEGEND)


def percent_axis(axis: Axis) -> None:
    axis.set_major_formatter(lambda share, _: f"{100 * share:.4g}%")
