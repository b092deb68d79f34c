"""An array of objects as columns: which fields tell its records apart, and which put them in groups."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import combinations
from typing import Any

from cortex_reports.results.citable.places import Keys, is_writable, number_in
from cortex_reports.results.plain.vocabulary import words_of

_DEEPEST_FIELD = 4
_MOST_FIELDS = 80
_RECORDS_SAMPLED = 30
_MOST_SELECTING_FIELDS = 4
_MOST_FIELDS_TRIED = 8
_LARGEST_ODD_SETTING = 100
_MOST_GROUPS = 40
_MOST_GROUPING_FIELDS = 5
_MOST_FIELDS_PAIRED = 3
_SWEPT_SETTING = re.compile(
    r"""(?ix) (?: ^ | [_ ] )    # top_k, batch size
    (?: k | n | size | step | epoch | seed | dim\w* | alpha | threads | category | id | idx | index | version | bits?
      | width | agents | workers | concurrency | level | tier | run | trial | budget | threshold | round | iteration
    ) $"""
)
_CHANGES_WITH_EACH_RUN = re.compile(r"(?i)date|time|host|hash|commit|uuid|sha\b|_at$")
_IDENTIFIERS = frozenset(
    {"id", "idx", "index", "category", "seed", "timestamp", "version", "port", "pid", "year", "rank"}
)


@lru_cache(maxsize=4096)
def is_identifier(key: str) -> bool:
    """Whether its numbers name things, so that their mean says nothing."""
    words = words_of(key)
    return bool(words) and words[-1] in _IDENTIFIERS


class RecordColumns:
    def __init__(self, records: Sequence[dict[str, Any]]) -> None:
        self.size = len(records)
        self.columns: dict[Keys, list[Any]] = {}
        """The values of each field that is no object or array. None where a record lacks it."""
        self._add_columns(records, ())

    def _add_columns(self, objects: Sequence[Any], above: Keys) -> None:
        stride = max(1, len(objects) // _RECORDS_SAMPLED)
        samples = {}
        for sampled in objects[::stride]:
            samples.update({key: value for key, value in sampled.items() if value is not None})
        nested = []
        for key, sample in samples.items():
            if len(self.columns) >= _MOST_FIELDS or not isinstance(key, str) or not is_writable(key):
                continue
            if isinstance(sample, dict):
                nested.append(key)
            elif not isinstance(sample, list):
                self.columns[*above, key] = [each.get(key) for each in objects]
        for key in nested:
            if len(above) + 1 < _DEEPEST_FIELD and len(self.columns) < _MOST_FIELDS:
                members = [each.get(key) for each in objects]
                self._add_columns([each if isinstance(each, dict) else {} for each in members], (*above, key))

    @cached_property
    def numbers(self) -> dict[Keys, list[float | None]]:
        """The fields that are a number or a verdict in most records, and nothing else in any."""
        found = {}
        for keys, values in self.columns.items():
            if is_identifier(keys[-1]) or not _is_number_or_verdict(next(filter(None, values), 0)):
                continue
            numbers = [float(value) if isinstance(value, bool) else number_in(value) for value in values]
            missing = numbers.count(None)
            if missing == values.count(None) and 2 * missing <= self.size:
                found[keys] = numbers
        return found

    @cached_property
    def _labels(self) -> list[Keys]:
        """The fields that may name a record: names, then settings, then what changes with each run."""
        ranked = []
        for position, (keys, values) in enumerate(self.columns.items()):
            if not all(isinstance(value, str | int | float | None) for value in values):
                continue
            distinct = set(values) - {None}
            if len(distinct) < 2 or 2 * values.count(None) > self.size:
                continue
            if all(isinstance(value, str) and is_writable(value) for value in distinct):
                is_name = any(number_in(value) is None for value in distinct)
            elif all(isinstance(value, bool) or number_in(value) is not None for value in distinct):
                is_name = False
            else:
                continue
            is_first = position == 0 and all(map(_looks_chosen, distinct))
            if is_name or is_first or _SWEPT_SETTING.search(keys[-1]):
                is_passing = bool(_CHANGES_WITH_EACH_RUN.search(keys[-1]))
                ranked.append((is_passing, not is_name, position, keys))
        return [keys for *_, keys in sorted(ranked)]

    def selecting_fields(self) -> tuple[Keys, ...]:
        """The fewest that tell all records apart; else those that single out the most."""
        lasting = [keys for keys in self._labels if not _CHANGES_WITH_EACH_RUN.search(keys[-1])]
        best: tuple[Keys, ...] = ()
        most_singled_out = 0
        for usable in (lasting[:_MOST_FIELDS_TRIED], self._labels[:_MOST_FIELDS_TRIED]):
            for size in range(1, _MOST_SELECTING_FIELDS + 1):
                for fields in combinations(usable, size):
                    singled_out = sum(count == 1 for count in Counter(self.labels_by(fields)).values())
                    if singled_out == self.size:
                        return fields
                    if singled_out > most_singled_out:
                        best, most_singled_out = fields, singled_out
        return best

    def labels_by(self, fields: Sequence[Keys]) -> list[tuple[Any, ...]]:
        return list(zip(*(self.columns[keys] for keys in fields), strict=True))

    def groupings(self) -> list[tuple[Keys, ...]]:
        """Single fields, then pairs, whose values recur."""
        usable: list[Keys] = []
        for keys in self._labels:
            groups = len(set(self.columns[keys]))
            is_new = not any(self._are_one_grouping(keys, other) for other in usable)
            if groups <= _MOST_GROUPS and groups < self.size and is_new and len(usable) < _MOST_GROUPING_FIELDS:
                usable.append(keys)
        groupings: list[tuple[Keys, ...]] = [(keys,) for keys in usable]
        for pair in combinations(usable[:_MOST_FIELDS_PAIRED], 2):
            groups = len(set(self.labels_by(pair)))
            is_finer = all(groups > len(set(self.columns[keys])) for keys in pair)
            if is_finer and groups <= min(2 * _MOST_GROUPS, self.size / 2):
                groupings.append(pair)
        return groupings

    def _are_one_grouping(self, one: Keys, other: Keys) -> bool:
        together = len(set(self.labels_by((one, other))))
        return together == len(set(self.columns[one])) == len(set(self.columns[other]))

    def groups_by(self, fields: Sequence[Keys]) -> dict[tuple[Any, ...], list[int]]:
        """The positions of each group's records."""
        groups = defaultdict(list)
        for position, label in enumerate(self.labels_by(fields)):
            if None not in label:
                groups[label].append(position)
        return groups


def _looks_chosen(value: object) -> bool:
    """As the sizes of a sweep do, and timings do not."""
    if not isinstance(value, int):
        return False
    return value <= _LARGEST_ODD_SETTING or value % 10 == 0 or value.bit_count() == 1


def _is_number_or_verdict(value: object) -> bool:
    return isinstance(value, bool) or number_in(value) is not None
