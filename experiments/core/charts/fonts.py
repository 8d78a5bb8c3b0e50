"""Finds installed fonts for the characters that a chart's own font lacks, such as Chinese."""

import contextlib
import functools
import logging
import sys
import warnings
from collections.abc import Iterator

from matplotlib import font_manager
from matplotlib.font_manager import FontProperties, fontManager
from matplotlib.ft2font import FT2Font

_UNREADABLE = (OSError, RuntimeError, ValueError)  # a damaged font, or one that is only bitmaps
_MOST_NAMED = 3  # characters

_has_warned = False


def _covered(font: FT2Font, characters: frozenset[str]) -> frozenset[str]:
    return frozenset(character for character in characters if font.get_char_index(ord(character)))


@functools.cache
def _installed_fonts() -> dict[str, str]:
    """A file of each family, the most regular one. Families without serifs come first."""
    # matplotlib lists the fonts once and keeps the list, so it misses those installed since.
    listed = {entry.fname for entry in fontManager.ttflist}
    for path in sorted(set(font_manager.findSystemFonts()) - listed):
        with contextlib.suppress(*_UNREADABLE):
            fontManager.addfont(path)
    files: dict[str, str] = {}
    for entry in sorted(fontManager.ttflist, key=_preference):
        # A "last resort" font has a box for every character.
        if "lastresort" not in entry.name.lower().replace(" ", ""):
            files.setdefault(entry.name, entry.fname)
    return files


def _preference(entry: font_manager.FontEntry) -> tuple[bool, bool, str]:
    is_regular = entry.style == "normal" and entry.weight in (400, "normal", "regular")
    return not is_regular, "Sans" not in entry.name, entry.name


@functools.cache
def _fallbacks(wanted: frozenset[str]) -> tuple[list[str], frozenset[str]]:
    """Few families that between them have these characters, and the characters that none has."""
    covered = {}
    for family, path in _installed_fonts().items():
        with contextlib.suppress(*_UNREADABLE):
            covered[family] = _covered(FT2Font(path), wanted)
    families = []
    for family in sorted(covered, key=lambda name: -len(covered[name])):
        if covered[family] & wanted:
            families.append(family)
            wanted -= covered[family]
    return families, wanted


def _warn_once(missing: frozenset[str]) -> None:
    global _has_warned
    if not _has_warned:
        _has_warned = True
        named = " ".join(sorted(missing)[:_MOST_NAMED])
        print(
            f"Charts show a box for each character that no installed font has, such as {named}. "
            "To mend that, install a font for their language.",
            file=sys.stderr,
        )


def fallback_families(text: str) -> list[str]:
    """The font families that the text needs after the default one. Most text needs none."""
    unusual = frozenset(c for c in text if c.isprintable() and not c.isascii())
    if not unusual:
        return []
    default = font_manager.get_font(font_manager.findfont(FontProperties()))
    lacking = unusual - _covered(default, unusual)
    if not lacking:
        return []
    families, missing = _fallbacks(lacking)
    if missing:
        _warn_once(missing)
    return families


@contextlib.contextmanager
def without_font_warnings() -> Iterator[None]:
    """Silence matplotlib's warning for each missing glyph, and for a family that has no bold."""

    def is_shown(record: logging.LogRecord) -> bool:
        return "Failed to find font weight" not in record.getMessage()

    logger = logging.getLogger(font_manager.__name__)
    logger.addFilter(is_shown)
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not")
            yield
    finally:
        logger.removeFilter(is_shown)
