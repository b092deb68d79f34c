"""The output folder: replaced whole or not at all, and only if this tool made it."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from cortex_reports.model.errors import UsageError

MANIFEST = ".cortex-reports-site"


def write_manifest(site: Path) -> None:
    """Lists the files that a build made. Hidden ones are someone else's: MkDocs neither writes nor cleans them."""
    names = (name for name in _files(site) if not name.startswith("."))
    (site / MANIFEST).write_text("".join(f"{name}\n" for name in names), encoding="utf-8")


def _files(folder: Path) -> list[str]:
    return sorted(
        path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_symlink() or not path.is_dir()
    )


@contextmanager
def replacing(out: Path) -> Iterator[Path]:
    """Yields an empty folder, which takes the place of `out` if the block succeeds."""
    out = Path(os.path.realpath(out))
    if out.exists() and (not out.is_dir() or (any(out.iterdir()) and not (out / MANIFEST).is_file())):
        raise UsageError(f"{out} holds files that this tool did not make. Choose another --out, or empty it yourself.")
    new, old = (out.with_name(f".{out.name}.{MANIFEST[1:]}-{age}") for age in ("new", "old"))
    _recover(out, new, old)
    new.mkdir(parents=True)
    try:
        yield new
        write_manifest(new)
        if (out / MANIFEST).is_file():
            _carry_over(out, new)
        if out.exists():
            out.rename(old)
        new.rename(out)
    finally:
        _recover(out, new, old)


def _recover(out: Path, new: Path, old: Path) -> None:
    """Clears up after this build, or one that was killed. The last site may have been moved aside."""
    if old.exists() and not out.exists():
        old.rename(out)
    for leftover in (new, old):
        shutil.rmtree(leftover, ignore_errors=True)


def _carry_over(old: Path, new: Path) -> None:
    """Keeps what was added to the last site by hand, such as a CNAME."""
    made = {MANIFEST, *(old / MANIFEST).read_text(encoding="utf-8").splitlines()}
    for name in _files(old):
        if name not in made and not (new / name).exists():
            (new / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(old / name, new / name, follow_symlinks=False)
