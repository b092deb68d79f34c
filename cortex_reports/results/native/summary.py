"""Reads retrieval-summary/v1: an evidence report with its queries in columns, and no ranked IDs."""

from dataclasses import replace

from cortex_reports.files.source import Source
from cortex_reports.formats.evidence_report import (
    EvidenceReport,
    QueryColumns,
    QueryResult,
    ReportHeader,
    RetrievalSummary,
)
from cortex_reports.model.run import Pointer
from cortex_reports.results.native.evidence_report import read_report
from cortex_reports.results.reading import FileReading, InvalidError, broken
from cortex_reports.results.validation import validated


def read(source: Source) -> FileReading:
    summary = validated(RetrievalSummary, source.data)
    _require_equal_lengths(summary.queries)
    run, problems = read_report(_as_report(summary))
    # With no ranked IDs there is nothing to audit, to gate or to repeat.
    run = replace(run, format=summary.schema_version, rankings=(), run_id=None)
    return FileReading(run, problems)


def _require_equal_lengths(columns: QueryColumns) -> None:
    lengths: dict[Pointer, int] = {("classes",): len(columns.classes)}
    for name, values in columns.metrics.items():
        lengths["metrics", name] = len(values)
    expected = len(columns.ids)
    for pointer, length in lengths.items():
        if length != expected:
            raise InvalidError(broken(("queries", *pointer), f"has {length} entries; expected {expected}"))


def _as_report(summary: RetrievalSummary) -> EvidenceReport:
    header = {name: getattr(summary, name) for name in ReportHeader.model_fields}
    queries = [_query(summary, row) for row in range(len(summary.queries.ids))]
    return EvidenceReport(schema_version="retrieval-evidence-report/v1", queries=queries, **header)


def _query(summary: RetrievalSummary, row: int) -> QueryResult:
    columns = summary.queries
    metrics = {}
    for name, values in columns.metrics.items():
        value = values[row]
        if value is not None:
            metrics[name] = value
    return QueryResult(
        query_id=columns.ids[row],
        profile_id=summary.profiles[0].profile_id,
        profile_version=summary.profiles[0].profile_version,
        query_class=columns.classes[row],
        metrics=metrics,
        current_output=[],
        candidate_output=[],
    )
