"""Writes a report as the native formats are written."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeAlias

from pydantic import JsonValue, ValidationError

from cortex_reports.files.atomic import Destination, Write, write_files
from cortex_reports.formats.base import FileModel
from cortex_reports.model.errors import UsageError

JsonObject: TypeAlias = dict[str, JsonValue]

# Reports are kept in git, so their keys keep one order. It is the models' but for these: each goes before another.
_WRITTEN_BEFORE = {
    "schema_version": "run_id",
    "queries": "resources",
    "query_id": "profile_id",
    "seed": "temperature",
}
_LONG_ARRAY = re.compile(
    r"""
    \[ \n
    (?: \ + (?: "[^"\n]*" | [-\w.]+ ) ,? \n ){50,}      # a line for each string, number or null
    \ * \]
    """,
    re.VERBOSE,
)
_LINE_BREAK = re.compile(r"\n *")
_HTML_ESCAPES = str.maketrans({"<": r"\u003c", ">": r"\u003e", "&": r"\u0026"})


@contextmanager
def refusing_invalid_reports() -> Iterator[None]:
    """A data set or a system may give what no report can hold, such as an empty ID."""
    try:
        yield
    except ValidationError as error:
        problem = error.errors()[0]
        field = ".".join(map(str, problem["loc"]))
        fault = f"its `{field}` would be {problem['input']!r:.200} ({problem['msg']})"
        raise UsageError(f"no report was written, since {fault}") from None


def as_json(report: FileModel) -> JsonObject:
    # `serialize_as_any` keeps the keys that the harness adds to a format, in subclasses of its models.
    return _as_written(report.model_dump(exclude_none=True, serialize_as_any=True))


def write_report(destination: Destination, report: FileModel) -> None:
    """A run may have taken hours, so one whose file cannot be replaced is kept beside it."""
    content = report_bytes(report)
    try:
        write_files([Write(destination, content)])
    except UsageError as refusal:
        if not destination.obstacle():
            raise
        spare = destination.path.with_stem(f"{destination.path.stem}-{os.urandom(3).hex()}")
        write_files([Write(Destination(spare, held=None), content)])
        raise UsageError(f"{refusal}\nthis run's report was written to {spare} instead") from None


def report_bytes(report: FileModel) -> bytes:
    text = json.dumps(as_json(report), indent=2, ensure_ascii=False, allow_nan=False)
    # A summary's columns would otherwise take a line a value.
    text = _LONG_ARRAY.sub(_on_one_line, text)
    text = text.translate(_HTML_ESCAPES) + "\n"
    return text.encode(errors="backslashreplace")


def _on_one_line(array: re.Match[str]) -> str:
    return _LINE_BREAK.sub("", array[0])


def _as_written(fields: JsonObject) -> JsonObject:
    keys = list(fields)
    for key, following in _WRITTEN_BEFORE.items():
        if key in fields and following in fields:
            keys.remove(key)
            keys.insert(keys.index(following), key)
    return {key: _value_as_written(fields[key]) for key in keys}


def _value_as_written(value: JsonValue) -> JsonValue:
    if isinstance(value, dict):
        return _as_written(value)
    if isinstance(value, list):
        return [_value_as_written(item) for item in value]
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return value
