"""Decides what the records of an array are, and which of their fields tell them apart."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeAlias

from cortex_reports.model.decimals import number_in_text
from cortex_reports.model.run import Pointer
from cortex_reports.results.items import text_of, verdict_of
from cortex_reports.results.plain import axes, vocabulary
from cortex_reports.results.plain.axes import Axis, Step, axis_of
from cortex_reports.results.plain.keys import Keys
from cortex_reports.results.plain.vocabulary import KeyKind
from cortex_reports.results.recount import distinct_ids

Record: TypeAlias = Mapping[str, Any]

SAMPLE_SIZE = 100
MOST_GROUPS = 40
_MOST_GROUP_FIELDS = 3
_MOST_FIELDS = 200
_LONGEST_LABEL = 120
_SURELY_SYSTEMS = 4
_NOT_LABELS = frozenset(("unit", "units", "error", "notes", "note", "description", "reason", "url", "direction"))


@dataclass(frozen=True)
class Records:
    """An array's records, or those of several arrays together, and where each stands."""

    rows: Sequence[Record]
    pointers: Sequence[Pointer]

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

    def label_for(self, cell: str) -> str:
        """A number says little without its key: `threads_4`."""
        return f"{self.key}_{cell}" if self.is_numeric else cell


@dataclass
class TableLayout:
    holds_items: bool = False
    """Whether each record is one question or test, and not a result of its own."""
    id: Column | None = None
    labels: dict[Column, Axis] = field(default_factory=dict)
    """Records that differ in one of these are never averaged together."""
    groups: dict[Column, Axis] = field(default_factory=dict)
    """Items are averaged overall, and again by each of these."""
    qualifiers: list[Column] = field(default_factory=list)
    """These tell apart the few records that have the same labels."""

    def partition(self, size: int) -> dict[tuple[Step, ...], list[int]]:
        """The indices of the records that have the same labels, by those labels."""
        parts: dict[tuple[str | None, ...], list[int]] = defaultdict(list)
        for row in range(size):
            parts[tuple(column.cells[row] for column in self.labels)].append(row)
        partition = {}
        for rows in parts.values():
            steps = self._steps_of(rows[0])
            for qualifier, alike in self._told_apart(rows).items():
                if qualifier and steps:
                    partition[Step(f"{steps[0].text} ({qualifier})", steps[0].axis), *steps[1:]] = alike
                else:
                    partition.setdefault(steps, []).extend(alike)
        return partition

    def _steps_of(self, row: int) -> tuple[Step, ...]:
        steps = []
        for column, axis in self.labels.items():
            if (cell := column.cells[row]) is not None:
                steps.append(Step(column.label_for(cell), axis))
        return tuple(steps)

    def _told_apart(self, rows: list[int]) -> dict[str, list[int]]:
        parts = {"": rows}
        for column in self.qualifiers:
            finer: dict[str, list[int]] = defaultdict(list)
            for name, alike in parts.items():
                differs = len({column.cells[row] for row in alike}) > 1
                for row in alike:
                    cell = column.cells[row]
                    addition = column.label_for(cell) if differs and cell else ""
                    finer[f"{name} {addition}".strip()].append(row)
            parts = finer
        return parts

    def groups_of(self, rows: Sequence[int]) -> Iterator[tuple[Step, list[int]]]:
        for column, axis in self.groups.items():
            groups: dict[str, list[int]] = defaultdict(list)
            for row in rows:
                if (name := column.cells[row]) is not None:
                    groups[name].append(row)
            for name in sorted(groups):
                yield Step(name, axis), groups[name]

    def without_labels(self, record: Record) -> dict[str, Any]:
        labels = {column.key for column in (*self.labels, *self.groups, *self.qualifiers, self.id) if column}
        return {key: value for key, value in record.items() if key not in labels}

    def ids_of(self, rows: Sequence[int]) -> list[str] | None:
        """None if any item lacks one, since pairing by position may pair unlike items."""
        if self.id is None:
            return None
        ids = [cell for row in rows if (cell := self.id.cells[row]) is not None]
        return distinct_ids(ids) if len(ids) == len(rows) else None


