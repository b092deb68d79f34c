"""The lexicons' phrases, and a matcher for them. A phrase is a row of elements:

    beats|tops|@defeating      any of these words or classes
    the?                       an optional word
    ..  ...                    a gap of up to 3, or up to 8, words within a clause
    crown & @rival & !issue    the sentence must also hold the second part, and must not hold the third

Regular expressions would do, but compiling a thousand of them takes longer than a whole check.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from cortex_reports.language.word_sets import WordSet, expand

GAPS = {"..": 3, "...": 8}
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


def routes(elements: Sequence[Element], words: Sequence[str], index: int) -> Iterator[Route]:
    """Those with the shortest gaps and the longest words come first."""
    if not elements:
        yield Route(index)
        return
    element = elements[0]
    for end in _element_ends(element, words, index):
        for route in routes(elements[1:], words, end):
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
        if text in GAPS:
            return Element(self.words("@ends_gap"), gap=GAPS[text])
        return Element(self.words(text), is_optional=text.endswith("?"))


class Pattern:
    """Phrases of one meaning, to look for right before or right after a known place, such as a number."""

    def __init__(self, phrases: Sequence[str], compiler: Compiler) -> None:
        self._forwards = _Alternatives(map(compiler.elements, phrases))
        self._backwards = _Alternatives(map(compiler.elements_backwards, phrases))

    def end_after(self, words: Sequence[str], start: int) -> int | None:
        """Where the longest phrase that begins at `start` ends."""
        return max(self._forwards.ends(words, start), default=None)

    def start_before(self, words: Sequence[str], end: int) -> int | None:
        """Where the longest phrase that ends at `end` begins."""
        leftwards = words[max(0, end - _LONGEST_LOOK_BACK) : end][::-1]
        length = max(self._backwards.ends(leftwards, 0), default=None)
        return None if length is None else end - length

    def follows(self, words: Sequence[str], start: int) -> bool:
        return self.end_after(words, start) is not None

    def precedes(self, words: Sequence[str], end: int) -> bool:
        return self.start_before(words, end) is not None

    def fills(self, words: Sequence[str]) -> bool:
        return len(words) in self._forwards.ends(words, 0)


class _Alternatives:
    def __init__(self, phrases: Iterable[list[Element]]) -> None:
        self._phrases = list(phrases)
        self._by_first_word: dict[str, list[list[Element]]] = {}

    def ends(self, words: Sequence[str], start: int) -> list[int]:
        if start >= len(words):
            return []
        first = words[start]
        if first not in self._by_first_word:
            self._by_first_word[first] = [phrase for phrase in self._phrases if _may_begin_with(phrase, first)]
        ends: list[int] = []
        for phrase in self._by_first_word[first]:
            ends += [route.end for route in routes(phrase, words, start)]
        return ends


def _may_begin_with(phrase: Sequence[Element], word: str) -> bool:
    for element in phrase:
        if element.gap or element.words.may_start_with(word):
            return True
        if not element.is_optional:
            break
    return False
