"""The lexicons' phrases, and a matcher for them. A phrase is a row of elements:

    beats|tops|@defeating      any of these words or classes
    the?                       an optional word
    ..  ...                    a gap of up to 3, or up to 8, words within a clause
    crown & @rival & !issue    the sentence must also hold the second part, and must not hold the third

Regular expressions would do, but compiling a thousand of them takes longer than a whole check.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from cortex_reports.language.word_sets import WordRange, WordSet, expand

_GAPS = {"..": 3, "...": 8}
_LONGEST_BEGINNING = 16
_LONGEST_LOOK_BACK = 12


class Element(NamedTuple):
    words: WordSet
    """For a gap, the words that end it."""
    is_optional: bool = False
    gap: int = 0


class Route(NamedTuple):
    """One way through a phrase."""

    end: int
    skipped: tuple[int, ...] = ()
    """The indices of the words that fell in its gaps."""


def _routes(elements: Sequence[Element], words: Sequence[str], index: int) -> Iterator[Route]:
    """Those with the shortest gaps and the longest words come first."""
    if not elements:
        yield Route(index)
        return
    element = elements[0]
    for end in _element_ends(element, words, index):
        for route in _routes(elements[1:], words, end):
            if element.gap:
                yield Route(route.end, (*range(index, end), *route.skipped))
            else:
                yield route


def _element_ends(element: Element, words: Sequence[str], index: int) -> list[int]:
    if element.gap:
        ends = [index]
        for word in words[index : index + element.gap]:
            if word in element.words:
                break
            ends.append(ends[-1] + 1)
        return ends
    ends = element.words.ends(words, index)
    if element.is_optional:
        ends.append(index)
    return ends


class Compiler:
    """Turns the notation into word sets, each once and only when it is needed."""

    def __init__(self, classes: Mapping[str, Sequence[str]]) -> None:
        self._classes = classes
        self._compiled: dict[str, WordSet] = {}

    def members(self, element: str) -> list[str]:
        members = []
        for option in element.removesuffix("?").split("|"):
            members += expand(option, self._classes)
        return members

    def words(self, element: str) -> WordSet:
        if element not in self._compiled:
            self._compiled[element] = WordSet(self.members(element))
        return self._compiled[element]

    def elements(self, phrase: str) -> list[Element]:
        return [self._element(text) for text in phrase.split()]

    def elements_backwards(self, phrase: str) -> list[Element]:
        """To match against words that are read from right to left."""
        elements = []
        for text in reversed(phrase.split()):
            element = self._element(text)
            if not element.gap:
                turned = ["_".join(reversed(member.split("_"))) for member in self.members(text)]
                element = element._replace(words=WordSet(turned))
            elements.append(element)
        return elements

    def _element(self, text: str) -> Element:
        if text in _GAPS:
            return Element(self.words("@ends_gap"), gap=_GAPS[text])
        return Element(self.words(text), is_optional=text.endswith("?"))


class Pattern:
    """Phrases of one meaning, to look for right before or right after a known place, such as a number."""

    def __init__(self, phrases: Sequence[str], compiler: Compiler) -> None:
        self._forwards = [compiler.elements(phrase) for phrase in phrases]
        self._backwards = [compiler.elements_backwards(phrase) for phrase in phrases]

    def end_after(self, words: Sequence[str], start: int) -> int | None:
        """Where the longest phrase that begins at `start` ends."""
        return max(_ends(self._forwards, words, start), default=None)

    def start_before(self, words: Sequence[str], end: int) -> int | None:
        """Where the longest phrase that ends at `end` begins."""
        leftwards = words[max(0, end - _LONGEST_LOOK_BACK) : end][::-1]
        length = max(_ends(self._backwards, leftwards, 0), default=None)
        return None if length is None else end - length

    def follows(self, words: Sequence[str], start: int) -> bool:
        return self.end_after(words, start) is not None

    def precedes(self, words: Sequence[str], end: int) -> bool:
        return self.start_before(words, end) is not None

    def fills(self, words: Sequence[str]) -> bool:
        return len(words) in _ends(self._forwards, words, 0)


def _ends(phrases: Sequence[Sequence[Element]], words: Sequence[str], start: int) -> Iterator[int]:
    for elements in phrases:
        first = elements[0]
        may_begin_here = start < len(words) and first.words.may_start_with(words[start])
        if may_begin_here or first.is_optional or first.gap:
            for route in _routes(elements, words, start):
                yield route.end


class PhraseMatch(NamedTuple):
    start: int
    end: int
    meaning: str
    tier: str
    skipped: tuple[int, ...] = ()
    """The indices of the words that fell in its gaps."""

    def overlaps(self, other: "PhraseMatch | WordRange") -> bool:
        return self.start < other.end and other.start < self.end


class _FiledPhrase(NamedTuple):
    text: str
    required: list[str]
    conditions: list[str]
    meaning: str
    tier: str


class PhraseIndex:
    """Phrases to look for anywhere. Each is filed under its rarest word, and tried only where that word occurs."""

    def __init__(self, compiler: Compiler) -> None:
        self._compiler = compiler
        self._phrases: list[_FiledPhrase] = []
        self._by_word: dict[str, list[int]] = defaultdict(list)
        self._by_beginning: dict[str, list[int]] = defaultdict(list)
        self._filed: dict[str, list[int]] = {}
        self._anchors: dict[str, list[str]] = {}
        self._required: dict[int, list[WordSet]] = {}

    def add(self, phrase: str, meaning: str, tier: str) -> None:
        text, *conditions = (part.strip() for part in phrase.split("&"))
        elements = text.split()
        required = [element for element in elements if element not in _GAPS and not element.endswith("?")]
        if not required or elements[0] in _GAPS:
            raise ValueError(f"`{phrase}` needs a word that is not optional, and may not begin with a gap")
        number = len(self._phrases)
        for word in self._rarest_words(required):
            if word.endswith("*"):
                self._by_beginning[word[:-1]].append(number)
            else:
                self._by_word[word].append(number)
        self._phrases.append(_FiledPhrase(text, required, conditions, meaning, tier))

    def _rarest_words(self, required: list[str]) -> list[str]:
        """Those of the element whose shortest word is longest, since long words are rare."""
        spelled_out = [element for element in required if "@" not in element and "|*" not in f"|{element}"]
        choices = map(self._anchors_of, spelled_out or required[:1])
        return max(choices, key=lambda words: (min(map(len, words), default=0), words))

    def _anchors_of(self, element: str) -> list[str]:
        if element not in self._anchors:
            members = self._compiler.members(element)
            self._anchors[element] = [max(member.split("_"), key=len) for member in members]
        return self._anchors[element]

    def filed_under(self, word: str) -> list[int]:
        if word not in self._filed:
            numbers = list(self._by_word.get(word, ()))
            for length in range(2, min(len(word), _LONGEST_BEGINNING) + 1):
                numbers += self._by_beginning.get(word[:length], ())
            self._filed[word] = numbers
        return self._filed[word]

    def matches(self, words: Sequence[str]) -> Iterator[PhraseMatch]:
        candidates: set[int] = set()
        candidates.update(*map(self.filed_under, words))
        distinct = frozenset(words)
        for number in sorted(candidates):
            if self._has_each_element(number, distinct):
                yield from self._matches_of(self._phrases[number], words)

    def _has_each_element(self, number: int, words: frozenset[str]) -> bool:
        if number not in self._required:
            self._required[number] = list(map(self._compiler.words, self._phrases[number].required))
        for element in self._required[number]:
            if not element.may_occur(words):
                return False
        return True

    def _matches_of(self, phrase: _FiledPhrase, words: Sequence[str]) -> Iterator[PhraseMatch]:
        elements = self._compiler.elements(phrase.text)
        first = elements[0]
        for start, word in enumerate(words):
            if not first.is_optional and not first.words.may_start_with(word):
                continue
            route = next(_routes(elements, words, start), None)
            if route and all(self._holds(condition, words, start) for condition in phrase.conditions):
                yield PhraseMatch(start, route.end, phrase.meaning, phrase.tier, route.skipped)

    def _holds(self, condition: str, words: Sequence[str], phrase_start: int) -> bool:
        spans = self._compiler.words(condition.removeprefix("!")).spans(words)
        occurs = any(span.start != phrase_start for span in spans)
        return occurs != condition.startswith("!")
