"""The numbers of a plain file, each with a JSONPath that still selects it when the file gains or reorders rows."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any, NamedTuple

from cortex_reports.files.source import jsonpath_of, walk
from cortex_reports.model.run import Pointer
from cortex_reports.model.text import name_key
from cortex_reports.results.plain.vocabulary import words_of
from cortex_reports.results.reading import finite

# A longer array holds items, whose means are results; its rows are not.
_MOST_ROWS = 200
_FEWEST_ITEMS = 10
_MOST_SELECTING_FIELDS = 3
_MOST_FIELDS_TRIED = 10

_IDENTITY_FIELDS = {
    "benchmark": "benchmark",
    "dataset": "benchmark",
    "model": "model",
    "modelname": "model",
    "split": "split",
}
_SETTINGS = re.compile(r"(?:config|configuration|setting|param|parameter|arg|option|seed|version|threshold)s?")
_OF_THE_RUN = frozenset({"run", "eval", "evaluation", "benchmark", "bench", "test", "data", "default", "report"})
_SWEPT_SETTING = re.compile(r"(?i)(?:^|[_ ])(?:k|size|step|epoch|seed|dim\w*|alpha|threads|category|id|version)$")
_CHANGES_WITH_EACH_RUN = re.compile(r"(?i)date|time|host")
_SIMPLE_KEY = re.compile(r"[\w -]+")
_SIMPLE_NAME = re.compile(r"[\w @:/.+=,()-]{1,80}")
_UNSAFE_IN_A_MARKER = re.compile(r"[|\r\n<>]|--")


class CitableValue(NamedTuple):
    jsonpath: str = ""
    pointer: Pointer = ()
    """For a mean, that of its first item."""
    keys: tuple[str, ...] = ()
    """Those that lead to it."""
    row_names: tuple[str, ...] = ()
    """The values by which its rows are selected."""
    identity: tuple[tuple[str, str], ...] = ()
    """The benchmark, model and split that the objects around it state, outermost first."""
    content: object = None
    is_mean: bool = False
    """Whether the path selects a field of every item, and the result is their mean."""

    def under(self, *keys: str) -> "CitableValue":
        return self._replace(
            jsonpath=_joined(self.jsonpath, *keys), pointer=(*self.pointer, *keys), keys=(*self.keys, *keys)
        )

    def in_row(self, index: int, selector: str = "*", names: Sequence[str] = ()) -> "CitableValue":
        return self._replace(
            jsonpath=f"{self.jsonpath}[{selector}]",
            pointer=(*self.pointer, index),
            row_names=(*self.row_names, *names),
        )


def citable_values(data: object) -> Iterator[CitableValue]:
    return _within(data, CitableValue())


def _within(data: object, place: CitableValue) -> Iterator[CitableValue]:
    if isinstance(data, dict):
        yield from _within_object(data, place)
    elif isinstance(data, list) and all(isinstance(item, dict) for item in data):
        if len(data) >= _FEWEST_ITEMS:
            yield from _means(data, place)
        if len(data) <= _MOST_ROWS:
            yield from _within_rows(data, place)
    elif place.keys and finite(data) is not None:
        yield place._replace(content=data)


def _within_object(fields: dict[str, Any], place: CitableValue) -> Iterator[CitableValue]:
    identity = list(place.identity)
    for key, value in fields.items():
        if name_key(key) in _IDENTITY_FIELDS and _is_name(value):
            identity.append((_IDENTITY_FIELDS[name_key(key)], value))
    place = place._replace(identity=tuple(identity))
    for key, value in fields.items():
        if not _holds_settings(key) and not _UNSAFE_IN_A_MARKER.search(key):
            yield from _within(value, place.under(key))


def _holds_settings(key: str) -> bool:
    """True of `run_config`, and false of `num_params`."""
    words = set(words_of(key)) - _OF_THE_RUN
    return bool(words) and all(map(_SETTINGS.fullmatch, words))


def _means(records: list[dict[str, Any]], place: CitableValue) -> Iterator[CitableValue]:
    """One for each field that is a number or a verdict in every record."""
    filled: Counter[Pointer] = Counter()
    for record in records:
        for pointer, value in walk(record):
            if isinstance(value, bool) or finite(value) is not None:
                filled[pointer] += 1
    for pointer, count in filled.items():
        keys = [step for step in pointer if isinstance(step, str) and not _UNSAFE_IN_A_MARKER.search(step)]
        if count == len(records) and len(keys) == len(pointer):
            yield place.in_row(0).under(*keys)._replace(is_mean=True)


def _within_rows(records: list[dict[str, Any]], place: CitableValue) -> Iterator[CitableValue]:
    """Each row is selected by the fields that tell it apart. By position, a new row would rebind them all."""
    if len(records) == 1:
        yield from _within(records[0], place.in_row(0))
        return
    selecting = _selecting_fields(records) if records else ()
    if not selecting:
        return
    for index, record in enumerate(records):
        tests = [f"{_joined('@', key)}=={record[key]!r}" for key in selecting]
        names = [str(record[key]) for key in selecting]
        others = {key: value for key, value in record.items() if key not in selecting}
        yield from _within(others, place.in_row(index, "?" + " && ".join(tests), names))


def _selecting_fields(records: list[dict[str, Any]]) -> tuple[str, ...]:
    """The fewest that tell all records apart, names before numbers."""
    keys = [key for key in records[0] if _may_select(key)]
    names = []
    numbers = []
    for key in keys:
        values = [record.get(key) for record in records]
        is_setting = key == keys[0] or _SWEPT_SETTING.search(key)
        if all(map(_is_name, values)):
            names.append(key)
        elif is_setting and None not in map(finite, values):
            numbers.append(key)
    usable = [*names, *numbers][:_MOST_FIELDS_TRIED]
    for size in range(1, _MOST_SELECTING_FIELDS + 1):
        for fields in combinations(usable, size):
            distinct = {tuple(map(record.get, fields)) for record in records}
            if len(distinct) == len(records):
                return fields
    return ()


def _may_select(key: str) -> bool:
    is_writable = _SIMPLE_KEY.fullmatch(key) and not _UNSAFE_IN_A_MARKER.search(key)
    return bool(is_writable) and not _CHANGES_WITH_EACH_RUN.search(key)


def _is_name(value: object) -> bool:
    return isinstance(value, str) and bool(_SIMPLE_NAME.fullmatch(value)) and not _UNSAFE_IN_A_MARKER.search(value)


def _joined(path: str, *keys: str) -> str:
    steps = jsonpath_of(keys)
    needs_dot = path and not steps.startswith("[")
    return f"{path}.{steps}" if needs_dot else path + steps
