"""The change in one measurement between two runs, with its interval."""

import math
from typing import NamedTuple

from cortex_reports.model.decimals import exact
from cortex_reports.model.run import Measurement
from cortex_reports.model.units import FRACTION, PERCENT, factor
from cortex_reports.stats import intervals, timings

# With fewer differing items, even a clean sweep is likelier than 5% by chance.
_FEWEST_DIFFERENCES = 6


class Estimate(NamedTuple):
    interval: intervals.Interval | None = None
    p_value: float | None = None
    method: str | None = None

    @property
    def significant(self) -> bool | None:
        if self.interval is None:
            return None if self.p_value is None else False
        return self.excludes_zero and (self.p_value is None or self.p_value < intervals.ALPHA)

    @property
    def excludes_zero(self) -> bool:
        return self.interval is not None and (self.interval[0] > 0 or self.interval[1] < 0)


class Change(NamedTuple):
    before: Measurement
    after: Measurement
    delta: float | None
    """In the unit of `before`. None if either side is unmeasured."""
    relative: float | None
    estimate: Estimate

    @property
    def improved(self) -> bool | None:
        """Whether it moved the better way; None where that way is not known."""
        if self.delta is None or self.after.higher_is_better is None:
            return None
        return self.delta > 0 if self.after.higher_is_better else self.delta < 0


def change_between(before: Measurement, after: Measurement) -> Change:
    if before.value is None or after.value is None:
        return Change(before, after, None, None, Estimate())
    scale = factor(after.unit or "", before.unit or "") or 1
    delta = exact(after.value) * scale - exact(before.value)
    relative = float(delta / exact(before.value)) if abs(before.value) > 1e-150 else None
    return Change(before, after, float(delta), relative, _estimate(before, after, float(delta), float(scale)))


def _scaled(interval: intervals.Interval, unit: str | None) -> intervals.Interval:
    scale = float(factor(FRACTION, PERCENT) or 1) if unit == PERCENT else 1.0
    return interval[0] * scale, interval[1] * scale


def _estimate(before: Measurement, after: Measurement, delta: float, scale: float) -> Estimate:
    if before.items and after.items and before.items.keys() == after.items.keys():
        pairs = [(before.items[key], after.items[key] * scale) for key in sorted(before.items)]
        return _paired(pairs, before.correct is not None and after.correct is not None)
    if before.samples and after.samples:
        sides = (before.samples, [sample * scale for sample in after.samples])
        return Estimate(timings.shift_interval(*sides), timings.mann_whitney(*sides), "mann-whitney")
    if before.correct is not None and after.correct is not None and before.n and after.n:
        interval = intervals.newcombe(before.correct, before.n, after.correct, after.n)
        return Estimate(_scaled(interval, before.unit), None, "newcombe")
    if before.stderr is not None and after.stderr is not None:
        error = math.hypot(before.stderr, after.stderr * scale)
        if error:
            p_value = math.erfc(abs(delta) / error / math.sqrt(2))
            return Estimate((delta - intervals.Z * error, delta + intervals.Z * error), p_value, "normal")
    return Estimate()


def _paired(pairs: list[tuple[float, float]], right_or_wrong: bool) -> Estimate:
    gained = sum(after > before for before, after in pairs)
    lost = sum(after < before for before, after in pairs)
    if right_or_wrong:
        both = sum(bool(before and after) for before, after in pairs)
        return Estimate(
            intervals.newcombe_paired(both, gained, lost, len(pairs)), intervals.mcnemar(gained, lost), "mcnemar"
        )
    interval, p_value = intervals.bootstrap_mean([after - before for before, after in pairs])
    if gained + lost < _FEWEST_DIFFERENCES:
        p_value = max(p_value, intervals.mcnemar(gained, lost))
    return Estimate(interval, p_value, "paired-bootstrap")


def interval_of(measurement: Measurement) -> intervals.Interval | None:
    """The 95% interval of one measurement, where its file holds enough to give one."""
    if measurement.value is None:
        return None
    if measurement.correct is not None and measurement.n:
        return _scaled(intervals.wilson(measurement.correct, measurement.n), measurement.unit)
    if measurement.samples:
        return timings.median_interval(measurement.samples)
    if measurement.items and len(measurement.items) > 1:
        return intervals.bootstrap_mean([measurement.items[key] for key in sorted(measurement.items)])[0]
    if measurement.stderr:
        return (
            measurement.value - intervals.Z * measurement.stderr,
            measurement.value + intervals.Z * measurement.stderr,
        )
    return None
