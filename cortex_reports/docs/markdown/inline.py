"""Reads inline Markdown into visible text, remembering where each character came from.

markdown-it gives inline tokens no positions, so it parses the blocks and this module the rest.
"""

import html
import re
from collections.abc import Callable
from urllib.parse import unquote

from cortex_reports.docs.markers import read_comment
from cortex_reports.docs.model import BREAK, Badge, Marker, Passage, Span

_TARGET = r"\((?:[^()\n]|\([^()\n]{0,200}\)){0,2000}\)"
_SYNTAX = re.compile(
    r"(?=[\\`<!\[\]*_~&h])(?:"
    r"(?P<math>\\(?:text|mathrm)\{[\w ]{0,20}\})"
    r"|(?P<escape>\\[!-/:-@\[-`{-~])"
    r"|(?P<code>`+)"
    r"|(?P<comment><!--)"
    r"|(?P<address><[a-z]+:[^\s<>]*>|https?://[^\s<\]]+)"
    r"|(?P<tag></?[A-Za-z][A-Za-z0-9-]*(?:\s[^<>]*)?/?>)"
    rf"|(?P<image>!\[[^\[\]]{{0,1000}}\](?:{_TARGET}|\[[^\[\]]{{0,200}}\])?)"
    rf"|(?P<markup>\[\^[\w-]+\]:?|\[|\](?:{_TARGET}|\[[^\[\]]{{0,200}}\])?|\*+|(?<![^\W_])_+|_+(?![^\W_]))"
    r"|(?P<strike>~~)"
    r"|(?P<entity>&#?\w{1,30};))"
)
_BADGE = re.compile(r"shields\.io/(?:badge/([^?\s\"')]+)|static/v1\?[^\s\"')]*?message=([^&\s\"')]+))")
_BADGE_PART = re.compile(r"(?:[^-]|--)+")
_URL_PIECE = re.compile(r"(?:%[0-9A-Fa-f]{2})+|--|__|_|[^%_-]+|.")
_BLOCK_TAGS = re.compile(r"p|div|t[dhr]|table|li|[uo]l|h[1-6]|details|summary|blockquote|d[dt]|figcaption")
# In "it is `production-ready`" the backticks are only emphasis.
_PREDICATE = re.compile(
    r"\b(?:is|are|now|es|son|está|ya|es evidencia|(?:score|result|resultado):) "
    r"`[^\W\d_][^\W\d_ -]*(?:[ -][^\W\d_]+){0,4}\Z"
)
_CODE_TAGS = ("code", "pre", "kbd", "del", "s")

ReferenceLookup = Callable[[str], tuple[str, int] | None]
"""From a link label to the line that defines it, and that line's offset in the file."""


