"""The configuration: `cortex-reports.toml`, or `[tool.cortex-reports]` in `pyproject.toml`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal, NamedTuple

from cortex_reports.files.source import Source, jsonpath_of, parse_source
from cortex_reports.files.text import read_text
from cortex_reports.formats.configuration import Config
from cortex_reports.model.errors import UnreadableError, UsageError, did_you_mean
from cortex_reports.model.rules import RULES
from cortex_reports.model.run import Pointer
from cortex_reports.results.reading import InvalidError
from cortex_reports.results.validation import validated

FILE_NAME = "cortex-reports.toml"
Language = Literal["en", "es"]


class ConfigFile(NamedTuple):
    root: Path
    config: Config
    name: str = ""
    source: Source | None = None
    prefix: Pointer = ()

    def locate(self, *pointer: str | int) -> tuple[int, int]:
        return self.source.locate((*self.prefix, *pointer)) if self.source else (1, 1)

    def error(self, pointer: Pointer, message: str) -> UsageError:
        return UsageError(f"{self.place(pointer)}: `{jsonpath_of(pointer)}` {message}".rstrip())

    def place(self, pointer: Pointer) -> str:
        line, column = self.locate(*pointer)
        return f"{self.name}:{line}:{column}"


def find_config(start: Path) -> ConfigFile:
    """The nearest configuration at or above `start`, within its repository."""
    for folder in (start, *start.parents):
        for name, prefix in ((FILE_NAME, ()), ("pyproject.toml", ("tool", "cortex-reports"))):
            if (folder / name).exists() and (found := _load(folder, name, prefix)):
                return found
        if (folder / ".git").exists():
            break
    return ConfigFile(start, Config.model_construct())


def _load(folder: Path, name: str, prefix: Pointer) -> ConfigFile | None:
    try:
        text = read_text(folder / name)
        if prefix and "cortex-reports" not in text.content:
            return None
        source = parse_source(text, ".toml") if text.content.strip() else None
    except UnreadableError as error:
        raise error.as_usage_error(name) from None
    table: Any = source.data if source else {}
    for key in prefix:
        if not isinstance(table, dict) or key not in table:
            return None
        table = table[key]
    file = ConfigFile(folder, Config(), name, source, prefix)
    try:
        file = file._replace(config=validated(Config, table))
    except InvalidError as error:
        raise UsageError("\n".join(f"{file.place(p.pointer)}: {p.message}" for p in error.problems)) from None
    for pointer, message in _rule_faults(file.config):
        raise file.error(pointer, message)
    return file


def _rule_faults(config: Config) -> Iterator[tuple[Pointer, str]]:
    named: list[Pointer] = [("rules", rule) for rule in config.rules]
    for alias, artifact in config.artifacts.items():
        for rule, reason in artifact.allow.items():
            named.append(("artifacts", alias, "allow", rule))
            if not reason.strip():
                yield named[-1], "needs a reason"
    for pointer in named:
        if pointer[-1] not in RULES:
            yield pointer, f"is not a rule. {did_you_mean(str(pointer[-1]), RULES)}"
