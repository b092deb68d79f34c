"""A doc's numbers outside tables, each with the words around it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from cortex_reports.analysis.analyser import Analysis
from cortex_reports.analysis.result_numbers import is_result_like, may_be_result, unbound_results
from cortex_reports.binding.prose.surroundings import Heading, Surrounding, Surroundings, without_results
from cortex_reports.binding.scales import Rounding, rounding_of
from cortex_reports.claims.claims import Claim
from cortex_reports.docs.model import Passage
from cortex_reports.language.concepts import Concepts
from cortex_reports.language.number_context import NumberContext
from cortex_reports.language.number_roles import counts_items, is_sample_size, names_a_level
from cortex_reports.language.numbers import WrittenNumber
from cortex_reports.language.prose import Prose
from cortex_reports.language.result_numbers import end_of_range
from cortex_reports.language.sentences import Sentence
from cortex_reports.language.unit_words import POINTS, TIMES

MentionKind = Literal["level", "change", "spread", "count", "other"]
"""An `other` has not the form of a result, as "449" has not, and still may be one."""

_DIGIT = re.compile(r"\d")
_FULL_MARKS = (1, 100)

TELLING_DIGITS = 3
"""A number with this many significant digits rarely matches by chance."""


@dataclass(eq=False)
class Mention:
    passage: Passage
    number: WrittenNumber
    kind: MentionKind
    prose: Prose
    context: NumberContext
    surroundings: list[Surrounding]
    """Nearest first."""
    headings: list[Heading]
    sentence: Sentence
    rounding: Rounding
    text: str
    """Its passage's, without the results."""
    clauses: list[str]
    """Its sentence as far as its own clause, which is the last."""
    is_reported: bool
    """Whether it is worth naming when it cannot be bound: `check` would warn of it."""
    claim: Claim | None
    """Its marker, if it has one already. Such a number still helps to decide those beside it."""

    @property
    def nearest(self) -> Surrounding:
        return self.surroundings[0]

    @property
    def own_surroundings(self) -> list[Surrounding]:
        return [surrounding for surrounding in self.surroundings if surrounding.is_own]

    @property
    def is_a_limit(self) -> bool:
        """As "under 50 ms" is. With decimals, a bound is mostly a value that was measured."""
        return bool(self.number.bound or self.context.bound) and not self.number.is_decimal

    @property
    def significant_digits(self) -> int:
        """The more, the less likely a match by chance. A bound has none, and many results get full marks."""
        if self.number.bound or self.context.bound:
            return 0
        if self.number.total:
            return TELLING_DIGITS
        reading = self.number.readings[0]
        if reading.magnitude in _FULL_MARKS:
            return TELLING_DIGITS - 1
        digits = str(int(reading.magnitude * 10**reading.places))
        if reading.places:
            # "0.05" tells as much as "0.56".
            return max(len(digits), min(2, reading.places))
        return len(digits[:2] + digits[2:].rstrip("0"))


def find_mentions(analysis: Analysis, concepts: Concepts) -> Iterator[Mention]:
    reported = {(passage, number.digits) for passage, number in unbound_results(analysis)}
    surroundings = Surroundings(analysis, concepts)
    for passage in analysis.document.passages:
        if passage.cell or not _DIGIT.search(passage.text):
            continue
        claims = _claims_by_digits(analysis, passage)
        kinds = _kinds(analysis, passage, claims)
        results = [number for number, kind in kinds.items() if kind != "other"]
        text = without_results(passage.text, results)
        for number, kind in kinds.items():
            # A badge's alt text repeats its message.
            if any(badge.alt.holds(number.start) for badge in passage.badges):
                continue
            own_text = without_results(text, [number]) if kind == "other" else text
            context = analysis.prose.context(passage, number)
            yield Mention(
                passage,
                number,
                kind,
                analysis.prose.of(passage),
                context,
                surroundings=surroundings.of(passage, own_text, number),
                headings=surroundings.headings(passage),
                sentence=surroundings.sentence(passage, number),
                rounding=rounding_of(number, context),
                text=own_text,
                clauses=surroundings.clauses(passage, own_text, number),
                is_reported=(passage, number.digits) in reported,
                claim=claims.get(number.digits),
            )


def _kinds(
    analysis: Analysis, passage: Passage, claims: dict[tuple[int, int], Claim]
) -> dict[WrittenNumber, MentionKind]:
    prose = analysis.prose.of(passage)
    kinds: dict[WrittenNumber, MentionKind] = {}
    for number in prose.numbers:
        # The start of a range is of its end's kind.
        end = end_of_range(prose, number) or number
        if number.digits in claims or is_result_like(analysis.prose, passage, end):
            kinds[number] = _kind_of_result(analysis, passage, end)
        elif _is_count(prose, passage, number):
            kinds[number] = "count"
        elif may_be_result(analysis.prose, passage, number):
            kinds[number] = "other"
    return kinds


def _claims_by_digits(analysis: Analysis, passage: Passage) -> dict[tuple[int, int], Claim]:
    claims = {}
    for claim in analysis.claims_in.get(passage, ()):
        for number in claim.numbers:
            claims[number.digits] = claim
    return claims


def _kind_of_result(analysis: Analysis, passage: Passage, number: WrittenNumber) -> MentionKind:
    if number.is_spread:
        return "spread"
    if number.total:
        return "level"
    if number.sign or number.unit in (POINTS, TIMES):
        return "change"
    has_direction = analysis.prose.context(passage, number).direction is not None
    is_change = has_direction and not names_a_level(analysis.prose.of(passage), number)
    return "change" if is_change else "level"


def _is_count(prose: Prose, passage: Passage, number: WrittenNumber) -> bool:
    if number.is_decimal and not number.readings[0].group:
        return False
    if is_sample_size(prose, number):
        return True
    return passage.kind != "heading" and counts_items(prose, number)
