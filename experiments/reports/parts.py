"""The parts that a report's page is made of."""

from dataclasses import dataclass, field

# Generous, so that a table that is thought to fit does. In pixels.
_LETTER, _CELL_PADDING = 8.2, 20
_SHORTEST_LINE = 16  # letters; a column of words is not squeezed to less
_WIDTHS = (320, 560, 920)  # the page's style sheet has a rule for each

# Earlier releases closed the Key by a form, which a sandboxed frame blocks.
_OLD_CLOSE = '<form method="dialog"><button>Close</button></form>'
_NEW_CLOSE = (
    '<form><button type="button" onclick="this.closest(\'dialog\').close()">Close</button></form>'
)


@dataclass(frozen=True)
class PageTable:
    """A table as the page shows it. The first `labels` columns are words, and the rest figures."""

    name: str  # of the whole table, in `Report.tables`
    heads: list[str]
    rows: list[list[str]]
    labels: int = 1
    caption: str = ""

    def _letters(self, column: int) -> int:
        """The width that a column needs. Words and headings wrap, and figures do not."""
        cells = [row[column] for row in self.rows]
        longest = max(map(len, cells), default=0)
        words = " ".join([self.heads[column], *cells]).split()
        unbroken = min(longest, _SHORTEST_LINE) if column < self.labels else longest
        return max(unbroken, *map(len, words), 0)

    @property
    def room(self) -> int:
        """The width in pixels below which the page shows each row as a list."""
        needed = sum(_LETTER * self._letters(k) + _CELL_PADDING for k in range(len(self.heads)))
        return next((width for width in _WIDTHS if needed <= width), _WIDTHS[-1])


@dataclass(frozen=True)
class PageReplay:
    """A replay's page, which a report shows inside its own."""

    label: str
    caption: str
    page: str

    @property
    def framed(self) -> str:
        """The page as it goes into a sandboxed frame."""
        return self.page.replace(_OLD_CLOSE, _NEW_CLOSE)


@dataclass(frozen=True)
class Section:
    """One part of the page, under a heading. What it holds is shown in this order."""

    title: str
    text: str = ""
    paragraphs: list[str] = field(default_factory=list)
    charts: list[str] = field(default_factory=list)  # by their names in `Report.charts`
    tables: list[PageTable] = field(default_factory=list)
    terms: dict[str, str] = field(default_factory=dict)  # each with its meaning
    replays: list[PageReplay] = field(default_factory=list)
