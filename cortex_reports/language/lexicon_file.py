"""Reads one lexicon file. The manual describes its tables, under Lexicons."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from cortex_reports.files.source import Source, parse_source
from cortex_reports.files.text import read_text
from cortex_reports.model.errors import UnreadableError, UsageError, did_you_mean

RULE_OF_MEANING = {
    "release": "release-wording",
    "production": "release-wording",
    "guarantee": "release-wording",
    "reproduced": "reproduction-wording",
    "firsthand": "reproduction-wording",
    "independent": "reproduction-wording",
    "retrieval": "retrieval-wording",
    "beats": "superiority-wording",
    "best": "superiority-wording",
    "significant": "significance-wording",
    "cause": "significance-wording",
}
ECHO = "echo"
"""Takes over a phrase that came earlier in the sentence: "others promise it, *and we deliver it*"."""
TIERS = ("always", "of_product", "of_results", "unless")
_MEANINGS = (ECHO, *RULE_OF_MEANING)
_VALUES = ("rivals", "decimal_mark")
_TABLES = ("words", "context", "patterns", "units", "spellings", "synonyms", *_MEANINGS)


class StrongPhrase(NamedTuple):
    text: str
    meaning: str
    tier: str


class LexiconFile(NamedTuple):
    path: Path
    rivals: list[str]
    decimal_mark: str | None
    spellings: dict[str, str]
    words: dict[str, list[str]]
    context: dict[str, list[str]]
    patterns: dict[str, list[str]]
    units: dict[str, list[str]]
    synonyms: dict[str, list[str]]
    phrases: list[StrongPhrase]


def read_lexicon(path: Path) -> LexiconFile:
    try:
        source = parse_source(read_text(path), ".toml")
    except UnreadableError as error:
        raise error.as_usage_error(path) from None
    data = source.data
    for name, value in data.items():
        is_table = name in _TABLES and isinstance(value, dict)
        if not is_table and name not in _VALUES:
            raise _refusal(path, source, (name,), (*_VALUES, *_TABLES))

    def table(name: str) -> dict[str, list[str]]:
        return {key: _entries(value) for key, value in data.get(name, {}).items()}

    return LexiconFile(
        path=path,
        rivals=_entries(data.get("rivals", ""), ","),
        decimal_mark=data.get("decimal_mark"),
        spellings={written: str(words) for written, words in data.get("spellings", {}).items()},
        words=table("words"),
        context=table("context"),
        patterns=table("patterns"),
        units=table("units"),
        synonyms=table("synonyms"),
        phrases=list(_phrases(path, source)),
    )


def _phrases(path: Path, source: Source) -> Iterator[StrongPhrase]:
    for meaning, tiers in source.data.items():
        if meaning not in _MEANINGS:
            continue
        for tier, phrases in tiers.items():
            if tier not in TIERS:
                raise _refusal(path, source, (meaning, tier), TIERS)
            for text in _entries(phrases):
                yield StrongPhrase(text, meaning, tier)


def _entries(value: object, separator: str = "\n") -> list[str]:
    """From an array, or from text with one entry to a line. `##` begins a comment."""
    if isinstance(value, list):
        value = separator.join(map(str, value))
    entries = (entry.strip() for entry in str(value).split(separator))
    return [entry for entry in entries if entry and not entry.startswith("##")]


def _refusal(path: Path, source: Source, keys: tuple[str, ...], expected: Sequence[str]) -> UsageError:
    line, column = source.locate(keys)
    advice = did_you_mean(keys[-1], expected) or f"Expected one of {', '.join(expected)}."
    return UsageError(f"{path}:{line}:{column}: `{keys[-1]}` is not valid here. {advice}")
