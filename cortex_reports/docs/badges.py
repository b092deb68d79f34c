"""Reads the words of a badge, which a reader sees in the picture, from its address."""

import re
from urllib.parse import unquote

from cortex_reports.docs.model import Badge, Span
from cortex_reports.docs.text_builder import TextBuilder

_SHIELDS = re.compile(
    r"""
    (?: shields\.io | custom-icon-badges\.(?:demolab|herokuapp)\.com ) /
    (?:
        badge/ (?P<path> [^?\s"')]+ )                                   # badge/recall-56%25-green
      | static/v1\? [^\s"')]*? message= (?P<message> [^&\s"')]+ )       # static/v1?label=recall&message=56%25
    )
    """,
    re.VERBOSE,
)
_BADGEN = re.compile(
    r"""
    badgen\.net/ (?: badge | static )                                   # badge/recall/56%25/green
    / (?P<label> [^/?\s"')]* ) / (?P<message> [^/?\s"')]+ )
    """,
    re.VERBOSE,
)
_LIKE_A_BADGE = re.compile(
    r"""
      badge | shield
    | https?:// (?! [^\s"')]* \. (?: png | jpe?g | gif | webp ) \b )    # a picture that a server draws on request
    """,
    re.VERBOSE | re.IGNORECASE,
)
# One dash separates the parts of a path, and two stand for a dash.
_PART = re.compile(r"(?:[^-]|--)+")
_PIECE = re.compile(r"(?:%[0-9A-Fa-f]{2})+|--|__|_|[^%_-]+|.")
_ESCAPES = {"--": "-", "__": "_", "_": " "}


def append_badge(text: TextBuilder, alt: Span, address: str, offset: int) -> None:
    """Appends the label and message of an image, if it is a badge. Its address stands at `offset` in the file."""
    start = text.length
    parts = _shown_parts(address)
    for part in parts:
        text.append(" ", offset + part.start, offset + part.start + 1)
        start = text.length
        for piece in _PIECE.finditer(address, part.start, part.end):
            shown = _ESCAPES.get(piece[0]) or unquote(piece[0])
            text.append(shown, offset + piece.start(), offset + piece.end())
    if parts:
        text.badges.append(Badge(alt, message=text.since(start)))
    elif _LIKE_A_BADGE.search(address):
        text.unread_badges.append(alt)


def _shown_parts(address: str) -> list[Span]:
    """The label, if there is one, and then the message."""
    if badgen := _BADGEN.search(address):
        return [Span(*badgen.span("label")), Span(*badgen.span("message"))]
    badge = _SHIELDS.search(address)
    if badge is None:
        return []
    if badge["message"]:
        return [Span(*badge.span("message"))]
    found = _PART.finditer(address, *badge.span("path"))
    parts = [Span(*part.span()) for part in found]
    without_colour = parts[:-1]
    return without_colour or parts
