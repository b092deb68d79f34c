"""Read-only questions to git."""

import os
from pathlib import Path

# A hook exports these for its own repository; they would override the folder that is asked about.
_HOOK_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX")
_SETTINGS = {
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_LITERAL_PATHSPECS": "1",
}


def repository_of(folder: Path) -> Path | None:
    """The top of the working tree that holds the folder, found without starting git."""
    for above in (folder, *folder.parents):
        if (above / ".git").exists():
            return above
    return None


def git(folder: Path, *arguments: str, index: Path | None = None, feed: bytes | None = None) -> bytes | None:
    """What git prints; None if it fails or is not installed.

    `index` is read in the place of the usual one, and `feed` is git's input.
    """
    # Most checks ask git nothing, and this module is slow to load.
    import subprocess

    environment = os.environ | _SETTINGS
    for name in _HOOK_VARIABLES:
        environment.pop(name, None)
    if index:
        environment["GIT_INDEX_FILE"] = str(index)
    command = ["git", "-c", "core.fsmonitor=false", "--no-replace-objects", *arguments]
    try:
        done = subprocess.run(command, cwd=folder, env=environment, input=feed, capture_output=True, check=False)
    except OSError:
        return None
    return done.stdout if done.returncode == 0 else None


def git_text(folder: Path, *arguments: str) -> str | None:
    output = git(folder, *arguments)
    if output is None:
        return None
    return output.decode("utf-8", "replace").strip()
