"""Aligned tables for a terminal. No cell is wrapped or cut, since people copy references from them."""

from collections.abc import Container, Iterable, Sequence
from itertools import zip_longest

from cortex_reports.model.text import one_line
from cortex_reports.output.terminal import Terminal, display_width, painted

_GAP = "   "


def print_table(
    terminal: Terminal,
    headers: Sequence[str],
    rows: Iterable[Sequence[object]],
    numeric: Container[int] = (),
) -> None:
    """`numeric` holds the columns to align on the right, counted from 0. A row may be shorter than the header."""
    table = [_cells(row) for row in (headers, *rows)]
    columns = zip_longest(*table, fillvalue="")
    widths = [max(map(display_width, column)) for column in columns]
    header, *body = [_line(cells, widths, numeric) for cells in table]
    if terminal.has_colour:
        header = painted(header, "bold")
    gaps = len(_GAP) * (len(widths) - 1)
    rule = "─" * (sum(widths) + gaps)
    terminal.say("\n".join([header, rule, *body]))


def _cells(row: Sequence[object]) -> list[str]:
    return [one_line(str(value)).replace("\u00a0", " ") for value in row]


def _line(cells: Sequence[str], widths: Sequence[int], numeric: Container[int]) -> str:
    padded = []
    for column, cell in enumerate(cells):
        padding = " " * (widths[column] - display_width(cell))
        if column in numeric:
            padded.append(padding + cell)
        else:
            padded.append(cell + padding)
    return _GAP.join(padded).rstrip()
