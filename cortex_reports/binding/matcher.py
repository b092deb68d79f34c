"""Finds the sources of a doc's numbers."""

import re

from cortex_reports.analysis.analyser import Analyser, Analysis
from cortex_reports.binding.derived import DerivedMatcher
from cortex_reports.binding.facts import find_facts
from cortex_reports.binding.index import FactIndex
from cortex_reports.binding.matches import Candidate, NumberMatch
from cortex_reports.binding.mentions import Mention, find_mentions
from cortex_reports.binding.scores import ScoreMatcher
from cortex_reports.binding.source_index import SourceIndex
from cortex_reports.binding.sources import find_sources
from cortex_reports.binding.tables.finder import TableMatcher
from cortex_reports.binding.verdicts import BindVerdict, attempt
from cortex_reports.language.concepts import Concepts

_BEFORE_SUBTITLE = re.compile(r"[:—–(|]| - ")
_LONGEST_PRODUCT_NAME = 2


class Matcher:
    """One for a project."""

    def __init__(self, analyser: Analyser) -> None:
        self._analyser = analyser
        self._concepts = Concepts(analyser.prose_reader)
        self._sources = find_sources(analyser.project, self._concepts)
        self._indexes: dict[str, SourceIndex] = {}
        self.index = FactIndex(find_facts(analyser.project), self._concepts)
        self._tables = TableMatcher(analyser.reader, self.index)

    @property
    def has_sources(self) -> bool:
        return bool(self.index.facts)

    def matches(self, analysis: Analysis) -> list[NumberMatch]:
        """For each result number that has no marker, in the doc's order."""
        product = f"{self._analyser.project.config.product or ''} {_name_in_title(analysis)}"
        if product not in self._indexes:
            self._indexes[product] = SourceIndex(self._sources, self._concepts, product)
        matches = self._tables.matches(analysis)
        for mention, verdict in _decide(self._analyser, analysis, self._indexes[product]).items():
            if not mention.passage.cell and (verdict.status in ("bound", "stale") or mention.is_reported):
                candidates = tuple(self._candidate(mention, expression) for expression in verdict.expressions)
                matches.append(NumberMatch(mention.passage, mention.number, verdict.status, candidates, verdict.detail))
        return sorted(matches, key=lambda match: match.passage.offset(match.number.start))

    def _candidate(self, mention: Mention, expression: str) -> Candidate:
        outcome = self._analyser.reader.outcome("claim", expression)
        value = float(outcome.value.number) if outcome.value else None
        holds = attempt(self._analyser.reader, mention, expression).holds
        return Candidate(expression, value, tuple(sorted(outcome.paths)), holds, 0.0, ())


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
