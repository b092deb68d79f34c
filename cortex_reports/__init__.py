"""Ties each benchmark number and each strong word in your docs to its result file."""

from importlib import import_module
from typing import TYPE_CHECKING

from cortex_reports.version import __version__ as __version__

if TYPE_CHECKING:
    from cortex_reports.api import (
        CheckResult,
        Comparison,
        Finding,
        Measurement,
        RenderResult,
        Run,
        UsageError,
        check,
        compare,
        load,
        render,
    )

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


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module("cortex_reports.api"), name)
