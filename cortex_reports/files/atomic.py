"""Writes that happen whole or not at all."""

import os
import shutil
from pathlib import Path

from cortex_reports.model.errors import UsageError


def write_atomically(path: Path, content: bytes) -> None:
    """Replaces a file, or the target of a link to it, keeping its mode."""
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{target.name}.{os.getpid()}.tmp")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise UsageError(f"{path}: cannot be written ({error.strerror}); it was left as it was") from None
    finally:
        if draft.exists():
            draft.unlink()
