"""Which evidence stands behind a sentence: what it cites, else its section, else the sections above."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from cortex_reports.analysis.analyser import Analysis
from cortex_reports.claims.claims import Claim
from cortex_reports.claims.values import Citation
from cortex_reports.docs.model import Passage, Section
from cortex_reports.evidence.comparison import Comparison
from cortex_reports.model.run import Measurement

Pair = tuple[Comparison, Measurement | None, Measurement | None]
"""A comparison that the doc makes, with its measurements before and after."""


_INTRODUCES_BASELINE = re.compile(
    r"(?i)\b(?:from|than|against|versus|vs\.?|desde|frente al?)(?: \w+'s| the| an?| un| el)? \Z"
)


@dataclass
class Evidence:
    citations: dict[tuple[str, int], Citation] = field(default_factory=dict)
    pairs: dict[object, Pair] = field(default_factory=dict)
    summaries: list[Citation] = field(default_factory=list)
    """Shares and means of raw values, each with the counts that it was made from."""
    has_unchecked: bool = False
    metrics: set[str] = field(default_factory=set)
    """For a raw value, its key."""
    baselines: set[str] = field(default_factory=set)
    """The runs that the text sets others against, as in "up from 26%"."""

    def __bool__(self) -> bool:
        return bool(self.citations) or self.has_unchecked

    def cite(self, citations: Iterable[Citation]) -> None:
        self.citations.update(((c.run.path, id(c.measurement)), c) for c in citations)

    def add(self, claims: Iterable[Claim]) -> "Evidence":
        for claim in claims:
            self.has_unchecked |= claim.marker.kind == "unchecked"
            self.cite(claim.outcome.citations)
            self.metrics |= claim.outcome.metrics
            value = claim.outcome.value
            if value and value.measurement and not value.citations[0].measurement:
                self.summaries.append(Citation(value.citations[0].run, value.measurement))
            start = claim.numbers[0].start if claim.numbers else 0
            if _INTRODUCES_BASELINE.search(claim.passage.text, max(0, start - 40), start):
                self.baselines |= claim.outcome.paths
            for contrast in claim.outcome.contrasts:
                if contrast.comparison and id(contrast) not in self.pairs:
                    sides = (contrast.before.as_measurement(), contrast.after.as_measurement())
                    self.pairs[id(contrast)] = (contrast.comparison, *sides)
        return self


class EvidenceMap:
    def __init__(self, analysis: Analysis) -> None:
        self._claims_in = analysis.claims_in
        self._own: dict[Section, Evidence] = {section: Evidence() for section in analysis.document.sections}
        self._passed_down = {section: Evidence() for section in analysis.document.sections if section.is_title}
        for claim in analysis.claims:
            section = claim.passage.section
            self._own[section].add([claim])
            if section.is_title and claim.marker.kind == "evidence":
                self._passed_down[section].add([claim])
        for generated in analysis.blocks:
            evidence = self._own[generated.block.section]
            evidence.cite(map(Citation, generated.runs))
            for comparison in generated.comparisons:
                pairs: list[Pair] = [(comparison, row.before, row.after) for row in comparison.rows]
                evidence.pairs.update((id(pair), pair) for pair in pairs or [(comparison, None, None)])

    def cited_in(self, section: Section) -> Evidence:
        return self._own[section]

    def of_section(self, section: Section) -> Evidence:
        evidence, above = self._own[section], section.parent
        while not evidence and above:
            evidence, above = self._passed_down.get(above, self._own[above]), above.parent
        return evidence

    def of_sentence(self, passage: Passage, start: int, end: int) -> Evidence:
        # A marker may stand just past the full stop.
        cited = [claim for claim in self._claims_in.get(passage, ()) if start < claim.marker.at <= end + 2]
        if not cited and (cell := passage.cell):
            rows = cell.table.rows
            beside = rows[cell.row] if cell.row else [row[cell.column] for row in rows]
            cited = [claim for other in beside for claim in self._claims_in.get(other, ())]
        evidence = Evidence().add(cited)
        if evidence.citations:
            return evidence
        # A number with no source does not take its sentence out from under the section's evidence.
        around = self.of_section(passage.section)
        return replace(around, has_unchecked=True) if evidence.has_unchecked else around
