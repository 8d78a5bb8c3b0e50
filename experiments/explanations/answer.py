"""What the answer to each of a designer's questions has."""

import abc
from collections.abc import Sequence
from typing import ClassVar, NamedTuple

import pandas as pd
import pydantic


class WordedTable(NamedTuple):
    """A table for people. The first `labels` columns are words, and the rest figures."""

    name: str  # of the whole table, among the answer's `tables`
    heads: list[str]
    rows: list[list[str]]
    labels: int = 1


class Answer(pydantic.BaseModel, abc.ABC):
    """The figures that answer one question. A saved result keeps them in its manifest."""

    question: ClassVar[str]

    @abc.abstractmethod
    def sentences(self) -> list[str]:
        """The answer in plain words, with the main point first."""

    @abc.abstractmethod
    def tables(self) -> dict[str, pd.DataFrame]:
        """The whole of its figures, by the names of their CSV files."""

    @abc.abstractmethod
    def worded_tables(self) -> list[WordedTable]:
        """The figures that are worth reading through."""


def table_of(rows: Sequence[pydantic.BaseModel], kind: type[pydantic.BaseModel]) -> pd.DataFrame:
    """Some rows as a table, which has its columns even if there are none."""
    return pd.DataFrame([row.model_dump() for row in rows], columns=list(kind.model_fields))


def share_with_interval(value: float, low: float, high: float) -> str:
    """A share and its interval, in one cell."""
    return f"{value:.0%} ({low:.0%} to {high:.0%})"
