"""Tables, worded for the page."""

from typing import Any

import pandas as pd

from experiments.core.results import wording
from experiments.core.results.comparison import Comparison
from experiments.core.results.run import Run
from experiments.core.statistics.intervals import Estimate
from experiments.reports.parts import PageTable

_MOST_ROWS = 40
# Columns of the studies' tables that hold scores or shares; their intervals follow them.
_SHARES = ("value", "share", "draws", "answered", "against_mix", "move")
_HEADS = {
    "value": "score",
    "vp": "worth",
    "listed_vp": "listed",
    "formula_vp": "by formula",
    "answered": "once answered",
    "standing": "at its listed price",
    "move": "largest move",
}


def _cell(column: str, value: Any, is_price: bool) -> str:
    if not isinstance(value, str) and pd.isna(value):
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int):
        return f"{value:,}"
    if not isinstance(value, float):
        return str(value)
    if column.startswith("gain"):
        return f"{value / wording.POINT:+.1f}"
    is_share = column in _SHARES or (column.endswith(("low", "high")) and not is_price)
    return f"{value:.1%}" if is_share else f"{round(value, 2):g}"


def _range(low: str, high: str) -> str:
    if high:
        return f"{low} to {high}"
    return f"{low} or more" if low else ""


def page_table(name: str, table: pd.DataFrame) -> PageTable:
    """A table for the page, with words before figures, and each `low` and `high` as one range."""
    flat = table.reset_index().dropna(axis=1, how="all")
    is_price = "vp" in table
    cells = {str(c): [_cell(str(c), v, is_price) for v in flat[c].tolist()] for c in flat}
    for low in [column for column in cells if column.endswith("low")]:
        highs = cells.pop(low.removesuffix("low") + "high", [""] * len(flat))
        pairs = zip(cells[low], highs, strict=True)
        cells[low] = [_range(*pair) for pair in pairs]
    words = [c for c in cells if c in table.index.names or flat[c].dtype.kind not in "fiu"]
    words = [column for column in words if not column.endswith("_vp")]
    order = words + [column for column in cells if column not in words]
    span = "range" if "move" in table else "95% interval"
    heads = [span if c.endswith("low") else _HEADS.get(c, c.replace("_", " ")) for c in order]
    rows = [list(row) for row in zip(*(cells[column] for column in order), strict=True)]
    more = f"The first {_MOST_ROWS} of {len(rows):,} rows." if len(rows) > _MOST_ROWS else ""
    return PageTable(name, heads, rows[:_MOST_ROWS], len(words), more)


def finding_tables(name: str, table: pd.DataFrame) -> list[PageTable]:
    """A study's main table. A search's answers get a second, as one would be too wide."""
    if "formula" in table:
        opinions = zip(table["formula_vp"], table["formula"], strict=True)
        named = [f"{vp:.2f} ({by})" if isinstance(by, str) else "" for vp, by in opinions]
        return [page_table(name, table.drop(columns="formula").assign(formula_vp=named))]
    if "answer" not in table:
        return [page_table(name, table)]
    answers = table.filter(like="answer")
    own = table.drop(columns=answers.columns)
    own.loc[own.index[0], own.filter(like="gain").columns] = None
    return [page_table(name, part) for part in (own, answers.dropna()) if len(part)]


def levels_table(runs: list[Run]) -> PageTable:
    """The shares of the victory levels and then the scores, with a column for each run."""
    columns = []
    for run in runs:
        levels = run.levels[["share", "low", "high"]]
        scores = run.score.rename(lambda side: f"score, {side}")
        column = {}
        for name, *figures in (*levels.itertuples(), *scores.itertuples()):
            value, interval = wording.percent(Estimate(*figures))
            column[str(name)] = f"{value} ({interval})"
        columns.append(column)
    names = list(dict.fromkeys(name for column in columns for name in column))
    names.sort(key=lambda name: name.startswith("score, "))
    rows = [[name, *(column.get(name, "") for column in columns)] for name in names]
    heads = ["", *(run.label for run in runs)]
    return PageTable("levels", heads, rows, caption="Shares of games, with 95% intervals.")


def differences_tables(comparison: Comparison) -> list[PageTable]:
    """Each case's change from the first, in the scores and in the levels."""
    heads = ["points", "95% interval"]
    scores = [
        [case, side, *wording.points(Estimate(*change))]
        for (case, side), *change, _ in comparison.differences.itertuples()
    ]
    levels = [
        [case, level, *wording.points(Estimate(*change))]
        for (case, level), *change in comparison.level_differences.itertuples()
    ]
    return [
        PageTable("differences", ["case", "score of", *heads], scores[:_MOST_ROWS], 2),
        PageTable("level-differences", ["case", "share of", *heads], levels[:_MOST_ROWS], 2),
    ]


def forces_table(runs: list[Run]) -> tuple[pd.DataFrame, PageTable]:
    """Each side's player and force in each run, as data and for the page."""
    rows = [
        [run.label, side, run.policies[side], run.record.force_words(side)]
        for run in runs
        for side in run.sides
    ]
    heads = ["case", "side", "player", "force"]
    return pd.DataFrame(rows, columns=heads), PageTable("fielded", heads, rows, len(heads))


def _use(per_game: float, share: float) -> str:
    if share < wording.POINT:
        return "in under 1%" if share else "never"
    return f"{per_game:.2f} (in {share:.0%})"


def triggers_table(used: pd.DataFrame) -> PageTable:
    """A row for each counter, trigger and row of a trigger, and a column for each case."""
    cases = list(used.index.unique("case"))
    rows = []
    for column, own in used.reset_index().groupby("column", sort=False):
        cells = {case: _use(n, share) for case, _, n, share in own.itertuples(index=False)}
        rows.append([str(column), *(cells.get(case, "") for case in cases)])
    caption = (
        "The times that a trigger or a row came up in the mean game, or a counter's last value; "
        "and the share of games in which that is not 0."
    )
    return PageTable("triggers", ["column", *cases], rows, 1, caption)


def rules_table(used: pd.DataFrame) -> PageTable:
    """A row for each event and side that came up at all, and a column for each case."""
    cases = list(used.index.unique("case"))
    flat = used.reset_index()
    rows = []
    for (event, side), own in flat.groupby(["event", "side"], sort=False):
        if own["per_game"].any():
            cells = {c: _use(n, p) for c, _, _, n, p in own.itertuples(index=False)}
            rows.append(
                [str(event).replace("_", " "), str(side), *(cells.get(c, "") for c in cases)]
            )
    totals = flat.groupby("event", sort=False)["per_game"].sum()
    never = [str(event).replace("_", " ") for event in totals.index[totals == 0]]
    caption = "The count in the mean game, and the share of games with any."
    if never:
        caption += f" Never used: {wording.listing(never)}."
    return PageTable("special-rules", ["rule", "side", *cases], rows, 2, caption)
