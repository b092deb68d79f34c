"""Checks the scores in a file of no known format against the counts stored beside them.

Field names are only evidence of meaning, so a finding needs a plain contradiction or a known mistake.
"""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import chain
from typing import Any, NamedTuple

from cortex_reports.model.decimals import rounding_error
from cortex_reports.model.findings import Problem
from cortex_reports.model.run import Pointer
from cortex_reports.model.text import name_key
from cortex_reports.results.field_names import CORRECT, MOST_MEMBERS, TOTAL, NamedNumber, number_at
from cortex_reports.results.judges import Judges
from cortex_reports.results.known_benchmarks import misnamed, misnamed_message
from cortex_reports.results.reading import contradiction, finite

# These findings are errors, so they rest on a few exact names, and not on all that `metric_named` would accept.
_ACCURACY = ("accuracy", "acc", "overallaccuracy", "accuracypct", "accuracypercent")
_JUDGED = ("llmscore", "judgescore", "overallllmscore")
_ANY_SCORE = ("score", "overall", "overallscore")
_SCORES = (_ACCURACY, _JUDGED, _ANY_SCORE)
_F1 = ("f1", "f1score")
_WHOLE = ("overall", "summary", "total", "all", "global", "aggregate")
_NAME = ("category", "slice", "type", "name", "questiontype", "categoryname")
_SIZES_KEY = re.compile(r"(?i)count|total|size|^n(?:_|$)")
_SCORES_KEY = re.compile(r"(?i)acc|score|^(?:by|per)_?cat")


class Tally(NamedTuple):
    correct: float
    n: float
    slack: float = 0.0
    """How far `correct / n` may be off, where it comes from a rounded score."""
    stated: float | None = None
    """The score beside the count, as a fraction. The two differ if it is the mean of several judges."""


class _Slice(NamedTuple):
    record: Any
    n: float


class _Correction(NamedTuple):
    fraction: float
    because: str


def is_accuracy(key: str) -> bool:
    return name_key(key) in (*_ACCURACY, *_JUDGED, *_ANY_SCORE)


def check_tallies(data: Any) -> list[Problem]:
    """One problem at most for each rule and value."""
    if not _states_a_size(data):
        return []
    problems = {(problem.rule, problem.pointer): problem for problem in _check_part(data, (), Judges(data))}
    return list(problems.values())


def _check_part(part: Any, at: Pointer, judges: Judges) -> Iterator[Problem]:
    members = part.items() if isinstance(part, dict) else enumerate(part)
    nested = [(key, member) for key, member in members if isinstance(member, dict | list)]
    yield from _check_own_counts(part, at, judges)
    if nested:
        yield from _check_rows(part, at)
        yield from _check_parallel_maps(part, at)
    may_be_summary = isinstance(part, dict) and len(part) <= MOST_MEMBERS
    for key, member in nested:
        if not _states_a_size(member):
            continue
        if may_be_summary:
            for names in _SCORES:
                yield from check_overall(part, at, _tallies(member, names), names)
        yield from _check_part(member, (*at, key), judges)


def _states_a_size(data: Any) -> bool:
    """At any depth. Every check needs one, and most per-item records have none."""
    pending = [data]
    while pending:
        part = pending.pop()
        if isinstance(part, list) and _are_flat_records(part):
            if any(map(_is_total, set().union(*part))):
                return True
        elif isinstance(part, list):
            pending += [member for member in part if isinstance(member, (dict, list))]
        elif isinstance(part, dict):
            if any(map(_is_total, part)):
                return True
            for key, member in part.items():
                if isinstance(member, (dict, list)):
                    if isinstance(member, dict) and _SIZES_KEY.search(key):
                        return True
                    pending.append(member)
    return False


def _are_flat_records(array: list[Any]) -> bool:
    """Then they can be searched all at once, which is several times faster."""
    if set(map(type, array)) != {dict}:
        return False
    values = chain.from_iterable(map(dict.values, array))
    return not any(issubclass(kind, dict | list) for kind in set(map(type, values)))


