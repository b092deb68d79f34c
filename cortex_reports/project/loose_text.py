"""Results in a script, a Markdown table or a log. Most such files hold none, so they are read only on request."""

import os

from cortex_reports.docs.marker_scan import find_marker_like
from cortex_reports.files.source import Source, parse_loose
from cortex_reports.model.errors import UnreadableError


def values_in(source: Source, path: str, is_a_doc: bool) -> Source:
    """Raises `UnreadableError` for a doc, since its numbers are the ones to be verified."""
    if is_a_doc:
        hint = f'Cite the result file. If a program writes this one, take it out of `docs` with "!{path}".'
        raise UnreadableError("it is a doc, and a doc cannot verify a doc", hint=hint)
    if markers := find_marker_like(source.text.content):
        place = source.text.position(markers[0].start)
        raise UnreadableError("it holds a marker, so it is a doc and no result file", *place, "Cite the result file.")
    return parse_loose(source.text, os.path.splitext(path)[1])  # noqa: PTH122 (a Path is slow)
