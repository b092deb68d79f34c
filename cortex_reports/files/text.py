"""Text files as people save them, with all that is needed to save them again unchanged."""

import codecs
import io
import os
import re
import stat
from bisect import bisect_right
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import TypeAlias

from cortex_reports.model import limits
from cortex_reports.model.errors import UnreadableError

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
LINE_BREAK = re.compile(r"\r\n?|\n")
_CONTROL_BYTE = rb"[\0-\x08\x0e-\x1a]"

Position: TypeAlias = tuple[int, int]
"""A line and a column, both from 1."""
START: Position = (1, 1)


class Text:
    """A decoded file. Line ends are left as they are, so that offsets are the file's own."""

    def __init__(self, content: str, encoding: str = "utf-8", mark: bytes = b"") -> None:
        self.content = content
        self.encoding = encoding
        self.mark = mark

    @cached_property
    def line_starts(self) -> list[int]:
        lines = io.StringIO(self.content, newline="")
        starts = list(accumulate(map(len, lines), initial=0))
        last_line_is_open = self.content[-1:] not in ("", "\r", "\n")
        if last_line_is_open:
            starts.pop()
        return starts

    def position(self, offset: int) -> Position:
        if offset == 0:
            return START
        line = bisect_right(self.line_starts, offset)
        return line, offset - self.line_starts[line - 1] + 1

    def line(self, number: int) -> str:
        """Without its line break; empty past the end."""
        starts = self.line_starts
        if not 1 <= number <= len(starts):
            return ""
        end = starts[number] if number < len(starts) else None
        return self.content[starts[number - 1] : end].rstrip("\r\n")

    def encode(self, content: str) -> bytes:
        """New content, in this file's encoding."""
        return self.mark + content.encode(self.encoding, "xmlcharrefreplace")


def read_text(path: str | Path, limit: int = limits.FILE_BYTES) -> Text:
    try:
        status = os.stat(path)  # noqa: PTH116 (a Path is slow)
        if not stat.S_ISREG(status.st_mode):
            raise UnreadableError("this is not a regular file", hint="Name a file.")
        if status.st_size > limit:
            raise UnreadableError(
                f"the file has {status.st_size:,} bytes; the limit is {limit >> 20} MiB",
                hint="Split it, or leave out the fields that no claim needs.",
            )
        with io.FileIO(path) as file:
            return decode(file.readall())
    except OSError as error:
        message = f"the file cannot be read: {error.strerror}"
        raise UnreadableError(message, hint="Check that it exists and that no link to it is broken.") from None


def decode(raw: bytes) -> Text:
    if raw.isascii() and 0 not in raw:
        return Text(raw.decode())
    mark, encoding = _stated_encoding(raw)
    body = raw.removeprefix(mark)
    try:
        content = body.decode(encoding)
    except UnicodeDecodeError as error:
        may_guess = encoding == "utf-8" and not mark
        if not (may_guess and _is_windows_text(body)):
            raise _not_text(body, error) from None
        encoding = "cp1252"
        content = body.decode(encoding)
    text = Text(content, encoding, mark)
    if "\0" in content:
        raise UnreadableError("this is a binary file, not text", *text.position(content.index("\0")))
    return text


def _stated_encoding(raw: bytes) -> tuple[bytes, str]:
    """The byte-order mark, and the encoding. UTF-16 without a mark shows as a zero in every other byte."""
    for mark, encoding in _BYTE_ORDER_MARKS:
        if raw.startswith(mark):
            return mark, encoding
    even = raw[0:64:2]
    odd = raw[1:64:2]
    if _is_mostly_zero(odd) and 0 not in even:
        return b"", "utf-16-le"
    if _is_mostly_zero(even) and 0 not in odd:
        return b"", "utf-16-be"
    return b"", "utf-8"


def _is_mostly_zero(raw: bytes) -> bool:
    return raw.count(0) > len(raw) / 2


def _is_windows_text(raw: bytes) -> bool:
    """Windows-1252, which spreadsheets write; never a file that is partly valid UTF-8."""
    is_partly_utf8 = not raw.decode("utf-8", "ignore").isascii()
    if is_partly_utf8 or re.search(_CONTROL_BYTE, raw):
        return False
    return "\N{REPLACEMENT CHARACTER}" not in raw.decode("cp1252", "replace")


def _not_text(raw: bytes, error: UnicodeDecodeError) -> UnreadableError:
    before = raw[: error.start].decode(error.encoding, "replace")
    return UnreadableError(
        f"byte 0x{raw[error.start]:02x} is not valid {error.encoding.upper()}: the file is binary or damaged",
        *Text(before).position(len(before)),
        hint="Save it as UTF-8 text.",
    )
