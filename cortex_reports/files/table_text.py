"""CSV and TSV as spreadsheets save them, read into typed rows."""

import csv
import io
import re
from collections import Counter
from typing import Any, NamedTuple

from cortex_reports.files.text import Text
from cortex_reports.model.errors import UnreadableError

_PLAIN_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?", re.ASCII)
_COMMA_NUMBER = re.compile(r"[-+]?(?:\d+|[1-9]\d{0,2}(?:\.\d{3})+)(?:,\d+)?(?:[eE][-+]?\d+)?", re.ASCII)
_POINT_NUMBER = re.compile(r"[-+]?(?:\d+|[1-9]\d{0,2}(?:,\d{3})+)(?:\.\d+)?(?:[eE][-+]?\d+)?", re.ASCII)
_EITHER_WAY = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}", re.ASCII)
_GROUPING_SPACE = re.compile(r"(?<=\d)[ \u00a0\u202f'’](?=\d{3}(?!\d))")
_BLANKS = {"", "nan", "n/a", "na", "null", "#n/a", "-", "–", "—"}
_BOOLEANS = {"true": True, "false": False, "verdadero": True, "falso": False}


class TableLine(NamedTuple):
    line: int
    cells: list[str]


class Percentage(float):
    """A cell written with a percent sign, as a fraction."""


class AmbiguousNumber(str):
    """A cell such as `1,234` in a file that does not show which mark is its decimal one."""

    __slots__ = ()


def parse_table(text: Text) -> tuple[list[dict[str, Any]], list[int]]:
    """The rows under the header, and the line of each."""
    delimiter, rows = _split(text.content)
    header_at = _header_index(rows)
    header = [name.strip() for name in rows[header_at].cells]
    repeated = [name for name, count in Counter(header).items() if name and count > 1]
    if repeated:
        raise UnreadableError(f"the column `{repeated[0]}` appears twice", rows[header_at].line, hint="Rename one.")
    body = [row for row in rows[header_at + 1 :] if [cell.strip() for cell in row.cells] != header]
    for row in body:
        _check_shape(row, header, delimiter)
    decimal_mark = _decimal_mark(body, delimiter)
    records = [
        {
            name: _typed(row.cells[index], decimal_mark) if index < len(row.cells) else None
            for index, name in enumerate(header)
            if name or index == 0
        }
        for row in body
    ]
    return records, [row.line for row in body]


def _split(content: str) -> tuple[str, list[TableLine]]:
    declared = re.match(r'"?sep=(.)"?[\r\n]', content)
    candidates = declared[1] if declared else "\t;,|"
    sample = "".join(content[:200_000].splitlines(keepends=True)[:50])
    delimiter = max(candidates, key=lambda candidate: _regularity(_rows(sample, candidate, strict=False)))
    rows = _rows(content, delimiter, strict=True)[1 if declared else 0 :]
    if not rows:
        raise UnreadableError("the file has no rows")
    return delimiter, rows


def _rows(content: str, delimiter: str, strict: bool) -> list[TableLine]:
    csv.field_size_limit(max(csv.field_size_limit(), len(content)))
    reader = csv.reader(io.StringIO(content, newline=""), delimiter=delimiter, skipinitialspace=True, strict=strict)
    rows, line = [], 1
    try:
        for cells in reader:
            is_comment = bool(cells) and cells[0].startswith("# ")
            if any(cell.strip() for cell in cells) and not is_comment:
                rows.append(TableLine(line, cells))
            line = reader.line_num + 1
    except csv.Error as error:
        raise UnreadableError(f"not valid CSV: {error}", line, hint="Check the quotes in this row.") from None
    return rows


def _regularity(rows: list[TableLine]) -> int:
    """How many rows share one width above 1, under a header of that width."""
    widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
    if not widths:
        return 0
    width, count = widths.most_common(1)[0]
    first = next(row for row in rows if len(row.cells) == width)
    return 0 if _has_number(first) else count


def _filled(row: TableLine) -> int:
    return sum(bool(cell.strip()) for cell in row.cells)


def _has_number(row: TableLine) -> bool:
    return any(_PLAIN_NUMBER.fullmatch(cell.strip()) for cell in row.cells)


def _header_index(rows: list[TableLine]) -> int:
    """The first row about as full as the table; what stands above it is a title."""
    fullest = max(_filled(row) for row in rows[:50])
    for index, row in enumerate(rows[:50]):
        unnamed_index_column = not row.cells[0].strip()
        if _filled(row) + unnamed_index_column >= fullest:
            # A row of numbers under a narrower row of names is data with a cell too many.
            return index - 1 if index and _has_number(row) and _filled(rows[index - 1]) > 1 else index
    return 0


def _check_shape(row: TableLine, header: list[str], delimiter: str) -> None:
    if any(cell.strip() for cell in row.cells[len(header) :]):
        raise UnreadableError(
            f"this row has {len(row.cells)} cells, and the header has {len(header)}",
            row.line,
            hint=f"Put quotes around cells that hold {delimiter!r}.",
        )
    if len(header) > 2 and len(row.cells) == 1:
        raise UnreadableError(
            f"this row has one cell, and the header has {len(header)}",
            row.line,
            hint="Remove notes from below the table, or start them with `# `.",
        )
    first = next(cell.strip().lower() for cell in row.cells if cell.strip())
    if re.fullmatch(r"(grand |sub)?totals?:?|totales", first) and _filled(row) < len(header):
        raise UnreadableError(
            "this row is a total, and would be counted as one more record", row.line, hint="Remove it."
        )


def _bare(cell: str) -> str:
    return _GROUPING_SPACE.sub("", cell.strip().replace("−", "-")).removesuffix("%").rstrip()


def _decimal_mark(rows: list[TableLine], delimiter: str) -> str | None:
    """The decimal mark that the file's unambiguous numbers use, if they agree."""
    marks = set()
    for cell in {_bare(cell) for row in rows for cell in row.cells if "." in cell or "," in cell}:
        if _EITHER_WAY.fullmatch(cell):
            continue
        if _POINT_NUMBER.fullmatch(cell):
            marks.add(".")
        elif _COMMA_NUMBER.fullmatch(cell):
            marks.add(",")
    if len(marks) == 1:
        return marks.pop()
    return None if delimiter == ";" or marks else "unproven point"


def _typed(cell: str, decimal_mark: str | None) -> Any:
    stripped = cell.strip()
    folded = stripped.lower()
    if folded in _BLANKS:
        return None
    if folded in _BOOLEANS:
        return _BOOLEANS[folded]
    bare = _bare(cell)
    if len(bare) > 100 or re.fullmatch(r"0\d+", bare):
        return stripped
    if _EITHER_WAY.fullmatch(bare):
        if decimal_mark is None or (decimal_mark == "unproven point" and "," in bare):
            return AmbiguousNumber(stripped)
        uses_comma = decimal_mark == ","
    elif _PLAIN_NUMBER.fullmatch(bare) or _POINT_NUMBER.fullmatch(bare):
        uses_comma = False
    elif _COMMA_NUMBER.fullmatch(bare):
        uses_comma = True
    else:
        return stripped
    plain = bare.replace(".", "").replace(",", ".") if uses_comma else bare.replace(",", "")
    if stripped.endswith("%") and "e" not in folded:
        return Percentage(f"{plain}e-2")
    return int(plain) if plain.lstrip("+-").isdigit() else float(plain)
