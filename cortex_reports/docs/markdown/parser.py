"""Parses a doc into sections, passages, generated blocks and waivers."""

import re
from bisect import bisect_left
from functools import cache
from typing import Any, Literal

from markdown_it import MarkdownIt
from markdown_it.common.utils import normalizeReference
from markdown_it.token import Token

from cortex_reports.docs.markdown.containers import indented_container
from cortex_reports.docs.markdown.inline import InlineReader
from cortex_reports.docs.model import Block, Cell, Doc, Marker, Passage, Section, Span, Table, Waiver
from cortex_reports.model.errors import did_you_mean
from cortex_reports.model.rules import RULES

_FRONT_MATTER = re.compile(r"---[ \t]*\r?\n(?=[\w\"'-]+:|#)(?:.*\n)*?(?:---|\.\.\.)[ \t]*(?=\r?\n|\Z)")
_ELEMENT = re.compile(r"(?i)<(/?)(?:div|table|center)\b")
_ANY_MARKER = re.compile(r"<!--\s*(?:claim|evidence|render):")


@cache
def _block_parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": 100}).enable("table").disable(["inline", "text_join"])
    parser.block.ruler.before("fence", "container", indented_container, {"alt": ["paragraph", "reference"]})
    return parser


def parse_markdown(document: Doc) -> Doc:
    return _Builder(document).build()


