"""The scores whose source is known, by where they stand. Changes, spreads and counts are matched through them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from enum import IntEnum
from typing import NamedTuple

from cortex_reports.binding.mentions import Mention
from cortex_reports.binding.source_index import SourceIndex
from cortex_reports.binding.sources import NumberSource
from cortex_reports.binding.verdicts import BindVerdict
from cortex_reports.docs.model import Passage, Table
from cortex_reports.language.concepts import AFTER, BEFORE, NO_WORDS, OURS, Words
from cortex_reports.language.sentences import Sentence

_MOST_RUNS = 12


class Phase(IntEnum):
    BASELINE = -1
    UNKNOWN = 0
    CONTENDER = 1


class Anchor(NamedTuple):
    source: NumberSource
    expression: str
    phase: Phase

    def is_like(self, other: "Anchor") -> bool:
        """Whether both are the same measurement of two runs, or of two rows of one file."""
        if self.source.metric != other.source.metric:
            return False
        return self.source.part == other.source.part or self.source.run is other.source.run


def _phase_of(words: Words) -> Phase:
    if BEFORE in words:
        return Phase.BASELINE
    return Phase.CONTENDER if words & {AFTER, OURS} else Phase.UNKNOWN


def _unshown(source: NumberSource) -> Anchor:
    return Anchor(source, source.expression, _phase_of(source.words))


class Anchors:
    def __init__(self, index: SourceIndex, scores: Mapping[Mention, BindVerdict]) -> None:
        self._index = index
        self._by_place: dict[tuple[Passage, Sentence | None], list[Anchor]] = defaultdict(list)
        for mention, verdict in scores.items():
            if verdict.source:
                anchor = Anchor(verdict.source, verdict.expressions[0], self._phase(mention, verdict.source))
                self._by_place[mention.passage, mention.sentence].append(anchor)

    def _phase(self, mention: Mention, source: NumberSource) -> Phase:
        """By the source's name, else by what the doc calls it."""
        phase = _phase_of(source.words)
        if phase is not Phase.UNKNOWN:
            return phase
        said = mention.nearest.words
        if said & self._index.product:
            said |= {OURS}
        return _phase_of(said)

    def with_it(self, mention: Mention) -> list[Anchor]:
        """In its sentence or its cell."""
        return self._by_place.get((mention.passage, mention.sentence), [])

    def beside(self, mention: Mention) -> list[Anchor]:
        """In its sentence, or in its row or else its column, unless it names another metric than theirs."""
        if cell := mention.passage.cell:
            rows = cell.table.rows
            found = self._in_cells(rows[cell.row]) or self._in_cells(row[cell.column] for row in rows)
        else:
            found = self.with_it(mention)
        metrics = self._index.concepts.metrics
        said = metrics & NO_WORDS.union(*(near.words for near in mention.surroundings[:2]))
        by_source = {}
        for anchor in found:
            measured = metrics & anchor.source.metric
            if not said or not measured or said & measured:
                by_source[anchor.source] = anchor
        return list(by_source.values())

    def in_table(self, table: Table) -> list[Anchor]:
        anchors = []
        for row in table.rows:
            anchors += self._in_cells(row)
        return anchors

    def named_by(self, mention: Mention) -> list[Anchor]:
        """The sources that its own words name, which the doc need not show."""
        return [_unshown(source) for source in self._index.shortlist(mention).named[:_MOST_RUNS]]

    def in_other_runs(self, anchor: Anchor) -> list[Anchor]:
        alike = self._index.alike(anchor.source)[:_MOST_RUNS]
        return [_unshown(source) for source in alike if source is not anchor.source]

    def _in_cells(self, cells: Iterable[Passage]) -> list[Anchor]:
        anchors: list[Anchor] = []
        for cell in cells:
            anchors += self._by_place.get((cell, None), ())
        return anchors
