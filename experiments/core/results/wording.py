"""Numbers and tables as text, and the verdict on a difference."""

from __future__ import annotations

import html
import math
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    import pandas as pd

    from experiments.core.statistics.intervals import Estimate

POINT = 0.01
LOPSIDED = 0.95


def percent(estimate: Estimate) -> list[str]:
    """A share and its interval, in percent."""
    return [f"{estimate.value:.1%}", f"{estimate.low:.1%} to {estimate.high:.1%}"]


def points(estimate: Estimate) -> list[str]:
    """A difference and its interval, in points, which are hundredths of a score."""
    value, low, high = (figure / POINT for figure in estimate)
    return [f"{value:+.1f}", f"{low:+.1f} to {high:+.1f}"]


def figures(value: float, low: float, high: float) -> list[str]:
    """A value and its interval, to the place that its width warrants and rounded outwards."""
    places = 1 if high <= low else max(0, min(6, math.ceil(math.log10(4 / (high - low)))))
    scale = 10**places
    low, high = math.floor(round(low * scale, 6)) / scale, math.ceil(round(high * scale, 6)) / scale
    return [f"{figure:.{places}f}" for figure in (value, low, high)]


def table(rows: Sequence[Sequence[str]], text_columns: int = 1) -> str:
    """Align rows of cells: text to the left, and the remaining columns to the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "   ".join(
            cell.ljust(width) if k < text_columns else cell.rjust(width)
            for k, (cell, width) in enumerate(zip(row, widths, strict=True))
        ).rstrip()
        for row in rows
    )


def bullets(title: str, items: Sequence[str]) -> str:
    """A list under a title."""
    return "\n".join([title, *(f"- {item}" for item in items)])


def page(*parts: str | Sequence[str] | pd.DataFrame) -> str:
    """HTML for a notebook, from paragraphs, lists and tables."""
    import pandas as pd

    blocks = []
    for part in parts:
        if isinstance(part, pd.DataFrame):
            blocks.append(part.to_html(float_format="{:.3f}".format, na_rep=""))
        elif isinstance(part, str):
            blocks.append(f"<p>{html.escape(part)}</p>")
        else:
            blocks.append(f"<ul>{''.join(f'<li>{html.escape(item)}</li>' for item in part)}</ul>")
    return "\n".join(blocks)


def standing(score: Estimate, even: float) -> str:
    """How a score stands to even, as the end of a sentence."""
    if score.low <= even <= score.high:
        return "which cannot be told from even"
    way = "above" if score.value > even else "below"
    return f"which is {abs(score.value - even) / POINT:.1f} points {way} even"


def listing(words: Sequence[str]) -> str:
    """Some words as a list in a sentence, as in "a, b and c"."""
    return " and ".join([", ".join(words[:-1]), words[-1]]) if words[1:] else "".join(words)


def counted(count: int, thing: str) -> str:
    """A count with its noun, as in "1 game" or "2,000 games"."""
    return f"1 {thing}" if count == 1 else f"{count:,} {thing}s"


def amount(mean: float) -> str:
    """A count or a sum of VP, which may be a mean over the draws of a lot."""
    return f"{mean:.2f}".rstrip("0").removesuffix(".")


def force(counts: Mapping[str, float]) -> str:
    """A force in words, as in "2 gev, 3 infantry"."""
    return ", ".join(f"{amount(n)} {name}" for name, n in counts.items() if n) or "nothing"


def means_table(title: str, means: pd.DataFrame) -> str:
    """A table of means, without the rows that would be all zeros. It is "" if no row is left."""
    rows = [
        [str(name), *(f"{mean:.2f}" for mean in own)]
        for name, *own in means.itertuples()
        if max(own) >= 0.005
    ]
    return table([[title, *means.columns], *rows]) if rows else ""


Finding = Literal["clear", "lopsided", "undetected", "negligible", "small"]
_EVEN_THEM = "even the forces and compare again"
_PIN_IT = "more games would pin it down"


def _finding(before: float, after: float, change: Estimate) -> Finding:
    if change.excludes_zero and abs(change.value) >= POINT:
        return "clear"
    if min(before, after) >= LOPSIDED or max(before, after) <= 1 - LOPSIDED:
        return "lopsided"
    if not change.excludes_zero:
        return "undetected"
    return "negligible" if max(-change.low, change.high) < POINT else "small"


def verdict(side: str, before: float, after: float, change: Estimate) -> str:
    """What a change in one side's score amounts to, for a cell of a table."""
    figures = "{} {} points, 95% interval {}".format(side, *points(change))
    direction = "raises" if change.value > 0 else "lowers"
    scores = f"the {side} scores {before:.1%} and {after:.1%}"
    return {
        "clear": f"it {direction} the {side}'s score from {before:.1%} to {after:.1%} ({figures})",
        "lopsided": f"both cases are too lopsided to tell ({scores}); {_EVEN_THEM}",
        "undetected": f"no detectable effect ({figures})",
        "negligible": f"under a point, so negligible ({figures})",
        "small": f"a small effect, of about a point at most; {_PIN_IT} ({figures})",
    }[_finding(before, after, change)]


def effect(side: str, before: float, after: float, change: Estimate) -> str:
    """What a change does to one side's score, as the rest of a sentence that opens with it."""
    value, interval = points(change)
    figures = f"{value} points, 95% interval {interval}"
    does = f"{'gains' if change.value > 0 else 'costs'} the {side}"
    scores = f"{before:.1%} and {after:.1%}"
    return {
        "clear": f"{does} {value[1:]} points: its score goes from {before:.1%} to {after:.1%} "
        f"(95% interval {interval})",
        "lopsided": f"cannot be judged, as both cases are too lopsided to tell (the {side} scores "
        f"{scores}); {_EVEN_THEM}",
        "undetected": f"has no detectable effect on the {side}'s score ({figures})",
        "negligible": f"{does} under a point, which is negligible ({figures})",
        "small": f"{does} about a point at most ({figures}); {_PIN_IT}",
    }[_finding(before, after, change)]


def shifts(changes: dict[str, Estimate], score_change: float) -> str:
    """Name the levels that clearly moved by over twice the score, which would hide them."""
    least = max(POINT, 2 * abs(score_change))
    moved = [
        f"{name} {points(change)[0]}"
        for name, change in changes.items()
        if change.low > least or change.high < -least
    ]
    return f" The levels move more: {', '.join(moved)} points." if moved else ""
