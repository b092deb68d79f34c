"""The output of `go test -bench`. Each unit is a metric and each benchmark a slice, whose value is the median."""

import re
import statistics
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from cortex_reports.files.source import Source
from cortex_reports.files.text import LINE_BREAK
from cortex_reports.model import units
from cortex_reports.model.errors import UnreadableError
from cortex_reports.model.run import Measurement, Run, hardware, known
from cortex_reports.results.reading import FileReading, finite

# BenchmarkSearch-8   1000   1234 ns/op   56 B/op
_RESULT = re.compile(r"\s*Benchmark(?P<name>\S*)\s+\d+\s+(?P<values>\S.*)")
# goos: linux
_SETTING = re.compile(r"(?P<key>[a-z][^\sA-Z:]*):\s+(?P<value>.*\S)")
_FAILURE = re.compile(r"\s*--- FAIL|FAIL\b|panic: |signal: ")
_PROCESSOR_COUNT = re.compile(r"-\d+$")
_TIME_UNIT = "ns/op"
_LONGEST_QUOTATION = 80


class _Series(NamedTuple):
    """What the repeats of one measurement have in common."""

    package: str
    benchmark: str
    unit: str


def read(source: Source) -> FileReading:
    repeats: dict[_Series, list[float | None]] = defaultdict(list)
    settings: dict[str, list[str]] = defaultdict(list)
    package = ""
    failure = None
    for number, line in enumerate(LINE_BREAK.split(source.text.content), 1):
        if result := _RESULT.match(line):
            for unit, value in _values(result["values"], number):
                repeats[_Series(package, result["name"], unit)].append(value)
        elif setting := _SETTING.match(line):
            settings[setting["key"]].append(setting["value"])
            if setting["key"] == "pkg":
                package = setting["value"]
        if failure is None and _FAILURE.match(line):
            failure = f"line {number} says {line.strip()[:_LONGEST_QUOTATION]}"

    stated = {key: ", ".join(dict.fromkeys(values)) for key, values in settings.items()}
    without_packages = {series._replace(package="") for series in repeats}
    has_namesakes = len(without_packages) < len(repeats)
    measurements = [_median(series, values, has_namesakes) for series, values in repeats.items()]
    is_timed = any(series.unit == _TIME_UNIT for series in repeats)
    run = Run(
        format="go-bench",
        evaluator="timing",
        identity=known(
            hardware=hardware(stated.get("goos"), stated.get("goarch"), stated.get("cpu")),
            commit=stated.get("commit"),
        ),
        measurements=tuple(measurements),
        headline=_TIME_UNIT if is_timed else None,
        incomplete=failure,
    )
    return FileReading(run)


def _values(text: str, line: int) -> list[tuple[str, float | None]]:
    """Each unit, with the value that stands before it."""
    fields = text.split()
    try:
        values = [finite(float(field)) for field in fields[::2]]
        return list(zip(fields[1::2], values, strict=True))
    except ValueError:
        message = f"expected pairs of a value and a unit, not `{text[:_LONGEST_QUOTATION]}`"
        raise UnreadableError(message, line) from None


def _median(series: _Series, values: Sequence[float | None], names_package: bool) -> Measurement:
    name = series.benchmark
    if names_package:
        name = f"{series.package}.{name}"
    samples = tuple(value for value in values if value is not None)
    is_whole = len(samples) == len(values)
    return Measurement(
        metric=series.unit,
        slice=name,
        value=statistics.median(samples) if is_whole else None,
        unit=units.canonical(series.unit.removesuffix("/op")),
        higher_is_better=_higher_is_better(series.unit),
        n=len(values),
        samples=samples,
        label=_PROCESSOR_COUNT.sub("", name),
        settings=(("package", series.package),) if series.package else (),
    )


def _higher_is_better(unit: str) -> bool | None:
    """In Go's convention, whatever is counted per operation is a cost."""
    if unit.endswith("/op"):
        return False
    if unit.endswith("/s"):
        return True
    return None
