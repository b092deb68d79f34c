"""published-results/v1: figures that were published elsewhere, with who ran them and how."""

from typing import Annotated, Literal

from pydantic import Field

from cortex_reports.formats.base import (
    ClosedModel,
    Count,
    Direction,
    FileModel,
    Number,
    Positive,
    Text,
    Timestamp,
)
from cortex_reports.model.publication import Bound, GainKind, Stake
from cortex_reports.model.run import OVERALL, Evaluator


class CitedSource(ClosedModel):
    title: Text
    url: Annotated[str, Field(pattern=r"^https?://[^\s<>()\"']+$")] | None = None


class PublishedIdentity(ClosedModel):
    """As far as it is known."""

    subset: Text | None = None
    split: Text | None = None
    n: Positive | None = None
    k: Positive | None = None
    judge: Text | None = None
    corpus: Text | None = None
    protocol: Text | None = None
    hardware: Text | None = None
    commit: Text | None = None
    dirty: bool | None = None
    embeddings: Text | None = None
    model: Text | None = None
    profile: Text | None = None


class Baseline(ClosedModel):
    name: Text
    value: Number | None = None


class StatedGain(ClosedModel):
    """In percent when relative or a reduction, else in the measurement's unit."""

    kind: GainKind
    value: Number
    bound: Bound | None = None


class PublishedMeasurement(ClosedModel):
    metric: Text
    slice: Text = OVERALL
    value: Number | None
    pending: bool = False
    unit: Text
    direction: Annotated[
        Direction, Field(description="If left out, it is lower_is_better for a known cost, such as a latency.")
    ] = "higher_is_better"
    evaluator: Evaluator | None = None
    n: Positive | None = None
    correct: Count | None = None
    baseline: Baseline | None = None
    stated_gain: StatedGain | None = None


class PublishedStatement(ClosedModel):
    topic: Text
    system: Text
    text: Text


class PublishedResults(ClosedModel, FileModel):
    schema_name = "published-results.v1"

    schema_version: Literal["published-results/v1"]
    system: Text
    benchmark: Text
    benchmark_author: Text | None = None
    ran_by: Text
    stake: Annotated[Stake, Field(description="Whether `ran_by` makes the system, a rival, or neither.")]
    source: CitedSource
    run: Annotated[Text | None, Field(description="What names the run. Without it: historical.")] = None
    recorded_at: Timestamp | None = None
    evaluator: Evaluator
    qualifier: Annotated[Text, Field(description="What a reader must know. Shown with every figure.")]
    identity: PublishedIdentity = PublishedIdentity()
    headline: Text | None = None
    measurements: list[PublishedMeasurement]
    statements: list[PublishedStatement] = Field(default=[])
    limitations: list[Text] = Field(default=[])
