"""Per-item records of any layout as a run: recounted, with repeats and failures reported."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from cortex_reports.files.source import jsonpath_of
from cortex_reports.files.table_cells import AmbiguousNumber
from cortex_reports.model import units
from cortex_reports.model.decimals import number_in_text
from cortex_reports.model.findings import Problem
from cortex_reports.model.metric import metric_named
from cortex_reports.model.run import OVERALL, Measurement, Pointer, Run, known
from cortex_reports.model.text import name_key
from cortex_reports.results.field_names import candidates_in, failure_in
from cortex_reports.results.known_benchmarks import locomo_labels
from cortex_reports.results.reading import InvalidError, broken, finite
from cortex_reports.results.recount import distinct_ids, recount

_VERDICTS = {
    **dict.fromkeys(("correct", "c", "true", "yes", "y", "pass", "passed", "right", "si", "sí"), 1.0),
    **dict.fromkeys(("incorrect", "i", "false", "no", "n", "fail", "failed", "wrong"), 0.0),
}
_LONGEST_VERDICT = 20
_NO_VERDICT = re.compile(r"|nan|null|none|n/a|unknown|skipped|timeout|.*error.*", re.DOTALL)


class Item(NamedTuple):
    pointer: Pointer
    record: Mapping[str, Any]
    id: str
    slice: str | None
    scores: Mapping[str, Any]
    group: str = ""
    """Items repeat only within a group, such as a conversation."""


def text_of(value: object) -> str | None:
    """An ID or a slice name. A spreadsheet may have turned 1 into 1.0."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return None if value is None or value == "" else str(value).strip()


def verdict_of(value: object) -> float | None:
    """1 or 0 for a boolean, or for a word such as `correct` or `wrong`."""
    if isinstance(value, bool):
        return float(value)
    if isinstance(value, str) and len(value) <= _LONGEST_VERDICT:
        return _VERDICTS.get(value.strip().lower())
    return None


def read_items(items: Sequence[Item], layout: str) -> tuple[Run, tuple[Problem, ...]]:
    """The first score is the headline. An item that lacks it has failed."""
    ids, slices = distinct_ids(item.id for item in items), [item.slice for item in items]
    metrics = dict.fromkeys(metric for item in items for metric in item.scores)
    columns = {metric: [_score(item, metric) for item in items] for metric in metrics}
    headline = next(iter(columns))
    measurements = [
        _described(measurement, is_whole=metric == headline or None not in column)
        for metric, column in columns.items()
        for measurement in recount(metric, ids, slices, column)
    ]
    labels = locomo_labels({m.slice: m.n or 0 for m in measurements if m.metric == headline and m.slice != OVERALL})
    failure = _failure(items, columns[headline])
    run = Run(
        format=layout,
        evaluator=metric_named(headline).evaluator,
        identity=known(benchmark="LOCOMO" if labels else None, n=len(items)),
        measurements=tuple(m._replace(label=labels.get(m.slice)) for m in measurements),
        headline=headline,
        subject=headline if layout == "records" else None,
        incomplete=failure.message if failure else None,
        candidates=max((candidates_in(item.record) or 0 for item in items), default=0) or None,
    )
    return run, (*_repeats(items), *filter(None, [failure]))


def _score(item: Item, metric: str) -> float | None:
    value = item.scores.get(metric)
    if isinstance(value, bool):
        return float(value)
    if value is None or isinstance(value, int | float):
        return finite(value)
    if isinstance(value, str) and not isinstance(value, AmbiguousNumber):
        word = value.strip().lower()
        number = number_in_text(word)
        if number is not None:
            return finite(number)
        if word in _VERDICTS or _NO_VERDICT.fullmatch(word):
            return _VERDICTS.get(word)
    hint = "Write a number with a decimal point and no thousands separator, true or false, or leave it blank."
    raise InvalidError(broken(item.pointer, f"has {metric} {value!r:.60}, which cannot be read as a score", hint))


def _described(measurement: Measurement, is_whole: bool) -> Measurement:
    if not is_whole:
        return Measurement(measurement.metric, measurement.slice, None)
    measurement = measurement._replace(evaluator=metric_named(measurement.metric).evaluator)
    unit = metric_named(measurement.metric).spelled_unit
    if units.dimension(unit) in ("time", "size"):
        return measurement._replace(unit=unit, higher_is_better=False, correct=None, evaluator="timing")
    if re.search(r"error|loss|hallucinat|leak|cost|latency", name_key(measurement.metric)):
        measurement = measurement._replace(higher_is_better=False)
    return measurement._replace(unit=unit, correct=None) if unit == units.PERCENT else measurement


def _failure(items: Sequence[Item], scores: Sequence[float | None]) -> Problem | None:
    scored = [item for item, score in zip(items, scores, strict=True) if score is not None and failure_in(item.record)]
    unscored = [item for item, score in zip(items, scores, strict=True) if score is None]
    if scored:
        why = failure_in(scored[0].record)
        message = f"{len(scored)} of {len(items)} items failed and were scored as answers (`{scored[0].id}`: {why})"
    elif unscored:
        message = f"{len(unscored)} of {len(items)} items have no score, the first being `{unscored[0].id}`"
    else:
        return None
    hint = "Run those items again. Until then, a claim on this run is an error."
    return Problem("incomplete-run", (scored or unscored)[0].pointer, message, hint, "warning")


def _repeats(items: Sequence[Item]) -> Iterator[Problem]:
    first: dict[tuple[str, str], Item] = {}
    repeated = [item for item in items if first.setdefault((item.group, item.id), item) is not item]
    if repeated:
        item = repeated[0]
        message = (
            f"{len(repeated)} of {len(items)} records repeat an earlier one, and each is counted: "
            f"`{item.id[:80]}` is also at `{jsonpath_of(first[item.group, item.id].pointer)}`"
        )
        hint = "Remove the repeats. If the benchmark itself has them, waive `duplicate-items` and say so."
        yield Problem("duplicate-items", item.pointer, message, hint)
