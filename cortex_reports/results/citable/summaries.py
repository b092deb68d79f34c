"""What follows from a file's numbers: means and sums over records, shares and rates within an object."""

import math
import re
import statistics
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from cortex_reports.model.metric import metric_named
from cortex_reports.model.text import name_key
from cortex_reports.results.citable.places import EVERY, CitableNumber, CitablePlace, Keys, equality_test, joined
from cortex_reports.results.citable.records import RecordColumns, is_identifier
from cortex_reports.results.field_names import TOTAL

_FEWEST_FOR_A_MEDIAN = 3
_MOST_PAIRS = 12
_TOTAL = re.compile(
    r"(?:n|num|total)?(?:test)?(?:cases|tasks|queries|items|samples|tests|questions|trials)(?:total|count)?"
)


def summaries_of(values: Sequence[float], place: CitablePlace, key: str, has_ends: bool) -> Iterator[CitableNumber]:
    """`has_ends` adds the least and the greatest."""
    size = len(values)
    total = math.fsum(values)
    distinct = set(values)
    if distinct <= {0, 1}:
        yield CitableNumber(total / size, place, key, "mean", counts=(int(total), size), items=size)
        yield CitableNumber(total, place, key, "sum", items=size)
        return
    yield CitableNumber(total / size, place, key, "mean", items=size)
    yield CitableNumber(total, place, key, "sum", items=size)
    if len(distinct) < _FEWEST_FOR_A_MEDIAN:
        return
    yield CitableNumber(statistics.median(values), place, key, "median", items=size)
    if has_ends:
        yield CitableNumber(min(distinct), place, key, "min", items=size)
        yield CitableNumber(max(distinct), place, key, "max", items=size)


def over_all(records: RecordColumns, place: CitablePlace) -> Iterator[CitableNumber]:
    return _over_group(records, place, (), (EVERY,), range(records.size))


def over_groups(records: RecordColumns, place: CitablePlace, fields: Sequence[Keys]) -> Iterator[CitableNumber]:
    for label, positions in records.groups_by(fields).items():
        if len(positions) == 1:
            continue
        tests = [equality_test(keys, value) for keys, value in zip(fields, label, strict=True)]
        steps = [step_of(keys, value) for keys, value in zip(fields, label, strict=True)]
        yield from _over_group(records, place, tests, steps, positions)


def step_of(keys: Keys, value: object) -> str:
    """A number names a record only together with its field."""
    return value if isinstance(value, str) else f"{keys[-1]} {value}"


def _over_group(
    records: RecordColumns, place: CitablePlace, tests: Sequence[str], steps: Sequence[str], positions: Sequence[int]
) -> Iterator[CitableNumber]:
    group = place.selected(_filter_of(tests), *steps)
    yield CitableNumber(len(positions), group._replace(steps=(*group.steps, "")), "", "count", items=len(positions))
    for keys, column in records.numbers.items():
        values = [value for position in positions if (value := column[position]) is not None]
        if not values:
            continue
        field = group
        if len(values) < len(positions):
            field = place.selected(_filter_of([*tests, f"{joined('@', *keys)}!=null"]), *steps)
        for key in keys:
            field = field.under(key)
        yield from summaries_of(values, field, keys[-1], has_ends=not tests)


def _filter_of(tests: Sequence[str]) -> str:
    return "?" + " && ".join(tests) if tests else EVERY


def quotients_in(numbers: Mapping[str, float], place: CitablePlace) -> Iterator[CitableNumber]:
    """Each count of an object out of its total, and over its time."""
    divisors = [(key, function) for key, number in numbers.items() if number > 0 and (function := _divides_as(key))]
    if not divisors:
        return
    counts = [key for key, number in numbers.items() if number.is_integer() and number >= 0 and _may_count(key)]
    if len(counts) * len(divisors) > _MOST_PAIRS:
        divisors = divisors[:1]
    for divisor, function in divisors:
        whole = numbers[divisor]
        for key in counts[:_MOST_PAIRS]:
            part = numbers[key]
            is_share = function == "share" and part <= whole and whole.is_integer() and _divides_as(key) is None
            if not is_share and (function != "ratio" or not part):
                continue
            field = place.under(key)._replace(steps=(*place.steps, f"{key}/{divisor}"))
            k_of_n = (int(part), int(whole)) if is_share else None
            yield CitableNumber(part / whole, field, key, function, joined(place.jsonpath, divisor), k_of_n)


@lru_cache(maxsize=4096)
def _divides_as(key: str) -> str | None:
    if name_key(key) in TOTAL or _TOTAL.fullmatch(name_key(key)):
        return "share"
    metric = metric_named(key)
    is_whole_time = metric.family == "time" and metric.statistic in (None, "total")
    return "ratio" if is_whole_time and metric.spelled_unit in (None, "s") else None


@lru_cache(maxsize=4096)
def _may_count(key: str) -> bool:
    metric = metric_named(key)
    is_an_amount = metric.unit is not None and metric.family in ("time", "latency", "size", "cost")
    is_a_statistic = metric.statistic not in (None, "total") and metric.is_level
    return not (is_identifier(key) or is_an_amount or is_a_statistic or metric.family == "time")
