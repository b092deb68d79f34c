"""Text as rules compare it, and as terminals may safely show it."""

import re
import unicodedata
from collections.abc import Hashable
from functools import lru_cache

_FOLDED = {code: unicodedata.normalize("NFD", chr(code))[0].lower()[0] for code in range(0xC0, 0x180)} | {
    ord("’"): "'",
    ord("‘"): "'",
    ord("\u2010"): "-",
    ord("\u2011"): "-",
}
SENTENCE_END = re.compile(r"[.!?](?=\s|$)(?<!\bvs\.)|\x1e")
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]+")


def fold(text: str) -> str:
    """Lower case without accents. Each character keeps its index."""
    return text.lower() if text.isascii() else text.translate(_FOLDED).lower()


def plain(text: str) -> str:
    """Folded, with each run of white space as one space. Unlike `fold`, it moves characters."""
    return re.sub(r"\s+", " ", fold(text))


@lru_cache(maxsize=4096, typed=True)
def name_key(name: Hashable) -> str:
    """A name without its letter case and punctuation: `LoCoMo` is `LOCOMO`, `multi_hop` is `Multi-hop`."""
    return "".join(filter(str.isalnum, str(name).casefold()))


def one_line(text: str) -> str:
    """Without line breaks, terminal escapes or direction overrides."""
    return text if text.isprintable() else _UNPRINTABLE.sub(" ", text)


class Phrase(str):
    """English text that remembers its template, so that a page in another language can translate it."""

    template: str
    values: dict[str, object]

    def __new__(cls, template: str, **values: object) -> "Phrase":
        plain = {name: ", ".join(value) if isinstance(value, list) else value for name, value in values.items()}
        phrase = super().__new__(cls, template.format_map(plain))
        phrase.template, phrase.values = template, values
        return phrase
