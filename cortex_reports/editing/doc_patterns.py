"""The `docs` that `init` writes: as wide as the repository allows, so that docs written later fall under it."""

import re
from collections.abc import Callable
from functools import cache
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from cortex_reports.model.errors import UnreadableError
from cortex_reports.project import discovery
from cortex_reports.project.config import FILE_NAME
from cortex_reports.project.layout import mkdocs_folders
from cortex_reports.project.marked_docs import markers_in

_NOT_DOCS = re.compile(r"(?i)change(?:log|s)|history|licen[cs]e|contributing|code_of_conduct|security|agents|claude")
_DOC_FOLDERS = ("doc", *discovery.USUAL_DOC_FOLDERS)
_MOST_OTHER_FILES = 8
# Each check walks what a glob spans.
_MOST_FILES_TO_WALK = 20_000


class DocChoice(NamedTuple):
    wanted: list[str]
    """At the root, in a docs folder, named for results, or already marked."""
    harmless: list[str]
    """A glob may take in a few of these. Excluding one would hide a marker that it gains later."""


def choose_docs(root: Path, files: list[str], is_about_results: Callable[[str], bool]) -> DocChoice:
    doc_folders = tuple(f"{folder}/" for folder in (*_DOC_FOLDERS, *mkdocs_folders(root)))
    other_projects = {PurePosixPath(path).parent for path in files if path.endswith(f"/{FILE_NAME}")}
    choice = DocChoice([], [])
    for path in filter(discovery.is_doc, files):
        if not other_projects.isdisjoint(PurePosixPath(path).parents):
            continue
        folder, _, name = path.rpartition("/")
        is_housekeeping = _NOT_DOCS.search(name) is not None
        is_likely = not folder or path.startswith(doc_folders) or is_about_results(path)
        if (is_likely and not is_housekeeping) or _is_marked(root / path):
            choice.wanted.append(path)
        elif not is_housekeeping:
            choice.harmless.append(path)
    return choice


def _is_marked(file: Path) -> bool:
    try:
        return markers_in(file) is not None
    except UnreadableError:
        return False


def doc_patterns(root: Path, choice: DocChoice) -> list[str]:
    folders = discovery.Folders()
    wanted = set(choice.wanted)

    @cache
    def others_under(glob: str) -> list[str] | None:
        return _others_under(folders, root, glob, wanted)

    patterns: dict[str, None] = {}
    taken_in: set[str] = set()
    for path in choice.wanted or ["README.md"]:
        for glob in _globs_for(PurePosixPath(path)):
            others = others_under(glob)
            if others is not None:
                patterns[glob] = None
                taken_in.update(others)
                break
        else:
            patterns[path if wanted else "README*.md"] = None
    excluded = sorted(taken_in.difference(choice.harmless))
    return [*patterns, *(f"!{path}" for path in excluded)]


def _globs_for(path: PurePosixPath) -> list[str]:
    """The widest first: `**/*.md`, `a/**/*.md` and `a/*.md`, for `a/b.md`. A wildcard matches nothing hidden."""
    if path.name.startswith("."):
        return []
    kind = f"*{path.suffix}"
    globs = [str(path.parent / kind)]
    for folder in path.parents:
        globs.insert(0, str(folder / "**" / kind))
        if folder.name.startswith("."):
            break
    return globs


def _others_under(folders: discovery.Folders, root: Path, glob: str, wanted: set[str]) -> list[str] | None:
    """The other files that a glob takes in, those that git ignores among them. None if it is too wide."""
    if "**" in glob:
        spanned = folders.files_below(str(root / glob.partition("**")[0]))
        if any(islice(spanned, _MOST_FILES_TO_WALK, None)):
            return None
    others = []
    for file in folders.matches(root, glob):
        path = Path(file).relative_to(root).as_posix()
        if path not in wanted:
            others.append(path)
        if len(others) > _MOST_OTHER_FILES:
            return None
    return others
