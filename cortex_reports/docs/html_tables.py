"""Lays out HTML tables, given their tags and the passages between them in the order of the file."""

import re
from dataclasses import dataclass, field

from cortex_reports.docs.model import Cell, Passage, Span, Table

TABLE_TAGS = ("table", "caption", "thead", "tbody", "tfoot", "tr", "th", "td")

_SPAN_ATTRIBUTE = re.compile(r"""\s(colspan|rowspan)\s*=\s*["']?\s*([0-9]{1,6})""", re.IGNORECASE)
_OPENS_WITH_A_NUMBER = re.compile(r"\W*\d")
_LONGEST_LABEL = 60
# Without a bound, a few wide and tall cells would make millions of places.
_MOST_COLUMNS = 200


@dataclass(eq=False)
class _Box:
    """A `td` or `th`. It may cover several places of the grid, and hold several passages."""

    is_th: bool
    columns: int
    last_row: float
    passages: list[Passage] = field(default_factory=list)

    @property
    def text(self) -> str:
        return " ".join(word for passage in self.passages for word in passage.text.split())

    @property
    def is_marked(self) -> bool:
        return any(passage.markers for passage in self.passages)

    @property
    def is_label(self) -> bool:
        text = self.text
        return len(text) <= _LONGEST_LABEL and not self.is_marked and not _OPENS_WITH_A_NUMBER.match(text)


@dataclass
class _Row:
    is_in_thead: bool
    boxes: dict[int, _Box]
    """By column, with those that reach down from the rows above."""
    source: Span


class _OpenTable:
    def __init__(self, start: int) -> None:
        self.start = start
        self.rows: list[_Row] = []
        self.box: _Box | None = None
        self.is_in_caption = False
        self._group = ""
        self._is_in_row = False
        self._reaching_down: dict[int, _Box] = {}
        self._column = 0
        self._row_start: int | None = None

    def read_tag(self, name: str, written: str, source: Span) -> None:
        """As in a browser, a tag also ends the cell or row that was left open."""
        opens = not written.startswith("</")
        self.box = None
        self.is_in_caption = opens and name == "caption"
        if name in ("td", "th"):
            if opens:
                self._open_box(name, written, source)
            self.reach(source.end)
            return
        if name == "tr" and not opens:
            self.reach(source.end)
        self._row_start = source.start if name == "tr" and opens else None
        self._is_in_row = False
        if name != "tr":
            self._group = name if opens else ""
            self._reaching_down = {}

    def reach(self, end: int) -> None:
        """Notes that the open row goes on at least so far in the file."""
        if self._is_in_row:
            self.rows[-1].source = Span(self.rows[-1].source.start, end)

    def _open_row(self, start: int) -> None:
        above = self._reaching_down.items()
        boxes = {column: box for column, box in above if box.last_row >= len(self.rows)}
        self.rows.append(_Row(self._group == "thead", boxes, Span(start, start)))
        self._reaching_down = boxes
        self._is_in_row = True
        self._column = 0

    def _open_box(self, name: str, written: str, source: Span) -> None:
        if not self._is_in_row:
            self._open_row(self._row_start or source.start)
        spans = {key.lower(): int(count) for key, count in _SPAN_ATTRIBUTE.findall(written)}
        # A `rowspan` of 0 reaches to the end of its group.
        height = spans.get("rowspan", 1) or float("inf")
        width = spans.get("colspan") or 1
        row = len(self.rows) - 1
        self.box = _Box(name == "th", width, last_row=row + height - 1)
        boxes = self.rows[-1].boxes
        while self._column in boxes:
            self._column += 1
        end = min(self._column + self.box.columns, _MOST_COLUMNS)
        for column in range(self._column, end):
            boxes[column] = self.box
        self._column = end


