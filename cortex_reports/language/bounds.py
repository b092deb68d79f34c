"""Words that make a number a bound: "at most 2 ms", "sub-second", "50% or more"."""

import re
from typing import NamedTuple

from cortex_reports.language.numbers import SCORE

_OPERATORS = {
    "at_most": "<=",
    "at_least": ">=",
    "less": "<",
    "sub": "<",
    "more": ">",
    "within": "within",
    **dict.fromkeys(("under", "lower"), "under"),
    **dict.fromkeys(("over", "higher"), "over"),
}
# "Baja de 70" gives a starting point, and is a bound only when denied.
_DENIED_ONLY = {"falls": ">=", "passes": "<=", "reaches": "<"}
_DENIED = {"<": ">=", "under": ">=", ">": "<=", "over": "<=", "<=": ">", ">=": "<"}
_VERB = (
    r"(?:drop|fall|fell|dip|go|went|ris|ros|climb|tak|took|scor|get|us|cost|need|spend|be|is|was|run)"
    r"(?:e?[sd]?|p?ing|ped)"
)
_VERBO = r"(?:baja|cae|sube|tarda|usa|cuesta|necesita|queda|esta|es|son|puntua)[nr]?"
# It must deny the bound's own verb: "queries that are not cached take under 5 ms" denies nothing of it.
_NEGATION = re.compile(
    rf"(?:(?:\b(?:not|never|cannot|without)|n't)(?: ever| even| once| yet)?(?: {_VERB})?"
    rf"|(?<!with )(?<!using )\bno \w+ {_VERB}|(?:^|[.,;] )no \w+(?= \0(?:exceed|surpass))"
    rf"|\b(?:no|nunca|jamas|sin|ningun[oa]? \w+)(?: {_VERBO})?) \0"
)
_OF_ITS_OWN = re.compile(r"(?: del?| of the|, the) (?:la )?(?:linea base|base|baseline|anterior|previous|old)")
_BEFORE = re.compile(
    r"\b(?:(?:(?P<at_most>at most|no more than|como maximo|como mucho|a lo sumo|no mas del?)"
    r"|(?P<at_least>at least|no less than|no fewer than|al menos|como minimo|por lo menos|no menos del?)"
    r"|(?P<less>less than|fewer than|short of|shy of|menos del?)|(?P<more>more than|mas del?)|(?P<within>within)"
    r"|(?P<under>under|below|por debajo del?)|(?P<over>over|above|por encima del?)"
    r"|(?P<lower>(?:lower|smaller) than|inferior(?:es)? al?|menor(?:es)? (?:que|de|al?))"
    r"|(?P<higher>(?:higher|greater) than|(?:exceed|surpass)\w*|tops|beyond|upwards of|in excess of"
    r"|superior(?:es)? al?|mayor(?:es)? (?:que|de|al?)|(?:supera|rebasa|sobrepasa|excede)(?:n|r|mos|ndo)?)"
    r"|(?P<falls>(?:baja|cae|desciende)[nr]? del?)|(?P<passes>(?:pasa|sube)[nr]? del?)"
    r"|(?P<reaches>reach|llega[nr]? al?|alcanza[nr]?)"
    r")(?:\s+(?:an?|un|el|los))?\s+|(?P<sub>sub[- ]))\Z"
)
_AFTER = re.compile(
    r" (?:or|o) (?:(?P<at_least>more|higher|above|greater|mas|superior)"
    r"|(?P<at_most>less|lower|below|fewer|under|menos|inferior))\b"
)
_ROUGHLY = re.compile(r"\b(?:mas o menos|more or less)\b")


class Surroundings(NamedTuple):
    bound: str | None
    """A comparison operator; `within`; or `over` and `under`, which may also be mere prepositions."""
    before: str
    after: str
    """Both without the words of the bound, which would read as a direction."""


def split_bound(before: str, after: str) -> Surroundings:
    before, after = _ROUGHLY.sub("about", before), _ROUGHLY.sub("about", after)
    if found := _BEFORE.search(before):
        rest, kind = before[: found.start()], found.lastgroup or ""
        bound = _OPERATORS.get(kind)
        if _NEGATION.search(f"{rest}\0{found[0]}"):
            bound = _DENIED_ONLY.get(kind) or _DENIED.get(bound or "")
        # In "0.56 is higher than 0.26", the second figure is a value of its own.
        elif kind in ("higher", "lower") and (SCORE.search(rest.rpartition(". ")[2]) or _OF_ITS_OWN.match(after)):
            bound = None
        if bound:
            return Surroundings(bound, rest + "by ", after)
    elif found := _AFTER.match(after):
        return Surroundings(_OPERATORS[found.lastgroup or ""], before, after[found.end() :])
    return Surroundings(None, before, after)
