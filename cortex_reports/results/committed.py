"""Reads a file that is known only by its bytes, if it is a report, a corpus or a protocol."""

from pathlib import PurePosixPath

from cortex_reports.files.source import parse_source
from cortex_reports.files.text import decode
from cortex_reports.model.errors import UnreadableError
from cortex_reports.model.run import Run
from cortex_reports.results.registry import read

# Each such file has one of these keys. Most files have none, and are passed over unparsed.
_KEYS = ("corpus_version", "split_policy", "dispersion_method", "baseline_status")
_MARKS = [key.encode(encoding) for key in _KEYS for encoding in ("utf-8", "utf-16-le")]


def read_committed(raw: bytes, path: str) -> object:
    """What the bytes hold, whatever the file's suffix; None for any other file."""
    if not any(mark in raw for mark in _MARKS):
        return None
    try:
        text = decode(raw)
        is_json = text.content.lstrip().startswith("{")
        suffix = ".json" if is_json else PurePosixPath(path).suffix
        content = read(parse_source(text, suffix)).content
    except UnreadableError:
        return None
    if isinstance(content, Run) and content.is_plain:
        return None
    return content
