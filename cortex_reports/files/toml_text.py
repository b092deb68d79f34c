"""TOML, with JSON's data types."""

import re
import tomllib
from datetime import date, time

from cortex_reports.files.json_text import too_deep
from cortex_reports.files.text import Position, Text
from cortex_reports.model import limits
from cortex_reports.model.errors import UnreadableError
from cortex_reports.model.run import Pointer


def parse_toml(text: Text) -> object:
    try:
        return _as_json(tomllib.loads(text.content), depth=0)
    except RecursionError:
        raise too_deep() from None
    except ValueError as error:
        raise _not_toml(text, str(error)) from None


def _not_toml(text: Text, complaint: str) -> UnreadableError:
    cause, _, place = complaint.partition(" (at ")
    message = f"not valid TOML: {cause}"
    numbers = re.search(r"line (\d+), column (\d+)", place)
    if numbers:
        return UnreadableError(message, int(numbers[1]), int(numbers[2]))
    end = len(text.content.rstrip())
    return UnreadableError(message, *text.position(end))


def _as_json(value: object, depth: int) -> object:
    if depth > limits.NESTING:
        raise too_deep()
    if isinstance(value, dict):
        return {key: _as_json(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list):
        return [_as_json(item, depth + 1) for item in value]
    if isinstance(value, date | time):
        return value.isoformat()
    return value


def locate_key(text: Text, pointer: Pointer) -> Position:
    """tomllib keeps no positions, so look for each key after the one before it."""
    offset = 0
    for key in pointer:
        if not isinstance(key, str):
            continue
        # The whole key, perhaps in quotes, before `=`, `.` or `]`.
        pattern = re.compile(rf"""(?<![\w-]){re.escape(key)}(?=["']?\s*[=.\]])""")
        if match := pattern.search(text.content, offset):
            offset = match.start()
    return text.position(offset)
