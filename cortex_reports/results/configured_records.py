"""Any file of per-item records, whose fields the configuration names."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from cortex_reports.files.source import Source, walk
from cortex_reports.model.errors import did_you_mean
from cortex_reports.model.findings import Problem
from cortex_reports.model.run import OVERALL, Pointer, Run
from cortex_reports.model.text import name_key
from cortex_reports.results.count_checks import Tally, check_overall, check_tallies
from cortex_reports.results.items import Item, read_items, text_of
from cortex_reports.results.reading import FileReading, InvalidError, RecordFields
from cortex_reports.results.total_rows import total_rows

_MISSING = object()
_STEP = re.compile(
    r"""
    \[ ['"] (.+?) ['"] \]  # ['recall@5']
    | ( [^.\[$] [^.\[]* )  # metrics
    """,
    re.VERBOSE,
)


class _FoundRecord(NamedTuple):
    pointer: Pointer
    fields: dict[str, Any]

    def has(self, field: str) -> bool:
        return _get(self.fields, field) is not _MISSING

    def value(self, field: str | None) -> Any:
        if not field:
            return None
        if field in self.fields:
            return self.fields[field]
        found = _get(self.fields, field)
        return None if found is _MISSING else found


def read(source: Source, fields: RecordFields) -> FileReading:
    records = _scored_records(source.data, fields)
    for field in (*fields.scores, fields.id, fields.slice):
        if field and not any(record.has(field) for record in records):
            raise InvalidError(_no_such_field(field, source.data))

    metrics = {_steps(field)[-1]: field for field in fields.scores}
    if len(metrics) < len(fields.scores):
        metrics = {field: field for field in fields.scores}
    items = []
    for record in records:
        item_id = text_of(record.value(fields.id)) or "/".join(map(str, record.pointer))
        slice_name = text_of(record.value(fields.slice))
        scores = {metric: record.value(field) for metric, field in metrics.items()}
        items.append(Item(record.pointer, record.fields, item_id, slice_name, scores))
    run, problems = read_items(items, "records")
    return FileReading(run, (*problems, *_check_stored_scores(source, run)))


def _steps(field: str) -> list[str]:
    """`metrics.recall@5` and `$.metrics['recall@5']` are the same field."""
    steps = [quoted or bare for quoted, bare in _STEP.findall(field)]
    return steps or [field]


def _get(record: Any, field: str) -> Any:
    if isinstance(record, dict) and field in record:
        return record[field]
    for step in _steps(field):
        if not isinstance(record, dict):
            return _MISSING
        record = _member(record, step)
    return record


def _member(record: dict[str, Any], name: str) -> Any:
    """Under that key, or else under one that differs only in case and punctuation."""
    if name in record:
        return record[name]
    for key, value in record.items():
        if name_key(key) == name_key(name):
            return value
    return _MISSING


def _scored_records(data: Any, fields: RecordFields) -> list[_FoundRecord]:
    marks = [field for field in (*fields.scores, fields.id) if field]
    records = list(_find(data, marks, (), list)) or list(_find(data, marks, (), dict))
    arrays: dict[Pointer, list[_FoundRecord]] = {}
    for record in records:
        arrays.setdefault(record.pointer[:-1], []).append(record)
    # An array with IDs and no scores, such as the questions, is not part of the results.
    scored = [array for array in arrays.values() if any(record.has(fields.scores[0]) for record in array)]
    return [record for array in scored for record in _without_totals(array)]


def _without_totals(records: Sequence[_FoundRecord]) -> list[_FoundRecord]:
    names = [key for record in records if isinstance(key := record.pointer[-1], str)]
    totals = total_rows([record.fields for record in records], names)
    return [record for row, record in enumerate(records) if row not in totals]


def _find(data: Any, fields: Sequence[str], at: Pointer, container: type) -> Iterator[_FoundRecord]:
    """The outermost members of a `container` that have one of the fields."""
    if not isinstance(data, dict | list):
        return
    members = data.items() if isinstance(data, dict) else enumerate(data)
    for key, member in members:
        record = _FoundRecord((*at, key), member)
        if isinstance(data, container) and any(map(record.has, fields)):
            yield record
        else:
            yield from _find(member, fields, record.pointer, container)


def _no_such_field(field: str, data: Any) -> Problem:
    keys: set[str] = set()
    for pointer, _ in walk(data):
        keys.update(step for step in pointer if isinstance(step, str))
    hint = did_you_mean(_steps(field)[-1], sorted(keys)) or "Name a field that the records have."
    return Problem("schema", (), f"`records` names `{field}`, which no record has", hint)


def _check_stored_scores(source: Source, run: Run) -> list[Problem]:
    """A summary beside the records must agree with them."""
    if not isinstance(source.data, dict):
        return []
    slices = {}
    for measurement in run.measurements:
        is_slice_of_headline = measurement.metric == run.headline and measurement.slice != OVERALL
        if is_slice_of_headline and measurement.correct is not None:
            slices[measurement.slice] = Tally(measurement.correct, measurement.n or 0)
    found = [*check_tallies(source.data), *check_overall(source.data, (), slices)]
    return list({problem.pointer: problem for problem in found}.values())
