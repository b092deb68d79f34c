"""The fields of an array's records that could tell them apart."""

import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

from cortex_reports.model.decimals import number_in_text
from cortex_reports.model.run import Pointer
from cortex_reports.results.field_names import any_failed
from cortex_reports.results.items import text_of, verdict_of
from cortex_reports.results.plain import axes, vocabulary
from cortex_reports.results.plain.amounts import stored_amount
from cortex_reports.results.plain.axes import Axis, axis_of
from cortex_reports.results.plain.keys import Keys
from cortex_reports.results.plain.word_lists import KeyKind

Record: TypeAlias = Mapping[str, Any]

MOST_FIELDS = 200
_SAMPLE_SIZE = 100
_LONGEST_LABEL = 120
_NOT_LABELS = frozenset(("unit", "units", "error", "notes", "note", "description", "reason", "url", "direction"))
_BARE_NAMES = frozenset(("name", "label", "id", "slug", "title", ""))
_KINDS_THAT_MAY_BE_SET = (KeyKind.SETTING, KeyKind.COUNT, KeyKind.TOTAL, KeyKind.ID, KeyKind.ENVIRONMENT)


@dataclass(frozen=True)
class Records:
    """An array's records, or those of several arrays together, and where each stands."""

    rows: Sequence[Record]
    pointers: Sequence[Pointer]

    @cached_property
    def has_failure(self) -> bool:
        return any_failed(self.rows)

    def part(self, indices: Sequence[int]) -> "Records":
        return Records([self.rows[index] for index in indices], [self.pointers[index] for index in indices])


@dataclass(frozen=True, eq=False)
class Column:
    key: str
    cells: list[str | None]
    is_numeric: bool = False

    @cached_property
    def members(self) -> list[str]:
        return [cell for cell in dict.fromkeys(self.cells) if cell is not None]

    @property
    def is_unique(self) -> bool:
        return len(self.members) == len(self.cells)

    def label_for(self, cell: str) -> str:
        """A number says little without its key: `threads_4`."""
        return f"{self.key}_{cell}" if self.is_numeric else cell


