"""Whether the victory bands work: how the measures that they cut are spread, and better cuts."""

import numpy as np
import pandas as pd
import pydantic

from experiments.core.results import wording
from experiments.core.results.run import Run
from experiments.core.results.suspect_play import MOSTLY_DECISIVE, decisive_levels
from experiments.explanations.answer import Answer, WordedTable, share_with_interval, table_of
from experiments.explanations.thresholds import Thresholds
from simcore.core.case import Case
from simcore.core.programs import evaluate

_RARE = 0.01  # of games
NEAR = 0.05


class Band(pydantic.BaseModel):
    """One victory level's test of a measure."""

    level: str
    sign: str
    number: float


class Measure(pydantic.BaseModel):
    """A named value, or any other number that a level tests, at the end of the games."""

    measure: str
    mean: float
    low: float  # nine games in ten lie from this to `high`
    median: float
    high: float
    bands: list[Band]
    proposed: list[Band] = []


class ProposedLevel(pydantic.BaseModel):
    """A victory level with its new condition, and its share of games at each stage."""

    level: str
    winner: str | None
    when: str | None
    before: float
    wanted: float
    rescored: float  # in the games to which the bands were fitted
    confirmed: float  # in new games, whose players aimed at the new levels
    low: float
    high: float


class Bands(Answer):
    """The spread of the levels and of the measures, and any new bands."""

    question = "Do the victory bands work?"

    shares: dict[str, float]  # by level
    decisive: list[str]  # each side's highest level, if it has several
    measures: list[Measure]
    proposal: list[ProposedLevel] = []

    def _proposal_sentence(self) -> str:
        worst = max(self.proposal, key=lambda row: abs(row.confirmed - row.wanted))
        gap = abs(worst.confirmed - worst.wanted)
        if gap <= NEAR:
            return (
                "The proposed bands give the spread that you asked for. Played again with them, "
                f"every level came within {gap / wording.POINT:.1f} points of it."
            )
        missed = f"{worst.level!r} had {worst.confirmed:.0%} of games, and not {worst.wanted:.0%}"
        if abs(worst.rescored - worst.wanted) > NEAR:
            return (
                "No thresholds give the spread that you asked for. Played again with the nearest, "
                f"{missed}. Change the forces, or what the levels test."
            )
        return (
            f"The proposed bands are the best that were tried, but in new games {missed}. The "
            "players suit their play to the levels, so that spread may be out of reach."
        )

    def sentences(self) -> list[str]:
        sentences = [self._proposal_sentence()] if self.proposal else []
        if self.decisive:
            share = sum(self.shares[name] for name in self.decisive)
            names = " or ".join(map(repr, self.decisive))
            verdict = ", so the levels between do little" if share >= MOSTLY_DECISIVE else ""
            sentences.append(f"As it stands, {share:.0%} of games end as {names}{verdict}.")
        if rare := [repr(name) for name, share in self.shares.items() if share < _RARE]:
            verb = "each come" if rare[1:] else "comes"
            sentences.append(f"{wording.listing(rare)} {verb} up in under 1% of games.")
        else:
            least = min(self.shares, key=self.shares.__getitem__)
            sentences.append(
                f"Every level comes up. The rarest is {least!r}, at {self.shares[least]:.0%}."
            )
        return sentences

    def tables(self) -> dict[str, pd.DataFrame]:
        measures = table_of(self.measures, Measure).drop(columns="proposed")
        measures["bands"] = list(map(_cuts, self.measures))
        proposal = {"proposed-bands": table_of(self.proposal, ProposedLevel)}
        return {"measures": measures, **(proposal if self.proposal else {})}

    def worded_tables(self) -> list[WordedTable]:
        amount = wording.amount
        measures = [
            [
                row.measure,
                _cuts(row),
                amount(row.median),
                f"{amount(row.low)} to {amount(row.high)}",
            ]
            for row in self.measures
        ]
        proposal = [
            [
                row.level,
                row.when or "",
                f"{row.before:.0%}",
                f"{row.wanted:.0%}",
                share_with_interval(row.confirmed, row.low, row.high),
            ]
            for row in self.proposal
        ]
        heads = ["Level", "Proposed condition", "Before", "Wanted", "Played again"]
        return [
            WordedTable("measures", ["Measure", "Tests", "Median", "90% of games"], measures, 2),
            WordedTable("proposed-bands", heads, proposal, 2),
        ]

    def victory(self) -> list[dict[str, str]]:
        """The proposed levels, as the tables of a scenario's `victory`."""
        tables = (
            {"name": row.level, "winner": row.winner, "when": row.when} for row in self.proposal
        )
        return [{key: text for key, text in table.items() if text} for table in tables]


def _cuts(measure: Measure) -> str:
    return ", ".join(dict.fromkeys(f"{band.sign} {band.number:g}" for band in measure.bands))


def values_of(case: Case, run: Run, measure: str) -> "pd.Series[float]":
    """A measure at the end of each game."""
    return pd.Series(evaluate(case.language().number(measure), run._facts(), run.count))


def bands_of(case: Case, run: Run) -> Bands:
    """The spread of each named value that play can change, and of each measure of a level."""
    language = case.language()
    bands: dict[str, list[Band]] = {
        name: []
        for name in case.scenario.values
        if any(step.column for step in language.number(name))
    }
    for level, measure, sign, number in Thresholds(case).found:
        bands.setdefault(measure, []).append(Band(level=level, sign=sign, number=number))
    measures = []
    for name, own in bands.items():
        values = evaluate(language.number(name), run._facts(), run.count)
        low, median, high = np.quantile(values, [0.05, 0.5, 0.95], method="nearest")
        measures.append(
            Measure(measure=name, mean=values.mean(), low=low, median=median, high=high, bands=own)
        )
    shares = {str(name): share for name, share in run.levels["share"].items()}
    return Bands(shares=shares, decisive=decisive_levels(case.scenario), measures=measures)


def with_proposal(bands: Bands, banded: Case, proposal: list[ProposedLevel]) -> Bands:
    """The answer, with the levels of a case that has the proposed bands."""
    found = Thresholds(banded).found
    measures = [
        own.model_copy(
            update={
                "proposed": [
                    Band(level=level, sign=sign, number=number)
                    for level, measure, sign, number in found
                    if measure == own.measure
                ]
            }
        )
        for own in bands.measures
    ]
    return bands.model_copy(update={"measures": measures, "proposal": proposal})
