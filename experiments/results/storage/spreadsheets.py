"""Tables as CSV, in which a name stays text."""

from typing import Any

import pandas as pd

_FORMULA = ("=", "+", "-", "@", "\t", "\r")


def _as_text(cell: Any) -> Any:
    """A spreadsheet would run a cell that starts like a formula, unless it is quoted so."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip(" ").startswith(_FORMULA) else cell


def _labels(index: "pd.Index[Any]") -> "pd.Index[Any]":
    levels = [index.get_level_values(k).map(_as_text) for k in range(index.nlevels)]
    safe = pd.MultiIndex.from_arrays(levels) if levels[1:] else levels[0]
    return safe.set_names(list(map(_as_text, index.names)))


def as_csv(table: pd.DataFrame) -> bytes:
    """The table in UTF-8, with the byte-order mark without which Excel misreads it.

    An index with no name is only the rows' numbers, and is left out.
    """
    safe = table.astype(object).map(_as_text).astype(table.select_dtypes("number").dtypes.to_dict())
    safe.index, safe.columns = _labels(table.index), _labels(table.columns)
    return safe.to_csv(index=any(table.index.names)).encode("utf-8-sig")