class HtmlTables:
    """A table that only arranges the page, and has no header, stays the passages that it holds."""

    def __init__(self) -> None:
        self.tables: list[Table] = []
        self.spans: list[Span] = []
        """Of each `table` element."""
        self._open: list[_OpenTable] = []

    def read_tag(self, name: str, written: str, source: Span) -> None:
        if name == "table" and not written.startswith("</"):
            self._open.append(_OpenTable(source.start))
        elif self._open and name == "table":
            self._close(source.end)
        elif self._open:
            self._open[-1].read_tag(name, written, source)

    def add(self, passage: Passage) -> None:
        if not self._open:
            return
        table = self._open[-1]
        if table.box:
            table.box.passages.append(passage)
            table.reach(passage.source.end)
        elif table.is_in_caption:
            passage.kind = "paragraph"

    def finish(self, end: int) -> None:
        while self._open:
            self._close(end)

    def _close(self, end: int) -> None:
        table = self._open.pop()
        self.spans.append(Span(table.start, end))
        for index, (header, body) in enumerate(_parts(table.rows)):
            grid = _Grid(header, body)
            grid.table.start = header[0].source.start if index else table.start
            if grid.table.rows:
                self.tables.append(grid.table)


def _parts(rows: list[_Row]) -> list[tuple[list[_Row], list[_Row]]]:
    """Header rows and the body under them. A second header midway, perhaps in other units, starts a new part."""
    height = _header_height(rows)
    has_th = any(box.is_th for row in rows for box in row.boxes.values())
    if not height and not has_th:
        return []
    header = rows[:height]
    body: list[_Row] = []
    parts = [(header, body)]
    for row in rows[height:]:
        if not _is_a_new_header(row):
            body.append(row)
        elif body:
            header, body = [row], []
            parts.append((header, body))
        else:
            header.append(row)
    return parts


def _header_height(rows: list[_Row]) -> int:
    height = 0
    while height < len(rows) and _is_declared_header(rows[height]):
        height += 1
    if height or len(rows) < 2:
        return height
    # Many tables have no `th`, and begin with a row of labels all the same.
    while height < len(rows) - 1 and _is_all_labels(rows[height]):
        boxes = rows[height].boxes.values()
        is_grouping = any(box.columns > 1 or box.last_row > height for box in boxes)
        height += 1
        if not is_grouping:
            break
    return height


def _is_declared_header(row: _Row) -> bool:
    worded = [box for box in row.boxes.values() if box.text]
    is_all_th = bool(worded) and all(box.is_th and not box.is_marked for box in worded)
    return row.is_in_thead or is_all_th


def _is_all_labels(row: _Row) -> bool:
    boxes = row.boxes.values()
    return len(boxes) > 1 and any(box.text for box in boxes) and all(box.is_label for box in boxes)


def _is_a_new_header(row: _Row) -> bool:
    """One `th` across the table only names a group of rows."""
    worded = {box for box in row.boxes.values() if box.text}
    return len(worded) > 1 and _is_declared_header(row) and _is_all_labels(row)


class _Grid:
    """Makes a `Table`: one header row, rows of one length, and one passage in each place."""

    def __init__(self, header: list[_Row], body: list[_Row]) -> None:
        self.table = Table()
        rows = [*header, *body]
        self._width = max(max(row.boxes, default=0) for row in rows) + 1
        self._passages = [passage for row in rows for box in row.boxes.values() for passage in box.passages]
        self._shown: dict[tuple[_Box, ...], Passage] = {}
        if not self._passages:
            return
        self._add_row(header)
        for row in body:
            self._add_row([row])

    def _add_row(self, stacked: list[_Row]) -> None:
        passages = []
        for column in range(self._width):
            boxes = tuple(dict.fromkeys(row.boxes[column] for row in stacked if column in row.boxes))
            if boxes not in self._shown:
                self._shown[boxes] = self._place(boxes, Cell(self.table, len(self.table.rows), column))
            passages.append(self._shown[boxes])
        self.table.rows.append(passages)
        source = Span(stacked[0].source.start, stacked[-1].source.end) if stacked else Span(0, 0)
        self.table.row_sources.append(source)

    def _place(self, boxes: tuple[_Box, ...], cell: Cell) -> Passage:
        """The passage that stands for these boxes. A box that covers several places belongs to the first."""
        held = [passage for box in boxes for passage in box.passages]
        for passage in held:
            if passage.cell is None:
                passage.kind = "cell"
                passage.cell = cell
        if len(held) == 1:
            return held[0]
        near = (held or self._passages)[0]
        text = " ".join(box.text for box in boxes if box.text)
        return Passage("cell", near.section, near.source, text, cell=cell)
