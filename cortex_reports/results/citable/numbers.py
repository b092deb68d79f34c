"""The numbers of a data file, each with a JSONPath that still selects it when the file gains or reorders records."""

import heapq
import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import count, islice
from typing import Any

from cortex_reports.model.text import name_key
from cortex_reports.results.citable.places import (
    EVERY,
    CitableNumber,
    CitablePlace,
    equality_test,
    is_writable,
    number_in,
)
from cortex_reports.results.citable.records import RecordColumns
from cortex_reports.results.citable.summaries import over_all, over_groups, quotients_in, step_of, summaries_of
from cortex_reports.results.plain.vocabulary import words_of

_DEEPEST = 12
_MOST_RECORDS = 1000
_MOST_MEMBERS = 2000
_MOST_ITEMS_CITED = 40
_MOST_POSITIONS = 12
_FEWEST_MEMBERS = 3
_MOST_NAMES = 8
_LONGEST_NAME = 60
# Added to the depth of what a doc is less likely to cite, so that it is the first to be left out of a large file.
_LATER = 2
_LAST = 4

_SETTINGS = re.compile(r"(?:config|configuration|setting|param|parameter|arg|option|seed|version|threshold)s?")
_OF_THE_RUN = frozenset({"run", "eval", "evaluation", "benchmark", "bench", "test", "data", "default", "report"})
_NAMING_KEY = re.compile(
    r"""\w* (?: name | label | title | model | system | provider | engine | method | mode | variant | strategy | adapter
              | benchmark | dataset | suite | split | framework | library | backend | metric | task | arch | id
        )""",
    re.VERBOSE,
)
_ABOUT_THE_RUN = frozenset({"meta", "metadata", "config", "info", "settings", "params"})
_ITEM_KEY = re.compile(r"\w*(?:question|query|prompt|answer|prediction|response|expected|groundtruth|qid)(?:id|text)?")


def citable_numbers(data: object, most: int) -> Iterator[CitableNumber]:
    """The shallowest first, since a file's summary stands above its details."""
    return islice(_FileWalk(data).numbers(), most)


class _FileWalk:
    def __init__(self, data: object) -> None:
        self._order = count()
        self._waiting: list[tuple[int, int, Iterator[CitableNumber]]] = []
        self._later(0, self._within(data, CitablePlace(), 0))

    def numbers(self) -> Iterator[CitableNumber]:
        while self._waiting:
            yield from heapq.heappop(self._waiting)[2]

    def _later(self, depth: int, numbers: Iterator[CitableNumber]) -> None:
        heapq.heappush(self._waiting, (depth, next(self._order), numbers))

    def _within(self, data: object, place: CitablePlace, depth: int) -> Iterator[CitableNumber]:
        if len(place.steps) > _DEEPEST or depth > 2 * _DEEPEST:
            return
        if isinstance(data, dict):
            yield from self._within_object(data, place, depth)
        elif isinstance(data, list) and data and all(isinstance(item, dict) for item in data):
            yield from self._within_records(data, place, depth)
        elif isinstance(data, list) and place.steps:
            yield from _within_series(data, place)

    def _within_object(self, fields: dict[Any, Any], place: CitablePlace, depth: int) -> Iterator[CitableNumber]:
        if names := _names_in(fields):
            place = place._replace(names=(*place.names, *names))
        numbers = {}
        for key, content in islice(fields.items(), _MOST_MEMBERS):
            if not isinstance(key, str) or not is_writable(key) or _holds_settings(key):
                continue
            if isinstance(content, dict | list):
                self._later(depth + 1, self._within(content, place.under(key), depth + 1))
            elif (number := number_in(content)) is not None:
                numbers[key] = number
                yield CitableNumber(number, place.under(key), key)
        yield from quotients_in(numbers, place)
        if _are_alike(list(fields.values())):
            self._later(depth + _LAST, _over_members(list(fields.values()), place))

    def _within_records(self, items: list[dict[str, Any]], place: CitablePlace, depth: int) -> Iterator[CitableNumber]:
        if len(items) == 1:
            yield from self._within(items[0], place.selected(EVERY), depth + 1)
            return
        records = RecordColumns(items)
        yield from over_all(records, place)
        for fields in records.groupings():
            self._later(depth + _LATER * len(fields), over_groups(records, place, fields))
        are_questions = any(_ITEM_KEY.fullmatch(name_key(key)) for key in items[0])
        if are_questions and len(items) <= _MOST_ITEMS_CITED:
            self._select_each(items, records, place, depth + _LAST)
        elif not are_questions and len(items) <= _MOST_RECORDS:
            self._select_each(items, records, place, depth + 1)

    def _select_each(
        self, items: list[dict[str, Any]], records: RecordColumns, place: CitablePlace, depth: int
    ) -> None:
        fields = records.selecting_fields()
        labels = records.labels_by(fields) if fields else [()] * len(items)
        occurrences = Counter(labels)
        for position, (item, label) in enumerate(zip(items, labels, strict=True)):
            known = [(keys, value) for keys, value in zip(fields, label, strict=True) if value is not None]
            steps = [step_of(keys, value) for keys, value in zip(fields, label, strict=True)]
            if known and occurrences[label] == 1:
                tests = [equality_test(keys, value) for keys, value in known]
                selected = place.selected("?" + " && ".join(tests), *steps)
            elif len(items) <= _MOST_POSITIONS:
                selected = place.selected(str(position), f"#{position}")._replace(is_positional=True)
            else:
                continue
            others = {key: content for key, content in item.items() if (key,) not in fields}
            self._later(depth, self._within(others, selected, depth))


def _within_series(items: list[Any], place: CitablePlace) -> Iterator[CitableNumber]:
    """Repeated timings, or the two ends of an interval."""
    if not items or number_in(items[0]) is None:
        return
    values = [number for item in items if (number := number_in(item)) is not None]
    if len(values) < len(items):
        return
    key = place.steps[-1]
    if len(values) <= _FEWEST_MEMBERS:
        for position, value in enumerate(values):
            yield CitableNumber(value, place.selected(str(position), f"#{position}"), key)
    if len(values) > 1:
        yield from summaries_of(values, place.selected(EVERY), key, has_ends=True)


def _are_alike(members: list[Any]) -> bool:
    if len(members) < _FEWEST_MEMBERS or not all(isinstance(member, dict) for member in members):
        return False
    return all(member.keys() == members[0].keys() for member in members)


def _over_members(members: list[dict[str, Any]], place: CitablePlace) -> Iterator[CitableNumber]:
    for number in over_all(RecordColumns(members), place):
        if number.function in ("mean", "sum"):
            yield number


def _names_in(fields: dict[Any, Any]) -> list[str]:
    names = []
    for key, content in fields.items():
        if isinstance(content, str):
            if len(content) <= _LONGEST_NAME and _is_naming(key):
                names.append(content)
        elif key in _ABOUT_THE_RUN and isinstance(content, dict):
            names += _names_in({name: value for name, value in content.items() if isinstance(value, str)})
    return names[:_MOST_NAMES]


@lru_cache(maxsize=4096)
def _is_naming(key: object) -> bool:
    return bool(_NAMING_KEY.fullmatch(name_key(str(key))))


@lru_cache(maxsize=4096)
def _holds_settings(key: str) -> bool:
    """True of `run_config`, and false of `num_params`."""
    words = set(words_of(key)) - _OF_THE_RUN
    return bool(words) and all(map(_SETTINGS.fullmatch, words))
