"""The geometry of charts. Each is a list of labelled rows on one axis, so that it stays legible on a phone."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from cortex_reports.blocks.figures import Figures
from cortex_reports.blocks.overview import across_systems, main_measurement
from cortex_reports.blocks.views import full_label, row_label, verdict
from cortex_reports.evidence.change import Change, interval_of
from cortex_reports.evidence.comparison import Comparison, compare_measurements
from cortex_reports.model import units
from cortex_reports.model.run import Measurement, Run
from cortex_reports.model.text import Phrase
from cortex_reports.stats.intervals import Interval

_MOST_ROWS = 16
_MARGIN_PERCENT = 2
_FULL_MARKS = {units.FRACTION: 1, units.PERCENT: 100}


class ChartRow(NamedTuple):
    label: str
    reading: list[str]
    value: float
    interval: Interval | None
    style: str = "plain"
    joined: bool = False
    """Whether a line leads to it from the row before."""
    note: str = ""


class Chart(NamedTuple):
    kind: str
    title: Phrase
    rows: list[ChartRow]
    low: float
    high: float
    ends: tuple[str, str]
    """The labels of the axis's left and right ends."""

    def x(self, value: float) -> str:
        """A value's place, as a percentage of the chart's width."""
        length = (self.high - self.low) or 1
        share = (value - self.low) / length
        usable_width = 100 - 2 * _MARGIN_PERCENT
        return f"{_MARGIN_PERCENT + share * usable_width:.2f}%"


class _RunChange(NamedTuple):
    run: Run
    change: Change


class _RunResult(NamedTuple):
    run: Run
    measurement: Measurement


class Charts:
    def __init__(self, fmt: Figures) -> None:
        self._fmt = fmt

    def deltas(self, comparisons: Sequence[Comparison]) -> Chart | None:
        """Better is always to the right, whichever way a metric runs."""
        drawn = _changes_to_draw(comparisons)
        among = [change.after for _, change in drawn]
        units_drawn = {change.before.unit for _, change in drawn}
        is_absolute = units_drawn in ({units.FRACTION}, {units.PERCENT})
        rows = []
        for run, change in drawn:
            if is_absolute or change.relative is not None:
                label = run.name if len(comparisons) > 1 else row_label(change.after, among)
                rows.append(self._delta_row(label, change, is_absolute))
        if not rows:
            return None

        reach = max(abs(value) for value in _extent(rows)) or 1
        ends = (Phrase("← worse"), Phrase("better →"))
        if drawn[0].change.improved is None:
            ends = (Phrase("← lower"), Phrase("higher →"))
        title = Phrase("Change from {before}, with 95% intervals", before=comparisons[0].before.name)
        return Chart("deltas", title, rows, -reach, reach, ends)

    def _delta_row(self, label: str, change: Change, is_absolute: bool) -> ChartRow:
        if is_absolute:
            scale = 1.0
            amount = self._fmt.delta(change)
        else:
            scale = 1 / abs(change.before.value or 1)
            amount = self._fmt.percent(change.relative)
        if change.after.higher_is_better is False:
            scale = -scale
            label = Phrase("{label} (lower is better)", label=label)

        interval = None
        if change.estimate.interval:
            low, high = sorted(end * scale for end in change.estimate.interval)
            interval = (low, high)
        value = (change.delta or 0) * scale
        reading = [amount, Phrase(verdict(change))]
        return ChartRow(label, reading, value, interval, _style(change))

    def slices(self, run: Run) -> Chart | None:
        """The main metric by slice, or by system where the run has several."""
        if run.incomplete or not run.measurements:
            return None
        main = main_measurement(run)
        if run.systems:
            shown = across_systems(run, main)
            labels = [str(measurement.system) for measurement in shown]
            title = Phrase("{metric} by system", metric=full_label(main))
        else:
            shown = [measurement for measurement in run.measurements if _is_on_scale_of(main, measurement)]
            labels = [row_label(measurement, shown) for measurement in shown[:_MOST_ROWS]]
            title = Phrase("{metric} by slice", metric=main.metric)
        if len(shown) < 2:
            return None

        if len(shown) > _MOST_ROWS:
            title = Phrase("{title}, the first {count}", title=title, count=_MOST_ROWS)
        rows = list(map(self._level_row, labels[:_MOST_ROWS], shown))
        return self._levels("slices", title, rows, shown[0])

    def history(self, runs: Sequence[Run]) -> Chart | None:
        main = main_measurement(runs[-1])
        results = []
        for run in runs[-_MOST_ROWS:]:
            measurement = run.find(main.metric, main.slice)
            if measurement and _is_on_scale_of(main, measurement):
                results.append(_RunResult(run, measurement))
        if len(results) < 2:
            return None

        first = results[0]
        rows = [self._level_row(first.run.name, first.measurement)]
        for earlier, later in pairwise(results):
            rows.append(self._step_row(earlier, later))
        title = Phrase("{metric} over time, oldest first", metric=full_label(main))
        return self._levels("history", title, rows, main)

    def _step_row(self, earlier: _RunResult, later: _RunResult) -> ChartRow:
        row = self._level_row(later.run.name, later.measurement)
        comparison = compare_measurements(earlier.run, earlier.measurement, later.run, later.measurement)
        if comparison.comparable:
            return row._replace(joined=True)
        fields = [Phrase(obstacle.field) for obstacle in comparison.obstacles]
        return row._replace(note=Phrase("Protocol changed: {fields}", fields=fields))

    def _level_row(self, label: str, measurement: Measurement) -> ChartRow:
        reading = [self._fmt.value(measurement)]
        return ChartRow(label, reading, measurement.value or 0, interval_of(measurement))

    def _levels(self, kind: str, title: Phrase, rows: list[ChartRow], like: Measurement) -> Chart:
        extent = _extent(rows)
        low = min(0, *extent)
        high = max(0, *extent)
        # The axis runs to full marks, unless that would squeeze every bar against its start.
        full_marks = _FULL_MARKS.get(like.unit or "", 0)
        if high > full_marks / 10:
            high = max(high, full_marks)
        if like.higher_is_better is False:
            title = Phrase("{label} (lower is better)", label=title)
        ends = (self._fmt.value(like, low), self._fmt.value(like, high))
        return Chart(kind, title, rows, low, high, ends)


def _changes_to_draw(comparisons: Sequence[Comparison]) -> list[_RunChange]:
    measured = []
    for comparison in comparisons:
        for change in comparison.rows:
            if change.delta is not None:
                measured.append(_RunChange(comparison.after, change))
    if len(measured) > _MOST_ROWS:
        main_metric = main_measurement(measured[0].run).metric
        of_main_metric = [each for each in measured if each.change.after.metric == main_metric]
        measured = of_main_metric[:_MOST_ROWS]
    # One axis cannot mean both "better" and "higher".
    with_direction = [each for each in measured if each.change.improved is not None]
    return with_direction or measured


def _is_on_scale_of(main: Measurement, measurement: Measurement) -> bool:
    if measurement.value is None:
        return False
    return measurement.metric == main.metric and measurement.unit == main.unit


def _style(change: Change) -> str:
    if not change.estimate.significant:
        return "unclear"
    if change.improved is None:
        return "plain"
    return verdict(change)


def _extent(rows: Sequence[ChartRow]) -> list[float]:
    values = []
    for row in rows:
        values.append(row.value)
        values.extend(row.interval or ())
    return values
