"""Any file of per-item records, whose fields the configuration names."""

import re
from collections.abc import Iterator
from typing import Any

from cortex_reports.files.source import Source, walk
from cortex_reports.model.errors import did_you_mean
from cortex_reports.model.findings import Problem
from cortex_reports.model.run import OVERALL, Pointer, Run
from cortex_reports.model.text import name_key
from cortex_reports.results.count_checks import Tally, check_overall, check_tallies
from cortex_reports.results.items import Item, read_items, text_of
from cortex_reports.results.reading import FileReading, InvalidError, RecordFields

_MISSING = object()


def _steps(field: str) -> list[str]:
    """`metrics.recall@5` and `$.metrics['recall@5']` are the same field."""
    return [quoted or bare for quoted, bare in re.findall(r"""\[['"](.+?)['"]\]|([^.\[$][^.\[]*)""", field)] or [field]


def _get(record: Any, field: str) -> Any:
    for step in [field] if isinstance(record, dict) and field in record else _steps(field):
        if not isinstance(record, dict):
            return _MISSING
        key = step if step in record else next((key for key in record if name_key(key) == name_key(step)), step)
        record = record.get(key, _MISSING)
    return record


def _find(data: Any, fields: list[str], at: Pointer, container: type) -> Iterator[tuple[Pointer, dict[str, Any]]]:
    """The outermost members of a `container` that have one of the fields."""
    members = enumerate(data) if isinstance(data, list) else data.items() if isinstance(data, dict) else ()
    for key, member in members:
        if isinstance(data, container) and any(_get(member, field) is not _MISSING for field in fields):
            yield (*at, key), member
        else:
            yield from _find(member, fields, (*at, key), container)


def read(source: Source, fields: RecordFields) -> FileReading:
    marks = [*fields.scores, *filter(None, [fields.id])]
    records = list(_find(source.data, marks, (), list)) or list(_find(source.data, marks, (), dict))
    # An array with IDs and no scores, such as the questions, is not part of the results.
    scored = {at[:-1] for at, record in records if _get(record, fields.scores[0]) is not _MISSING}
    records = [(at, record) for at, record in records if at[:-1] in scored]
    for field in (*marks, *filter(None, [fields.slice])):
        if all(_get(record, field) is _MISSING for _, record in records):
            keys = sorted({step for pointer, _ in walk(source.data) for step in pointer if isinstance(step, str)})
            hint = did_you_mean(_steps(field)[-1], keys) or "Name a field that the records have."
            raise InvalidError(Problem("schema", (), f"`records` names `{field}`, which no record has", hint))

    def value(record: dict[str, Any], field: str | None) -> Any:
        found = _get(record, field) if field else None
        return None if found is _MISSING else found

    names = {_steps(field)[-1]: field for field in fields.scores}
    if len(names) < len(fields.scores):
        names = {field: field for field in fields.scores}
    items = [
        Item(
            at,
            record,
            text_of(value(record, fields.id)) or "/".join(map(str, at)),
            text_of(value(record, fields.slice)),
            {name: value(record, field) for name, field in names.items()},
        )
        for at, record in records
    ]
    run, problems = read_items(items, "records")
    return FileReading(run, (*problems, *_stored_scores(source, run)))


def _stored_scores(source: Source, run: Run) -> list[Problem]:
    """A summary beside the records must agree with them."""
    slices = {
        m.slice: Tally(m.correct, m.n or 0)
        for m in run.measurements
        if m.metric == run.headline and m.slice != OVERALL and m.correct is not None
    }
    if not isinstance(source.data, dict):
        return []
    found = [*check_tallies(source.data), *check_overall(source.data, (), slices)]
    return list({problem.pointer: problem for problem in found}.values())
