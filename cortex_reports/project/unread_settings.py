"""Configuration that a person wrote for this tool, and that is not read because of its name or its place."""

import re
from collections.abc import Iterable, Iterator

from cortex_reports.files.source import parse_source
from cortex_reports.files.text import START, Position, read_text
from cortex_reports.model.errors import UnreadableError
from cortex_reports.model.findings import Finding
from cortex_reports.model.run import Pointer
from cortex_reports.project.config import FILE_NAME, ConfigFile

_OUR_NAME = re.compile(r"cortex[-_. ]?reports?", re.IGNORECASE)
# Not `.json`: that is a likely name for the output of `check`.
_LIKE_OUR_FILE = re.compile(rf"\.?{_OUR_NAME.pattern}(\.config)?\.(to?ml|ya?ml|ini|cfg)", re.IGNORECASE)
_PYPROJECT = "pyproject.toml"
_OUR_TABLE = ("tool", "cortex-reports")


def unread_settings(config_file: ConfigFile, names_in_root: Iterable[str]) -> Iterator[Finding]:
    if config_file.name:
        hint = f"Move its settings into {config_file.name}, which is read instead."
    else:
        hint = f"Settings are read from {FILE_NAME}, or from `[tool.cortex-reports]` in {_PYPROJECT}."
    for name in names_in_root:
        if _LIKE_OUR_FILE.fullmatch(name) and name.lower() != config_file.name:
            yield Finding("unread-doc", "warning", name, *START, "this file is not read as the configuration", hint)
    for table, position in _tables_like_ours(config_file):
        is_read = table == _OUR_TABLE and config_file.name == _PYPROJECT
        if not is_read:
            message = f"`[{'.'.join(map(str, table))}]` is not read as the configuration"
            yield Finding("unread-doc", "warning", _PYPROJECT, *position, message, hint)


def _tables_like_ours(config_file: ConfigFile) -> Iterator[tuple[Pointer, Position]]:
    try:
        text = read_text(config_file.root / _PYPROJECT)
        if not _OUR_NAME.search(text.content):
            return
        source = parse_source(text, ".toml")
    except UnreadableError:
        return
    for table in _tables(source.data):
        if _OUR_NAME.fullmatch(str(table[-1])):
            yield table, source.locate(table)


def _tables(data: object) -> Iterator[Pointer]:
    """Those at the top, and those under `tool` or its likely misspelling."""
    if not isinstance(data, dict):
        return
    for key, value in data.items():
        yield (key,)
        if key in ("tool", "tools") and isinstance(value, dict):
            yield from ((key, name) for name in value)
