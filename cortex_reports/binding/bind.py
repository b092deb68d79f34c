"""Decides each number of each doc, and writes the markers."""

from typing import NamedTuple

from cortex_reports.analysis.analyser import Analyser, Analysis
from cortex_reports.binding.matcher import Matcher
from cortex_reports.binding.matches import NumberMatch
from cortex_reports.docs.model import Doc, Edit, Span
from cortex_reports.editing.changes import DocChange, apply_edits, write_changes
from cortex_reports.files.text import Text
from cortex_reports.model.errors import UsageError
from cortex_reports.model.progress import tracked, working
from cortex_reports.project.project import Project


class Proposal(NamedTuple):
    path: str
    line: int
    column: int
    number: str
    verdict: NumberMatch


class BindResult(NamedTuple):
    proposals: list[Proposal]
    changes: list[DocChange]
    broken: list[str]
    """Artifacts with errors, to which nothing is bound."""


@working("Binding")
def bind_project(project: Project, write: bool) -> BindResult:
    analyser = Analyser(project)
    matcher = Matcher(analyser)
    if not project.docs or not matcher.has_sources:
        missing = "no result file without errors was found" if project.docs else "no doc was found"
        raise UsageError(f"nothing to bind: {missing}. Run `cortex-reports init`, or name the files.")

    broken = [artifact.path for artifact in project.artifacts if artifact.is_broken]
    result = BindResult([], [], broken)
    for path in tracked(project.docs, "Binding docs"):
        analysis = analyser.read(path)
        if fault := analysis.unreadable:
            raise UsageError(f"{fault.path}:{fault.line}:{fault.column}: {fault.message}")
        _bind_doc(analyser, analysis, matcher.matches(analysis), result)
    if write:
        write_changes(project.root, result.changes)
    return result


def _bind_doc(analyser: Analyser, analysis: Analysis, matches: list[NumberMatch], result: BindResult) -> None:
    document = analysis.document
    edits = {match: _marker_edit(document, match) for match in matches if match.status == "bound"}
    safe = _safe_edits(analyser, analysis, list(edits.values()))
    unsafe = set(edits.values()).difference(safe)
    for match in matches:
        if edits.get(match) in unsafe:
            match = match._replace(status="ambiguous", detail="a marker cannot stand here unseen")
        result.proposals.append(_proposal(document, match))
    if safe:
        result.changes.append(apply_edits(document.path, document.text, safe))


def _proposal(document: Doc, match: NumberMatch) -> Proposal:
    line, column = document.text.position(match.passage.offset(match.number.start))
    on_one_line = " ".join(match.number.text.split())
    return Proposal(document.path, line, column, on_one_line, match)


def _marker_edit(document: Doc, match: NumberMatch) -> Edit:
    """After the number, and after the emphasis, link or badge that ends with it."""
    number = match.number
    is_count = number.tally and not (number.unit or number.total) and number.scale == 1
    end = number.digits[1] if is_count else number.end
    offset = document.markup.marker_offset(match.passage, number.start, end)
    return Edit(Span(offset, offset), document.markup.comment(f"claim: {match.candidates[0].expression}"))


def _safe_edits(analyser: Analyser, analysis: Analysis, edits: list[Edit]) -> list[Edit]:
    """Those after which the doc renders as before, and each new marker checks its number. Found by halving."""
    if not edits or _are_safe(analyser, analysis, edits):
        return edits
    if len(edits) == 1:
        return []
    middle = len(edits) // 2
    return _safe_edits(analyser, analysis, edits[:middle]) + _safe_edits(analyser, analysis, edits[middle:])


def _are_safe(analyser: Analyser, analysis: Analysis, edits: list[Edit]) -> bool:
    document = analysis.document
    edited = apply_edits(document.path, document.text, edits).after
    checked = analyser.analyse(document.path, Text(edited))
    is_each_read = len(checked.claims) == len(analysis.claims) + len(edits)
    if not is_each_read or _count_faults(checked) != _count_faults(analysis):
        return False
    return document.markup.looks_the_same(document.text.content, edited)


def _count_faults(analysis: Analysis) -> int:
    return len(analysis.document.bad_markers) + sum(len(claim.faults) for claim in analysis.claims)
