"""A project: its artifacts, each read once, and what they show together."""

from __future__ import annotations

import os
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from cortex_reports.files.text import Text, read_text
from cortex_reports.model.corpus import Corpus
from cortex_reports.model.errors import FindingError, UnreadableError
from cortex_reports.model.findings import Problem
from cortex_reports.model.protocols import GateProtocol, Tolerances
from cortex_reports.model.run import Run
from cortex_reports.project.artifact import Artifact, load_artifact, read_committed
from cortex_reports.project.companions import Companions
from cortex_reports.project.layout import Layout
from cortex_reports.project.selectors import system_run

if TYPE_CHECKING:
    from cortex_reports.evidence.classes import Assessor
    from cortex_reports.evidence.history import History

ContentT = TypeVar("ContentT")


class Project(Layout):
    def __init__(self, paths: Sequence[str | Path] = (), root: Path | None = None) -> None:
        super().__init__(paths, root)
        self._artifacts: dict[str, Artifact] = {}
        self._companions = Companions(self.root, self.config.product)
        self._audited: set[str] = set()

    def artifact(self, path: str) -> Artifact:
        """Read, and checked against its corpus if that is on file."""
        artifact = self._read(path)
        if path not in self._audited and (run := artifact.run) and run.rankings:
            self._audited.add(path)
            artifact.audit(run, self.corpora.get(str(run.identity.get("corpus"))))
        return artifact

    @cached_property
    def fixture_corpora(self) -> list[Artifact]:
        """Runs are judged by these, so they are checked too. A data set in another layout is not."""
        return [a for a in map(self._read, self.fixture_paths) if isinstance(a.content, Corpus) or a.hides_gates]

    @cached_property
    def corpora(self) -> dict[str, Corpus]:
        found: dict[str, Corpus] = {}
        paths = dict.fromkeys((*self.artifact_paths, *(artifact.path for artifact in self.fixture_corpora)))
        for artifact in map(self._read, paths):
            corpus = artifact.content
            if isinstance(corpus, Corpus) and found.setdefault(corpus.version, corpus).labels != corpus.labels:
                message = f"{found[corpus.version].path} is also version {corpus.version!r}, with other labels"
                artifact.findings.append(
                    artifact.finding(Problem("schema", ("version",), message, "Give it a new version."))
                )
        return found

    def _read(self, path: str) -> Artifact:
        if path not in self._artifacts:
            file = os.path.join(self._prefix, path)  # noqa: PTH118 (a Path is slow)
            if os.path.islink(file) and not self.may_read(path):  # noqa: PTH114 (a Path is slow)
                self._artifacts[path] = Artifact(path, file)
                self._artifacts[path].refuse(
                    UnreadableError("this link leads outside the root", hint="Copy the file in.")
                )
            else:
                name, settings = self.name_of(path), self.settings_of(path)
                self._artifacts[path] = load_artifact(path, file, name, settings, self.config.product, self._companions)
        return self._artifacts[path]

    def text_of(self, path: str) -> Text:
        """A file as it was read, for quoting a line of it."""
        source = self._artifacts[path].source if path in self._artifacts else None
        try:
            return source.text if source else read_text(self.root / path) if self.may_read(path) else Text("")
        except UnreadableError:
            return Text("")

    @cached_property
    def artifacts(self) -> list[Artifact]:
        return [self.artifact(path) for path in self.artifact_paths]

    @cached_property
    def runs(self) -> list[Run]:
        return [artifact.run for artifact in self.artifacts if artifact.run]

    def _sound(self, kind: type[ContentT]) -> list[ContentT]:
        return [a.content for a in self.artifacts if isinstance(a.content, kind) and not a.is_broken]

    @cached_property
    def history(self) -> History:
        from cortex_reports.evidence.history import History

        return History(self.root, read_committed)

    @cached_property
    def assessor(self) -> Assessor:
        from cortex_reports.evidence.classes import Assessor, Holdings

        broken = frozenset(artifact.path for artifact in (*self.artifacts, *self.fixture_corpora) if artifact.is_broken)
        corpora = {version: corpus for version, corpus in self.corpora.items() if corpus.path not in broken}
        return Assessor(
            Holdings(self.runs, corpora, self._sound(GateProtocol), self._sound(Tolerances), broken), self.history
        )

    def resolve(self, name: str) -> list[Artifact]:
        return [self.artifact(path) for path in self.paths_for(name)]

    def resolve_one(self, name: str) -> Artifact:
        artifacts = self.resolve(name)
        if len(artifacts) > 1:
            hint = "Name one, or wrap the reference in an aggregate such as `mean(…)`."
            raise FindingError("unknown-reference", f"`{name}` matches {len(artifacts)} files", hint)
        return artifacts[0]

    def runs_named(self, name: str) -> list[Run]:
        """The runs of an alias, path, stem or glob. `ARTIFACT:SYSTEM` stands for one system of each."""
        artifact_name, system = self.split_system(name)
        runs = [usable_run(artifact) for artifact in self.resolve(artifact_name)]
        if system is None:
            return runs
        return [system_run(run, system) for run in runs]

    def split_system(self, name: str) -> tuple[str, str | None]:
        """`ARTIFACT:SYSTEM` in its two parts. Either may hold a colon, so the artifact is the first that exists."""
        if ":" not in name or self.is_known(name):
            return name, None
        colons = [index for index, character in enumerate(name) if character == ":"]
        colon = next((index for index in colons if self.is_known(name[:index])), colons[0])
        return name[:colon] or name, name[colon + 1 :]

    def given(self, file: Path) -> Artifact:
        """The artifact at a path that was given to the constructor."""
        return self.artifact(self.given_path(file))


def usable_run(artifact: Artifact) -> Run:
    if artifact.run:
        return artifact.run
    if artifact.content is not None:
        raise FindingError(
            "unknown-reference", f"{artifact.path} holds labels or a protocol, not results", "Cite a run."
        )
    reason = f": {artifact.findings[0].message}" if artifact.findings else ""
    raise FindingError("unknown-reference", f"{artifact.path} holds no readable run{reason}", "Mend the file first.")
