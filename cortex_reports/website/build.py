"""Builds the site with MkDocs: the project's own, or one made from the artifacts alone."""

import html
import logging
import tempfile
from pathlib import Path
from typing import Any

import yaml
from mkdocs.commands.build import build
from mkdocs.config import load_config
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import MkDocsException
from mkdocs.plugins import get_plugins

from cortex_reports.files.resources import resource_folder
from cortex_reports.model.errors import UsageError
from cortex_reports.model.findings import CheckResult
from cortex_reports.model.text import one_line
from cortex_reports.project.discovery import MKDOCS_FILES
from cortex_reports.project.project import Project
from cortex_reports.website.folder import replacing

PLUGIN = "cortex-reports"


def build_site(project: Project, result: CheckResult, out: Path | None) -> Path:
    handler = logging.StreamHandler()
    handler.setLevel(logging.WARNING)
    logging.getLogger("mkdocs").addHandler(handler)
    own = next((file for name in MKDOCS_FILES if (file := project.root / name).is_file()), None)
    out = out or project.root / "build" / "site"
    try:
        with replacing(out) as folder, tempfile.TemporaryDirectory() as scratch:
            config = load_config(str(own or _write_bare_site(project, Path(scratch))), site_dir=str(folder))
            _run_mkdocs(config, project, result)
    except MkDocsException as error:
        raise UsageError(f"MkDocs could not build the site: {error.format_message()}") from None
    finally:
        logging.getLogger("mkdocs").removeHandler(handler)
    return out


def _run_mkdocs(config: MkDocsConfig, project: Project, result: CheckResult) -> None:
    plugin: Any = config.plugins.get(PLUGIN)
    if plugin is None:
        plugin = get_plugins()[PLUGIN].load()()
        plugin.load_config({})
        config.plugins[PLUGIN] = plugin
    plugin.already_checked = project, result
    config.plugins.on_startup(command="build", dirty=False)
    try:
        build(config)
    finally:
        config.plugins.on_shutdown()


def _write_bare_site(project: Project, folder: Path) -> Path:
    """With no doc of its own, the site is the plugin's pages."""
    (folder / "docs").mkdir()
    settings = yaml.safe_load((resource_folder("templates") / "mkdocs.yml").read_text(encoding="utf-8"))
    settings["theme"]["language"] = project.config.language
    if product := project.config.product:
        settings["site_name"] = html.escape(one_line(product))
    (folder / "mkdocs.yml").write_text(yaml.safe_dump(settings), encoding="utf-8")
    return folder / "mkdocs.yml"
