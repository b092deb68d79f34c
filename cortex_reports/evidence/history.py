"""What git history shows of a project's files."""

import os
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from cortex_reports.files.git import git, git_text, repository_of

_LOG_OF_WRITTEN_FILES = (
    "--format=%x01%H",
    "--name-only",
    "-z",
    "--relative",
    "--no-renames",
    "--full-history",
    "--diff-filter=AM",
)
# A command line has a limit. Past this many files, their folders are named instead.
_MOST_ARGUMENTS = 200


class Version(NamedTuple):
    commit: str
    path: str
    content: object


class History:
    def __init__(self, root: Path, parse: Callable[[bytes, str], object]) -> None:
        """`parse` reads a file's bytes, given its path, into a run or a protocol."""
        self._root = root
        self._parse = parse
        self._contents: dict[tuple[str, str], object] = {}
        self._commits: dict[str, bool] = {}

    @cached_property
    def missing(self) -> str | None:
        """Why there is no history to consult, if there is none."""
        shallow = git_text(self._root, "rev-parse", "--is-shallow-repository")
        if shallow is None or git(self._root, "rev-parse", "--verify", "HEAD") is None:
            return "this is not a git repository with commits"
        return "this is a shallow clone" if shallow == "true" else None

    @cached_property
    def date(self) -> str:
        """The day of HEAD; with no history, a fixed day."""
        return git_text(self._root, "log", "-1", "--no-show-signature", "--format=%cs") or "2000-01-01"

    def has_commit(self, commit: str) -> bool:
        """Whether it is HEAD or an ancestor. A name such as `main` moves, so only a hash counts."""
        if commit not in self._commits:
            self._commits[commit] = self._is_a_hash(commit) and self._is_an_ancestor(commit)
        return self._commits[commit]

    def _is_a_hash(self, commit: str) -> bool:
        """A branch may be named like a hash, so it must resolve to a commit that begins with it."""
        if not re.fullmatch(r"[0-9a-f]{7,64}", commit):
            return False
        resolved = git_text(self._root, "rev-parse", "--verify", f"{commit}^{{commit}}")
        return resolved is not None and resolved.startswith(commit)

    def _is_an_ancestor(self, commit: str) -> bool:
        return git(self._root, "merge-base", "--is-ancestor", commit, "HEAD") is not None

    def _bytes_at(self, commit: str, path: str) -> bytes | None:
        return git(self._root, "cat-file", "blob", f"{commit}:./{path}")

    def content_at(self, commit: str, path: str) -> object:
        if (commit, path) not in self._contents:
            raw = self._bytes_at(commit, path)
            self._contents[commit, path] = None if raw is None else self._parse(raw, path)
        return self._contents[commit, path]

    def is_committed(self, path: str) -> bool:
        """Whether the file is in HEAD as it is on disk, but for its line ends."""
        stored = self._bytes_at("HEAD", path)
        if stored is None:
            return False
        on_disk = (self._root / path).read_bytes()
        return stored.splitlines() == on_disk.splitlines()

    def versions_beside(self, paths: Iterable[str]) -> Iterator[Version]:
        """Every JSON file that was ever committed in the folders of these paths, so renaming hides nothing."""
        folders = _folders_of(path for path in paths if not Path(path).is_absolute())
        if not folders:
            return
        log = git_text(self._root, "log", *_LOG_OF_WRITTEN_FILES, "HEAD", "--", *folders) or ""
        for entry in log.split("\x01")[1:]:
            commit, *names = _split_names(entry)
            for name in names:
                if name.endswith(".json"):
                    yield Version(commit, name, self.content_at(commit, name))

    def left_out(self, paths: Collection[str]) -> set[str]:
        """Those of these files that git ignores or has stopped tracking. A new file is not yet left out."""
        if not paths or repository_of(self._root) is None:
            return set()
        untracked = self._listed_among(paths, "ls-files", "--others")
        not_ignored = self._listed_among(untracked, "ls-files", "--others", "--exclude-standard")
        once_tracked = self._listed_among(not_ignored, "log", "--format=", "--name-only", "--relative")
        return (untracked - not_ignored) | once_tracked

    def _listed_among(self, paths: Collection[str], *command: str) -> set[str]:
        if not paths:
            return set()
        asked_for = paths if len(paths) < _MOST_ARGUMENTS else _folders_of(paths)
        output = git(self._root, *command, "-z", "--", *asked_for) or b""
        names = _split_names(os.fsdecode(output))
        return set(names).intersection(paths)


def _folders_of(paths: Iterable[str]) -> list[str]:
    return sorted({str(PurePosixPath(path).parent) for path in paths})


def _split_names(output: str) -> list[str]:
    return [name.strip("\n") for name in output.split("\0")]
