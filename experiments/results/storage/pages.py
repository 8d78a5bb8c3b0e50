"""Web pages that need no other file: their templates, and where they may be written."""

import functools
import os
import shutil
import tempfile
from pathlib import Path

import jinja2

from experiments.results.storage.folders import make_folder, writing
from simcore.errors import InputError

CONTENTS = "contents.txt"  # in a report's folder of files: those that it wrote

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


def _is_page(path: Path, kind: str) -> bool:
    mark = f'<meta name="generator" content="ogresim {kind}">'.encode()
    with path.open("rb") as file:
        return mark in file.read(_HEAD_BYTES)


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
    with writing(path):
        if path.exists() and not _is_page(path, kind):
            cause = f"{path.name} exists, and is not a {kind}; name another file"
            raise InputError(cause, source=f"--out {out}")
    return path


def write_page(path: Path, page: str) -> None:
    """Write aside and then move in, so that a failure spoils nothing."""
    with writing(path), tempfile.TemporaryDirectory(dir=path.parent) as aside:
        Path(aside, path.name).write_text(page, encoding="utf-8")
        os.replace(Path(aside, path.name), path)


def _beside(page: Path) -> Path:
    return page.with_name(f"{page.stem}-files")


def files_of(page: Path) -> Path:
    """The folder beside a page for its charts and tables. It must be new, empty, or a report's."""
    with writing(folder := _beside(page)):
        if folder.exists() and any(folder.iterdir()) and not (folder / CONTENTS).exists():
            raise InputError("it holds other files; name another page", source=str(folder))
    return folder


def remove_listed(folder: Path) -> None:
    """Delete what the last report wrote among these files, and nothing else."""
    if (folder / CONTENTS).is_file():
        for name in (folder / CONTENTS).read_text(encoding="utf-8").split():
            (folder / Path(name).name).unlink(missing_ok=True)


def remove_report(folder: Path) -> None:
    """Delete the report in a result's folder, once it no longer fits the games there."""
    page = folder / "report.html"
    if page.is_file() and _is_page(page, "report"):
        page.unlink()
        if (files := _beside(page)).is_dir() and not files.is_symlink():
            remove_listed(files)
            if os.listdir(files) == [CONTENTS]:
                shutil.rmtree(files)
