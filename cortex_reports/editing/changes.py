"""Edits to a doc that leave every other byte as it was."""

from collections.abc import Iterable
from difflib import unified_diff
from pathlib import Path
from typing import NamedTuple

from cortex_reports.docs.model import Edit
from cortex_reports.files.atomic import Destination, Write, write_files
from cortex_reports.files.text import Text


class DocChange(NamedTuple):
    path: str
    before: Text
    after: str
    edits: int

    def diff(self) -> str:
        lines = unified_diff(
            self.before.content.splitlines(),
            self.after.splitlines(),
            fromfile=f"a/{self.path}",
            tofile=f"b/{self.path}",
            lineterm="",
        )
        return "\n".join(lines)

    def write(self, root: Path) -> None:
        """Raises UsageError if the doc is read-only, or is no longer what was read."""
        write_changes(root, [self])


def write_changes(root: Path, changes: Iterable[DocChange]) -> None:
    """If one of the docs is read-only, or is no longer what was read, none is written."""
    writes = []
    for change in changes:
        text = change.before
        destination = Destination(root / change.path, held=text.encode(text.content))
        writes.append(Write(destination, text.encode(change.after)))
    write_files(writes)


def apply_edits(path: str, text: Text, edits: Iterable[Edit]) -> DocChange:
    pieces = []
    position = 0
    applied = 0
    for edit in sorted(set(edits)):
        # Edits overlap where two images share one badge address.
        if edit.span.start < position:
            continue
        pieces.append(text.content[position : edit.span.start])
        pieces.append(edit.text)
        position = edit.span.end
        applied += 1
    pieces.append(text.content[position:])
    return DocChange(path, text, "".join(pieces), applied)
