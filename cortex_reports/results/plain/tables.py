"""Decides what the records of an array are: per-item records, rows of results, or repeats."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from cortex_reports.model.decimals import number_in_text
from cortex_reports.results.plain import axes, vocabulary
from cortex_reports.results.plain.axes import Axis, Step
from cortex_reports.results.plain.columns import Column, Record, columns_of, holds_verdict, label_candidates, sample_of
from cortex_reports.results.plain.keys import Keys
from cortex_reports.results.plain.vocabulary import KeyKind

MOST_GROUPS = 40
_MOST_GROUP_FIELDS = 3
_SURELY_SYSTEMS = 4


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
        return ids if len(ids) == len(rows) else None


def layout_of(records: Sequence[Record], heading: str, keys: Keys) -> TableLayout:
    """`heading` is the key above the array."""
    columns = columns_of(records, keys)
    candidates = label_candidates(columns, heading, keys)
    item_id = _item_id(columns, keys)
    if _holds_items(records, heading, item_id, candidates, keys):
        return _layout_of_items(item_id, candidates, keys)
    return _layout_of_rows(len(records), columns, candidates, keys)


def _item_id(columns: Sequence[Column], keys: Keys) -> Column | None:
    configured = [column for column in columns if column.key in keys.roles.id]
    ids = [column for column in columns if vocabulary.is_item_id(column.key)]
    texts = [column for column in columns if vocabulary.is_item_text(column.key) and not column.is_numeric]
    found = [column for column in configured or (*ids, *texts) if not keys.names_an_axis(column.key)]
    return max(found, key=lambda column: len(column.members), default=None)


def _holds_items(
    records: Sequence[Record], heading: str, item_id: Column | None, candidates: Mapping[Column, Axis], keys: Keys
) -> bool:
    if item_id and item_id.key in keys.roles.id:
        return True
    if len(records) > 1 and any(_names_each_result(column, axis, keys) for column, axis in candidates.items()):
        return False
    is_short = len(records) <= MOST_GROUPS
    are_named = is_short and any(vocabulary.is_name_field(column.key) and column.is_unique for column in candidates)
    has_verdict = any(map(holds_verdict, sample_of(records)))
    if item_id is None:
        return has_verdict and not are_named
    if has_verdict:
        return True
    if _is_summary(records[0], keys):
        return False
    if item_id.key.lower() in ("id", "slug"):
        are_anonymous = vocabulary.are_serial(item_id.members) or not is_short
        return are_anonymous and not are_named and not vocabulary.system_weight(heading)
    # A short query or input, such as `small.json`, names a benchmark.
    return vocabulary.is_item_id(item_id.key) or any(" " in text for text in item_id.members)


def _names_each_result(column: Column, axis: Axis, keys: Keys) -> bool:
    return column.is_unique and (axis.system_weight > axes.NOTHING_AGAINST or keys.names_an_axis(column.key))


def _is_summary(record: Record, keys: Keys) -> bool:
    return any(keys.kind_of(key) is KeyKind.TOTAL or vocabulary.is_statistic(key) for key in record)


def _distinct(*columns: Column) -> int:
    """How many combinations of values the records have in these columns."""
    return len(set(zip(*(column.cells for column in columns), strict=True))) or 1


def _layout_of_items(item_id: Column | None, candidates: Mapping[Column, Axis], keys: Keys) -> TableLayout:
    layout = TableLayout(holds_items=True, id=item_id)
    for column, axis in candidates.items():
        if column is item_id or len(axis.members) < 2:
            continue
        is_free_text = len(axis.members) > MOST_GROUPS and axis.system_weight <= axes.NOTHING_AGAINST
        if is_free_text or _distinct(*layout.labels, column) == _distinct(*layout.labels):
            continue
        if _separates_runs(column, axis, layout, keys):
            layout.labels[column] = axis
        elif _groups_items(column, layout, keys):
            layout.groups[column] = Axis(axis.name, axis.members)
    return layout


def _separates_runs(column: Column, axis: Axis, layout: TableLayout, keys: Keys) -> bool:
    """Whether the same items were run once for each of the column's values."""
    if axis.system_weight >= _SURELY_SYSTEMS or _is_metric_field(column, keys):
        return True
    is_named_for_systems = axis.system_weight > axes.NOTHING_AGAINST
    if layout.id is None:
        return is_named_for_systems
    is_setting = keys.kind_of(column.key) is KeyKind.SETTING
    if vocabulary.lists_slices(column.key) and not is_setting:
        return False
    growth = _distinct(*layout.labels, layout.id, column) / _distinct(*layout.labels, layout.id)
    if is_setting or is_named_for_systems:
        return growth >= 1.2
    # An answer also differs between repeats of an item, but not every item has every answer.
    return growth >= 0.9 * len(axis.members)


