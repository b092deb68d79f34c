"""The parts of a parsed doc."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, NamedTuple

from cortex_reports.files.text import Text
from cortex_reports.model.findings import Finding
from cortex_reports.model.rules import RULES

if TYPE_CHECKING:
    from cortex_reports.docs.markup import Markup

BREAK = "\x1e"
"""Stands in a passage's text where one HTML block ends and another begins."""


class Span(NamedTuple):
    start: int
    end: int

    def of(self, text: str) -> str:
        return text[self.start : self.end]

    def holds(self, index: int) -> bool:
        return self.start <= index < self.end


class Edit(NamedTuple):
    """New text for a span of a file."""

    span: Span
    text: str


class Escaped(str):
    """Text that is already in a doc's markup, and is written as it is."""

    __slots__ = ()


class Link(NamedTuple):
    """From a number in a passage's text to the page of its source."""

    number: Span
    digits: Span
    url: str
    title: str


class Marker(NamedTuple):
    kind: str
    """`claim`, `unchecked`, `evidence`, `allow`, `render`, `/render`, or `bad` with the reason as its body."""
    body: str
    source: Span
    at: int
    """Where it stands in its passage's text."""


class Badge(NamedTuple):
    """A shields.io image: its alt text and its message, as spans of the passage's text."""

    alt: Span
    message: Span


@dataclass(eq=False)
class Section:
    heading: str = ""
    level: int = 0
    parent: "Section | None" = None
    is_title: bool = False
    passages: list["Passage"] = field(default_factory=list)

    def lineage(self) -> Iterator["Section"]:
        """Itself, then each section above it."""
        section: Section | None = self
        while section:
            yield section
            section = section.parent


@dataclass(eq=False)
class Table:
    rows: list[list["Passage"]] = field(default_factory=list)
    """The header is the first."""


class Cell(NamedTuple):
    table: Table
    row: int
    column: int

    @property
    def column_header(self) -> str:
        return self.table.rows[0][self.column].text if self.row else ""

    @property
    def row_header(self) -> str:
        return self.table.rows[self.row][0].text if self.column else ""


@dataclass(eq=False, slots=True)
class Passage:
    """A paragraph, heading, table cell or HTML block, as a reader sees it."""

    kind: Literal["paragraph", "heading", "cell", "html"]
    section: Section
    source: Span
    text: str = ""
    markers: list[Marker] = field(default_factory=list)
    code: list[Span] = field(default_factory=list)
    """Code spans and struck-out text: shown, but not asserted."""
    struck: list[Span] = field(default_factory=list)
    """Struck-out text."""
    badges: list[Badge] = field(default_factory=list)
    images: list[Span] = field(default_factory=list)
    """Alt text, where no marker can stand."""
    closers: dict[int, int] = field(default_factory=dict)
    """For a place in the text, the offset in the file past the markup that closes there."""
    cell: Cell | None = None
    lead_in: "Passage | None" = None
    """For a list item, the paragraph that introduces the list."""
    starts: list[int] = field(default_factory=list)
    sources: list[Span] = field(default_factory=list)
    """The text is made of pieces: piece i begins at `starts[i]` and comes from `sources[i]` in the file."""

    def offset(self, index: int) -> int:
        """The offset in the file of a character of the text."""
        piece = max(0, bisect_right(self.starts, index) - 1)
        start, end = self.sources[piece] if self.sources else self.source
        return min(start + index - (self.starts[piece] if self.starts else 0), max(start, end - 1))

    def source_of(self, start: int, end: int) -> Span:
        """The part of the file that a part of the text comes from."""
        piece = bisect_right(self.starts, end - 1) - 1
        piece_end = self.starts[piece + 1] if piece + 1 < len(self.starts) else len(self.text)
        return Span(self.offset(start), self.sources[piece].end if end == piece_end else self.offset(end - 1) + 1)

    def is_code(self, index: int) -> bool:
        return any(span.holds(index) for span in self.code)

    def badge_at(self, index: int) -> Badge | None:
        """The badge whose message holds this character of the text."""
        return next((badge for badge in self.badges if badge.message.start <= index < badge.message.end), None)

    @property
    def prose(self) -> str:
        """The text with its code blanked out."""
        if not self.code:
            return self.text
        characters = list(self.text)
        for start, end in self.code:
            characters[start:end] = "`" * (end - start)
        return "".join(characters)


class Block(NamedTuple):
    """A generated block, between `render` and `/render`."""

    marker: Marker
    section: Section
    body: Span
    """From the end of the opening marker to the start of the closing one."""
    prefix: str
    """What each line starts with, inside a list, quote or admonition."""


class Waiver(NamedTuple):
    rule: str
    reason: str
    marker: Marker
    covers: Span


@dataclass(eq=False)
class Doc:
    path: str
    text: Text
    language: str
    markup: "Markup"
    sections: list[Section] = field(default_factory=list)
    passages: list[Passage] = field(default_factory=list)
    """Those outside generated blocks."""
    tables: list[Table] = field(default_factory=list)
    blocks: list[Block] = field(default_factory=list)
    waivers: list[Waiver] = field(default_factory=list)
    bad_markers: list[Marker] = field(default_factory=list)

    def finding(self, rule: str, span: Span, message: str, hint: str = "", artifacts: tuple[str, ...] = ()) -> Finding:
        line, column = self.text.position(span.start)
        length = max(1, span.end - span.start)
        return Finding(rule, RULES[rule].severity, self.path, line, column, message, hint, length, artifacts)
