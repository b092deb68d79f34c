"""Cuts text into plain words and punctuation, each with its place."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from cortex_reports.language.folding import fold
from cortex_reports.language.symbols import CODE, DASH, DECIMAL, NUMBER, QUOTE, TODO, YEAR

FULL_STOP = "."
QUESTION_MARK = "?"
HARD_STOP = "!"
"""Ends a sentence even after an abbreviation."""

_INVISIBLE = "\u0300-\u036f\u00ad\u200b"
_TOKEN = re.compile(
    rf"""
      (?:[a-z]\.){{3,}}[a-z]\b                       # s.o.t.a
    | \d{{4}}-\d\d-\d\d                              # 2024-05-01
    | \d+(?:[.,]\d+)*(?![^\W_])                      # 1,540.5
    | [^\W_]+(?:[{_INVISIBLE}]+[^\W_]*)*(?:'[a-z]+)? # isn't, p95
    | `+                                             # code, which has been blanked out
    | [.!?]+(?=[\s"”»)]|$)                           # a stop, which the dot in a file name is not
    | [,;:¿()"“”«»—|\#%@>☐\x1e✅✔✓☑🏆🥇❌✗✘⏳↑↓▲▼🔺🔻→]
    | (?<=\s)[-–]+(?=\s)                             # a dash, which a hyphen is not
    """,
    re.VERBOSE,
)
_INVISIBLE_MARK = re.compile(f"[{_INVISIBLE}]")
_DATE = re.compile(r"(19|20)\d\d(-.*)?")
_SYMBOLS = {
    "\x1e": HARD_STOP,
    **dict.fromkeys("“”«»", QUOTE),
    **dict.fromkeys("✅✔✓☑", "✅"),
    **dict.fromkeys("❌✗✘⏳", "❌"),
    **dict.fromkeys("↑▲🔺", "↑"),
    **dict.fromkeys("↓▼🔻", "↓"),
    **dict.fromkeys(("-", "--", "---", "–", "|"), DASH),
}


class Tokens(NamedTuple):
    words: list[str]
    spans: list[tuple[int, int]]
    """Where each word stands in the text. The words of a contraction share its place."""


class Tokeniser:
    def __init__(self, spellings: Mapping[str, Sequence[str]]) -> None:
        """`spellings` gives the words behind a form such as "won't", or an ending such as "*n't"."""
        self._spellings = spellings
        self._endings = {written[1:]: words for written, words in spellings.items() if written.startswith("*")}
        self._read: dict[str, Sequence[str]] = {}

    def tokens(self, text: str) -> Tokens:
        words: list[str] = []
        spans = []
        for match in _TOKEN.finditer(fold(text)):
            start, end = span = match.span()
            written = text[start:end]
            if written not in self._read:
                self._read[written] = self._words_of(written)
            for word in self._read[written]:
                # To a programmer "todo:" is a note, though it may also be a word.
                is_note = word == "todo" and (written == "TODO" or text.startswith(":", end))
                words.append(TODO if is_note else word)
                spans.append(span)
        return Tokens(words, spans)

    def _words_of(self, written: str) -> Sequence[str]:
        token = fold(written)
        for spelling in (written.lower(), token):
            if spelling in self._spellings:
                return self._spellings[spelling]
        if token[0].isdigit() and not token[-1].isalpha():
            return [_numeral(token)]
        if token[0] == "`":
            return [CODE]
        if token[0] in ".!?":
            return [_stop(token)]
        if "'" in token:
            return self._contraction(token)
        if token in _SYMBOLS:
            return [_SYMBOLS[token]]
        return [_INVISIBLE_MARK.sub("", token).replace(".", "")]

    def _contraction(self, token: str) -> list[str]:
        for ending, words in self._endings.items():
            if token.endswith(ending) and token != ending:
                return [token.removesuffix(ending), *words]
        # What is left is a possessive.
        return [token.partition("'")[0]]


def _numeral(token: str) -> str:
    if _DATE.fullmatch(token):
        return YEAR
    if token == "1":
        return token
    return NUMBER if token.isdigit() else DECIMAL


def _stop(token: str) -> str:
    if QUESTION_MARK in token:
        return QUESTION_MARK
    return FULL_STOP if token == FULL_STOP else HARD_STOP
