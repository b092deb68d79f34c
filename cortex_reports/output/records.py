"""Results as the JSON that programs read. Keys are only ever added."""

import json
from dataclasses import asdict
from typing import Any

from cortex_reports.evidence.classes import Assessment
from cortex_reports.evidence.comparison import Comparison
from cortex_reports.evidence.gates import Decision
from cortex_reports.model.findings import CheckResult, Finding, Waived
from cortex_reports.model.run import PROTOCOL_FIELDS, SYSTEM_FIELDS, Run
from cortex_reports.project.selectors import full_reference

Record = dict[str, Any]


def dumps(record: Record) -> str:
    return json.dumps(record, indent=2)


def _finding(finding: Finding) -> Record:
    return {key: getattr(finding, key) for key in ("rule", "severity", "path", "line", "column", "message", "hint")}


def _excused(waived: Waived) -> Record:
    return _finding(waived.finding) | {"reason": waived.reason}


def check_record(result: CheckResult) -> Record:
    return {
        "findings": list(map(_finding, result.findings)),
        "summary": asdict(result.summary),
        "skipped": result.skipped,
        "gaps": result.gaps,
        "waived": list(map(_excused, result.waived)),
        "unchecked": list(map(_excused, result.unchecked)),
    }


def show_record(run: Run, assessment: Assessment) -> Record:
    return {
        "id": run.name,
        "path": run.path,
        "format": run.format,
        "system": run.system,
        "ran_by": run.ran_by,
        "evidence_class": str(assessment.evidence_class),
        "evaluator": run.evaluator or "other",
        "lacks": list(assessment.lacks),
        "incomplete": run.incomplete,
        "identity": {field: run.identity.get(field) for field in (*PROTOCOL_FIELDS, *SYSTEM_FIELDS, "dirty")},
        "measurements": [
            {"reference": full_reference(run, m)}
            | {
                key: getattr(m, key)
                for key in ("metric", "slice", "value", "unit", "n", "correct", "inferred", "higher_is_better")
            }
            for m in run.measurements
        ],
    }


def compare_record(comparison: Comparison) -> Record:
    return {
        "comparable": comparison.comparable,
        "confounded": comparison.confounded,
        "differences": [difference._asdict() for difference in comparison.differences],
        "unknown": list(comparison.unknown),
        "left_out": list(comparison.left_out),
        "rows": [
            {
                "metric": row.after.metric,
                "slice": row.after.slice,
                "unit": row.before.unit,
                "before": row.before.value,
                "after": row.after.value,
                "n": row.after.n,
                "delta": row.delta,
                "relative": row.relative,
                **row.estimate._asdict(),
                "significant": row.estimate.significant,
            }
            for row in comparison.rows
        ],
    }


def gate_record(decision: Decision, failures: list[str], assessment: Assessment) -> Record:
    return {
        "passed": not failures,
        "blocking_failures": failures,
        "gates": [verdict._asdict() for verdict in decision.verdicts],
        "evidence_class": str(assessment.evidence_class),
        "lacks": list(assessment.lacks),
    }
