"""Per-item records of any layout as a run: recounted, with repeats and failures reported."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple

from cortex_reports.files.source import jsonpath_of
from cortex_reports.files.table_cells import AmbiguousNumber
from cortex_reports.model import units
from cortex_reports.model.decimals import number_in_text
from cortex_reports.model.findings import Problem
from cortex_reports.model.metric import metric_named
from cortex_reports.model.run import OVERALL, Measurement, Pointer, Run, known
from cortex_reports.model.text import name_key
from cortex_reports.results.field_names import any_failed, failure_in, most_candidates
from cortex_reports.results.known_benchmarks import locomo_labels
from cortex_reports.results.reading import InvalidError, broken, finite
from cortex_reports.results.recount import distinct_ids, recount

_VERDICTS = {
    **dict.fromkeys(("correct", "c", "true", "yes", "y", "pass", "passed", "right", "si", "sí"), 1.0),
    **dict.fromkeys(("incorrect", "i", "false", "no", "n", "fail", "failed", "wrong"), 0.0),
}
_LONGEST_VERDICT = 20
# Blocks that the first release rendered show these as lower-is-better, so the direction is stated and not implied.
_HARM = re.compile(r"error|loss|hallucinat|leak|cost|latency")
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
    if value is None or value == "":
        return None
    return str(value).strip()


def verdict_of(value: object) -> float | None:
    """1 or 0 for a boolean, or for a word such as `correct` or `wrong`."""
    if isinstance(value, bool):
        return float(value)
    if isinstance(value, str) and len(value) <= _LONGEST_VERDICT:
        return _VERDICTS.get(value.strip().lower())
    return None


def read_items(items: Sequence[Item], layout: str) -> tuple[Run, tuple[Problem, ...]]:
    """The first score is the headline. An item that lacks it has failed."""
    columns = {}
    for metric in dict.fromkeys(chain.from_iterable(item.scores for item in items)):
        columns[metric] = [_score(item, metric) for item in items]
    headline = next(iter(columns))
    measurements = _recounted(items, columns, headline)

    sizes = {each.slice: each.n or 0 for each in measurements if each.metric == headline}
    del sizes[OVERALL]
    labels = locomo_labels(sizes)
    problems = list(_repeats(items))
    failure = _failure(items, columns[headline])
    if failure:
        problems.append(failure)
    run = Run(
        format=layout,
        evaluator=metric_named(headline).evaluator,
        identity=known(benchmark="LOCOMO" if labels else None, n=len(items)),
        measurements=tuple(each._replace(label=labels.get(each.slice)) for each in measurements),
        headline=headline,
        subject=headline if layout == "records" else None,
        incomplete=failure.message if failure else None,
        candidates=most_candidates([item.record for item in items]),
    )
    return run, tuple(problems)


def _recounted(items: Sequence[Item], columns: Mapping[str, list[float | None]], headline: str) -> list[Measurement]:
    """A blank in the headline makes the run incomplete. One in another metric leaves that metric unmeasured."""
    ids = distinct_ids(item.id for item in items)
    slices = [item.slice for item in items]
    measurements = []
    for metric, column in columns.items():
        is_measured = metric == headline or None not in column
        for mean in recount(metric, ids, slices, column):
            measurements.append(_described(mean) if is_measured else Measurement(metric, mean.slice, None))
    return measurements


def _score(item: Item, metric: str) -> float | None:
    value = item.scores.get(metric)
    if isinstance(value, bool):
        return float(value)
    if value is None or isinstance(value, (int, float)):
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


def _described(measurement: Measurement) -> Measurement:
    """With what its metric's name says: scores between 0 and 1 may still be seconds, or errors."""
    metric = metric_named(measurement.metric)
    measurement = measurement._replace(evaluator=metric.evaluator)
    unit = metric.spelled_unit
    if units.dimension(unit) in ("time", "size"):
        return measurement._replace(unit=unit, higher_is_better=False, correct=None, evaluator="timing")
    if _HARM.search(name_key(metric.name)):
        measurement = measurement._replace(higher_is_better=False)
    elif metric.higher_is_better is False:
        # Left for the metric to imply, though the scores be fractions.
        measurement = measurement._replace(higher_is_better=None)
    if unit == units.PERCENT:
        return measurement._replace(unit=unit, correct=None)
    return measurement


def _failure(items: Sequence[Item], scores: Sequence[float | None]) -> Problem | None:
    if None not in scores and not any_failed([item.record for item in items]):
        return None
    unscored = []
    failed = []
    for item, score in zip(items, scores, strict=True):
        if score is None:
            unscored.append(item)
        elif failure_in(item.record):
            failed.append(item)
    if failed:
        first = failed[0]
        why = failure_in(first.record)
        message = f"{len(failed)} of {len(items)} items failed and were scored as answers (`{first.id}`: {why})"
    elif unscored:
        first = unscored[0]
        message = f"{len(unscored)} of {len(items)} items have no score, the first being `{first.id}`"
    else:
        return None
    hint = "Run those items again. Until then, a claim on this run is an error."
    return Problem("incomplete-run", first.pointer, message, hint, "warning")


def _repeats(items: Sequence[Item]) -> Iterator[Problem]:
    if len({item.id for item in items}) == len(items):
        return
    first: dict[tuple[str, str], Item] = {}
    repeated = []
    for item in items:
        if (item.group, item.id) in first:
            repeated.append(item)
        else:
            first[item.group, item.id] = item
    if not repeated:
        return
    item = repeated[0]
    earlier = first[item.group, item.id]
    message = (
        f"{len(repeated)} of {len(items)} records repeat an earlier one, and each is counted: "
        f"`{item.id[:80]}` is also at `{jsonpath_of(earlier.pointer)}`"
    )
    hint = "Remove the repeats. If the benchmark itself has them, waive `duplicate-items` and say so."
    yield Problem("duplicate-items", item.pointer, message, hint)
