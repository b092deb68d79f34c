"""What the words and headers around a number add to it: a direction, a bound, a unit."""

from typing import NamedTuple

from cortex_reports.language.bounds import bound_of
from cortex_reports.language.directions import Direction, direction_after, direction_before
from cortex_reports.language.number_pairs import Joint, joint_between
from cortex_reports.language.numbers import WrittenNumber
from cortex_reports.language.prose import Prose
from cortex_reports.language.unit_words import POINTS, Tally
from cortex_reports.model import units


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
    tally: Tally | None = None
    """From the column's header, as "QPS" gives one."""
    is_approximate: bool = False
    """Whether a word such as "about" stands before it."""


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
        unit=_borrowed_unit(prose, number),
        possible_unit=_possible_unit(prose, number),
        is_approximate=prose.lexicon.pattern("approximately").precedes(sentence.plain, words.start),
    )


def _restated_direction(prose: Prose, number: WrittenNumber) -> Direction | None:
    """In "fell 30 pts (54%)", the second figure restates the first."""
    previous = prose.number_before(number)
    between = prose.words_between(previous, number) if previous else None
    if not previous or not between or not prose.lexicon.pattern("restating").fills(between):
        return None
    sentence, words = prose.place_of(previous)
    return direction_after(sentence, words.end) or direction_before(sentence, words.start, is_linked=True)


def _borrowed_unit(prose: Prose, number: WrittenNumber) -> str | None:
    """As the first number does in "3–4 ms" and "3 ± 1 ms". A spread in percent may be relative."""
    following = prose.number_after(number)
    if following is None:
        return None
    joint = joint_between(prose, number, following)
    is_absolute_spread = joint is Joint.SPREAD and following.unit != units.PERCENT
    return following.unit if joint in (Joint.RANGE, Joint.PATH) or is_absolute_spread else None


def _possible_unit(prose: Prose, number: WrittenNumber) -> str | None:
    following = prose.number_after(number)
    if following and joint_between(prose, number, following) in (Joint.LIST, Joint.SPREAD):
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
        tally=headers.column.rate_as_header,
    )
