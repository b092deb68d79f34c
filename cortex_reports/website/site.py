"""A checked project as a site, in terms that any site generator can use."""

import re
from collections.abc import Callable
from pathlib import Path

from cortex_reports.analysis.analyser import Analyser
from cortex_reports.blocks.languages import page_language, page_languages
from cortex_reports.files.resources import resource_folder
from cortex_reports.model.findings import CheckResult
from cortex_reports.project.project import Project
from cortex_reports.website.decoration import decorate
from cortex_reports.website.folder import write_manifest
from cortex_reports.website.pages import Pages

_HTML_LANGUAGE = re.compile(r'<html lang="[\w-]+"')


class Site:
    def __init__(self, project: Project, result: CheckResult) -> None:
        self._project = project
        self._result = result
        self._analyser = Analyser(project)
        self.root = project.root
        self.product = project.config.product
        self.language: str = project.config.language
        self.stylesheet = resource_folder("templates") / "site.css"

    @property
    def date(self) -> str:
        """When the project last changed, which is the same for every build of one commit."""
        return self._project.history.date

    def pages(self, folder: str, is_whole_site: bool) -> Pages:
        """The generated pages, under a folder of the docs. In a whole site, the overview is the home page."""
        return Pages(self._project, self._result, folder, is_whole_site)

    def checks(self, doc: str) -> bool:
        return doc in self._project.all_docs

    def decorated(self, doc: str, text: str, url_of: Callable[[str], str | None]) -> str:
        """A doc's text with its links and charts. `url_of` gives the address of an artifact's page."""
        return decorate(self._analyser, doc, text, url_of)

    def language_of(self, doc: str) -> str:
        return self._project.language_of(doc)

    def translations(self, page: str) -> list[str]:
        """The other names that a page may have: for `index.md`, `index.en.md` and `index.es.md`."""
        stem = page.removesuffix(".md")
        code = _language_in_name(page)
        if code:
            stem = stem.removesuffix(f".{code}")
        names = [f"{stem}.md"]
        names += [f"{stem}.{other}.md" for other in page_languages()]
        return [name for name in names if name != page]

    def link_to_translation(self, doc: str, url: str) -> str:
        code = self.language_of(doc)
        name = page_language(code).name
        return f'<a class="cr-language" lang="{code}" hreflang="{code}" href="{url}">{name}</a>'

    def with_own_language(self, page: str, html: str) -> str:
        """A theme gives every page the site's language, even one whose name says another."""
        code = _language_in_name(page)
        if code is None:
            return html
        return _HTML_LANGUAGE.sub(f'<html lang="{code}"', html, count=1)

    def mark_as_built(self, folder: Path) -> None:
        """Lets a later `build` replace the folder."""
        write_manifest(folder)


def _language_in_name(page: str) -> str | None:
    for code in page_languages():
        if page.endswith(f".{code}.md"):
            return code
    return None
