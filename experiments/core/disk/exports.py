"""Charts as picture files, and tables as CSV files."""

import io
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

if TYPE_CHECKING:
    from matplotlib.figure import Figure


_MAKER_KEYS = {".png": "Software", ".svg": "Creator", ".pdf": "Creator"}  # in their metadata


def is_picture(path: Path) -> bool:
    """Whether the path has the ending of a picture that can be drawn."""
    return path.suffix.lower() in _MAKER_KEYS


def signed(figure: "Figure", path: Path, command: str, **options: Any) -> bytes:
    """The figure in the format that the path names. `options` are those of `savefig`."""
    suffix, picture = path.suffix.lower(), io.BytesIO()
    metadata = {_MAKER_KEYS[suffix]: f"ogresim {command}"}
    figure.savefig(picture, format=suffix[1:], metadata=metadata, **options)
    return picture.getvalue()


def chart_file(figure: "Figure", name: str) -> bytes:
    """The figure as a PNG or SVG file. The same figure always gives the same bytes."""
    import matplotlib

    kind, picture = Path(name).suffix[1:], io.BytesIO()
    with matplotlib.rc_context({"svg.hashsalt": "ogresim"}):
        figure.savefig(picture, format=kind, metadata={"Date": None} if kind == "svg" else None)
    return picture.getvalue()


def is_signed(path: Path, command: str) -> bool:
    """Whether the file is a picture that names the command as its maker."""
    return (
        is_picture(path) and path.is_file() and f"ogresim {command}".encode() in path.read_bytes()
    )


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
