"""Words that say which of two true numbers is the greater: "rose from … to …", "faster than"."""

import re
from fractions import Fraction
from typing import NamedTuple

from cortex_reports.claims.agreement import BY_HAND, Disagreement
from cortex_reports.claims.context import compares
from cortex_reports.claims.values import Value
from cortex_reports.language.numbers import WrittenNumber
from cortex_reports.model import units
from cortex_reports.model.text import SENTENCE_END, fold, plain

# Fewer than `context` knows: those that cannot be a noun or an adjective in "… from 1 to 2".
_VERB = (
    r"(?<![\w-])(?:(?P<up>up|rose|ris(?:es?|en|ing)|gr[eo]ws?|grown|(?:increas|rais|doubl|tripl)(?:e[sd]?|ing)"
    r"|(?:climb|jump|lift|boost)(?:s|ed|ing)?|sub(?:e|en|io|ieron|id[oa])|crec(?:e|en|io|ido)"
    r"|(?:aument|elev|duplic)(?:a|an|o|aron|ado))"
    r"|(?P<down>down|fell|fall(?:s|en|ing)?|drop(?:s|ped)?|(?:decreas|declin|reduc|halv)e[sd]?|cuts?|lower(?:s|ed)"
    r"|slash(?:es|ed)?|shr[aiu]nks?|baj(?:a|an|o|aron|ado|ada)|ca(?:e|en|yo|yeron|id[oa])|disminu(?:ye|yo|ido)"
    r"|redu(?:cen|jo|cido))"
    r"|(?P<better>improv(?:e[sd]?|ement)|mejor(?:a|an|o|ado))"
    r"|(?P<worse>(?:worsen|regress)(?:s|es|ed)?|empeor(?:a|an|o|ado)))\b"
)
# "The drop went from 3 to 5" names no direction.
_VERBS = _VERB + (r"(?: (?!went|go|mov|chang|rang|var|pas|va\b|fue|is\b|was\b|takes?\b|took)[\w@]+){0,3}?")
_ARTICLE = r"(?: (?:an?|un|el|about))? "
_FROM, _TO = rf" (?:from|desde|del?){_ARTICLE}", rf" (?:to|al?|hasta|→|->){_ARTICLE}"
_MOVED_FROM, _THEN_TO = re.compile(rf"{_VERBS}{_FROM}\Z"), re.compile(rf"(?: \w+){{0,2}}{_TO}")
_MOVED_TO, _THEN_FROM = re.compile(rf"{_VERBS}{_TO}\Z"), re.compile(rf"(?: \w+)?,? (?:from|desde|\(was){_ARTICLE}")
_UP_FROM = re.compile(r"(?: (?!and|is|was)\w+){0,4},? \(?(?:(?P<up>up)|(?P<down>down)) from ")
# Speed goes up when a timing goes down.
_OF_SPEED = re.compile(r"spe+d|performance|throughput|velocidad|rendimiento|rapidez")
_SPEED = re.compile(
    r" (?:(?P<faster>faster|quicker|mas rapid[oa]s?)|slower|mas lent[oa]s?) (?:than|que) "
    r"(?P<other>[^,;:()]{1,80}?)(?:[,;:()]|(?<! )\. |\.?\Z)"
)


class Quoted(NamedTuple):
    number: WrittenNumber
    value: Value


class Speed(NamedTuple):
    is_faster: bool
    other: str


def speed_claimed(text: str, number: WrittenNumber) -> Speed | None:
    """What "faster than …" after the number says."""
    said = _SPEED.match(plain(text[number.end : number.end + 120]))
    return Speed(bool(said["faster"]), said["other"]) if said else None


def _rise(start: Value, end: Value) -> Fraction | None:
    """None unless both are known to be in one unit, or neither is."""
    scale = units.factor(end.unit or "", start.unit or "")
    return None if scale is None or start.kind != end.kind else end.number * scale - start.number


class Course(NamedTuple):
    """What a sentence says of two of its numbers."""

    word: str
    start: Value
    end: Value
    is_true: bool


def course_of(text: str, first: Quoted, second: Quoted) -> Course | None:
    gap = text[first.number.end : second.number.start]
    if len(gap) > 60 or first.value.kind not in ("level", "count"):
        return None
    gap, before = plain(gap), plain(text[max(0, first.number.start - 80) : first.number.start])
    start, end = first.value, second.value
    move = _THEN_TO.fullmatch(gap) and _MOVED_FROM.search(before)
    if not move:
        start, end = end, start
        move = _UP_FROM.fullmatch(gap) or (_THEN_FROM.fullmatch(gap) and _MOVED_TO.search(before))
    # In "doubling threads cut latency from…", which of the two is meant takes grammar to tell.
    if not move or len(re.findall(_VERB, move[0])) > 1 or (rise := _rise(start, end)) is None:
        return None
    is_time = units.dimension(end.unit) == "time"
    should_rise = move.lastgroup in ("up", "better")
    if move.lastgroup in ("better", "worse"):
        if end.higher_is_better is None and not is_time:
            return None
        should_rise = should_rise == bool(end.higher_is_better)
    elif is_time and _OF_SPEED.search(before.rpartition(". ")[2]):
        return None
    return Course(move[move.lastgroup or 0], start, end, bool(rise) and (rise > 0) == should_rise)


def wrong_course(course: Course) -> Disagreement:
    start, end = (f"{float(value.number):.6g}" for value in (course.start, course.end))
    message = f"the doc says “{course.word}”, but the value goes from {start} to {end}: the direction differs"
    return Disagreement("stale-number", message, BY_HAND)


def would_swap(text: str, first: Quoted, second: Quoted) -> bool:
    """Whether new digits would put two figures, which their sentence compares, in the other order."""
    one, other = first.number, second.number
    rise = _rise(first.value, second.value)
    is_alike = first.value.metric.is_same_as(second.value.metric) and one.unit == other.unit
    if rise is None or not is_alike or first.value.kind != "level" or one.total or other.total:
        return False
    written = other.readings[0].magnitude * other.scale - one.readings[0].magnitude * one.scale
    if (written > 0, written < 0) == (rise > 0, rise < 0) or SENTENCE_END.search(text, one.end, other.start):
        return False
    head = SENTENCE_END.split(text[max(0, one.start - 200) : one.start])[-1]
    return compares(head + text[one.start : other.end])


def _names(value: Value) -> set[str]:
    run, measurement = value.citations[0]
    return set(re.findall(r"\w+", fold(f"{run.name} {run.system or ''} {measurement.slice if measurement else ''}")))


def wrong_winner(text: str, quoted: Quoted) -> Disagreement | None:
    """`ratio` has no direction of its own, so "3× faster than X" is tested by which side X is."""
    sides = quoted.value.contrast[:2] if quoted.value.contrast and quoted.value.kind == "ratio" else ()
    if not sides or not all(side.citations and units.dimension(side.unit) == "time" for side in sides):
        return None
    said = speed_claimed(text, quoted.number)
    if said is None:
        return None
    words = set(re.findall(r"\w+", said.other))
    if words & {"without", "no", "sin"}:
        return None
    named = [(one, other) for one, other in (sides, sides[::-1]) if words & _names(one) - _names(other)]
    rise = _rise(*named[0]) if len(named) == 1 else None
    if not rise or (rise < 0) == said.is_faster:
        return None
    message = f"“{said.other}” is the {'faster' if rise > 0 else 'slower'} of the two: the direction differs"
    return Disagreement("stale-number", message, BY_HAND)
