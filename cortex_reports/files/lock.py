"""A lock between processes, which ends with its holder however that ends, and leaves no file once it is released."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from cortex_reports.model.errors import UsageError

if sys.platform == "win32":

    @contextmanager
    def locked(file: Path, refusal: str) -> Iterator[None]:
        """Windows deletes a temporary file when its process ends, so the file itself is the lock."""
        try:
            descriptor = os.open(file, os.O_CREAT | os.O_EXCL | os.O_TEMPORARY)
        except FileExistsError:
            raise UsageError(refusal) from None
        try:
            yield
        finally:
            os.close(descriptor)

else:
    import fcntl

    @contextmanager
    def locked(file: Path, refusal: str) -> Iterator[None]:
        """Raises UsageError with `refusal` if the lock is held."""
        with file.open("ab") as opened:
            try:
                fcntl.flock(opened, fcntl.LOCK_EX | fcntl.LOCK_NB)
                # The last holder may have removed the file since it was opened here. A lock on that keeps nobody out.
                is_held = os.path.samestat(os.fstat(opened.fileno()), file.stat())
            except (BlockingIOError, FileNotFoundError):
                is_held = False
            if not is_held:
                raise UsageError(refusal)
            try:
                yield
            finally:
                file.unlink(missing_ok=True)
