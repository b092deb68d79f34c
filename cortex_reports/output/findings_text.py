"""Findings for a terminal: the place, the source line, a caret and what to do."""

import os
import sys
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache

from cortex_reports.files.text import Text
from cortex_reports.model.findings import CheckResult, Finding
from cortex_reports.model.text import one_line

_COLOURS = {"error": "1;31", "warning": "1;33", "good": "1;32", "bold": "1", "dim": "2"}
_WIDTH = 110
_MOST_LISTED = 20


def wants_colour() -> bool:
    if os.environ.get("NO_COLOR"):
        return False
    return bool(os.environ.get("FORCE_COLOR")) or (sys.stdout.isatty() and os.environ.get("TERM") != "dumb")


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def headline(finding: Finding) -> str:
    return one_line(
        f"{finding.path}:{finding.line}:{finding.column}: {finding.severity}[{finding.rule}] {finding.message}"
    )


class FindingsText:
    def __init__(self, text_of: Callable[[str], Text], colour: bool = False) -> None:
        self._text_of = lru_cache(maxsize=1)(text_of)
        self._colour = colour

    def _paint(self, style: str, text: str) -> str:
        return f"\x1b[{_COLOURS[style]}m{text}\x1b[0m" if self._colour else text

    def report(self, result: CheckResult) -> str:
        lines = [self.findings(result.findings)] if result.findings else []
        lines += (self._paint("dim", one_line(line)) for line in _not_checked(result))
        return "\n".join([*lines, self.summary(result)])

    def findings(self, findings: Sequence[Finding]) -> str:
        return "\n".join(line for finding in findings for line in self._describe(finding))

    def summary(self, result: CheckResult) -> str:
        summary = result.summary
        style = "error" if summary.errors else "warning" if summary.warnings else "good"
        verdict = f"{plural(summary.errors, 'error')}, {plural(summary.warnings, 'warning')}"
        checked = ", ".join(
            plural(getattr(summary, f"{noun}s"), noun) for noun in ("artifact", "doc", "claim", "block")
        )
        rest = [
            f"{count} {name}"
            for name in ("skipped", "unbound", "unchecked", "waived")
            if (count := getattr(summary, name))
        ]
        return f"{self._paint(style, verdict)}. Checked {checked}" + (f"; {', '.join(rest)}." if rest else ".")

    def _describe(self, finding: Finding) -> Iterator[str]:
        place = self._paint("bold", one_line(f"{finding.path}:{finding.line}:{finding.column}:"))
        label = self._paint(finding.severity, f"{finding.severity}[{finding.rule}]")
        yield f"{place} {label} {one_line(finding.message)}"
        is_about_whole_file = (finding.line, finding.column, finding.length) == (1, 1, 1)
        if not is_about_whole_file and (line := self._text_of(finding.path).line(finding.line)):
            start = max(0, finding.column - 1 - _WIDTH // 2) if len(line) > _WIDTH else 0
            before = one_line("…" * bool(start) + line[start : finding.column - 1])
            after = one_line(line[finding.column - 1 : start + _WIDTH] + "…" * (len(line) > start + _WIDTH))
            caret = self._paint(finding.severity, "^" * max(1, min(finding.length, len(after))))
            yield f"{self._paint('dim', f'{finding.line:>5} |')} {before}{after}"
            yield f"{self._paint('dim', '      |')} {' ' * _columns(before)}{caret}"
        if finding.hint:
            yield f"{self._paint('dim', '      =')} {one_line(finding.hint)}"
        yield ""


def _columns(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else not unicodedata.combining(c) for c in text)


def _not_checked(result: CheckResult) -> Iterator[str]:
    lines = [f"not checked: {path} (of no known format)" for path in result.skipped]
    lines += (f"not checked: {gap}" for gap in result.gaps)
    lines += (f"not checked: {f.path}:{f.line}:{f.column} ({reason})" for f, reason in result.unchecked)
    yield from lines[:_MOST_LISTED]
    if len(lines) > _MOST_LISTED:
        yield f"and {len(lines) - _MOST_LISTED} more, which `--format json` lists"
