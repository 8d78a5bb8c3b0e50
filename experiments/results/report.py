"""A report: one web page, and the charts and tables in it."""

import base64
import html
import io
import os
import shutil
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from experiments.results.storage.folders import writing
from experiments.results.storage.pages import (
    CONTENTS,
    files_of,
    page_path,
    remove_listed,
    template,
    write_page,
)
from experiments.results.storage.spreadsheets import write_table

if TYPE_CHECKING:
    from experiments.charts.style import Chart


@dataclass(frozen=True)
class Sheet:
    """A table as the page shows it. The first `labels` columns are words, and the rest figures."""

    name: str  # of the whole table, in `Report.tables`
    heads: list[str]
    rows: list[list[str]]
    labels: int = 1
    caption: str = ""


@dataclass(frozen=True)
class Section:
    title: str
    text: str = ""
    charts: list[str] = field(default_factory=list)  # by their names in `Report.charts`
    sheets: list[Sheet] = field(default_factory=list)
    frame: str = ""  # a page of its own, shown inside this one


def _address(kind: str, data: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(data).decode()}"


def _picture(chart: "Chart") -> str:
    image = io.BytesIO()
    chart.savefig(image, format="svg", bbox_inches=chart.body, metadata={"Date": None})
    return _address("image/svg+xml", image.getvalue())


def _csv(table: pd.DataFrame) -> str:
    write_table(text := io.StringIO(), table)
    return _address("text/csv", text.getvalue().encode())


@dataclass(repr=False)
class Report:
    """`charts` and `tables` hold what the page shows, by name. `path` is where it was saved."""

    title: str
    facts: list[str]
    verdict: str
    notes: list[str]
    reproduce: str
    sections: list[Section] = field(default_factory=list)
    charts: "dict[str, Chart]" = field(default_factory=dict)
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)
    path: Path | None = None

    def plot(self) -> "Chart":
        """The main chart."""
        return next(iter(self.charts.values()))

    def to_html(self) -> str:
        """The whole page."""
        pictures = {name: _picture(chart) for name, chart in self.charts.items()}
        downloads = {name: _csv(table) for name, table in self.tables.items()}
        return template("reports", "report").render(report=self, pictures=pictures, csv=downloads)

    def _write_files(self, aside: Path) -> list[str]:
        for name, chart in self.charts.items():
            for suffix in ("png", "svg"):
                chart.savefig(aside / f"{name}.{suffix}")
        for name, table in self.tables.items():
            write_table(aside / f"{name}.csv", table)
        names = sorted(path.name for path in aside.iterdir())
        (aside / CONTENTS).write_text("\n".join(names), encoding="utf-8")
        return [*names, CONTENTS]

    def save(self, out: str | os.PathLike[str]) -> Path:
        """Write the page, and beside it a folder with each chart and table. Returns its path."""
        path = page_path(out, "report")
        folder, page = files_of(path), self.to_html()
        with writing(folder), tempfile.TemporaryDirectory(dir=path.parent) as aside:
            names = self._write_files(Path(aside))
            folder.mkdir(exist_ok=True)
            remove_listed(folder)
            for name in names:
                shutil.move(Path(aside, name), folder / name)
        write_page(path, page)
        self.path = path
        return path

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        return {
            "page": None if self.path is None else str(self.path),
            "charts": list(self.charts),
            "tables": list(self.tables),
            "verdict": self.verdict,
            "notes": self.notes,
            "reproduce": self.reproduce,
        }

    def __str__(self) -> str:
        saved = "" if self.path is None else f"\nThe page is {self.path}"
        return f"{self.title}\n{self.verdict}{saved}"

    __repr__ = __str__

    def _repr_html_(self) -> str:
        return (
            f'<div><iframe title="{html.escape(self.title)}" '
            'sandbox="allow-scripts allow-downloads" '
            'style="width:100%;height:800px;border:1px solid #ccc" '
            f'srcdoc="{html.escape(self.to_html())}"></iframe></div>'
        )
