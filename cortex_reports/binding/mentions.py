"""A doc's numbers, each with the words around it."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from cortex_reports.analysis.analyser import Analyser, Analysis
from cortex_reports.analysis.result_numbers import is_result_like, unbound_results
from cortex_reports.binding.words import BENCHMARKS, CHANGE, spoken
from cortex_reports.claims.claims import Claim
from cortex_reports.docs.model import Doc, Passage, Section, Table
from cortex_reports.language.number_context import NumberContext
from cortex_reports.language.numbers import WrittenNumber
from cortex_reports.language.prose import Prose
from cortex_reports.language.unit_words import POINTS, TIMES

SENTENCE_END = re.compile(r"[.!?](?=\s|$)(?<!\bvs\.)|\x1e")
_REACH = 400
_LONGEST_GROUP = 20
_NEARBY = 12
_CLAUSE_END = re.compile(
    r"[,;](?!\d)|[()—]|\s[-–|·]\s|\b(?:and|but|while|whereas|against|versus|vs|than|compared|y|pero|mientras|frente)\b"
)
_CAPTION = re.compile(r":\s*\Z|\ATabl[ea] \d|\A[^.]{1,60}\Z")
_LIKENS = re.compile(r"(?i)\b(?:as|like|unlike|than|same|compared|como|igual|mism[oa]|frente|diferencia)\b(?! follows)")
_COUNTED = re.compile(r"(?i)\s*(?:\w+ )?(?:questions|preguntas|queries|consultas|samples|items|correct\w*)\b")


class Layer(NamedTuple):
    text: str
    is_own: bool = True
    """False where the words are about another number too, so that they cannot name this one's slice."""


class Heading(NamedTuple):
    text: str
    siblings: Sequence[str]


@dataclass(eq=False)
class Mention:
    passage: Passage
    number: WrittenNumber
    prose: Prose
    context: NumberContext
    layers: list[Layer]
    """Nearest first."""
    headings: list[Heading]
    """Those above it, but for the title."""
    sentence: int
    clauses: list[str]
    """In prose, its sentence as far as its own clause, which is the last."""
    is_reported: bool
    """Whether it is worth naming when it cannot be bound: `check` would warn of it."""
    is_count: bool = False
    claim: Claim | None = None
    """Its marker, if it has one already. Such a number still helps to decide those beside it."""

    @property
    def is_change(self) -> bool:
        number, cell = self.number, self.passage.cell
        if number.total or self.is_count:
            return False
        is_headed = cell and any(CHANGE in spoken(label) for label in (cell.column_header, cell.row_header))
        is_moved = self.context.direction and not cell and not self._names_a_level
        return bool(number.sign or number.unit in (POINTS, TIMES) or is_headed or is_moved)

    @property
    def is_spread(self) -> bool:
        return self.number.text.startswith("±")

    @property
    def _names_a_level(self) -> bool:
        """As in "rose to 56%", "a lift from 26% to 56%" and "loss: 0.21"."""
        text = self.passage.text
        before, after = _before(text, self.number, 12), text[self.number.end : self.number.end + 12]
        if not self.number.unit and re.search(r"(?i)\bloss(?::| is| was)? \Z", before):
            return True
        return bool(
            re.search(r"(?i)\b(?:to|from|at|al?|hasta|desde)\s+\Z", before) or re.match(r"\s*(?:al?|→|->)\s*\d", after)
        )

    @property
    def figures(self) -> int:
        """Significant digits: the more, the less likely a match by chance."""
        reading = self.number.readings[0]
        if self.number.bound or self.context.bound:
            return 0
        digits = str(int(reading.magnitude * 10**reading.places)).zfill(min(2, reading.places))
        return 3 if self.number.total else len(digits if reading.places else digits[:2] + digits[2:].rstrip("0"))


def find_mentions(analyser: Analyser, analysis: Analysis) -> Iterator[Mention]:
    reported = {(passage, number.digits) for passage, number in unbound_results(analysis)}
    captions = _captions(analysis.document)
    headings = _headings(analysis.document)
    for passage in analysis.document.passages:
        numbers = analysis.prose.of(passage).numbers
        marked = {number.digits: claim for claim in analysis.claims_in.get(passage, ()) for number in claim.numbers}
        results = {n for n in numbers if n.digits in marked or is_result_like(analysis.prose, passage, n)}
        counts = {n for n in numbers if n not in results and _is_count(passage, n)}
        text = _blanked(passage.text, results | counts)
        sentence_ends = [end.start() for end in SENTENCE_END.finditer(text)]
        for number in numbers:
            is_alt_text = any(start <= number.start < end for start, end in passage.images)
            if (number in results or number in counts) and not is_alt_text:
                yield Mention(
                    passage,
                    number,
                    analysis.prose.of(passage),
                    analysis.prose.context(passage, number),
                    layers=[*_near(passage, text, number), *_above(passage, captions)],
                    headings=[headings[section] for section in _headed_sections(passage) if not section.is_title],
                    sentence=bisect_left(sentence_ends, number.start),
                    clauses=_clauses(passage, text, number),
                    is_reported=(passage, number.digits) in reported,
                    is_count=number in counts,
                    claim=marked.get(number.digits),
                )


