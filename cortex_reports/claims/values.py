"""What an expression is worth, and where that came from."""

from fractions import Fraction
from typing import Literal, NamedTuple

from cortex_reports.evidence.comparison import Comparison
from cortex_reports.model.metric import Metric, metric_named
from cortex_reports.model.run import Measurement, Run

Kind = Literal["level", "count", "delta", "rel", "drop", "ratio"]
UNNAMED = metric_named("")


class Citation(NamedTuple):
    run: Run
    measurement: Measurement | None = None
    """None for a raw value, or for the run as a whole."""

    @property
    def system(self) -> str | None:
        """The system that the cited value belongs to."""
        return self.run.system_of(self.measurement)


class Value(NamedTuple):
    number: Fraction
    kind: Kind = "level"
    unit: str | None = None
    """None for a raw value whose unit is not known."""
    citations: tuple[Citation, ...] = ()
    measurement: Measurement | None = None
    """What gives it counts and an interval: its own measurement, or one made up for a share or a mean."""
    contrast: "Contrast | None" = None
    metric: Metric = UNNAMED
    """For a raw value, what its key says."""

    @property
    def higher_is_better(self) -> bool | None:
        source = self.contrast.after if self.contrast else self
        if source.measurement and source.measurement.higher_is_better is not None:
            return source.measurement.higher_is_better
        return metric_named(source.metric.name, source.unit).higher_is_better

    def as_measurement(self) -> Measurement:
        measurement = self.measurement or Measurement("", "", None)
        return measurement._replace(value=float(self.number), unit=self.unit)


class Contrast(NamedTuple):
    """Two values that a doc sets against each other."""

    before: Value
    after: Value
    comparison: Comparison | None
    """None if one side is a plain number."""
