"""Decides what the records of an array are: per-item records, rows of results, or repeats."""

from collections import Counter
from collections.abc import Mapping, Sequence

from cortex_reports.model.decimals import number_in_text
from cortex_reports.results.plain import axes, vocabulary
from cortex_reports.results.plain.axes import Axis
from cortex_reports.results.plain.columns import Column, Record, columns_of, holds_verdict, label_candidates, sample_of
from cortex_reports.results.plain.keys import Keys
from cortex_reports.results.plain.table_layout import TableLayout
from cortex_reports.results.plain.word_lists import KeyKind

MOST_GROUPS = 40
_MOST_GROUP_FIELDS = 3
_SURELY_SYSTEMS = 4


def layout_of(records: Sequence[Record], heading: str, keys: Keys) -> TableLayout:
    """`heading` is the key above the array."""
    columns = columns_of(records, keys)
    candidates = label_candidates(columns, heading, keys)
    item_id = _item_id(columns, keys)
    if _holds_items(records, heading, item_id, candidates, keys):
        return _layout_of_items(item_id, candidates, keys)
    return _layout_of_rows(len(records), columns, candidates, keys)


def _item_id(columns: Sequence[Column], keys: Keys) -> Column | None:
    found = [column for column in columns if column.key in keys.roles.id]
    if not found:
        ids = [column for column in columns if vocabulary.is_item_id(column.key)]
        texts = [column for column in columns if vocabulary.is_item_text(column.key) and not column.is_numeric]
        found = [column for column in ids + texts if not keys.names_an_axis(column.key)]
    return max(found, key=lambda column: len(column.members), default=None)


def _holds_items(
    records: Sequence[Record], heading: str, item_id: Column | None, candidates: Mapping[Column, Axis], keys: Keys
) -> bool:
    if item_id and item_id.key in keys.roles.id:
        return True
    unique = [column for column in candidates if column.is_unique]
    is_row_for_each_system = any(_names_results(column, candidates[column], keys) for column in unique)
    if is_row_for_each_system and len(records) > 1:
        return False
    is_short = len(records) <= MOST_GROUPS
    are_named = is_short and any(vocabulary.is_name_field(column.key) for column in unique)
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


def _names_results(column: Column, axis: Axis, keys: Keys) -> bool:
    return axis.system_weight > axes.NOTHING_AGAINST or keys.names_an_axis(column.key)


def _is_summary(record: Record, keys: Keys) -> bool:
    return any(keys.kind_of(key) is KeyKind.TOTAL or vocabulary.is_statistic(key) for key in record)


def _distinct(*columns: Column) -> int:
    """How many combinations of values the records have in these columns."""
    if len(columns) == 1:
        return len(set(columns[0].cells)) or 1
    return len(set(_combinations(columns))) or 1


def _combinations(columns: Sequence[Column]) -> list[tuple[str | None, ...]]:
    cells = [column.cells for column in columns]
    return list(zip(*cells, strict=True))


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
    known = (*layout.labels, layout.id)
    growth = _distinct(*known, column) / _distinct(*known)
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
        if not labels or vocabulary.lists_slices(column.key) or 2 * _rows_split(labels, column) >= size:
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
    full_grid = len(column.members) * _distinct(*labels)
    is_crossed = _distinct(*labels, column) >= 0.7 * full_grid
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
    names = _combinations(labels)
    pairs = set(zip(names, column.cells, strict=True))
    variants = Counter(name for name, _ in pairs)
    return sum(variants[name] > 1 for name in names)
