"""Keeps an artifact's text plain text, in CommonMark, Python-Markdown, HTML and SVG alike."""

import re
from urllib.parse import quote

from cortex_reports.model.text import one_line

# Entities are the one escape that all four read the same way.
_NAMED = {"<": "&lt;", ">": "&gt;", "&": "&amp;", '"': "&quot;"}
_SPECIAL = re.compile(
    r"""[<>&"|\\`*\[\]{}~^$]|(?<![^\W_])_|_(?![^\W_])|^[#!?=:]|^[-+](?![\d.])|(?<=[=+])[=+]|:(?=\w+:)"""
)


class Markdown(str):
    """Text that is already Markdown, and is written as it is."""

    __slots__ = ()


def escape(value: object) -> Markdown:
    if isinstance(value, Markdown):
        return value
    text = one_line(str(value)).strip()
    return Markdown(_SPECIAL.sub(lambda match: _NAMED.get(match[0]) or f"&#{ord(match[0])};", text))


def code(value: object) -> Markdown:
    """A code span where that is safe, since entities are not read inside one."""
    text = str(value)
    return Markdown(f"`{text}`") if re.fullmatch(r"[\w@./:,#= -]+", text) and "--" not in text else escape(text)


def address(url: str) -> Markdown:
    return Markdown(quote(url, safe=":/?&=#%+,@", errors="replace"))


def quoted(message: str) -> Markdown:
    """A finding's message, with its `names` as code."""
    parts = one_line(message).split("`")
    if len(parts) % 2 == 0:
        return escape(message)
    spaced = (" " * part.startswith(" ") + escape(part) + " " * part.endswith(" ") for part in parts)
    return Markdown(
        "".join(code(part) if index % 2 else text for index, (part, text) in enumerate(zip(parts, spaced, strict=True)))
    )
