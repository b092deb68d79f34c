"""The adapter envelopes, which wrap results on LOCOMO, DMR and LongMemEval as external evidence."""

from typing import Literal

from cortex_reports.formats.base import FileModel, Model, Text
from cortex_reports.formats.evidence_report import EvidenceReport
from cortex_reports.formats.legacy import Detail


class LocomoDataset(Model):
    name: Text
    version: Text
    source_url: Text
    license: Text
    split_policy: Text


class LocomoQuery(Model):
    query_id: Text
    sample_id: Text
    question: str
    category: str | int
    external_evidence_locators: list[str] | None
    relevant_stable_ids: list[str] | None = None
    relevant_evidence_spans: list[object] | None = None


class LocomoEnvelope(FileModel):
    schema_name = "locomo-envelope"

    dataset: LocomoDataset
    evidence_origin: Text
    cortex_reproduction: bool
    release_comparable: bool
    blocking_limitations: list[Text]
    queries: list[LocomoQuery]
    report: EvidenceReport


class DmrDataset(Model):
    name: Text
    source: Text
    license: Text
    attribution: Text


class DmrEnvelope(FileModel):
    schema_name = "dmr-envelope"

    schema_version: Literal["1.0"]
    benchmark: Text
    dataset: DmrDataset
    query_id: Text
    query_class: Text
    query_source_field: Text
    evaluation_mode: Literal["combined-f1-rouge", "combined-f1-rouge-with-judge"]
    score_semantics: Text
    legacy_result: Detail
    report_kind: Literal["external-benchmark-adapter"]
    cortex_reproduction: bool
    retrieval_labels_complete: bool
    release_retrieval_evidence_eligible: bool
    limitations: list[Text]


class AbilityLabel(Model):
    Code: Text
    Name: Text


class SessionTime(Model):
    SessionID: int | str
    Timestamp: str


class LabelStatus(Model):
    Available: bool
    RelevantStableIDs: list[str] | None
    EvidenceSpans: list[object] | None
    ReleaseEvidenceEligible: bool


class MetricStatus(Model):
    AnswerTokenF1ComparableToLabelledRetrieval: bool
    JudgeComparableToLabelledRetrieval: bool


class LongMemEvalEnvelope(FileModel):
    schema_name = "longmemeval-envelope"

    DatasetSourceID: Text
    QuerySourceID: Text
    SourceURL: Text
    LicenseNotice: Text
    Ability: AbilityLabel
    TemporalMetadata: list[SessionTime] | None
    IsAbstention: bool
    EvidenceOrigin: Text
    CortexReproduction: bool
    RetrievalLabels: LabelStatus
    LegacyMetrics: MetricStatus
    Limitations: list[Text]
