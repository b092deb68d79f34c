"""Joins the markers that stand before a block to that block: table markers, and those that quote their number."""

from bisect import bisect_left
from operator import attrgetter

from cortex_reports.docs.model import Doc, Marker, Passage, QuotingMarker, Span

_START = attrgetter("start")


class LeadingMarkers:
    def __init__(self, doc: Doc) -> None:
        self._doc = doc
        self._markers: list[Marker] = []
        self._listings: dict[Span, Passage] = {}
        self.has_quoting_markers = False

    def __bool__(self) -> bool:
        return bool(self._markers)

    def add(self, marker: Marker, passage: Passage) -> None:
        if marker.quotation and (passage.kind == "cell" or self._follows_text(marker, passage)):
            self._doc.reject(
                marker, "a marker that quotes its number must stand before its block, on a line of its own"
            )
            return
        if marker.kind == "table" and passage.text[marker.at :].strip():
            self._doc.reject(marker, "a `table` marker must stand right before its table, with no text between")
            return
        self._markers.append(marker)
        self.has_quoting_markers |= marker.quotation is not None

    def _follows_text(self, marker: Marker, passage: Passage) -> bool:
        before = passage.text[: marker.at].rstrip()
        if not before:
            return False
        line_of_text, _ = self._doc.text.position(passage.offset(len(before) - 1))
        return line_of_text == self._doc.text.position(marker.source.start)[0]

    def add_listing(self, whole: Span, body: Passage) -> None:
        self._listings[whole] = body

    def attach(self, units: list[Span], unread: list[Span]) -> None:
        """`units` are paragraphs, lists, tables and the like. `unread` are the parts that hold no passage."""
        worded = [passage for passage in self._doc.passages if passage.text.strip()]
        passages = sorted([*worded, *self._listings.values()], key=attrgetter("source"))
        shown = sorted([*(passage.source for passage in worded), *unread])
        blocks = sorted([*units, *self._listings, *unread], key=lambda unit: (unit.start, -unit.end))
        for marker in self._markers:
            if marker.quotation:
                self._attach_to_block(marker, blocks, passages)
            else:
                self._attach_to_table(marker, shown)

    def _attach_to_table(self, marker: Marker, shown: list[Span]) -> None:
        later = [table for table in self._doc.tables if table.start >= marker.source.end]
        table = min(later, key=_START, default=None)
        next_shown = bisect_left(shown, marker.source.end, key=_START)
        if table is None or bisect_left(shown, table.start, key=_START) > next_shown:
            self._doc.reject(marker, "no table with a header stands right after this `table` marker")
        elif table.marker:
            self._doc.reject(marker, "this table has a marker already")
        else:
            table.marker = marker

    def _attach_to_block(self, marker: Marker, blocks: list[Span], passages: list[Passage]) -> None:
        """In HTML, the block may be the rest of the passage that the marker is in."""
        end = marker.source.end
        following = bisect_left(passages, end, key=attrgetter("source.start"))
        around = passages[following - 1] if following else None
        if around and around.offset(len(around.text.rstrip()) - 1) >= end:
            self._doc.quoting_markers.append(QuotingMarker(marker, [around]))
            return
        within = passages[following : following + 1]
        next_block = bisect_left(blocks, end, key=_START)
        if within and next_block < len(blocks) and blocks[next_block].start <= within[0].source.start:
            after = bisect_left(passages, blocks[next_block].end, key=attrgetter("source.start"))
            within = passages[following:after]
        self._doc.quoting_markers.append(QuotingMarker(marker, within))