@lru_cache(maxsize=4096)
def _is_total(key: str) -> bool:
    return name_key(key) in TOTAL


def check_names(sizes: Mapping[str, int], at: Pointer) -> Iterator[Problem]:
    if wrong := misnamed(sizes):
        yield Problem("slice-labels", at, misnamed_message(*wrong, sizes), "Correct the category names.")


def _members(group: Any) -> list[tuple[str | int, Any]]:
    if not isinstance(group, dict | list) or len(group) > MOST_MEMBERS:
        return []
    return list(group.items() if isinstance(group, dict) else enumerate(group))


def _name_of(key: str | int, member: Any) -> str:
    """A row in an array carries its name in a field."""
    if isinstance(key, int) and isinstance(member, dict):
        for field, value in member.items():
            if name_key(field) in _NAME:
                return str(value)
    return str(key)


def _slices(group: Any) -> dict[str, _Slice]:
    """The members that have a size, by name. Empty unless their names are distinct."""
    slices = {}
    for key, member in _members(group):
        total = number_at(member, TOTAL)
        if total is None or total.value < 1:
            continue
        name = _name_of(key, member)
        if name in slices:
            return {}
        if name_key(name) not in _WHOLE:
            slices[name] = _Slice(member, total.value)
    return slices


def _half_digit(stored: float, least_places: int) -> float:
    """Never below the error of a 32-bit float, which is what many scores were computed in."""
    return max(rounding_error(stored, least_places), 1e-7 * abs(stored)) + 1e-12


def _scale_of(score: float) -> int:
    """100 for a percentage, and 1 for a fraction."""
    return 100 if score > 1 else 1


def _from_score(score: float, n: float) -> Tally:
    scale = _scale_of(score)
    least_places = 1 if scale == 100 else 3
    return Tally(score / scale * n, n, _half_digit(score, least_places) / scale)


def _tallies(group: Any, names: tuple[str, ...]) -> dict[str, Tally]:
    """Empty unless every slice has a count of correct answers, or a score under one of these names."""
    tallies = {}
    for name, (record, n) in _slices(group).items():
        correct = number_at(record, CORRECT)
        score = number_at(record, names)
        if correct and names != _F1:
            stated = score.value / _scale_of(score.value) if score else None
            tallies[name] = Tally(correct.value, n, stated=stated)
        elif score:
            tallies[name] = _from_score(score.value, n)
        else:
            return {}
    return tallies


def _shows(stored: float, fraction: float, slack: float = 0.0) -> bool:
    """As a fraction or a percentage, to the precision that it is written in."""
    if abs(stored - fraction) <= _half_digit(stored, 2) + slack:
        return True
    least_places = 0 if stored > 1 else 1
    return abs(stored - 100 * fraction) <= _half_digit(stored, least_places) + 100 * slack


def _check_own_counts(record: Any, at: Pointer, judges: Judges) -> Iterator[Problem]:
    score = number_at(record, _ACCURACY)
    if score is None:
        return
    correct = number_at(record, CORRECT)
    total = number_at(record, TOTAL)
    if correct is None or total is None or total.value < 1 or any("partial" in key.lower() for key in record):
        return
    for n in _possible_totals(record, score, correct, total):
        if _shows(score.value, correct.value / n):
            return
    fraction = correct.value / total.value
    problem = _wrong(at, score, _Correction(fraction, f"{correct.value:g} correct of {total.value:g}"))
    if judges.explain(record, score.value, _scale_of(score.value), fraction, total.value):
        hint = "If it is the mean of several judges, and the count is of their majority, say which one you cite."
        problem = problem._replace(hint=hint, severity="warning")
    yield problem


def _possible_totals(record: Any, score: NamedNumber, correct: NamedNumber, total: NamedNumber) -> list[float]:
    """Skipped items may be left out of the total, or be counted apart."""
    totals = [total.value]
    for key, value in record.items():
        other = finite(value)
        if other and key not in (score.key, correct.key, total.key):
            totals += (total.value - other, other, correct.value + other)
    return [n for n in totals if n >= 1]


