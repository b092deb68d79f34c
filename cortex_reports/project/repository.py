"""The files of the repository below a root, whatever the configuration names, and which of them git has."""

import os
import unicodedata
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from cortex_reports.files.git import git, git_text, repository_of
from cortex_reports.project.discovery import NEVER_ENTERED, Exclusions, Folders

SITE_MANIFEST = ".cortex-reports-site"

# A folder that holds one of these was made by a program: an environment, a cache, or a site by us, MkDocs or Sphinx.
_SIGNS_OF_A_MADE_FOLDER = frozenset(
    {"pyvenv.cfg", "conda-meta", "CACHEDIR.TAG", SITE_MANIFEST, "sitemap.xml.gz", ".buildinfo"}
)
_MADE_FOLDERS = frozenset({*NEVER_ENTERED, "_build", "_site", ".ipynb_checkpoints"})
_HIDDEN_BUT_WRITTEN = (".github", ".gitlab", ".benchmarks")  # pytest-benchmark writes to .benchmarks/
_UNTRACKED = "?"


def is_committing() -> bool:
    """Whether this runs in a commit hook: pre-commit sets the first, and git itself the second."""
    return os.environ.get("PRE_COMMIT") == "1" or "GIT_INDEX_FILE" in os.environ


class Repository:
    """Paths are from the root."""

    def __init__(self, root: Path, folders: Folders) -> None:
        self._root = root
        self._folders = folders

    def files(self, exclusions: Exclusions) -> list[str]:
        """What git does not ignore, or without git what is there, less the folders that a program made."""
        # Git lists nothing where it ignores the root itself.
        if not self._tags:
            return sorted(self._walk(exclusions))
        made = {_folder_of(path) for path in self._tags if _name_of(path) in _SIGNS_OF_A_MADE_FOLDER}
        left_out = set()
        for folder in {_folder_of(path) for path in self._tags}:
            if any(above in made or _name_of(above) in _MADE_FOLDERS for above in _with_parents(folder)):
                left_out.add(folder)
        return sorted(path for path in self._tags if _folder_of(path) not in left_out and not exclusions.cover(path))

    def _walk(self, exclusions: Exclusions) -> Iterator[str]:
        pending = [""]
        while pending:
            prefix = pending.pop()
            listing = self._folders.listing(str(self._root / prefix))
            if prefix and not _SIGNS_OF_A_MADE_FOLDER.isdisjoint(listing.names):
                continue
            for name in listing.names:
                if exclusions.cover(prefix + name):
                    continue
                if name not in listing.folders:
                    yield prefix + name
                elif _may_be_written_by_hand(name) and name not in listing.links:
                    pending.append(f"{prefix}{name}/")

    @property
    def is_in_git(self) -> bool:
        return self._tags is not None

    def has(self, path: str) -> bool:
        """Whether git has the file, committed or staged. Of a link, it must also have what that leads to."""
        target = os.path.relpath(os.path.realpath(self._root / path), self._root)
        return self._is_tracked(path) and self._is_tracked(target.replace(os.sep, "/"))

    def _is_tracked(self, path: str) -> bool:
        """Git lists a submodule, or a link to a folder, in the place of the files below it."""
        return any(above in self._tracked for above in _with_parents(_composed(path)))

    def has_unstaged_changes(self, path: str) -> bool:
        return _composed(path) in self._modified

    def has_staged_changes(self, path: str) -> bool:
        return _composed(path) in self._staged

    @cached_property
    def _tags(self) -> dict[str, str] | None:
        """Each file that git does not ignore, with the letter for its state. None without git."""
        if repository_of(self._root) is None:
            return None
        entries = self._listed("ls-files", "-t", "--cached", "--others", "--exclude-standard")
        if entries is None:
            return None
        return {entry[2:]: entry[0] for entry in entries}

    @cached_property
    def _tracked(self) -> set[str]:
        tags = self._tags or {}
        return {_composed(path) for path, tag in tags.items() if tag != _UNTRACKED}

    @cached_property
    def _modified(self) -> set[str]:
        return set(map(_composed, self._listed("ls-files", "--modified") or ()))

    @cached_property
    def _staged(self) -> set[str]:
        paths = self._listed("diff", "--cached", "--name-only", "--relative", "--no-renames")
        return set(map(_composed, paths or ()))

    def _listed(self, *command: str) -> list[str] | None:
        output = git(self._root, *command, "-z", index=self._index_being_committed)
        if output is None:
            return None
        return os.fsdecode(output).split("\0")[:-1]

    @cached_property
    def _index_being_committed(self) -> Path | None:
        """`git commit -a` and `git commit FILE` commit an index of their own, and name it to the hook."""
        named = os.environ.get("GIT_INDEX_FILE")
        top = repository_of(self._root)
        if not named or top is None:
            return None
        index = (top / named).resolve()
        git_folder = git_text(self._root, "rev-parse", "--absolute-git-dir")
        is_this_repositorys = git_folder is not None and index.parent == Path(git_folder).resolve()
        return index if is_this_repositorys else None


def _may_be_written_by_hand(folder_name: str) -> bool:
    if folder_name.startswith("."):
        return folder_name in _HIDDEN_BUT_WRITTEN
    return folder_name not in _MADE_FOLDERS


def _with_parents(path: str) -> Iterator[str]:
    """`a/b/c`, `a/b` and `a`."""
    while path:
        yield path
        path = _folder_of(path)


def _folder_of(path: str) -> str:
    return path.rpartition("/")[0]


def _name_of(path: str) -> str:
    return path.rpartition("/")[2]


def _composed(path: str) -> str:
    """On macOS, git and the disk may spell an accent differently."""
    return unicodedata.normalize("NFC", path)
