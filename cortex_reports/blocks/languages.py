"""The languages of blocks and pages. Each is one file in `templates/messages`."""

import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

from cortex_reports.files.resources import resource_folder

_SOURCE_LANGUAGE = "en"


class PageLanguage(NamedTuple):
    """The `language` table of a messages file."""

    name: str
    """As its own speakers write it."""
    decimal_point: str
    thousands_separator: str
    percent_sign: str
    points: str
    """What follows a difference between percentages."""
    interval_separator: str


@cache
def page_languages() -> Mapping[str, PageLanguage]:
    """By code, in alphabetical order."""
    folder = resource_folder("templates") / "messages"
    languages = {}
    for file in sorted(folder.glob("*.toml")):
        content = tomllib.loads(file.read_text(encoding="utf-8"))
        languages[file.stem] = PageLanguage(**content["language"])
    return languages


def page_language(code: str) -> PageLanguage:
    """A language with no messages file is written as English is."""
    languages = page_languages()
    return languages.get(code, languages[_SOURCE_LANGUAGE])


@cache
def messages(code: str, templates: Path | None = None) -> Mapping[str, str]:
    """Each phrase in a language, by its first English wording."""
    folder = templates or resource_folder("templates")
    file = folder / "messages" / f"{code}.toml"
    if not file.exists():
        return {}
    content = tomllib.loads(file.read_text(encoding="utf-8"))
    return {phrase: text for phrase, text in content.items() if isinstance(text, str)}
