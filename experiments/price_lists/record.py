"""What the manifest of a price list keeps. The names of the fields are keys of a saved result."""

import pydantic


class UnitPrice(pydantic.BaseModel):
    """One line of the list. It has no `vp` if the games could not weigh it against the anchor."""

    unit: str
    listed_vp: float
    vp: float | None
    low: float | None
    high: float | None
    rounded_vp: float
    standing: str
    support: bool  # it pays only as a part of a force, and is priced so


class CasePrice(pydantic.BaseModel):
    """What one buyer's games alone make a unit worth, near the prices of the list."""

    case: str
    unit: str
    vp: float
    low: float
    high: float


class MixScore(pydantic.BaseModel):
    """A mix and its score."""

    counts: dict[str, int]
    score: float
    games: int


class Gap(pydantic.BaseModel):
    """The best and worst mixes found for one buyer at one list, as scored in fresh games."""

    case: str
    side: str
    prices: str  # `LISTED` or `ROUNDED`
    scale: float  # of the buyer's funds
    best: MixScore
    worst: MixScore
    gap: float
    low: float
    high: float
    spread: float  # the standard deviation of the mixes' scores, without that of the dice
    mixes: list[MixScore]  # all that were tried, as scored before the two were chosen


LISTED = "listed"
ROUNDED = "rounded"


class PriceListRecord(pydantic.BaseModel):
    """What the manifest of `price --list` keeps under `study`."""

    anchor: str
    prices: list[UnitPrice]
    by_case: list[CasePrice]
    gaps: list[Gap]
    rounds: list[dict[str, float]]  # the prices at which each was played
    verdict: list[str]  # written down, so that no later release reads the figures otherwise
