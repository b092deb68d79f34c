"""One number from many, as exactly as it can be had."""

import statistics
from collections.abc import Callable
from fractions import Fraction

from cortex_reports.model.errors import FindingError

Reducer = Callable[[list[Fraction]], Fraction]


def _without_float_error(number: float) -> Fraction:
    """So that the geometric mean of 2 and 8 is 4, and is not under it."""
    return Fraction(f"{number:.14g}")


def _require_positive(function: str, numbers: list[Fraction]) -> None:
    if min(numbers) < 0:
        message = f"`{function}` has no value: one of its values is negative"
        raise FindingError("unmeasured", message, "Take it over ratios, not over changes.")


def _geometric_mean(numbers: list[Fraction]) -> Fraction:
    _require_positive("geomean", numbers)
    floats = list(map(float, numbers))
    if 0 in floats:
        return Fraction()
    return _without_float_error(statistics.geometric_mean(floats))


def _harmonic_mean(numbers: list[Fraction]) -> Fraction:
    _require_positive("harmean", numbers)
    floats = list(map(float, numbers))
    return _without_float_error(statistics.harmonic_mean(floats))


def _sample_deviation(numbers: list[Fraction]) -> Fraction:
    if len(numbers) < 2:
        raise FindingError("unmeasured", "`stdev` has no value: it needs two values", "Select all the repeats.")
    return _without_float_error(statistics.stdev(map(float, numbers)))


def _population_deviation(numbers: list[Fraction]) -> Fraction:
    return _without_float_error(statistics.pstdev(map(float, numbers)))


def percentile(rank: Fraction, numbers: list[Fraction]) -> Fraction:
    """Interpolated between the two nearest values, as NumPy's default and a spreadsheet's are."""
    ordered = sorted(numbers)
    index, remainder = divmod((len(ordered) - 1) * rank / 100, 1)
    if not remainder:
        return ordered[index]
    return ordered[index] + remainder * (ordered[index + 1] - ordered[index])


REDUCERS: dict[str, Reducer] = {
    "mean": lambda numbers: sum(numbers, Fraction()) / len(numbers),
    "median": statistics.median,
    "sum": lambda numbers: sum(numbers, Fraction()),
    "min": min,
    "max": max,
    "geomean": _geometric_mean,
    "harmean": _harmonic_mean,
    "stdev": _sample_deviation,
    "pstdev": _population_deviation,
}
