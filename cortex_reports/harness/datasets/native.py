"""Loads cortex.retrieval-corpus/v1, and derives each query's filters from its labels."""

from collections.abc import Mapping
from datetime import datetime

from cortex_reports.engine.model import Document, Filters, Query
from cortex_reports.formats.corpus import CorpusQuery, Record, RetrievalCorpus
from cortex_reports.harness.datasets.model import Dataset, Question
from cortex_reports.model.corpus import Labels
from cortex_reports.model.timestamps import instant


def load(corpus: RetrievalCorpus, labels: Mapping[str, Labels]) -> Dataset:
    records = {record.id: record for record in corpus.records}
    questions = [
        Question(
            id=query.id,
            query=Query(query.text, _filters(query, records)),
            query_class=query.query_class,
            split=query.split,
            labels=labels[query.id],
        )
        for query in corpus.queries
    ]
    documents = [_document(record) for record in corpus.records]
    return Dataset(None, corpus.version, documents, questions)


def _time(timestamp: str | None) -> datetime | None:
    return instant(timestamp) if timestamp else None


def _document(record: Record) -> Document:
    return Document(
        id=record.id,
        text=record.content,
        project=record.project,
        type=record.type,
        scope=record.scope,
        privacy=record.privacy,
        principal=record.principal_id,
        lifecycle=record.lifecycle,
        recorded_at=_time(record.recorded_at),
        valid_from=_time(record.valid_from),
        valid_until=_time(record.valid_until),
        title=record.topic_key,
    )


def _filters(query: CorpusQuery, records: dict[str, Record]) -> Filters:
    isolation = query.labels.isolation
    wanted_type = wanted_scope = None
    if isolation.eligible_ids:
        example = records[isolation.eligible_ids[0]]
        if query.query_class == "type-filter":
            wanted_type = example.type
        elif query.query_class == "scope-filter":
            wanted_scope = example.scope

    lifecycles = Filters().lifecycles
    if query.query_class == "temporal-as-of":
        # A superseded record was the truth in its own time.
        lifecycles += ("superseded",)
    return Filters(
        project=isolation.principal_project,
        type=wanted_type,
        scope=wanted_scope,
        principal=isolation.principal_id,
        lifecycles=lifecycles,
        valid_at=_time(query.labels.temporal.valid_at),
        known_at=_time(query.labels.temporal.known_at),
    )
