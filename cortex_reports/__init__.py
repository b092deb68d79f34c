"""Ties each benchmark number and each strong word in your docs to its result file."""

from importlib import import_module
from typing import TYPE_CHECKING

from cortex_reports.version import __version__ as __version__

if TYPE_CHECKING:
    from cortex_reports.api import check, compare, load, render
    from cortex_reports.editing.render import RenderResult
    from cortex_reports.evidence.comparison import Comparison
    from cortex_reports.model.errors import UsageError
    from cortex_reports.model.findings import CheckResult, Finding
    from cortex_reports.model.run import Measurement, Run

__all__ = [
    "CheckResult",
    "Comparison",
    "Finding",
    "Measurement",
    "RenderResult",
    "Run",
    "UsageError",
    "check",
    "compare",
    "load",
    "render",
]
_HOMES = {
    "CheckResult": "model.findings",
    "Finding": "model.findings",
    "Comparison": "evidence.comparison",
    "Measurement": "model.run",
    "Run": "model.run",
    "RenderResult": "editing.render",
    "UsageError": "model.errors",
}


def __getattr__(name: str) -> object:
    """Imports on first use, so that each command loads only what it needs."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES.get(name, 'api')}"), name)
