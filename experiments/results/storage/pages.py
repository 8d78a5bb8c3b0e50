"""Web pages that need no other file: their templates, and where they may be written."""

import functools
import os
import tempfile
from pathlib import Path

import jinja2

from experiments.results.storage.folders import make_folder, writing
from simcore.errors import InputError

_HEAD_BYTES = 1024


@functools.cache
def template(package: str, kind: str) -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(f"experiments.{package}", "page"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment.get_template(f"{kind}.html")


def page_path(out: str | os.PathLike[str], kind: str) -> Path:
    """Where a replay or a report will go. It may replace an earlier one, and nothing else."""
    path = Path(out).expanduser()
    is_folder = os.path.isdir(path) or os.fspath(out).endswith(("/", os.sep))
    if not is_folder and path.suffix.lower() in (".html", ".htm"):
        make_folder(path.parent)
    elif not is_folder and path.suffix[1:].isalpha():
        raise InputError("name a .html file, or a folder", source=f"--out {out}")
    else:
        path = make_folder(out) / f"{kind}.html"
    mark = f'<meta name="generator" content="ogresim {kind}">'.encode()
    with writing(path):
        if path.exists():
            with path.open("rb") as file:
                if mark not in file.read(_HEAD_BYTES):
                    cause = f"{path.name} exists, and is not a {kind}; name another file"
                    raise InputError(cause, source=f"--out {out}")
    return path


def write_page(path: Path, page: str) -> None:
    """Write aside and then move in, so that a failure spoils nothing."""
    with writing(path), tempfile.TemporaryDirectory(dir=path.parent) as aside:
        Path(aside, path.name).write_text(page, encoding="utf-8")
        os.replace(Path(aside, path.name), path)
