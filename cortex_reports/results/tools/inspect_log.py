"""Inspect's JSON logs."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from pydantic import Field

from cortex_reports.files.source import Source
from cortex_reports.model.decimals import stored_as
from cortex_reports.model.findings import Problem
from cortex_reports.model.metric import metric_named
from cortex_reports.model.run import OVERALL, Measurement, Run, known, name_key
from cortex_reports.model.units import FRACTION
from cortex_reports.results.reading import FileReading, contradiction
from cortex_reports.results.recount import summarise
from cortex_reports.results.tools.field_types import Loose, Score, Size, score_in, typed
from cortex_reports.stats.intervals import mean

_VALUES = {"C": 1.0, "P": 0.5, "I": 0.0, "N": 0.0}
_WORDS = {"yes": 1.0, "true": 1.0, "no": 0.0, "false": 0.0}
_MEANS = ("accuracy", "mean")


class _Revision(Loose):
    commit: str | None = None
    dirty: bool | None = None


class _EvalConfig(Loose):
    limit: Any = None
    sample_id: Any = None
    epochs: Size | None = None


class _Eval(Loose):
    task: str
    model: str | None = None
    created: str | None = None
    task_version: str | None = None
    revision: _Revision | None = None
    config: _EvalConfig | None = None
    model_roles: dict[str, Any] | None = None


class _Metric(Loose):
    value: Score = None
    params: dict[str, Any] | None = None


class _Scorer(Loose):
    name: str
    reducer: str | None = None
    scored_samples: Size | None = None
    params: dict[str, Any] = Field(default_factory=dict)
    metrics: dict[str, _Metric] = Field(default_factory=dict)


class _EvalResults(Loose):
    total_samples: Size = 0
    completed_samples: Size = 0
    early_stopping: Any = None
    scores: list[_Scorer] = Field(default_factory=list)


class _Sample(Loose):
    id: str
    scores: dict[str, dict[str, Any]] | None = None
    error: Any = None


class _Log(Loose):
    status: str
    eval: _Eval
    results: _EvalResults | None = None
    samples: list[_Sample] | None = None


def read(source: Source) -> FileReading:
    log = typed(_Log, source.data, "Inspect")
    results, config = log.results or _EvalResults(), log.eval.config or _EvalConfig()
    revision, incomplete = log.eval.revision or _Revision(), _incomplete(log, results)
    measurements = tuple(m for index in range(len(results.scores)) for m in _measurements(log, results, index))
    first = results.scores[0] if results.scores else _Scorer(name="")
    grader = first.params.get("model") or (log.eval.model_roles or {}).get("grader")
    chosen = config.limit or config.sample_id
    run = Run(
        format="inspect",
        evaluator="answer-overlap" if first.name == "f1" else metric_named(first.name).evaluator or "other",
        identity=known(
            benchmark=log.eval.task,
            subset=f"limit {chosen}" if chosen else "all",
            n=measurements[0].n if measurements else None,
            judge=grader and str(grader.get("model") if isinstance(grader, dict) else grader),
            protocol=f"{first.name}, task version {log.eval.task_version or 0}",
            commit=revision.commit,
            dirty=revision.dirty,
            model=log.eval.model,
        ),
        measurements=measurements,
        headline=measurements[0].metric if measurements else None,
        recorded_at=log.eval.created,
        incomplete=incomplete,
        pointers={"dirty": ("eval", "revision", "dirty")},
    )
    return FileReading(run, () if incomplete else tuple(_check(measurements)))


def _incomplete(log: _Log, results: _EvalResults) -> str | None:
    if name_key(log.status) != "success":
        return f"its status is {log.status}"
    unfinished = 0 if results.early_stopping else results.total_samples - results.completed_samples
    failed = max(unfinished, sum(bool(sample.error) for sample in log.samples or ()))
    return f"{failed} of {results.total_samples} samples failed" if failed > 0 else None


def _sample_score(stored: object) -> float | None:
    if isinstance(stored, str):
        return _VALUES.get(stored, _WORDS.get(stored.lower(), score_in(stored)))
    return float(stored) if isinstance(stored, bool) else score_in(stored)


def _items(log: _Log, results: _EvalResults, scorer: _Scorer) -> dict[str, float]:
    """Each sample's mean over its epochs; empty unless the log holds them all, as plain values."""
    epochs = defaultdict(list)
    for sample in log.samples or ():
        value = _sample_score((sample.scores or {}).get(scorer.name, {}).get("value"))
        if value is None:
            return {}
        epochs[sample.id].append(value)
    is_whole = len(log.samples or ()) == results.total_samples and scorer.reducer in (None, "mean")
    return {name: mean(values) for name, values in epochs.items()} if is_whole else {}


def _measurements(log: _Log, results: _EvalResults, index: int) -> Iterator[Measurement]:
    scorer = results.scores[index]
    items = _items(log, results, scorer)
    epochs = (log.eval.config.epochs if log.eval.config else None) or 1
    n = len(items) or scorer.scored_samples or results.completed_samples // epochs or None
    prefix = "".join(f"{part}." for part in (scorer.name, scorer.reducer) if part and len(results.scores) > 1)
    for name, metric in scorer.metrics.items():
        if name.endswith("stderr"):
            continue
        is_mean = name in _MEANS
        unit = FRACTION if is_mean and 0 <= (metric.value or 0) <= 1 else None
        measurement = Measurement(prefix + name, OVERALL, None, unit, n=n)
        if is_mean and items and not metric.params:
            measurement = summarise(prefix + name, OVERALL, items, unit)
        yield measurement._replace(
            value=metric.value,
            higher_is_better=name == "accuracy" or None,
            stderr=scorer.metrics.get("stderr", _Metric()).value if is_mean else None,
            pointer=("results", "scores", index, "metrics", name, "value"),
        )


def _check(measurements: tuple[Measurement, ...]) -> Iterator[Problem]:
    for m in measurements:
        if m.items and m.value is not None and not stored_as(m.value, recounted := mean(list(m.items.values()))):
            yield contradiction(m.pointer or (), m.value, recounted, f"the mean of its {m.n} samples")
