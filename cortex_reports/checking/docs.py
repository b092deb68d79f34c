"""Applies the rules about docs."""

from collections.abc import Callable, Iterable

from cortex_reports.analysis.analyser import Analyser, Analysis
from cortex_reports.checking import categories, markers, notices, rankings, unbound, wording
from cortex_reports.model.findings import Finding
from cortex_reports.project.project import Project

DOC_RULES: tuple[Callable[[Analyser, Analysis], Iterable[Finding]], ...] = (
    markers.malformed_markers,
    markers.claims,
    markers.blocks,
    markers.confounded,
    markers.uncommitted_artifacts,
    categories.misnamed_categories,
    rankings.mixed_rankings,
    unbound.unbound_numbers,
    wording.wording,
    notices.missing_notices,
)


def check_docs(project: Project) -> tuple[list[Analysis], list[Finding]]:
    analyser = Analyser(project)
    analyses = [analyser.read(path) for path in project.docs]
    return analyses, [finding for rule in DOC_RULES for analysis in analyses for finding in rule(analyser, analysis)]
