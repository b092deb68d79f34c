"""Cuts text into plain words and punctuation, each with its place."""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import accumulate
from typing import NamedTuple

from cortex_reports.language.folding import fold
from cortex_reports.language.symbols import CODE, DASH, DECIMAL, NUMBER, QUOTE, TODO, YEAR

FULL_STOP = "."
QUESTION_MARK = "?"
HARD_STOP = "!"
"""Ends a sentence even after an abbreviation."""

_INVISIBLE = "\u0300-\u036f\u00ad\u200b"
_TOKEN = re.compile(
    rf"""(?!\ )(
      [a-zA-Z]+(?=[ ,])                                    # only for speed
    | (?:[a-zA-Z]\.){{3,}}[a-zA-Z]\b                       # S.O.T.A
    | \d{{4}}-\d\d-\d\d                                    # 2024-05-01
    | \d+(?:[.,]\d+)*(?![^\W_])                            # 1,540.5
    | [^\W_]+(?:[{_INVISIBLE}]+[^\W_]*)*(?:['’][a-zA-Z]+)? # isn't, p95
    | `+                                                   # code, which has been blanked out
    | [.!?]+(?=[\s"”»)]|$)                                 # a stop, which the dot in a file name is not
    | [,;:¿()"“”«»—|\#%@>☐\x1e✅✔✓☑🏆🥇❌✗✘⏳↑↓▲▼🔺🔻⬆⬇↗↘⇧⇩📈📉🔼🔽→]
    | (?<=\s)(?:[-–]+|·)(?=\s)                             # a dash, which a hyphen is not
    )""",
    re.VERBOSE,
)
_INVISIBLE_MARK = re.compile(f"[{_INVISIBLE}]")
_DATE = re.compile(r"(19|20)\d\d(-.*)?")
_SYMBOLS = {
    "\x1e": HARD_STOP,
    **dict.fromkeys("“”«»", QUOTE),
    **dict.fromkeys("✅✔✓☑", "✅"),
    **dict.fromkeys("❌✗✘⏳", "❌"),
    **dict.fromkeys("↑▲🔺⬆↗⇧📈🔼", "↑"),
    **dict.fromkeys("↓▼🔻⬇↘⇩📉🔽", "↓"),
    **dict.fromkeys(("-", "--", "---", "–", "·", "|"), DASH),
}


class Tokens(NamedTuple):
    """Three lists of one length."""

    words: list[str]
    written: list[str]
    spans: list[tuple[int, int]]
    """Where each word stands in the text. The words of a contraction share its place."""

    def part(self, start: int, end: int) -> "Tokens":
        return Tokens(self.words[start:end], self.written[start:end], self.spans[start:end])

    def replace(self, start: int, end: int, words: Sequence[str]) -> None:
        """Puts these words in the place of some tokens."""
        span = (self.spans[start][0], self.spans[end - 1][1])
        self.written[start:end] = [self.written[start], *words[1:]][: len(words)]
        self.words[start:end] = words
        self.spans[start:end] = [span] * len(words)


class Tokeniser:
    def __init__(self, spellings: Mapping[str, Sequence[str]]) -> None:
        """`spellings` gives the words behind a form such as "won't", or an ending such as "*n't"."""
        self._spellings = spellings
        self._endings = {written[1:]: words for written, words in spellings.items() if written.startswith("*")}
        self._plain_form = cache(self._read_plain_form)

    def tokens(self, text: str) -> Tokens:
        # A megabyte of docs has 150,000 words, so they are handled by whole lists and not one by one.
        gaps_and_tokens = _TOKEN.split(text)
        bounds = list(accumulate(map(len, gaps_and_tokens)))
        written = gaps_and_tokens[1::2]
        spans = list(zip(bounds[::2], bounds[1::2], strict=False))
        tokens = Tokens(list(map(self._plain_form, written)), written, spans)
        if "todo" in tokens.words:
            _mark_notes(tokens)
        if " " in "".join(tokens.words):
            _split_contractions(tokens)
        return tokens

    def _read_plain_form(self, written: str) -> str:
        return " ".join(self._words_of(written))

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


def _mark_notes(tokens: Tokens) -> None:
    """To a programmer "TODO" and "todo:" are notes, though the word may also be a language's own."""
    for index, word in enumerate(tokens.words):
        is_label = tokens.words[index + 1 : index + 2] == [":"]
        if word == "todo" and (is_label or tokens.written[index].isupper()):
            tokens.words[index] = TODO


def _split_contractions(tokens: Tokens) -> None:
    for index in reversed(range(len(tokens.words))):
        if " " in tokens.words[index]:
            tokens.replace(index, index + 1, tokens.words[index].split())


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
