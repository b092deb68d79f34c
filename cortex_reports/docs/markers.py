"""Tells markers from ordinary comments."""

import re
from difflib import get_close_matches
from typing import NamedTuple

from cortex_reports.docs.markup import Markup
from cortex_reports.docs.model import Marker, MarkerKind, Span

_KINDS: dict[str, MarkerKind] = {
    "claim": "claim",
    "unchecked": "unchecked",
    "evidence": "evidence",
    "allow": "allow",
    "render": "render",
}
_MARKER = re.compile(
    r"""
    (?P<word> /? \s* [A-Za-z]+ ) \s*    # claim
    (?P<colon> :? ) \s*                 # :
    (?P<body> .* )                      # after:recall@10
    """,
    re.VERBOSE | re.DOTALL,
)
_ARGUMENT = re.compile(r"\w=")


class Comment(NamedTuple):
    """A comment of any markup."""

    content: str
    """Without its delimiters."""
    source: Span
    flaw: str | None = None
    """Why, by the rules of its markup, it cannot serve as a marker."""


def read_comment(comment: Comment, markup: Markup, at: int, follows_number: bool) -> Marker | None:
    """The marker that a comment is, or was meant to be."""

    def bad(reason: str) -> Marker:
        return Marker("bad", reason, comment.source, at)

    match = _MARKER.fullmatch(comment.content.strip())
    if not match:
        return None
    word, colon, body = match.groups()
    if word.lower().replace(" ", "") == "/render":
        return Marker("/render", "", comment.source, at)
    if word not in _KINDS or not colon:
        meant = _kind_meant(word.lower(), bool(colon), body, follows_number)
        if meant is None:
            return None
        expected = markup.comment(f"{meant}: …")
        return bad(f"this looks like a marker; expected `{expected}`")
    if comment.flaw:
        return bad(comment.flaw)
    if not body:
        expected = "a reason" if word == "unchecked" else "a name"
        return bad(f"`{word}:` is followed by nothing; expected {expected}")
    return Marker(_KINDS[word], body, comment.source, at)


def _kind_meant(word: str, has_colon: bool, body: str, follows_number: bool) -> str | None:
    """A mistyped marker would check nothing, and say nothing of it."""
    word_count = len(body.split())
    if word in _KINDS:
        is_sentence = word_count > 1 and not _ARGUMENT.search(body)
        if is_sentence and not has_colon and not follows_number:
            return None
        return word
    is_like_a_marker = follows_number or word_count == 1 or "=" in body
    if not has_colon or not is_like_a_marker:
        return None
    close = get_close_matches(word, _KINDS, n=1, cutoff=0.8)
    return close[0] if close else None
