"""CSV and TSV as spreadsheets save them, read into records."""

import csv
import io
import re
from collections import Counter
from itertools import chain
from typing import NamedTuple

from cortex_reports.files.table_cells import DecimalMark, decimal_mark_of, is_plain_number, value_of, with_spelling
from cortex_reports.files.text import Text
from cortex_reports.model.errors import UnreadableError

_DELIMITERS = "\t;,|"
# Excel's first line: sep=;
_DECLARED_DELIMITER = re.compile(r'"?sep=(.)"?[\r\n]')
_TOTAL = re.compile(r"(grand |sub)?totals?:?|totales")
# The delimiter and the header are looked for within these.
_SAMPLE_LINES = 50
_SAMPLE_CHARACTERS = 200_000


class TableLine(NamedTuple):
    number: int
    cells: list[str]

    @property
    def filled_cells(self) -> list[str]:
        return [cell for cell in self.cells if cell.strip()]

    @property
    def has_number(self) -> bool:
        return any(map(is_plain_number, self.cells))

    @property
    def names(self) -> list[str]:
        """Its cells, as a header."""
        return [cell.strip() for cell in self.cells]


class TableRecords(NamedTuple):
    records: list[dict[str, object]]
    line_numbers: list[int]


def parse_table(text: Text) -> TableRecords:
    """The rows under the header."""
    delimiter, rows = _split(text.content)
    header_at = _header_index(rows)
    header = rows[header_at].names
    for name, count in Counter(header).items():
        if name and count > 1:
            raise UnreadableError(f"the column `{name}` appears twice", rows[header_at].number, hint="Rename one.")
    # Tables that were joined repeat their header.
    body = [row for row in rows[header_at + 1 :] if row.cells[0].strip() != header[0] or row.names != header]
    for row in body:
        _check_shape(row, header, delimiter)
    cells = chain.from_iterable(row.cells for row in body)
    mark = decimal_mark_of(cells, delimiter)
    return TableRecords(
        records=[_record(row, header, mark) for row in body],
        line_numbers=[row.number for row in body],
    )


def _record(row: TableLine, header: list[str], mark: DecimalMark) -> dict[str, object]:
    record: dict[str, object] = {}
    for index, name in enumerate(header):
        # Only the first column may go unnamed, as pandas's index does.
        if not name and index > 0:
            continue
        record[name] = None
        if index < len(row.cells):
            record[name] = value_of(row.cells[index], mark)
            if "version" in name.lower():
                record[name] = with_spelling(value_of(row.cells[index], mark), row.cells[index])
    return record


def _split(content: str) -> tuple[str, list[TableLine]]:
    """The delimiter, and the rows."""
    declared = _DECLARED_DELIMITER.match(content)
    delimiter = declared[1] if declared else _likeliest_delimiter(content)
    rows = _rows(content, delimiter, strict=True)
    if declared:
        rows = rows[1:]
    if not rows:
        raise UnreadableError("the file has no rows")
    return delimiter, rows


def _likeliest_delimiter(content: str) -> str:
    lines = content[:_SAMPLE_CHARACTERS].splitlines(keepends=True)
    sample = "".join(lines[:_SAMPLE_LINES])

    def regularity(delimiter: str) -> int:
        return _regularity(_rows(sample, delimiter, strict=False))

    return max(_DELIMITERS, key=regularity)


def _rows(content: str, delimiter: str, strict: bool) -> list[TableLine]:
    """Without blank rows and comments."""
    csv.field_size_limit(max(csv.field_size_limit(), len(content)))
    reader = csv.reader(
        io.StringIO(content, newline=""),
        delimiter=delimiter,
        skipinitialspace=True,
        strict=strict,
    )
    rows = []
    line = 1
    try:
        for cells in reader:
            is_blank = not "".join(cells).strip()
            if not is_blank and not cells[0].startswith("# "):
                rows.append(TableLine(line, cells))
            line = reader.line_num + 1
    except csv.Error as error:
        raise UnreadableError(f"not valid CSV: {error}", line, hint="Check the quotes in this row.") from None
    return rows


def _regularity(rows: list[TableLine]) -> int:
    """How many rows share one width above 1, under a header of that width."""
    by_width: dict[int, list[TableLine]] = {}
    for row in rows:
        if len(row.cells) > 1:
            by_width.setdefault(len(row.cells), []).append(row)
    if not by_width:
        return 0
    alike = max(by_width.values(), key=len)
    if alike[0].has_number:
        return 0
    return len(alike)


def _header_index(rows: list[TableLine]) -> int:
    """The first row about as full as the table; what stands above it is a title."""
    sample = rows[:_SAMPLE_LINES]
    fullest = max(len(row.filled_cells) for row in sample)
    for index, row in enumerate(sample):
        width = len(row.filled_cells)
        if not row.names[0]:
            width += 1
        if width < fullest:
            continue
        # A row of numbers under a narrower row of names is data with a cell too many.
        is_under_names = index > 0 and len(rows[index - 1].filled_cells) > 1
        if is_under_names and row.has_number:
            return index - 1
        return index
    return 0


def _check_shape(row: TableLine, header: list[str], delimiter: str) -> None:
    width = len(header)
    if len(row.cells) == width and all(map(str.strip, row.cells)):
        return
    if any(row.names[width:]):
        raise UnreadableError(
            f"this row has {len(row.cells)} cells, and the header has {width}",
            row.number,
            hint=f"Put quotes around cells that hold {delimiter!r}.",
        )
    if width > 2 and len(row.cells) == 1:
        raise UnreadableError(
            f"this row has one cell, and the header has {width}",
            row.number,
            hint="Remove notes from below the table, or start them with `# `.",
        )
    filled = row.filled_cells
    label = filled[0].strip().lower()
    if len(filled) < width and _TOTAL.fullmatch(label):
        raise UnreadableError(
            "this row is a total, and would be counted as one more record",
            row.number,
            hint="Remove it.",
        )
