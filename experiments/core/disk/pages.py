"""Web pages that need no other file: their templates, and where they may be written."""

import functools
import hashlib
import os
import re
from pathlib import Path

import jinja2

from experiments.core.disk import files
from simcore.messages.errors import InputError

_HEAD_BYTES = 1024
_CHECKSUM = re.compile(rb'<meta name="checksum" content="(\w*)">')


@functools.cache
def _template(package: str, kind: str) -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(f"experiments.{package}", "page"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment.get_template(f"{kind}.html")


def _mark(kind: str) -> str:
    return f'<meta name="generator" content="ogresim {kind}">'


def render(package: str, kind: str, **values: object) -> str:
    """A page that holds a checksum of the rest of itself, by which an edit to it shows."""
    page = _template(package, kind).render(**values)
    checksum = f'<meta name="checksum" content="{hashlib.sha256(page.encode()).hexdigest()}">'
    return page.replace(_mark(kind), _mark(kind) + checksum, 1)


def is_page(path: Path, kind: str) -> bool:
    """Whether the file is a page of that kind as it was written. Format 1 had no checksum."""
    if path.is_symlink() or not path.is_file():
        return False
    page = path.read_bytes()
    if _mark(kind).encode() not in page[:_HEAD_BYTES]:
        return False
    given = _CHECKSUM.search(page, 0, _HEAD_BYTES)
    rest = _CHECKSUM.sub(b"", page, 1)
    return given is None or given[1].decode() == hashlib.sha256(rest).hexdigest()


def page_path(out: str | os.PathLike[str], kind: str) -> Path:
    """Where a replay or a report will go. It may replace an earlier one, and nothing else."""
    path = files.folder_named(out)
    is_folder = os.path.isdir(path) or os.fspath(out).endswith(("/", os.sep))
    if is_folder or not path.suffix[1:].isalpha():
        path = path / f"{kind}.html"
    elif path.suffix.lower() not in (".html", ".htm"):
        raise InputError("name a .html file, or a folder", source=f"--out {out}")
    with files.writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        if os.path.lexists(path) and not is_page(path, kind):
            cause = f"{path.name} exists, and is not a {kind} or has been edited; name another"
            raise InputError(cause, source=f"--out {out}")
    return path


def write_page(out: str | os.PathLike[str], kind: str, page: str) -> Path:
    """Write a page that has no other files, and return its path."""
    path = page_path(out, kind)
    with files.writing(path):
        files.put(path, page.encode())
    return path
