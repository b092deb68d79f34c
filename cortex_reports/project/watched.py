"""What a server with live reload must watch, besides its own pages, to check again when the verdict may change."""

from collections.abc import Iterable
from pathlib import Path

from cortex_reports.project import discovery
from cortex_reports.project.layout import Layout


def watched_paths(project: Layout, cited: Iterable[str]) -> list[Path]:
    """Folders where that is possible, so that a new file counts too. Never the root, where logs and git write."""
    config = project.config
    named = [project.config_file.name, config.templates, *config.lexicons]
    patterns = [*project.report_patterns, *config.gates]
    for artifact in config.artifacts.values():
        patterns.append(artifact.path)
        named += [artifact.schema_path, artifact.qrels]
    named += [discovery.fixed_part(pattern) for pattern in patterns if not discovery.is_exclusion(pattern)]

    paths = {project.root / name for name in named if name}
    for name in (*project.artifact_paths, *project.fixture_paths, *cited, *project.docs):
        file = project.root / name
        paths.add(file if file.parent == project.root else file.parent)
    paths = {path for path in paths if path.exists() and not project.root.is_relative_to(path.resolve())}
    return sorted(path for path in paths if paths.isdisjoint(path.parents))
