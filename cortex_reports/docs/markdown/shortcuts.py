"""Two markdown-it rules that read the commonest blocks as its own rules do, with less work.

markdown-it makes three tokens for each table cell, and tries every rule twice on each line of a paragraph.
"""

import re

from markdown_it.rules_block import StateBlock, list_block, table

_CELL_BORDER = re.compile(r"(?<!\\)\|")
# markdown-it's limit. Without one, a wide header over many short rows would make millions of empty cells.
_MOST_MISSING_CELLS = 0x10000
_MAY_BEGIN_A_BLOCK = re.compile(
    r"""
      [-+=\#><|:!?\[]           # list, underline, heading, quote, HTML, table, container or link definition
    | \* \s | [*_\s]+ $         # list or rule, but not **emphasis**
    | ``` | ~~~                 # fence
    | \d+ [.)]                  # numbered list
    """,
    re.VERBOSE,
)


def whole_table(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Makes one token of a table. Its `rows` hold each cell as it is written, and all are as long as the header."""
    if not table(state, start, end, True):
        return False
    if silent:
        return True

    outer_type = state.parentType
    state.parentType = "table"
    header = _cells(_line(state, start))
    rows = {start: header}
    missing = 0
    line = start + 2
    while line < end and _is_row(state, line, end):
        cells = _cells(_line(state, line))
        missing += len(header) - len(cells)
        if missing > _MOST_MISSING_CELLS:
            break
        while len(cells) < len(header):
            cells.append("")
        rows[line] = cells[: len(header)]
        line += 1
    state.parentType = outer_type

    token = state.push("table", "table", 0)
    token.map = [start, line]
    token.meta["rows"] = rows
    token.meta["lengths"] = [len(_line(state, row)) for row in rows]
    state.line = line
    return True


def plain_paragraph(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A paragraph that ends at a blank line or the next list item. Where there is doubt, markdown-it's rules decide."""
    if state.is_code_block(start):
        return False
    line = start
    while line < state.lineMax:
        first = state.bMarks[line] + state.tShift[line]
        last = state.eMarks[line]
        if first >= last:
            break
        if _MAY_BEGIN_A_BLOCK.match(state.src, first, last):
            if line > start and _is_next_item(state, line):
                break
            return False
        line += 1

    token = state.push("paragraph", "p", 0)
    token.content = state.getLines(start, line, state.blkIndent, False)
    token.map = [start, line]
    state.line = line
    return True


def _is_next_item(state: StateBlock, line: int) -> bool:
    """Whether the line ends a list item by beginning another."""
    is_outdented = 0 <= state.sCount[line] < state.blkIndent
    return is_outdented and list_block(state, line, state.lineMax, True)


def _line(state: StateBlock, line: int) -> str:
    first = state.bMarks[line] + state.tShift[line]
    return state.src[first : state.eMarks[line]].strip()


def _is_row(state: StateBlock, line: int, end: int) -> bool:
    if state.sCount[line] < state.blkIndent or state.is_code_block(line):
        return False
    text = _line(state, line)
    if not text:
        return False
    if text.startswith("|"):
        return True
    # A table ends where a quote would.
    interruptions = state.md.block.ruler.getRules("blockquote")
    return not any(rule(state, line, end, True) for rule in interruptions)


def _cells(row: str) -> list[str]:
    cells = _CELL_BORDER.split(row) if "\\" in row else row.split("|")
    if not cells[0]:
        del cells[0]
    if cells and not cells[-1]:
        del cells[-1]
    return [cell.strip() for cell in cells]
