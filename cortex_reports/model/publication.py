"""What is known about figures that were published elsewhere."""

from typing import Literal, NamedTuple, TypeAlias

Stake: TypeAlias = Literal["vendor", "rival", "none"]
GainKind: TypeAlias = Literal["relative", "absolute", "reduction"]
Bound: TypeAlias = Literal["about", "over"]


class Figure(NamedTuple):
    """A measurement's baseline, and the gain over it that the source states."""

    metric: str
    slice: str
    baseline: str | None = None
    baseline_value: float | None = None
    gain: float | None = None
    """In percent when relative or a reduction, else in the measurement's unit."""
    gain_kind: GainKind | None = None
    gain_bound: Bound | None = None
    pending: bool = False


class UnmeasuredClaim(NamedTuple):
    """Something that the source says of a system, with no measurement behind it."""

    topic: str
    system: str
    text: str


class Publication(NamedTuple):
    source: str
    url: str | None
    run: str | None
    benchmark_author: str | None
    qualifier: str
    figures: tuple[Figure, ...]
    statements: tuple[UnmeasuredClaim, ...]