def sample_of(records: Sequence[Record]) -> Sequence[Record]:
    """Enough records, evenly spread, to learn which fields there are."""
    return records[:: len(records) // _SAMPLE_SIZE + 1]


def holds_verdict(record: Record) -> bool:
    """Whether the record, or an object in it such as its `score`, says that an item was right or wrong."""
    for key, value in record.items():
        if isinstance(value, dict):
            if any(map(holds_verdict, _graded_parts(key, value))):
                return True
        elif vocabulary.is_verdict(key) and (verdict_of(value) is not None or _is_graded_item(record, value)):
            return True
    return False


def _graded_parts(key: str, section: Record) -> list[Record]:
    if vocabulary.system_weight_of_heading(key):
        return [part for part in section.values() if isinstance(part, dict)]
    return [section] if vocabulary.is_value(key) or vocabulary.is_wrapper(key) else []


def _is_graded_item(record: Record, value: object) -> bool:
    """A `correct` of 1 may be a count, but not in a record that has no total."""
    return value in (0, 1) and not any(vocabulary.kind_of(key) is KeyKind.TOTAL for key in record)


def columns_of(records: Sequence[Record], keys: Keys) -> list[Column]:
    columns = []
    for path, example in list(_examples(records).items())[:MOST_FIELDS]:
        key = path[-1]
        if isinstance(example, dict | list) or not set(path).isdisjoint(keys.roles.ignore):
            continue
        is_numeric = _is_numeric(example) and keys.kind_of(key) is not KeyKind.TIMESTAMP
        is_own_number = is_numeric and len(path) == 1
        if is_own_number and not _may_have_been_set(key, example, keys):
            continue
        columns.append(Column(key, _cells(records, path), is_numeric))
    return columns


def _examples(records: Sequence[Record]) -> dict[tuple[str, ...], Any]:
    """A value of each field, by its path. The fields of a record's `params` or `metadata` count as its own."""
    examples: dict[tuple[str, ...], Any] = {}
    for record in sample_of(records):
        for key, value in record.items():
            if isinstance(value, dict) and _describes_record(key):
                examples.update({(key, inner): cell for inner, cell in value.items() if cell is not None})
            elif isinstance(value, float):
                # Text above it, such as `n/a`, does not make a column of results one of labels.
                examples[key,] = value
            elif value is not None:
                examples.setdefault((key,), value)
    return examples


def _describes_record(key: str) -> bool:
    if vocabulary.section_kind(key) is KeyKind.SETTING or vocabulary.is_description(key) or key == "name":
        return True
    return vocabulary.system_weight(key) > 0 and not vocabulary.system_weight_of_heading(key)


def _is_numeric(value: object) -> bool:
    if isinstance(value, str):
        return number_in_text(value) is not None
    return isinstance(value, int | float)


def _may_have_been_set(key: str, example: object, keys: Keys) -> bool:
    """Whether a column of numbers or booleans may be a setting that was varied."""
    kind = keys.kind_of(key)
    if keys.names_an_axis(key) or (vocabulary.lists_slices(key) and kind is not KeyKind.METRIC):
        return True
    if kind is KeyKind.UNKNOWN:
        return isinstance(example, int) and not vocabulary.is_verdict(key)
    return kind in _KINDS_THAT_MAY_BE_SET


def _cells(records: Sequence[Record], path: tuple[str, ...]) -> list[str | None]:
    values: list[Any] = [record.get(path[0]) for record in records]
    if len(path) > 1:
        values = [value.get(path[1]) if isinstance(value, dict) else None for value in values]
    # Plain text needs no normalising, and most long columns are plain text.
    if set(map(type, values)) == {str} and "".join(values).isascii():
        return [text.strip() or None for text in values]
    return list(map(_cell, values))


def _cell(value: object) -> str | None:
    if isinstance(value, str):
        return unicodedata.normalize("NFC", value.strip()) or None
    if isinstance(value, bool):
        return str(value).lower()
    return None if isinstance(value, dict | list) else text_of(value)


def label_candidates(columns: Sequence[Column], heading: str, keys: Keys) -> dict[Column, Axis]:
    """The likeliest labels come first: systems, metrics, slices, other text, settings, and then versions."""
    candidates = {}
    for column in columns:
        if keys.names_an_axis(column.key) or _may_be_label(column, keys):
            candidates[column] = _axis_of_column(column, heading, keys)

    def priority(column: Column) -> tuple[int, ...]:
        axis = candidates[column]
        kind = keys.kind_of(column.key)
        return (
            keys.names_an_axis(column.key),
            kind is not KeyKind.ENVIRONMENT,
            axis.system_weight if axis.system_weight > axes.NOTHING_AGAINST else 0,
            axis.lists_metrics,
            kind not in (KeyKind.TOTAL, KeyKind.COUNT) or not column.is_numeric,
            vocabulary.is_name_field(column.key) or vocabulary.lists_slices(column.key),
            not column.is_numeric,
            kind is KeyKind.SETTING,
        )

    return {column: candidates[column] for column in sorted(candidates, key=priority, reverse=True)}


def _may_be_label(column: Column, keys: Keys) -> bool:
    key = column.key
    if not column.members or key.lower() in _NOT_LABELS or key in keys.roles.id:
        return False
    if vocabulary.is_repeat_field(key) or vocabulary.is_verdict(key):
        return False
    first = column.members[0]
    if max(map(len, column.members)) > _LONGEST_LABEL or vocabulary.is_date(first):
        return False
    kind = keys.kind_of(key)
    is_announced = vocabulary.system_weight(key) > 0 or vocabulary.lists_slices(key)
    if kind is KeyKind.ID:
        return not column.is_numeric and (is_announced or key.lower() in _BARE_NAMES)
    # Numbers with their units, such as `12 ms`, are results.
    is_result = not column.is_numeric and stored_amount(first) is not None
    return kind is not KeyKind.TIMESTAMP and (is_announced or not is_result)


def _axis_of_column(column: Column, heading: str, keys: Keys) -> Axis:
    key = column.key
    members = tuple(column.members)
    if keys.names_an_axis(key):
        return Axis(key, members, axes.CONFIGURED if key in keys.roles.system else axes.NOT_SYSTEMS)
    if column.is_numeric or keys.kind_of(key) is KeyKind.ENVIRONMENT:
        return Axis(key, members)
    # A bare `name` is of whatever the array lists.
    name = heading if key.lower() in _BARE_NAMES else key
    lists_metrics = vocabulary.words_of(name)[:1] == ("metrics",) and not vocabulary.is_wrapper(name)
    if lists_metrics or vocabulary.is_metric_field(key) or key in keys.roles.metric:
        return Axis(key, members, lists_metrics=True)
    axis = axis_of(name, members, vocabulary.system_weight(name), keys)
    return Axis(key, members, axis.system_weight, axis.lists_metrics)
