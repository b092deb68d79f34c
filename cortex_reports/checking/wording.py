"""The wording rules: what a sentence may say, given the evidence behind it."""

import re
from collections.abc import Iterator

from cortex_reports.analysis.analyser import Analyser, Analysis
from cortex_reports.analysis.citations import EvidenceMap
from cortex_reports.checking import contrasts, support
from cortex_reports.checking.support import Case, Shortfall, Test
from cortex_reports.checking.unbound import is_about_results
from cortex_reports.docs.model import Cell, Passage, Section
from cortex_reports.language.detector import Assertion, Detector
from cortex_reports.language.numbers import SCORE
from cortex_reports.model.findings import Finding, Firmness
from cortex_reports.model.run import EvidenceClass, name_key

_TESTS: dict[str, tuple[Test, ...]] = {
    "release": (support.release,),
    "production": (support.beyond_benchmarks,),
    "guarantee": (support.beyond_benchmarks,),
    "reproduced": (support.reproduced,),
    "firsthand": (),
    "independent": (support.independent,),
    "retrieval": (support.retrieval,),
    "beats": (contrasts.superior,),
    "best": (contrasts.superior,),
    "significant": (contrasts.significant,),
    "cause": (contrasts.significant, contrasts.single_cause),
}
_BLOCKS_WITH_A_NOTICE = ("notice", "ledger", "results", "compare", "ablation")
_WORD = re.compile(r"[^\W\d]{2}|[#🏆🥇]")
_LONGEST_STATUS = 7


def wording(analyser: Analyser, analysis: Analysis) -> Iterator[Finding]:
    evidence, document = EvidenceMap(analysis), analysis.document
    for passage in document.passages:
        for assertion in _asserted(analyser.detector, passage):
            span = passage.source_of(assertion.start, assertion.end)
            phrase = " ".join(passage.text[assertion.start : assertion.end].split())
            case = Case(
                assertion,
                evidence.of_sentence(passage, *assertion.sentence.extent),
                analyser.project,
                analyser.detector,
            )
            if _is_concession(case):
                continue
            if not case.evidence:
                if _is_about_benchmarks(case, passage, evidence):
                    hint = "Cite the evidence with a `claim` or `evidence` marker, or soften the wording."
                    yield document.finding(
                        "unsupported-wording", span, f"“{phrase}” stands where no evidence is cited", hint
                    )
            elif shortfall := _shortfall(case):
                paths = tuple(dict.fromkeys(citation.run.path for citation in case.citations))
                message = f"“{phrase}” is not supported: {shortfall.reason}"
                finding = document.finding(assertion.rule, span, message, shortfall.hint, paths)
                yield finding._replace(severity=shortfall.severity, firmness=_firmness(case))


def _shortfall(case: Case) -> Shortfall | None:
    if case.assertion.meaning == "independent":
        case = support.without_replications(case)
    tests = (support.not_our_own, support.other_system, *_TESTS[case.assertion.meaning])
    return next(filter(None, (test(case) for test in tests)), None)


def _firmness(case: Case) -> Firmness:
    if not any(citation.run.disowned for citation in case.citations):
        return "free"
    return "fixed" if case.assertion.rule == "release-wording" else "block-waiver-only"


def _is_concession(case: Case) -> bool:
    """Granting a rival something is no overclaim, unless the evidence cited is that rival's own."""
    assertion, product = case.assertion, case.detector.product
    if assertion.subject is None or name_key(assertion.subject) == name_key(product):
        return False
    cites_subject = any(case.is_about_subject(citation.run) for citation in case.citations)
    if assertion.rule == "release-wording":
        return bool(case.evidence) and not cites_subject and case.detector.is_comparative(assertion)
    if assertion.rule == "superiority-wording":
        words = assertion.sentence.words
        cites_us = any(name_key(case.system_of(citation.run)) == name_key(product) for citation in case.citations)
        return cites_us or case.detector.lexicon["ourselves"].occurs(words) or bool(case.evidence and not cites_subject)
    return False


