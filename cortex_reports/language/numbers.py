"""Numbers as people write them: sign, bound, digits, scale and unit."""

import re
from fractions import Fraction
from typing import NamedTuple

from cortex_reports.language.digits import DigitsReading, read_digits
from cortex_reports.language.unit_words import TIMES, UNSPACED_SCRIPTS, UnitWords

SCORE = re.compile(r"\d[.,]\d|\d ?%")
"""A quick sign that a text holds a decimal or a percentage."""

_NUMERAL = re.compile(
    rf"""
    (?: (?<![-=]) (?P<bound> [<>]=? | [≤≥] ) \s? )?    # "< 5", but not the head of an arrow
    (?: [~≈±] \s? )?
    (?: (?<![\w%)]) (?P<sign> [-+−–] ) )?       # "-5", but not the dash of "3-5"
    (?: [$€£] | (?P<times> × ) )?
    (?<![^\W{UNSPACED_SCRIPTS}]) (?<!@) (?<!\d[.,])    # not within "p95", "recall@5" or "1.2.3"
    (?P<digits>
        [0-9]{{1,3}} (?:[\u00a0\u202f\u2009][0-9]{{3}})+ (?:[.,][0-9]+)?    # "1 540,5", with a narrow space
      | [0-9]+ (?:[.,][0-9]+)*                                              # "1,540.5"
      | (?<!\.) \.[0-9]+                                                    # ".5"
    )
    (?: [eE] (?P<exponent> [-+]?[0-9]{{1,2}} ) (?![0-9]) )?
    (?: \s?/\s?                                 # "56/100", but not "56/60.5" or "56/60%"
        (?P<total> [0-9]{{1,3}}(?:[.,][0-9]{{3}})+ | [0-9]{{1,30}} )
        (?! [.,]?[0-9] | \s?% )
    )?
    """,
    re.VERBOSE,
)
_DIGITS = re.compile("[0-9]+")
_MAY_BEGIN = frozenset("-+−–<>≤≥~≈±$€£×.0123456789")
_LONGEST_PREFIX = len("<= ~ -$.")
_OR_MORE = re.compile(r"\+(?![0-9])")
_CURRENCY = re.compile(r"(?:\$|[ \u00a0\u202f]?€)(?![0-9])")
_UNSCALED = Fraction(1)
_SIGNS = {None: 0, "+": 1}
_BOUND_SYMBOLS = {"≤": "<=", "≥": ">="}


class WrittenNumber(NamedTuple):
    """Its places are indices of its passage's text."""

    text: str
    start: int
    end: int
    digits: tuple[int, int]
    readings: tuple[DigitsReading, ...]
    sign: int = 0
    """0 where none is written."""
    bound: str | None = None
    """A comparison operator, where it is written as a symbol."""
    unit: str | None = None
    scale: Fraction = _UNSCALED
    """For `26K` and `1.2e-3`."""
    total: tuple[int, int] | None = None
    """Where the N of `K/N` stands."""

    @property
    def is_decimal(self) -> bool:
        return self.readings[0].places > 0

    @property
    def is_spread(self) -> bool:
        return self.text.startswith("±")


def _next_numeral(text: str, position: int) -> re.Match[str] | None:
    """Most text has no digit, and looking for one is far quicker than trying the whole pattern at each place."""
    while digits := _DIGITS.search(text, position):
        for start in range(max(position, digits.start() - _LONGEST_PREFIX), digits.start() + 1):
            if text[start] in _MAY_BEGIN and (numeral := _NUMERAL.match(text, start)):
                return numeral
        position = digits.end()
    return None


class NumberReader:
    def __init__(self, unit_words: UnitWords, decimal_mark: str) -> None:
        self._unit_words = unit_words
        self._decimal_mark = decimal_mark

    def find(self, text: str) -> list[WrittenNumber]:
        numbers = []
        position = 0
        while numeral := _next_numeral(text, position):
            position = numeral.end()
            if number := self._whole(numeral, len(text)):
                numbers.append(number)
                position = number.end
        return numbers

    def filling(self, text: str, start: int, end: int) -> WrittenNumber | None:
        """The number that fills exactly this part of `text`."""
        numeral = _NUMERAL.match(text, start, end)
        number = self._whole(numeral, end) if numeral else None
        return number if number and number.end == end else None

    def _whole(self, numeral: re.Match[str], limit: int) -> WrittenNumber | None:
        """A numeral with all that follows it and belongs to it: "26K+ tokens"."""
        readings = read_digits(numeral["digits"], self._decimal_mark)
        if not readings:
            return None
        text = numeral.string
        end = numeral.end()
        bound = _BOUND_SYMBOLS.get(numeral["bound"], numeral["bound"])
        scale = Fraction(10) ** int(numeral["exponent"]) if numeral["exponent"] else _UNSCALED
        unit = None
        if written_scale := self._unit_words.scale_at(text, end, limit):
            scale *= written_scale.factor
            end = written_scale.end
        if _OR_MORE.match(text, end, limit):
            bound = ">="
            end += 1
        if written_unit := self._unit_words.unit_at(text, end, limit):
            unit, end = written_unit
        if text[end - 1] == "%" and _OR_MORE.match(text, end, limit):
            bound = ">="
            end += 1
        if currency := _CURRENCY.match(text, end, limit):
            end = currency.end()
        return WrittenNumber(
            text=text[numeral.start() : end],
            start=numeral.start(),
            end=end,
            digits=numeral.span("digits"),
            readings=readings,
            sign=_SIGNS.get(numeral["sign"], -1),
            bound=bound,
            unit=TIMES if numeral["times"] else unit,
            scale=scale,
            total=numeral.span("total") if numeral["total"] else None,
        )
