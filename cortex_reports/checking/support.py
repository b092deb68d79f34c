"""Whether the evidence behind a sentence supports what it asserts."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from cortex_reports.analysis.citations import Evidence
from cortex_reports.claims.values import Citation
from cortex_reports.evidence.classes import Assessment
from cortex_reports.evidence.ledger import replications
from cortex_reports.language.detector import Assertion, Detector
from cortex_reports.model.findings import Severity
from cortex_reports.model.metric import metric_named
from cortex_reports.model.run import EvidenceClass, Run, name_key
from cortex_reports.project.project import Project
from cortex_reports.project.selectors import headline_of


class Shortfall(NamedTuple):
    severity: Severity
    """An error where the evidence is known to fall short; a warning where it merely does not say."""
    reason: str
    instead: str = ""
    """Wording that would be true."""
    remedy: str = ""
    """What would make the wording hold as it is."""

    @property
    def hint(self) -> str:
        return self.remedy or f"Write instead {self.instead}."


class Case(NamedTuple):
    """One assertion, and the evidence that it is judged on."""

    assertion: Assertion
    evidence: Evidence
    project: Project
    detector: Detector

    @property
    def citations(self) -> list[Citation]:
        return list(self.evidence.citations.values())

    def system_of(self, run: Run) -> str:
        return run.system or self.detector.product

    def is_about_subject(self, run: Run) -> bool:
        subject = self.assertion.subject
        return subject is None or name_key(subject) == name_key(self.system_of(run))

    def assess(self, citation: Citation) -> Assessment:
        return self.project.assessor.assess(*citation)

    def weakest(self) -> tuple[Run, Assessment]:
        citation = min(self.citations, key=lambda citation: self.assess(citation).evidence_class)
        return citation.run, self.assess(citation)


Test = Callable[[Case], Shortfall | None]


def _lacking(run: Run, assessment: Assessment) -> str:
    return f"`{run.name}` is {assessment.evidence_class} evidence, and lacks {'; '.join(assessment.lacks)}"


def not_our_own(case: Case) -> Shortfall | None:
    """External and historical evidence supports no strong wording."""
    if case.citations and (found := case.weakest())[1].evidence_class < EvidenceClass.MEASURED:
        source = found[0].ran_by or "an external run"
        return Shortfall("error", _lacking(*found), f"“{source} reports this score; we have not reproduced it”")
    if case.evidence.has_unchecked:
        reason = "it rests on an `unchecked` number, which is historical evidence and lacks an artifact"
        return Shortfall("error", reason, "“an earlier run, of which no artifact was kept, gave this figure”")
    return None


def other_system(case: Case) -> Shortfall | None:
    if any(case.is_about_subject(citation.run) for citation in case.citations):
        return None
    run = case.citations[0].run
    reason = f"`{run.name}` is evidence about {case.system_of(run)}, not about {case.assertion.subject}"
    severity: Severity = "error" if case.assertion.rule == "release-wording" else "warning"
    return Shortfall(severity, reason, f"a sentence about {case.system_of(run)}")


def release(case: Case) -> Shortfall | None:
    run, assessment = case.weakest()
    if assessment.evidence_class == EvidenceClass.RELEASE:
        return None
    return Shortfall(
        "error", _lacking(run, assessment), f"“this is a {assessment.evidence_class} result, not release evidence”"
    )


def beyond_benchmarks(case: Case) -> Shortfall | None:
    reason = f"no benchmark shows that, and `{case.weakest()[0].name}` is a benchmark result"
    return Shortfall("error", reason, "“it scored this on the benchmark, under the protocol shown”")


def reproduced(case: Case) -> Shortfall | None:
    run, assessment = case.weakest()
    if assessment.evidence_class >= EvidenceClass.REPRODUCED:
        return None
    return Shortfall("warning", _lacking(run, assessment), "“we measured this”")


def _replications(case: Case, citation: Citation) -> set[str]:
    run, cited = citation
    measurement = cited or headline_of(run) or next(iter(run.measurements), None)
    return {other.path for other, _ in replications(run, measurement, case.project.runs)} if measurement else set()


def without_replications(case: Case) -> Case:
    """Citing the other party's run beside one's own does not weaken the claim that it repeats it."""
    repeating = set().union(*(_replications(case, citation) for citation in case.citations))
    own = {key: c for key, c in case.evidence.citations.items() if c.run.path not in repeating}
    return case._replace(evidence=replace(case.evidence, citations=own)) if own else case


def independent(case: Case) -> Shortfall | None:
    for citation in case.citations:
        if not _replications(case, citation):
            reason = f"`{citation.run.name}` lacks a run by another party, with no stake, that agrees with it"
            return Shortfall("warning", reason, "“we ran this ourselves”")
    return None


def retrieval(case: Case) -> Shortfall | None:
    evaluators = {citation.run.evaluator_of(citation.measurement): citation.run for citation in case.citations}
    # A latency beside a recall does not spoil the recall.
    if "retrieval" in evaluators or (set(evaluators) == {"timing"} and "performance" in case.assertion.sentence.words):
        evaluators.pop("timing", None)
    for evaluator, run in evaluators.items():
        if evaluator not in ("retrieval", None):
            name = {"answer-judge": "judged answer accuracy", "answer-overlap": "answer overlap"}.get(evaluator or "")
            reason = f"the evaluator of `{run.name}` is {evaluator}, and it lacks relevance labels"
            return Shortfall("error", reason, f"“{name}”" if name else "the metric's own name")
    named = {metric_named(metric).evaluator for metric in case.evidence.metrics}
    if None in evaluators and named - {"timing"} != {"retrieval"}:
        reason = f"`{evaluators[None].name}` does not say what its evaluator is"
        return Shortfall("warning", reason, remedy='If it is one, declare `evaluator = "retrieval"` for the artifact.')
    return None
