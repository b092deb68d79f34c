"""What an expression is worth, and where that came from."""

from fractions import Fraction
from typing import Literal, NamedTuple

from cortex_reports.evidence.comparison import Comparison
from cortex_reports.model.run import Measurement, Run

Kind = Literal["level", "count", "delta", "rel", "drop", "ratio"]


class Citation(NamedTuple):
    run: Run
    measurement: Measurement | None = None
    """None for a raw value, or for the run as a whole."""


class Value(NamedTuple):
    number: Fraction
    kind: Kind = "level"
    unit: str | None = None
    """None for a raw value whose unit is not known."""
    citations: tuple[Citation, ...] = ()
    measurement: Measurement | None = None
    """What gives it counts and an interval: its own measurement, or one made up for a share or a mean."""
    contrast: "Contrast | None" = None
    metric: str = ""
    """For a raw value, its key."""

    @property
    def higher_is_better(self) -> bool | None:
        source = self.contrast.after if self.contrast else self
        return source.measurement.higher_is_better if source.measurement else None

    def as_measurement(self) -> Measurement:
        measurement = self.measurement or Measurement("", "", None)
        return measurement._replace(value=float(self.number), unit=self.unit)


class Contrast(NamedTuple):
    """Two values that a doc sets against each other."""

    before: Value
    after: Value
    comparison: Comparison | None
    """None if one side is a plain number."""
