"""The pages that are generated from artifacts alone, as plain Markdown in each language."""

import html
import json
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from cortex_reports.blocks.generate import BlockRenderer
from cortex_reports.blocks.groups import by_protocol, histories
from cortex_reports.docs.markup import markdown
from cortex_reports.docs.model import Escaped
from cortex_reports.files.source import DATA_SUFFIXES
from cortex_reports.model.findings import CheckResult, Finding, Waived
from cortex_reports.model.run import Run
from cortex_reports.model.text import one_line
from cortex_reports.project.artifact import Artifact
from cortex_reports.project.project import Project

LANGUAGES = {"en": "English", "es": "Español"}


class Entry(NamedTuple):
    path: str
    name: str
    kind: str
    slug: str
    run: Run | None
    findings: list[Finding]
    waived: list[Waived]


class Pages:
    """Paths are from the docs folder. A page in the second language has it in its name, as `index.es.md` does."""

    def __init__(self, project: Project, result: CheckResult, folder: str, is_whole_site: bool) -> None:
        self._project, self._result = project, result
        self._folder, self._is_whole_site = folder, is_whole_site
        self._renderer = BlockRenderer(project)
        findings, waived = defaultdict(list), defaultdict(list)
        for finding in result.findings:
            findings[finding.path].append(finding)
        for waiver in result.waived:
            waived[waiver.finding.path].append(waiver)
        artifacts = [artifact for artifact in map(project.artifact, result.artifacts) if artifact.content]
        names = [_shown_path(project.name_of(artifact.path)) for artifact in artifacts]
        self.entries = {
            a.path: Entry(
                a.path, name, _kind(a), slug, a.run and _headline_first(a.run), findings[a.path], waived[a.path]
            )
            for a, name, slug in zip(artifacts, names, _slugs(names), strict=True)
        }

    def _named(self, stem: str, language: str) -> str:
        return f"{stem}.md" if language == self._project.config.language else f"{stem}.{language}.md"

    def overview_path(self, language: str) -> str:
        return self._named("index" if self._is_whole_site else f"{self._folder}/index", language)

    def page_path(self, artifact: str, language: str) -> str:
        return self._named(f"{self._folder}/{self.entries[artifact].slug}", language)

    def _raw_path(self, entry: Entry) -> str:
        # Under any other name, a browser might run it.
        suffix = Path(entry.path).suffix.lower()
        return f"{self._folder}/raw/{entry.slug}{suffix if suffix in DATA_SUFFIXES else '.txt'}"

    def raw_files(self) -> dict[str, Path]:
        return {self._raw_path(entry): self._project.root / entry.path for entry in self.entries.values()}

    def markdown(self) -> Iterator[tuple[str, str]]:
        for language in LANGUAGES:
            yield self.overview_path(language), self._overview(language)
            for entry in self.entries.values():
                page = self.page_path(entry.path, language)
                links = {
                    "home": _relative(self.overview_path(language), page),
                    "raw": _relative(self._raw_path(entry), page),
                }
                body = self._renderer.templates(language).render("pages/artifact.md.j2", entry=entry, **links)
                # MkDocs would take the title from the heading, and write it unescaped.
                yield (
                    page,
                    f"---\ntitle: {json.dumps(html.escape(one_line(entry.name)), ensure_ascii=False)}\n---\n\n{body}",
                )

    def _overview(self, language: str) -> str:
        runs = [entry.run for entry in self.entries.values() if entry.run]
        return self._renderer.templates(language).render(
            "pages/overview.md.j2",
            result=self._result,
            findings=self._result.findings,
            waived=self._result.waived,
            entries=list(self.entries.values()),
            runs=runs,
            groups=by_protocol(runs),
            histories=histories(runs),
            is_whole_site=self._is_whole_site,
            link=partial(self._link, language),
            shown_path=_shown_path,
        )

    def _link(self, language: str, artifact: str) -> Escaped:
        target = _relative(self.page_path(artifact, language), self.overview_path(language))
        return Escaped(f"[{markdown().escape(self.entries[artifact].name)}]({target})")


def _headline_first(run: Run) -> Run:
    return replace(run, measurements=tuple(sorted(run.measurements, key=lambda m: m.metric != run.headline)))


def _relative(target: str, page: str) -> str:
    return posixpath.relpath(target, posixpath.dirname(page) or ".")


def _shown_path(path: str) -> str:
    """A file outside the root goes by its name, since its path is this machine's."""
    return Path(path).name if Path(path).is_absolute() else path


def _kind(artifact: Artifact) -> str:
    return (
        artifact.run.format
        if artifact.run
        else re.sub(r"(?<=.)(?=[A-Z])", "-", type(artifact.content).__name__).lower()
    )


def _slugs(names: Iterable[str]) -> Iterator[str]:
    """Distinct, URL-safe page names."""
    taken = {"index", "raw", "readme"}
    for name in names:
        base = slug = re.sub(r"[^a-z0-9]+", "-", name.lower())[-80:].strip("-") or "artifact"
        number = 1
        while slug in taken:
            number += 1
            slug = f"{base}-{number}"
        taken.add(slug)
        yield slug
