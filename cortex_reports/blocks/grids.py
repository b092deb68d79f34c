"""Lays out measurements that vary in several ways as a person would: systems by metrics, a table for each slice."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from cortex_reports.blocks.views import slice_label
from cortex_reports.model.run import OVERALL, Measurement, Run
from cortex_reports.model.text import Phrase

_MOST_TABLES = 6
_MOST_COLUMNS = 8


class GridRow(NamedTuple):
    label: str
    cells: list[Measurement | None]
    """One for each column. None where the file has no such value."""
    n: int | None
    """The sample size, where all of the row that have one share it."""
    inferred: bool
    """Whether any of its counts were worked out from rounded scores."""


class Grid(NamedTuple):
    title: str
    """What all its cells have in common. Empty where that goes without saying."""
    corner: str
    """The header over the labels of the rows."""
    columns: list[str]
    rows: list[GridRow]


class _Axis(NamedTuple):
    name: Phrase
    label_of: Callable[[Measurement], str]

    def labels(self, measurements: Sequence[Measurement]) -> list[str]:
        labels = (self.label_of(measurement) for measurement in measurements)
        return list(dict.fromkeys(labels))

    def split(self, measurements: Sequence[Measurement]) -> dict[str, list[Measurement]]:
        parts: dict[str, list[Measurement]] = {}
        for measurement in measurements:
            parts.setdefault(self.label_of(measurement), []).append(measurement)
        return parts


def _system_label(measurement: Measurement) -> str:
    return measurement.system or Phrase("All systems")


_SYSTEM = _Axis(Phrase("System"), _system_label)
_SLICE = _Axis(Phrase("Slice"), slice_label)
_METRIC = _Axis(Phrase("Measurement"), lambda measurement: measurement.metric)


def grids(run: Run) -> list[Grid]:
    """Empty where a list serves better. A tool's report of one system is a list, which has room for intervals."""
    measurements = sorted(run.measurements, key=lambda measurement: measurement.slice != OVERALL)
    slice_count = len(_SLICE.labels(measurements))
    metric_count = len(_METRIC.labels(measurements))
    if not run.systems:
        varies_in_two_ways = slice_count > 1 and metric_count > 1
        if run.is_plain and varies_in_two_ways:
            return _slices_by_metrics(run.name, measurements)
        return []

    has_many_slices = slice_count > max(metric_count, _MOST_TABLES)
    if has_many_slices or (metric_count == 1 and slice_count > 1):
        return _table_for_each(_METRIC, measurements, across=_SLICE)
    return _table_for_each(_SLICE, measurements, across=_METRIC)


def _table_for_each(axis: _Axis, measurements: Sequence[Measurement], across: _Axis) -> list[Grid]:
    parts = axis.split(measurements)
    tables = []
    for label, part in parts.items():
        goes_without_saying = len(parts) == 1 and label == OVERALL
        title = "" if goes_without_saying else label
        tables.append(_grid(title, part, down=_SYSTEM, across=across))
    return tables


def _slices_by_metrics(title: str, measurements: Sequence[Measurement]) -> list[Grid]:
    """Slices that have no metric in common stand in separate tables, so that none is mostly blank."""
    parts: list[list[Measurement]] = []
    for of_slice in _SLICE.split(measurements).values():
        metrics = set(_METRIC.labels(of_slice))
        for part in parts:
            part_metrics = set(_METRIC.labels(part))
            if 2 * len(metrics & part_metrics) >= len(metrics | part_metrics):
                part += of_slice
                break
        else:
            parts.append(of_slice)
    return [_grid(title, part, down=_SLICE, across=_METRIC) for part in parts]


def _grid(title: str, measurements: Sequence[Measurement], down: _Axis, across: _Axis) -> Grid:
    """Turned on its side if that keeps it narrow."""
    row_count = len(down.labels(measurements))
    column_count = len(across.labels(measurements))
    if column_count > max(row_count, _MOST_COLUMNS):
        down, across = across, down

    columns = across.labels(measurements)
    rows = []
    for label, of_row in down.split(measurements).items():
        by_column = {across.label_of(measurement): measurement for measurement in of_row}
        cells = [by_column.get(column) for column in columns]
        inferred = any(measurement.inferred for measurement in of_row)
        rows.append(GridRow(label, cells, _shared_size(of_row), inferred))
    return Grid(title, down.name, columns, rows)


def _shared_size(measurements: Sequence[Measurement]) -> int | None:
    sizes = {measurement.n for measurement in measurements if measurement.n}
    if len(sizes) == 1:
        return sizes.pop()
    return None
