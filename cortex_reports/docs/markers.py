"""Tells markers from ordinary HTML comments."""

import re

KINDS = ("claim", "unchecked", "evidence", "allow", "render")
_MARKER = re.compile(r"-*\s*(/?\s*[A-Za-z]+)\s*(:?)\s*(.*)", re.DOTALL)


def read_comment(content: str, after_number: bool, closed: bool = True) -> tuple[str, str] | None:
    """The kind and body of a comment that is, or was meant to be, a marker."""
    match = _MARKER.fullmatch(content.strip())
    if not match:
        return None
    word, colon, body = match.groups()
    if word.lower().replace(" ", "") == "/render":
        return "/render", ""
    if word not in KINDS or not colon:
        meant = _meant(word.lower(), bool(colon), body, after_number)
        return ("bad", f"this looks like a marker; expected `<!-- {meant}: … -->`") if meant else None
    if not closed:
        return "bad", "this marker is not closed by `-->`, or a `|` in it ends its table cell"
    if re.search(r"[|\r\n]", content):
        return "bad", "a marker may hold no `|` and no line break"
    if not body:
        return ("bad", f"`{word}:` is followed by nothing; expected {'a reason' if word == 'unchecked' else 'a name'}")
    return word, body


def _meant(word: str, has_colon: bool, body: str, after_number: bool) -> str | None:
    """A mistyped marker would check nothing, and say nothing of it."""
    if word in KINDS:
        is_note = not has_colon and not after_number and len(body.split()) > 1 and not re.search(r"\w=", body)
        return None if is_note else word
    if not has_colon or not (after_number or len(body.split()) == 1 or "=" in body):
        return None
    from difflib import get_close_matches

    return next(iter(get_close_matches(word, KINDS, n=1, cutoff=0.8)), None)
