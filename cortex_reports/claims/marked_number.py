"""Which number a marker stands after."""

import math
import re
from fractions import Fraction

from cortex_reports.claims.values import Value
from cortex_reports.docs.model import Badge, Marker, Passage, Span
from cortex_reports.language.numbers import WrittenNumber
from cortex_reports.language.prose import Prose
from cortex_reports.model import units
from cortex_reports.model.decimals import times_apart

_NAMES_A_SPREAD = re.compile(r"(?i)std|err|dev|spread|margin|interval|(?<![a-z])(?:ci|s[de]m?)(?![a-z])")
_NEAR = Fraction(3, 2)
_LONGEST_NUMBER = 40
# Only a marker makes these results. Unmarked, they are as likely "a 5-point scale" and "x86.64".
_HYPHENATED = re.compile(r"(?<![\w.,])[\d.,]+-[a-z -]+\Z")  # 30-point
_TIMES_FIRST = re.compile(r"\bx[\d.,]+\Z")  # x2,5


class MarkedNumbers:
    """The numbers of one passage, by where they end."""

    def __init__(self, passage: Passage, prose: Prose) -> None:
        self._passage = passage
        self._prose = prose
        self._marked_places = {marker.at for marker in passage.markers}
        self._by_end: dict[int, WrittenNumber] = {}
        for number in prose.numbers:
            self._by_end[number.digits[1]] = number
            self._by_end[number.end] = number

    def marked_by(self, marker: Marker, value: Value | None) -> list[WrittenNumber]:
        """The marked number; for a badge, then its twin in the alt text."""
        for badge in self._passage.badges:
            if badge.message.end == marker.at:
                return self._in_badge(badge)
        number = self._ending_at(marker.at)
        if number and value:
            number = self._with_previous(number, value, marker.body) or number
        return [number] if number else []

    def _in_badge(self, badge: Badge) -> list[WrittenNumber]:
        shown = self._within(badge.message)
        if not shown:
            return []
        results = [number for number in self._within(badge.alt) if number.unit or number.is_decimal]
        twins = [number for number in results if number.unit == shown[0].unit]
        return [shown[0], *twins[-1:]]

    def _within(self, span: Span) -> list[WrittenNumber]:
        return [number for number in self._prose.numbers if span.holds(number.digits[0])]

    def _ending_at(self, end: int) -> WrittenNumber | None:
        number = self._by_end.get(end) or self._with_unit_cut_short(end) or self._loosely_written(end)
        if not (number and number.total and number.digits[1] in self._marked_places):
            return number
        # Each half of 56/100 has a marker of its own.
        half = (number.start, end) if end == number.digits[1] else number.total
        return self._prose.number_reader.filling(self._prose.text, *half)

    def _with_unit_cut_short(self, end: int) -> WrittenNumber | None:
        """In "26K tokens", a marker may stand after the K."""
        for number in self._prose.numbers:
            last_digit = (number.total or number.digits)[1]
            if last_digit <= end < number.end:
                is_whole = self._prose.number_reader.filling(self._prose.text, number.start, end)
                return number if is_whole else None
        return None

    def _loosely_written(self, end: int) -> WrittenNumber | None:
        for pattern, old, new in ((_HYPHENATED, "-", " "), (_TIMES_FIRST, "x", "×")):
            if found := pattern.search(self._prose.text, max(0, end - _LONGEST_NUMBER), end):
                return self._respelled(found.start(), end, old, new)
        return None

    def _respelled(self, start: int, end: int, old: str, new: str) -> WrittenNumber | None:
        text = self._prose.text
        respelled = text[:start] + text[start:end].replace(old, new, 1)
        number = self._prose.number_reader.filling(respelled, start, end)
        return number._replace(text=text[start:end]) if number else None

    def _with_previous(self, number: WrittenNumber, value: Value, expression: str) -> WrittenNumber | None:
        """In "0.56 ± 0.10", "56 out of 100" and "1 986", the last number may be only part of what is marked."""
        previous = self._prose.number_before(number)
        if previous is None or {previous.digits[1], previous.end} & self._marked_places:
            return None
        gap = self._prose.text[previous.end : number.start]
        if number.is_spread and not gap.strip():
            is_nearer = _distance(previous, value) < _distance(number, value)
            return previous if is_nearer and not _NAMES_A_SPREAD.search(expression) else None
        is_bare = previous.digits == (previous.start, previous.end)
        if not is_bare:
            return None
        if gap == " ":
            return self._as_thousands(previous, number, value)
        return self._as_count(previous, number, value)

    def _as_count(self, count: WrittenNumber, total: WrittenNumber, value: Value) -> WrittenNumber | None:
        is_share = value.kind == "level" and value.measurement and value.measurement.correct is not None
        are_whole = not (total.unit or count.is_decimal or total.is_decimal)
        between = self._prose.words_between(count, total)
        if not (is_share and are_whole and between and self._prose.lexicon.pattern("out_of").fills(between)):
            return None
        return count._replace(text=self._prose.text[count.start : total.end], end=total.end, total=total.digits)

    def _as_thousands(self, first: WrittenNumber, last: WrittenNumber, value: Value) -> WrittenNumber | None:
        if abs(value.number) < 1000 or last.unit not in (None, value.unit):
            return None
        joined = self._respelled(first.start, last.end, " ", "\u00a0")
        if joined is None or _distance(joined, value) >= min(_NEAR, _distance(last, value)):
            return None
        readings = tuple(reading._replace(group=" ") for reading in joined.readings)
        return joined._replace(readings=readings)


def _distance(number: WrittenNumber, value: Value) -> Fraction | float:
    """As a factor, whether or not the number is a percentage or in thousandths."""
    written = number.readings[0].magnitude
    true = abs(value.number)
    if not written or not true:
        return math.inf
    scales = [1]
    if units.dimension(value.unit) == "time":
        scales.append(1000)
    elif true <= 1:
        scales.append(100)
    return min(times_apart(written, true * scale) for scale in scales)
