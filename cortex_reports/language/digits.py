"""The value of a number's digits, whose marks differ from one language to another."""

from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

_LONGEST = 40


class DigitsReading(NamedTuple):
    """One way to read the digits. `1,986` has two."""

    magnitude: Fraction
    places: int
    point: str
    group: str
    """The mark between groups of thousands, if there is one."""


@lru_cache(maxsize=4096)
def read_digits(digits: str, decimal_mark: str) -> tuple[DigitsReading, ...]:
    """Every valid reading, the one with the language's own decimal mark first."""
    if len(digits) > _LONGEST:
        return ()
    if digits.isdigit():
        return (DigitsReading(Fraction(int(digits)), 0, ".", ""),)
    other_mark = "," if decimal_mark == "." else "."
    space = digits.strip("0123456789.,")[:1]
    readings = (
        _read(digits, point=decimal_mark, group=space or other_mark),
        _read(digits, point=other_mark, group=space or decimal_mark),
    )
    return tuple(reading for reading in readings if reading)


def decimal_mark_shown_by(readings: tuple[DigitsReading, ...]) -> str | None:
    """`0,75` and `1.234.567` both show a decimal comma. `1,986` and `12` show nothing."""
    reading = readings[0]
    has_mark = reading.places > 0 or reading.group in (".", ",")
    return reading.point if has_mark and len(readings) == 1 else None


def _read(digits: str, point: str, group: str) -> DigitsReading | None:
    whole, _, decimals = digits.partition(point)
    groups = whole.split(group)
    is_grouped = len(groups) > 1
    if is_grouped and not _are_thousands(groups):
        return None
    bare = "".join(groups) + decimals
    if not bare.isdigit():
        return None
    magnitude = Fraction(int(bare), 10 ** len(decimals))
    return DigitsReading(magnitude, len(decimals), point, group if is_grouped else "")


def _are_thousands(groups: list[str]) -> bool:
    first, *rest = groups
    is_first_valid = 0 < len(first) <= 3 and not first.startswith("0")
    # In India the groups before the last have two digits: 12,34,567.
    middle_sizes = {len(group) for group in rest[:-1]}
    return is_first_valid and len(rest[-1]) == 3 and (middle_sizes <= {3} or middle_sizes == {2})
