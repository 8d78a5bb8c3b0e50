"""Charts as files. That of a map names the command that drew it, which may then replace it."""

import io
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MAKER_KEYS = {".png": "Software", ".svg": "Creator", ".pdf": "Creator"}  # in their metadata


def is_picture(path: Path) -> bool:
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
    return (
        is_picture(path) and path.is_file() and f"ogresim {command}".encode() in path.read_bytes()
    )
