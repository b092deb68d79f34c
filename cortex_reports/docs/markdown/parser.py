"""Finds the passages of a Markdown doc, and feeds them to a `DocBuilder`."""

import re
from collections.abc import Iterator
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.common.utils import normalizeReference
from markdown_it.token import Token
from markdown_it.utils import EnvType

from cortex_reports.docs.builder import DocBuilder
from cortex_reports.docs.markdown.containers import indented_container
from cortex_reports.docs.markdown.inline import Excerpt, InlineReader, may_hold_syntax
from cortex_reports.docs.markdown.shortcuts import plain_paragraph, whole_table
from cortex_reports.docs.model import Doc, Passage, PassageKind, Span

_FRONT_MATTER = re.compile(
    r"""
    --- [ \t]* \r?\n
    (?= [\w"'-]+: | \# )        # YAML begins with a key or a comment; otherwise the dashes are a rule
    (?: .*\n )*?
    (?: --- | \.\.\. ) [ \t]* (?= \r?\n | \Z )
    """,
    re.VERBOSE,
)
_WRAPPING_TAG = re.compile(r"<(?P<slash>/?)(?:div|table|center)\b", re.IGNORECASE)
_MARKER_OPENING = re.compile(r"<!--\s*(?:claim|evidence|render):")
# markdown-it drops surplus table cells and what is nested too deeply.
_UNREAD = "this marker is outside the page's text: in a surplus table cell or a link definition"


@cache
def _block_parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": 100})
    parser.disable(["inline", "text_join"])
    rules = parser.block.ruler
    rules.before("table", "plain_paragraph", plain_paragraph)
    rules.before("code", "whole_table", whole_table, {"alt": ["paragraph", "reference"]})
    rules.before("fence", "container", indented_container, {"alt": ["paragraph", "reference"]})
    return parser


def parse_markdown(doc: Doc) -> Doc:
    """Fills in a doc that has only its text."""
    _Parser(doc).parse()
    return doc


class _Parser:
    def __init__(self, doc: Doc) -> None:
        self._doc = doc
        self._content = doc.text.content
        self._line_starts = [*doc.text.line_starts, len(self._content)]
        self._builder = DocBuilder(doc, margin_characters="> \t")
        self._environment: EnvType = {}
        self._heading_level = 0
        self._open_tags = 0

    def parse(self) -> None:
        tokens = _block_parser().parse(self._without_front_matter(), self._environment)
        for token in tokens:
            self._visit(token)
        self._builder.finish(self._units(tokens))
        openings = _MARKER_OPENING.finditer(self._content)
        markers = [Span(*opening.span()) for opening in openings]
        self._builder.reject_unread(markers, _UNREAD)

    def _without_front_matter(self) -> str:
        """Each line keeps its number."""
        front = _FRONT_MATTER.match(self._content)
        if not front:
            return self._content
        self._builder.skip(Span(*front.span()))
        blank_lines = "\n" * front[0].count("\n")
        return blank_lines + self._content[front.end() :]

    def _visit(self, token: Token) -> None:
        match token.type:
            case "inline" if self._heading_level:
                heading = self._passage_of("heading", token)
                self._builder.add_heading(heading, self._heading_level)
            case "inline" | "paragraph":
                self._builder.add(self._passage_of("paragraph", token))
            case "heading_open":
                self._heading_level = int(token.tag.removeprefix("h"))
            case "heading_close":
                self._heading_level = 0
            case "table":
                self._add_table(token.meta["rows"])
            case "html_block":
                self._add_html(token)
            # CommonMark takes indented HTML after a blank line for code. MkDocs shows it.
            case "code_block" if self._open_tags > 0:
                self._add_html(token)
            case "code_block" | "fence":
                self._builder.skip(self._lines_of(token))
            case "bullet_list_open" | "ordered_list_open":
                self._builder.open_list()
            case "bullet_list_close" | "ordered_list_close":
                self._builder.close_list()

    def _add_html(self, token: Token) -> None:
        for tag in _WRAPPING_TAG.finditer(token.content):
            self._open_tags += -1 if tag["slash"] else 1
        self._builder.add(self._passage_of("html", token))

    def _add_table(self, cells_by_line: dict[int, list[str]]) -> None:
        rows = [self._row(line, cells) for line, cells in cells_by_line.items()]
        self._builder.add_table(rows)

    def _row(self, line: int, cells: list[str]) -> list[Passage]:
        position = self._line_starts[line]
        line_end = self._line_starts[line + 1]
        row = []
        for written in cells:
            found = self._content.find(written, position, line_end)
            if found >= 0:
                position = found
            row.append(self._passage("cell", position, written))
            position += len(written)
        return row

    def _passage_of(self, kind: PassageKind, token: Token) -> Passage:
        lines = self._lines_of(token)
        written = token.content.strip()
        start = self._content.rfind(written, lines.start, lines.end)
        if start < 0 or not written:
            start, written = self._with_margins(token)
        return self._passage(kind, start, written)

    def _with_margins(self, token: Token) -> Excerpt:
        """A token's text with the indents and line ends that markdown-it took out. Quote marks become spaces."""
        first_line = token.map[0] if token.map else 0
        start = end = self._line_starts[first_line]
        pieces: list[str] = []
        for number, line in enumerate(token.content.split("\n"), first_line):
            written = line.strip()
            if not written:
                continue
            line_start = self._line_starts[number]
            found = self._content.rfind(written, line_start, self._line_starts[number + 1])
            offset = max(found, line_start)
            if pieces:
                margin = self._content[end:offset]
                pieces.append(margin.replace(">", " "))
            else:
                start = offset
            pieces.append(written)
            end = offset + len(written)
        return Excerpt(start, "".join(pieces))

    def _passage(self, kind: PassageKind, start: int, written: str) -> Passage:
        passage = self._builder.new_passage(kind, start, written)
        if may_hold_syntax(written):
            InlineReader(passage, self._doc.markup, self._link_definition).read()
        return passage

    def _link_definition(self, label: str) -> Excerpt | None:
        references = self._environment.get("references", {})
        reference = references.get(normalizeReference(label))
        if not reference:
            return None
        line = reference["map"][0]
        return Excerpt(self._line_starts[line], self._doc.text.line(line + 1))

    def _lines_of(self, token: Token) -> Span:
        first, last = token.map or (0, 0)
        return Span(self._line_starts[first], self._line_starts[last])

    def _units(self, tokens: list[Token]) -> Iterator[Span]:
        for token in tokens:
            if token.nesting == 1 or token.type in ("paragraph", "table"):
                yield self._lines_of(token)
        for passage in self._doc.passages:
            if passage.kind == "html" and passage.text.strip():
                yield passage.source
