"""A hand-written table may not rank figures that were measured under different protocols."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from cortex_reports.analysis.analyser import Analyser, Analysis
from cortex_reports.claims.claims import Claim
from cortex_reports.claims.values import Citation
from cortex_reports.docs.model import Passage
from cortex_reports.evidence.comparison import Comparison, compare_measurements
from cortex_reports.evidence.differences import Difference, differences_in_name
from cortex_reports.model.findings import Finding
from cortex_reports.model.metric import Metric
from cortex_reports.model.run import name_key

_NAMES_A_METRIC = re.compile(
    r"recall|^r\d|hit|ndcg|mrr|retriev|recupera|acc|judge|juez|answer|qa|exactitud|precisi|acierto"
)


class Entrant(NamedTuple):
    claim: Claim
    citation: Citation
    metric: Metric
    system: str
    label: str
    """The text that tells it from the others in its column or row."""


def mixed_rankings(analyser: Analyser, analysis: Analysis) -> Iterator[Finding]:
    for table in analysis.document.tables:
        header, body = table.rows[0], table.rows[1:]
        if not any(cell.markers for row in body for cell in row):
            continue
        labels = [" ".join(cell.text for cell in row if not cell.markers) for row in body]
        lines = [list(zip((row[column] for row in body), labels, strict=True)) for column in range(len(header))]
        # With systems across the top, it is each row that ranks them.
        across = [column for column, cell in enumerate(header) if analyser.detector.system_in(cell.text)]
        lines += [[(row[column], header[column].text) for column in across] for row in body]
        for line in lines:
            for entrant, comparison in _misfits(_entrants(analyser, analysis, line)):
                message = f"this table ranks figures under different protocols: {comparison.why_incomparable()}"
                hint = "Give each protocol its own table, or use a `ledger` block."
                paths = (comparison.before.path, comparison.after.path)
                yield analysis.document.finding("incomparable", entrant.claim.span, message, hint, paths)


def _entrants(analyser: Analyser, analysis: Analysis, line: Sequence[tuple[Passage, str]]) -> list[Entrant]:
    found = []
    for cell, label in line:
        for claim in analysis.claims_in.get(cell, ())[:1]:
            value = claim.outcome.value
            if value and value.kind == "level":
                citation = value.citations[0]
                system = citation.run.system or analyser.detector.product
                is_default = name_key(system) == name_key(analyser.detector.product)
                system = (is_default and analyser.detector.system_in(label)) or system
                found.append(Entrant(claim, citation, value.metric, name_key(system), name_key(label + cell.text)))
    return found


def _compare(one: Entrant, other: Entrant) -> Comparison:
    """A raw value has no metric on record, but its key can still show that the two sides differ."""
    comparison = compare_measurements(*one.citation, *other.citation)
    names = (one.metric, other.metric)
    if comparison.comparable and differences_in_name(*names):
        return replace(comparison, differences=(*comparison.differences, Difference("metric", "protocol", *names)))
    return comparison


def _misfits(entrants: list[Entrant]) -> Iterator[tuple[Entrant, Comparison]]:
    distinct = list({(e.system, e.citation.run.path, id(e.citation.measurement)): e for e in entrants}.values())
    each_once = len({entrant.system for entrant in distinct}) == len(distinct)
    for index, entrant in enumerate(distinct):
        source = (entrant.system, entrant.citation.run.path)
        others = (other for other in distinct[:200] if (other.system, other.citation.run.path) != source)
        pairs = [(other, _compare(other, entrant)) for other in others]
        # A long table gives each system several metrics, and each figure then needs only one counterpart.
        if not each_once and any(other.system != entrant.system and c.comparable for other, c in pairs):
            continue
        for other, comparison in pairs:
            if any(other is earlier for earlier in distinct[:index]) and _is_ranked_against(entrant, other, comparison):
                yield entrant, comparison
                break


def _is_ranked_against(entrant: Entrant, other: Entrant, comparison: Comparison) -> bool:
    """One system's rows may differ in protocol, as long as they say so."""
    if entrant.system != other.system:
        return not comparison.comparable
    fields = {obstacle.field: obstacle for obstacle in comparison.obstacles}
    is_told_apart = any(map(_NAMES_A_METRIC.search, (entrant.label, other.label))) or fields.keys() & {"benchmark", "k"}
    is_sweep = entrant.metric.cutoff and other.metric.cutoff
    if differences_in_name(entrant.metric, other.metric) and not (is_told_apart or is_sweep):
        return True
    if fields.keys() & {"metric", "evaluator", "subset", "k", "unit"}:
        return False
    return any(
        name_key(obstacle.before)[:4] not in other.label and name_key(obstacle.after)[:4] not in entrant.label
        for field, obstacle in fields.items()
        if field in ("benchmark", "judge")
    )
