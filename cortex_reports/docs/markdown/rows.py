"""Writes the rows and columns of pipe tables and of HTML tables, as their neighbours are written."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from cortex_reports.docs.model import Edit, Span, Table
from cortex_reports.files.text import Text

_BORDER = re.compile(r"(?<!\\)\|")
_HTML_ROW = re.compile(r"<tr[\s>]", re.IGNORECASE)
_HTML_CELL = re.compile(
    r"""
    <t[dh] (?: \s[^<>]* )? >
    (?P<inner> .*? )
    (?= </t[dhr]> | <t[dh][\s>] | \Z )      # a closing tag may be left out
    (?: </t[dh]> )?
    """,
    re.VERBOSE | re.DOTALL | re.IGNORECASE,
)
_SPANS_PLACES = re.compile(r"\s(?:col|row)span\s*=", re.IGNORECASE)
_ID = re.compile(r"""\s+id\s*=\s*(?:"[^"]*"|'[^']*'|[^\s>]+)""", re.IGNORECASE)
_MARGIN = re.compile(r"(?:[ \t>]|[-+*] |\d+[.)] )*")
_NOT_INDENT = re.compile(r"[^>\t]")


def line_break_before(text: Text, start: int) -> str:
    """The line end and the margin that would put text under what begins at `start`. Empty in the middle of a line."""
    line, column = text.position(start)
    margin = text.line(line)[: column - 1]
    if not _MARGIN.fullmatch(margin):
        return ""
    newline = "\r\n" if "\r\n" in text.content else "\n"
    return newline + _NOT_INDENT.sub(" ", margin)


def break_after_marker(text: Text, start: int) -> str:
    """Some renderers need a blank line before a table. That would end a block of HTML, and loosen a list."""
    line_break = line_break_before(text, start)
    line, _ = text.position(start)
    is_indented = line_break.strip("\r\n").isspace()
    is_in_tight_list = is_indented and line > 1 and bool(text.line(line - 1).strip())
    if is_in_tight_list or text.content.startswith("<", start):
        return line_break
    return line_break.rstrip(" \t") + line_break


def cell_sources(content: str, table: Table, row: int) -> list[Span] | None:
    source = table.row_sources[row]
    if not _HTML_ROW.match(content, source.start):
        cells = _between_borders(content, source)
    elif _SPANS_PLACES.search(content, *source):
        return None
    else:
        cells = [Span(*cell.span("inner")) for cell in _HTML_CELL.finditer(content, *source)]
    return cells if len(cells) == len(table.rows[0]) else None


def _between_borders(content: str, row: Span) -> list[Span]:
    borders = [border.start() for border in _BORDER.finditer(content, *row)]
    if row.start not in borders:
        borders.insert(0, row.start - 1)
    if row.end - 1 not in borders:
        borders.append(row.end)
    return [Span(left + 1, right) for left, right in pairwise(borders)]


def row_like(content: str, table: Table, row: int, cells: Sequence[str]) -> str | None:
    all_sources = [cell_sources(content, table, index) for index in range(len(table.rows))]
    sources = all_sources[row]
    if sources is None:
        return None
    position, end = table.row_sources[row]
    written = ""
    for column, (source, cell) in enumerate(zip(sources, cells, strict=True)):
        neighbours = [spans[column].of(content) for spans in all_sources if spans]
        written += _ID.sub("", content[position : source.start])
        written += _padded(cell, source.of(content), neighbours)
        position = source.end
    return written + content[position:end]


def _padded(cell: str, model: str, neighbours: list[str]) -> str:
    """To the width of the column, if most of its cells have one width and some are filled out to it."""
    filled = [other for other in neighbours if other.strip()] or ["  "]
    lefts = {len(other) - len(other.lstrip()) for other in filled}
    rights = {len(other) - len(other.rstrip()) for other in filled}
    width, count = Counter(map(len, neighbours)).most_common(1)[0]
    is_aligned = 2 * count > len(neighbours) and len(lefts) + len(rights) > 2
    if not is_aligned or "\n" in model:
        sample = model if model.strip() else filled[0]
        return sample.replace(sample.strip(), cell, 1) if sample.strip() else f" {cell} "
    spaced = " " * min(lefts) + cell + " " * min(rights)
    points = {other.find(".") for other in filled if "." in other}
    if len(lefts) > 1 and len(rights) > 1 and len(points) == 1 and "." in cell:
        return (" " * max(min(lefts), points.pop() - cell.index(".")) + cell + " " * min(rights)).ljust(width)
    if len(lefts) == 1:
        return spaced.ljust(width)
    return spaced.rjust(width) if len(rights) == 1 else spaced.center(width)


def add_columns(text: Text, table: Table, columns: Sequence[Sequence[str]]) -> list[Edit]:
    content = text.content
    all_sources = [cell_sources(content, table, index) for index in range(len(table.rows))]
    rows = [sources for sources in all_sources if sources and len(sources) > 1]
    if len(rows) < len(all_sources):
        return []
    neighbours = [sources[-1].of(content) for sources in rows]
    edits = []
    for index, (*_, before, last) in enumerate(rows):
        # What stands between the last two cells closes the one and opens the other.
        border = content[before.end : last.start]
        cells = [_padded(column[index], last.of(content), neighbours) for column in columns]
        edits.append(Edit(Span(last.end, last.end), "".join(border + cell for cell in cells)))
    if not _HTML_ROW.match(content, table.row_sources[0].start):
        edits.append(_longer_rule(text, table, len(columns)))
    return edits


def _longer_rule(text: Text, table: Table, added: int) -> Edit:
    """The line of dashes under the header."""
    header_line, _ = text.position(table.start)
    start = text.line_starts[header_line]
    rule = Span(start, start + len(text.line(header_line + 1).rstrip()))
    last = _between_borders(text.content, rule)[-1]
    return Edit(Span(last.end, last.end), f"|{last.of(text.content)}" * added)
