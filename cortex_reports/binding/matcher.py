"""Finds the sources of a doc's numbers."""

from collections.abc import Iterable

from cortex_reports.analysis.analyser import Analyser, Analysis
from cortex_reports.binding.facts import find_facts
from cortex_reports.binding.index import FactIndex
from cortex_reports.binding.matches import NumberMatch
from cortex_reports.binding.prose.finder import ProseMatcher
from cortex_reports.binding.tables.finder import TableMatcher
from cortex_reports.docs.model import Doc
from cortex_reports.language.concepts import Concepts


class Matcher:
    """One for a project."""

    def __init__(self, analyser: Analyser) -> None:
        self._index = FactIndex(find_facts(analyser.project), Concepts(analyser.prose_reader))
        self._tables = TableMatcher(analyser.reader, self._index)
        self._prose = ProseMatcher(analyser, self._index)
        self._in_tables: dict[Doc, list[NumberMatch]] = {}

    @property
    def has_sources(self) -> bool:
        return bool(self._index.facts)

    def learn(self, analyses: Iterable[Analysis]) -> None:
        """Matches the tables of all docs first, since one doc's prose may repeat another's table."""
        for analysis in analyses:
            self._prose.learn(analysis, self._matches_in_tables(analysis))

    def matches(self, analysis: Analysis) -> list[NumberMatch]:
        """For each result number that has no marker, in the doc's order."""
        in_tables = self._matches_in_tables(analysis)
        matches = [*in_tables, *self._prose.matches(analysis, in_tables)]
        return sorted(matches, key=lambda match: match.passage.offset(match.number.start))

    def _matches_in_tables(self, analysis: Analysis) -> list[NumberMatch]:
        if analysis.document not in self._in_tables:
            self._in_tables[analysis.document] = self._tables.matches(analysis)
        return self._in_tables[analysis.document]
