"""Sets of words, as a lexicon writes them.

beat{s,en}     endings
outperform*    any ending; `*amos` is any beginning, and `*` any word
ahead_of       several words as one member
@rival         each member of another class
"""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import compress, count
from typing import NamedTuple

from cortex_reports.language.symbols import DECIMAL, NUMBER

_BRACES = re.compile(r"\{([^{}]*)\}")
_DEEPEST_CLASS = 10


class WordRange(NamedTuple):
    """Some words of a sentence, by index. The end is past the last."""

    start: int
    end: int


class WordSet:
    __slots__ = ("_beginnings", "_endings", "_exact", "_sequences", "_starters", "_tried")

    def __init__(self, members: Sequence[str]) -> None:
        self._exact: set[str] = set()
        self._sequences: dict[str, list[list[str]]] = {}
        beginnings = []
        endings = []
        for member in members:
            if "_" in member:
                first, *rest = member.split("_")
                self._sequences.setdefault(first, []).append(rest)
            elif member.endswith("*"):
                beginnings.append(member[:-1])
            elif member.startswith("*"):
                endings.append(member[1:])
            else:
                self._exact.add(member)
        self._beginnings = tuple(beginnings)
        self._endings = tuple(endings)
        self._starters = self._exact.union(self._sequences)
        self._tried: set[str] | None = set() if beginnings or endings else None

    def __contains__(self, word: str) -> bool:
        """Whether the word is a member by itself."""
        return word in self._exact or word.startswith(self._beginnings) or word.endswith(self._endings)

    def may_start_with(self, word: str) -> bool:
        self._learn((word,))
        return word in self._starters

    def possible_starts(self, words: Sequence[str]) -> list[int]:
        self._learn(words)
        return list(compress(count(), map(self._starters.__contains__, words)))

    def may_occur(self, words: Collection[str]) -> bool:
        """A quick test that rules most sentences out."""
        self._learn(words)
        return not self._starters.isdisjoint(words)

    def _learn(self, words: Collection[str]) -> None:
        """Tries the wildcards on each new word, once. From then on a lookup in a set answers for it."""
        if self._tried is None or self._tried.issuperset(words):
            return
        new = set(words) - self._tried
        self._starters.update(filter(self.__contains__, new))
        self._tried |= new

    def ends(self, words: Sequence[str], start: int) -> list[int]:
        """Where each member that begins at `start` ends, longest first."""
        if not 0 <= start < len(words) or not self.may_start_with(words[start]):
            return []
        found = []
        if words[start] in self:
            found.append(start + 1)
        for rest in self._sequences.get(words[start], ()):
            end = start + 1 + len(rest)
            if end <= len(words) and all(map(_matches, rest, words[start + 1 : end])):
                found.append(end)
        return sorted(found, reverse=True)

    def spans(self, words: Sequence[str], start: int = 0, end: int | None = None) -> Iterator[WordRange]:
        """The longest member that begins at each word from `start` to `end`."""
        start = max(0, start)
        among = words[start : None if end is None else max(0, end)]
        for offset in self.possible_starts(among):
            if ends := self.ends(words, start + offset):
                yield WordRange(start + offset, ends[0])

    def occurs(self, words: Sequence[str], start: int = 0, end: int | None = None) -> bool:
        among = words[max(0, start) : None if end is None else max(0, end)]
        if not self._exact.isdisjoint(among):
            return True
        return self.may_occur(among) and next(self.spans(words, start, end), None) is not None


def _matches(member: str, word: str) -> bool:
    if member.endswith("*"):
        return word.startswith(member[:-1])
    if member.startswith("*"):
        return word.endswith(member[1:])
    return word == member


def expand(entry: str, classes: Mapping[str, Sequence[str]], depth: int = 0) -> list[str]:
    """The plain members that an entry's braces or class name stand for. Raises ValueError on an unknown class."""
    if entry == NUMBER:
        return [NUMBER, DECIMAL]
    is_class = entry.startswith("@") and len(entry) > 1
    if not is_class:
        return expand_braces(entry)
    if entry[1:] not in classes or depth > _DEEPEST_CLASS:
        raise ValueError(f"`{entry}` is not a word class, or contains itself")
    members = []
    for member in classes[entry[1:]]:
        members += expand(member, classes, depth + 1)
    return members


def expand_braces(entry: str) -> list[str]:
    braces = _BRACES.search(entry) if "{" in entry else None
    if braces is None:
        return [entry]
    head = entry[: braces.start()]
    tail = entry[braces.end() :]
    members = []
    for ending in braces[1].split(","):
        members += expand_braces(head + ending + tail)
    return members
