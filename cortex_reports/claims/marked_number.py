"""Which number a marker stands after."""

import math
import re
from fractions import Fraction
from itertools import pairwise

from cortex_reports.claims.values import Value
from cortex_reports.docs.model import Marker, Passage, Span
from cortex_reports.language.numbers import WrittenNumber, find_numbers, number_in
from cortex_reports.model import units
from cortex_reports.model.decimals import times_apart
from cortex_reports.model.text import plain

_OUT_OF = re.compile(r" (?:out of|of|de|sobre)(?: the| las| los)? ")
_SPREAD = re.compile(r"(?i)std|err|dev|spread|margin|interval|(?<![a-z])(?:ci|s[de]m?)(?![a-z])")
_NEAR = Fraction(3, 2)
_LOOSE_FORMS = ((re.compile(r"(?<![\w.,])[\d.,]+-[a-z -]+\Z"), "-", " "), (re.compile(r"\bx[\d.,]+\Z"), "x", "×"))


class NumberIndex:
    """The numbers of one passage, by where they end."""

    def __init__(self, passage: Passage, language: str) -> None:
        self._passage, self._language = passage, language
        self._numbers = find_numbers(passage.text, language)
        self._by_end = {end: number for number in self._numbers for end in (number.digits[1], number.end)}
        neighbours = list(pairwise(self._numbers))
        self._next = {first.digits: second for first, second in neighbours}
        self._previous = {second.digits: first for first, second in neighbours}
        self._marked = {marker.at for marker in passage.markers}

    def following(self, number: WrittenNumber) -> WrittenNumber | None:
        return self._next.get(number.digits)

    def marked_by(self, marker: Marker, value: Value | None) -> list[WrittenNumber]:
        for badge in self._passage.badges:
            if badge.message.end == marker.at:
                shown = self._within(badge.message)[:1]
                twins = [n for n in self._within(badge.alt) if shown and (n.unit or n.readings[0].places)]
                return shown + [twin for twin in twins if twin.unit == shown[0].unit][-1:]
        number = self._by_end.get(marker.at) or self._with_unit_cut_short(marker.at) or self._loosely_written(marker.at)
        if number and number.total and number.digits[1] in self._marked:
            # `56<!-- … -->/100<!-- … -->`: each half has its own marker.
            part = (number.start, marker.at) if marker.at == number.digits[1] else number.total
            number = number_in(self._passage.text, *part, self._language)
        if number and value:
            number = self._with_previous(number, value, marker.body) or number
        return [number] if number else []

    def _with_previous(self, number: WrittenNumber, value: Value, expression: str) -> WrittenNumber | None:
        """In "56 out of 100", "1 986" and "0.56 ± 0.10", the last number may be only part of what is marked."""
        previous, text = self._previous.get(number.digits), self._passage.text
        if previous is None or {previous.digits[1], previous.end} & self._marked:
            return None
        gap = text[previous.end : number.start]
        if number.text.startswith("±") and not gap.strip():
            centre, spread = (_distance(written, value) for written in (previous, number))
            return previous if centre < spread and not _SPREAD.search(expression) else None
        if not previous.text.replace(",", "").replace(".", "").isdigit():
            return None
        is_share = value.kind == "level" and value.measurement and value.measurement.correct is not None
        if (
            _OUT_OF.fullmatch(plain(gap))
            and is_share
            and not (number.unit or previous.readings[0].places or number.readings[0].places)
        ):
            return previous._replace(text=text[previous.start : number.end], end=number.end, total=number.digits)
        if gap == " " and abs(value.number) >= 1000 and (not number.unit or number.unit == value.unit):
            joined = self._respelled(previous.start, number.end, " ", "\u00a0")
            if joined and _distance(joined, value) < min(_NEAR, _distance(number, value)):
                return joined._replace(readings=tuple(r._replace(group=" ") for r in joined.readings))
        return None

    def _loosely_written(self, end: int) -> WrittenNumber | None:
        """As in "a 30-point gain" and "x2,5". Unmarked, "a 5-point scale" and "x86.64" are no results."""
        for pattern, old, new in _LOOSE_FORMS:
            if found := pattern.search(self._passage.text, max(0, end - 40), end):
                return self._respelled(found.start(), end, old, new)
        return None

    def _respelled(self, start: int, end: int, old: str, new: str) -> WrittenNumber | None:
        text = self._passage.text
        number = number_in(text[:start] + text[start:end].replace(old, new, 1), start, end, self._language)
        return number._replace(text=text[start:end]) if number else None

    def _with_unit_cut_short(self, end: int) -> WrittenNumber | None:
        """In `26K<!-- … --> tokens` the marker stands inside what would otherwise be one number."""
        around = next((n for n in self._numbers if (n.total or n.digits)[1] <= end < n.end), None)
        return around if around and number_in(self._passage.text, around.start, end, self._language) else None

    def _within(self, span: Span) -> list[WrittenNumber]:
        return [number for number in self._numbers if span.start <= number.digits[0] < span.end]


def _distance(number: WrittenNumber, value: Value) -> Fraction | float:
    """As a factor, whether or not the number is a percentage or in thousandths."""
    written, true = number.readings[0].magnitude, abs(value.number)
    scales = (1, 1000) if units.dimension(value.unit) == "time" else (1, 100) if true <= 1 else (1,)
    return min(times_apart(written, true * scale) for scale in scales) if written and true else math.inf
