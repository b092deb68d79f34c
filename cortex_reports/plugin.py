"""The MkDocs plugin. It only calls the library, so that another site generator needs as little."""

import os
import re
from pathlib import Path

from mkdocs.config import config_options
from mkdocs.config.base import Config
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.plugins import BasePlugin, get_plugin_logger
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.pages import Page

from cortex_reports.analysis.analyser import Analyser
from cortex_reports.checking.check import check_project
from cortex_reports.files.resources import resource_folder
from cortex_reports.model.errors import UsageError
from cortex_reports.model.findings import CheckResult
from cortex_reports.model.text import one_line
from cortex_reports.output.findings_text import FindingsText, headline
from cortex_reports.project.project import Project
from cortex_reports.website.decoration import decorate
from cortex_reports.website.folder import write_manifest
from cortex_reports.website.pages import LANGUAGES, Pages

log = get_plugin_logger("cortex-reports")

_STYLESHEET = "assets/cortex-reports.css"


class PluginConfig(Config):  # type: ignore[no-untyped-call]
    pages = config_options.Type(bool, default=True)
    """Whether to publish a page and the raw file of each artifact."""
    folder = config_options.Type(str, default="artifacts")


class CortexReportsPlugin(BasePlugin[PluginConfig]):  # type: ignore[no-untyped-call]
    already_checked: tuple[Project, CheckResult] | None = None
    """Set by `cortex-reports build`, which has checked and reported."""

    def on_config(self, config: MkDocsConfig) -> None:
        config.extra_css.insert(0, _STYLESHEET)

    def on_pre_build(self, *, config: MkDocsConfig) -> None:
        """MkDocs empties the site folder only after this, so a failed check leaves the last site in place."""
        self._project, self._result = self.already_checked or _check(config)
        self._analyser = Analyser(self._project)

    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> None:
        pages = Pages(self._project, self._result, self.config.folder.strip("/"), not files.documentation_pages())
        self._pages = pages
        sources = {
            _STYLESHEET: resource_folder("templates") / "site.css",
            **(pages.raw_files() if self.config.pages else {}),
        }
        added = [File.generated(config, path, abs_src_path=str(file)) for path, file in sources.items()]
        for path, markdown in pages.markdown() if self.config.pages else ():
            is_listed = path == pages.overview_path(self._project.config.language) and not config.nav
            inclusion = InclusionLevel.INCLUDED if is_listed else InclusionLevel.NOT_IN_NAV
            added.append(File.generated(config, path, content=markdown, inclusion=inclusion))
        for file in added:
            if file.src_uri in files.src_uris:
                raise PluginError(f"cortex-reports: {file.src_uri} exists already. Give the plugin another `folder`.")
            files.append(file)

    def on_page_markdown(self, markdown: str, /, *, page: Page, config: MkDocsConfig, files: Files) -> str:
        # MkDocs would stamp the sitemap with the day of the build.
        page.update_date = self._project.history.date
        path = self._path_of(page.file)
        language = self._project.language_of(path)

        def url_of(artifact: str) -> str | None:
            has_page = self.config.pages and artifact in self._pages.entries
            target = files.get_file_from_path(self._pages.page_path(artifact, language)) if has_page else None
            return target.url_relative_to(page.file) if target else None

        if path in self._project.all_docs:
            return decorate(self._analyser, path, markdown, url_of)
        if not page.file.generated_by:
            log.info(f"not checked: {path} (`docs` leaves it out)")
        return markdown

    def on_page_content(self, html: str, /, *, page: Page, config: MkDocsConfig, files: Files) -> str:
        """Adds a link to the page's translation."""
        stem = re.sub(r"(\.(en|es))?\.md$", "", page.file.src_uri)
        for twin in filter(None, (files.get_file_from_path(stem + end) for end in (".md", ".en.md", ".es.md"))):
            if twin is not page.file and twin.inclusion.value > InclusionLevel.DRAFT.value:
                code, url = self._project.language_of(self._path_of(twin)), twin.url_relative_to(page.file)
                html = (
                    f'<a class="cr-language" lang="{code}" hreflang="{code}" href="{url}">{LANGUAGES[code]}</a>\n{html}'
                )
        return html

    def on_post_page(self, output: str, /, *, page: Page, config: MkDocsConfig) -> str:
        code = re.search(r"\.(en|es)\.md$", page.file.src_uri)
        return re.sub(r'<html lang="[\w-]+"', f'<html lang="{code[1]}"', output, count=1) if code else output

    def on_post_build(self, *, config: MkDocsConfig) -> None:
        write_manifest(Path(config.site_dir))

    def _path_of(self, file: File) -> str:
        if file.generated_by or not file.abs_src_path:
            return file.src_uri
        return Path(os.path.relpath(file.abs_src_path, self._project.root)).as_posix()


def _check(config: MkDocsConfig) -> tuple[Project, CheckResult]:
    try:
        project = Project(root=Path(config.config_file_path).parent)
        result = check_project(project)
    except UsageError as error:
        raise PluginError(f"cortex-reports: {error}") from None
    for finding in result.findings:
        (log.error if finding.severity == "error" else log.warning)(f"{headline(finding)}\n  {one_line(finding.hint)}")
    summary = FindingsText(project.text_of).summary(result)
    if not result.passed(config.strict):
        raise PluginError(f"cortex-reports: {summary}")
    log.info(summary)
    return project, result
