"""Reads published-results/v1."""

from collections.abc import Iterator, Sequence

from cortex_reports.files.source import Source
from cortex_reports.formats.published import PublishedMeasurement, PublishedResults
from cortex_reports.model import units
from cortex_reports.model.decimals import stored_as
from cortex_reports.model.findings import Problem
from cortex_reports.model.metric import metric_named
from cortex_reports.model.publication import Figure, Publication, UnmeasuredClaim
from cortex_reports.model.run import OVERALL, EvidenceClass, Measurement, Pointer, Run, known
from cortex_reports.results.metric_facts import is_share
from cortex_reports.results.native.slice_counts import infer_counts
from cortex_reports.results.reading import FileReading, broken, contradiction, repeats
from cortex_reports.results.validation import validated
from cortex_reports.stats.slice_sizes import SliceCounts

BASELINE = "baseline"
_HINT = "Copy the figure again from its source."
_FULL_MARKS = {units.FRACTION: 1, units.PERCENT: 100}


def read(source: Source) -> FileReading:
    results = validated(PublishedResults, source.data)
    names = [(entry.metric, entry.slice) for entry in results.measurements]
    problems = list(repeats(names, ("measurements",), "metric"))
    if not results.measurements and not results.statements:
        problems.append(broken(("measurements",), "is empty; expected a measurement or a statement", _HINT))
    measurements: list[Measurement] = []
    for index, entry in enumerate(results.measurements):
        at = ("measurements", index)
        problems += _check_fields(entry, at)
        problems += _check_counts(entry, at)
        measurements += _measurements(entry, at)
    run = Run(
        format=results.schema_version,
        evaluator=results.evaluator,
        identity=known(benchmark=results.benchmark, **results.identity.model_dump()),
        measurements=tuple(_with_inferred_counts(measurements)),
        headline=results.headline,
        system=results.system,
        ran_by=results.ran_by,
        stake=results.stake,
        recorded_at=results.recorded_at,
        ceiling=EvidenceClass.EXTERNAL if results.run else EvidenceClass.HISTORICAL,
        limitations=tuple(results.limitations),
        publication=_publication(results),
        pointers={"dirty": ("identity", "dirty"), "slices": ("measurements",)},
    )
    return FileReading(run, tuple(problems))


def _measurements(entry: PublishedMeasurement, at: Pointer) -> Iterator[Measurement]:
    """The figure, and the baseline beside it."""
    unit = units.canonical(entry.unit)
    figure = Measurement(
        entry.metric,
        entry.slice,
        entry.value,
        unit,
        higher_is_better=_higher_is_better(entry, unit),
        n=entry.n,
        evaluator=entry.evaluator,
        implied=() if "direction" in entry.model_fields_set else ("higher_is_better",),
    )
    correct = entry.correct if _has_possible_counts(entry) else None
    yield figure._replace(correct=correct, pointer=(*at, "value"))
    if entry.baseline and entry.baseline.value is not None:
        yield figure._replace(
            slice=BASELINE if entry.slice == OVERALL else f"{entry.slice}.{BASELINE}",
            value=entry.baseline.value,
            pointer=(*at, "baseline", "value"),
        )


def _higher_is_better(entry: PublishedMeasurement, unit: str) -> bool:
    """The default direction gives way to the one that the metric is known to have."""
    if "direction" in entry.model_fields_set:
        return entry.direction == "higher_is_better"
    return metric_named(entry.metric, unit).higher_is_better is not False


def _has_possible_counts(entry: PublishedMeasurement) -> bool:
    return entry.n is not None and entry.correct is not None and entry.correct <= entry.n


def _publication(results: PublishedResults) -> Publication:
    statements = [UnmeasuredClaim(entry.topic, entry.system, entry.text) for entry in results.statements]
    return Publication(
        results.source.title,
        results.source.url,
        results.run,
        results.benchmark_author,
        results.qualifier,
        tuple(map(_figure, results.measurements)),
        tuple(statements),
    )


def _figure(entry: PublishedMeasurement) -> Figure:
    figure = Figure(entry.metric, entry.slice, pending=entry.pending)
    if baseline := entry.baseline:
        figure = figure._replace(baseline=baseline.name, baseline_value=baseline.value)
    if gain := entry.stated_gain:
        figure = figure._replace(gain=gain.value, gain_kind=gain.kind, gain_bound=gain.bound)
    return figure


def _full_marks(entry: PublishedMeasurement) -> int | None:
    return _FULL_MARKS.get(units.canonical(entry.unit))


def _check_fields(entry: PublishedMeasurement, at: Pointer) -> Iterator[Problem]:
    if entry.stated_gain and not entry.baseline:
        yield broken((*at, "baseline"), "is missing; a stated gain needs what it was measured against", _HINT)
    if entry.value is None:
        return
    full_marks = _full_marks(entry)
    metric = metric_named(entry.metric)
    # With more words, as in `relative_accuracy`, it may pass full marks.
    is_bounded = is_share(metric) and not metric.qualifiers and not metric.statistic
    if full_marks and is_bounded and not 0 <= entry.value <= full_marks:
        message = f"is {entry.value:g}; expected 0 to {full_marks}, as its unit is {entry.unit!r}"
        yield broken((*at, "value"), message, _HINT)
    if entry.pending:
        message = f"is {entry.value:g}; expected null, as it is pending"
        yield broken((*at, "value"), message, _HINT)


def _check_counts(entry: PublishedMeasurement, at: Pointer) -> Iterator[Problem]:
    if entry.correct is None:
        return
    if entry.n is None or entry.correct > entry.n:
        yield contradiction((*at, "correct"), entry.correct, "at most `n`", f"`n` is {entry.n}")
        return
    full_marks = _full_marks(entry)
    if entry.value is None or full_marks is None:
        return
    expected = entry.correct / entry.n * full_marks
    least_places = 2 if full_marks == 1 else 1
    if not stored_as(entry.value, expected, least_places):
        because = f"{entry.correct} correct of {entry.n}"
        yield contradiction((*at, "value"), entry.value, expected, because)


def _with_inferred_counts(measurements: Sequence[Measurement]) -> Iterator[Measurement]:
    counts_by_metric: dict[str, dict[str, SliceCounts]] = {}
    for whole in measurements:
        if whole.slice == OVERALL and whole.unit == units.FRACTION:
            counts_by_metric[whole.metric] = _counts_of_parts(whole, measurements)
    for measurement in measurements:
        counts = counts_by_metric.get(measurement.metric, {})
        if measurement.slice in counts:
            correct, n = counts[measurement.slice]
            measurement = measurement._replace(correct=correct, n=n, inferred=True)
        yield measurement


def _counts_of_parts(whole: Measurement, measurements: Sequence[Measurement]) -> dict[str, SliceCounts]:
    """A source may leave slices out, so finding no fit is no error here."""
    if whole.n is None or whole.correct is None:
        return {}
    scores = {}
    for part in measurements:
        is_part = part.metric == whole.metric and part.slice != OVERALL
        if is_part and part.n is None and part.value is not None:
            scores[part.slice] = part.value
    return infer_counts(scores, whole.correct, whole.n) or {}
