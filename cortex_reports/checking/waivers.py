"""Applies the configured severities and the waivers, as far as each finding allows."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from cortex_reports.model.findings import Finding, Waived
from cortex_reports.model.rules import UNIVERSAL_RULES
from cortex_reports.project.project import Project

if TYPE_CHECKING:
    from cortex_reports.docs.model import Doc, Waiver


class Sieve:
    def __init__(self, project: Project, documents: Sequence[Doc]) -> None:
        self._project = project
        self._documents = {document.path: document for document in documents}
        self._waivers: dict[tuple[str, str], list[Waiver]] = {}
        for document in documents:
            for waiver in sorted(document.waivers, key=lambda waiver: waiver.covers.start):
                self._waivers.setdefault((document.path, waiver.rule), []).append(waiver)
        self._used: set[object] = set()
        self.kept: list[Finding] = []
        self.waived: list[Waived] = []

    def add(self, findings: Iterable[Finding]) -> None:
        for finding in findings:
            if finding.rule in UNIVERSAL_RULES or finding.firmness == "fixed":
                self.kept.append(finding._replace(hint=f"{finding.hint} This cannot be waived or lowered."))
                continue
            is_free = finding.firmness == "free"
            reason = self._block_waiver(finding) or (self._artifact_waiver(finding) if is_free else None)
            severity = self._project.config.rules.get(finding.rule) if is_free else None
            if reason:
                self.waived.append(Waived(finding, reason))
            elif severity != "off":
                self.kept.append(finding._replace(severity=severity) if severity else finding)

    def _block_waiver(self, finding: Finding) -> str | None:
        waivers = self._waivers.get((finding.path, finding.rule))
        if not waivers:
            return None
        offset = self._documents[finding.path].text.line_starts[finding.line - 1] + finding.column - 1
        before = bisect_right(waivers, offset, key=lambda waiver: waiver.covers.start)
        for index in range(before - 1, -1, -1):
            if offset < waivers[index].covers.end:
                self._used.add((finding.path, waivers[index]))
                return waivers[index].reason
        return None

    def _artifact_waiver(self, finding: Finding) -> str | None:
        reason = None
        for alias in (alias for path in finding.artifacts for alias in self._project.aliases_of(path)):
            if found := self._project.config.artifacts[alias].allow.get(finding.rule):
                self._used.add((alias, finding.rule))
                reason = reason or found
        return reason

    def unused_waivers(self) -> Iterator[Finding]:
        project = self._project
        for document in self._documents.values():
            for waiver in document.waivers:
                if (document.path, waiver) not in self._used:
                    message = f"this waiver of `{waiver.rule}` waives nothing in the next block"
                    yield document.finding("unused-waiver", waiver.marker.source, message, "Remove it.")
        # A check of part of the project cannot tell whether the rest needs a waiver.
        for alias, settings in () if project.is_limited else project.config.artifacts.items():
            for rule in (rule for rule in settings.allow if (alias, rule) not in self._used):
                line, column = project.config_file.locate("artifacts", alias, "allow", rule)
                message = f"the waiver of `{rule}` for `{alias}` waives nothing"
                yield Finding("unused-waiver", "warning", project.config_file.name, line, column, message, "Remove it.")
