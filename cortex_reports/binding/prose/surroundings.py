"""The texts that may say what a number is: its clause, its sentence, and the lead-in and headings above it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from cortex_reports.analysis.analyser import Analysis
from cortex_reports.docs.model import Doc, Passage, Section
from cortex_reports.language.concepts import Concepts, Words
from cortex_reports.language.numbers import WrittenNumber
from cortex_reports.language.sentences import Sentence
from cortex_reports.language.word_sets import WordRange

_BLANK = "\0"
"""Stands for each character of a result, whose digits name nothing."""

_NEARBY_HEADINGS = 12


class Surrounding(NamedTuple):
    text: str
    words: Words
    is_own: bool
    """False where the words are about another number too, so that they cannot name this one's slice."""


class Heading(NamedTuple):
    text: str
    siblings: Sequence[str]


class _CutSentence(NamedTuple):
    """A sentence's clauses, with the number's own cut in two at the number."""

    earlier: list[str]
    before: str
    after: str
    later: list[str]


def without_results(text: str, results: Iterable[WrittenNumber]) -> str:
    characters = list(text)
    for number in results:
        last_digits = number.total or number.digits
        end = number.end if number.unit else last_digits[1]
        characters[number.start : end] = _BLANK * (end - number.start)
    return "".join(characters)


class Surroundings:
    """Of one doc. Where a method takes `text`, it is the passage's, from `without_results`."""

    def __init__(self, analysis: Analysis, concepts: Concepts) -> None:
        self._prose = analysis.prose
        self._concepts = concepts
        self._headings = _headings(analysis.document)

    def of(self, passage: Passage, text: str, number: WrittenNumber) -> list[Surrounding]:
        """Nearest first."""
        if badge := _badge_text(passage, text, number):
            near = [self._said(badge)]
        else:
            near = self._in_sentence(passage, text, number)
        return [*near, *self._above(passage)]

    def headings(self, passage: Passage) -> list[Heading]:
        """Those above it, but for the title."""
        return [self._headings[section] for section in _headed_sections(passage) if not section.is_title]

    def sentence(self, passage: Passage, number: WrittenNumber) -> Sentence:
        return self._prose.of(passage).with_code.place_of(number).sentence

    def clauses(self, passage: Passage, text: str, number: WrittenNumber) -> list[str]:
        """Its sentence as far as its own clause, which is the last."""
        if badge := _badge_text(passage, text, number):
            return [badge]
        cut = self._cut(passage, text, number)
        return [*cut.earlier, f"{cut.before} {cut.after}"]

    def _said(self, text: str, is_own: bool = True) -> Surrounding:
        return Surrounding(text, self._concepts.spoken(text), is_own)

    def _cut(self, passage: Passage, text: str, number: WrittenNumber) -> _CutSentence:
        sentence, words = self._prose.of(passage).with_code.place_of(number)
        first = sentence.side_at(words.start)
        last = sentence.side_at(words.end - 1)
        start = _extent(sentence, first).start
        end = _extent(sentence, last).stop
        return _CutSentence(
            earlier=[text[_extent(sentence, side)] for side in sentence.sides if side.start < first.start],
            before=text[start : number.start],
            after=text[number.end : end],
            later=[text[_extent(sentence, side)] for side in sentence.sides if side.start > last.start],
        )

    def _in_sentence(self, passage: Passage, text: str, number: WrittenNumber) -> list[Surrounding]:
        cut = self._cut(passage, text, number)
        after = text[number.digits[1] : number.end] + cut.after
        since_last_result = cut.before.rpartition(_BLANK)[2]
        leads_to_another_result = _BLANK in after.lstrip(_BLANK)
        nearest = self._said(since_last_result if leads_to_another_result else f"{since_last_result} {after}")
        own_clause = self._said(f"{cut.before} {after}")
        found = [nearest, own_clause]

        # "(56/100)" and ", up 30 points" say more of the number before them.
        continues = own_clause.words <= self._concepts.listed("restates")
        for clause in reversed(cut.earlier):
            found.append(self._said(clause, is_own=continues or _BLANK not in clause))
            continues = continues and not found[-1].words

        # What follows may name the benchmark, but any run that it names is another: "…, above the baseline".
        for clause in cut.later:
            if _BLANK not in clause:
                benchmarks = self._concepts.spoken(clause) & self._concepts.benchmarks
                found.append(self._said(" ".join(sorted(benchmarks)), is_own=False))
        return found

    def _above(self, passage: Passage) -> Iterator[Surrounding]:
        if passage.lead_in:
            yield self._said(passage.lead_in.text)
        for section in _headed_sections(passage):
            yield self._said(section.heading, is_own=not section.is_title)


def _extent(sentence: Sentence, words: WordRange) -> slice:
    if words.start >= words.end:
        return slice(0, 0)
    return slice(sentence.spans[words.start][0], sentence.spans[words.end - 1][1])


def _badge_text(passage: Passage, text: str, number: WrittenNumber) -> str | None:
    badge = passage.badge_at(number.start)
    return text[badge.alt.start : badge.message.end] if badge else None


def _headings(document: Doc) -> dict[Section, Heading]:
    children: dict[Section | None, list[Section]] = defaultdict(list)
    for section in document.sections:
        children[section.parent].append(section)
    headings = {}
    for siblings in children.values():
        for index, section in enumerate(siblings):
            nearby = siblings[max(0, index - _NEARBY_HEADINGS) : index + _NEARBY_HEADINGS]
            headings[section] = Heading(section.heading, [sibling.heading for sibling in nearby])
    return headings


def _headed_sections(passage: Passage) -> list[Section]:
    return [section for section in passage.section.lineage() if section.level]
