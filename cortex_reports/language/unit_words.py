"""Units and scales as prose spells them: after a number, or in a table's header."""

import re
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from cortex_reports.language.folding import fold
from cortex_reports.language.lexicon import Lexicon
from cortex_reports.model import units

POINTS = "points"
TIMES = "×"
_THING = "thing"
"""What is counted, as in "5 tokens". It belongs to the number, and converts to nothing."""
_PER_SECOND = "per_second"
_SCALES = {"thousand": 10**3, "million": 10**6}
_SCALE_LETTERS = {"k": 10**3, "K": 10**3, "M": 10**6}
_SYMBOLS = {POINTS: [], units.PERCENT: ["%", "％"], TIMES: ["×", "x"]}

UNSPACED_SCRIPTS = r"\u2e80-\ud7ff"
"""Chinese, Japanese and Korean put no space between a word and a number."""
_SPACE = r"(?:[ \u00a0\u202f\u2009]|[ \t]*\r?\n[ \t]*)"
_END_OF_WORD = rf"(?![^\W_{UNSPACED_SCRIPTS}])"
_SCALE_LETTER = re.compile(r"[kKM]\b")


class WrittenUnit(NamedTuple):
    unit: str | None
    end: int


class WrittenScale(NamedTuple):
    factor: Fraction
    end: int


def _key(spelling: str) -> str:
    return re.sub(r"[\s-]", "", fold(spelling))


def _any_of(spellings: Sequence[str]) -> str:
    longest_first = sorted(spellings, key=len, reverse=True)
    return "|".join(re.escape(spelling).replace(r"\ ", r"[\s-]+") for spelling in longest_first)


def _by_key(spellings: Mapping[str, Sequence[str]]) -> dict[str, str]:
    return {_key(spelling): meaning for meaning, listed in spellings.items() for spelling in listed}


def _unit_spellings(lexicon: Lexicon) -> dict[str, list[str]]:
    spellings = {unit: list(symbols) for unit, symbols in _SYMBOLS.items()}
    for spelling, unit in units.SPELLINGS.items():
        if unit not in (units.FRACTION, units.PERCENT):
            spellings.setdefault(unit, []).append(spelling)
    for unit, listed in lexicon.units.items():
        if unit not in (*_SCALES, _PER_SECOND):
            spellings.setdefault(unit, []).extend(listed)
    return spellings


class UnitWords:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        spellings = _unit_spellings(lexicon)
        self._units = _by_key(spellings)
        things = _any_of(spellings.pop(_THING))
        unit = _any_of([spelling for listed in spellings.values() for spelling in listed])
        self._after_number = re.compile(
            rf"""
            {_SPACE}?
            (?![\s\d.,:;()/])                               # only for speed
            (?P<unit> {unit} | {things} | [a-z]+(?=/s) )   # ms, tokens, pages/s
            (?:/(?P<per>[a-z]+))?                          # MB/s, ms/query
            {_END_OF_WORD}
            """,
            re.VERBOSE | re.IGNORECASE,
        )
        self._in_header = re.compile(
            rf"""
            (?: (?P<announced> [(,]\s* | \b(?:{_any_of(lexicon.members("in_unit"))})\s+ )   # "(ms)", "in ms"
              | ^ | \s | (?<![0-9\s])\s*(?=%)                                               # "p95 ms", "Hit%"
            )
            (?: (?<![0-9]\s) | (?<=p\d\d\s) )     # but not "After 5 s"
            (?P<unit> {unit} )
            (?:/(?P<per>[a-z]+))?
            \s* (?: [),] | [↑↓]?\s*$ )
            """,
            re.VERBOSE | re.IGNORECASE,
        )
        scales = {name: lexicon.units[name] for name in _SCALES}
        self._scales = _by_key(scales)
        self._scale_word = re.compile(rf"\s({_any_of(list(self._scales))})\b", re.IGNORECASE)

    def scale_at(self, text: str, start: int, limit: int) -> WrittenScale | None:
        """As in "26K" and "2 million"."""
        if letter := _SCALE_LETTER.match(text, start, limit):
            return WrittenScale(Fraction(_SCALE_LETTERS[letter[0]]), letter.end())
        word = self._scale_word.match(text, start, limit)
        if word and (scale := self._scales.get(_key(word[1]))):
            return WrittenScale(Fraction(_SCALES[scale]), word.end())
        return None

    def unit_at(self, text: str, start: int, limit: int) -> WrittenUnit | None:
        match = self._after_number.match(text, start, limit)
        return WrittenUnit(self._unit(match), match.end()) if match else None

    def unit_in_header(self, header: str) -> str | None:
        """The unit that a table's header gives its cells, as `p95 (ms)` does."""
        header = header.strip()
        match = self._in_header.search(header)
        if match is None:
            return None
        is_everyday_word = fold(match["unit"]) in self._lexicon["also_no_unit"]
        if is_everyday_word and not match["announced"] and not self._is_seconds_of_timing(header, match):
            return None
        return self._unit(match)

    def _is_seconds_of_timing(self, header: str, match: re.Match[str]) -> bool:
        """`Mean [s]` has lost its brackets, as link text does."""
        before = fold(header[: match.start()]).split()
        return match["unit"] == "s" and bool(before) and before[-1] in self._lexicon["timing_label"]

    def _unit(self, match: re.Match[str]) -> str | None:
        unit = self._units.get(_key(match["unit"]), _THING)
        if unit == _THING:
            return None
        is_rate = match["per"] in self._lexicon.units[_PER_SECOND] and unit not in _SYMBOLS
        return f"{unit}/s" if is_rate else unit
