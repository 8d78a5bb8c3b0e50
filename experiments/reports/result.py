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
from experiments.reports.parts import Section

if TYPE_CHECKING:
    from experiments.core.charts.style import Chart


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
        scenarios: By case, the text of each file that plays it, by the file's name.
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
    scenarios: dict[str, dict[str, str]] = field(default_factory=dict)
    path: Path | None = None

    def plot(self) -> "Chart":
        """The main chart."""
        return next(iter(self.charts.values()))

    def to_html(self) -> str:
        """The whole page."""
        images = {name: _picture(chart) for name, chart in self.charts.items()}
        files = {name: _data_url("text/csv", as_csv(table)) for name, table in self.tables.items()}
        toml = {name: _data_url("application/toml", data) for name, data in self._toml().items()}
        return pages.render("reports", "report", report=self, pictures=images, csv=files, toml=toml)

    def _toml(self) -> dict[str, bytes]:
        cases = self.scenarios.values()
        return {name: text.encode() for files in cases for name, text in files.items()}

    def _write(self, path: Path, claim: Claim) -> None:
        charts = {
            f"{name}.{kind}": exports.chart_file(chart, f"{name}.{kind}")
            for name, chart in self.charts.items()
            for kind in ("png", "svg")
        }
        tables = {f"{name}.csv": as_csv(table) for name, table in self.tables.items()}
        report_files.write(path, claim, self.to_html(), charts | tables | self._toml())
        self.path = path

    def save(self, out: str | os.PathLike[str]) -> Path:
        """Write the page, and a folder of its charts, tables and cases. Returns its path."""
        with report_files.claimed(out) as (path, claim):
            self._write(path, claim)
        return path

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        return {
            "page": None if self.path is None else str(self.path),
            "charts": list(self.charts),
            "tables": list(self.tables),
            "scenarios": {label: list(own) for label, own in self.scenarios.items()},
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
