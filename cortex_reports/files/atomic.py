"""Writes that happen whole or not at all, and never over what someone else has saved since."""

import os
import shutil
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from cortex_reports.model.errors import UsageError

_WRITE_BITS = 0o222


class Destination(NamedTuple):
    """A file to write, and what it held when the work began."""

    path: Path
    held: bytes | None
    """None if there was no file."""

    @classmethod
    def as_it_is(cls, path: Path) -> "Destination":
        return cls(path, path.read_bytes() if path.is_file() else None)

    def obstacle(self) -> str | None:
        """Why the file may not be written now."""
        if not self.path.exists():
            return None if self.held is None else "it was removed while the command ran"
        if not self.path.is_file():
            return "it is not a regular file"
        if is_read_only(self.path):
            return "it is read-only"
        if self.held is None:
            return "it was created while the command ran"
        if self.path.read_bytes() != self.held:
            return "it has changed since it was read"
        return None


class Write(NamedTuple):
    destination: Destination
    content: bytes


def is_read_only(path: Path) -> bool:
    """The mode counts too, since the system lets root write anything."""
    return not (path.stat().st_mode & _WRITE_BITS and os.access(path, os.W_OK))


def require_writable(destinations: Sequence[Destination]) -> None:
    """Raises UsageError, naming each file that may not be written."""
    obstacles = {}
    for destination in destinations:
        if obstacle := destination.obstacle():
            obstacles[destination.path] = obstacle
    if obstacles:
        raise _refusal(obstacles, [destination.path for destination in destinations], written=[])


def write_files(writes: Sequence[Write]) -> None:
    """Replaces each file, or the target of a link to it, keeping its mode and, where that is allowed, its owner.

    Every draft is on the disk before any file is replaced, so a fault seldom leaves only some written.
    Raises UsageError, which says what became of each file.
    """
    destinations = [write.destination for write in writes]
    require_writable(destinations)
    paths = [destination.path for destination in destinations]
    drafts: dict[Path, Path] = {}
    written: list[Path] = []
    try:
        for (path, _), content in writes:
            drafts[path] = _new_draft_for(path)
            _write_draft(drafts[path], content, like=path)
        for destination in destinations:
            path = destination.path
            if obstacle := destination.obstacle():
                raise _refusal({path: obstacle}, paths, written)
            drafts[path].replace(_target_of(path))
            written.append(path)
    except OSError as error:
        raise _refusal({path: error.strerror or str(error)}, paths, written) from None
    finally:
        for draft in drafts.values():
            with suppress(OSError):
                draft.unlink()


def _target_of(path: Path) -> Path:
    return Path(os.path.realpath(path))


def _new_draft_for(path: Path) -> Path:
    token = os.urandom(6).hex()
    return _target_of(path).with_name(f".cortex-reports-{token}.tmp")


def _write_draft(draft: Path, content: bytes, like: Path) -> None:
    draft.parent.mkdir(parents=True, exist_ok=True)
    with draft.open("xb") as file:
        if like.exists():
            _copy_owner(like, draft)
            shutil.copymode(like, draft)
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


def _copy_owner(original: Path, draft: Path) -> None:
    """Otherwise root, as in a container, would take a user's doc from them."""
    status = original.stat()
    if hasattr(os, "chown"):
        with suppress(OSError):
            os.chown(draft, status.st_uid, status.st_gid)


def _refusal(obstacles: dict[Path, str], paths: Sequence[Path], written: Sequence[Path]) -> UsageError:
    lines = []
    for path, obstacle in obstacles.items():
        lines.append(f"{_shown(path)}: cannot be written ({obstacle}); it was left as it was")
    if written:
        lines.append(f"written: {', '.join(map(_shown, written))}")
    accounted_for = {*obstacles, *written}
    others = [path for path in paths if path not in accounted_for]
    if others:
        lines.append(f"not written either: {', '.join(map(_shown, others))}")
    return UsageError("\n".join(lines))


def _shown(path: Path) -> str:
    here = Path.cwd()
    return str(path.relative_to(here) if path.is_relative_to(here) else path)
