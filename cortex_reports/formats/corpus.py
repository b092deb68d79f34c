"""cortex.retrieval-corpus/v1: records, and queries labelled by stable ID."""

from typing import Annotated, Literal

from pydantic import ConfigDict, Field

from cortex_reports.formats.base import (
    Build,
    Count,
    FileModel,
    Hardware,
    Model,
    Positive,
    Text,
    Timestamp,
)

Executed = Literal["executed_current_path"]
NotExecuted = Literal["not_executed_capability"]


class Origin(Model):
    origin: Text
    license: Text
    privacy_review: Text


class Record(Model):
    id: Text
    project: Text
    type: Text
    kind: Text
    scope: Text
    privacy: Text
    topic_key: Text
    content: Text
    lifecycle: Text
    recorded_at: Timestamp
    valid_from: Timestamp
    valid_until: Timestamp | None = None
    principal_id: str | None = None
    source_episode_id: str | None = None
    derivation_id: str | None = None
    derivation_version: str | None = None


class Authority(Model):
    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, NotExecuted]

    project: Executed
    type: Executed
    scope: Executed
    temporal: Executed
    privacy: NotExecuted
    lifecycle: NotExecuted
    provenance: NotExecuted


class EpisodeSpan(Model):
    episode_id: Text
    start_byte: Count
    end_byte: Positive


class Relevant(Model):
    episode_id: Text | None = None
    fact_id: Text | None = None
    span: EpisodeSpan | None = None


class Temporal(Model):
    valid_at: Timestamp
    known_at: Timestamp | None = None
    eligible_evidence_ids: list[Text]


class Isolation(Model):
    principal_project: Text
    principal_id: Text | None = None
    eligible_ids: list[Text]
    excluded_ids: list[Text]


class QueryLabels(Model):
    relevant: list[Relevant]
    hard_negative_ids: list[Text]
    no_answer: bool
    temporal: Temporal
    isolation: Isolation


class CorpusQuery(Model):
    id: Text
    text: Text
    profile_class: Text
    query_class: Text
    split: Text
    coverage: list[Text]
    authority: Authority
    labels: QueryLabels


class SplitPolicy(Model):
    version: Text
    strategy: Text


class RetrievalCorpus(FileModel):
    schema_name = "retrieval-corpus.v1"

    schema_version: Literal["cortex.retrieval-corpus/v1"]
    version: Text
    identity: Origin
    records: Annotated[list[Record], Field(min_length=26)]
    queries: Annotated[list[CorpusQuery], Field(min_length=20)]
    split_policy: SplitPolicy
    build: Build
    hardware: Hardware
