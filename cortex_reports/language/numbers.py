"""Numbers as people write them: sign, bound, separators, precision and unit."""

import re
from fractions import Fraction
from typing import NamedTuple

from cortex_reports.model import units

POINTS = "points"
TIMES = "×"
SCORE = re.compile(r"\d[.,]\d|\d ?%")
"""A quick sign that a text holds a decimal or a percentage."""
_MULTIPLIERS = {"k": 10**3, "thousand": 10**3, "mil": 10**3, "m": 10**6, "million": 10**6, "millones": 10**6}
_POINTS = r"(?:percentage[\s-]+)?points?|puntos?(?:\s+porcentual(?:es)?)?|pts?|pp|p\.\s?p\."
_PERCENT = r"%|％|percent|per\s+cent|por\s+ciento"
_TIMES = r"[×x]|times|veces|-fold"
_MEASURES = "|".join(
    sorted((name for name, unit in units.SPELLINGS.items() if unit not in ("fraction", "%")), key=len, reverse=True)
)
_THINGS = r"tokens?|questions?|preguntas?|queries|consultas|items|docs|documents|samples|runs|qps|rps|ops|[a-z]+(?=/s)"
_UNIT = rf"(?P<points>{_POINTS})|(?P<percent>{_PERCENT})|(?P<times>{_TIMES})|(?P<measure>{_MEASURES})"
_SPACE = r"(?:[ \u00a0\u202f\u2009]|[ \t]*\r?\n[ \t]*)"
# Chinese, Japanese and Korean put no space between a word and a number.
_UNSPACED = r"\u2e80-\ud7ff"
_NUMBER = re.compile(
    r"(?=[-+−–<>≤≥~≈±$€£×.0-9])"
    r"(?:(?P<bound>[<>]=?|[≤≥])\s?)?(?:[~≈±]\s?)?(?:(?<![\w%)])(?P<sign>[-+−–]))?(?:[$€£]|(?P<by>×))?"
    rf"(?<![^\W{_UNSPACED}])(?<!@)(?<!\d[.,])"
    r"(?P<digits>[0-9]{1,3}(?:[\u00a0\u202f\u2009][0-9]{3})+(?:[.,][0-9]+)?|[0-9]+(?:[.,][0-9]+)*|(?<!\.)\.[0-9]+)"
    r"(?:e(?P<exponent>[-+]?[0-9]{1,2})(?![0-9]))?"
    r"(?:\s?/\s?(?P<total>[0-9]{1,3}(?:[.,][0-9]{3})+|[0-9]+)(?![.,]?[0-9]|\s?%))?"
    r"(?:(?P<multiplier>(?-i:[kKM])|\s(?:thousand|million|millones|mil))\b)?"
    r"(?P<plus>\+(?![0-9]))?"
    rf"(?:{_SPACE}?(?:{_UNIT}|{_THINGS})(?P<per>/[a-z]+)?(?![^\W_{_UNSPACED}]))?"
    r"(?:(?<=%)(?P<plus_after>\+)(?![0-9]))?(?:\$(?![0-9])|[ \u00a0\u202f]?€(?![0-9]))?",
    re.IGNORECASE,
)
_HEADER_UNIT = re.compile(
    rf"(?:^|[(,]\s*|\b(?:in|en)\s+|(?<![0-9\s])\s*(?=%)|\s)(?:(?<![0-9]\s)|(?<=p\d\d\s))"
    rf"(?:{_UNIT})(?P<per>/[a-z]+)?\s*(?:[),]|[↑↓]?\s*$)",
    re.IGNORECASE,
)


class Reading(NamedTuple):
    """One way to read the digits. `1,986` has two."""

    magnitude: Fraction
    places: int
    point: str
    group: str


class WrittenNumber(NamedTuple):
    text: str
    start: int
    end: int
    digits: tuple[int, int]
    readings: tuple[Reading, ...]
    sign: int = 0
    """0 where none is written."""
    bound: str | None = None
    unit: str | None = None
    scale: Fraction = Fraction(1)
    """For `26K` and `1.2e-3`."""
    total: tuple[int, int] | None = None
    """Where the N of `K/N` stands."""


def find_numbers(text: str, language: str) -> list[WrittenNumber]:
    return [number for match in _NUMBER.finditer(text) if (number := _written(match, language))]


def number_in(text: str, start: int, end: int, language: str) -> WrittenNumber | None:
    """The number that fills exactly this part of `text`."""
    match = _NUMBER.fullmatch(text, start, end)
    return _written(match, language) if match else None


def _written(match: re.Match[str], language: str) -> WrittenNumber | None:
    readings = read_digits(match["digits"], language)
    if not readings or len(match["total"] or "") > 30:
        return None
    scale = Fraction(10) ** int(match["exponent"]) if match["exponent"] else Fraction(1)
    if match["multiplier"]:
        scale *= _MULTIPLIERS[match["multiplier"].strip().casefold().replace("ı", "i").replace("i̇", "i")]
    bound = {"≤": "<=", "≥": ">="}.get(match["bound"], match["bound"])
    start = match.start()
    if bound and match.string[max(0, start - 1) : start] in ("-", "="):
        # The head of an arrow, `->`.
        return number_in(
            match.string, match.end("bound") + match.string[match.end("bound")].isspace(), match.end(), language
        )
    return WrittenNumber(
        match[0],
        start,
        match.end(),
        match.span("digits"),
        readings,
        0 if not match["sign"] else 1 if match["sign"] == "+" else -1,
        ">=" if match["plus"] or match["plus_after"] else bound,
        TIMES if match["by"] else _unit(match),
        scale,
        match.span("total") if match["total"] else None,
    )


def _unit(match: re.Match[str]) -> str | None:
    if match["measure"]:
        return units.canonical(match["measure"]) + ("/s" if match["per"] in ("/s", "/sec") else "")
    return POINTS if match["points"] else units.PERCENT if match["percent"] else TIMES if match["times"] else None


def unit_in_header(header: str) -> str | None:
    """The unit that a table header gives its cells, as `p95 (ms)` does."""
    match = _HEADER_UNIT.search(header.strip())
    if match is None:
        return None
    word = (match["measure"] or match["times"] or "").lower()
    # `Mean [s]` has lost its brackets, as link text does.
    if word == "s" and re.search(r"(?i)(?:time|latency|mean|median|min|max|p\d\d|tiempo|media) s\b", header):
        return "s"
    # `System B`, `Min` and `Run times` name no unit.
    if word in ("b", "h", "s", "x", "us", "min", "times", "second") and not re.search(r"[(,]|\b(in|en)\s", match[0]):
        return None
    return _unit(match)


def read_digits(digits: str, language: str) -> tuple[Reading, ...]:
    """Every valid reading, the language's own first."""
    if len(digits) > 40:
        return ()
    if digits.isdigit():
        return (Reading(Fraction(int(digits)), 0, ".", ""),)
    spaces = re.sub(r"[0-9.,]", "", digits)[:1]
    readings = []
    for point, group in ((",", "."), (".", ",")) if language == "es" else ((".", ","), (",", ".")):
        group = spaces or group
        whole, _, decimals = digits.partition(point)
        parts = whole.split(group)
        is_grouped = len(parts) > 1
        if is_grouped and not (0 < len(parts[0]) <= 3 and parts[0][0] != "0" and all(len(p) == 3 for p in parts[1:])):
            continue
        if (plain := "".join(parts) + decimals).isdigit():
            magnitude = Fraction(int(plain), 10 ** len(decimals))
            readings.append(Reading(magnitude, len(decimals), point, group if is_grouped else ""))
    return tuple(readings)
