"""The functions that markers may call, over values that have already been looked up."""

import statistics
from collections.abc import Callable, Sequence
from fractions import Fraction

from cortex_reports.claims.expressions import malformed
from cortex_reports.claims.values import Citation, Contrast, Kind, Value
from cortex_reports.evidence.change import change_between, interval_of
from cortex_reports.evidence.comparison import Comparison, clash, compare_measurements
from cortex_reports.model import units
from cortex_reports.model.decimals import exact
from cortex_reports.model.errors import FindingError
from cortex_reports.model.run import Measurement

_REDUCERS: dict[str, Callable[[list[Fraction]], Fraction]] = {
    "mean": lambda numbers: sum(numbers, Fraction()) / len(numbers),
    "median": statistics.median,
    "sum": lambda numbers: sum(numbers, Fraction()),
    "min": min,
    "max": max,
}


def _distinct(values: Sequence[Value]) -> tuple[Citation, ...]:
    citations = (citation for value in values for citation in value.citations)
    return tuple({(c.run.path, id(c.measurement)): c for c in citations}.values())


def require_comparable(
    one: Sequence[Citation], other: Sequence[Citation], ignoring: Sequence[str] = ()
) -> Comparison | None:
    """Raises if any run behind one value differs in protocol from its counterpart behind the other."""
    if not one or not other:
        return None
    pairs = zip(one, other, strict=True) if len(one) == len(other) else ((a, b) for a in one for b in other)
    comparisons = [compare_measurements(*a, *b) for a, b in pairs]
    for comparison in comparisons:
        if any(obstacle.field not in ignoring for obstacle in comparison.obstacles):
            paths = (comparison.before.path, comparison.after.path)
            hint = "Run both under one protocol, or report them apart."
            raise FindingError("incomparable", comparison.why_incomparable(), hint, paths)
    return comparisons[0]


def _in_unit_of(first: Value, other: Value) -> Fraction:
    if first.unit is None or other.unit is None:
        return other.number
    scale = units.factor(other.unit, first.unit)
    if scale is None:
        raise FindingError(
            "incomparable", f"one value is in {first.unit} and the other in {other.unit}", "Compare like with like."
        )
    return other.number * scale


def _divide(function: str, numerator: Fraction, denominator: Fraction) -> Fraction:
    if not denominator:
        hint = "Give the absolute change with `delta(…)`."
        raise FindingError("unmeasured", f"`{function}` has no value: its baseline is zero", hint)
    return _bounded(numerator / denominator)


def _bounded(number: Fraction) -> Fraction:
    if abs(number) > 10**100:
        raise FindingError("unmeasured", "the result is beyond 1e100", "Check the values that it comes from.")
    return number


def contrast(function: Kind, first: Value, second: Value) -> Value:
    comparison = require_comparable(first.citations, second.citations)
    if comparison and comparison.before.path != comparison.after.path and clash(first.metric, second.metric):
        one, other = comparison.before, comparison.after
        message = f"`{one.name}` gives {first.metric} and `{other.name}` {second.metric}, so no delta is given"
        raise FindingError("incomparable", message, "Compare like with like.", (one.path, other.path))
    citations = _distinct((first, second))
    if function == "ratio":
        is_rate = first.unit and second.unit and units.factor(second.unit, first.unit) is None
        number = _divide(function, first.number, second.number if is_rate else _in_unit_of(first, second))
        return Value(number, "ratio", None, citations, contrast=Contrast(second, first, comparison))
    delta = _in_unit_of(first, second) - first.number
    pair = Contrast(first, second, comparison)
    if function == "delta":
        return Value(delta, "delta", first.unit or second.unit, citations, contrast=pair)
    number = _divide(function, delta if function == "rel" else -delta, first.number)
    return Value(number, function, units.FRACTION, citations, contrast=pair)


def share(part: Value, whole: Value) -> Value:
    require_comparable(part.citations, whole.citations)
    if part.number.denominator != 1 or whole.number.denominator != 1 or not 0 <= part.number <= whole.number:
        found = f"{float(part.number):g} and {float(whole.number):g}"
        raise malformed(f"`share` takes a count and its total, not {found}", "Use `ratio(…)` for other values.")
    number = _divide("share", part.number, whole.number)
    counts = Measurement("share", "", float(number), units.FRACTION, None, int(whole.number), int(part.number))
    return Value(number, "level", units.FRACTION, _distinct((part, whole)), counts)


def count_of(function: str, value: Value, name: str) -> Value:
    count = getattr(value.measurement, function, None)
    if count is None:
        what = "a count of correct items" if function == "correct" else "a sample size"
        raise FindingError("unmeasured", f"`{name}` does not record {what}", "Cite a measurement that has one.")
    return Value(Fraction(count), "count", units.COUNT, value.citations)


def interval_end(function: str, value: Value, name: str) -> Value:
    interval = None
    if value.contrast and value.kind == "delta":
        before, after, _ = value.contrast
        interval = change_between(before.as_measurement(), after.as_measurement()).estimate.interval
    elif value.measurement:
        interval = interval_of(value.as_measurement())
    if interval is None:
        hint = "Intervals need counts, records or repeats, and are given for measurements, shares, means and `delta`."
        raise FindingError("unmeasured", f"`{name}` has no interval", hint)
    return value._replace(number=exact(interval[function == "high"]), measurement=None)


def with_unit(value: Value, spelled: str) -> Value:
    unit = units.canonical(spelled.strip("'"))
    if units.dimension(unit.removesuffix("/s")) is None:
        raise malformed(f"`{spelled}` is not a unit", 'Use "%", "fraction", "ns", "µs", "ms", "s", "min", "B", "MB"…')
    is_recorded = value.citations and all(c.measurement and c.measurement.unit for c in value.citations)
    if value.unit not in (None, unit) and (is_recorded or value.kind in ("rel", "drop")):
        raise FindingError("wrong-unit", f"this value is stored as {value.unit}, not {unit}", "Remove `unit(…)`.")
    return value._replace(unit=unit)


def aggregate(function: str, values: Sequence[Value]) -> Value:
    citations = _distinct(values)
    for other in citations[1:]:
        if other.run.path != citations[0].run.path:
            # The files of a glob may be the shards of one run.
            require_comparable(citations[:1], [other], ignoring=("n", "subset"))
    numbers = [_in_unit_of(values[0], value) for value in values]
    number, unit = _bounded(_REDUCERS[function](numbers)), values[0].unit
    is_binary = unit in (None, units.FRACTION) and set(numbers) <= {0, 1}
    if function == "sum" and is_binary:
        return Value(number, "count", units.COUNT, citations)
    summary = Measurement(function, "", float(number), unit, values[0].higher_is_better, len(numbers))
    if function == "mean" and is_binary:
        unit, summary = units.FRACTION, summary._replace(correct=int(sum(numbers)))
    elif function == "mean" and len(numbers) >= 30:
        # Raw matches have no IDs to pair by. Under 30 of them, the normal interval is too narrow.
        summary = summary._replace(stderr=statistics.stdev(map(float, numbers)) / len(numbers) ** 0.5)
    return Value(number, values[0].kind, unit, citations, summary, metric=values[0].metric)


def refused_contrast(first: Value, second: Value) -> Contrast:
    """The record of a comparison that was asked for and is not allowed, which wording must not lean on."""
    both_cited = first.citations and second.citations
    return Contrast(
        first, second, compare_measurements(*first.citations[0], *second.citations[0]) if both_cited else None
    )
