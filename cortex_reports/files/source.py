"""A data file of any syntax: its parsed content, and where each value stands."""

import json
import os
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from cortex_reports.files import json_text
from cortex_reports.files.text import Text, read_text
from cortex_reports.model import limits
from cortex_reports.model.errors import UnreadableError
from cortex_reports.model.run import Pointer

SYNTAXES = {
    ".json": "json",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".csv": "csv",
    ".tsv": "csv",
    ".yaml": "yaml",
    ".yml": "yaml",
    ".toml": "toml",
}
_ARCHIVE = ".eval"
DATA_SUFFIXES = (*SYNTAXES, _ARCHIVE)

# A TREC run or its qrels may be named .tsv, and has no header.
_TREC_LINE = re.compile(r"[^\s,;]+[ \t]+Q?0[ \t]+\S+[ \t]+-?\d+\s")


class Source(NamedTuple):
    syntax: str
    """`json`, `jsonl`, `csv`, `yaml`, `toml`, or `text` for anything else."""
    text: Text
    data: Any
    locate: Callable[[Pointer], tuple[int, int]]


def read_source(path: str | Path) -> Source:
    suffix = os.path.splitext(path)[1]  # noqa: PTH122 (a Path is slow)
    if suffix == _ARCHIVE and _is_zip(path):
        from cortex_reports.files.eval_archive import unpack_log

        log = unpack_log(path)
        return Source("json", Text(json.dumps(log)), log, lambda pointer: (1, 1))
    return parse_source(read_text(path), suffix)


def is_meant_as_data(path: str | Path) -> bool:
    suffix = Path(path).suffix.lower()
    return suffix in SYNTAXES or (suffix == _ARCHIVE and _is_zip(path))


def _is_zip(path: str | Path) -> bool:
    """Other tools give the same suffix to text."""
    with suppress(OSError):
        if Path(path).is_file():
            with Path(path).open("rb") as file:
                return file.read(4) == b"PK\x03\x04"
    return False


def parse_source(text: Text, suffix: str) -> Source:
    if not text.content or text.content.isspace():
        raise UnreadableError("the file is empty")
    syntax = SYNTAXES.get(suffix.lower()) or _sniff(text.content)
    if syntax == "csv" and _TREC_LINE.match(text.content):
        syntax = "text"
    return _PARSERS[syntax](text, syntax)


def _sniff(content: str) -> str:
    return "json" if re.match(r'\s*(\{\s*"|\[\s*[{\[])', content) else "text"


def _json(text: Text, syntax: str) -> Source:
    values, starts = json_text.parse_values(text)
    is_lines = len(values) > 1 or (syntax == "jsonl" and isinstance(values[0], dict))
    locator = json_text.Locator(text.content)

    def locate(pointer: Pointer) -> tuple[int, int]:
        if is_lines and pointer and isinstance(pointer[0], int):
            return text.position(locator.offset(starts[pointer[0]], pointer[1:]))
        offset = locator.offset(starts[0], pointer)
        return text.position(offset) if offset else (1, 1)

    return Source("jsonl", text, values, locate) if is_lines else Source("json", text, values[0], locate)


def _table(text: Text, syntax: str) -> Source:
    from cortex_reports.files.table_text import parse_table

    rows, lines = parse_table(text)
    return Source(syntax, text, rows, lambda pointer: (lines[int(pointer[0])] if pointer else 1, 1))


def _yaml(text: Text, syntax: str) -> Source:
    from cortex_reports.files.yaml_text import parse_yaml

    data, positions = parse_yaml(text)

    def locate(pointer: Pointer) -> tuple[int, int]:
        prefixes = (pointer[:length] for length in range(len(pointer), -1, -1))
        return next((positions[prefix] for prefix in prefixes if prefix in positions), (1, 1))

    return Source(syntax, text, data, locate)


def _toml(text: Text, syntax: str) -> Source:
    import tomllib

    try:
        data = _plain_toml(tomllib.loads(text.content), 0)
    except RecursionError:
        raise json_text.too_deep() from None
    except ValueError as error:
        place = re.search(r" \(at line (\d+), column (\d+)\)", str(error))
        position = (int(place[1]), int(place[2])) if place else text.position(len(text.content.rstrip()))
        raise UnreadableError(f"not valid TOML: {str(error).partition(' (at ')[0]}", *position) from None

    def locate(pointer: Pointer) -> tuple[int, int]:
        """tomllib keeps no positions, so look for each key after the one before it."""
        offset = 0
        for key in pointer:
            pattern = rf"""(?<![\w-]){re.escape(str(key))}(?=["']?\s*[=.\]])"""
            if isinstance(key, str) and (match := re.compile(pattern).search(text.content, offset)):
                offset = match.start()
        return text.position(offset)

    return Source(syntax, text, data, locate)


def _plain_toml(value: Any, depth: int) -> Any:
    if depth > limits.NESTING:
        raise json_text.too_deep()
    if isinstance(value, dict):
        return {key: _plain_toml(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list):
        return [_plain_toml(item, depth + 1) for item in value]
    return value.isoformat() if hasattr(value, "isoformat") else value


def _plain(text: Text, syntax: str) -> Source:
    """Plain text has no data; a pointer into it is a line number."""
    return Source(syntax, text, None, lambda pointer: (int(pointer[0]) if pointer else 1, 1))


_PARSERS = {"json": _json, "jsonl": _json, "csv": _table, "yaml": _yaml, "toml": _toml, "text": _plain}


def walk(data: Any, pointer: Pointer = ()) -> Iterator[tuple[Pointer, Any]]:
    """Every scalar in `data`, with its pointer."""
    if isinstance(data, dict | list):
        for key, value in data.items() if isinstance(data, dict) else enumerate(data):
            yield from walk(value, (*pointer, key))
    else:
        yield pointer, data


def jsonpath_of(pointer: Pointer) -> str:
    """A pointer as the JSONPath that a marker would use."""
    parts = []
    for step in pointer:
        if isinstance(step, int):
            parts.append(f"[{step}]")
        elif step.isidentifier():
            parts.append(f".{step}")
        else:
            parts.append("['" + step.replace("\\", "\\\\").replace("'", "\\'") + "']")
    return "".join(parts).removeprefix(".")
