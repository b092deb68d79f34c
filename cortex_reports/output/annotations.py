"""Findings for code review tools: GitHub Actions annotations and SARIF 2.1.0."""

from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote

from cortex_reports.files.git import repository_of
from cortex_reports.model.findings import CheckResult, Finding
from cortex_reports.model.rules import RULES
from cortex_reports.model.text import one_line
from cortex_reports.output.records import Record
from cortex_reports.version import __version__


def _placed(result: CheckResult, root: Path) -> Iterator[tuple[Finding, Path]]:
    """Both tools place a finding by its path in the repository, of which the project may be a subfolder."""
    top = repository_of(root) or root
    for finding in result.findings:
        file = root / finding.path
        yield finding, file.relative_to(top) if file.is_relative_to(top) else file


def _text(finding: Finding) -> str:
    return one_line(f"{finding.message}. {finding.hint}" if finding.hint else finding.message)


def github_lines(result: CheckResult, root: Path) -> Iterator[str]:
    for finding, path in _placed(result, root):
        file = "".join(f"%{ord(c):02X}" if c in "%:,\r\n" else c for c in path.as_posix())
        place = f"file={file},line={finding.line},col={finding.column},title={finding.rule}"
        yield f"::{finding.severity} {place}::{_text(finding).replace('%', '%25')}"


def sarif_record(result: CheckResult, root: Path) -> Record:
    rules = [
        {
            "id": rule.id,
            "shortDescription": {"text": rule.why},
            "help": {"text": rule.how},
            "defaultConfiguration": {"level": rule.severity},
        }
        for rule in RULES.values()
    ]
    run = {
        "tool": {"driver": {"name": "cortex-reports", "version": __version__, "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "results": [_sarif_result(finding, path) for finding, path in _placed(result, root)],
    }
    return {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}


def _sarif_result(finding: Finding, path: Path) -> Record:
    location = {
        "artifactLocation": {"uri": path.as_uri() if path.is_absolute() else quote(path.as_posix(), errors="replace")},
        "region": {"startLine": finding.line, "startColumn": finding.column},
    }
    return {
        "ruleId": finding.rule,
        "ruleIndex": list(RULES).index(finding.rule),
        "level": finding.severity,
        # In a SARIF message, `[text](target)` is a link.
        "message": {"text": _text(finding).replace("](", "] (")},
        "locations": [{"physicalLocation": location}],
    }
