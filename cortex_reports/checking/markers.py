"""Rules about markers: each must be well formed, and agree with its artifact."""

from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path

from cortex_reports.analysis.analyser import Analyser, Analysis
from cortex_reports.docs.model import Span
from cortex_reports.evidence.comparison import Comparison
from cortex_reports.model.findings import Finding


def malformed_markers(analyser: Analyser, analysis: Analysis) -> Iterator[Finding]:
    if analysis.unreadable:
        yield analysis.unreadable
    for marker in analysis.document.bad_markers:
        hint = "`cortex-reports explain bad-marker` says how a marker is written."
        yield analysis.document.finding("bad-marker", marker.source, marker.body, hint)


def claims(analyser: Analyser, analysis: Analysis) -> Iterator[Finding]:
    for claim in analysis.claims:
        for fault in claim.faults:
            yield analysis.document.finding(fault.rule, claim.span, fault.message, fault.hint, fault.artifacts)


def blocks(analyser: Analyser, analysis: Analysis) -> Iterator[Finding]:
    document = analysis.document
    for generated in analysis.blocks:
        for fault in generated.faults:
            yield document.finding(
                fault.rule, generated.block.marker.source, fault.message, fault.hint, fault.artifacts
            )
    for generated, edit in analysis.stale_blocks:
        marker = generated.block.marker
        message = f"this `{generated.name}` block differs from what its artifacts give"
        found = document.text.content[slice(*edit.span)]
        yield document.finding(
            "stale-block", marker.source, message + _first_difference(found, edit.text), "Run `cortex-reports render`."
        )


def _first_difference(found: str, expected: str) -> str:
    def lines(text: str) -> list[str]:
        squeezed = (" ".join(line.split()) for line in text.splitlines())
        return [line for line in squeezed if line.strip("|-: >")]

    for one, other in zip_longest(lines(found), lines(expected), fillvalue=""):
        if one != other and one and other:
            return f": it has “{one[:120]}”, and should have “{other[:120]}”"
    return ""


def confounded(analyser: Analyser, analysis: Analysis) -> Iterator[Finding]:
    places: list[tuple[Span, Comparison]] = [
        (claim.span, contrast.comparison)
        for claim in analysis.claims
        for contrast in claim.outcome.contrasts
        if contrast.comparison
    ]
    places += [(generated.block.marker.source, c) for generated in analysis.blocks for c in generated.comparisons]
    for span, comparison in places:
        if comparison.comparable and comparison.confounded:
            described = {difference.field: str(difference) for difference in comparison.differences}
            listed = " and ".join(described.get(field, f"{field} (unknown)") for field in comparison.changes)
            message = f"`{comparison.before.name}` and `{comparison.after.name}` differ in {listed}"
            hint = "Compare runs that differ in one thing, or name both differences and waive `confounded`."
            yield analysis.document.finding(
                "confounded", span, message, hint, (comparison.before.path, comparison.after.path)
            )


def uncommitted_artifacts(analyser: Analyser, analysis: Analysis) -> Iterator[Finding]:
    left_out = analyser.project.history.left_out(
        [path for path in analysis.cited_paths if not Path(path).is_absolute()]
    )
    places = [(claim.span, claim.outcome.paths) for claim in analysis.claims]
    for span, paths in (*places, *((generated.block.marker.source, generated.paths) for generated in analysis.blocks)):
        for path in sorted(paths & left_out):
            left_out.remove(path)
            message = f"this cites {path}, which git does not track, so a fresh clone will not have it"
            yield analysis.document.finding("uncommitted-artifact", span, message, "Commit the file.", (path,))
