"""Opens the project that a caller's paths belong to."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TypeAlias

from cortex_reports.model.progress import working
from cortex_reports.project.project import Project

StrPath: TypeAlias = str | os.PathLike[str]


@working("Listing files")
def open_project(paths: StrPath | Sequence[StrPath], root: StrPath | None = None) -> Project:
    if isinstance(paths, str | os.PathLike):
        paths = [paths]
    files = [Path(path) for path in paths]
    if root is None:
        return Project(files)
    return Project(files, Path(root))
