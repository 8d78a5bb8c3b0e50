"""The learning curve of `train`."""

from typing import TYPE_CHECKING

from experiments.core.charts.colors import SIDE_COLORS
from experiments.core.charts.style import (
    Chart,
    captioned_chart,
    escape_math,
    legend_above,
    percent_axis,
)

if TYPE_CHECKING:
    from experiments.training.result import Training

_HEIGHT = 3.2  # inches
_KEY = (
    "Each line is one practice. Every side is learning, so a level line does not mean that play "
    "has stopped improving. Lines that end far apart call for more practice."
)


def training_chart(training: "Training") -> Chart:
    """Each side's score in self-play, through each practice. Of two sides, the first is shown."""
    caveats = [f"{training._heading()}.", _KEY]
    chart = captioned_chart(
        f"Practising {training.labels[0]}", [training.verdict], caveats, _HEIGHT
    )
    axes = chart.subplots()
    legend = []
    shown = training.sides if training.sides[2:] else training.sides[:1]
    for side, color in zip(shown, SIDE_COLORS, strict=False):
        for _, curve in training.curve[side].groupby("practice"):
            games = curve.index.get_level_values("games")
            lines = axes.plot(games, curve, color=color, lw=1.2, label=escape_math(side))
        legend += lines
    axes.set(
        xlabel="Games of one practice", ylabel="Score in self-play", xlim=(0, None), ylim=(0, 1)
    )
    axes.xaxis.set_major_formatter("{x:,.0f}")
    percent_axis(axes.yaxis)
    legend_above(axes, legend)
    return chart
