"""Decides each number of each doc, and writes the markers."""

import re
from typing import NamedTuple

from cortex_reports.analysis.analyser import Analyser, Analysis
from cortex_reports.binding.derived import DerivedMatcher
from cortex_reports.binding.mentions import Mention, find_mentions
from cortex_reports.binding.scores import ScoreMatcher
from cortex_reports.binding.source_index import SourceIndex
from cortex_reports.binding.sources import find_sources
from cortex_reports.binding.verdicts import BindVerdict
from cortex_reports.docs.model import Doc, Edit, Span
from cortex_reports.editing.changes import DocChange, apply_edits, write_changes
from cortex_reports.files.text import Text
from cortex_reports.language.concepts import Concepts
from cortex_reports.model.errors import UsageError
from cortex_reports.model.progress import tracked, working
from cortex_reports.project.project import Project

_BEFORE_SUBTITLE = re.compile(r"[:—–(|]| - ")
_LONGEST_PRODUCT_NAME = 2


class Proposal(NamedTuple):
    path: str
    line: int
    column: int
    number: str
    verdict: BindVerdict


class BindResult(NamedTuple):
    proposals: list[Proposal]
    changes: list[DocChange]
    broken: list[str]
    """Artifacts with errors, to which nothing is bound."""


@working("Binding")
def bind_project(project: Project, write: bool) -> BindResult:
    analyser = Analyser(project)
    concepts = Concepts(analyser.prose_reader)
    sources = find_sources(project, concepts)
    if not project.docs or not sources:
        missing = "no result file without errors was found" if project.docs else "no doc was found"
        raise UsageError(f"nothing to bind: {missing}. Run `cortex-reports init`, or name the files.")

    broken = [artifact.path for artifact in project.artifacts if artifact.is_broken]
    result = BindResult([], [], broken)
    indexes: dict[str, SourceIndex] = {}
    for path in tracked(project.docs, "Binding docs"):
        analysis = analyser.read(path)
        if fault := analysis.unreadable:
            raise UsageError(f"{fault.path}:{fault.line}:{fault.column}: {fault.message}")
        product = f"{project.config.product or ''} {_name_in_title(analysis)}"
        if product not in indexes:
            indexes[product] = SourceIndex(sources, concepts, product)
        _bind_doc(analyser, analysis, indexes[product], result)
    if write:
        write_changes(project.root, result.changes)
    return result


def _bind_doc(analyser: Analyser, analysis: Analysis, index: SourceIndex, result: BindResult) -> None:
    document = analysis.document
    verdicts = _decide(analyser, analysis, index)
    edits = {}
    for mention, verdict in verdicts.items():
        if verdict.status == "bound":
            edits[mention] = _marker_edit(document, mention, verdict.expressions[0])
    safe = _safe_edits(analyser, analysis, list(edits.values()))
    unsafe = set(edits.values()).difference(safe)
    for mention, verdict in verdicts.items():
        if edits.get(mention) in unsafe:
            verdict = BindVerdict("ambiguous", verdict.expressions, detail="a marker cannot stand here unseen")
        if verdict.status in ("bound", "stale") or mention.is_reported:
            result.proposals.append(_proposal(document, mention, verdict))
    if safe:
        result.changes.append(apply_edits(document.path, document.text, safe))


def _name_in_title(analysis: Analysis) -> str:
    """A README's title names the product too."""
    document = analysis.document
    titles = [section.heading for section in document.sections if section.is_title and section.level]
    if not titles or not document.path.lower().startswith("readme"):
        return ""
    name = _BEFORE_SUBTITLE.split(titles[0])[0]
    if len(name.split()) > _LONGEST_PRODUCT_NAME or analysis.prose.of_label(name).mentions("results_heading"):
        return ""
    return name


def _decide(analyser: Analyser, analysis: Analysis, index: SourceIndex) -> dict[Mention, BindVerdict]:
    """For each number that has no marker, in the doc's order."""
    mentions = list(find_mentions(analysis, index.concepts))
    may_be_stored = [mention for mention in mentions if mention.kind in ("level", "count")]
    stored = ScoreMatcher(analyser.reader, index, may_be_stored).verdicts()
    scores = {mention: verdict for mention, verdict in stored.items() if mention.kind == "level"}
    derived = DerivedMatcher(analyser.reader, index, scores)
    verdicts = {}
    for mention in mentions:
        if mention.claim:
            continue
        # A whole number is a raw value only where its surroundings spell out its key.
        is_stored_count = (
            mention.kind == "count" and stored[mention].status == "bound" and mention.significant_digits >= 2
        )
        if mention in scores or is_stored_count:
            verdicts[mention] = stored[mention]
        else:
            verdicts[mention] = derived.decide(mention)
    return verdicts


def _proposal(document: Doc, mention: Mention, verdict: BindVerdict) -> Proposal:
    line, column = document.text.position(mention.passage.offset(mention.number.start))
    on_one_line = " ".join(mention.number.text.split())
    return Proposal(document.path, line, column, on_one_line, verdict)


def _marker_edit(document: Doc, mention: Mention, expression: str) -> Edit:
    """After the number, and after the emphasis, link or badge that ends with it."""
    number = mention.number
    end = number.digits[1] if mention.kind == "count" else number.end
    offset = document.markup.marker_offset(mention.passage, number.start, end)
    return Edit(Span(offset, offset), document.markup.comment(f"claim: {expression}"))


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
