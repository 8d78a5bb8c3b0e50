"""A report: one web page, and the charts and tables in it."""

import base64
import html
import io
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from experiments.core.disk import exports, pages, report_files
from experiments.core.disk.claims import Claim
from experiments.core.disk.exports import as_csv

if TYPE_CHECKING:
    from experiments.core.charts.style import Chart


@dataclass(frozen=True)
class PageTable:
    """A table as the page shows it. The first `labels` columns are words, and the rest figures."""

    name: str  # of the whole table, in `Report.tables`
    heads: list[str]
    rows: list[list[str]]
    labels: int = 1
    caption: str = ""


@dataclass(frozen=True)
class Section:
    """One part of the page, under a heading."""

    title: str
    text: str = ""
    charts: list[str] = field(default_factory=list)  # by their names in `Report.charts`
    tables: list[PageTable] = field(default_factory=list)
    frame: str = ""  # a page of its own, shown inside this one


def _data_url(kind: str, data: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(data).decode()}"


def _picture(chart: "Chart") -> str:
    image = io.BytesIO()
    chart.savefig(image, format="svg", bbox_inches=chart.body, metadata={"Date": None})
    return _data_url("image/svg+xml", image.getvalue())


@dataclass(repr=False)
class Report:
    """A result as one web page.

    Attributes:
        title, facts: The page's heading, and the lines under it.
        verdict, notes: The result's finding and its caveats.
        reproduce: The command that plays it again; for a saved result, to be run in its folder.
        asked: The command that first played it, if that is another.
        sections: The parts of the page, in order.
        charts, tables: What the page shows, by name.
        path: Where the page was saved, if it was.
    """

    title: str
    facts: list[str]
    verdict: str
    notes: list[str]
    reproduce: str
    asked: str = ""
    sections: list[Section] = field(default_factory=list)
    charts: "dict[str, Chart]" = field(default_factory=dict)
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)
    path: Path | None = None

    def plot(self) -> "Chart":
        """The main chart."""
        return next(iter(self.charts.values()))

    def to_html(self) -> str:
        """The whole page."""
        images = {name: _picture(chart) for name, chart in self.charts.items()}
        files = {name: _data_url("text/csv", as_csv(table)) for name, table in self.tables.items()}
        return pages.render("reports", "report", report=self, pictures=images, csv=files)

    def _write(self, path: Path, claim: Claim) -> None:
        charts = {
            f"{name}.{kind}": exports.chart_file(chart, f"{name}.{kind}")
            for name, chart in self.charts.items()
            for kind in ("png", "svg")
        }
        tables = {f"{name}.csv": as_csv(table) for name, table in self.tables.items()}
        report_files.write(path, claim, self.to_html(), charts | tables)
        self.path = path

    def save(self, out: str | os.PathLike[str]) -> Path:
        """Write the page, and beside it a folder with each chart and table. Returns its path."""
        with report_files.claimed(out) as (path, claim):
            self._write(path, claim)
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