def _is_metric_field(column: Column, keys: Keys) -> bool:
    return not column.is_numeric and (vocabulary.is_metric_field(column.key) or column.key in keys.roles.metric)


def _groups_items(column: Column, layout: TableLayout, keys: Keys) -> bool:
    if keys.roles.slice:
        return column.key in keys.roles.slice
    if not vocabulary.lists_slices(column.key) or column.is_unique:
        return False
    if column.is_numeric and keys.kind_of(column.key) in (KeyKind.COUNT, KeyKind.TOTAL):
        return False
    size = len(column.members)
    is_another_spelling = any(_distinct(other, column) == size == len(other.members) for other in layout.groups)
    return len(layout.groups) < _MOST_GROUP_FIELDS and not is_another_spelling


def _layout_of_rows(size: int, columns: Sequence[Column], candidates: Mapping[Column, Axis], keys: Keys) -> TableLayout:
    """Takes labels, the likeliest first, for as long as they tell more rows apart."""
    layout = TableLayout()
    for column, axis in candidates.items():
        labels = list(layout.labels)
        if keys.names_an_axis(column.key) or _is_metric_field(column, keys):
            layout.labels[column] = axis
            continue
        if _distinct(*labels, column) == _distinct(*labels):
            continue
        if column.is_numeric and not _is_swept(column, labels, column is columns[0], keys):
            continue
        if not labels or 2 * _rows_split(labels, column) > size:
            layout.labels[column] = axis
        else:
            layout.qualifiers.append(column)
    if not any(vocabulary.is_repeat_field(column.key) and column.is_numeric for column in columns):
        _tell_occasions_apart(layout, size, columns)
    return layout


def _tell_occasions_apart(layout: TableLayout, size: int, columns: Sequence[Column]) -> None:
    """A history has a row for each commit or date, and a leaderboard may list a system twice. Neither is a repeat."""
    occasions = [column for column in columns if vocabulary.names_an_occasion(column.key)]
    if layout.labels:
        if 2 * _distinct(*layout.labels, *layout.qualifiers) > size:
            layout.qualifiers += occasions
        return
    for column in occasions:
        if column.is_unique and size > 1:
            layout.labels[column] = Axis(column.key, tuple(column.members))
            return


def _is_swept(column: Column, labels: Sequence[Column], is_first: bool, keys: Keys) -> bool:
    """Whether a column of numbers was set, and not measured."""
    kind = keys.kind_of(column.key)
    if kind in (KeyKind.SETTING, KeyKind.ENVIRONMENT):
        return True
    is_announced = is_first and vocabulary.lists_slices(column.key)
    if kind is KeyKind.UNKNOWN and not is_announced and not _are_round(column.members):
        return False
    if not labels:
        return is_first or vocabulary.lists_slices(column.key)
    is_crossed = _distinct(*labels, column) >= 0.7 * len(column.members) * _distinct(*labels)
    return is_crossed and not column.is_unique


def _are_round(members: Sequence[str]) -> bool:
    """As the values are that a person chooses: small, tens or powers of two."""
    for member in members:
        if member in ("true", "false"):
            continue
        number = number_in_text(member)
        if number is None or not number.is_integer():
            return False
        if number > 20 and number % 5 and int(number).bit_count() > 1:
            return False
    return True


def _rows_split(labels: Sequence[Column], column: Column) -> int:
    """How many records share their labels with one that differs in `column`."""
    names = list(zip(*(label.cells for label in labels), strict=True))
    variants = Counter(name for name, _ in set(zip(names, column.cells, strict=True)))
    return sum(variants[name] > 1 for name in names)
