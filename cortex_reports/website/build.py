"""Builds the site with MkDocs: the project's own, or one made from the artifacts alone."""

import html
import logging
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Protocol, runtime_checkable

import yaml
from mkdocs.commands.build import build
from mkdocs.config import load_config
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import MkDocsException
from mkdocs.plugins import get_plugins

from cortex_reports.files.resources import resource_folder
from cortex_reports.model.errors import UsageError
from cortex_reports.model.progress import interrupting
from cortex_reports.model.text import one_line
from cortex_reports.project.discovery import MKDOCS_FILES
from cortex_reports.website.folder import replacing
from cortex_reports.website.site import Site

_PLUGIN = "cortex-reports"


@runtime_checkable
class _OurPlugin(Protocol):
    def use_checked(self, site: Site) -> None: ...


class _WarningHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        with interrupting():
            print(self.format(record), file=sys.stderr)


def build_site(site: Site, out: Path | None) -> Path:
    out = out or site.root / "build" / "site"
    try:
        with _showing_warnings(), replacing(out) as folder, tempfile.TemporaryDirectory() as scratch:
            settings = _own_settings(site.root) or _write_bare_site(site, Path(scratch))
            config = load_config(str(settings), site_dir=str(folder))
            _run_mkdocs(config, site)
    except MkDocsException as error:
        raise UsageError(f"MkDocs could not build the site: {error.format_message()}") from None
    return out


@contextmanager
def _showing_warnings() -> Iterator[None]:
    handler = _WarningHandler()
    handler.setLevel(logging.WARNING)
    logger = logging.getLogger("mkdocs")
    logger.addHandler(handler)
    try:
        yield
    finally:
        logger.removeHandler(handler)


def _own_settings(root: Path) -> Path | None:
    for name in MKDOCS_FILES:
        if (root / name).is_file():
            return root / name
    return None


def _write_bare_site(site: Site, folder: Path) -> Path:
    """With no doc of its own, the site is the plugin's pages."""
    defaults = resource_folder("templates") / "mkdocs.yml"
    settings = yaml.safe_load(defaults.read_text(encoding="utf-8"))
    settings["theme"]["language"] = site.language
    if site.product:
        settings["site_name"] = html.escape(one_line(site.product))

    (folder / "docs").mkdir()
    file = folder / "mkdocs.yml"
    file.write_text(yaml.safe_dump(settings), encoding="utf-8")
    return file


def _run_mkdocs(config: MkDocsConfig, site: Site) -> None:
    if _PLUGIN not in config.plugins:
        plugin_class = get_plugins()[_PLUGIN].load()
        added = plugin_class()
        added.load_config({})
        config.plugins[_PLUGIN] = added
    for plugin in config.plugins.values():
        if isinstance(plugin, _OurPlugin):
            plugin.use_checked(site)

    config.plugins.on_startup(command="build", dirty=False)
    try:
        build(config)
    finally:
        config.plugins.on_shutdown()
