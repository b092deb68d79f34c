"""A doc's unbound numbers in a few lines, since a first check may find thousands."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence

from cortex_reports.files.text import Text
from cortex_reports.model.findings import Finding

UNBOUND = "unbound-number"
_MOST_SHOWN_APART = 3
_MOST_TABLES = 8
_MOST_LINES = 8
_MOST_NUMBERS = 3


def unbound_groups(findings: Iterable[Finding]) -> dict[str, list[Finding]]:
    """By doc, for the docs that have more than a few."""
    by_doc = defaultdict(list)
    for finding in findings:
        if finding.rule == UNBOUND:
            by_doc[finding.path].append(finding)
    return {path: group for path, group in by_doc.items() if len(group) > _MOST_SHOWN_APART}


def whereabouts(group: Sequence[Finding], tables: Sequence[range], text: Text) -> list[str]:
    """A line for each table, and one for the rest of the doc."""
    in_tables, in_text = _by_table(group, tables)
    lines = []
    for table, findings in list(in_tables.items())[:_MOST_TABLES]:
        lines.append(f"{len(findings):,} in the table at line {table.start}: {_first_numbers(findings, text)}")
    if left_out := list(in_tables.values())[_MOST_TABLES:]:
        lines.append(f"{sum(map(len, left_out)):,} in later tables, from line {left_out[0][0].line}")
    if in_text:
        places = at_lines(finding.line for finding in in_text)
        lines.append(f"{len(in_text):,} in the text, {places}: {_first_numbers(in_text, text)}")
    return lines


def at_lines(lines: Iterable[int]) -> str:
    """As in "at lines 3, 7, …"."""
    distinct = [str(line) for line in dict.fromkeys(lines)]
    noun = "line" if len(distinct) == 1 else "lines"
    return f"at {noun} {_first_of(distinct, _MOST_LINES, ', ')}"


def _by_table(group: Sequence[Finding], tables: Sequence[range]) -> tuple[dict[range, list[Finding]], list[Finding]]:
    ordered = sorted(tables, key=lambda table: table.start)
    starts = [table.start for table in ordered]
    in_tables = defaultdict(list)
    in_text = []
    for finding in group:
        begun = bisect_right(starts, finding.line)
        if begun and finding.line in ordered[begun - 1]:
            in_tables[ordered[begun - 1]].append(finding)
        else:
            in_text.append(finding)
    return in_tables, in_text


def _first_numbers(findings: Sequence[Finding], text: Text) -> str:
    numbers = []
    for finding in findings[: _MOST_NUMBERS + 1]:
        start = finding.column - 1
        numbers.append(text.line(finding.line)[start : start + finding.length])
    return _first_of(numbers, _MOST_NUMBERS, "; ")


def _first_of(items: list[str], count: int, separator: str) -> str:
    if len(items) > count:
        items = [*items[:count], "…"]
    return separator.join(items)