class InlineReader:
    """Fills in one passage from `raw`, which stands in the file at `passage.source`."""

    def __init__(self, passage: Passage, raw: str, reference: ReferenceLookup) -> None:
        self._passage = passage
        self._raw = raw
        self._base = passage.source.start
        self._reference = reference
        self._pieces: list[str] = []
        self._length = 0
        self._struck_from: int | None = None
        self._missing: set[str] = set()

    def read(self) -> None:
        position = 0
        if self._raw.startswith("[ ] "):
            self._emit("☐", self._base, self._base + 3)
            position = 3
        while match := _SYNTAX.search(self._raw, position):
            self._copy(position, match.start())
            position = getattr(self, f"_read_{match.lastgroup}")(match)
        self._copy(position, len(self._raw))
        self._passage.text = "".join(self._pieces)

    def _emit(self, text: str, start: int, end: int) -> None:
        if text:
            self._passage.starts.append(self._length)
            self._passage.sources.append(Span(start, end))
            self._pieces.append(text)
            self._length += len(text)

    def _copy(self, start: int, end: int) -> None:
        self._emit(self._raw[start:end], self._base + start, self._base + end)

    def _replace(self, match: re.Match[str], text: str) -> int:
        self._emit(text, self._base + match.start(), self._base + match.end())
        return match.end()

    def _closed_at(self, end: int) -> int:
        self._passage.closers[self._length] = self._base + end
        return end

    def _find(self, pattern: str, start: int) -> re.Match[str] | None:
        """Remembers a miss, so that a thousand unclosed openers cost one search."""
        found = None if pattern in self._missing else re.compile(pattern).search(self._raw, start)
        if found is None:
            self._missing.add(pattern)
        return found

    def _read_math(self, match: re.Match[str]) -> int:
        return self._replace(match, match[0].partition("{")[2][:-1])

    def _read_escape(self, match: re.Match[str]) -> int:
        return self._replace(match, match[0][1])

    def _read_entity(self, match: re.Match[str]) -> int:
        return self._replace(match, html.unescape(match[0]))

    def _read_address(self, match: re.Match[str]) -> int:
        return self._replace(match, "`" + (match[0][-1] if match[0][-1] in ".,;?!)" else ""))

    def _read_markup(self, match: re.Match[str]) -> int:
        follows_text = match.start() and not self._raw[match.start() - 1].isspace()
        return self._closed_at(match.end()) if follows_text and match[0] != "[" else match.end()

    def _read_strike(self, match: re.Match[str]) -> int:
        if self._struck_from is None:
            self._struck_from = self._length
            return match.end()
        self._passage.code.append(Span(self._struck_from, self._length))
        self._passage.struck.append(Span(self._struck_from, self._length))
        self._struck_from = None
        return self._closed_at(match.end())

    def _read_code(self, match: re.Match[str]) -> int:
        closer = self._find(rf"(?<!`)`{{{len(match[0])}}}(?!`)", match.end())
        return self._code_until(match, closer) if closer else self._replace(match, match[0])

    def _code_until(self, opener: re.Match[str], closer: re.Match[str]) -> int:
        start = self._length
        self._copy(opener.end(), closer.start())
        if not _PREDICATE.search(self._raw, max(0, opener.start() - 16), closer.start()):
            self._passage.code.append(Span(start, self._length))
        return self._closed_at(closer.end())

    def _read_comment(self, match: re.Match[str]) -> int:
        closer = self._find("-->", match.end() - 2)
        end = closer.end() if closer else match.end()
        content = self._raw[match.end() : closer.start() if closer else match.end() + 200]
        after_number = bool(self._pieces) and bool(re.search(r"\d\s?\S{0,3}\Z", self._pieces[-1][-6:]))
        if marker := read_comment(content, after_number, closed=closer is not None and "<!--" not in content):
            source = Span(self._base + match.start(), self._base + end)
            self._passage.markers.append(Marker(*marker, source, self._length))
        return end

    def _read_tag(self, match: re.Match[str]) -> int:
        name = re.sub(r"^</?|[\s/>].*", "", match[0], flags=re.DOTALL).lower()
        is_closing = match[0][1] == "/"
        if not is_closing and name in (*_CODE_TAGS, "script", "style"):
            closer = self._find(rf"(?i)</{name}\s*>", match.end())
            # In raw HTML a comment is a comment, so a marker inside these tags is no example.
            if closer and name in _CODE_TAGS and "<!--" not in self._raw[match.end() : closer.start()]:
                start = self._length
                end = self._code_until(match, closer)
                if name in ("del", "s"):
                    self._passage.struck.append(Span(start, self._length))
                return end
            if closer and name not in _CODE_TAGS:
                return closer.end()
        if name == "img":
            alt = re.compile(r"""\balt=(["'])(.*?)\1""", re.DOTALL).search(self._raw, *match.span())
            self._picture(alt.span(2) if alt else (0, 0), match[0], self._base + match.start())
        elif name == "br" or _BLOCK_TAGS.fullmatch(name):
            return self._replace(match, " " if name == "br" else BREAK)
        return self._closed_at(match.end()) if is_closing or name == "img" else match.end()

    def _read_image(self, match: re.Match[str]) -> int:
        alt_end = self._raw.index("]", match.start())
        alt, target = self._raw[match.start() + 2 : alt_end], self._raw[alt_end + 1 : match.end()]
        address = (target, self._base + alt_end + 1)
        if not target.startswith("("):
            address = self._reference(target[1:-1] or alt) or address
        self._picture((match.start() + 2, alt_end), *address)
        return self._closed_at(match.end())

    def _picture(self, alt: tuple[int, int], address: str, offset: int) -> None:
        start = self._length
        self._copy(*alt)
        alt_span = Span(start, self._length)
        self._passage.images.append(alt_span)
        badge = _BADGE.search(address)
        if badge is None:
            return
        if badge[1]:
            # label-message-colour, or message-colour
            parts = [part.span() for part in _BADGE_PART.finditer(address, *badge.span(1))]
            parts = parts[:-1] or parts
        else:
            parts = [badge.span(2)]
        for part in parts:
            self._emit(" ", offset + part[0], offset + part[0] + 1)
            start = self._length
            for piece in _URL_PIECE.finditer(address, *part):
                text = {"--": "-", "__": "_", "_": " "}.get(piece[0]) or unquote(piece[0])
                self._emit(text, offset + piece.start(), offset + piece.end())
        self._passage.badges.append(Badge(alt_span, Span(start, self._length)))
