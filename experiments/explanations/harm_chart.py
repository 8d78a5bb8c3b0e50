"""The charts of who kills what."""

import numpy as np
import pandas as pd
from matplotlib.patches import Patch

from experiments.core.charts.style import (
    DRAW_COLOR,
    INK,
    Chart,
    escape_math,
    label_rows,
    legend_above,
    style_rows,
    wrapped,
)
from experiments.core.results.run import Run
from experiments.explanations.chart_frame import answer_chart, color_of
from experiments.explanations.harm import Harm

_MOST_KILLERS, _MOST_VICTIMS = 24, 14


def harm_chart(harm: Harm, run: Run) -> Chart | None:
    """The harm that each type does and takes, for each VP spent on it."""
    if not (rows := [row for row in harm.types if row.vp_spent]):
        return None
    key = "Harm is in VP. Damage to a building counts only if the building has a price."
    chart = answer_chart(harm, run, key, 0.9 + 0.4 * len(rows))
    axes = chart.subplots()
    places = np.arange(len(rows))
    colors = [color_of(run, row.side) for row in rows]
    axes.barh(places - 0.18, [row.done_per_vp or 0 for row in rows], 0.36, color=colors)
    axes.barh(places + 0.18, [row.taken_per_vp or 0 for row in rows], 0.36, color=DRAW_COLOR)
    axes.set_yticks(places, [wrapped(f"{row.side} {row.unit}") for row in rows], size=9)
    label_rows(axes, [f"{row.done_per_vp:.2f} / {row.taken_per_vp:.2f}" for row in rows])
    axes.set(xlabel="VP of harm for each VP spent", ylim=(-0.6, len(rows) - 0.4))
    axes.set_xlim(left=0)
    style_rows(axes)
    done = [Patch(color=color_of(run, s), label=escape_math(f"done by {s}")) for s in run.sides]
    legend_above(axes, [*done, Patch(color=DRAW_COLOR, label="taken")])
    return chart


def _greatest(totals: "pd.Series[float]", most: int) -> list[str]:
    kept = totals.nlargest(most).index
    return [name for name in totals.index if name in kept]


def kills_chart(harm: Harm, run: Run) -> Chart | None:
    """A grid of the kills in the mean game, by killer and victim."""
    if not harm.kills:
        return None
    cells = {
        (f"{kill.side or ''} {kill.killer}".strip(), f"{kill.victim_side} {kill.victim}"): kill.mean
        for kill in harm.kills
    }
    grid = pd.Series(cells).unstack(sort=False).fillna(0).sort_index(axis=1)
    killers = _greatest(grid.sum(axis=1), _MOST_KILLERS)
    victims = _greatest(grid.sum(axis=0), _MOST_VICTIMS)
    shown = grid.loc[killers, victims].to_numpy()
    key = "Units lost in the mean game. A pooled attack shares its kill by strength."
    key += " The rarest are left out." * (shown.size < grid.size)
    chart = answer_chart(harm, run, key, 1.5 + 0.33 * len(killers), "killers and victims")
    axes = chart.subplots()
    axes.imshow(shown, cmap="Oranges", vmin=0, vmax=1.5 * shown.max(), aspect="auto")
    for (row, column), mean in np.ndenumerate(shown):
        if mean >= 0.005:
            axes.text(column, row, f"{mean:.2f}", ha="center", va="center", size=9, color=INK)
    axes.set_yticks(range(len(killers)), list(map(wrapped, killers)), size=9)
    names = list(map(wrapped, victims))
    axes.set_xticks(range(len(victims)), names, size=9, rotation=35, ha="right")
    axes.set(xlabel="Victim", ylabel="Killer")
    axes.tick_params(length=0)
    axes.set_frame_on(False)
    return chart
