"""The look that all charts share."""

import functools
import io
import textwrap
from typing import Any

from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.backend_bases import RendererBase
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.text import Text
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Bbox, ScaledTranslation

from experiments.core.charts.fonts import fallback_families, without_font_warnings

DRAW_COLOR = "#c8c8c8"
INK = "#333333"
FAINT = "#666666"
DPI = 130
_LEGEND: dict[str, Any] = {"frameon": False, "fontsize": 8, "handlelength": 1.4, "columnspacing": 1}
_WIDTH, _TEXT_WIDTH = 9, 8.45  # inches; hinting makes drawn text a little wider than measured
_LONGEST_WORD = 560  # letters, at a size of one point
_MOST_NOTES = 6  # lines


class Chart(Figure):
    """A figure that shows itself in a notebook, without pyplot and its global state."""

    title = ""
    key = ""  # the method and the key, which a page gives as text so that they can wrap
    body: Bbox | None = None  # in inches: all but the title, finding, key and notes

    def _add_fallback_fonts(self) -> None:
        for axis in self.findobj(Axis):
            axis.get_majorticklabels()  # this gives them their text
        texts = self.findobj(Text)
        if fallbacks := fallback_families("".join(text.get_text() for text in texts)):
            for text in texts:
                text.set_fontfamily(list(dict.fromkeys([*text.get_fontfamily(), *fallbacks])))

    def draw(self, renderer: RendererBase) -> None:
        """Draw the chart, with other installed fonts for any characters that its own lacks."""
        with without_font_warnings():
            self._add_fallback_fonts()
            super().draw(renderer)

    def savefig(self, *args: Any, **options: Any) -> None:
        with without_font_warnings():  # it also measures and embeds text outside `draw`
            super().savefig(*args, **options)

    def _repr_png_(self) -> bytes:
        image = io.BytesIO()
        self.savefig(image, format="png", dpi=90)
        return image.getvalue()


def escape_math(text: str) -> str:
    """The text, escaped so that matplotlib does not read a name in it as mathematics."""
    return text.replace("$", r"\$")


def wrapped(text: str, width: int = 30) -> str:
    """A label in up to four escaped lines. A path that is too long for one breaks after a dot."""
    loose = " ".join(word.replace(".", ".\0 ") if word[width:] else word for word in text.split())
    lines = textwrap.fill(loose, width, max_lines=4, placeholder=" ...", break_on_hyphens=False)
    return escape_math(lines.replace("\0 ", "").replace("\0", ""))


@functools.cache
def _inches(word: str, size: float, weight: str) -> float:
    """The width of a word, with the space after it."""
    font = FontProperties(size=size, weight=weight)
    font.set_family([*font.get_family(), *fallback_families(word)])
    with without_font_warnings():
        return float(text_to_path.get_text_width_height_descent(f"{word}|", font, False)[0]) / 72


def _lines(text: str, size: float, most: int = 99, weight: str = "normal") -> list[str]:
    """The text in lines that fit the chart, by the width of its letters and not their number."""
    lines = [""]
    used = 0.0
    for word in text.split():
        for piece in textwrap.wrap(word, int(_LONGEST_WORD / size)):
            width = _inches(piece, size, weight)
            used += width
            if used > _TEXT_WIDTH:
                lines.append("")
                used = width
            lines[-1] = f"{lines[-1]} {piece}".lstrip()
    if lines[most:]:
        lines[most - 1 :] = [lines[most - 1].rpartition(" ")[0] + " ..."]
    return [escape_math(line) for line in lines if line]


def captioned_chart(title: str, findings: list[str], caveats: list[str], height: float) -> Chart:
    """An empty chart with `height` inches for its axes, its findings above and its caveats below.

    The first two caveats are the method and the key. Any others are notes, which may be cut short.
    """
    heading = _lines(title, 13, 2, "bold")
    above = [line for text in findings for line in _lines(text, 10)]
    key = _lines(" ".join(caveats[:2]), 7.5)
    notes = _lines(" ".join(caveats[2:]), 7.5, _MOST_NOTES)
    over = 0.22 + 0.23 * len(heading)
    under = 0.1 + 0.135 * len(notes)
    top = over + 0.1 + 0.175 * len(above)
    bottom = under + 0.05 + 0.135 * len(key)
    total = top + height + bottom
    chart = Chart(figsize=(_WIDTH, total), dpi=DPI)
    chart.title = title
    chart.key = " ".join(caveats[:2])
    chart.body = Bbox([[0, bottom - 0.03], [_WIDTH, total - top]])
    chart.set_layout_engine(
        "constrained", rect=(0.01, bottom / total, 0.98, height / total), hspace=0.08
    )
    chart.text(0.015, 1 - 0.12 / total, "\n".join(heading), size=13, weight="bold", va="top")
    chart.text(0.015, 1 - over / total, "\n".join(above), size=10, va="top", color=INK)
    chart.text(0.015, under / total, "\n".join(key), size=7.5, va="bottom", color=FAINT)
    chart.text(0.015, (under - 0.03) / total, "\n".join(notes), size=7.5, va="top", color=FAINT)
    return chart


def style_rows(axes: Axes) -> None:
    """Style axes that have a row for each thing, with the first at the top."""
    axes.spines[["top", "right", "left"]].set_visible(False)
    axes.tick_params(axis="y", length=0)
    axes.yaxis.set_inverted(True)


def label_rows(axes: Axes, figures: list[str]) -> None:
    """Write a column of text to the right of the rows."""
    for row, text in enumerate(figures):
        axes.text(1.01, row, text, size=9, va="center", transform=axes.get_yaxis_transform())


def legend_above(axes: Axes, handles: list[Any], columns: int = 5, clear: float = 0) -> None:
    """Put a legend over the axes, on the right. `clear` is the inches to leave for a title."""
    raised = axes.transAxes + ScaledTranslation(0, clear, axes.figure.dpi_scale_trans)
    place: dict[str, Any] = {
        "loc": "lower right",
        "bbox_to_anchor": (1, 1),
        "bbox_transform": raised,
    }
    axes.legend(handles=handles, ncols=columns, **place, **_LEGEND)


def percent_axis(axis: Axis) -> None:
    """Label an axis of shares in percent."""
    axis.set_major_formatter(lambda share, _: f"{100 * share:.4g}%")
