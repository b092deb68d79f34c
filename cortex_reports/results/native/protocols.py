"""Reads gate protocols, independent runs and reproducibility protocols."""

import json
from collections.abc import Iterator
from dataclasses import replace

from cortex_reports.files.source import Source
from cortex_reports.formats.base import FileModel
from cortex_reports.formats.protocols import GateProtocolFile, IndependentRun, ReproProtocol
from cortex_reports.model.findings import Problem
from cortex_reports.model.protocols import EXACT_FILTER, ZERO_LEAKAGE, Gate, GateProtocol, TolerancePlace, Tolerances
from cortex_reports.model.run import name_key
from cortex_reports.model.timestamps import instant
from cortex_reports.results.native.evidence_report import described, read_report
from cortex_reports.results.reading import FileReading, broken, repeats
from cortex_reports.results.validation import validated

_HINT = "Correct the gate protocol before any candidate is run."


def read_gates(source: Source) -> FileReading:
    file = validated(GateProtocolFile, source.data)
    gates = tuple(
        Gate(
            g.id,
            g.metric.name,
            g.metric.unit,
            g.metric.direction == "higher_is_better",
            g.query_class,
            g.sample_size,
            g.blocking,
            g.threshold,
        )
        for g in file.gates
    )
    protocol = GateProtocol(
        version=file.version,
        corpus=file.baseline.corpus_version,
        hardware=described(file.baseline.hardware),
        baseline_report_ids=tuple(file.baseline.baseline_report_ids or ()),
        gates=gates,
        is_approved=file.approval is not None,
        has_revision=file.revision is not None,
        terms=_terms(file),
    )
    problems = (*_check_gates(file), *_check_approval(file))
    return FileReading(protocol, tuple(problem._replace(rule="gate", hint=_HINT) for problem in problems))


def _terms(file: FileModel) -> str:
    """What the file says, whatever its layout."""
    return json.dumps(file.model_dump(), sort_keys=True)


def _check_gates(file: GateProtocolFile) -> Iterator[Problem]:
    yield from repeats((gate.id for gate in file.gates), ("gates",), "id")
    for index, gate in enumerate(file.gates):
        if name_key(gate.id) in (name_key(ZERO_LEAKAGE), name_key(EXACT_FILTER)):
            yield broken(
                ("gates", index, "id"), f"is {gate.id!r}: a universal gate always applies, and cannot be redefined"
            )
        if gate.rule:
            yield broken(("gates", index, "rule"), "is reserved for the universal gates; expected no such key")
        if gate.critical_class and gate.blocking != "profile":
            yield broken(("gates", index, "blocking"), f"is {gate.blocking!r}; expected 'profile' for a critical class")


def _check_approval(file: GateProtocolFile) -> Iterator[Problem]:
    baseline, approval = file.baseline, file.approval
    if baseline.baseline_report_ids and len(set(baseline.baseline_report_ids)) == 1:
        yield broken(("baseline", "baseline_report_ids"), "names one report twice; expected two")
    if approval is None:
        return
    for key, value in baseline:
        if not value or (isinstance(value, str) and value.isspace()):
            yield broken(("baseline", key), f"is {json.dumps(value)}; an approved protocol needs it")
    if not all(reviewer.strip() for reviewer in approval.reviewers):
        yield broken(("approval", "reviewers"), "has a blank entry; expected names")
    completed = baseline.evidence_completed_at
    has_threshold = any(gate.threshold is not None for gate in file.gates)
    if completed and has_threshold and instant(approval.approved_at) <= instant(completed):
        yield broken(
            ("approval", "approved_at"), f"is {approval.approved_at}; expected a time after the evidence, {completed}"
        )


def read_tolerances(source: Source) -> FileReading:
    file = validated(ReproProtocol, source.data)
    tolerances = file.tolerances or []
    problems = repeats((tolerance.metric_key for tolerance in tolerances), ("tolerances",), "metric_key")
    max_ranges = {tolerance.metric_key: tolerance.max_range for tolerance in tolerances}
    places = tuple(_place_of(tolerance.metric_key, index) for index, tolerance in enumerate(tolerances))
    return FileReading(Tolerances(max_ranges, _terms(file), places=places), tuple(problems))


def _place_of(key: str, index: int) -> TolerancePlace:
    """A key begins with a profile and its version, as `bm25@1/` does, or with `resources/`."""
    part = key.partition("/")[0]
    can_exist = "@" in part or part == "resources"
    return TolerancePlace(key, ("tolerances", index, "metric_key"), f"{part}/" if can_exist else None)


def read_independent_run(source: Source) -> FileReading:
    file = validated(IndependentRun, source.data)
    run, problems = read_report(file.report, ("report",))
    allocations = {
        f"resources/{key}": getattr(file, key) if file.allocations_available else None
        for key in ("heap_alloc_bytes", "total_alloc_bytes")
    }
    run = replace(
        run,
        format="independent-run",
        run_id=file.run_id,
        identity={**run.identity, "seed": file.seed, "binary": file.binary_sha256},
        measured_fields={**run.measured_fields, **allocations},
    )
    for index, outlier in enumerate(file.outliers or ()):
        if outlier.metric_key not in run.measured_fields:
            problems += (
                broken(
                    ("outliers", index, "metric_key"),
                    f"is {outlier.metric_key!r}; expected a key that the run measures",
                ),
            )
    return FileReading(run, problems)
