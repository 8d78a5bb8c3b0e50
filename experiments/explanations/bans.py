"""What a side loses when it may not use a rule or a unit."""

import pandas as pd
import pydantic

from experiments.core.results import wording
from experiments.core.statistics.intervals import Estimate
from experiments.explanations.answer import Answer, WordedTable, table_of


class BanCost(pydantic.BaseModel):
    """A side's score with and without one thing. Nothing is played if it never used that."""

    side: str
    without: str
    case: str | None  # the label of the run
    before: float
    after: float
    change: float
    low: float
    high: float

    @property
    def estimate(self) -> Estimate:
        return Estimate(self.change, self.low, self.high)

    def sentence(self) -> str:
        """The cost in words."""
        if self.case is None:
            return f"The {self.side} made no use of {self.without}, so there was nothing to ban."
        effect = wording.effect(self.side, self.before, self.after, self.estimate)
        return f"Playing without {self.without} {effect}."


class Bans(Answer):
    """The cost of each ban."""

    question = "Does this rule or unit matter?"

    costs: list[BanCost]

    def sentences(self) -> list[str]:
        return [cost.sentence() for cost in sorted(self.costs, key=lambda cost: cost.change)]

    def tables(self) -> dict[str, pd.DataFrame]:
        return {"bans": table_of(self.costs, BanCost)}

    def worded_tables(self) -> list[WordedTable]:
        rows = [
            [c.side, c.without, f"{c.before:.1%}", f"{c.after:.1%}", *wording.points(c.estimate)]
            for c in self.costs
            if c.case
        ]
        heads = ["Side", "Without", "Score with", "Score without", "Points", "95% interval"]
        return [WordedTable("bans", heads, rows, 2)]
