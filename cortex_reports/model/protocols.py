"""What is registered before a run: release gates, and tolerances for timings."""

from collections.abc import Mapping
from typing import NamedTuple

ZERO_LEAKAGE = "zero-isolation-leakage"
EXACT_FILTER = "exact-filter-correctness"


class Gate(NamedTuple):
    id: str
    metric: str
    unit: str
    higher_is_better: bool
    query_class: str
    sample_size: int
    blocking: str
    threshold: float | None


class GateProtocol(NamedTuple):
    version: str
    corpus: str
    hardware: str
    baseline_report_ids: tuple[str, ...]
    gates: tuple[Gate, ...]
    is_approved: bool
    has_revision: bool
    """Whether it gives the rationale, approval and promises that a change after results needs."""
    terms: str
    """All that the file says, however it is laid out."""
    path: str = ""


class Tolerances(NamedTuple):
    max_ranges: Mapping[str, float]
    terms: str
    path: str = ""
