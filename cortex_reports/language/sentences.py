"""Sentences and their clauses. This is the one place that decides where either ends."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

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
    plain: list[str] = field(default_factory=list)
    """Its words in lower case, without accents. A number is `§number`, `§decimal` or `§year`."""
    words: list[str] = field(default_factory=list)
    """The same, but a name is `§own`, `§rival` or `§name`."""
    spans: list[tuple[int, int]] = field(default_factory=list)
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

    def sentences(self, text: str, tokens: Tokens) -> Iterator[Sentence]:
        sentence = Sentence(self._lexicon)
        index = 0
        while index < len(tokens.words):
            word = tokens.words[index]
            if word not in _STOPS:
                if len(sentence.words) >= _LONGEST_SENTENCE and self._may_cut(sentence):
                    yield sentence
                    sentence = Sentence(self._lexicon)
                index = self._add_word(sentence, text, tokens, index)
                continue
            if word == QUESTION_MARK and self._is_answered_with_yes(tokens, index):
                _make_statement(sentence, tokens.spans[index])
            elif sentence.words and not self._ends_abbreviation(tokens, index):
                sentence.is_question = word == QUESTION_MARK
                yield sentence
                sentence = Sentence(self._lexicon)
            index += 1
        if sentence.words:
            yield sentence

    def _may_cut(self, sentence: Sentence) -> bool:
        """At the end of a clause if one comes soon, so that no phrase is cut in two."""
        return sentence.plain[-1] in _CLAUSE_MARKS or len(sentence.words) >= 2 * _LONGEST_SENTENCE

    def _add_word(self, sentence: Sentence, text: str, tokens: Tokens, index: int) -> int:
        """Returns the index of the next token, since a system's name may take several."""
        word = tokens.words[index]
        span = tokens.spans[index]
        if self._names.may_begin_with(word) and (name := self._names.name_at(tokens.words, index)):
            end = index + len(name.words)
            sentence.systems[len(sentence.words)] = name.system
            sentence.plain.append(" ".join(name.words))
            sentence.words.append(name.symbol)
            sentence.spans.append((span[0], tokens.spans[end - 1][1]))
            return end
        is_capitalised = bool(sentence.words) and text[span[0]].isupper()
        sentence.plain.append(word)
        sentence.words.append(NAME if is_capitalised and not self._lexicon.is_ordinary(word) else word)
        sentence.spans.append(span)
        return index + 1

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


def _make_statement(sentence: Sentence, question_mark: tuple[int, int]) -> None:
    """A question that is answered with yes is one statement with its answer."""
    for words in (sentence.plain, sentence.words):
        words[:] = [":" if word == "¿" else word for word in words]
        words.append(",")
    sentence.spans.append(question_mark)
