"""Looks up a reference: a measurement, or the raw values at a JSONPath."""

import math
import re
from collections.abc import Iterator
from fractions import Fraction
from itertools import accumulate, pairwise
from operator import getitem
from typing import Any, NamedTuple

from cortex_reports.claims.expressions import Reference
from cortex_reports.claims.jsonpath import find_values
from cortex_reports.claims.values import Citation, Value
from cortex_reports.files.source import jsonpath_of, walk
from cortex_reports.files.table_cells import AmbiguousNumber, Percentage
from cortex_reports.model import units
from cortex_reports.model.decimals import exact, stored_as
from cortex_reports.model.errors import FindingError, did_you_mean
from cortex_reports.model.metric import metric_named
from cortex_reports.model.run import OVERALL, Measurement, Pointer, Run
from cortex_reports.project.artifact import Artifact
from cortex_reports.project.project import usable_run
from cortex_reports.project.selectors import select
from cortex_reports.results.count_checks import is_accuracy
from cortex_reports.results.field_names import CORRECT, TOTAL, number_at
from cortex_reports.results.plain.reader import about_the_run


class Match(NamedTuple):
    run: Run
    name: str
    """The metric, or the last key on the way to a raw value."""
    content: Any
    measurement: Measurement | None = None
    pointer: Pointer = ()
    record: dict[str, Any] | None = None
    """The array item that a raw value is part of."""
    around: tuple[dict[str, Any], ...] = ()
    """The objects that a raw value is in, nearest first, and then those about the whole file."""


def matches_in(artifact: Artifact, reference: Reference) -> Iterator[Match]:
    run = usable_run(artifact)
    if reference.jsonpath is None:
        if not reference.selector and (run.headline or "").startswith("#"):
            yield from matches_in(artifact, reference._replace(jsonpath=(run.headline or "")[1:]))
            return
        measurement = select(run, reference.selector)
        yield Match(run, measurement.metric, measurement.value, measurement)
        return
    by_pointer = {m.pointer: m for m in run.measurements if m.pointer}
    placeholders = {m.metric for m in run.measurements} - {m.metric for m in run.measurements if m.value is not None}
    data = artifact.source.data if artifact.source else None
    about = about_the_run(data)
    for pointer, content in find_values(data, reference.jsonpath):
        if known := by_pointer.get(pointer):
            yield Match(run, known.metric, known.value, known, pointer)
            continue
        steps = list(accumulate(pointer[:-1], getitem, initial=data))
        objects = [step for step in reversed(steps) if isinstance(step, dict)]
        items = (item for parent, item in pairwise(steps) if isinstance(parent, list) and isinstance(item, dict))
        name = _raw_name(pointer, objects)
        content = None if content == 0 and name in placeholders else content
        yield Match(run, name, content, None, pointer, next(items, None), (*objects, *about))


def _raw_name(pointer: Pointer, objects: list[dict[str, Any]]) -> str:
    """Its key; but `{"recall": {"5": …}}` is recall@5, and a row may name the metric of its `value`."""
    *above, name = [step for step in pointer if isinstance(step, str)] or [""]
    if name.isdigit() and above:
        return f"{above[-1]}@{name}"
    metric = objects[0].get("metric") if objects and name.lower() in ("value", "score") else None
    return metric if isinstance(metric, str) else name


def no_match(reference: Reference, artifact: Artifact) -> FindingError:
    data = artifact.source.data if artifact.source else None
    keys = {step for pointer, _ in walk(data) for step in pointer if isinstance(step, str)}
    missing = [name for name in re.findall(r"[^\W\d]\w*", reference.jsonpath or "") if name not in keys]
    hint = next(
        filter(None, (did_you_mean(name, sorted(keys)) for name in missing if name not in ("true", "false"))), ""
    )
    if not hint and re.search(r"==\s*\d", reference.jsonpath or ""):
        hint = "If the field holds text, quote the value: `=='1'`."
    if not hint and isinstance(data, list):
        hint = "Lines and rows are an array: start with `[0]`, `[*]` or a filter."
    return FindingError("unknown-reference", f"`{reference}` matches nothing", hint or "Check the keys in the file.")


def value_of(match: Match, reference: Reference) -> Value:
    citations = (Citation(match.run, match.measurement),)
    number = _number(match, reference)
    if match.measurement:
        return Value(
            number, "level", match.measurement.unit, citations, match.measurement, metric=match.measurement.measures
        )
    is_fraction = isinstance(match.content, bool | Percentage)
    unit = units.FRACTION if is_fraction else metric_named(match.name).spelled_unit
    counted = _counted(match, number)
    return Value(
        number,
        "level",
        unit or (counted.unit if counted else None),
        citations,
        counted,
        metric=metric_named(match.name),
    )


def _counted(match: Match, number: Fraction) -> Measurement | None:
    """A score beside the counts that give it has their interval."""
    record = match.around[0] if match.around and is_accuracy(match.name) else None
    correct, total = number_at(record, CORRECT), number_at(record, TOTAL)
    if not (
        correct and total and 0 <= correct[1] <= total[1] > 0 and correct[1].is_integer() and total[1].is_integer()
    ):
        return None
    for unit, scale in ((units.FRACTION, 1), (units.PERCENT, 100)):
        if stored_as(float(number), scale * correct[1] / total[1], least_places=2 if scale == 1 else 0):
            return Measurement("accuracy", OVERALL, float(number), unit, True, int(total[1]), int(correct[1]))
    return None


def _number(match: Match, reference: Reference) -> Fraction:
    content = match.content
    place = f"`{match.run.name}#{jsonpath_of(match.pointer)}`" if match.pointer else f"`{reference}`"
    if isinstance(content, AmbiguousNumber):
        message = f"{place} is `{content}`, and nothing in the file shows if that mark is decimal or thousands"
        raise FindingError("unreadable", message, "Save the file without thousands separators.")
    if isinstance(content, str) and re.fullmatch(r"-?\d{1,30}(\.\d{1,30})?|(?i:nan|-?inf(inity)?)", content):
        content = float(content)
    if content is None or content == "" or (isinstance(content, float) and not math.isfinite(content)):
        what = (
            "was not measured: the file holds a placeholder"
            if match.measurement
            else "is blank, a placeholder or not a finite number"
        )
        hint = "Measure it, or say that it was not measured. In an aggregate, filter with `[?@.KEY!=null]`."
        raise FindingError("unmeasured", f"{place} {what}", hint, (match.run.path,))
    if not isinstance(content, int | float) or abs(content) > 1e100:
        found = {"dict": "an object", "list": "an array"}.get(type(content).__name__, f"`{str(content)[:40]}`")
        hint = "Select a number. For an array's items, write `[*]` inside an aggregate such as `mean(…)`."
        raise FindingError("unknown-reference", f"{place} is {found}, not a usable number", hint)
    return exact(content)
