"""Gate protocols, independent runs and reproducibility protocols. None has a `schema_version`."""

from typing import Annotated, Literal

from pydantic import Field

from cortex_reports.formats.base import (
    AlwaysFalse,
    AlwaysTrue,
    Amount,
    ClosedModel,
    Count,
    FileModel,
    Hardware,
    MetricDefinition,
    Model,
    Number,
    Positive,
    Sha256,
    Text,
    Timestamp,
)
from cortex_reports.formats.evidence_report import EvidenceReport


class GateBaseline(Model):
    """A draft needs only the corpus and the hardware. An approved protocol needs every field."""

    corpus_version: Text
    hardware: Hardware
    baseline_report_ids: Annotated[list[Text], Field(min_length=2, max_length=2)] | None = None
    baseline_report_sha256: Annotated[list[Sha256], Field(min_length=2, max_length=2)] | None = None
    repro_sha256: Sha256 | None = None
    evidence_completed_at: Timestamp | None = None
    representative: bool | None = None
    variance_analyzed: bool | None = None
    corpus_approved_by: Text | None = None
    hardware_approved_by: Text | None = None


class Approval(Model):
    reviewers: Annotated[list[Text], Field(min_length=1)]
    rationale: Text
    approved_at: Timestamp


class Revision(Model):
    rationale: Text
    approved_by: Text
    fresh_held_out_evaluation: AlwaysTrue
    reuses_decision_evidence: AlwaysFalse


class GateEntry(Model):
    id: Text
    metric: MetricDefinition
    query_class: Text
    sample_size: Positive
    blocking: Literal["profile", "advisory"]
    critical_class: bool = False
    threshold: Number | None = None
    rule: Annotated[str | None, Field(description="Reserved for the universal gates, and refused here.")] = None


class GateProtocolFile(FileModel):
    schema_name = "gate-protocol"

    version: Text
    registered_before_candidate_results: AlwaysTrue
    baseline: GateBaseline
    approval: Annotated[
        Approval | None, Field(description="Without it the protocol is a draft, and passes nothing.")
    ] = None
    revision: Revision | None = None
    gates: Annotated[list[GateEntry], Field(min_length=1)]


class Outlier(ClosedModel):
    run_id: Text | None = None
    metric_key: Text
    reason: Text


class IndependentRun(ClosedModel, FileModel):
    schema_name = "independent-run"

    run_id: Text
    seed: Text
    binary_sha256: Text
    report: EvidenceReport
    heap_alloc_bytes: Count
    total_alloc_bytes: Count
    allocations_available: bool
    outliers: list[Outlier] | None = None


class Tolerance(ClosedModel):
    metric_key: Text
    max_range: Amount
    approved_by: Text


class ReproProtocol(ClosedModel, FileModel):
    schema_name = "repro-protocol"

    version: Text
    dispersion_method: Literal["sample_standard_deviation"]
    approved_by: Text
    tolerances: list[Tolerance] | None = None
