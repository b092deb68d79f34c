"""The configuration: `cortex-reports.toml`, or `[tool.cortex-reports]` in `pyproject.toml`."""

from pathlib import Path
from typing import Any, NamedTuple

from cortex_reports.files.source import Source, jsonpath_of, parse_source
from cortex_reports.files.text import read_text
from cortex_reports.formats.configuration import Config
from cortex_reports.language.lexicon import built_in_languages
from cortex_reports.model.errors import UnreadableError, UsageError, did_you_mean
from cortex_reports.model.rules import RULES
from cortex_reports.model.run import Pointer
from cortex_reports.results.reading import InvalidError
from cortex_reports.results.validation import validated

FILE_NAME = "cortex-reports.toml"
_TABLE_BY_FILE: dict[str, Pointer] = {FILE_NAME: (), "pyproject.toml": ("tool", "cortex-reports")}


class ConfigFile(NamedTuple):
    root: Path
    config: Config
    name: str = ""
    """Empty where the project has no configuration."""
    source: Source | None = None
    prefix: Pointer = ()
    """The table of the file that holds the configuration."""

    def locate(self, *pointer: str | int) -> tuple[int, int]:
        if self.source is None:
            return 1, 1
        return self.source.locate((*self.prefix, *pointer))

    def error(self, pointer: Pointer, message: str) -> UsageError:
        return UsageError(f"{self.place(pointer)}: `{jsonpath_of(pointer)}` {message}".rstrip())

    def place(self, pointer: Pointer) -> str:
        line, column = self.locate(*pointer)
        return f"{self.name}:{line}:{column}"


def find_config(start: Path) -> ConfigFile:
    """The nearest configuration at or above `start`, within its repository."""
    for folder in (start, *start.parents):
        for name, prefix in _TABLE_BY_FILE.items():
            if (folder / name).exists() and (found := _load(folder, name, prefix)):
                return found
        if (folder / ".git").exists():
            break
    return ConfigFile(start, Config.model_construct())


def _load(folder: Path, name: str, prefix: Pointer) -> ConfigFile | None:
    """None if the file has no table for this tool."""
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
        lines = [f"{file.place(problem.pointer)}: {problem.message}" for problem in error.problems]
        raise UsageError("\n".join(lines)) from None
    _check_language(file)
    _check_rules(file)
    return file


def _check_language(file: ConfigFile) -> None:
    languages = built_in_languages()
    if file.config.language not in languages:
        raise file.error(("language",), f'is "{file.config.language}"; expected one of {", ".join(languages)}')


def _check_rules(file: ConfigFile) -> None:
    for rule in file.config.rules:
        _check_rule_name(file, ("rules",), rule)
    for alias, artifact in file.config.artifacts.items():
        table = ("artifacts", alias, "allow")
        for rule, reason in artifact.allow.items():
            if not reason.strip():
                raise file.error((*table, rule), "needs a reason")
            _check_rule_name(file, table, rule)


def _check_rule_name(file: ConfigFile, table: Pointer, rule: str) -> None:
    if rule not in RULES:
        raise file.error((*table, rule), f"is not a rule. {did_you_mean(rule, RULES)}")
