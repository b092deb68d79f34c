"""Matches scores and timings. In a table, the cells of a row or a column help to decide one another."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from cortex_reports.binding.contradictions import rival_in
from cortex_reports.binding.mentions import TELLING_DIGITS, Mention
from cortex_reports.binding.source_index import Shortlist, SourceIndex
from cortex_reports.binding.sources import NumberSource
from cortex_reports.binding.verdicts import UNMATCHED, BindVerdict, Trial, attempt
from cortex_reports.claims.claims import ClaimReader
from cortex_reports.docs.model import Cell, Table
from cortex_reports.language.concepts import AFTER, BEFORE, OURS, Words

_MOST_SUGGESTIONS = 20


class _RowOrColumn(NamedTuple):
    table: Table
    kind: Literal["column", "row"]
    position: int


def _lines_through(cell: Cell) -> tuple[_RowOrColumn, _RowOrColumn]:
    return _RowOrColumn(cell.table, "column", cell.column), _RowOrColumn(cell.table, "row", cell.row)


class ScoreMatcher:
    def __init__(self, reader: ClaimReader, index: SourceIndex, mentions: Sequence[Mention]) -> None:
        self._reader = reader
        self._index = index
        self._shortlists = {mention: index.shortlist(mention) for mention in mentions}
        self._trials: dict[tuple[Mention, NumberSource], Trial] = {}
        self._leading_series = self._find_leading_series()

    def verdicts(self) -> dict[Mention, BindVerdict]:
        verdicts = {mention: self._decide(mention) for mention in self._shortlists}
        claimants: dict[tuple[Table, NumberSource], list[Mention]] = defaultdict(list)
        for mention, verdict in verdicts.items():
            if verdict.status == "bound" and verdict.source and mention.passage.cell:
                claimants[mention.passage.cell.table, verdict.source].append(mention)
        # One source cannot be two cells of a table.
        for (_, source), mentions in claimants.items():
            if len({mention.passage for mention in mentions}) == 1:
                continue
            for mention in mentions:
                if not mention.claim and not all(self._explained_headers(mention, source)):
                    verdicts[mention] = BindVerdict("ambiguous", verdicts[mention].expressions)
        return verdicts

    def _try(self, mention: Mention, source: NumberSource) -> Trial:
        if (mention, source) not in self._trials:
            self._trials[mention, source] = attempt(self._reader, mention, source.expression)
        return self._trials[mention, source]

    def _holding(self, mention: Mention, sources: Sequence[NumberSource]) -> list[NumberSource]:
        return [source for source in sources if self._try(mention, source).holds]

    def _find_leading_series(self) -> dict[_RowOrColumn, set[Words]]:
        """For each row and column, the series of runs that explain the most of its cells."""
        explaining: dict[_RowOrColumn, dict[Cell, set[Words]]] = defaultdict(lambda: defaultdict(set))
        for mention, shortlist in self._shortlists.items():
            cell = mention.passage.cell
            sources = shortlist.named or shortlist.hinted
            if not cell or not sources:
                continue
            if not mention.claim:
                sources = self._holding(mention, sources)
            for line in _lines_through(cell):
                explaining[line][cell].update(source.series for source in sources)
        return {line: _majority(list(cells.values())) for line, cells in explaining.items()}

    def _narrowed(self, mention: Mention) -> Shortlist:
        """To the series that lead in its column and its row."""
        shortlist = self._shortlists[mention]
        if mention.passage.cell is None:
            return shortlist
        for line in _lines_through(mention.passage.cell):
            leading = self._leading_series.get(line, set())
            named = [source for source in shortlist.named if source.series in leading]
            hinted = [source for source in shortlist.hinted if source.series in leading]
            if named or hinted:
                shortlist = shortlist._replace(named=named, hinted=hinted)
        return shortlist

    def _decide(self, mention: Mention) -> BindVerdict:
        if mention.claim:
            cited = self._shortlists[mention].named
            return BindVerdict("bound", [mention.claim.marker.body], cited[0]) if cited else UNMATCHED
        named, hinted, names_metric = self._narrowed(mention)
        holding = self._holding(mention, named)
        if holding:
            is_in_table = mention.passage.cell is not None
            is_singled_out = is_in_table or len(named) == 1 or mention.significant_digits >= 2
        else:
            holding = self._holding(mention, hinted)
            names_another = bool(named) and names_metric
            is_singled_out = mention.significant_digits >= TELLING_DIGITS and not names_another

        if len(holding) == 1 and is_singled_out and self._is_about(mention, holding[0]):
            return self._try(mention, holding[0]).verdict(holding[0])
        differs_from_its_source = len(named) == 1 and named != holding
        if differs_from_its_source and self._is_about(mention, named[0]):
            return self._try(mention, named[0]).verdict(named[0])
        if holding:
            return BindVerdict("ambiguous", [self._try(mention, source).expression for source in holding])
        comparable = [source for source in named[:_MOST_SUGGESTIONS] if self._try(mention, source).difference]
        return BindVerdict("unmatched", [source.expression for source in comparable])

    def _is_about(self, mention: Mention, source: NumberSource) -> bool:
        index = self._index
        if index.other_settings.rule_out(mention, source):
            return False
        is_the_only_run = len(index.alike(source)) == 1
        if is_the_only_run and BEFORE not in source.words and _is_of_the_past(mention):
            return False
        if mention.passage.cell:
            return self._cell_is_about(mention, mention.passage.cell, source)
        if any(map(self._names_both_sides, mention.clauses)):
            return False
        return index.subjects.sentence_is_about(mention, source.words, index.product)

    def _names_both_sides(self, clause: str) -> bool:
        concepts = self._index.concepts
        product = self._index.product
        names_us = concepts.spoken(clause) & (product | {OURS})
        return bool(names_us and rival_in(concepts, clause, product))

    def _cell_is_about(self, mention: Mention, cell: Cell, source: NumberSource) -> bool:
        explains_column, explains_row = self._explained_headers(mention, source)
        column, row = _lines_through(cell)
        # A header that the source does not explain can be the name of its run, if its whole line is that run's.
        fits_column = explains_column or self._leading_series.get(column) == {source.series}
        fits_row = explains_row or self._leading_series.get(row) == {source.series}
        if fits_column and fits_row:
            return True
        abbreviates_part = explains_row and self._index.concepts.spoken(cell.column_header) & source.part
        needed_digits = TELLING_DIGITS if abbreviates_part else TELLING_DIGITS + 1
        if mention.significant_digits < needed_digits:
            return False
        return (explains_column or explains_row) and self._try(mention, source).holds

    def _explained_headers(self, mention: Mention, source: NumberSource) -> list[bool]:
        """Whether the source explains the cell's column header, and its row's."""
        cell = mention.passage.cell
        headers = (cell.column_header, cell.row_header) if cell else ()
        names = self._index.product | source.words
        return [self._index.subjects.label_is_about(header, names) for header in headers]


def _majority(ballots: Sequence[Iterable[Words]]) -> set[Words]:
    """Those on the most ballots, if that is at least two and more than half."""
    votes: Counter[Words] = Counter()
    for ballot in ballots:
        votes.update(ballot)
    most = max(votes.values(), default=0)
    if most < 2 or most <= len(ballots) / 2:
        return set()
    return {series for series, count in votes.items() if count == most}


def _is_of_the_past(mention: Mention) -> bool:
    for near in mention.own_surroundings:
        if phase := near.words & {BEFORE, AFTER}:
            return phase == {BEFORE}
    return False
