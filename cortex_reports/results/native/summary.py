"""Reads retrieval-summary/v1: an evidence report with its queries in columns, and no ranked IDs."""

from dataclasses import replace

from cortex_reports.files.source import Source
from cortex_reports.formats.evidence_report import EvidenceReport, QueryResult, ReportHeader, RetrievalSummary
from cortex_reports.model.run import Pointer
from cortex_reports.results.native.evidence_report import read_report
from cortex_reports.results.reading import FileReading, InvalidError, broken
from cortex_reports.results.validation import validated


def read(source: Source) -> FileReading:
    summary = validated(RetrievalSummary, source.data)
    columns, owner = summary.queries, summary.profiles[0]
    lengths: dict[Pointer, int] = {("metrics", name): len(values) for name, values in columns.metrics.items()}
    for pointer, length in {("classes",): len(columns.classes), **lengths}.items():
        if length != len(columns.ids):
            raise InvalidError(broken(("queries", *pointer), f"has {length} entries; expected {len(columns.ids)}"))
    queries = [
        QueryResult.model_construct(
            query_id=query_id,
            profile_id=owner.profile_id,
            profile_version=owner.profile_version,
            query_class=columns.classes[index],
            metrics={name: value for name, values in columns.metrics.items() if (value := values[index]) is not None},
            current_output=[],
            candidate_output=[],
        )
        for index, query_id in enumerate(columns.ids)
    ]
    header = {name: getattr(summary, name) for name in ReportHeader.model_fields}
    report = EvidenceReport.model_construct(schema_version="retrieval-evidence-report/v1", queries=queries, **header)
    run, problems = read_report(report)
    # With no ranked IDs there is nothing to audit, to gate or to repeat.
    return FileReading(replace(run, format=summary.schema_version, rankings=(), run_id=None), problems)
