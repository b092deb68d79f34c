"""The rule that a section says so when it quotes a figure that is not the project's own."""

from collections import defaultdict
from collections.abc import Iterator

from cortex_reports.analysis.analyser import Analyser, Analysis
from cortex_reports.claims.claims import Claim
from cortex_reports.docs.model import Section
from cortex_reports.model.findings import Finding
from cortex_reports.model.run import EvidenceClass, Run

_BLOCKS_WITH_A_NOTICE = ("notice", "ledger", "results", "compare", "ablation")


def missing_notices(analyser: Analyser, analysis: Analysis) -> Iterator[Finding]:
    noticed = _noticed_by_blocks(analysis)
    settled: set[Section] = set()
    for claim, run in _quoted_runs(analysis):
        section = claim.passage.section
        evidence_class = analyser.project.assessor.assess(run).evidence_class
        if section in settled or evidence_class >= EvidenceClass.MEASURED:
            continue
        if any(run.path in noticed[above] for above in section.lineage()):
            continue
        settled.add(section)
        if not _gives_notice(analysis, section):
            doc = analysis.document
            message = f"this section quotes `{run.name}`, which is {evidence_class} evidence, and does not say so"
            marker = doc.markup.comment(f"render: notice of={run.name}")
            hint = f"Say that it is {evidence_class}, or add `{marker}`."
            yield doc.finding("missing-notice", claim.span, message, hint, (run.path,))


def _quoted_runs(analysis: Analysis) -> Iterator[tuple[Claim, Run]]:
    for claim in analysis.claims:
        if claim.marker.kind == "claim":
            for citation in claim.outcome.citations:
                yield claim, citation.run


def _noticed_by_blocks(analysis: Analysis) -> dict[Section, set[str]]:
    """The paths of the runs whose class a block in each section states."""
    noticed: dict[Section, set[str]] = defaultdict(set)
    for generated in analysis.blocks:
        if generated.name in _BLOCKS_WITH_A_NOTICE:
            noticed[generated.block.section].update(run.path for run in generated.runs)
    return noticed


def _gives_notice(analysis: Analysis, section: Section) -> bool:
    texts = [analysis.prose.of(passage) for passage in section.passages]
    texts += [analysis.prose.of_label(above.heading) for above in section.lineage()]
    return any(text.mentions("notice") for text in texts)
