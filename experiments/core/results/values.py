"""A scenario's `[values]`, as columns of its games."""

import contextlib

import pandas as pd

from experiments.core.results.manifest import CaseRecord, case_of
from simcore.core.programs import evaluate
from simcore.messages.errors import InputError
from simcore.scenario.expressions.compiler import Code


class NamedValues:
    """The program of each column `values.NAME`. They follow from the stored facts.

    A value has no column if the games were stored without a fact that it reads.
    """

    def __init__(self, record: CaseRecord) -> None:
        self.programs: dict[str, Code] = {}
        if not (names := record.scenario.get("values")):
            return
        with contextlib.suppress(InputError):  # the stored figures outlive a scenario's rules
            language, stored = case_of(record).language(), {None, *record.columns}
            for name in names:
                code, column = language.number(name), f"values.{name}"
                if column not in stored and all(step.column in stored for step in code):
                    self.programs[column] = code

    def added_to(self, games: pd.DataFrame) -> pd.DataFrame:
        """Some rows of games, with a column for each value at the end of play."""
        if not self.programs:
            return games
        read = {step.column for code in self.programs.values() for step in code if step.column}
        facts = {name: games[name].to_numpy() for name in read}
        values = {name: evaluate(code, facts, len(games)) for name, code in self.programs.items()}
        return pd.concat([games, pd.DataFrame(values, games.index)], axis=1)
