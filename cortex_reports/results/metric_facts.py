"""What readers take from a metric's name, where a file does not state it."""

from dataclasses import replace

from cortex_reports.model.metric import Metric
from cortex_reports.model.run import Measurement, Run

_SHARES = ("accuracy", "f1", "mrr", "ndcg", "precision", "recall")


def is_share(metric: Metric) -> bool:
    """Whether it runs from nothing to full marks."""
    return metric.family in _SHARES


def settled(run: Run) -> Run:
    """Gives each measurement the unit and the direction that its metric implies, where it has none."""
    measurements = tuple(map(_settled, run.measurements))
    if measurements == run.measurements:
        return run
    return replace(run, measurements=measurements)


def _settled(measurement: Measurement) -> Measurement:
    if measurement.unit is not None and measurement.higher_is_better is not None:
        return measurement
    metric = measurement.measures
    implied = list(measurement.implied)
    if measurement.unit != metric.unit:
        implied.append("unit")
    if measurement.higher_is_better != metric.higher_is_better:
        implied.append("higher_is_better")
    return measurement._replace(
        unit=metric.unit,
        higher_is_better=metric.higher_is_better,
        implied=tuple(implied),
    )
