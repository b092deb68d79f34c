"""The `reports` that `init` writes: globs where they can be, so that later runs fall under them."""

from collections import defaultdict
from collections.abc import Collection
from functools import cache
from pathlib import Path, PurePosixPath

from cortex_reports.editing.doc_patterns import others_under
from cortex_reports.project import discovery

_FEWEST_FOLDERS_TO_JOIN = 3


def result_patterns(root: Path, results: Collection[str], files: Collection[str]) -> list[str]:
    """They take in none of the other `files`, which are all that git does not ignore."""
    chosen = set(results)
    not_results = set(files) - chosen
    too_wide = {_glob_of_folder(path) for path in not_results}
    folders = discovery.Folders()
    folders_joined: dict[str, set[str]] = defaultdict(set)
    for path in results:
        for glob in _globs_across_folders(path):
            folders_joined[glob].add(path.rpartition("/")[0])

    @cache
    def to_exclude(glob: str) -> set[str] | None:
        """None if the glob is not worth that."""
        joined = len(folders_joined[glob])
        if joined < _FEWEST_FOLDERS_TO_JOIN:
            return None
        others = others_under(folders, root, glob, chosen)
        if others is None or 2 * len(others) >= joined:
            return None
        return set(others)

    patterns: dict[str, None] = {}
    excluded: set[str] = set()
    for path in results:
        for glob in _globs_across_folders(path):
            others = to_exclude(glob)
            if others is not None:
                patterns[glob] = None
                excluded |= others
                break
        else:
            glob = _glob_of_folder(path)
            patterns[path if glob in too_wide else glob] = None
    return [*patterns, *(f"!{path}" for path in sorted(excluded))]


def _glob_of_folder(path: str) -> str:
    file = PurePosixPath(path)
    if file.suffix and file.parent.name:
        return f"{file.parent}/*{file.suffix}"
    return path


def _globs_across_folders(path: str) -> list[str]:
    """The widest first: `a/**/*.json`, `a/**/c/*.json` and `a/**/d.json`, then those of `a/b`, for `a/b/c/d.json`."""
    file = PurePosixPath(path)
    is_out_of_reach = any(part.startswith(".") for part in file.parts[1:])
    if not file.suffix or is_out_of_reach:
        return []
    globs = []
    for top in reversed(file.parents[:-1]):
        globs.append(f"{top}/**/*{file.suffix}")
        if top != file.parent:
            globs.append(f"{top}/**/{file.parent.name}/*{file.suffix}")
        globs.append(f"{top}/**/{file.name}")
    return globs
