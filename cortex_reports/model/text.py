"""Text as rules compare it, and as terminals may safely show it."""

import re
from collections.abc import Hashable
from functools import lru_cache

_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]+")


@lru_cache(maxsize=4096, typed=True)
def name_key(name: Hashable) -> str:
    """A name without its letter case and punctuation: `LoCoMo` is `LOCOMO`, `multi_hop` is `Multi-hop`."""
    return "".join(filter(str.isalnum, str(name).casefold()))


def without_case(name: str) -> str:
    """A name without its letter case and surrounding space. Unlike `name_key`, it keeps `c++` apart from `c`."""
    return name.strip().casefold()


def one_line(text: str) -> str:
    """Without line breaks, terminal escapes or direction overrides."""
    return text if text.isprintable() else _UNPRINTABLE.sub(" ", text)


class Phrase(str):
    """English text that remembers its template, so that a page in another language can translate it."""

    template: str
    values: dict[str, object]

    def __new__(cls, template: str, **values: object) -> "Phrase":
        lists = {name: ", ".join(value) for name, value in values.items() if isinstance(value, list)}
        phrase = super().__new__(cls, template.format_map(values | lists))
        phrase.template = template
        phrase.values = values
        return phrase
