"""What `check` found, as the JSON that programs read. Keys are only ever added."""

import json
from dataclasses import asdict
from typing import TypeAlias

from cortex_reports.model.findings import CheckResult, Finding, Waived

Record: TypeAlias = dict[str, object]


def dumps(record: Record) -> str:
    return json.dumps(record, indent=2)


def check_record(result: CheckResult) -> Record:
    return {
        "findings": [_finding_record(finding) for finding in result.findings],
        "summary": asdict(result.summary),
        "skipped": result.skipped,
        "gaps": result.gaps,
        "waived": [_waived_record(waived) for waived in result.waived],
        "unchecked": [_waived_record(unchecked) for unchecked in result.unchecked],
    }


def _finding_record(finding: Finding) -> Record:
    return {
        "rule": finding.rule,
        "severity": finding.severity,
        "path": finding.path,
        "line": finding.line,
        "column": finding.column,
        "message": finding.message,
        "hint": finding.hint,
    }


def _waived_record(waived: Waived) -> Record:
    record = _finding_record(waived.finding)
    record["reason"] = waived.reason
    return record
