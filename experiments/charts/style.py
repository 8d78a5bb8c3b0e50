"""The look that all charts share."""

import io

from matplotlib.figure import Figure

DRAW_COLOR = "#c8c8c8"
INK = "#333333"
DPI = 130


class Chart(Figure):
    """A figure that shows itself in a notebook, without pyplot and its global state."""

    def _repr_png_(self) -> bytes:
        image = io.BytesIO()
        self.savefig(image, format="png", dpi=90)
        return image.getvalue()


def plain(text: str) -> str:
    """Keep matplotlib from reading a name as mathematics."""
    return text.replace("$", r"\$")
