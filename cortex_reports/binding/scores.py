"""Matches scores and timings. In a table, the cells of a line help to decide one another."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence

from cortex_reports.binding.mentions import Mention
from cortex_reports.binding.other_settings import is_elsewhere
from cortex_reports.binding.source_index import Pointed, SourceIndex
from cortex_reports.binding.sources import Source
from cortex_reports.binding.subjects import label_is_about, sentence_is_about
from cortex_reports.binding.verdicts import Trial, Verdict, attempt
from cortex_reports.binding.words import AFTER, BEFORE, OURS, spoken
from cortex_reports.claims.claims import ClaimReader
from cortex_reports.docs.model import Cell

Family = frozenset[str]

# A number with this many significant digits rarely matches by chance.
TELLING_FIGURES = 3


class Levels:
    def __init__(self, reader: ClaimReader, index: SourceIndex, mentions: Sequence[Mention]) -> None:
        self._reader, self._index, self._mentions = reader, index, mentions
        self._pointed = {mention: index.point(mention) for mention in mentions}
        self._trials: dict[tuple[Mention, Source], Trial] = {}
        self._columns = self._families(lambda cell: cell.column)
        self._rows = self._families(lambda cell: cell.row)

    def verdicts(self) -> dict[Mention, Verdict]:
        found = {mention: self._decide(mention) for mention in self._mentions}
        claimed: dict[object, list[Mention]] = defaultdict(list)
        for mention, verdict in found.items():
            if verdict.status == "bound" and mention.passage.cell:
                claimed[mention.passage.cell.table, verdict.source].append(mention)
        # One source cannot be two cells of a table.
        for rivals in claimed.values():
            if len({mention.passage for mention in rivals}) > 1:
                found |= {
                    m: Verdict("ambiguous", found[m].expressions)
                    for m in rivals
                    if not (m.claim or all(self._explained_labels(m, found[m].source)))
                }
        return found

    def _try(self, mention: Mention, source: Source) -> Trial:
        if (mention, source) not in self._trials:
            self._trials[mention, source] = attempt(self._reader, mention, source.expression)
        return self._trials[mention, source]

    def _holding(self, mention: Mention, sources: Sequence[Source]) -> list[Source]:
        return [source for source in sources if self._try(mention, source).holds]

    def _families(self, line_of: Callable[[Cell], int]) -> dict[object, set[Family]]:
        """For each line of a table, the runs that explain the most of its cells, if that is most of them."""
        lines: dict[object, dict[Cell, set[Family]]] = defaultdict(dict)
        for mention, pointed in self._pointed.items():
            if (cell := mention.passage.cell) and (sources := pointed.named or pointed.hinted):
                families = lines[cell.table, line_of(cell)].setdefault(cell, set())
                families.update(s.family for s in (sources if mention.claim else self._holding(mention, sources)))
        found = {}
        for line, cells in lines.items():
            votes = Counter(family for families in cells.values() for family in families)
            most = max(votes.values(), default=0)
            if most >= 2 and most > len(cells) / 2:
                found[line] = {family for family, count in votes.items() if count == most}
        return found

    def _narrowed(self, mention: Mention) -> Pointed:
        pointed, cell = self._pointed[mention], mention.passage.cell
        for families in (
            (self._columns.get((cell.table, cell.column)), self._rows.get((cell.table, cell.row))) if cell else ()
        ):
            named, hinted = ([s for s in side if s.family in (families or ())] for side in pointed[:2])
            if named or hinted:
                pointed = pointed._replace(named=named, hinted=hinted)
        return pointed

    def _decide(self, mention: Mention) -> Verdict:
        if mention.claim:
            cited = self._pointed[mention].named
            return Verdict("bound", [mention.claim.marker.body], cited[0]) if cited else Verdict("unmatched")
        named, hinted, names_metric = self._narrowed(mention)
        is_telling = mention.figures >= TELLING_FIGURES
        holding = self._holding(mention, named)
        is_singled_out = len(named) == 1 or mention.figures >= 2 or mention.passage.cell is not None
        if not holding:
            holding = self._holding(mention, hinted)
            is_singled_out = is_telling and not (named and names_metric)
        if len(holding) == 1 and is_singled_out and self._is_about(mention, holding[0]):
            return self._try(mention, holding[0]).verdict(holding[0])
        if len(named) == 1 and named != holding and self._is_about(mention, named[0]):
            return self._try(mention, named[0]).verdict(named[0])
        if holding:
            return Verdict("ambiguous", [self._try(mention, source).expression for source in holding])
        return Verdict(
            "unmatched", [source.expression for source in named[:20] if self._try(mention, source).difference]
        )

    def _is_about(self, mention: Mention, source: Source) -> bool:
        index, cell = self._index, mention.passage.cell
        if is_elsewhere(mention, source, index.product):
            return False
        said = [spoken(layer.text) for layer in mention.layers if layer.is_own]
        is_of_the_past = next((BEFORE in near and AFTER not in near for near in said if near & {BEFORE, AFTER}), False)
        if is_of_the_past and BEFORE not in source.words and len(index.alike(source)) == 1:
            return False
        if cell is None:
            if any(index.rival_in(text) and spoken(text) & (index.product | {OURS}) for text in mention.clauses):
                return False
            return sentence_is_about(mention, source.words, index.vocabulary, index.product)
        lines = (self._columns.get((cell.table, cell.column)), self._rows.get((cell.table, cell.row)))
        explained = self._explained_labels(mention, source)
        # A label that the source does not explain can be the name of its run, if its whole line is that run's.
        is_vouched = all(
            is_known or families == {source.family} for is_known, families in zip(explained, lines, strict=True)
        )
        is_abbreviated = explained[1] and spoken(cell.column_header) & source.part
        is_telling = mention.figures > TELLING_FIGURES - bool(is_abbreviated)
        return is_vouched or (is_telling and any(explained) and self._try(mention, source).holds)

    def _explained_labels(self, mention: Mention, source: Source | None) -> list[bool]:
        """Whether the source explains the cell's column header, and its row's."""
        cell, names = mention.passage.cell, self._index.product.union(source.words if source else ())
        return [label_is_about(label, names) for label in (cell.column_header, cell.row_header)] if cell else []