class _Builder:
    def __init__(self, document: Doc) -> None:
        self._document = document
        self._text = document.text
        self._environment: dict[str, Any] = {}
        self._section = Section(is_title=True)
        self._table = Table()
        self._cursor = 0
        self._open_elements = 0
        self._open_block: Marker | None = None
        self._lead_ins: list[Passage | None] = []
        self._read: list[Span] = []
        self._units: list[Span] = []
        self._allows: list[tuple[Marker, Passage]] = []
        document.sections.append(self._section)

    def build(self) -> Doc:
        content = self._text.content
        if front := _FRONT_MATTER.match(content):
            content = "\n" * front[0].count("\n") + content[front.end() :]
            self._read.append(Span(*front.span()))
        previous = Token("", "", 0)
        for token in _block_parser().parse(content, self._environment):
            self._visit(token, previous)
            previous = token
        if self._open_block:
            self._reject(self._open_block, "this block has no `<!-- /render -->`")
        self._attach_waivers()
        self._reject_unread_markers()
        return self._document

    def _lines(self, token: Token) -> Span:
        starts, (first, last) = self._text.line_starts, token.map or (0, 0)
        return Span(starts[first], starts[last] if last < len(starts) else len(self._text.content))

    def _visit(self, token: Token, previous: Token) -> None:
        kind = token.type
        if kind == "inline" and previous.type in ("th_open", "td_open"):
            self._add_cell(token)
        elif kind == "inline" and previous.type == "heading_open":
            self._add_heading(token, int(previous.tag[1]))
        elif kind in ("inline", "html_block") or (kind == "code_block" and self._open_elements > 0):
            # CommonMark takes indented HTML after a blank line for code. MkDocs shows it.
            if kind != "inline":
                self._open_elements += sum(-1 if slash else 1 for slash in _ELEMENT.findall(token.content))
            self._add(self._passage("paragraph" if kind == "inline" else "html", *self._raw_of(token)))
        elif kind in ("fence", "code_block"):
            self._read.append(self._lines(token))
        elif kind == "table_open":
            self._table = Table()
            if not self._open_block:
                self._document.tables.append(self._table)
        elif kind == "tr_open":
            self._table.rows.append([])
            self._cursor = self._lines(token).start
        elif kind.endswith("_list_open"):
            last = self._section.passages[-1] if self._section.passages else None
            self._lead_ins.append(last if last and last.text.rstrip().endswith(":") else None)
        elif kind.endswith("_list_close"):
            self._lead_ins.pop()
        if token.map and token.nesting == 1 and kind not in ("thead_open", "tbody_open", "tr_open"):
            self._units.append(self._lines(token))

    def _raw_of(self, token: Token) -> tuple[int, str]:
        """A token's text as it stands in the file, with the quote marks of later lines blanked."""
        first = (token.map or [0])[0]
        pieces: list[str] = []
        start = end = self._text.line_starts[first]
        for number, line in enumerate(token.content.split("\n"), first):
            if line := line.strip():
                offset = self._text.line_starts[number] + max(0, self._text.line(number + 1).rfind(line))
                if pieces:
                    pieces.append(self._text.content[end:offset].replace(">", " "))
                else:
                    start = offset
                pieces.append(line)
                end = offset + len(line)
        return start, "".join(pieces)

    def _passage(self, kind: Literal["paragraph", "heading", "cell", "html"], start: int, raw: str) -> Passage:
        passage = Passage(kind, self._section, Span(start, start + len(raw)))
        passage.lead_in = self._lead_ins[-1] if self._lead_ins else None
        InlineReader(passage, raw, self._definition).read()
        return passage

    def _definition(self, label: str) -> tuple[str, int] | None:
        reference = self._environment.get("references", {}).get(normalizeReference(label))
        if not reference:
            return None
        line = reference["map"][0]
        return self._text.line(line + 1), self._text.line_starts[line]

    def _add_heading(self, token: Token, level: int) -> None:
        passage = self._passage("heading", *self._raw_of(token))
        if not self._open_block:
            parent = self._section
            while parent.parent and parent.level >= level:
                parent = parent.parent
            is_title = level == 1 and len(self._document.sections) == 1
            self._section = passage.section = Section(passage.text.strip(), level, parent, is_title)
            self._document.sections.append(self._section)
        self._add(passage)

    def _add_cell(self, token: Token) -> None:
        raw = token.content.replace("|", "\\|")
        start = self._text.content.find(raw, self._cursor, self._lines(token).end)
        start = self._cursor if start < 0 else start
        self._cursor = start + len(raw)
        passage = self._passage("cell", start, raw)
        passage.cell = Cell(self._table, len(self._table.rows) - 1, len(self._table.rows[-1]))
        self._table.rows[-1].append(passage)
        self._add(passage)

    def _add(self, passage: Passage) -> None:
        self._read.append(passage.source)
        was_generated = self._open_block is not None
        kept = []
        for marker in passage.markers:
            if marker.kind in ("render", "/render"):
                self._delimit_block(marker)
            elif self._open_block:
                continue
            elif marker.kind == "bad":
                self._document.bad_markers.append(marker)
                kept.append(marker)
            elif marker.kind == "allow":
                self._allows.append((marker, passage))
            else:
                kept.append(marker)
        passage.markers = kept
        if was_generated and self._open_block:
            return
        if passage.kind == "html" and passage.text.strip():
            self._units.append(passage.source)
        self._section.passages.append(passage)
        self._document.passages.append(passage)

    def _delimit_block(self, marker: Marker) -> None:
        opener, self._open_block = self._open_block, None
        line, column = self._text.position(marker.source.start)
        before = self._text.line(line)[: column - 1]
        after = self._text.line(line)[column - 1 + marker.source.end - marker.source.start :]
        if before.strip("> \t") or after.strip():
            self._reject(marker, "a block's marker must stand on a line of its own")
        elif marker.kind == "render":
            if opener:
                self._reject(opener, "this block is not closed before the next one opens")
            self._open_block = marker
        elif opener is None:
            self._reject(marker, "this closes a block that was never opened")
        else:
            body = Span(opener.source.end, marker.source.start)
            self._document.blocks.append(Block(opener, self._section, body, before))
            self._units.append(Span(opener.source.start, marker.source.end))

    def _reject(self, marker: Marker, reason: str) -> None:
        self._document.bad_markers.append(marker._replace(kind="bad", body=reason))

    def _attach_waivers(self) -> None:
        units = sorted(self._units, key=lambda unit: (unit.start, -unit.end)) if self._allows else []
        starts = [unit.start for unit in units]
        for marker, passage in self._allows:
            rule, _, reason = marker.body.partition(" ")
            rule = rule.rstrip(":,")
            if rule not in RULES:
                self._reject(marker, f"`{rule}` is not a rule. {did_you_mean(rule, RULES)}".rstrip())
            elif not reason.strip():
                self._reject(marker, f"a waiver needs a reason after `{rule}`")
            else:
                following = units[bisect_left(starts, marker.source.end) :][:1] or [marker.source]
                covers = passage.source if passage.text.strip() else following[0]
                self._document.waivers.append(Waiver(rule, reason.strip(), marker, covers))

    def _reject_unread_markers(self) -> None:
        """markdown-it drops surplus table cells and what is nested too deeply."""
        read = sorted(self._read)
        for match in _ANY_MARKER.finditer(self._text.content):
            index = bisect_left(read, (match.start() + 1, 0)) - 1
            if index < 0 or read[index].end <= match.start():
                reason = "this marker is outside the page's text: in a surplus table cell or a link definition"
                self._reject(Marker("bad", "", Span(*match.span()), 0), reason)
