"""A report on disk: its page, and beside that a folder of its charts and tables."""

import contextlib
import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Literal

import pydantic

from experiments.core.disk import claims, files, pages, swap

_CONTENTS = "contents.json"
_FORMAT_1_CONTENTS, _FORMAT_1_NAME = "contents.txt", re.compile(r"[a-z0-9-]+\.(csv|png|svg)")


class _Contents(pydantic.BaseModel):
    format: Literal[2]
    written_by: Literal["ogresim report"]
    checksums: dict[str, str]


def _beside(page: Path) -> Path:
    return page.with_name(f"{page.stem}-files")


def _listed_by_format_1(page: Path) -> list[str]:
    """The files that a report of format 1 listed beside the page.

    That list bore no mark, so it counts only beside a report, and only with a report's names.
    """
    with contextlib.suppress(OSError, ValueError):
        names = (_beside(page) / _FORMAT_1_CONTENTS).read_text(encoding="utf-8").split()
        is_reports = {"length.csv", "losses.csv"} <= {*names} and pages.is_page(page, "report")
        if is_reports and all(map(_FORMAT_1_NAME.fullmatch, names)):
            return [*names, _FORMAT_1_CONTENTS]
    return []


def _listed(page: Path) -> Mapping[str, str | None]:
    """The files that the last report wrote beside the page, with their checksums if known."""
    try:
        contents = _Contents.model_validate_json((_beside(page) / _CONTENTS).read_bytes())
    except (OSError, ValueError):
        return dict.fromkeys(_listed_by_format_1(page))
    return {**contents.checksums, _CONTENTS: None}


def owned(page: Path) -> list[str]:
    """The files of the report at `page` that are as it wrote them, named from the page's folder."""
    listed = {f"{_beside(page).name}/{name}": sum_ for name, sum_ in _listed(page).items()}
    beside = files.unchanged(page.parent, listed)
    return [page.name, *beside] if pages.is_page(page, "report") else beside


@contextlib.contextmanager
def claimed(out: str | os.PathLike[str]) -> Iterator[tuple[Path, claims.Claim]]:
    """The page's path, and the claim on it. The folder beside it is new, empty or a report's."""
    page = pages.page_path(out, "report")
    with claims.claimed(page.parent, page.name) as claim:
        with files.writing(page):
            others = swap.obstacles(page.parent, _beside(page).name, ())
            if others and not _listed(page):
                raise swap.InTheWayError(page.parent, others[0])
        yield page, claim


def _is_only_copy_of_maps(page: Path, text: str) -> bool:
    """Format 1 kept heat maps and a replay in the report alone, and they cannot be redrawn."""
    is_format_1 = bool(_listed_by_format_1(page))
    return is_format_1 and "<iframe" not in text and b"<iframe" in page.read_bytes()


def write(page: Path, claim: claims.Claim, text: str, contents: Mapping[str, bytes]) -> None:
    """Put a page and its files in place of any earlier report."""
    with files.writing(page):
        new, folder = claim.swap(), _beside(page).name
        for name, content in contents.items():
            new.add(f"{folder}/{name}", content)
        checksums = dict(zip(contents, new.checksums.values(), strict=True))
        listing = _Contents(format=2, written_by="ogresim report", checksums=checksums)
        new.add(f"{folder}/{_CONTENTS}", listing.model_dump_json(indent=1).encode())
        if _is_only_copy_of_maps(page, text):
            new.add(f"{page.stem}-earlier{page.suffix}", page.read_bytes())
        new.add(page.name, text.encode())
        new.commit(owned(page))
