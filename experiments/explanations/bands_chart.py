"""The charts of the measures that victory levels test, with the bands drawn on them."""

import numpy as np
from matplotlib.axes import Axes

from experiments.core.charts.style import INK, Chart, legend_above, wrapped
from experiments.core.results.histograms import bin_edges, draw_histogram
from experiments.core.results.levels_chart import level_colors, level_legend
from experiments.core.results.run import Run
from experiments.explanations.bands import Band, Bands, Measure, values_of
from experiments.explanations.chart_frame import answer_chart
from simcore.core.case import Case

_PANELS = 6  # in one chart
_PROPOSED = "#00805d"


def _draw_bands(axes: Axes, bands: list[Band], is_whole: bool, is_proposed: bool) -> None:
    """A line for each test. Among whole numbers it goes between the two that the test parts."""
    color, line, height = (_PROPOSED, "--", 0.62) if is_proposed else (INK, "-", 0.98)
    for sign, number in dict.fromkeys((band.sign, band.number) for band in bands):
        cut = np.ceil(number) - 0.5 if sign in ("<", ">=") else np.floor(number) + 0.5
        at = float(cut) if is_whole else number
        axes.axvline(at, color=color, lw=1.2, ls=line)
        box = {"fc": "white", "lw": 0, "alpha": 0.8, "pad": 1}
        words = f"{sign} {number:g}"
        place = axes.get_xaxis_transform()
        axes.text(
            at,
            height,
            words,
            transform=place,
            size=8,
            color=color,
            bbox=box,
            rotation=90,
            va="top",
            ha="right",
        )


def _chart(bands: Bands, measures: list[Measure], case: Case, run: Run) -> Chart:
    key = "Bars are shares of games, by the measure at the end. Solid lines are the levels' tests"
    key += ", and dashed lines the proposed ones." if bands.proposal else "."
    chart = answer_chart(bands, run, key, 0.6 + 1.7 * len(measures))
    panels = chart.subplots(len(measures), squeeze=False)[:, 0]
    for axes, measure in zip(panels, measures, strict=True):
        values = values_of(case, run, measure.measure)
        draw_histogram(axes, run, values, bin_edges([values]))
        is_whole = bool((values == values.round()).all())
        _draw_bands(axes, measure.bands, is_whole, False)
        _draw_bands(axes, measure.proposed, is_whole, True)
        axes.set_xlabel(wrapped(measure.measure, 90), size=9)
    legend_above(panels[0], *level_legend(level_colors([run])))
    return chart


def bands_charts(bands: Bands, case: Case, run: Run) -> list[Chart]:
    """A histogram of each measure, a few to a chart."""
    firsts = range(0, len(bands.measures), _PANELS)
    return [_chart(bands, bands.measures[k : k + _PANELS], case, run) for k in firsts]
