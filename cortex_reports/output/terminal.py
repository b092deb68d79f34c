"""Where a command prints, and how text is coloured and measured there."""

import unicodedata
from collections.abc import Callable, Iterable
from typing import NamedTuple

from cortex_reports.model.text import one_line

_STYLE_CODES = {"error": "1;31", "warning": "1;33", "good": "1;32", "bold": "1", "dim": "2"}
_DOUBLE_WIDTH = ("W", "F")


class Terminal(NamedTuple):
    """The `_line` methods are for text from a file, which might hold a line break or an escape sequence."""

    say: Callable[[str], None]
    """Prints to standard output."""
    complain: Callable[[str], None]
    """Prints to standard error."""
    has_colour: bool = False

    def say_line(self, line: str) -> None:
        self.say(one_line(line))

    def say_lines(self, lines: Iterable[str]) -> None:
        safe_lines = [one_line(line) for line in lines]
        if safe_lines:
            self.say("\n".join(safe_lines))

    def complain_line(self, line: str) -> None:
        self.complain(one_line(line))


def painted(text: str, style: str) -> str:
    return f"\x1b[{_STYLE_CODES[style]}m{text}\x1b[0m"


def display_width(text: str) -> int:
    """How many columns a text takes up."""
    if text.isascii():
        return len(text)
    width = 0
    for character in text:
        if unicodedata.east_asian_width(character) in _DOUBLE_WIDTH:
            width += 2
        elif not unicodedata.combining(character):
            width += 1
    return width