def _wrong(at: Pointer, score: NamedNumber, correction: _Correction) -> Problem:
    expected = round(correction.fraction * _scale_of(score.value), 4)
    return contradiction((*at, score.key), score.value, expected, correction.because)


def _check_rows(group: Any, at: Pointer) -> Iterator[Problem]:
    """Slices side by side, perhaps with an overall row among them."""
    sizes = {name: int(row.n) for name, row in _slices(group).items()}
    yield from check_names(sizes, at)
    wholes = [(key, member) for key, member in _members(group) if name_key(_name_of(key, member)) in _WHOLE]
    if len(wholes) != 1:
        return
    key, whole = wholes[0]
    # An F1 is often a macro average, but not in a row that gives the number of items.
    scores = (*_SCORES, _F1) if number_at(whole, TOTAL) else _SCORES
    for names in scores:
        yield from check_overall(whole, (*at, key), _tallies(group, names), names)


def _check_parallel_maps(record: Any, at: Pointer) -> Iterator[Problem]:
    """Scores by slice in one object, and sizes by slice in another."""
    maps = {}
    for key, member in _members(record):
        if isinstance(key, str) and isinstance(member, dict) and None not in map(finite, member.values()):
            maps[key] = member
    for size_key in filter(_SIZES_KEY.search, maps):
        sizes = {name: n for name, n in maps[size_key].items() if n >= 1 and name_key(name) not in _WHOLE}
        yield from check_names({name: int(n) for name, n in sizes.items()}, (*at, size_key))
        for score_key in filter(_SCORES_KEY.search, maps):
            scores = maps[score_key]
            if scores.keys() >= sizes.keys():
                slices = {name: _from_score(scores[name], n) for name, n in sizes.items()}
                yield from check_overall(record, at, slices)


def check_overall(
    record: Any, at: Pointer, slices: Mapping[str, Tally], names: tuple[str, ...] = _ACCURACY
) -> Iterator[Problem]:
    """The overall score in `record`, or in its summary, against the slices."""
    if len(slices) < 2 or not isinstance(record, dict):
        return
    places = {at: record}
    for key, member in record.items():
        if name_key(key) in (*_WHOLE, "metrics"):
            places[*at, key] = member
    for pointer, place in places.items():
        score = number_at(place, names)
        if score is None and names == _ACCURACY:
            score = number_at(place, _ANY_SCORE)
        if score is None or _says_macro(place):
            continue
        if correction := _known_mistake(score.value, slices):
            yield _wrong(pointer, score, correction)


def _says_macro(record: Mapping[str, Any]) -> bool:
    return any("macro" in value.lower() for value in record.values() if isinstance(value, str))


def _known_mistake(stored: float, slices: Mapping[str, Tally]) -> _Correction | None:
    """The right score and what went wrong, if `stored` is what a known mistake gives."""
    tallies = slices.values()
    correct = sum(tally.correct for tally in tallies)
    n = sum(tally.n for tally in tallies)
    slack = max(tally.slack for tally in tallies)
    score_without = {}
    for name, tally in slices.items():
        if n > tally.n:
            score_without[name] = (correct - tally.correct) / (n - tally.n)

    honest_scores = [correct / n, *score_without.values()]
    if all(tally.stated is not None for tally in tallies):
        honest_scores.append(sum((tally.stated or 0) * tally.n for tally in tallies) / n)
    if any(_shows(stored, honest, slack) for honest in honest_scores):
        return None
    for name in reversed(score_without):
        rest = n - slices[name].n
        if _shows(stored, correct / rest, slack * n / rest):
            because = f"it counts the correct answers of `{name}`, but not its {slices[name].n:g} questions"
            return _Correction(score_without[name], because)
    unweighted = sum(tally.correct / tally.n for tally in tallies) / len(slices)
    if _shows(stored, unweighted, slack):
        because = f"{correct:.0f} correct of {n:g}; it is the unweighted mean of slices of unequal size"
        return _Correction(correct / n, because)
    return None
