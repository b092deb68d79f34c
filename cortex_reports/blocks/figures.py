"""Numbers for tables, in a language's own format."""

import math
from fractions import Fraction

from cortex_reports.evidence.change import Change
from cortex_reports.model import units
from cortex_reports.model.decimals import digits, exact
from cortex_reports.model.run import Measurement
from cortex_reports.stats.intervals import Interval

NONE = "—"
_DISPLAY_UNITS: dict[str, tuple[str, ...]] = {"time": ("s", "ms", "µs", "ns"), "size": ("GiB", "MiB", "KiB", "B")}


class Figures:
    def __init__(self, language: str = "en") -> None:
        self._is_spanish = language == "es"
        self._point, self._group = (",", "\u202f") if self._is_spanish else (".", ",")

    def number(self, value: float | Fraction, places: int = 0, signed: bool = False) -> str:
        text = digits(value if isinstance(value, Fraction) else exact(value), places, self._point, self._group)
        is_zero = not text.strip("0.,")
        return text if is_zero else f"−{text}" if value < 0 else f"+{text}" if signed else text

    def percent(self, fraction: float | None, signed: bool = True) -> str:
        if fraction is None:
            return NONE
        return self.number(exact(fraction) * 100, 0 if abs(fraction) >= 1 else 1, signed) + self._suffix("%")

    def stated_percent(self, percent: float, least_places: int = 0) -> str:
        return self.number(percent, max(least_places, _places(exact(percent), None))) + self._suffix("%")

    def difference(self, like: Measurement, amount: float) -> str:
        """An amount in a measurement's unit, with its sign."""
        suffix = " pts" if like.unit == units.PERCENT else self._suffix(like.unit)
        return self.number(amount, _places(exact(amount), like.unit), signed=True) + suffix

    def value(self, measurement: Measurement, number: float | None = None) -> str:
        """A measurement's value, or another number in its unit."""
        number = measurement.value if number is None else number
        if number is None:
            return NONE
        unit, scale = _display_unit(measurement.unit, number)
        scaled = exact(number) * scale
        return self.number(scaled, _places(scaled, unit)) + self._suffix(unit)

    def counts(self, measurement: Measurement) -> str:
        if measurement.n is None:
            return NONE
        total = self.number(measurement.n)
        text = total if measurement.correct is None else f"{self.number(measurement.correct)}/{total}"
        return text + "†" * measurement.inferred

    def sizes(self, change: Change) -> str:
        sides = (self.counts(side._replace(correct=None)) for side in (change.before, change.after))
        return " → ".join(dict.fromkeys(sides))

    def delta(self, change: Change) -> str:
        if change.delta is None or change.before.value is None:
            return NONE
        unit, scale = _display_unit(change.before.unit, change.before.value)
        sides = (exact(change.before.value) * scale, exact(change.before.value + change.delta) * scale)
        places = max(_places(side, unit) for side in sides)
        suffix = " pts" if unit == units.PERCENT else self._suffix(unit)
        return self.number(exact(change.delta) * scale, places, signed=True) + suffix

    def interval(self, interval: Interval | None, like: Measurement) -> str:
        if interval is None or like.value is None:
            return NONE
        unit, scale = _display_unit(like.unit, like.value)
        widest = max(abs(end) for end in interval) * scale
        places = 4 if unit == units.FRACTION and 0 < widest < 0.01 else 3
        if unit != units.FRACTION:
            places = 1 if unit == units.PERCENT else _significant_places(like.value * scale)
        low, high = (self.number(exact(end) * scale, places) for end in interval)
        return f"[{low}{';' if self._is_spanish else ','} {high}]"

    def _suffix(self, unit: str | None) -> str:
        if unit == units.PERCENT:
            return "\u00a0%" if self._is_spanish else "%"
        return "" if unit in (None, units.FRACTION, units.COUNT) else f"\u00a0{unit}"


def _display_unit(unit: str | None, value: float) -> tuple[str | None, Fraction]:
    """The largest unit in which the value is at least 1."""
    options = _DISPLAY_UNITS.get(units.dimension(unit) or "", ()) if value and unit not in ("min", "h") else ()
    for option in options:
        scale = units.factor(unit or "", option) or Fraction(1)
        if abs(value) * scale >= 1 or option in ("ns", "B"):
            return option, scale
    return unit, Fraction(1)


def _significant_places(value: float | Fraction, figures: int = 4) -> int:
    size = abs(float(value))
    return min(12, max(0, figures - 1 - math.floor(math.log10(size)))) if size > 1e-12 else 0


def _places(value: Fraction, unit: str | None) -> int:
    """As many decimals as the value has, up to what is worth reading."""
    least, most = (
        (2, max(3, _significant_places(value, 1))) if unit == units.FRACTION else (0, _significant_places(value))
    )
    return next((n for n in range(least, most) if abs(value * 10**n - round(value * 10**n)) < 1e-9), most)
