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


class Text:
    """A decoded file. Line ends are left as they are, so that offsets are the file's own."""

    def __init__(self, content: str, encoding: str = "utf-8", mark: bytes = b"") -> None:
        self.content = content
        self.encoding = encoding
        self.mark = mark

    @cached_property
    def line_starts(self) -> list[int]:
        if "\r" not in self.content:
            return list(accumulate([len(line) + 1 for line in self.content.split("\n")[:-1]], initial=0))
        return [0, *(match.end() for match in LINE_BREAK.finditer(self.content))]

    def position(self, offset: int) -> tuple[int, int]:
        """The line and column of an offset, both from 1."""
        line = bisect_right(self.line_starts, offset)
        return line, offset - self.line_starts[line - 1] + 1

    def line(self, number: int) -> str:
        bounds = self.line_starts[number - 1 : number + 1]
        if not bounds:
            return ""
        return self.content[bounds[0] : bounds[1] if len(bounds) > 1 else None].rstrip("\r\n")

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
    mark, encoding = next((pair for pair in _BYTE_ORDER_MARKS if raw.startswith(pair[0])), (b"", ""))
    encoding = encoding or _unmarked_encoding(raw)
    try:
        content = raw[len(mark) :].decode(encoding)
    except UnicodeDecodeError as error:
        content, encoding = _decode_windows(raw[len(mark) :], error, may_guess=encoding == "utf-8" and not mark)
    if "\0" in content:
        raise UnreadableError("this is a binary file, not text", *Text(content).position(content.index("\0")))
    return Text(content, encoding, mark)


def _unmarked_encoding(raw: bytes) -> str:
    """UTF-16 without a mark shows as a zero in every other byte."""
    even, odd = raw[0:64:2], raw[1:64:2]
    if odd.count(0) > len(odd) / 2 and 0 not in even:
        return "utf-16-le"
    if even.count(0) > len(even) / 2 and 0 not in odd:
        return "utf-16-be"
    return "utf-8"


def _decode_windows(raw: bytes, error: UnicodeDecodeError, may_guess: bool) -> tuple[str, str]:
    """Windows-1252, which spreadsheets write; never for a file that is partly valid UTF-8."""
    if may_guess and raw.decode("utf-8", "ignore").isascii() and not re.search(rb"[\0-\x08\x0e-\x1a]", raw):
        try:
            return raw.decode("cp1252"), "cp1252"
        except UnicodeDecodeError:
            pass
    before = raw[: error.start].decode(error.encoding, "replace")
    raise UnreadableError(
        f"byte 0x{raw[error.start]:02x} is not valid {error.encoding.upper()}: the file is binary or damaged",
        *Text(before).position(len(before)),
        hint="Save it as UTF-8 text.",
    )
