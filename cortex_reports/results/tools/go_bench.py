"""The output of `go test -bench`. Each unit is a metric and each benchmark a slice, whose value is the median."""

import re
import statistics
from collections import defaultdict
from collections.abc import Iterator

from cortex_reports.files.source import Source
from cortex_reports.files.text import LINE_BREAK
from cortex_reports.model import units
from cortex_reports.model.errors import UnreadableError
from cortex_reports.model.run import Measurement, Run, hardware, known
from cortex_reports.results.reading import FileReading, finite

_RESULT = re.compile(r"\s*Benchmark(\S*)\s+\d+\s+(\S.*)")
_SETTING = re.compile(r"([a-z][^\sA-Z:]*):\s+(.*\S)")


def read(source: Source) -> FileReading:
    samples: dict[tuple[str, str, str], list[float | None]] = defaultdict(list)
    settings: dict[str, list[str]] = defaultdict(list)
    failure = None
    for number, line in enumerate(LINE_BREAK.split(source.text.content), 1):
        if result := _RESULT.match(line):
            for unit, value in _values(result[2], number):
                samples["".join(settings["pkg"][-1:]), result[1], unit].append(value)
        elif setting := _SETTING.match(line):
            settings[setting[1]].append(setting[2])
        if re.match(r"\s*--- FAIL|FAIL\b|panic: |signal: ", line):
            failure = failure or f"line {number} says {line.strip()[:80]}"
    stated = {key: ", ".join(dict.fromkeys(values)) for key, values in settings.items()}
    has_namesakes = len({key[1:] for key in samples}) < len(samples)
    run = Run(
        format="go-bench",
        evaluator="timing",
        identity=known(
            hardware=hardware(stated.get("goos"), stated.get("goarch"), stated.get("cpu")), commit=stated.get("commit")
        ),
        measurements=tuple(
            _median(f"{package}.{name}" if has_namesakes else name, unit, values, package)
            for (package, name, unit), values in samples.items()
        ),
        headline="ns/op" if any(unit == "ns/op" for _, _, unit in samples) else None,
        incomplete=failure,
    )
    return FileReading(run)


def _values(text: str, line: int) -> Iterator[tuple[str, float | None]]:
    fields = text.split()
    try:
        yield from ((unit, finite(float(value))) for value, unit in zip(fields[::2], fields[1::2], strict=True))
    except ValueError:
        raise UnreadableError(f"expected pairs of a value and a unit, not `{text[:80]}`", line) from None


def _median(name: str, written_unit: str, values: list[float | None], package: str) -> Measurement:
    samples = tuple(value for value in values if value is not None)
    is_cost, is_rate = written_unit.endswith("/op"), written_unit.endswith("/s")
    return Measurement(
        written_unit,
        name,
        statistics.median(samples) if len(samples) == len(values) else None,
        units.canonical(written_unit.removesuffix("/op")),
        is_rate if is_cost or is_rate else None,
        len(values),
        samples=samples,
        label=re.sub(r"-\d+$", "", name),
        settings=(("package", package),) if package else (),
    )
