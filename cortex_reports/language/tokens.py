"""Prose as sentences of plain words, with names and numbers replaced by what they are."""

import re
from collections.abc import Container, Iterable, Iterator, Mapping
from typing import NamedTuple

from cortex_reports.model.text import fold

OWN, RIVAL, NAME, NUMBER, YEAR, CODE = "§own", "§rival", "§name", "§number", "§year", "§code"
DECIMAL = "§decimal"
DASH, QUOTE = "—", '"'

_TOKEN = re.compile(
    r"s\.o\.t\.a\b|\d{4}-\d\d-\d\d|\d+(?:[.,]\d+)*(?![^\W_])|[^\W_](?:[^\W_]|[\u0300-\u036f\u00ad\u200b])*(?:'[a-z]+)?"
    r"|`+|[.!?]+(?=[\s\"”»)]|$)|[,;:¿()\"“”«»—|#%@>☐\x1e✅✔✓☑🏆🥇❌✗✘⏳]|(?<=\s)[-–]+(?=\s)"
)
_AFFIRMED = re.compile(
    r"[\s|]*(?:yes|yep|absolutely|definitely|of course|certainly|claro|por supuesto|desde luego|si(?=\s*[,.:!|]|$))\b"
)
_SYMBOLS = {
    "s.o.t.a": "sota",
    **dict.fromkeys("“”«»", QUOTE),
    **dict.fromkeys("✅✔✓☑", "✅"),
    **dict.fromkeys("❌✗✘⏳", "❌"),
    **dict.fromkeys(("-", "--", "---", "–", "|"), DASH),
}
_IRREGULAR = {"can't": ("can", "not"), "won't": ("will", "not")}
_SHORT_FORMS = {"re": "are", "ve": "have", "ll": "will", "d": "would", "m": "am"}
_ABBREVIATIONS = {"vs", "g", "e", "al", "ej", "p", "cf", "fig", "approx", "aprox", "num", "n"}
_INVISIBLE = re.compile("[\u0300-\u036f\u00ad\u200b]")
# Without its accent, each of these is a word that changes what a sentence asserts.
_ACCENTED = {"sí": "yes", "aún": "todavia"}


class Sentence(NamedTuple):
    words: list[str]
    spans: list[tuple[int, int]]
    systems: dict[int, str]
    """The system that the word at an index names."""
    is_question: bool = False

    @property
    def extent(self) -> tuple[int, int]:
        return self.spans[0][0], self.spans[-1][1]


class Name(NamedTuple):
    words: list[str]
    kind: str
    """OWN or RIVAL."""
    system: str


Names = Mapping[str, list[Name]]
"""By first word, longest first."""


def index_names(own: str, rivals: Iterable[str]) -> Names:
    names: dict[str, list[Name]] = {}
    for kind, system in ((OWN, own), *((RIVAL, rival) for rival in rivals)):
        # "MemGPT/Letta" goes by either name.
        for spelling in system.split("/"):
            words = [word for token in _TOKEN.findall(fold(spelling)) for word in _plain_words(token)]
            if words:
                names.setdefault(words[0], []).append(Name(words, kind, system))
    return {first: sorted(found, key=lambda name: -len(name.words)) for first, found in names.items()}


def sentences(prose: str, names: Names, vocabulary: Container[str]) -> Iterator[Sentence]:
    words: list[str] = []
    spans: list[tuple[int, int]] = []
    folded = fold(prose)
    for match in _TOKEN.finditer(folded):
        word = match[0]
        if word == "todo" and (prose.startswith("TODO", match.start()) or folded.startswith(":", match.end())):
            # In Spanish the word means "all".
            word = "§todo"
        if word.isalpha():
            words.append(word if prose.isascii() else _ACCENTED.get(prose[match.start() : match.end()].lower(), word))
            spans.append(match.span())
        elif word == "?" and _AFFIRMED.match(folded, match.end()):
            # A question that is answered with yes is a statement.
            words = [":" if earlier == "¿" else earlier for earlier in words] + [","]
            spans.append(match.span())
        elif word[0] not in ".!?\x1e":
            for part in _plain_words(word):
                words.append(part)
                spans.append(match.span())
        elif words and not (word == "." and _is_abbreviation(words[-1], folded[match.end() : match.end() + 3])):
            yield _named(Sentence(words, spans, {}, "?" in word), prose, names, vocabulary)
            words, spans = [], []
    if words:
        yield _named(Sentence(words, spans, {}), prose, names, vocabulary)


def _is_abbreviation(word: str, following: str) -> bool:
    return word in _ABBREVIATIONS or (word == "no" and following.strip()[:1].isdigit())


def _plain_words(word: str) -> tuple[str, ...]:
    if word[0].isdigit() and not word[-1].isalpha():
        is_date = re.fullmatch(r"(19|20)\d\d(-.*)?", word)
        return (YEAR if is_date else word if word == "1" else NUMBER if word.isdigit() else DECIMAL,)
    if word[0] == "`":
        return (CODE,)
    if "'" not in word:
        return (_SYMBOLS.get(word) or _INVISIBLE.sub("", word),)
    if word.endswith("n't") or word in _IRREGULAR:
        return _IRREGULAR.get(word) or (word[:-3], "not")
    stem, _, ending = word.partition("'")
    if ending == "s" and stem in ("it", "that", "there", "here", "what"):
        return stem, "is"
    return (stem, _SHORT_FORMS[ending]) if ending in _SHORT_FORMS else (stem,)


def _named(sentence: Sentence, prose: str, names: Names, vocabulary: Container[str]) -> Sentence:
    words, spans = sentence.words, sentence.spans
    result = Sentence([], [], {}, sentence.is_question)
    index = 0
    while index < len(words):
        word, length = words[index], 1
        if word == "cannot":
            result.words.append("can")
            result.spans.append(spans[index])
            word = "not"
        elif word in names and (name := _name_at(words, index, names)):
            word, length = name.kind, len(name.words)
            result.systems[len(result.words)] = name.system
        elif index and prose[spans[index][0]].isupper() and word not in vocabulary:
            word = NAME
        result.words.append(word)
        result.spans.append((spans[index][0], spans[index + length - 1][1]))
        index += length
    return result


def _name_at(words: list[str], index: int, names: Names) -> Name | None:
    return next((name for name in names[words[index]] if words[index : index + len(name.words)] == name.words), None)
