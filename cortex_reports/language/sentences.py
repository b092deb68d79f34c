"""Sentences and their clauses. This is the one place that decides where either ends."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property

from cortex_reports.language.lexicon import Lexicon
from cortex_reports.language.names import SystemNames
from cortex_reports.language.symbols import DASH, NAME, NUMERALS
from cortex_reports.language.tokens import FULL_STOP, HARD_STOP, QUESTION_MARK, Tokens
from cortex_reports.language.word_sets import WordRange

_STOPS = frozenset((FULL_STOP, HARD_STOP, QUESTION_MARK))
_CLAUSE_MARKS = frozenset((",", ";", "(", ")", DASH))
# Text with no full stops is read in parts, to keep the cost linear.
_LONGEST_SENTENCE = 200


@dataclass(eq=False)
class Sentence:
    lexicon: Lexicon
    plain: list[str]
    """Its words in lower case, without accents. A number is `§number`, `§decimal` or `§year`."""
    words: list[str]
    """The same, but a name is `§own`, `§rival` or `§name`."""
    spans: list[tuple[int, int]]
    """Where each word stands in the passage's text."""
    systems: dict[int, str] = field(default_factory=dict)
    """The system that the word at an index names."""
    is_question: bool = False

    @property
    def extent(self) -> tuple[int, int]:
        return self.spans[0][0], self.spans[-1][1]

    def mentions(self, word_class: str) -> bool:
        return self.lexicon[word_class].occurs(self.words)

    def words_within(self, start: int, end: int) -> WordRange:
        """The words that touch a part of the passage's text."""
        first = bisect_right(self.spans, start, key=lambda span: span[1])
        last = bisect_right(self.spans, end - 1, key=lambda span: span[0])
        return WordRange(first, max(first, last))

    @cached_property
    def clauses(self) -> list[WordRange]:
        """Its parts between commas, brackets, dashes and words such as "but"."""
        return self._parts("ends_clause")

    @cached_property
    def sides(self) -> list[WordRange]:
        """Its clauses, cut again where one thing is set against another, as at "than"."""
        return self._parts("ends_side")

    def clause_at(self, index: int) -> WordRange:
        return _part_at(self.clauses, index)

    def side_at(self, index: int) -> WordRange:
        return _part_at(self.sides, index)

    def _parts(self, word_class: str) -> list[WordRange]:
        enders = self.lexicon[word_class]
        parts = []
        start = 0
        for index, word in enumerate(self.plain):
            if word in _CLAUSE_MARKS or word in enders:
                parts.append(WordRange(start, index))
                start = index + 1
        parts.append(WordRange(start, len(self.plain)))
        return parts


def _part_at(parts: list[WordRange], index: int) -> WordRange:
    """A word that ends a part belongs to that part."""
    return parts[bisect_right(parts, index, key=lambda part: part.start) - 1]


class SentenceSplitter:
    def __init__(self, lexicon: Lexicon, names: SystemNames) -> None:
        self._lexicon = lexicon
        self._names = names
        self._word_or_name = cache(self._as_word_or_name)

    def sentences(self, tokens: Tokens) -> Iterator[Sentence]:
        self._drop_false_stops(tokens)
        start = 0
        for end in (*_stops(tokens), len(tokens.words)):
            is_question = tokens.words[end : end + 1] == [QUESTION_MARK]
            while start < end:
                cut = _cut_within(tokens, start, end)
                yield self._sentence(tokens.part(start, cut), is_question)
                start = cut
            start = end + 1

    def _drop_false_stops(self, tokens: Tokens) -> None:
        for index in reversed(_stops(tokens)):
            if tokens.words[index] == QUESTION_MARK and self._is_answered_with_yes(tokens, index):
                _make_statement(tokens, index)
            elif index and self._ends_abbreviation(tokens, index):
                tokens.replace(index, index + 1, [])

    def _sentence(self, tokens: Tokens, is_question: bool) -> Sentence:
        words = list(map(self._word_or_name, tokens.words, tokens.written))
        # Every sentence begins with a capital.
        words[0] = tokens.words[0]
        sentence = Sentence(self._lexicon, tokens.words, words, tokens.spans, is_question=is_question)
        if self._names.may_occur(tokens.words):
            self._name_systems(sentence, tokens)
        return sentence

    def _as_word_or_name(self, word: str, written: str) -> str:
        is_name = written[0].isupper() and not self._lexicon.is_ordinary(word)
        return NAME if is_name else word

    def _name_systems(self, sentence: Sentence, tokens: Tokens) -> None:
        """A name of several tokens becomes one word."""
        index = 0
        while index < len(tokens.words):
            if name := self._names.name_at(tokens.words, index):
                end = index + len(name.words)
                tokens.replace(index, end, [" ".join(name.words)])
                sentence.words[index:end] = [name.symbol]
                sentence.systems[index] = name.system
            index += 1

    def _is_answered_with_yes(self, tokens: Tokens, index: int) -> bool:
        following = [word for word in tokens.words[index + 1 : index + 5] if word != DASH]
        return self._lexicon["affirmation"].occurs([*following, FULL_STOP], 0, 1)

    def _ends_abbreviation(self, tokens: Tokens, index: int) -> bool:
        if tokens.words[index] != FULL_STOP:
            return False
        word = tokens.words[index - 1]
        is_before_number = not NUMERALS.isdisjoint(tokens.words[index + 1 : index + 2])
        if is_before_number and word in self._lexicon["abbreviation_before_number"]:
            return True
        return word in self._lexicon["abbreviation"]


def _stops(tokens: Tokens) -> list[int]:
    return [index for index, word in enumerate(tokens.words) if word in _STOPS]


def _cut_within(tokens: Tokens, start: int, end: int) -> int:
    """Where an overlong sentence is cut: at the end of a clause if one comes soon, so that no phrase is cut in two."""
    latest = min(end, start + 2 * _LONGEST_SENTENCE)
    for index in range(start + _LONGEST_SENTENCE, latest):
        if tokens.words[index] in _CLAUSE_MARKS:
            return index + 1
    return latest


def _make_statement(tokens: Tokens, question_mark: int) -> None:
    """A question that is answered with yes is one statement with its answer."""
    tokens.words[question_mark] = ","
    for index in reversed(range(question_mark)):
        if tokens.words[index] in _STOPS:
            break
        if tokens.words[index] == "¿":
            tokens.words[index] = ":"
