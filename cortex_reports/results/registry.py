"""Recognises a file's format by its content, and hands it to that format's reader."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from importlib import import_module
from typing import Any

from cortex_reports.files.source import Source
from cortex_reports.model.run import Run
from cortex_reports.results import shapes
from cortex_reports.results.flags import false_flags
from cortex_reports.results.reading import FileReading, Guide, InvalidError, broken

# Readers are named, not imported, so that a check pays only for the formats that it meets.
_BY_VERSION = {
    "eval-comparison/v1": "native.eval_comparison.read",
    "retrieval-evidence-report/v1": "native.evidence_report.read",
    "cortex.retrieval-evidence/v1": "native.evidence_report.read",
    "retrieval-summary/v1": "native.summary.read",
    "cortex.retrieval-corpus/v1": "native.corpus.read",
    "published-results/v1": "native.published.read",
}
_FAMILIES = {version.partition("/")[0]: version for version in _BY_VERSION}
_GATED = (
    "native.evidence_report.read",
    "native.summary.read",
    "native.corpus.read",
    "native.protocols.read_gates",
    "native.protocols.read_independent_run",
)

_BY_SHAPE: tuple[tuple[Callable[[Source], bool], str], ...] = (
    (
        shapes.has(4, "report queries evidence_origin release_comparable blocking_limitations"),
        "native.envelopes.read_locomo",
    ),
    (
        shapes.has(3, "report_kind query_source_field legacy_result score_semantics", many=True),
        "native.envelopes.read_dmr",
    ),
    (
        shapes.has(3, "DatasetSourceID QuerySourceID Ability RetrievalLabels", many=True),
        "native.envelopes.read_longmemeval",
    ),
    (shapes.has(4, "overall_accuracy by_type total_questions correct"), "native.legacy.read"),
    (shapes.has(4, "overall_accuracy by_type details correct"), "native.legacy.read"),
    (shapes.has(4, "overall_accuracy by_type details total_questions"), "native.legacy.read"),
    (shapes.has(5, "judge score baseline_status tasks gate"), "native.eval_comparison.read"),
    (shapes.has(4, "metric_definitions profiles queries uncertainty"), "native.evidence_report.read"),
    (shapes.has(3, "records queries split_policy"), "native.corpus.read"),
    (shapes.has(3, "registered_before_candidate_results baseline approval gates"), "native.protocols.read_gates"),
    (
        shapes.has(3, "report binary_sha256 heap_alloc_bytes allocations_available"),
        "native.protocols.read_independent_run",
    ),
    (shapes.has(2, "dispersion_method approved_by tolerances"), "native.protocols.read_tolerances"),
    (shapes.is_lm_eval, "tools.lm_eval.read"),
    (shapes.is_mteb, "tools.mteb.read"),
    (shapes.has(4, "version status eval plan"), "tools.inspect_log.read"),
    (shapes.has(2, "benchmarks machine_info"), "tools.timings.read_pytest_benchmark"),
    (shapes.is_hyperfine, "tools.timings.read_hyperfine"),
    (shapes.records_with("question_id autoeval_label"), "tools.grades.read_longmemeval"),
    (shapes.records_with("question llm_score"), "tools.grades.read_mem0"),
    (shapes.is_zep, "tools.grades.read_zep"),
    (shapes.is_go_bench, "tools.go_bench.read"),
    (shapes.is_qrels, "tools.trec.read_qrels"),
    (shapes.is_trec_eval_output, "tools.trec.read_output"),
)


def read(source: Source, guide: Guide | None = None) -> FileReading:
    """A file of no known format is read as plain data: its format is the file's syntax."""
    try:
        reading = _read(source, guide or Guide())
    except InvalidError as error:
        return FileReading(None, error.problems)
    if isinstance(reading.content, Run) and (flags := false_flags(source)):
        return reading._replace(content=replace(reading.content, false_flags=flags))
    return reading


def _read(source: Source, guide: Guide) -> FileReading:
    if name := _reader_by_version(source.data):
        return _call(name, source)
    if guide.records:
        return _call("configured_records.read", source, guide.records)
    if shapes.is_trec_run(source):
        return _call("tools.trec.read_run", source, guide.find_qrels())
    for fits, name in _BY_SHAPE:
        if fits(source):
            return _call(name, source)
    return _call("plain.reader.read", source, guide)


def _call(name: str, *arguments: object) -> FileReading:
    try:
        return _reader(name)(*arguments)
    except InvalidError as error:
        return FileReading(None, error.problems, hides_gates=name in _GATED)


@cache
def _reader(name: str) -> Callable[..., FileReading]:
    module, _, function = name.rpartition(".")
    reader: Callable[..., FileReading] = getattr(import_module(f"cortex_reports.results.{module}"), function)
    return reader


def _reader_by_version(data: Any) -> str | None:
    version = data.get("schema_version") if isinstance(data, dict) else None
    if not isinstance(version, str):
        return None
    if version in _BY_VERSION:
        return _BY_VERSION[version]
    if expected := _FAMILIES.get(re.sub(r"/.*", "", version.strip().lower())):
        hint = "Upgrade cortex-reports, or write the report in the version that it reads."
        raise InvalidError(broken(("schema_version",), f"is {version!r}; expected {expected!r}", hint))
    return None
