"""Where the schemas and templates are."""

from functools import cache
from pathlib import Path


@cache
def resource_folder(name: str) -> Path:
    """`schemas` or `templates`: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).resolve().parent.parent
    installed = package / "_data" / name
    return installed if installed.is_dir() else package.parent / name
