"""Findings as data. They are formatted elsewhere."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeAlias

from cortex_reports.model.run import Pointer

Severity: TypeAlias = Literal["error", "warning"]
Firmness: TypeAlias = Literal["free", "block-waiver-only", "fixed"]
"""How far a user may silence a finding."""


class Problem(NamedTuple):
    """A fault in a data file, before its line and column are looked up."""

    rule: str
    pointer: Pointer
    message: str
    hint: str
    severity: Severity | None = None
    """Where it is not the rule's own."""


class Finding(NamedTuple):
    rule: str
    severity: Severity
    path: str
    line: int
    column: int
    message: str
    hint: str = ""
    length: int = 1
    artifacts: tuple[str, ...] = ()
    """The artifacts whose waivers apply."""
    firmness: Firmness = "free"


class Waived(NamedTuple):
    finding: Finding
    reason: str


@dataclass(frozen=True)
class Summary:
    artifacts: int = 0
    skipped: int = 0
    docs: int = 0
    claims: int = 0
    blocks: int = 0
    unbound: int = 0
    unchecked: int = 0
    waived: int = 0
    errors: int = 0
    warnings: int = 0


@dataclass(frozen=True)
class CheckResult:
    findings: list[Finding]
    summary: Summary
    waived: list[Waived] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    """Files of no known kind, which were not checked."""
    unchecked: list[Waived] = field(default_factory=list)
    """Numbers marked `unchecked`, with their reasons."""
    artifacts: list[str] = field(default_factory=list)
    """The files that were checked or cited."""
    gaps: list[str] = field(default_factory=list)
    """What else was not checked, and why."""
    table_lines: dict[str, list[range]] = field(default_factory=dict)
    """The lines of each table, for the docs that have unbound numbers."""

    def passed(self, strict: bool = False) -> bool:
        return not self.summary.errors and not (strict and self.summary.warnings)
