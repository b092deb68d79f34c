"""Flags that lower an artifact's class, wherever and in whatever format they are written."""

import re
from typing import Any

from cortex_reports.files.source import Source, walk
from cortex_reports.model.text import name_key

_FLAGS = {
    name_key(name): name
    for name in (
        "cortex_reproduction",
        "release_comparable",
        "retrieval_labels_complete",
        "release_retrieval_evidence_eligible",
        "release_evidence_eligible",
        "retrieval_labels_available",
    )
}


_WORDS = ("reproduction", "comparable", "labels", "eligible")
_JSON_KEY = re.compile(r'(?:reproduction|comparable|complete|eligible|available)[\W_]*"\s*:')


def _may_hold_a_flag(source: Source) -> bool:
    """Walking a large report is slow, and most hold none of these words, or only in their prose."""
    content = source.text.content.lower()
    if "\\u006" in content or "\\u007" in content:
        return True
    return any(map(content.__contains__, _WORDS)) and (source.syntax != "json" or bool(_JSON_KEY.search(content)))


def false_flags(source: Source) -> tuple[str, ...]:
    if not _may_hold_a_flag(source):
        return ()
    found = set()
    for pointer, value in walk(source.data):
        if _is_false(value) and pointer and isinstance(pointer[-1], str):
            for key in (pointer[-1], "".join(map(str, pointer[-2:]))):
                found.add(_FLAGS.get(name_key(key)))
    return tuple(name for name in _FLAGS.values() if name in found)


def _is_false(value: Any) -> bool:
    return value.strip().lower() in ("false", "no", "off") if isinstance(value, str) else value == 0
