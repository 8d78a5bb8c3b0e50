"""Pictures of maps. Each names the command that drew it, which may then replace it unasked."""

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


def is_signed(path: Path, command: str) -> bool:
    return is_picture(path) and f"ogresim {command}".encode() in path.read_bytes()
