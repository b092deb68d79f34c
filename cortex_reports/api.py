"""The public functions. The command line and the MkDocs plugin are built on them."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from cortex_reports.evidence.comparison import Comparison, compare_runs
from cortex_reports.model.errors import FindingError, UsageError
from cortex_reports.model.findings import CheckResult
from cortex_reports.model.run import Run
from cortex_reports.project.artifact import Artifact
from cortex_reports.project.project import Project, usable_run

if TYPE_CHECKING:
    from cortex_reports.editing.render import RenderResult

StrPath: TypeAlias = str | os.PathLike[str]


def _project(paths: StrPath | Sequence[StrPath], root: StrPath | None) -> Project:
    listed = [paths] if isinstance(paths, str | os.PathLike) else paths
    return Project([Path(path) for path in listed], None if root is None else Path(root))


def check(paths: StrPath | Sequence[StrPath] = (), *, root: StrPath | None = None) -> CheckResult:
    """Verifies artifacts and docs, and writes nothing. Raises UsageError if there is nothing to check."""
    from cortex_reports.checking.check import check_project

    return check_project(_project(paths, root))


def render(
    paths: StrPath | Sequence[StrPath] = (), *, root: StrPath | None = None, write: bool = True
) -> "RenderResult":
    """Mends stale numbers and generated blocks."""
    from cortex_reports.editing.render import render_project

    return render_project(_project(paths, root), write)


def load(artifact: StrPath, *, root: StrPath | None = None) -> Run:
    """Reads a run by its alias, path or file stem. Raises UsageError if the file has an error."""
    (found,) = find_artifacts([artifact], root)[1]
    for finding in (finding for finding in found.findings if finding.severity == "error"):
        raise UsageError(f"{finding.path}:{finding.line}:{finding.column}: {finding.message}")
    return run_in(found)


def compare(before: Run | StrPath, after: Run | StrPath, *, root: StrPath | None = None) -> Comparison:
    """Deltas and intervals between two runs, or the reason why there are none."""
    first, second = (run if isinstance(run, Run) else load(run, root=root) for run in (before, after))
    return compare_runs(first, second)


def find_artifacts(names: Sequence[StrPath], root: StrPath | None = None) -> tuple[Project, list[Artifact]]:
    """Unlike a marker, a caller may name a file anywhere."""
    start = Path(root or Path.cwd())
    files = {name: start / name for name in names if os.path.isfile(start / name)}  # noqa: PTH113 (never raises)
    project = _project(list(files.values()), root)
    try:
        return project, [
            project.given(files[n]) if n in files else project.resolve_one(os.fspath(n) or ".") for n in names
        ]
    except FindingError as error:
        raise UsageError(f"{error.message}. {error.hint}") from None


def run_in(artifact: Artifact) -> Run:
    try:
        return usable_run(artifact)
    except FindingError as error:
        raise UsageError(error.message) from None
