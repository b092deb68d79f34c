"""Tries new markers on a copy of their doc, so that none is written which shows, or which `check` would refuse."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from cortex_reports.analysis.analyser import Analyser, Analysis
from cortex_reports.binding.matches import NumberMatch
from cortex_reports.checking import categories, markers, rankings
from cortex_reports.checking.docs import MARKER_RULES
from cortex_reports.docs.model import Doc, Edit
from cortex_reports.editing.changes import apply_edits
from cortex_reports.files.text import Text

WOULD_SHOW = "a marker cannot stand here unseen"
_WOULD_NOT_BE_READ = "a marker here would not be read as this number's"
_RULES_ABOUT_CITING = (markers.confounded, categories.misnamed_categories, rankings.mixed_rankings)


class NewMarker(NamedTuple):
    edit: Edit
    matches: tuple[NumberMatch, ...]
    """The numbers that it ties, each to its first candidate."""
    covers: frozenset[int] = frozenset()
    """Of a table marker, the offsets of all the numbers that it ties. Its pattern may fit more than `matches`."""


class _Fault(NamedTuple):
    offset: int
    """In the doc as it was."""
    rule: str
    message: str


class Shifts:
    """Where a place in a text is after some edits, and the reverse."""

    def __init__(self, edits: Iterable[Edit]) -> None:
        ordered = sorted(set(edits))
        self._old_ends = [edit.span.end for edit in ordered]
        growths = [len(edit.text) - (edit.span.end - edit.span.start) for edit in ordered]
        self._growths = [0, *accumulate(growths)]
        self._new_starts = [edit.span.start + self._growths[index] for index, edit in enumerate(ordered)]

    def forward(self, offset: int) -> int:
        return offset + self._growths[bisect_right(self._old_ends, offset)]

    def back(self, offset: int) -> int:
        """A place within new text goes back to the end of what that replaced."""
        begun = bisect_right(self._new_starts, offset)
        if not begun:
            return offset
        return max(self._old_ends[begun - 1], offset - self._growths[begun])


def offset_of(match: NumberMatch) -> int:
    """In the file, of the number's first digit."""
    return match.passage.offset(match.number.digits[0])


class Rechecker:
    """For one doc."""

    def __init__(self, analyser: Analyser, analysis: Analysis) -> None:
        self._analyser = analyser
        self._document = analysis.document
        self._old_faults = Counter(fault[:2] for fault in self._faults(analysis, Shifts(())))
        self.expressions: dict[int, str] = {}
        """What each number is tied to under the last markers that were found sound, by its offset."""

    def refused(self, new_markers: Sequence[NewMarker], settled: Sequence[NewMarker] = ()) -> dict[NewMarker, str]:
        """Those that must not be written, each with the reason. The rest are sound together, and with `settled`."""
        refused: dict[NewMarker, str] = {}
        while remaining := [marker for marker in new_markers if marker not in refused]:
            blamed = dict.fromkeys(self._visible(remaining), WOULD_SHOW) or self._failing(remaining, settled)
            if not blamed:
                break
            refused.update(blamed)
        return refused

    def _edited(self, new_markers: Iterable[NewMarker]) -> str:
        document = self._document
        return apply_edits(document.path, document.text, [marker.edit for marker in new_markers]).after

    def _visible(self, new_markers: Sequence[NewMarker]) -> list[NewMarker]:
        """Those that change what a reader sees, found by halving."""
        document = self._document
        if document.markup.looks_the_same(document.text.content, self._edited(new_markers)):
            return []
        if len(new_markers) == 1:
            return list(new_markers)
        middle = len(new_markers) // 2
        visible = self._visible(new_markers[:middle]) + self._visible(new_markers[middle:])
        # Where only the halves together show, neither is trusted.
        return visible or list(new_markers)

    def _failing(self, new_markers: Sequence[NewMarker], settled: Sequence[NewMarker]) -> dict[NewMarker, str]:
        every_marker = [*settled, *new_markers]
        shifts = Shifts(marker.edit for marker in every_marker)
        checked = self._analyser.analyse(self._document.path, Text(self._edited(every_marker)))
        blamed = {}
        nearest = _NearestMarker(new_markers)
        excused = self._old_faults.copy()
        for fault in self._faults(checked, shifts):
            if excused[fault[:2]]:
                excused[fault[:2]] -= 1
            else:
                blamed[nearest.to(fault.offset)] = fault.message

        expressions = _expressions_by_offset(checked, shifts)
        for marker in every_marker:
            if not _ties_its_numbers(marker, expressions):
                culprit = nearest.to(marker.edit.span.start) if marker in settled else marker
                blamed.setdefault(culprit, _WOULD_NOT_BE_READ)
        if not blamed:
            self.expressions = expressions
        return blamed

    def _faults(self, analysis: Analysis, shifts: Shifts) -> Iterator[_Fault]:
        """Any finding about a marker itself, and the errors in what markers cite together."""
        for rule in (*MARKER_RULES, *_RULES_ABOUT_CITING):
            for finding in rule(self._analyser, analysis):
                if rule in MARKER_RULES or finding.severity == "error":
                    offset = _line_start(analysis.document, finding.line) + finding.column - 1
                    yield _Fault(shifts.back(offset), finding.rule, finding.message)


def _line_start(document: Doc, line: int) -> int:
    return document.text.line_starts[line - 1]


def _expressions_by_offset(analysis: Analysis, shifts: Shifts) -> dict[int, str]:
    """For each character of each claimed number."""
    expressions = {}
    for claim in analysis.claims:
        if claim.marker.kind != "claim":
            continue
        for number in claim.numbers:
            for index in range(number.start, number.end):
                expressions[shifts.back(claim.passage.offset(index))] = claim.marker.body
    return expressions


def _ties_its_numbers(marker: NewMarker, expressions: dict[int, str]) -> bool:
    """A table marker spells its cells' expressions in its own way."""
    if marker.covers:
        return marker.covers <= expressions.keys()
    return all(expressions.get(offset_of(match)) == match.candidates[0].expression for match in marker.matches)


class _NearestMarker:
    """A fault is put down to the new marker that is nearest to it, or whose number is."""

    def __init__(self, new_markers: Iterable[NewMarker]) -> None:
        self._by_offset = {}
        for marker in new_markers:
            self._by_offset[marker.edit.span.start] = marker
            for match in marker.matches:
                self._by_offset[match.passage.offset(match.number.start)] = marker
        self._offsets = sorted(self._by_offset)

    def to(self, offset: int) -> NewMarker:
        after = bisect_left(self._offsets, offset)
        neighbours = self._offsets[max(0, after - 1) : after + 1]
        return self._by_offset[min(neighbours, key=lambda neighbour: abs(neighbour - offset))]
