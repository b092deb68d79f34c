"""`render`: mends stale numbers and regenerates blocks."""

from dataclasses import dataclass

from cortex_reports.analysis.analyser import Analyser, Analysis
from cortex_reports.checking import artifacts, markers
from cortex_reports.checking.waivers import Sieve
from cortex_reports.docs.model import Edit
from cortex_reports.editing.changes import DocChange, apply_edits
from cortex_reports.files.text import Text
from cortex_reports.model.errors import UsageError
from cortex_reports.model.findings import Finding
from cortex_reports.project.project import Project


@dataclass(frozen=True)
class RenderResult:
    changes: list[DocChange]
    findings: list[Finding]
    """What is still wrong with the markers: a person must mend it."""


def render_project(project: Project, write: bool) -> RenderResult:
    if not project.docs:
        raise UsageError("nothing to render: no doc was found")
    analyser = Analyser(project)
    changes, analyses = [], []
    for path in project.docs:
        analysis = analyser.read(path)
        change = apply_edits(path, analysis.document.text, _edits(project, analysis))
        if change.after != change.before.content:
            changes.append(change)
            analysis = analyser.analyse(path, Text(change.after))
        analyses.append(analysis)
    sieve = Sieve(project, [analysis.document for analysis in analyses])
    for rule in (markers.malformed_markers, markers.claims, markers.blocks):
        sieve.add(finding for analysis in analyses for finding in rule(analyser, analysis))
    cited = sorted(set().union(*(analysis.cited_paths for analysis in analyses)))
    sieve.add(artifacts.own_faults(project, [project.artifact(path) for path in cited]))
    for change in changes if write else ():
        change.write(project.root)
    errors = (finding for finding in sieve.kept if finding.severity == "error")
    return RenderResult(changes, sorted(errors, key=lambda finding: (finding.path, finding.line, finding.column)))


def _edits(project: Project, analysis: Analysis) -> list[Edit]:
    """None from an artifact that contradicts itself, and none where the writer waived the finding."""
    waivers = [waiver for waiver in analysis.document.waivers if waiver.rule in ("stale-number", "stale-block")]
    edits = [edit for claim in analysis.claims for edit in claim.edits]
    for generated, edit in analysis.stale_blocks:
        if not any(project.artifact(path).is_broken for path in generated.paths):
            edits.append(edit)
    return [edit for edit in edits if not any(w.covers.start <= edit.span.start < w.covers.end for w in waivers)]
