"""Which files a project has, and what their names stand for. Nothing here opens a doc or an artifact."""

from __future__ import annotations

import os
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from cortex_reports.model.errors import FindingError, UsageError, did_you_mean
from cortex_reports.project import discovery
from cortex_reports.project.config import Language, find_config

if TYPE_CHECKING:
    from cortex_reports.formats.configuration import ArtifactConfig


class Layout:
    def __init__(self, paths: Sequence[str | Path] = (), root: Path | None = None) -> None:
        """`paths` limit what is reported on. Relative ones start at `root`, by default the current folder."""
        start = Path(os.path.realpath(root or Path.cwd()))
        self.config_file = find_config(start)
        self.root, self.config = self.config_file.root, self.config_file.config
        self._prefix = str(self.root).rstrip(os.sep) + os.sep
        self.is_limited = bool(paths)
        self.aliases = {alias: self._expand([settings.path]) for alias, settings in self.config.artifacts.items()}
        self.gate_paths = {pattern: self._expand([pattern]) for pattern in self.config.gates}
        self._configured = {path for paths in (*self.aliases.values(), *self.gate_paths.values()) for path in paths}
        self.fixture_paths = self._expand(fixture.dataset for fixture in self.config.fixtures)
        self._given = [self._path_of(file) for path in paths for file in _given_files(start, path)]
        docs, reports = self.config.docs, self.config.reports
        found_docs = self._expand(discovery.default_docs(self.root) if docs is None else docs)
        found_reports = self._expand(discovery.DEFAULT_REPORTS if reports is None else reports)
        self.all_docs = list(dict.fromkeys(filter(discovery.is_doc, (*found_docs, *self._given))))
        data = filter(discovery.may_be_data, (*found_reports, *self._given))
        self.artifact_paths = sorted({*data, *self._configured} - {self.config_file.name})

    def unmatched_patterns(self) -> list[tuple[str, str]]:
        """The entries of `docs` and `reports` that stand for no file, each with its key."""
        listed = [(key, pattern) for key in ("docs", "reports") for pattern in getattr(self.config, key) or ()]
        return [
            (key, entry) for key, entry in listed if entry[:1] != "!" and not discovery.matches_any(self.root, entry)
        ]

    def _path_of(self, file: str) -> str:
        return file.removeprefix(self._prefix).replace(os.sep, "/")

    def _expand(self, patterns: Iterable[str]) -> list[str]:
        return [self._path_of(file) for file in discovery.expand(self.root, patterns)]

    @cached_property
    def _given_set(self) -> frozenset[str]:
        return frozenset(self._given)

    def reports_on(self, path: str) -> bool:
        return not self.is_limited or path in self._given_set

    @property
    def docs(self) -> list[str]:
        return list(filter(self.reports_on, self.all_docs))

    def language_of(self, doc: str) -> Language:
        name = doc.lower()
        if name.endswith((".es.md", "_es.md", "-es.md")) or "es" in name.split("/")[:-1]:
            return "es"
        return "en" if name.endswith(".en.md") else self.config.language

    def aliases_of(self, path: str) -> list[str]:
        return self._aliases_by_path.get(path, [])

    @cached_property
    def _aliases_by_path(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for alias, paths in self.aliases.items():
            for path in paths:
                found[path].append(alias)
        return found

    @cached_property
    def _paths_by_stem(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for path in self.artifact_paths:
            found[_stem(path)].append(path)
        return found

    def name_of(self, path: str) -> str:
        """The shortest name that stands for this file alone."""
        for alias in self.aliases_of(path):
            if not discovery.is_pattern(self.config.artifacts[alias].path) and len(self.aliases[alias]) == 1:
                return alias
        stem = _stem(path)
        is_taken = stem in self.aliases or stem in self.config.claims
        return stem if self._paths_by_stem.get(stem) == [path] and not is_taken else path

    def settings_of(self, path: str) -> ArtifactConfig | None:
        """Several tables may cover one file, as a glob and its own alias do. Later ones win."""
        tables = [self.config.artifacts[alias] for alias in self.aliases_of(path)]
        if not tables:
            return None
        merged = tables[0]
        for table in tables[1:]:
            merged = merged.model_copy(update={key: value for key, value in table if value is not None})
        return merged

    def may_read(self, path: str) -> bool:
        """A file outside the root is read only if the command line or the configuration names it."""
        if Path(path).is_absolute() and (path in self._given_set or path in self._configured):
            return True
        return os.path.realpath(self.root / path).startswith(self._prefix)

    def paths_for(self, name: str) -> list[str]:
        """The files that an alias, a path from the root, a glob or a file stem stands for."""
        if name in self.aliases:
            if not self.aliases[name]:
                message = f"`{name}` stands for {self.config.artifacts[name].path}, which does not exist"
                raise FindingError("unknown-reference", message, "Commit the file, or cite a run that exists.")
            return self.aliases[name]
        if "\0" in name or ".." in Path(name).parts[1:] or not self.may_read(name):
            raise FindingError("unknown-reference", f"`{name}` is outside the root", "Copy the file into the project.")
        paths = self._paths_named(name)
        if not paths:
            names = [*self.config.claims, *self.aliases, *self._paths_by_stem, *self.artifact_paths]
            hint = did_you_mean(name, names) or "Commit the file, or cite a run that exists."
            raise FindingError("unknown-reference", f"no artifact is named `{name}`", hint)
        if not all(self.may_read(path) or Path(path).is_absolute() for path in paths):
            raise FindingError(
                "unknown-reference", f"`{name}` leads outside the root", "Copy the file into the project."
            )
        return paths

    def is_known(self, name: str) -> bool:
        try:
            return bool(name and self.paths_for(name))
        except FindingError:
            return False

    def _paths_named(self, name: str) -> list[str]:
        # macOS stores accents decomposed; editors write them composed.
        for spelling in dict.fromkeys((name, unicodedata.normalize("NFC", name), unicodedata.normalize("NFD", name))):
            is_folder = os.path.isdir(self.root / spelling)  # noqa: PTH112 (never raises)
            if not is_folder and (paths := self._expand([f"./{spelling}"] if spelling[0] == "!" else [spelling])):
                return paths
        paths = self._paths_by_stem.get(unicodedata.normalize("NFC", name), [])
        if len(paths) > 1:
            raise FindingError("unknown-reference", f"`{name}` could be {' or '.join(paths[:4])}", "Write the path.")
        return paths

    def given_path(self, file: Path) -> str:
        return self._path_of(_absolute(file))


def _stem(path: str) -> str:
    name = path.rpartition("/")[2]
    return unicodedata.normalize("NFC", name.rpartition(".")[0] or name)


def _absolute(file: Path) -> str:
    """Folders are resolved, so that a file inside the root is seen to be; a link to a file keeps its name."""
    if os.path.isdir(file):  # noqa: PTH112 (never raises)
        return os.path.realpath(file)
    return str(Path(os.path.realpath(file.parent), file.name))


def _given_files(start: Path, path: str | Path) -> list[str]:
    file = _absolute(start / path)
    if not os.path.lexists(file):
        raise UsageError(f"{path}: no such file or folder")
    return list(discovery.files_below(file)) if os.path.isdir(file) else [file]  # noqa: PTH112 (never raises)
