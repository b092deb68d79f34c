"""Where a run took place: the commit, the state of the tree, and the machine."""

import os
import platform
import re
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from cortex_reports.files.git import git, git_text
from cortex_reports.model.run import UNKNOWN_COMMIT


class Checkout(NamedTuple):
    commit: str
    changed_files: tuple[str, ...]

    @property
    def dirty(self) -> bool:
        return bool(self.changed_files) or self.commit == UNKNOWN_COMMIT


def sample_checkout(root: Path, outputs: Iterable[Path]) -> Checkout:
    """Call it once, before anything is written. The run's own outputs do not make the tree dirty."""
    commit, top = git_text(root, "rev-parse", "--verify", "HEAD"), git_text(root, "rev-parse", "--show-toplevel")
    status = git(root, "status", "--porcelain", "-z", "--untracked-files=all", "--no-renames")
    if commit is None or top is None or status is None:
        return Checkout(UNKNOWN_COMMIT, ())
    ignored = {os.path.realpath(path) for path in outputs}
    names = (os.fsdecode(entry[3:]) for entry in status.split(b"\0") if entry)
    return Checkout(commit, tuple(name for name in names if os.path.realpath(Path(top, name)) not in ignored))


def hardware() -> dict[str, Any]:
    system, arch, cores = platform.system().lower(), platform.machine(), os.cpu_count() or 1
    return {
        "profile_id": f"{system}-{arch}-{cores}cpu",
        "os": system or "unknown",
        "arch": arch or "unknown",
        "cpu": _cpu_model() or platform.processor() or "unknown",
        "memory_mb": _memory_bytes() // 2**20,
    }


def _cpu_model() -> str | None:
    info = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*:\s*(.+)", info.read_text()) if info.exists() else None
    return model[1] if model else None


def _memory_bytes() -> int:
    if sys.platform == "win32":
        import ctypes

        kilobytes = ctypes.c_ulonglong()
        ctypes.windll.kernel32.GetPhysicallyInstalledSystemMemory(ctypes.byref(kilobytes))
        return max(kilobytes.value * 1024, 2**20)
    return os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")


def peak_rss_bytes() -> int | None:
    if sys.platform == "win32":
        return None
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def size_in_memory(root: object) -> int:
    """The bytes of all the data that an object holds on to, closures and arrays included."""
    import gc
    from types import FunctionType, ModuleType

    total, seen, pending = 0, set(), [root]
    while pending:
        item = pending.pop()
        if id(item) not in seen and not isinstance(item, type | ModuleType):
            seen.add(id(item))
            total += sys.getsizeof(item)
            pending += (item.__closure__ or ()) if isinstance(item, FunctionType) else gc.get_referents(item)
            # A numpy view reports only its header.
            pending += [item.base] if type(item).__name__ == "ndarray" and hasattr(item, "base") else []
    return total
