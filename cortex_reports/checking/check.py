"""The check: every rule, applied to a project."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from cortex_reports.checking import artifacts as artifact_rules
from cortex_reports.checking import protocols
from cortex_reports.checking.waivers import Sieve
from cortex_reports.model.errors import UsageError
from cortex_reports.model.findings import CheckResult, Finding, Summary, Waived
from cortex_reports.project.artifact import Artifact
from cortex_reports.project.project import Project

if TYPE_CHECKING:
    from cortex_reports.analysis.analyser import Analysis

ARTIFACT_RULES: tuple[Callable[[Project, Sequence[Artifact]], Iterable[Finding]], ...] = (
    artifact_rules.own_faults,
    artifact_rules.identity,
    artifact_rules.slice_labels,
    artifact_rules.unmatched_baselines,
    artifact_rules.missing_files,
    protocols.missing_gates,
    protocols.gate_history,
    protocols.tolerance_keys,
)


def _check_docs(project: Project) -> tuple[list["Analysis"], list[Finding]]:
    if not project.docs:
        return [], []
    # The Markdown parser and the wording rules take longer to load than many reports take to check.
    from cortex_reports.checking.docs import check_docs

    return check_docs(project)


def check_project(project: Project) -> CheckResult:
    analyses, findings = _check_docs(project)
    cited = set().union(*(analysis.cited_paths for analysis in analyses))
    on_file = (*project.artifact_paths, *(artifact.path for artifact in project.fixture_corpora))
    paths = sorted(cited.union(filter(project.reports_on, on_file)))
    artifacts = [project.artifact(path) for path in paths]
    # Whatever the paths, an error in a cited artifact leaves the claim on it unverified.
    findings += (
        finding
        for rule in ARTIFACT_RULES
        for finding in rule(project, artifacts)
        if finding.severity == "error" or project.reports_on(finding.path)
    )
    skipped = [artifact.path for artifact in artifacts if artifact.is_unrecognised and artifact.path not in cited]
    has_markers = any(analysis.claims or analysis.blocks for analysis in analyses)
    has_artifacts = any(not artifact.is_unrecognised for artifact in (project.artifacts if analyses else artifacts))
    if not (findings or has_markers or has_artifacts):
        raise _nothing_to_check(skipped)

    sieve = Sieve(project, [analysis.document for analysis in analyses])
    sieve.add(dict.fromkeys(findings))
    sieve.add(list(sieve.unused_waivers()))
    unchecked = [
        Waived(analysis.document.finding("unbound-number", claim.span, "marked `unchecked`"), claim.marker.body)
        for analysis in analyses
        for claim in analysis.claims
        if claim.marker.kind == "unchecked"
    ]
    errors = sum(finding.severity == "error" for finding in sieve.kept)
    summary = Summary(
        artifacts=len(artifacts) - len(skipped),
        skipped=len(skipped),
        docs=len(analyses),
        claims=sum(claim.marker.kind == "claim" for analysis in analyses for claim in analysis.claims),
        blocks=sum(len(analysis.blocks) for analysis in analyses),
        unbound=sum(finding.rule == "unbound-number" for finding in findings),
        unchecked=len(unchecked),
        waived=len(sieve.waived),
        errors=errors,
        warnings=len(sieve.kept) - errors,
    )
    ordered = sorted(sieve.kept, key=lambda finding: (finding.path, finding.line, finding.column))
    checked = sorted(set(paths).difference(skipped))
    return CheckResult(ordered, summary, sieve.waived, skipped, unchecked, checked, list(_gaps(project, artifacts)))


def _gaps(project: Project, artifacts: Sequence[Artifact]) -> Iterator[str]:
    for key, pattern in () if project.is_limited else project.unmatched_patterns():
        yield f"`{pattern}` under `{key}` (it matches no file)"
    ranked = (a.run for a in artifacts if a.run and a.run.rankings and not a.run.false_flags)
    corpora = Counter(str(run.identity.get("corpus")) for run in ranked)
    for corpus, count in corpora.items():
        if corpus not in project.corpora:
            yield f"isolation and ranked IDs in {count} report(s) on `{corpus}` (that corpus is not among the reports)"


def _nothing_to_check(skipped: list[str]) -> UsageError:
    passed_over = f" Of no known format, and not checked: {', '.join(skipped[:10])}." if skipped else ""
    return UsageError(
        f"nothing to check: no artifact of a known format, and no marker in a doc.{passed_over} "
        "Put result files under reports/, or name them on the command line."
    )
