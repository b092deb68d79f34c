"""Loads cortex.retrieval-corpus/v1, and derives each query's filters from its labels."""

from datetime import datetime

from cortex_reports.engine.model import Document, Filters, Query
from cortex_reports.formats.corpus import CorpusQuery, Record, RetrievalCorpus
from cortex_reports.harness.datasets.model import Dataset, Question
from cortex_reports.model.timestamps import instant
from cortex_reports.results.native.corpus import labels_of


def load(corpus: RetrievalCorpus) -> Dataset:
    labels, records = labels_of(corpus).labels, {record.id: record for record in corpus.records}
    questions = [
        Question(
            query.id, Query(query.text, _filters(query, records)), query.query_class, query.split, labels[query.id]
        )
        for query in corpus.queries
    ]
    return Dataset(None, corpus.version, list(map(_document, corpus.records)), questions)


def _time(timestamp: str | None) -> datetime | None:
    return instant(timestamp) if timestamp else None


def _document(record: Record) -> Document:
    return Document(
        record.id,
        record.content,
        record.project,
        record.type,
        record.scope,
        record.privacy,
        record.principal_id,
        record.lifecycle,
        _time(record.recorded_at),
        _time(record.valid_from),
        _time(record.valid_until),
        title=record.topic_key,
    )


def _filters(query: CorpusQuery, records: dict[str, Record]) -> Filters:
    isolation, temporal = query.labels.isolation, query.labels.temporal
    example = records[isolation.eligible_ids[0]] if isolation.eligible_ids else None
    return Filters(
        project=isolation.principal_project,
        type=example.type if example and query.query_class == "type-filter" else None,
        scope=example.scope if example and query.query_class == "scope-filter" else None,
        principal=isolation.principal_id,
        # A superseded record was the truth in its own time.
        lifecycles=(*Filters().lifecycles, *["superseded"] * (query.query_class == "temporal-as-of")),
        valid_at=_time(temporal.valid_at),
        known_at=_time(temporal.known_at),
    )
