"""JSON and JSON Lines: parsing that refuses repeated keys, and the offset of any value."""

import json
import re
from collections.abc import Iterator
from typing import Any

from cortex_reports.files.text import Text
from cortex_reports.model import limits
from cortex_reports.model.errors import UnreadableError
from cortex_reports.model.run import Pointer

_SPACE = re.compile(r"[ \t\r\n]*")
_SEPARATOR = re.compile(r"[ \t\r\n]*[,:]?[ \t\r\n]*")
_BRACKETS = bytes.maketrans(b"{}", b"[]")
_NOT_STRUCTURE = bytes(set(range(256)) - set(b'[]{}"'))


class _RepeatedKeyError(Exception):
    pass


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    result = dict(pairs)
    if len(result) != len(pairs):
        raise _RepeatedKeyError
    return result


_STRICT = json.JSONDecoder(object_pairs_hook=_object)
_PLAIN = json.JSONDecoder()


def _skip(pattern: re.Pattern[str], content: str, offset: int) -> int:
    match = pattern.match(content, offset)
    return match.end() if match else offset


def parse_values(text: Text) -> tuple[list[Any], list[int]]:
    """Each top-level value and its offset: one for JSON, one a line for JSON Lines."""
    content = text.content
    values, starts = [], []
    offset = _skip(_SPACE, content, 0)
    try:
        while offset < len(content):
            value, end = _STRICT.raw_decode(content, offset)
            values.append(value)
            starts.append(offset)
            offset = _skip(_SPACE, content, end)
            if offset < len(content) and not re.search(r"[\r\n]", content[end:offset]):
                raise json.JSONDecodeError("Extra data", content, offset)
    except json.JSONDecodeError as error:
        raise UnreadableError(f"not valid JSON: {_cause(error)}", *text.position(error.pos)) from None
    except _RepeatedKeyError:
        raise _repeated_key(text, offset) from None
    except RecursionError:
        raise too_deep() from None
    except ValueError:
        raise UnreadableError("a number has thousands of digits", *text.position(offset)) from None
    if _is_too_deep(content):
        raise too_deep()
    return values, starts


def _cause(error: json.JSONDecodeError) -> str:
    before, rest = error.doc[: error.pos].rstrip(), error.doc[error.pos :].strip()
    if not rest or error.msg.startswith("Unterminated"):
        return "the file ends too early"
    if before.endswith(",") and rest[0] in "]}":
        return "a comma stands before the closing bracket"
    if rest.startswith(("//", "/*", "#", "```")):
        return "it holds a Markdown fence" if rest[0] == "`" else "it holds a comment"
    return error.msg.removesuffix(" at").lower()


def too_deep() -> UnreadableError:
    return UnreadableError(f"values are nested more than {limits.NESTING} deep", hint="Flatten the file.")


def _is_too_deep(content: str) -> bool:
    if content.count("{") + content.count("[") <= limits.NESTING:
        return False
    # Byte operations keep this to a few milliseconds a megabyte; walking the data takes ten times that.
    raw = content.encode("utf-8", "replace").replace(b"\\\\", b"").replace(b'\\"', b"")
    brackets = re.sub(rb'"[^"]*"', b"", raw.translate(_BRACKETS, _NOT_STRUCTURE).replace(b'""', b""))
    for _ in range(limits.NESTING):
        brackets = brackets.replace(b"[]", b"")
    return bool(brackets)


def _repeated_key(text: Text, start: int) -> UnreadableError:
    open_objects: list[set[str]] = []
    for token in re.compile(r'("(?:[^"\\]|\\.)*")(\s*:)?|[{}]').finditer(text.content, start):
        if token[0] == "{":
            open_objects.append(set())
        elif token[0] == "}":
            open_objects.pop()
        elif token[2]:
            key = json.loads(token[1])
            if key in open_objects[-1]:
                return repeated_key(key, *text.position(token.start()))
            open_objects[-1].add(key)
    return UnreadableError("a key appears twice")


def repeated_key(key: object, line: int, column: int) -> UnreadableError:
    hint = "Keep one: programs disagree about which value counts."
    return UnreadableError(f"the key `{key}` appears twice", line, column, hint)


class Locator:
    """Finds values in valid JSON. It scans a container only as far as needed, and only once."""

    def __init__(self, content: str) -> None:
        self._content = content
        self._scans: dict[int, tuple[dict[str | int, int], Iterator[tuple[str | int, int]]]] = {}

    def offset(self, start: int, pointer: Pointer) -> int:
        """Where the value at `pointer` begins; if it is absent, where its nearest container does."""
        for step in pointer:
            if start not in self._scans:
                self._scans[start] = {}, self._members(start)
            found, unread = self._scans[start]
            while step not in found:
                member = next(unread, None)
                if member is None:
                    return start
                found[member[0]] = member[1]
            start = found[step]
        return start

    def _members(self, start: int) -> Iterator[tuple[str | int, int]]:
        content = self._content
        if content[start] not in "[{":
            return
        offset, index = _skip(_SPACE, content, start + 1), 0
        while content[offset] not in "]}":
            key: str | int = index
            if content[start] == "{":
                key, offset = _PLAIN.raw_decode(content, offset)
                offset = _skip(_SEPARATOR, content, offset)
            yield key, offset
            offset = _skip(_SEPARATOR, content, _PLAIN.raw_decode(content, offset)[1])
            index += 1
