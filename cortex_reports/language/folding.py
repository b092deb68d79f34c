"""Text without the differences that do not change a word."""

import unicodedata

_ACCENTED = {code: unicodedata.normalize("NFD", chr(code))[0].lower()[0] for code in range(0xC0, 0x180)}
_TYPOGRAPHIC = {ord("’"): "'", ord("‘"): "'", ord("\u2010"): "-", ord("\u2011"): "-"}
_FOLDED = _ACCENTED | _TYPOGRAPHIC


def fold(text: str) -> str:
    """Lower case without accents. Each character keeps its index."""
    if text.isascii():
        return text.lower()
    return text.translate(_FOLDED).lower()
