"""Reads published-results/v1."""

import re
from collections.abc import Iterator

from cortex_reports.files.source import Source
from cortex_reports.formats.published import PublishedMeasurement, PublishedResults
from cortex_reports.model import units
from cortex_reports.model.decimals import stored_as
from cortex_reports.model.findings import Problem
from cortex_reports.model.metric import spelling_key
from cortex_reports.model.publication import Figure, Publication, Statement
from cortex_reports.model.run import OVERALL, EvidenceClass, Measurement, Pointer, Run, known
from cortex_reports.results.native.slice_counts import infer_counts
from cortex_reports.results.reading import FileReading, broken, contradiction, repeats
from cortex_reports.results.validation import validated

BASELINE = "baseline"
_IS_A_SHARE = re.compile(r"accuracy|f1|mrr|(?:recall|precision|ndcg)\d*")
_HINT = "Copy the figure again from its source."


def read(source: Source) -> FileReading:
    results = validated(PublishedResults, source.data)
    problems = list(repeats(((m.metric, m.slice) for m in results.measurements), ("measurements",), "metric"))
    if not results.measurements and not results.statements:
        problems.append(broken(("measurements",), "is empty; expected a measurement or a statement", _HINT))
    measurements: list[Measurement] = []
    for index, entry in enumerate(results.measurements):
        problems += _check(entry, ("measurements", index))
        measurements += _measurements(entry, ("measurements", index))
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
        publication=Publication(
            results.source.title,
            results.source.url,
            results.run,
            results.benchmark_author,
            results.qualifier,
            tuple(map(_figure, results.measurements)),
            tuple(Statement(entry.topic, entry.system, entry.text) for entry in results.statements),
        ),
        pointers={"dirty": ("identity", "dirty"), "slices": ("measurements",)},
    )
    return FileReading(run, tuple(problems))


def _measurements(entry: PublishedMeasurement, at: Pointer) -> Iterator[Measurement]:
    unit, higher = units.canonical(entry.unit), entry.direction == "higher_is_better"
    correct = entry.correct if entry.n and (entry.correct or 0) <= entry.n else None
    own = Measurement(entry.metric, entry.slice, entry.value, unit, higher, entry.n, evaluator=entry.evaluator)
    yield own._replace(correct=correct, pointer=(*at, "value"))
    if entry.baseline and entry.baseline.value is not None:
        name = BASELINE if entry.slice == OVERALL else f"{entry.slice}.{BASELINE}"
        yield own._replace(slice=name, value=entry.baseline.value, pointer=(*at, "baseline", "value"))


def _figure(entry: PublishedMeasurement) -> Figure:
    figure = Figure(entry.metric, entry.slice, pending=entry.pending)
    if entry.baseline:
        figure = figure._replace(baseline=entry.baseline.name, baseline_value=entry.baseline.value)
    if gain := entry.stated_gain:
        figure = figure._replace(gain=gain.value, gain_kind=gain.kind, gain_bound=gain.bound)
    return figure


def _check(entry: PublishedMeasurement, at: Pointer) -> Iterator[Problem]:
    scale = {units.FRACTION: 1, units.PERCENT: 100}.get(units.canonical(entry.unit))
    if entry.stated_gain and not entry.baseline:
        yield broken((*at, "baseline"), "is missing; a stated gain needs what it was measured against", _HINT)
    if scale and _IS_A_SHARE.fullmatch(spelling_key(entry.metric)) and not 0 <= (entry.value or 0) <= scale:
        yield broken((*at, "value"), f"is {entry.value:g}; expected 0 to {scale}, as its unit is {entry.unit!r}", _HINT)
    if entry.pending and entry.value is not None:
        yield broken((*at, "value"), f"is {entry.value:g}; expected null, as it is pending", _HINT)
    if entry.correct is not None and (entry.n is None or entry.correct > entry.n):
        yield contradiction((*at, "correct"), entry.correct, "at most `n`", f"`n` is {entry.n}")
    elif entry.value is not None and entry.correct is not None and entry.n and scale:
        expected = entry.correct / entry.n * scale
        if not stored_as(entry.value, expected, least_places=2 if scale == 1 else 1):
            yield contradiction((*at, "value"), entry.value, expected, f"{entry.correct} correct of {entry.n}")


def _with_inferred_counts(measurements: list[Measurement]) -> Iterator[Measurement]:
    """A source may leave slices out, so finding no fit is no error here."""
    counts: dict[tuple[str, str], tuple[int, int]] = {}
    for whole in measurements:
        if whole.slice == OVERALL and whole.n and whole.correct is not None and whole.unit == units.FRACTION:
            scores = {
                m.slice: m.value
                for m in measurements
                if m.metric == whole.metric and m.slice != OVERALL and m.n is None and m.value is not None
            }
            fitted = infer_counts(scores, whole.correct, whole.n) or {}
            counts |= {(whole.metric, name): pair for name, pair in fitted.items()}
    for measurement in measurements:
        pair = counts.get((measurement.metric, measurement.slice))
        yield measurement._replace(correct=pair[0], n=pair[1], inferred=True) if pair else measurement