def sample_of(records: Sequence[Record]) -> Sequence[Record]:
    return records[:: len(records) // SAMPLE_SIZE + 1]


def layout_of(records: Sequence[Record], heading: str, keys: Keys) -> TableLayout:
    """`heading` is the key above the array."""
    columns = _columns(records, keys)
    candidates = _label_candidates(columns, heading, keys)
    item_id = _item_id(columns, keys)
    if _holds_items(records, heading, item_id, candidates, keys):
        return _layout_of_items(item_id, candidates, keys)
    return _layout_of_rows(len(records), columns, candidates, keys)


def _columns(records: Sequence[Record], keys: Keys) -> list[Column]:
    """The fields that could name a record. Those of its `params` or `metadata` are among them."""
    examples: dict[tuple[str, ...], Any] = {}
    for record in sample_of(records):
        for key, value in record.items():
            if isinstance(value, dict) and _describes_record(key):
                examples.update({(key, inner): cell for inner, cell in value.items() if cell is not None})
            elif value is not None:
                examples.setdefault((key,), value)
    columns = []
    for path, example in list(examples.items())[:_MOST_FIELDS]:
        key = str(path[-1])
        is_numeric = _is_numeric(example)
        if isinstance(example, dict | list) or key in keys.roles.ignore:
            continue
        if is_numeric and len(path) == 1 and not _may_label(key, example, keys):
            continue
        columns.append(Column(key, [_cell(record, path) for record in records], is_numeric))
    return columns


def _describes_record(key: str) -> bool:
    is_settings = vocabulary.section_kind(key) is KeyKind.SETTING
    return is_settings or vocabulary.is_description(key) or key == "name" or vocabulary.system_weight(key) > 0


def _is_numeric(value: object) -> bool:
    if isinstance(value, str):
        return number_in_text(value) is not None
    return isinstance(value, int | float)


def _may_label(key: str, example: object, keys: Keys) -> bool:
    """Whether a column of numbers or booleans may be a setting that was varied."""
    if key in (*keys.roles.system, *keys.roles.slice) or vocabulary.lists_slices(key):
        return keys.kind_of(key) is not KeyKind.METRIC or key not in keys.roles.metric
    if keys.kind_of(key) is KeyKind.UNKNOWN:
        return isinstance(example, int) and not vocabulary.is_verdict(key)
    return keys.kind_of(key) in (KeyKind.SETTING, KeyKind.COUNT, KeyKind.TOTAL, KeyKind.ID, KeyKind.ENVIRONMENT)


def _cell(record: Record, path: tuple[str, ...]) -> str | None:
    value = record.get(path[0])
    if len(path) > 1:
        value = value.get(path[1]) if isinstance(value, dict) else None
    if isinstance(value, bool):
        return str(value).lower()
    return None if isinstance(value, dict | list) else text_of(value)


def _label_candidates(columns: Sequence[Column], heading: str, keys: Keys) -> dict[Column, Axis]:
    """The likeliest labels come first: systems, metrics, slices, other text, and then settings."""
    candidates = {}
    for column in columns:
        if _is_configured(column, keys) or _may_be_label(column, keys):
            candidates[column] = _axis_of_column(column, heading, keys)

    def priority(column: Column) -> tuple[bool, int, bool, bool, bool, bool]:
        axis = candidates[column]
        return (
            _is_configured(column, keys),
            axis.system_weight if axis.system_weight > axes.NOTHING_AGAINST else 0,
            axis.lists_metrics,
            vocabulary.is_name_field(column.key) or vocabulary.lists_slices(column.key),
            not column.is_numeric,
            keys.kind_of(column.key) is KeyKind.SETTING,
        )

    return {column: candidates[column] for column in sorted(candidates, key=priority, reverse=True)}


def _is_configured(column: Column, keys: Keys) -> bool:
    return column.key in keys.roles.system or column.key in keys.roles.slice


def _may_be_label(column: Column, keys: Keys) -> bool:
    key = column.key
    members = column.members
    if not members or key.lower() in _NOT_LABELS or key in keys.roles.id or vocabulary.is_repeat_field(key):
        return False
    if max(map(len, members)) > _LONGEST_LABEL or vocabulary.is_verdict(key):
        return False
    if keys.kind_of(key) is KeyKind.ID:
        names_members = vocabulary.system_weight(key) or vocabulary.lists_slices(key)
        return not column.is_numeric and (bool(names_members) or key.lower() in ("id", "slug", ""))
    if keys.kind_of(key) is KeyKind.METRIC and not column.is_numeric:
        # Numbers with their units, such as `12 ms`.
        return not all(member[0].isdigit() for member in members) or vocabulary.lists_slices(key)
    return keys.kind_of(key) not in (KeyKind.TIMESTAMP, KeyKind.ENVIRONMENT)


def _axis_of_column(column: Column, heading: str, keys: Keys) -> Axis:
    key = column.key
    members = tuple(column.members)
    if _is_configured(column, keys):
        return Axis(key, members, axes.CONFIGURED if key in keys.roles.system else axes.NOT_SYSTEMS)
    if column.is_numeric:
        return Axis(key, members)
    if vocabulary.is_metric_field(key) or key in keys.roles.metric:
        return Axis(key, members, lists_metrics=True)
    # A `name` is of whatever the array lists.
    is_bare_name = key.lower() in ("name", "label", "id", "title")
    axis = axis_of(heading if is_bare_name else key, members, keys)
    return Axis(key, members, axis.system_weight, axis.lists_metrics)


def _item_id(columns: Sequence[Column], keys: Keys) -> Column | None:
    configured = [column for column in columns if column.key in keys.roles.id]
    ids = [column for column in columns if vocabulary.is_item_id(column.key)]
    texts = [column for column in columns if vocabulary.is_item_text(column.key) and not column.is_numeric]
    found = [column for column in configured or (*ids, *texts) if not _is_configured(column, keys)]
    return max(found, key=lambda column: len(column.members), default=None)


def _holds_items(
    records: Sequence[Record], heading: str, item_id: Column | None, candidates: Mapping[Column, Axis], keys: Keys
) -> bool:
    if keys.roles.id and item_id and item_id.key in keys.roles.id:
        return True
    for column, axis in candidates.items():
        is_named = axis.system_weight > axes.NOTHING_AGAINST or _is_configured(column, keys)
        if is_named and len(axis.members) == len(records) > 1:
            return False
    has_verdict = any(map(holds_verdict, sample_of(records)))
    if item_id is None:
        return has_verdict and not _names_each_record(candidates, len(records))
    if has_verdict:
        return True
    if any(keys.kind_of(key) is KeyKind.TOTAL or vocabulary.is_statistic(key) for key in map(str, records[0])):
        return False
    if item_id.key.lower() in ("id", "slug"):
        is_anonymous = are_serial(item_id.members) or len(records) > MOST_GROUPS
        return (
            is_anonymous and not _names_each_record(candidates, len(records)) and not vocabulary.system_weight(heading)
        )
    # A short query or input, such as `small.json`, names a benchmark.
    return vocabulary.is_item_id(item_id.key) or any(" " in text for text in item_id.members)


def _names_each_record(candidates: Mapping[Column, Axis], size: int) -> bool:
    """Whether the records have names, and measures that a mean over them would mix."""
    names = [column for column in candidates if vocabulary.is_name_field(column.key)]
    return size <= MOST_GROUPS and any(len(column.members) == size for column in names)


def holds_verdict(record: Record) -> bool:
    for key, value in record.items():
        if isinstance(value, bool | str) and vocabulary.is_verdict(str(key)) and verdict_of(value) is not None:
            return True
    return False


def are_serial(names: Sequence[str]) -> bool:
    """Whether names differ mostly in their digits, as `q1` and `q2` do."""
    stems = {re.sub(r"[\da-f]{6,}|\d+", "", name) for name in names}
    return 2 * len(stems) <= len(names)


def _distinct(columns: Sequence[Column]) -> int:
    return len(set(zip(*(column.cells for column in columns), strict=True))) or 1


def _layout_of_items(item_id: Column | None, candidates: Mapping[Column, Axis], keys: Keys) -> TableLayout:
    layout = TableLayout(holds_items=True, id=item_id)
    for column, axis in candidates.items():
        if column is item_id or len(axis.members) < 2:
            continue
        labels = list(layout.labels)
        if _distinct([*labels, column]) == _distinct(labels):
            continue
        if _separates_runs(column, axis, layout, keys):
            layout.labels[column] = axis
        elif _groups_items(column, layout, keys):
            layout.groups[column] = Axis(axis.name, axis.members)
    return layout


def _separates_runs(column: Column, axis: Axis, layout: TableLayout, keys: Keys) -> bool:
    """Whether the same items were run once for each of the column's values."""
    is_metric_field = axis.lists_metrics and vocabulary.is_metric_field(column.key)
    if axis.system_weight >= _SURELY_SYSTEMS or is_metric_field:
        return True
    is_setting = keys.kind_of(column.key) is KeyKind.SETTING
    if layout.id is None:
        return axis.system_weight > axes.NOTHING_AGAINST
    if len(axis.members) > MOST_GROUPS or (vocabulary.lists_slices(column.key) and not is_setting):
        return False
    known = [*layout.labels, layout.id]
    is_named = is_setting or axis.system_weight > axes.NOTHING_AGAINST
    # An answer also differs between repeats of an item, but every item does not have every answer.
    least_growth = 1.2 if is_named else 0.9 * len(axis.members)
    return _distinct([*known, column]) >= least_growth * _distinct(known)


def _groups_items(column: Column, layout: TableLayout, keys: Keys) -> bool:
    if keys.roles.slice:
        return column.key in keys.roles.slice
    size = len(column.members)
    if not vocabulary.lists_slices(column.key) or size > MOST_GROUPS or size == len(column.cells):
        return False
    if column.is_numeric and keys.kind_of(column.key) in (KeyKind.METRIC, KeyKind.COUNT, KeyKind.TOTAL):
        return False
    is_another_spelling = any(_distinct([other, column]) == size == len(other.members) for other in layout.groups)
    return len(layout.groups) < _MOST_GROUP_FIELDS and not is_another_spelling


def _layout_of_rows(size: int, columns: Sequence[Column], candidates: Mapping[Column, Axis], keys: Keys) -> TableLayout:
    layout = TableLayout()
    for column, axis in candidates.items():
        labels = list(layout.labels)
        is_needed = _is_configured(column, keys) or (axis.lists_metrics and vocabulary.is_metric_field(column.key))
        if is_needed:
            layout.labels[column] = axis
        elif _distinct([*labels, column]) == _distinct(labels) or (
            column.is_numeric and not _is_swept(column, labels, columns, keys)
        ):
            continue
        elif not labels or 2 * _rows_split(labels, column) > size:
            layout.labels[column] = axis
        else:
            layout.qualifiers.append(column)
    if layout.labels and 2 * _distinct([*layout.labels, *layout.qualifiers]) > size:
        layout.qualifiers += _versions(columns, keys)
    if any(vocabulary.is_repeat_field(column.key) and len(column.members) < size for column in columns):
        layout.qualifiers = [column for column in layout.qualifiers if column in candidates]
    return layout


def _versions(columns: Sequence[Column], keys: Keys) -> list[Column]:
    """A leaderboard may list one system twice, as it was at two times."""
    return [column for column in columns if vocabulary.words_of(column.key)[-1:] in (("version",), ("date",))]


def _is_swept(column: Column, labels: Sequence[Column], columns: Sequence[Column], keys: Keys) -> bool:
    """Whether a column of numbers was set, and not measured."""
    if keys.kind_of(column.key) is KeyKind.SETTING:
        return True
    size = len(column.members)
    if labels:
        is_crossed = _distinct([*labels, column]) >= 0.7 * size * _distinct(labels)
        return is_crossed and size < len(column.cells)
    is_first = column is columns[0]
    return (is_first and keys.kind_of(column.key) is not KeyKind.UNKNOWN) or (is_first and _is_sorted(column))


def _is_sorted(column: Column) -> bool:
    numbers = [number_in_text(member) or 0 for member in column.members]
    return numbers == sorted(numbers) and all(number < 100 or number % 2 == 0 for number in numbers)


def _rows_split(labels: Sequence[Column], column: Column) -> int:
    """How many records share their labels with one that differs in `column`."""
    names = list(zip(*(label.cells for label in labels), strict=True))
    variants = Counter(name for name, _ in set(zip(names, column.cells, strict=True)))
    return sum(variants[name] > 1 for name in names)