def _before(text: str, number: WrittenNumber, length: int) -> str:
    return text[max(0, number.start - length) : number.start]


def _is_count(passage: Passage, number: WrittenNumber) -> bool:
    if number.readings[0].places and not number.readings[0].group:
        return False
    if cell := passage.cell:
        return bool(cell.row and cell.column) and passage.text.strip() == number.text
    is_counted = passage.kind != "heading" and _COUNTED.match(passage.text, number.digits[1])
    return bool(is_counted or re.search(r"\b[nN]\s?=\s?\Z", _before(passage.text, number, 6)))


def _blanked(text: str, numbers: set[WrittenNumber]) -> str:
    characters = list(text)
    for number in numbers:
        end = number.end if number.unit else (number.total or number.digits)[1]
        characters[number.start : end] = "\0" * (end - number.start)
    return "".join(characters)


def label_of(row: list[Passage]) -> str:
    """A row's cells that hold words, not results."""
    return " ".join(cell.text for index, cell in enumerate(row) if not index or re.match(r"\s*[^\W\d]{2}", cell.text))


def _badge_text(passage: Passage, text: str, number: WrittenNumber) -> str | None:
    badge = passage.badge_at(number.start)
    return text[badge.alt.start : badge.message.end] if badge else None


def _split_around(text: str, number: WrittenNumber) -> tuple[list[str], list[str]]:
    """The clauses of a number's sentence, before it and after it."""
    head = SENTENCE_END.split(_before(text, number, _REACH))[-1]
    tail = SENTENCE_END.split(text[number.end : number.end + _REACH])[0]
    return _CLAUSE_END.split(head), _CLAUSE_END.split(tail)


def _clauses(passage: Passage, text: str, number: WrittenNumber) -> list[str]:
    (*earlier, before), (after, *_) = _split_around(text, number)
    badge = _badge_text(passage, text, number)
    return [badge] if badge else [*earlier, f"{before} {after}"]


def _near(passage: Passage, text: str, number: WrittenNumber) -> Iterator[Layer]:
    if cell := passage.cell:
        others = [other for other in cell.table.rows[cell.row] if other is not passage]
        # A blank first cell continues the row above.
        above = (cell.table.rows[row][0].text for row in range(cell.row, max(0, cell.row - _LONGEST_GROUP), -1))
        group = "" if cell.row_header.strip() else next(filter(str.strip, above), "")
        yield Layer(f"{text} {cell.column_header} ; {f'{group} {label_of(others)}' if cell.column else ''}")
        yield Layer(cell.table.rows[0][0].text)
        return
    if badge := _badge_text(passage, text, number):
        yield Layer(badge)
        return
    (*earlier, before), (after, *later) = _split_around(text, number)
    after = text[number.digits[1] : number.end] + after
    yield Layer(before.rpartition("\0")[2] + " " + ("" if "\0" in after.lstrip("\0") else after))
    yield Layer(f"{before} {after}")
    # "(56/100)" and ", up 30 points" say more of the number before them.
    continues = not spoken(f"{before} {after}") - {CHANGE, "up", "down", "before", "point", "punto", "over", "than"}
    for clause in reversed(earlier):
        yield Layer(clause, continues or "\0" not in clause)
        continues = continues and not spoken(clause)
    # What follows may name the benchmark, but any run that it names is another: "…, above the baseline".
    yield from (Layer(" ".join(sorted(BENCHMARKS & spoken(clause))), False) for clause in later if "\0" not in clause)


def _headings(document: Doc) -> dict[Section, Heading]:
    families: dict[Section | None, list[Section]] = defaultdict(list)
    for section in document.sections:
        families[section.parent].append(section)
    return {
        section: Heading(section.heading, [s.heading for s in family[max(0, place - _NEARBY) : place + _NEARBY]])
        for family in families.values()
        for place, section in enumerate(family)
    }


def _captions(document: Doc) -> dict[Table, str]:
    """The last sentence before a table, if it introduces the table."""
    return {
        following.cell.table: SENTENCE_END.split(passage.text.rstrip(". "))[-1]
        for passage, following in pairwise(document.passages)
        if following.cell
        and passage.kind == "paragraph"
        and _CAPTION.search(passage.text)
        and not _LIKENS.search(passage.text)
    }


def _headed_sections(passage: Passage) -> Iterator[Section]:
    return (section for section in passage.section.lineage() if section.level)


def _above(passage: Passage, captions: Mapping[Table, str]) -> Iterator[Layer]:
    if passage.cell and passage.cell.table in captions:
        yield Layer(captions[passage.cell.table], False)
    if passage.lead_in:
        yield Layer(passage.lead_in.text)
    yield from (Layer(section.heading, not section.is_title) for section in _headed_sections(passage))
