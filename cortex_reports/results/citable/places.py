"""A place in a data file, as a JSONPath that a marker can hold and as the names along it."""

import re
from functools import lru_cache
from typing import NamedTuple

from cortex_reports.files.source import jsonpath_of
from cortex_reports.model import limits
from cortex_reports.model.decimals import number_in_text

EVERY = "*"
"""The step that stands for all items."""

_UNSAFE_IN_A_MARKER = re.compile(r"""[|\r\n<>"'\\]|--""")
_LONGEST_NAME = 100
_LONGEST_NUMERAL = 24

Keys = tuple[str, ...]


class CitablePlace(NamedTuple):
    jsonpath: str = ""
    steps: tuple[str, ...] = ()
    """The keys that lead to it, and the values by which its records are selected."""
    names: tuple[str, ...] = ()
    """What else the objects around it are called."""
    is_positional: bool = False
    """Whether a record on the way is selected by its position, which a new record would change."""

    def under(self, key: str) -> "CitablePlace":
        return CitablePlace(joined(self.jsonpath, key), (*self.steps, key), self.names, self.is_positional)

    def selected(self, selector: str, *steps: str) -> "CitablePlace":
        return CitablePlace(f"{self.jsonpath}[{selector}]", (*self.steps, *steps), self.names, self.is_positional)


class CitableNumber(NamedTuple):
    value: float
    place: CitablePlace
    key: str
    """The name of the field that it is, or is taken over."""
    function: str = ""
    """An aggregate over the place's matches; or `share` or `ratio`, of the place over `divisor`."""
    divisor: str = ""
    """A JSONPath."""
    counts: tuple[int, int] | None = None
    """Its k and n, if it is a share."""
    items: int = 1
    """How many values it is taken over."""


def joined(path: str, *keys: str) -> str:
    steps = _steps_of(keys)
    needs_dot = path and not steps.startswith("[")
    return f"{path}.{steps}" if needs_dot else path + steps


@lru_cache(maxsize=4096)
def _steps_of(keys: Keys) -> str:
    return jsonpath_of(keys)


@lru_cache(maxsize=4096)
def is_writable(text: str) -> bool:
    """Whether a marker can hold it as a key or a selector's value."""
    return 0 < len(text) <= _LONGEST_NAME and text.isprintable() and not _UNSAFE_IN_A_MARKER.search(text)


def number_in(content: object) -> float | None:
    """A number, even if it was saved as text. A verdict is none."""
    if isinstance(content, str):
        may_be_numeral = len(content) <= _LONGEST_NUMERAL and content[-1:].isdigit()
        content = number_in_text(content) if may_be_numeral else None
    if isinstance(content, bool) or not isinstance(content, int | float):
        return None
    return float(content) if abs(content) <= limits.LARGEST_NUMBER else None


def equality_test(keys: Keys, value: object) -> str:
    literal = str(value).lower() if isinstance(value, bool) else repr(value)
    return f"{joined('@', *keys)}=={literal}"
