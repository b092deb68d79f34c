"""The geometry of charts. Each is a list of labelled rows on one axis, so that it stays legible on a phone."""

from collections.abc import Sequence
from typing import NamedTuple

from cortex_reports.blocks.figures import Figures
from cortex_reports.blocks.overview import main_measurement
from cortex_reports.blocks.views import full_label, row_label, verdict
from cortex_reports.evidence.change import Change, interval_of
from cortex_reports.evidence.comparison import Comparison, compare_measurements
from cortex_reports.model import units
from cortex_reports.model.run import Measurement, Run
from cortex_reports.model.text import Phrase
from cortex_reports.stats.intervals import Interval

_MOST_ROWS = 16
_MARGIN = 2


class Row(NamedTuple):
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
    rows: list[Row]
    low: float
    high: float
    ends: tuple[str, str]

    def x(self, value: float) -> str:
        share = (value - self.low) / ((self.high - self.low) or 1)
        return f"{_MARGIN + share * (100 - 2 * _MARGIN):.2f}%"


def _extent(rows: Sequence[Row]) -> list[float]:
    return [value for row in rows for value in (row.value, *(row.interval or ()))]


class Charts:
    def __init__(self, fmt: Figures) -> None:
        self._fmt = fmt

    def deltas(self, comparisons: Sequence[Comparison]) -> Chart | None:
        """Better is always to the right, whichever way a metric runs."""
        changes = [(c, row) for c in comparisons for row in c.rows if row.delta is not None]
        if len(changes) > _MOST_ROWS:
            main = main_measurement(changes[0][0].after).metric
            changes = [pair for pair in changes if pair[1].after.metric == main][:_MOST_ROWS]
        changes = [pair for pair in changes if pair[1].improved is not None] or changes
        is_absolute = {row.before.unit for _, row in changes} in ({units.FRACTION}, {units.PERCENT})
        among = [row.after for _, row in changes]
        rows = [
            self._delta(c.after.name if len(comparisons) > 1 else row_label(row.after, among), row, is_absolute)
            for c, row in changes
            if is_absolute or row.relative is not None
        ]
        if not rows:
            return None
        reach = max(map(abs, _extent(rows))) or 1
        ends = ("← lower", "higher →") if changes[0][1].improved is None else ("← worse", "better →")
        title = Phrase("Change from {before}, with 95% intervals", before=comparisons[0].before.name)
        return Chart("deltas", title, rows, -reach, reach, (Phrase(ends[0]), Phrase(ends[1])))

    def _delta(self, label: str, change: Change, is_absolute: bool) -> Row:
        scale = 1 if is_absolute else 1 / abs(change.before.value or 1)
        if change.after.higher_is_better is False:
            scale, label = -scale, Phrase("{label} (lower is better)", label=label)
        low, high = sorted(end * scale for end in change.estimate.interval or (0, 0))
        amount = self._fmt.delta(change) if is_absolute else self._fmt.percent(change.relative)
        reading = verdict(change)
        style = reading if reading in ("better", "worse") else "plain" if change.estimate.significant else "unclear"
        interval = (low, high) if change.estimate.interval else None
        return Row(label, [amount, Phrase(reading)], (change.delta or 0) * scale, interval, style)

    def slices(self, run: Run) -> Chart | None:
        main = main_measurement(run) if run.measurements else None
        shown = [
            m
            for m in run.measurements
            if main and (m.metric, m.unit) == (main.metric, main.unit) and m.value is not None
        ]
        if len(shown) < 2 or run.incomplete:
            return None
        rows = [self._level(row_label(m, shown), m) for m in shown[:_MOST_ROWS]]
        title = Phrase("{metric} by slice", metric=shown[0].metric)
        if len(shown) > _MOST_ROWS:
            title = Phrase("{title}, the first {count}", title=title, count=_MOST_ROWS)
        return self._levels("slices", title, rows, shown[0])

    def history(self, runs: Sequence[Run]) -> Chart | None:
        main = main_measurement(runs[-1])
        found = ((run, run.find(main.metric, main.slice)) for run in runs[-_MOST_ROWS:])
        points = [(run, m) for run, m in found if m and m.value is not None and m.unit == main.unit]
        if len(points) < 2:
            return None
        rows = []
        for earlier, (run, measurement) in zip([None, *points], points, strict=False):
            obstacles = compare_measurements(*earlier, run, measurement).obstacles if earlier else []
            note = (
                Phrase("Protocol changed: {fields}", fields=[Phrase(o.field) for o in obstacles]) if obstacles else ""
            )
            rows.append(self._level(run.name, measurement)._replace(joined=bool(earlier) and not obstacles, note=note))
        return self._levels("history", Phrase("{metric} over time, oldest first", metric=full_label(main)), rows, main)

    def _level(self, label: str, measurement: Measurement) -> Row:
        return Row(label, [self._fmt.value(measurement)], measurement.value or 0, interval_of(measurement))

    def _levels(self, kind: str, title: Phrase, rows: list[Row], like: Measurement) -> Chart:
        whole = {units.FRACTION: 1, units.PERCENT: 100}.get(like.unit or "", 0)
        top = max(_extent(rows))
        low, high = min(0, *_extent(rows)), max(top, whole if top > whole / 10 else 0)
        if like.higher_is_better is False:
            title = Phrase("{label} (lower is better)", label=title)
        return Chart(kind, title, rows, low, high, (self._fmt.value(like, low), self._fmt.value(like, high)))
