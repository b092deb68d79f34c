"""Loads the lexicons: one file per language, and any that the user adds."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from cortex_reports.files.source import parse_source
from cortex_reports.files.text import read_text
from cortex_reports.language.phrases import PhraseSet, Words
from cortex_reports.model.errors import UnreadableError, UsageError, did_you_mean
from cortex_reports.model.text import fold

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
_BUILT_IN = tuple(Path(__file__).with_name("lexicons") / f"{language}.toml" for language in ("en", "es"))


class Lexicon:
    def __init__(self, files: Sequence[Path]) -> None:
        self._classes: dict[str, list[str]] = defaultdict(list)
        self.rivals: list[str] = []
        self.vocabulary: set[str] = set()
        phrases = [(file, phrase) for file in files for phrase in self._read(file)]
        self.phrases = PhraseSet(dict(self._classes))
        for file, (text, label) in phrases:
            try:
                self.phrases.add(text, label)
                for element in text.replace("&", " ").replace("!", "").split() if file not in _BUILT_IN else ():
                    self.phrases.words(element)
            except ValueError as error:
                raise UsageError(f"{file}: under [{label[0]}]: {error}") from None

    def __getitem__(self, name: str) -> Words:
        """A word class."""
        try:
            return self.phrases.words(f"@{name}")
        except ValueError as error:
            raise UsageError(f"a lexicon's class `{name}`: {error}") from None

    def __contains__(self, word: object) -> bool:
        """Whether a capitalised word is an ordinary one, as in a heading, rather than a name."""
        return isinstance(word, str) and (
            bool(self.phrases.filed_under(word)) or word in self.vocabulary or word in self["known"]
        )

    def _read(self, file: Path) -> Iterator[tuple[str, tuple[str, str]]]:
        try:
            source = parse_source(read_text(file), ".toml")
        except UnreadableError as error:
            raise error.as_usage_error(file) from None

        def refuse(name: str, known: Sequence[str], *pointer: str) -> UsageError:
            line, column = source.locate((*pointer, name))
            advice = did_you_mean(name, known) or f"Expected one of {', '.join(known)}."
            return UsageError(f"{file}:{line}:{column}: `{name}` is not valid here. {advice}")

        for name, table in source.data.items():
            if name == "rivals":
                self.rivals += _lines(table, ",")
            elif name not in ("words", ECHO, *RULE_OF_MEANING) or not isinstance(table, dict):
                raise refuse(name, ("rivals", "words", ECHO, *RULE_OF_MEANING))
            elif name == "words":
                for class_name, members in table.items():
                    self._classes[class_name] += self._noted(" ".join(_lines(members))).split()
            else:
                for tier, phrases in table.items():
                    if tier not in TIERS:
                        raise refuse(tier, TIERS, name)
                    yield from ((line, (name, tier)) for line in self._noted("\n".join(_lines(phrases))).splitlines())

    def _noted(self, text: str) -> str:
        """Lexicon text as sentences are tokenised, with its words added to the vocabulary."""
        text = fold(text).replace("-", "_")
        self.vocabulary.update(text.translate(_SEPARATORS).split())
        return text


_SEPARATORS = str.maketrans("|_?{", "    ")


def _lines(value: Any, separator: str = "\n") -> list[str]:
    entries = value if isinstance(value, list) else str(value).split(separator)
    return [text for entry in entries if (text := str(entry).strip()) and not text.startswith("##")]


@cache
def _built_in() -> Lexicon:
    return Lexicon(_BUILT_IN)


def load_lexicon(extra: Sequence[Path] = ()) -> Lexicon:
    return Lexicon((*_BUILT_IN, *extra)) if extra else _built_in()
