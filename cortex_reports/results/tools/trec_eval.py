"""trec_eval's output: a measure, a query or `all`, and a value on each line."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from cortex_reports.files.source import Source
from cortex_reports.model.errors import UnreadableError
from cortex_reports.model.findings import Problem
from cortex_reports.model.run import OVERALL, Measurement, Run, known
from cortex_reports.model.units import COUNT, FRACTION
from cortex_reports.results.reading import REGENERATE, FileReading
from cortex_reports.results.tools.trec_lines import fields_by_line, number_in
from cortex_reports.stats.intervals import mean

_ALL = "all"
# trec_eval prints four decimals, and both the mean and its parts are rounded.
_LAST_DIGIT = 1e-4 + 1e-12


def read(source: Source) -> FileReading:
    values: dict[str, dict[str, str]] = defaultdict(dict)
    overall_lines = {}
    for line, fields in fields_by_line(source.text):
        if len(fields) != 3:
            raise UnreadableError("expected a line of trec_eval's output: measure, query and value", line)
        measure, query, value = fields
        values[measure][query] = value
        if query == _ALL:
            overall_lines[measure] = line
    tag = values.pop("runid", {}).get(_ALL)
    n = _query_count(values.get("num_q", {}))
    measurements = []
    problems: list[Problem] = []
    for measure, by_query in values.items():
        if _ALL in by_query:
            measurement = _measurement(measure, by_query, n)
            measurements.append(measurement)
            problems += _check_mean(measurement, overall_lines[measure])
    run = Run(
        format="trec-eval",
        evaluator="retrieval",
        identity=known(n=n, profile=tag),
        measurements=tuple(measurements),
    )
    return FileReading(run, tuple(problems))


def _query_count(by_query: Mapping[str, str]) -> int | None:
    count = number_in(by_query.get(_ALL, ""))
    if count is None or count <= 0:
        return None
    return int(count)


def _measurement(measure: str, by_query: Mapping[str, str], n: int | None) -> Measurement:
    """trec_eval sums the measures that begin `num_`, and takes the geometric mean of those that begin `gm_`."""
    value = number_in(by_query[_ALL])
    if measure.startswith("num_"):
        return Measurement(measure, OVERALL, value, COUNT, n=n)
    unit = FRACTION if 0 <= (value or 0) <= 1 else None
    items = None if measure.startswith("gm_") else _items(by_query)
    return Measurement(measure, OVERALL, value, unit, higher_is_better=True, n=n, items=items)


def _items(by_query: Mapping[str, str]) -> dict[str, float] | None:
    items = {}
    for query, text in by_query.items():
        score = number_in(text)
        if query != _ALL and score is not None:
            items[query] = score
    return items or None


def _check_mean(stored: Measurement, line: int) -> Iterator[Problem]:
    if not stored.items or stored.value is None:
        return
    lists_every_query = stored.n in (None, len(stored.items))
    if not lists_every_query:
        return
    recounted = mean(list(stored.items.values()))
    bounds = [recounted]
    # With no `num_q`, the mean may count unlisted queries as zero, as `-c` does.
    if not stored.n:
        bounds.append(0.0)
    if not min(bounds) - _LAST_DIGIT <= stored.value <= max(bounds) + _LAST_DIGIT:
        message = f"{stored.metric} is {stored.value:.4f}; expected {recounted:.4f} (the mean of its queries)"
        yield Problem("arithmetic", (line,), message, REGENERATE)