def _is_about_benchmarks(case: Case, passage: Passage, evidence: EvidenceMap) -> bool:
    # With no score cited, these say nothing strong.
    if case.assertion.meaning in ("retrieval", "firsthand"):
        return False
    talks_of_benchmarks = case.detector.lexicon["benchmark_talk"].occurs(case.assertion.sentence.words)
    return talks_of_benchmarks or is_about_results(passage.section, evidence, case.detector)


def _asserted(detector: Detector, passage: Passage) -> list[Assertion]:
    cell = passage.cell
    assertions = _said_in_cell(detector, passage, cell) if cell else list(detector.assertions(passage.prose))
    if not assertions:
        return []
    leads = [passage.lead_in.prose] if passage.lead_in else []
    if cell:
        leads += [cell.column_header, cell.row_header]
    if any(map(detector.disclaims, leads)):
        return []
    # Under "What this does not show", a bare list item is disowned; a full sentence still speaks for itself.
    if passage.kind != "heading" and detector.disclaims(passage.section.heading):
        assertions = [a for a in assertions if not detector.is_label_like(a)]
    return _in_table(detector, cell, assertions) if cell else assertions


def _answers(cell: Cell) -> list[Passage]:
    """The cells that a header stands over, or beside."""
    table, row, column = cell
    return table.rows[row][1:] if row else [cells[column] for cells in table.rows[1:]]


def _said_in_cell(detector: Detector, passage: Passage, cell: Cell) -> list[Assertion]:
    prose = passage.prose
    if not _WORD.search(prose):
        return []
    if cell.row and cell.column:
        has_score = any(SCORE.search(other.text) for other in cell.table.rows[cell.row])
        return list(detector.assertions(prose, is_on_topic=has_score and len(prose.split()) <= _LONGEST_STATUS))
    said = list(detector.assertions(prose))
    # "Reproduced?" and "Release gate", answered with yes, are statements.
    answered = [] if said else list(detector.assertions(re.sub("[¿?]", " ", prose) + ": ✅"))
    if answered and any(detector.mentions("yes", answer.prose) for answer in _answers(cell)):
        return [a._replace(end=min(a.end, len(prose))) for a in answered if a.start < len(prose)]
    return said


def _in_table(detector: Detector, cell: Cell, assertions: list[Assertion]) -> list[Assertion]:
    """A header such as "Reproduced" asserts only what its cells answer, of the systems that they are about."""
    table, row, column = cell
    if row and column:
        subject = detector.system_in(cell.row_header) or detector.system_in(cell.column_header)
        is_denied = any(detector.is_refusal(other.prose) for other in table.rows[row][column + 1 : column + 2])
        return [] if is_denied else [a._replace(subject=a.subject or subject) for a in assertions]
    answers = _answers(cell)
    if any(detector.mentions("yes", answer.prose) for answer in answers):
        return assertions
    if any(detector.is_refusal(answer.prose) for answer in answers):
        return []
    has_score = any(answer.markers or answer.text.strip()[:1].isdigit() for answer in answers)
    return [
        a
        for a in assertions
        if not answers or (has_score if row or a.meaning == "retrieval" else not detector.is_label_like(a))
    ]


def missing_notices(analyser: Analyser, analysis: Analysis) -> Iterator[Finding]:
    noticed = {
        (generated.block.section, run.path)
        for generated in analysis.blocks
        if generated.name in _BLOCKS_WITH_A_NOTICE
        for run in generated.runs
    }
    settled: set[Section] = set()
    for claim in analysis.claims:
        section = claim.passage.section
        for run, _ in claim.outcome.citations if claim.marker.kind == "claim" else ():
            evidence_class = analyser.project.assessor.assess(run).evidence_class
            if section in settled or evidence_class >= EvidenceClass.MEASURED:
                continue
            lineage = list(section.lineage())
            if any((above, run.path) in noticed for above in lineage):
                continue
            settled.add(section)
            texts = [*(passage.prose for passage in section.passages), *(above.heading for above in lineage)]
            if not any(analyser.detector.mentions("notice", text) for text in texts):
                message = f"this section quotes `{run.name}`, which is {evidence_class} evidence, and does not say so"
                hint = f"Say that it is {evidence_class}, or add `<!-- render: notice of={run.name} -->`."
                yield analysis.document.finding("missing-notice", claim.span, message, hint, (run.path,))
