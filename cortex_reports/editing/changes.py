"""Edits to a doc that leave every other byte as it was."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from cortex_reports.docs.model import Edit
from cortex_reports.files.atomic import write_atomically
from cortex_reports.files.text import Text


class DocChange(NamedTuple):
    path: str
    before: Text
    after: str
    edits: int

    def diff(self) -> str:
        from difflib import unified_diff

        sides = (self.before.content.splitlines(), self.after.splitlines())
        return "\n".join(unified_diff(*sides, f"a/{self.path}", f"b/{self.path}", lineterm=""))

    def write(self, root: Path) -> None:
        write_atomically(root / self.path, self.before.encode(self.after))


def apply_edits(path: str, text: Text, edits: Iterable[Edit]) -> DocChange:
    pieces, position, applied = [], 0, 0
    for span, replacement in sorted(set(edits)):
        # Two images may share one badge address.
        if span.start >= position:
            pieces += [text.content[position : span.start], replacement]
            position, applied = span.end, applied + 1
    return DocChange(path, text, "".join([*pieces, text.content[position:]]), applied)
