"""Checks the scores in a file of no known format against the counts stored beside them.

Field names are only evidence of meaning, so a finding needs a plain contradiction or a known mistake.
"""

import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from cortex_reports.model.findings import Problem
from cortex_reports.model.run import Pointer
from cortex_reports.model.text import name_key
from cortex_reports.results.field_names import CORRECT, MOST_MEMBERS, TOTAL, number_at
from cortex_reports.results.known_benchmarks import misnamed, misnamed_message
from cortex_reports.results.reading import contradiction, finite

_ACCURACY = ("accuracy", "acc", "overallaccuracy", "accuracypct", "accuracypercent")
_JUDGED = ("llmscore", "judgescore", "overallllmscore")
_ANY_SCORE = ("score", "overall", "overallscore")
_F1 = ("f1", "f1score")
_WHOLE = ("overall", "summary", "total", "all", "global", "aggregate")
_NAME = ("category", "slice", "type", "name", "questiontype", "categoryname")
_SIZES_KEY = re.compile(r"(?i)count|total|size|^n(?:_|$)")


class Tally(NamedTuple):
    correct: float
    n: float
    slack: float = 0.0
    """How far `correct / n` may be off, where it comes from a rounded score."""


def is_accuracy(key: str) -> bool:
    return name_key(key) in (*_ACCURACY, *_JUDGED, *_ANY_SCORE)


def check_tallies(data: Any, at: Pointer = ()) -> Iterator[Problem]:
    if not _states_a_size(data):
        return
    members = data.items() if isinstance(data, dict) else enumerate(data)
    nested = [(key, member) for key, member in members if isinstance(member, dict | list)]
    found = list(_check_own_counts(data, at))
    if nested:
        found += (*_check_rows(data, at), *_check_parallel_maps(data, at))
    is_summary = isinstance(data, dict) and len(data) <= MOST_MEMBERS
    for key, member in nested:
        for names in (_ACCURACY, _JUDGED, _ANY_SCORE) if is_summary else ():
            found += check_overall(data, at, _tallies(member, names), names)
        found += check_tallies(member, (*at, key))
    yield from {(problem.rule, problem.pointer): problem for problem in found}.values()


def _states_a_size(data: Any) -> bool:
    """At any depth. Every check needs one, and most per-item records have none."""
    if not isinstance(data, dict):
        return isinstance(data, list) and any(map(_states_a_size, data))
    return any(
        name_key(key) in TOTAL or (isinstance(value, dict) and _SIZES_KEY.search(key)) or _states_a_size(value)
        for key, value in data.items()
    )


def check_names(sizes: Mapping[str, int], at: Pointer) -> Iterator[Problem]:
    if wrong := misnamed(sizes):
        yield Problem("slice-labels", at, misnamed_message(*wrong, sizes), "Correct the category names.")


def _members(group: Any) -> list[tuple[str | int, Any]]:
    if not isinstance(group, dict | list) or len(group) > MOST_MEMBERS:
        return []
    return list(group.items() if isinstance(group, dict) else enumerate(group))


def _name_of(key: str | int, member: Any) -> str:
    if isinstance(key, int) and isinstance(member, dict):
        return next((str(value) for field, value in member.items() if name_key(field) in _NAME), str(key))
    return str(key)


def _slices(group: Any) -> dict[str, tuple[Any, float]]:
    """The members that have a size, by name, if their names are distinct."""
    sized = ((_name_of(key, member), member, number_at(member, TOTAL)) for key, member in _members(group))
    named = [(name, (member, n[1])) for name, member, n in sized if n and n[1] >= 1 and name_key(name) not in _WHOLE]
    return dict(named) if len(dict(named)) == len(named) else {}


def _half_digit(stored: float, least_places: int) -> float:
    """Never below the error of a 32-bit float, which is what many scores were computed in."""
    places = len(repr(stored).removesuffix(".0").partition(".")[2])
    return max(0.5 * 10.0 ** -max(places, least_places), 1e-7 * abs(stored)) + 1e-12


def _from_score(score: float, n: float) -> Tally:
    scale = 100 if score > 1 else 1
    return Tally(score / scale * n, n, _half_digit(score, 1 if scale == 100 else 3) / scale)


def _tallies(group: Any, names: tuple[str, ...]) -> dict[str, Tally]:
    """Empty unless every slice has a count of correct answers, or a score under one of these names."""
    found = {}
    for name, (member, n) in _slices(group).items():
        correct, score = number_at(member, CORRECT) if names != _F1 else None, number_at(member, names)
        if not (correct or score):
            return {}
        found[name] = Tally(correct[1], n) if correct else _from_score(score[1] if score else 0, n)
    return found


