"""The lexicons' phrase notation, and a matcher for it.

    beat{s,en}|outperform*     alternatives, endings, and any ending
    ahead_of                   several words as one alternative
    the?                       an optional word
    @rival                     any member of a word class
    *amos                      any beginning
    crown & @rival & !issue    the sentence must also hold the second part, and must not hold the third
    ..  ...                    a gap of up to 3, or up to 8, words within a clause

Regular expressions would do, but compiling a thousand of them takes longer than a whole check.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from cortex_reports.language.tokens import DECIMAL, NUMBER

_GAPS = {"..": 3, "...": 8}
_ENDS_GAP = frozenset((";", ":", "—", "but", "pero", "sino", "although", "aunque", "while", "whereas", "mientras"))
_BRACES = re.compile(r"\{([^{}]*)\}")


class Words:
    """A set of words, word beginnings and word sequences."""

    __slots__ = ("beginnings", "endings", "exact", "sequences")

    def __init__(self, entries: Sequence[str]) -> None:
        self.exact: set[str] = set()
        self.sequences: dict[str, list[list[str]]] = {}
        beginnings, endings = [], []
        for entry in entries:
            if "_" in entry:
                first, *rest = entry.split("_")
                self.sequences.setdefault(first, []).append(rest)
            elif entry.endswith("*"):
                beginnings.append(entry[:-1])
            elif entry.startswith("*"):
                endings.append(entry[1:])
            else:
                self.exact.add(entry)
        self.endings = tuple(endings)
        self.beginnings = tuple(beginnings)

    def __contains__(self, word: str) -> bool:
        return word in self.exact or word.startswith(self.beginnings) or word.endswith(self.endings)

    def ends(self, words: Sequence[str], index: int) -> list[int]:
        """Where each member that begins at `index` ends, longest first."""
        word = words[index]
        found = [index + 1] if word in self else []
        for rest in self.sequences.get(word, ()):
            following = words[index + 1 : index + 1 + len(rest)]
            if len(following) == len(rest) and all(map(_is_word, rest, following)):
                found.append(index + 1 + len(rest))
        return sorted(found, reverse=True) if len(found) > 1 else found

    def spans(self, words: Sequence[str], start: int = 0, end: int | None = None) -> Iterator[tuple[int, int]]:
        for index in range(max(0, start), len(words) if end is None else min(end, len(words))):
            if (words[index] in self.sequences or words[index] in self) and (ends := self.ends(words, index)):
                yield index, ends[0]

    def occurs(self, words: Sequence[str], start: int = 0, end: int | None = None) -> bool:
        return next(self.spans(words, start, end), None) is not None


def _is_word(pattern: str, word: str) -> bool:
    if pattern.endswith("*"):
        return word.startswith(pattern[:-1])
    return word.endswith(pattern[1:]) if pattern.startswith("*") else word == pattern


def expand(entry: str, classes: Mapping[str, Sequence[str]], depth: int = 0) -> list[str]:
    """The plain entries that braces and class names stand for. Raises ValueError on an unknown class."""
    if entry.startswith("@") and len(entry) > 1:
        if entry[1:] not in classes or depth > 10:
            raise ValueError(f"`{entry}` is not a word class, or contains itself")
        return [word for member in classes[entry[1:]] for word in expand(member, classes, depth + 1)]
    if entry == NUMBER:
        return [NUMBER, DECIMAL]
    if "{" not in entry or not (braces := _BRACES.search(entry)):
        return [entry]
    head, tail = entry[: braces.start()], entry[braces.end() :]
    return [word for ending in braces[1].split(",") for word in expand(head + ending + tail, classes, depth)]


class Match(NamedTuple):
    start: int
    end: int
    label: tuple[str, str]
    skipped: tuple[int, ...] = ()
    """The indices of the words that fell in its gaps."""


class PhraseSet:
    """Phrases, each filed under its rarest word and compiled only when a sentence has that word."""

    def __init__(self, classes: Mapping[str, Sequence[str]]) -> None:
        self._classes = classes
        self._phrases: list[tuple[list[str], list[str], tuple[str, str]]] = []
        self._by_word: dict[str, list[int]] = defaultdict(list)
        self._by_beginning: dict[str, list[int]] = defaultdict(list)
        self._candidates: dict[str, list[int]] = {}
        self._compiled: dict[str, Words] = {}
        self._anchors: dict[str, tuple[int, list[str]]] = {}

    def add(self, phrase: str, label: tuple[str, str]) -> None:
        text, *conditions = phrase.split("&")
        elements = text.split()
        required = [element for element in elements if element not in _GAPS and not element.endswith("?")]
        if not required or elements[0] in _GAPS:
            raise ValueError(f"`{phrase}` needs a word that is not optional, and may not begin with a gap")
        plain = [
            element for element in required if "@" not in element and not re.search(r"(^|\|)\*", element)
        ] or required[:1]
        for word in max(map(self._anchor, plain))[1]:
            index = self._by_beginning[word[:-1]] if word.endswith("*") else self._by_word[word]
            index.append(len(self._phrases))
        self._phrases.append((elements, [condition.strip() for condition in conditions], label))

    def _anchor(self, element: str) -> tuple[int, list[str]]:
        """An element's words, scored by the shortest: long words are rare."""
        if element not in self._anchors:
            words = [max(entry.split("_"), key=len) if "_" in entry else entry for entry in self._entries(element)]
            self._anchors[element] = min(map(len, words), default=0), words
        return self._anchors[element]

    def _entries(self, element: str) -> list[str]:
        return [entry for option in element.removesuffix("?").split("|") for entry in expand(option, self._classes)]

    def words(self, element: str) -> Words:
        if element not in self._compiled:
            self._compiled[element] = Words(self._entries(element))
        return self._compiled[element]

    def filed_under(self, word: str) -> list[int]:
        if word not in self._candidates:
            beginnings = (self._by_beginning.get(word[:length], ()) for length in range(2, min(len(word), 16) + 1))
            self._candidates[word] = [*self._by_word.get(word, ()), *(i for found in beginnings for i in found)]
        return self._candidates[word]

    def matches(self, words: Sequence[str]) -> Iterator[Match]:
        for number in sorted({number for word in set(words) for number in self.filed_under(word)}):
            elements, conditions, label = self._phrases[number]
            first = elements[0]
            starts = range(len(words)) if first.endswith("?") else (s for s, _ in self.words(first).spans(words))
            for start in starts:
                found = self._match(elements, 0, words, start)
                if found and all(self._holds(condition, words, start) for condition in conditions):
                    yield Match(start, found[0], label, found[1])

    def _holds(self, condition: str, words: Sequence[str], phrase_start: int) -> bool:
        spans = self.words(condition.removeprefix("!")).spans(words)
        return any(start != phrase_start for start, _ in spans) != condition.startswith("!")

    def _match(
        self, elements: list[str], step: int, words: Sequence[str], index: int
    ) -> tuple[int, tuple[int, ...]] | None:
        """Where the phrase ends, and which words its gaps skipped."""
        if step == len(elements):
            return index, ()
        element = elements[step]
        if element in _GAPS:
            options = [index]
            while len(options) <= _GAPS[element] and options[-1] < len(words) and words[options[-1]] not in _ENDS_GAP:
                options.append(options[-1] + 1)
        else:
            options = self.words(element).ends(words, index) if index < len(words) else []
            if element.endswith("?"):
                options.append(index)
        for option in options:
            if found := self._match(elements, step + 1, words, option):
                return (found[0], (*range(index, option), *found[1])) if element in _GAPS else found
        return None
