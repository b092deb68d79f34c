"""Decides each number of each doc, and writes the markers."""

import re
from typing import NamedTuple

from cortex_reports.analysis.analyser import Analyser, Analysis
from cortex_reports.binding.derived import Derived
from cortex_reports.binding.mentions import Mention, find_mentions
from cortex_reports.binding.scores import Levels
from cortex_reports.binding.source_index import SourceIndex
from cortex_reports.binding.sources import find_sources
from cortex_reports.binding.verdicts import Verdict
from cortex_reports.docs.model import Doc, Edit, Span
from cortex_reports.editing.changes import DocChange, apply_edits
from cortex_reports.files.text import Text
from cortex_reports.model.errors import UsageError
from cortex_reports.project.project import Project


class Proposal(NamedTuple):
    path: str
    line: int
    column: int
    number: str
    verdict: Verdict


class BindResult(NamedTuple):
    proposals: list[Proposal]
    changes: list[DocChange]
    broken: list[str]
    """Artifacts with errors, to which nothing is bound."""


def bind_project(project: Project, write: bool) -> BindResult:
    sources, analyser = find_sources(project), Analyser(project)
    if not project.docs or not sources:
        missing = "no result file without errors was found" if project.docs else "no doc was found"
        raise UsageError(f"nothing to bind: {missing}. Run `cortex-reports init`, or name the files.")
    result = BindResult([], [], [artifact.path for artifact in project.artifacts if artifact.is_broken])
    for analysis in map(analyser.read, project.docs):
        if fault := analysis.unreadable:
            raise UsageError(f"{fault.path}:{fault.line}:{fault.column}: {fault.message}")
        document = analysis.document
        verdicts = _decide(
            analyser, analysis, SourceIndex(sources, analyser.prose_reader, _product_names(analyser, document))
        )
        edits = {
            mention: _edit(document, mention, v.expressions[0])
            for mention, v in verdicts.items()
            if v.status == "bound"
        }
        safe = _safe_edits(analyser, analysis, list(edits.values())) if edits else []
        unsafe = set(edits.values()).difference(safe)
        for mention, verdict in verdicts.items():
            if edits.get(mention) in unsafe:
                verdict = Verdict("ambiguous", verdict.expressions, detail="a marker cannot stand here unseen")
            if verdict.status in ("bound", "stale") or mention.is_reported:
                place = document.text.position(mention.passage.offset(mention.number.start))
                result.proposals.append(Proposal(document.path, *place, " ".join(mention.number.text.split()), verdict))
        if safe:
            result.changes.append(apply_edits(document.path, document.text, safe))
    for change in result.changes if write else ():
        change.write(project.root)
    return result


def _product_names(analyser: Analyser, document: Doc) -> str:
    """A README's title names the product too."""
    titles = [section.heading for section in document.sections if section.is_title and section.level]
    is_readme = document.path.lower().startswith("readme")
    name = re.split(r"[:—–(|]| - ", titles[0])[0] if titles and is_readme else ""
    is_name = len(name.split()) <= 2 and not analyser.prose_reader.read(name).mentions("results_heading")
    return f"{analyser.prose_reader.product} {name if is_name else ''}"


def _decide(analyser: Analyser, analysis: Analysis, index: SourceIndex) -> dict[Mention, Verdict]:
    mentions = list(find_mentions(analyser, analysis))
    verdicts = Levels(analyser.reader, index, [m for m in mentions if not (m.is_change or m.is_spread)]).verdicts()
    # A whole number is a raw value only where the context spells out its key.
    verdicts = {m: v for m, v in verdicts.items() if not m.is_count or (v.status == "bound" and m.figures >= 2)}
    derived = Derived(analyser.reader, index, {m: v for m, v in verdicts.items() if not m.is_count})
    return {m: verdicts.get(m) or derived.decide(m) for m in mentions if not m.claim}


def _edit(document: Doc, mention: Mention, expression: str) -> Edit:
    """After the number, and after the emphasis, link or badge that ends with it."""
    passage, number = mention.passage, mention.number
    end = number.digits[1] if mention.is_count else number.end
    offset = document.markup.marker_offset(passage, number.start, end)
    return Edit(Span(offset, offset), document.markup.comment(f"claim: {expression}"))


def _safe_edits(analyser: Analyser, analysis: Analysis, edits: list[Edit]) -> list[Edit]:
    """Those after which the doc renders as before, and each new marker checks its number."""
    path, text = analysis.document.path, analysis.document.text

    def faults(checked: Analysis) -> int:
        return len(checked.document.bad_markers) + sum(len(claim.faults) for claim in checked.claims)

    def keep(batch: list[Edit]) -> list[Edit]:
        after = apply_edits(path, text, batch).after
        checked = analyser.analyse(path, Text(after))
        is_read = len(checked.claims) == len(analysis.claims) + len(batch) and faults(checked) == faults(analysis)
        if is_read and analysis.document.markup.looks_the_same(text.content, after):
            return batch
        return keep(batch[: len(batch) // 2]) + keep(batch[len(batch) // 2 :]) if len(batch) > 1 else []

    return keep(edits)
