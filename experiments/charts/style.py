"""The look that all charts share."""

import io
import textwrap

from matplotlib.axes import Axes
from matplotlib.figure import Figure

DRAW_COLOR = "#c8c8c8"
INK = "#333333"
DPI = 130
_WIDTH = 9  # inches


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


def framed(title: str, findings: list[str], caveats: list[str], height: float) -> Chart:
    """A figure with its finding above and its caveats below."""
    above = [line for text in findings for line in textwrap.wrap(plain(text), 112)]
    below = textwrap.wrap(plain(" ".join(caveats)), 150)
    top, bottom = 0.55 + 0.19 * len(above), 0.15 + 0.15 * len(below)
    total = top + height + bottom
    chart = Chart(figsize=(_WIDTH, total), dpi=DPI)
    chart.set_layout_engine(
        "constrained", rect=(0.01, bottom / total, 0.98, height / total), hspace=0.08
    )
    chart.text(0.015, 1 - 0.12 / total, plain(title), size=13, weight="bold", va="top")
    chart.text(0.015, 1 - 0.45 / total, "\n".join(above), size=10, va="top", color=INK)
    chart.text(0.015, 0.08 / total, "\n".join(below), size=7.5, va="bottom", color="#666666")
    return chart


def tidy(axes: Axes) -> None:
    """For a chart with a row for each thing."""
    axes.spines[["top", "right", "left"]].set_visible(False)
    axes.tick_params(axis="y", length=0)
    axes.yaxis.set_inverted(True)
