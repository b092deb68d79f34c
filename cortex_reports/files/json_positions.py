"""Where the values of a valid JSON text stand."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from cortex_reports.model.run import Pointer

# What leads up to a member's value: `{ "key": ` or `, "key": ` in an object, `[ ` or `, ` in an array.
_OBJECT_MEMBER = re.compile(r'\s* [{,] \s* "( [^"\\]* (?: \\. [^"\\]* )* )" \s* : \s*', re.VERBOSE)
_ARRAY_MEMBER = re.compile(r"\s* [\[,] \s* (?= [^\]\s] )", re.VERBOSE)
_DECODER = json.JSONDecoder()

_Members = Iterator[tuple[str | int, int]]
"""The key or index of each member of a container, with the offset of its value."""


class _Scan(NamedTuple):
    found: dict[str | int, int]
    unread: _Members


class Locator:
    """It scans a container only as far as needed, and only once."""

    def __init__(self, content: str) -> None:
        self._content = content
        self._scans: dict[int, _Scan] = {}

    def offset(self, start: int, pointer: Pointer) -> int:
        """Where the value at `pointer` begins; if it is absent, where its nearest container does."""
        for step in pointer:
            member_start = self._find(start, step)
            if member_start is None:
                break
            start = member_start
        return start

    def _find(self, container: int, step: str | int) -> int | None:
        if container not in self._scans:
            self._scans[container] = _Scan({}, _members(self._content, container))
        found, unread = self._scans[container]
        if step in found:
            return found[step]
        for key, offset in unread:
            found[key] = offset
            if key == step:
                return offset
        return None


def _members(content: str, start: int) -> _Members:
    if content[start] == "{":
        return _object_members(content, start)
    if content[start] == "[":
        return _array_members(content, start)
    return iter(())


def _object_members(content: str, offset: int) -> _Members:
    while member := _OBJECT_MEMBER.match(content, offset):
        key = member[1]
        if "\\" in key:
            key = json.loads(f'"{key}"')
        yield key, member.end()
        _, offset = _DECODER.raw_decode(content, member.end())


def _array_members(content: str, offset: int) -> _Members:
    index = 0
    while member := _ARRAY_MEMBER.match(content, offset):
        yield index, member.end()
        _, offset = _DECODER.raw_decode(content, member.end())
        index += 1
