"""The pages that are generated from artifacts alone, as plain Markdown in each language."""

import html
import json
import posixpath
import re
from collections import defaultdict
from dataclasses import replace
from functools import partial
from pathlib import Path

from cortex_reports.blocks.generate import BlockRenderer
from cortex_reports.blocks.groups import by_protocol, histories
from cortex_reports.blocks.languages import page_languages
from cortex_reports.blocks.page_views import ArtifactPage, excerpt_of
from cortex_reports.docs.markup import markdown
from cortex_reports.docs.model import Escaped
from cortex_reports.files.source import DATA_SUFFIXES
from cortex_reports.model.findings import CheckResult
from cortex_reports.model.run import Run
from cortex_reports.model.text import one_line
from cortex_reports.project.artifact import Artifact
from cortex_reports.project.project import Project

_RESERVED_SLUGS = ("index", "raw", "readme")
_LONGEST_SLUG = 80


class Pages:
    """Paths are from the docs folder. A page in a second language has it in its name, as `index.es.md` does."""

    def __init__(self, project: Project, result: CheckResult, folder: str, is_whole_site: bool) -> None:
        self._project = project
        self._result = result
        self._folder = folder
        self._is_whole_site = is_whole_site
        self._renderer = BlockRenderer(project)
        self._pages = _artifact_pages(project, result)

    def has_page(self, artifact: str) -> bool:
        return artifact in self._pages

    def overview_path(self, language: str) -> str:
        if self._is_whole_site:
            return self._named("index", language)
        return self._named(f"{self._folder}/index", language)

    def page_path(self, artifact: str, language: str) -> str:
        slug = self._pages[artifact].slug
        return self._named(f"{self._folder}/{slug}", language)

    def raw_files(self) -> dict[str, Path]:
        """Each artifact's file, by its path on the site."""
        root = self._project.root
        return {self._raw_path(page): root / page.path for page in self._pages.values()}

    def markdown(self) -> dict[str, str]:
        """Each page's text, by its path."""
        texts = {}
        for language in page_languages():
            texts[self.overview_path(language)] = self._overview(language)
            for page in self._pages.values():
                texts[self.page_path(page.path, language)] = self._artifact_page(page, language)
        return texts

    def _named(self, stem: str, language: str) -> str:
        if language == self._project.config.language:
            return f"{stem}.md"
        return f"{stem}.{language}.md"

    def _raw_path(self, page: ArtifactPage) -> str:
        suffix = Path(page.path).suffix.lower()
        if suffix not in DATA_SUFFIXES:
            # Under any other name, a browser might run it.
            suffix = ".txt"
        return f"{self._folder}/raw/{page.slug}{suffix}"

    def _artifact_page(self, page: ArtifactPage, language: str) -> str:
        path = self.page_path(page.path, language)
        body = self._renderer.templates(language).render(
            "pages/artifact.md.j2",
            entry=page,
            home=_relative(self.overview_path(language), path),
            raw=_relative(self._raw_path(page), path),
        )
        # MkDocs would take the title from the heading, and write it unescaped.
        title = html.escape(one_line(page.name))
        return f"---\ntitle: {json.dumps(title, ensure_ascii=False)}\n---\n\n{body}"

    def _overview(self, language: str) -> str:
        runs = [page.run for page in self._pages.values() if page.run]
        return self._renderer.templates(language).render(
            "pages/overview.md.j2",
            result=self._result,
            findings=self._result.findings,
            waived=self._result.waived,
            entries=list(self._pages.values()),
            runs=runs,
            groups=by_protocol(runs),
            histories=histories(runs),
            excerpts=[excerpt_of(run) for run in runs if _stands_alone(run)],
            is_whole_site=self._is_whole_site,
            link=partial(self._link, language),
            shown_path=_shown_path,
        )

    def _link(self, language: str, artifact: str) -> Escaped:
        """From the overview to an artifact's page."""
        name = markdown().escape(self._pages[artifact].name)
        target = _relative(self.page_path(artifact, language), self.overview_path(language))
        return Escaped(f"[{name}]({target})")


def _stands_alone(run: Run) -> bool:
    """Plain data is in no comparison or history, so the overview shows its values instead."""
    return run.is_plain and bool(run.measurements) and not run.incomplete


def _artifact_pages(project: Project, result: CheckResult) -> dict[str, ArtifactPage]:
    findings = defaultdict(list)
    for finding in result.findings:
        findings[finding.path].append(finding)
    waived = defaultdict(list)
    for waiver in result.waived:
        waived[waiver.finding.path].append(waiver)

    pages = {}
    taken_slugs = set(_RESERVED_SLUGS)
    for path in result.artifacts:
        artifact = project.artifact(path)
        if not artifact.content:
            continue
        name = _shown_path(project.name_of(path))
        slug = _free_slug(name, taken_slugs)
        taken_slugs.add(slug)
        run = _headline_first(artifact.run) if artifact.run else None
        pages[path] = ArtifactPage(path, name, _kind(artifact), slug, run, findings[path], waived[path])
    return pages


def _headline_first(run: Run) -> Run:
    ordered = sorted(run.measurements, key=lambda measurement: measurement.metric != run.headline)
    return replace(run, measurements=tuple(ordered))


def _relative(target: str, page: str) -> str:
    return posixpath.relpath(target, posixpath.dirname(page) or ".")


def _shown_path(path: str) -> str:
    """A file outside the root goes by its name, since its path is this machine's."""
    if Path(path).is_absolute():
        return Path(path).name
    return path


def _kind(artifact: Artifact) -> str:
    """A run's format, or what else the file holds: a `GateProtocol` is a `gate-protocol`."""
    if artifact.run:
        return artifact.run.format
    class_name = type(artifact.content).__name__
    words = re.findall(r"[A-Z][a-z]*", class_name)
    return "-".join(words).lower()


def _free_slug(name: str, taken: set[str]) -> str:
    """A page name that is safe in an address."""
    dashed = re.sub(r"[^a-z0-9]+", "-", name.lower())
    base = dashed[-_LONGEST_SLUG:].strip("-") or "artifact"
    slug = base
    number = 1
    while slug in taken:
        number += 1
        slug = f"{base}-{number}"
    return slug
