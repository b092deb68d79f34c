"""What the words and cells around a number add to it: a direction, a bound, a unit."""

import re
from typing import NamedTuple

from cortex_reports.docs.model import Passage
from cortex_reports.language.bounds import split_bound
from cortex_reports.language.numbers import POINTS, WrittenNumber, unit_in_header
from cortex_reports.model import units
from cortex_reports.model.text import fold, plain

_DIRECTION = re.compile(
    r"(?P<down>down|less|fewer|lower\w*|below|behind|smaller|shorter|cheaper|drop(?:s|ped|ping)?|f[ae]ll(?:s|en|ing)?"
    r"|decreas\w+|declin\w+|reduc\w+|cut(?:s|ting)?|los[et]s?|loss(?:es)?|shr[aiu]nks?|sav(?:e[sd]?|ings?)|minus|dip(?:s|ped)?"
    r"|slip(?:s|ped)?|shave[sd]|trim(?:s|med)|slashe[sd]|sooner|retroced\w+|cede[n]?|cedio|🔻"
    r"|trail(?:s|ed)?|menos|menor(?:es)?|inferior(?:es)?|debajo|baj(?:a|an|o|aron|ado|ada)|ca(?:e|en|yo|yeron|id[oa])"
    r"|disminu\w+|redu[cj]\w+|pierden?|perdi\w+|desc(?:enso|iende|endio)|ahorr\w+|recort\w+|[↓▼])"
    r"|(?P<up>up|more|higher|above|ahead|larger|bigger|longer|greater|ris(?:e[sn]?|ing)|rose|increas\w+|gain(?:s|ed)?"
    r"|gr[eo]ws?|grown|growth|rais\w+|lift(?:s|ed)?|boost\w*|jump\w*|climb\w*|plus|mas|mayor(?:es)?|superior(?:es)?|encima"
    r"|sub(?:e|en|io|ieron|id[oa])|aument\w+|increment\w+|crec\w+|gan(?:a|an|o|ancia)|[↑▲🔺])"
    r"|(?P<better>better|improv\w+|mejor\w*)|(?P<worse>worse\w*|regress\w+|degrad\w+|peor(?:es)?|empeor\w+)"
    r"|(?P<faster>faster|quicker|speedup|rapid[oa]s?)|(?P<slower>slower|slowdown|lent[oa]s?)"
)
# In "cutting prompts gives a 15-point margin", the cut is not the change.
_ENDS_REACH = re.compile(r"and|but|while|y|pero|gives|gave|yields|yielded|adds|added|brings|aporta|supone")
_RANKING = re.compile(
    r"beats?|out(?:perform|scor)\w+|leads?|tops|wins?|(?:exceed|surpass)\w*|supera\w*|bate|delante|detras"
)
_LINK = re.compile(r"by|of|an?|una?|unos|en|del?|el|about|around|roughly|nearly|almost|casi")
_WORD = re.compile(r"[^\W_]+|[↑↓▲▼🔺🔻]|[,;:.()|](?!\d)")
# In "fell 30 pts (54%)", the second figure restates the first.
_RESTATED = re.compile(r"\d[\d.,]*\s*(?:%|[a-z]+)?(\s+[a-z]+)?\s*(?:\(|,? or |,? o )\Z")
_RANGE = re.compile(r"\s*(?:[-–—→]|->|to|a|al|hasta)\s*")
_LIST = re.compile(r"\s*(?:[,;/]|and|y|vs\.?|±)\s*")


class Context(NamedTuple):
    direction: str | None = None
    """`up`, `down`, `better`, `worse`, `faster` or `slower`."""
    bound: str | None = None
    unit: str | None = None
    """From the column's header or the end of a range."""
    possible_unit: str | None = None
    """From the row's header or the end of a list, which may be about other numbers."""
    in_table: bool = False
    row_unit: str | None = None
    """Binding only on a value of its kind: the row may also hold a count or a change."""


def context_of(passage: Passage, number: WrittenNumber, following: WrittenNumber | None) -> Context:
    bound, before, after = split_bound(
        plain(passage.text[max(0, number.start - 80) : number.start]), plain(passage.text[number.end : number.end + 40])
    )
    before = _RESTATED.sub(lambda restated: f"{restated[1] or ''} by ", before)
    unit = possible = row_unit = None
    if following and following.unit:
        gap = passage.text[number.end : following.start]
        unit = following.unit if _RANGE.fullmatch(gap) else None
        possible = following.unit if _LIST.fullmatch(gap) else None
    direction = _direction_after(after) or _direction_before(before)
    if cell := passage.cell:
        unit = unit or unit_in_header(cell.column_header)
        row_unit = unit_in_header(cell.row_header)
        possible = possible or row_unit
        possible = POINTS if possible == units.PERCENT and number.sign else possible
        direction = direction or _direction_in(_WORD.findall(fold(cell.column_header).strip("↑↓▲▼ ")))
    return Context(direction, bound, unit, possible, bool(cell), row_unit)


def compares(text: str) -> bool:
    """Whether a sentence has any word that puts two figures in an order."""
    return any(_DIRECTION.fullmatch(word) or _RANKING.fullmatch(word) for word in _WORD.findall(fold(text)))


def _direction_in(words: list[str]) -> str | None:
    if "is" in words or "es" in words:  # "lower is better" describes the metric
        return None
    return next((match.lastgroup for word in words if (match := _DIRECTION.fullmatch(word))), None)


def _direction_after(text: str) -> str | None:
    words = _WORD.findall(text)[:3]
    while words and words[0] in ("de", "por", "relative", "absolute", "points", "percent"):
        words.pop(0)
    if words[:1] in (["mas"], ["menos"]) and (speed := _direction_in(words[1:2])) in ("faster", "slower"):
        return speed if words[0] == "mas" else "slower" if speed == "faster" else "faster"
    if len(words) > 1 and words[1] in ("reduction", "increase", "decrease", "drop", "improvement", "menos", "mas"):
        return _direction_in(words[:2]) if words[0].isalnum() else None
    return _direction_in(words[:1])


def _direction_before(text: str) -> str | None:
    words = _WORD.findall(text)[::-1]
    if words[:1] == [":"]:
        words.pop(0)
    # "cuts p95 latency by 91%": a linking word lets the verb stand further back.
    reach = 7 if words and _LINK.fullmatch(words[0]) else 2
    clause = []
    for word in words[:reach]:
        if word in ",;.()|" or _ENDS_REACH.fullmatch(word):
            break
        clause.append(word)
    return _direction_in([word for word in clause if word not in ("is", "es")])
