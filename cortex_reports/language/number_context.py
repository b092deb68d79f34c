"""What the words and headers around a number add to it: a direction, a bound, a unit."""

from typing import NamedTuple

from cortex_reports.language.bounds import bound_of
from cortex_reports.language.directions import Direction, direction_after, direction_before
from cortex_reports.language.numbers import WrittenNumber
from cortex_reports.language.prose import Prose
from cortex_reports.language.unit_words import POINTS
from cortex_reports.model import units

_RANGE_MARKS = ("-", "–", "—", "→", "->")
_LIST_MARKS = (",", ";", "/", "±")


class Headers(NamedTuple):
    """Those of a table cell."""

    column: Prose
    row: Prose


class NumberContext(NamedTuple):
    direction: Direction | None = None
    bound: str | None = None
    unit: str | None = None
    """From the column's header or the end of a range."""
    possible_unit: str | None = None
    """From the row's header or the end of a list, which may be about other numbers."""
    row_unit: str | None = None
    """Binding only on a value of its kind: the row may also hold a count or a change."""
    in_table: bool = False


def context_of(prose: Prose, number: WrittenNumber, headers: Headers | None = None) -> NumberContext:
    is_alone = number.text == prose.text
    context = NumberContext() if is_alone else _in_sentence(prose, number)
    return _under_headers(context, number, headers) if headers else context


def _in_sentence(prose: Prose, number: WrittenNumber) -> NumberContext:
    sentence, words = prose.place_of(number)
    bound = bound_of(sentence, words)
    has_bound_before = bound is not None and bound.words.start < words.start
    if bound:
        words = bound.words
    direction = (
        direction_after(sentence, words.end)
        or _restated_direction(prose, number)
        or direction_before(sentence, words.start, is_linked=has_bound_before)
    )
    return NumberContext(
        direction=direction,
        bound=bound.operator if bound else None,
        unit=_unit_of_next(prose, number, _RANGE_MARKS, "range_link"),
        possible_unit=_unit_of_next(prose, number, _LIST_MARKS, "list_link"),
    )


def _restated_direction(prose: Prose, number: WrittenNumber) -> Direction | None:
    """In "fell 30 pts (54%)", the second figure restates the first."""
    previous = prose.number_before(number)
    between = prose.words_between(previous, number) if previous else None
    if not previous or not between or not prose.lexicon.pattern("restating").fills(between):
        return None
    sentence, words = prose.place_of(previous)
    return direction_after(sentence, words.end) or direction_before(sentence, words.start, is_linked=True)


def _unit_of_next(prose: Prose, number: WrittenNumber, marks: tuple[str, ...], link: str) -> str | None:
    """The unit of the next number, if one of these marks or words is all that stands between the two."""
    following = prose.number_after(number)
    if following is None or following.unit is None:
        return None
    if prose.text[number.end : following.start].strip() in marks:
        return following.unit
    between = prose.words_between(number, following)
    if between and prose.lexicon.pattern(link).fills(between):
        return following.unit
    return None


def _under_headers(context: NumberContext, number: WrittenNumber, headers: Headers) -> NumberContext:
    row_unit = headers.row.unit_as_header
    possible_unit = context.possible_unit or row_unit
    if possible_unit == units.PERCENT and number.sign:
        possible_unit = POINTS
    return context._replace(
        direction=context.direction or headers.column.direction_as_header,
        unit=context.unit or headers.column.unit_as_header,
        possible_unit=possible_unit,
        row_unit=row_unit,
        in_table=True,
    )
