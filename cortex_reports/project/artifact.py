"""One result file, read and joined with what the configuration says of it."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cortex_reports.evidence.audit import audit
from cortex_reports.evidence.differences import same_value
from cortex_reports.files.source import Source, is_meant_as_data, parse_source, read_source
from cortex_reports.files.text import decode
from cortex_reports.model.corpus import Corpus
from cortex_reports.model.errors import UnreadableError
from cortex_reports.model.findings import Finding, Problem
from cortex_reports.model.protocols import GateProtocol, Tolerances
from cortex_reports.model.rules import RULES
from cortex_reports.model.run import PROTOCOL_FIELDS, SYSTEM_FIELDS, Run, name_key
from cortex_reports.project.companions import Companions
from cortex_reports.results.registry import read

if TYPE_CHECKING:
    from cortex_reports.formats.configuration import ArtifactConfig

IDENTITY_FIELDS = (*PROTOCOL_FIELDS, *SYSTEM_FIELDS, "dirty")
_OURSELVES = ("", "us", "we", "self", "me", "ourselves", "nosotros")


@dataclass
class Artifact:
    path: str
    """From the root, with forward slashes; absolute for a file outside it."""
    file: str
    source: Source | None = None
    content: object = None
    findings: list[Finding] = field(default_factory=list)
    """What is wrong with the file in itself."""
    has_own_schema: bool = False
    hides_gates: bool = False

    @property
    def run(self) -> Run | None:
        return self.content if isinstance(self.content, Run) else None

    @property
    def is_broken(self) -> bool:
        return any(finding.severity == "error" for finding in self.findings)

    @property
    def is_plain(self) -> bool:
        """Whether it is data of no known format, which claims no identity."""
        return bool(self.run and self.run.is_plain)

    @property
    def is_unrecognised(self) -> bool:
        """Whether nothing in it was checked."""
        return (self.is_plain or self.content is None) and not self.findings and not self.has_own_schema

    def finding(self, problem: Problem) -> Finding:
        line, column = self.source.locate(problem.pointer) if self.source else (1, 1)
        severity = problem.severity or RULES[problem.rule].severity
        return Finding(problem.rule, severity, self.path, line, column, problem.message, problem.hint, 1, (self.path,))

    def audit(self, run: Run, corpus: Corpus | None) -> None:
        self.findings += map(self.finding, audit(run, corpus))
        if corpus and not run.candidates:
            labels = (corpus.labels.get(ranking.query_id) for ranking in run.rankings)
            self.content = replace(run, candidates=max((q.candidates or 0 for q in labels if q), default=0) or None)

    def refuse(self, error: UnreadableError) -> None:
        place = (self.path, error.line, error.column)
        self.findings.append(Finding("unreadable", "error", *place, error.message, error.hint, 1, (self.path,)))


def load_artifact(
    path: str, file: str, name: str, settings: ArtifactConfig | None, product: str | None, companions: Companions
) -> Artifact:
    artifact = Artifact(path, file)
    try:
        artifact.source = read_source(file)
        artifact.content, problems, artifact.hides_gates = read(artifact.source, companions.guide(file, settings))
    except UnreadableError as error:
        # An archive or a log beside the reports is merely not checked.
        if is_meant_as_data(file) or settings or artifact.source or "JSON" in error.message:
            artifact.refuse(error)
        return artifact
    artifact.findings += map(artifact.finding, problems)
    if artifact.hides_gates:
        artifact.findings = [finding._replace(firmness="fixed") for finding in artifact.findings]
    if settings and settings.schema_path:
        artifact.has_own_schema = True
        artifact.findings += map(
            artifact.finding, companions.schema(settings.schema_path).problems(artifact.source.data)
        )
    if run := artifact.run:
        changes: dict[str, Any] = {"path": path, "name": name, "system": run.system or product}
        if settings:
            changes |= _declarations(run, settings, product)
            artifact.findings += map(artifact.finding, _conflicts(run, settings))
        if not (run.stake or changes.get("ran_by")):
            changes["stake"] = "vendor" if name_key(changes["system"]) == name_key(product) else "rival"
        artifact.content = replace(run, **changes)
    elif isinstance(artifact.content, Corpus | GateProtocol | Tolerances):
        artifact.content = artifact.content._replace(path=path)
    return artifact


def _declared_identity(settings: ArtifactConfig) -> dict[str, Any]:
    return {name: value for name in IDENTITY_FIELDS if (value := getattr(settings, name)) is not None}


def _declarations(run: Run, settings: ArtifactConfig, product: str | None) -> dict[str, Any]:
    declared = {name: value for name, value in _declared_identity(settings).items() if name not in run.identity}
    is_ours = name_key(settings.ran_by or "") in (*_OURSELVES, name_key(product or ""))
    return {
        "identity": {**run.identity, **declared},
        "declared": tuple(declared),
        "system": run.system or settings.system or product,
        "ran_by": run.ran_by or (None if is_ours else settings.ran_by),
        "stake": run.stake or settings.stake,
        "evaluator": run.evaluator or settings.evaluator,
        "headline": settings.headline or run.headline,
        "candidates": run.candidates or settings.candidates,
    }


def _conflicts(run: Run, settings: ArtifactConfig) -> list[Problem]:
    declared = _declared_identity(settings) | {"system": settings.system, "evaluator": settings.evaluator}
    recorded: dict[str, Any] = {**run.identity, "system": run.system, "evaluator": run.evaluator}
    return [
        Problem(
            "identity-conflict",
            (),
            f"the configuration declares {name} = {value!r}, but the file records {recorded[name]!r}",
            "The file wins. Remove the declaration.",
        )
        for name, value in declared.items()
        if value is not None and recorded.get(name) is not None and not same_value(name, value, recorded[name])
    ]


def read_committed(raw: bytes, path: str) -> object:
    """What a past version of a file held; None if it cannot be read."""
    try:
        return read(parse_source(decode(raw), Path(path).suffix)).content
    except UnreadableError:
        return None