def _shows(stored: float, fraction: float, slack: float = 0.0) -> bool:
    """As a fraction or a percentage, to the precision that it is written in."""
    as_percent = abs(stored - 100 * fraction) <= _half_digit(stored, 0 if stored > 1 else 1) + 100 * slack
    return as_percent or abs(stored - fraction) <= _half_digit(stored, 2) + slack


def _check_own_counts(record: Any, at: Pointer) -> Iterator[Problem]:
    score, correct, total = (number_at(record, names) for names in (_ACCURACY, CORRECT, TOTAL))
    if not (score and correct and total and total[1] >= 1) or any("partial" in key.lower() for key in record):
        return
    # Skipped items may be left out of the total, or be counted apart.
    others = [
        n for key, value in record.items() if key not in (score[0], correct[0], total[0]) and (n := finite(value))
    ]
    totals = [total[1], *(n for other in others for n in (total[1] - other, other, correct[1] + other) if n >= 1)]
    if not any(_shows(score[1], correct[1] / n) for n in totals):
        yield _wrong(at, score, correct[1] / total[1], f"{correct[1]:g} correct of {total[1]:g}")


def _wrong(at: Pointer, score: tuple[str, float], fraction: float, because: str) -> Problem:
    return contradiction((*at, score[0]), score[1], round(fraction * (100 if score[1] > 1 else 1), 4), because)


def _check_rows(group: Any, at: Pointer) -> Iterator[Problem]:
    """Slices side by side, perhaps with an overall row among them."""
    yield from check_names({name: int(n) for name, (_, n) in _slices(group).items()}, at)
    wholes = [(key, member) for key, member in _members(group) if name_key(_name_of(key, member)) in _WHOLE]
    for key, whole in wholes if len(wholes) == 1 else ():
        # An F1 is often a macro average, but not in a row that gives the number of items.
        for names in (_ACCURACY, _JUDGED, _ANY_SCORE, *[_F1] * bool(number_at(whole, TOTAL))):
            yield from check_overall(whole, (*at, key), _tallies(group, names), names)


def _check_parallel_maps(record: Any, at: Pointer) -> Iterator[Problem]:
    """Scores by slice in one object, and sizes by slice in another."""
    members = ((key, member) for key, member in _members(record) if isinstance(key, str) and isinstance(member, dict))
    maps = {key: member for key, member in members if all(finite(value) is not None for value in member.values())}
    for size_key in (key for key in maps if _SIZES_KEY.search(key)):
        sizes = {name: n for name, n in maps[size_key].items() if n >= 1 and name_key(name) not in _WHOLE}
        yield from check_names({name: int(n) for name, n in sizes.items()}, (*at, size_key))
        for key, scores in maps.items():
            if re.search(r"(?i)acc|score|^(?:by|per)_?cat", key) and scores.keys() >= sizes.keys():
                slices = {name: _from_score(scores[name], n) for name, n in sizes.items()}
                yield from check_overall(record, at, slices)


def check_overall(
    record: Any, at: Pointer, slices: Mapping[str, Tally], names: tuple[str, ...] = _ACCURACY
) -> Iterator[Problem]:
    """The overall score in `record`, or in its summary, against the slices."""
    if len(slices) < 2 or not isinstance(record, dict):
        return
    places = [(at, record), *(((*at, key), record[key]) for key in record if name_key(key) in (*_WHOLE, "metrics"))]
    for pointer, place in places:
        if score := number_at(place, names) or (number_at(place, _ANY_SCORE) if names == _ACCURACY else None):
            says_macro = any("macro" in value.lower() for value in place.values() if isinstance(value, str))
            if not says_macro and (mistake := _mistake(score[1], slices)):
                yield _wrong(pointer, score, *mistake)


def _mistake(stored: float, slices: Mapping[str, Tally]) -> tuple[float, str] | None:
    """The right score and what went wrong, if `stored` is what a known mistake gives."""
    correct, n = sum(tally.correct for tally in slices.values()), sum(tally.n for tally in slices.values())
    slack = max(tally.slack for tally in slices.values())
    without = {name: (correct - tally.correct) / (n - tally.n) for name, tally in slices.items() if n > tally.n}
    if any(_shows(stored, honest, slack) for honest in (correct / n, *without.values())):
        return None
    for name in reversed(without):
        rest = n - slices[name].n
        if _shows(stored, correct / rest, slack * n / rest):
            return without[name], f"it counts the correct answers of `{name}`, but not its {slices[name].n:g} questions"
    if _shows(stored, sum(tally.correct / tally.n for tally in slices.values()) / len(slices), slack):
        return correct / n, f"{correct:.0f} correct of {n:g}; it is the unweighted mean of slices of unequal size"
    return None
