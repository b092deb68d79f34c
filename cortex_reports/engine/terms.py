"""Text as stemmed terms."""

import re

import Stemmer

_WORD = re.compile(r"[^\W_]+")
_STEMMER = Stemmer.Stemmer("english")
_STOP_WORDS = """
a about after again all also am an and any are as at be because been before being both but by can could d did do does
doing don for from had has have having he her here hers herself him himself his how i if in into is it its itself just
ll m me more most my myself no nor not of off on once only or other our ours out over own re s same she should so some
such t than that the their theirs them then there these they this those through to too until up ve very was we were
what when where which while who whom why will with would you your yours
"""
STOP_WORDS = frozenset(_STOP_WORDS.split())


def joined(*fields: str | None) -> str:
    """Those of a document's fields that it has, as one text."""
    return " ".join(field for field in fields if field)


def words(text: str) -> list[str]:
    return [word for word in _WORD.findall(text.lower()) if word not in STOP_WORDS]


def terms(text: str) -> list[str]:
    stems: list[str] = _STEMMER.stemWords(words(text))
    return stems
