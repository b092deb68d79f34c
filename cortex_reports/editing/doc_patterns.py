"""The `docs` that `init` writes: as wide as the repository allows, so that docs written later fall under it."""

import re
from collections.abc import Callable
from itertools import islice
from pathlib import Path, PurePosixPath

from cortex_reports.model.errors import UnreadableError
from cortex_reports.project import discovery
from cortex_reports.project.config import FILE_NAME
from cortex_reports.project.layout import mkdocs_folders
from cortex_reports.project.marked_docs import markers_in

_NOT_DOCS = re.compile(r"(?i)change(?:log|s)|history|licen[cs]e|contributing|code_of_conduct|security|agents|claude")
_DOC_FOLDERS = ("doc", *discovery.USUAL_DOC_FOLDERS)
_MOST_EXCLUSIONS = 8
# Each check walks what a glob spans.
_MOST_FILES_TO_WALK = 20_000


def choose_docs(root: Path, files: list[str], is_about_results: Callable[[str], bool]) -> list[str]:
    """Those at the root, in a docs folder, named for results, or already marked. Not those of another project."""
    doc_folders = tuple(f"{folder}/" for folder in (*_DOC_FOLDERS, *mkdocs_folders(root)))
    projects = {PurePosixPath(path).parent for path in files if path.endswith(f"/{FILE_NAME}")}
    chosen = []
    for path in filter(discovery.is_doc, files):
        if not projects.isdisjoint(PurePosixPath(path).parents):
            continue
        folder, _, name = path.rpartition("/")
        is_likely = not folder or path.startswith(doc_folders) or is_about_results(path)
        if (is_likely and not _NOT_DOCS.search(name)) or _is_marked(root / path):
            chosen.append(path)
    return chosen


def _is_marked(file: Path) -> bool:
    try:
        return markers_in(file) is not None
    except UnreadableError:
        return False


def doc_patterns(root: Path, chosen: list[str]) -> list[str]:
    """Patterns that stand for exactly these docs today."""
    folders = discovery.Folders()
    chosen_paths = set(map(PurePosixPath, chosen))
    excluded_by_glob: dict[str, list[str] | None] = {}
    patterns: dict[str, None] = {}
    for path in chosen or ["README.md"]:
        for glob in _globs_for(PurePosixPath(path)):
            if glob not in excluded_by_glob:
                excluded_by_glob[glob] = _to_exclude(folders, root, glob, chosen_paths)
            if excluded_by_glob[glob] is not None:
                patterns[glob] = None
                break
        else:
            patterns[path if chosen else "README*.md"] = None
    exclusions = {f"!{other}" for glob in patterns for other in excluded_by_glob.get(glob) or ()}
    return [*patterns, *sorted(exclusions)]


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


def _to_exclude(folders: discovery.Folders, root: Path, glob: str, chosen: set[PurePosixPath]) -> list[str] | None:
    """The other files that a glob takes in, those that git ignores among them. None if it is too wide."""
    if "**" in glob:
        spanned = folders.files_below(str(root / glob.partition("**")[0]))
        if any(islice(spanned, _MOST_FILES_TO_WALK, None)):
            return None
    others = []
    for file in folders.matches(root, glob):
        path = PurePosixPath(Path(file).relative_to(root).as_posix())
        if path not in chosen:
            others.append(str(path))
        if len(others) > _MOST_EXCLUSIONS:
            return None
    return others
