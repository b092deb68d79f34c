"""Finds a project's files."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path

from cortex_reports.files.text import read_text
from cortex_reports.model.errors import UnreadableError

_DEFAULT_DOCS = ("README*.md", "[Rr]eadme*.md", "docs/**/*.md", "site/**/*.md")
DEFAULT_REPORTS = ("reports", "bench/reports")
MKDOCS_FILES = ("mkdocs.yml", "mkdocs.yaml")
_NEVER_ENTERED = ("node_modules", "__pycache__", "site-packages")
_NOT_DATA = {".png", ".jpg", ".jpeg", ".gif", ".svg", ".pdf", ".html", ".css", ".js", ".py", ".sh", ".ico", ".webp"}


def default_docs(root: Path) -> Iterator[str]:
    """With the pages that MkDocs would publish, wherever `mkdocs.yml` keeps them."""
    yield from _DEFAULT_DOCS
    for name in MKDOCS_FILES:
        with suppress(UnreadableError):
            if folder := re.search(r"""(?m)^docs_dir: *["']?([^"'#\r\n]*[^"'#\s])""", read_text(root / name).content):
                yield f"{folder[1]}/**/*.md"


def is_doc(path: str) -> bool:
    return path.lower().endswith((".md", ".markdown"))


def may_be_data(path: str) -> bool:
    return not is_doc(path) and path[path.rfind(".") :].lower() not in _NOT_DATA


def is_pattern(text: str) -> bool:
    return re.search(r"[*?\[]", text) is not None


def _entries(folder: str) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            return sorted(entries, key=lambda entry: entry.name)
    except OSError:
        return []


def _is_folder(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_dir()
    except OSError:
        return False


def _folders_below(folder: str, seen: set[str]) -> Iterator[str]:
    """`folder` and all below it, each once, so that a loop of links ends."""
    real = os.path.realpath(folder)
    if real not in seen:
        seen.add(real)
        yield folder
        for entry in _entries(folder):
            if _is_folder(entry) and not entry.name.startswith(".") and entry.name not in _NEVER_ENTERED:
                inside = (os.path.realpath(entry.path) + os.sep).startswith(os.path.commonpath(seen) + os.sep)
                if inside:
                    yield from _folders_below(entry.path, seen)


def files_below(folder: str) -> Iterator[str]:
    for below in _folders_below(folder, set()):
        yield from (e.path for e in _entries(below) if not e.name.startswith(".") and not _is_folder(e))


def _matches(folder: str, parts: tuple[str, ...]) -> Iterator[str]:
    if not parts:
        if os.path.isdir(folder):  # noqa: PTH112 (never raises)
            yield from files_below(folder)
        elif os.path.lexists(folder):
            yield folder
    elif parts[0] == "**":
        for below in _folders_below(folder, set()) if parts[1:] else [folder]:
            yield from _matches(below, parts[1:])
    elif is_pattern(parts[0]) and not os.path.lexists(f"{folder}{os.sep}{parts[0]}"):
        for entry in _entries(folder):
            if fnmatchcase(entry.name, parts[0]) and not entry.name.startswith("."):
                yield from _matches(entry.path, parts[1:])
    else:
        yield from _matches(os.path.normpath(Path(folder, parts[0])), parts[1:])


def matches_any(root: Path, pattern: str) -> bool:
    return next(_matches(str(root), Path(pattern).parts), None) is not None


def expand(root: Path, patterns: Iterable[str]) -> list[str]:
    """The absolute paths of the files that globs, folders or file names stand for. `!glob` takes some away."""
    found: dict[str, None] = {}
    for pattern in patterns:
        paths = _matches(str(root), Path(pattern.removeprefix("!")).parts)
        if pattern.startswith("!"):
            for path in paths:
                found.pop(path, None)
        else:
            found.update(dict.fromkeys(paths))
    return list(found)
