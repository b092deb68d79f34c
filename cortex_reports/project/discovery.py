"""Finds a project's files."""

import os
import re
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from pathlib import Path

from cortex_reports.docs.markup import DOC_SUFFIXES
from cortex_reports.files.text import read_text
from cortex_reports.model.errors import UnreadableError

DEFAULT_REPORTS = ("reports", "bench/reports")
MKDOCS_FILES = ("mkdocs.yml", "mkdocs.yaml")

_DEFAULT_DOCS = ("README*.md", "[Rr]eadme*.md", "docs/**/*.md", "site/**/*.md")
_NEVER_ENTERED = ("node_modules", "__pycache__", "site-packages")
_NOT_DATA = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".pdf", ".html", ".css", ".js", ".py", ".sh", ".ico", ".webp")
_DOCS_DIR = re.compile(r"""(?m)^docs_dir: *["']?([^"'#\r\n]*[^"'#\s])""")  # docs_dir: "pages"  # a comment


def default_docs(root: Path) -> Iterator[str]:
    """With the pages that MkDocs would publish, wherever `mkdocs.yml` keeps them."""
    yield from _DEFAULT_DOCS
    for name in MKDOCS_FILES:
        try:
            setting = _DOCS_DIR.search(read_text(root / name).content)
        except UnreadableError:
            continue
        if setting:
            yield f"{setting[1]}/**/*.md"


def is_doc(path: str) -> bool:
    return path.lower().endswith(DOC_SUFFIXES)


def may_be_data(path: str) -> bool:
    return not is_doc(path) and not path.lower().endswith(_NOT_DATA)


def is_pattern(text: str) -> bool:
    return re.search(r"[*?\[]", text) is not None


def _visible_entries(folder: str) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            visible = [entry for entry in entries if not entry.name.startswith(".")]
    except OSError:
        return []
    return sorted(visible, key=lambda entry: entry.name)


def _is_folder(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_dir()
    except OSError:
        return False


def _folders_below(top: str) -> Iterator[str]:
    """`top` and all below it. A link is followed only if it stays below, and only once, so that a loop ends."""
    inside = os.path.realpath(top).rstrip(os.sep) + os.sep
    seen = set()
    pending = [top]
    while pending:
        folder = pending.pop()
        real = os.path.realpath(folder).rstrip(os.sep) + os.sep
        if real in seen or not real.startswith(inside):
            continue
        seen.add(real)
        yield folder
        for entry in reversed(_visible_entries(folder)):
            if _is_folder(entry) and entry.name not in _NEVER_ENTERED:
                pending.append(entry.path)


def files_below(folder: str) -> Iterator[str]:
    for below in _folders_below(folder):
        for entry in _visible_entries(below):
            if not _is_folder(entry):
                yield entry.path


def _matches(path: str, parts: tuple[str, ...]) -> Iterator[str]:
    """The files that the remaining parts of a glob stand for, from `path` on."""
    if not parts or parts == ("**",):
        if os.path.isdir(path):  # noqa: PTH112 (never raises)
            yield from files_below(path)
        elif os.path.lexists(path):
            yield path
        return
    for inner in _paths_for_part(path, parts[0]):
        yield from _matches(inner, parts[1:])


def _paths_for_part(folder: str, part: str) -> Iterable[str]:
    if part == "**":
        return _folders_below(folder)
    literal = os.path.normpath(Path(folder, part))
    if is_pattern(part) and not os.path.lexists(literal):
        return [entry.path for entry in _visible_entries(folder) if fnmatchcase(entry.name, part)]
    return [literal]


def matches_any(root: Path, pattern: str) -> bool:
    return any(_matches(str(root), Path(pattern).parts))


def expand(root: Path, patterns: Iterable[str]) -> list[str]:
    """The absolute paths of the files that globs, folders or file names stand for. `!glob` takes some away."""
    found: dict[str, None] = {}
    for pattern in patterns:
        parts = Path(pattern.removeprefix("!")).parts
        for path in _matches(str(root), parts):
            if pattern.startswith("!"):
                found.pop(path, None)
            else:
                found[path] = None
    return list(found)
