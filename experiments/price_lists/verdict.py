"""Puts a price list and its check into words."""

from collections.abc import Sequence

from experiments.core.results.wording import POINT, force, listing
from experiments.curves.lopsided import is_lopsided
from experiments.price_lists.estimation import SUPPORT_SHARE
from experiments.price_lists.record import LISTED, ROUNDED, CasePrice, Gap, UnitPrice
from experiments.price_lists.rounding import ANCHOR, UNPRICED, UNSETTLED, WORTHLESS

CLEAR_GAP = 0.1  # of score; a mix that leads another by more than this clearly beats it
_DEVIATIONS = 4  # standard deviations, from the worst of some dozens of mixes to the best
_NEAR = 0.15  # of a price; a smaller error, or difference between cases, is not remarked on


def _prices_of(units: Sequence[str]) -> str:
    return f"The {'prices' if units[1:] else 'price'} of {listing(units)}"


def _list_sentences(prices: Sequence[UnitPrice]) -> list[str]:
    anchor = next(line for line in prices if line.standing == ANCHOR)
    found = [line for line in prices if line.standing not in (ANCHOR, *UNPRICED)]
    sentences = []
    if found:
        items = [f"{p.unit} {p.rounded_vp:g} (listed at {p.listed_vp:g})" for p in found]
        held = f"With {anchor.unit} held at {anchor.listed_vp:g} VP"
        sentences.append(f"{held}, the prices that fit best are {listing(items)}.")
    if units := [p.unit for p in found if p.vp and p.high and p.high > (1 + _NEAR) * p.vp]:
        sentences.append(
            f"{_prices_of(units)} may be out by more than {_NEAR:.0%}; play more --games."
        )
    if units := [line.unit for line in prices if line.support and line.standing not in UNPRICED]:
        sentences.append(
            f"{_prices_of(units)} {'hold' if units[1:] else 'holds'} for up to "
            f"{SUPPORT_SHARE:.0%} of a force's VP, since more than that adds little."
        )
    sentences += [
        f"No price is given for {line.unit}, which is worth little or nothing here (at most "
        f"{line.high:.2g} VP)."
        for line in prices
        if line.standing == WORTHLESS
    ]
    if units := [line.unit for line in prices if line.standing == UNSETTLED]:
        sentences.append(
            f"These games cannot settle the price of {listing(units)}, which may be nothing."
        )
    return sentences


def _disagreement(by_case: Sequence[CasePrice]) -> str:
    """The unit on whose price two cases differ most, in words; or "" if none clearly do."""
    pairs = [
        (cheap, dear)
        for cheap in by_case
        for dear in by_case
        if cheap.unit == dear.unit and cheap.high < dear.low and cheap.vp < (1 - _NEAR) * dear.vp
    ]
    if not pairs:
        return ""
    cheap, dear = min(pairs, key=lambda pair: pair[0].high / pair[1].low)
    return (
        f"the cases disagree, as {dear.unit} is worth {dear.vp:.1f} VP in {dear.case} and "
        f"{cheap.vp:.1f} in {cheap.case}"
    )


def _cause(by_case: Sequence[CasePrice], units_interact: bool) -> str:
    """The reason that a clear gap is left."""
    causes = []
    if units_interact:
        causes.append("what a unit is worth depends on what is bought with it")
    if disagreement := _disagreement(by_case):
        causes.append(disagreement)
    if causes:
        return f"No list of prices can even them all, because {', and because '.join(causes)}."
    return "The cause may be rounding, VP that a mix cannot spend, or too few games."


def _gap_sentences(gaps: Sequence[Gap], cause: str, even: dict[str, float]) -> list[str]:
    after = [gap for gap in gaps if gap.prices == ROUNDED and gap.mixes[1:]]
    if not after:
        return ["The list is unchecked, since it leaves no two legal mixes to compare."]
    widest = max(after, key=lambda gap: gap.gap)
    where = f" in {widest.case}" if after[1:] else ""
    figures = (
        f"the best mix found{where} leads the worst by {round(widest.gap / POINT)} points of score "
        f"(95% interval {round(widest.low / POINT)} to {round(widest.high / POINT)})"
    )
    for gap in gaps:
        if (gap.case, gap.prices) == (widest.case, LISTED):
            figures += f", against {round(gap.gap / POINT)} at the listed prices"
    if widest.low > CLEAR_GAP:
        return [f"Some mixes still clearly beat others: {figures}.", cause]
    if max(gap.high for gap in after) > CLEAR_GAP:
        limit = f"{CLEAR_GAP / POINT:g} points"
        return [f"These games cannot tell whether all mixes are within {limit}: {figures}."]
    for gap in after:
        if is_lopsided((gap.best.score + gap.worst.score) / 2, even[gap.case]):
            return [f"The list is unproven, since {gap.case} is lopsided whatever is bought."]
    return [f"At these prices no mix that was tried clearly beats another: {figures}."]


def no_list_verdict(anchor: str, better: str | None) -> list[str]:
    """The sentences for games that gave no prices. `better` is a unit that did clearly help."""
    cure = "Play more --games, or use a case that the purchase can decide."
    return [
        f"No list was found, since buying more {anchor} did not clearly raise the score.",
        f"Try --anchor {better}, which did." if better else cure,
    ]


def verdict_of(
    prices: Sequence[UnitPrice],
    gaps: Sequence[Gap],
    by_case: Sequence[CasePrice],
    lack_of_fit: float,
    even: dict[str, float],
) -> list[str]:
    """The sentences of the verdict. `even` has the score of a draw for each buyer's label."""
    units_interact = _DEVIATIONS * lack_of_fit > CLEAR_GAP or any(line.support for line in prices)
    cause = _cause(by_case, units_interact)
    sentences = _list_sentences(prices) + _gap_sentences(gaps, cause, even)
    before = {gap.case: gap.high for gap in gaps if gap.prices == LISTED}
    if worse := [g.case for g in gaps if g.prices == ROUNDED and g.low > before.get(g.case, 1)]:
        sentences.append(f"In {listing(worse)}, the listed prices do clearly better than these.")
    checked = {gap.case for gap in gaps if gap.prices == ROUNDED}
    if unplayable := [label for label in even if label not in checked]:
        sentences.append(f"{listing(unplayable)} cannot be played at these prices; see the notes.")
    return sentences


def gap_lines(gap: Gap) -> list[str]:
    """One check in a few lines: the gap, and then the best and the worst mix."""
    funds = "" if gap.scale == 1 else f", with {gap.scale:.0%} of the budget"
    title = f"{gap.case} at the {gap.prices} prices{funds}"
    if not gap.mixes[1:]:
        return [f"{title}: the only mix is {force(gap.best.counts)}"]
    spread = round(gap.spread / POINT)
    value, low, high = (f"{figure / POINT:.1f}" for figure in (gap.gap, gap.low, gap.high))
    return [
        f"{title}: a gap of {value} points ({low} to {high})",
        f"  best   {gap.best.score:6.1%}   {force(gap.best.counts)}",
        f"  worst  {gap.worst.score:6.1%}   {force(gap.worst.counts)}",
        f"  Of {len(gap.mixes)} mixes, a typical one is {spread} points from their mean.",
    ]
