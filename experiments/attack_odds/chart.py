"""Draws the outcomes of an attack."""

import textwrap
from fractions import Fraction

from matplotlib.ticker import PercentFormatter

from experiments.attack_odds.result import Odds, percent
from experiments.core.charts.colors import SIDE_COLORS
from experiments.core.charts.style import DPI, INK, Chart, escape_math

_LONGEST_FRACTION = 11  # characters


def _label(chance: Fraction) -> str:
    if len(str(chance)) > _LONGEST_FRACTION:
        return percent(chance)
    return f"{percent(chance)}  ({chance})"


def odds_chart(odds: Odds) -> Chart:
    """A bar for each outcome."""
    chances = odds.chances
    title = textwrap.wrap(escape_math(odds.heading), 70, max_lines=3)
    size = (7.5, 0.9 + 0.25 * len(title) + 0.34 * len(chances))
    chart = Chart(figsize=size, dpi=DPI, layout="constrained")
    axes = chart.subplots()
    bars = axes.barh(list(chances), list(map(float, chances.values())), color=SIDE_COLORS[1])
    labels = [_label(chance) for chance in chances.values()]
    axes.bar_label(bars, labels, padding=4, color=INK)
    axes.invert_yaxis()
    axes.set(xlim=(0, 1), xlabel="Chance")
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.spines[["top", "right"]].set_visible(False)
    chart.suptitle("\n".join(title), x=0.01, ha="left", weight="bold")
    return chart
