"""When a table's label and a file's key are the same name."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import lru_cache

from cortex_reports.language.folding import fold

_THOUSANDS_MARK = re.compile(r"(?<=\d),(?=\d{3}(?!\d))")
_BETWEEN_DIGITS = re.compile(r"(?<=\d)[\W_]+(?=\d)")
_MINUS = re.compile(r"[-−](?=\d)")
_CLOSING_SIGNS = re.compile(r"(?<=[^\W\d])(?:\+\+|#|\+(?!\s*\w))")
_SIGNS_SPELLED = {"++": "pp", "#": "sharp", "+": "plus"}
_PUNCTUATION = re.compile(r"[^\w\0]|_")


@lru_cache(maxsize=16384)
def loose(name: str) -> str:
    """Without case or punctuation. `4.1` and `4-1` stay apart from `41`, `-1` from `1`, and `C++` from `C`."""
    plain = fold(unicodedata.normalize("NFKC", name)).strip()
    plain = _CLOSING_SIGNS.sub(lambda signs: _SIGNS_SPELLED[signs[0]], plain)
    sign = "-" if _MINUS.match(plain) else ""
    parted = _BETWEEN_DIGITS.sub("\0", _THOUSANDS_MARK.sub("", plain))
    return sign + _PUNCTUATION.sub("", parted) or plain


_SPELLINGS: tuple[Callable[[str], str], ...] = (str, str.casefold, loose)


def same_names(name: str, options: Sequence[str]) -> list[int]:
    """The places of the options that are this name. The closest spelling wins, so `C++` is not also `C`."""
    for spell in _SPELLINGS:
        spelled = spell(name)
        if found := [index for index, option in enumerate(options) if spell(option) == spelled]:
            return found
    return []


def names_begun(name: str, options: Sequence[str]) -> list[int]:
    """The places of the options that begin with this name. `Top-1` does not begin `Top-10`."""
    start = loose(name)
    found = []
    for index, option in enumerate(map(loose, options)):
        cuts_a_number = start[-1:].isdigit() and option[len(start) :][:1].isdigit()
        if option.startswith(start) and not cuts_a_number:
            found.append(index)
    return found
