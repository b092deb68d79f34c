"""The unit that a file states for a number: in a field beside it, in one further out, or in a key above it."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from cortex_reports.model import units
from cortex_reports.model.metric import metric_named
from cortex_reports.model.run import Pointer
from cortex_reports.results.data_index import value_at
from cortex_reports.results.plain import vocabulary
from cortex_reports.results.plain.word_lists import KeyKind
from cortex_reports.results.reading import finite

Holder = tuple[Mapping[str, Any], str]
"""An object, and its key under which the number stands."""

_UNIT_KEYS = ("unit", "units", "time_unit", "timeUnit", "scoreUnit")
_QUANTITIES = {"time": "time", "size": "bytes", "rate": "throughput"}
_IN_THE_VALUES_UNIT = re.compile(
    r"""
    (?:lower|upper)(?:_bound)?
    | score_(?:error|confidence|percentiles) | raw_data  # JMH
    | \d+(?:_\d+)? (?:_?%|_th)?                          # a percentile: 99.9, 95th
    """,
    re.VERBOSE,
)
_ENDS_IN_AN_AMOUNT = re.compile(r"(?<![p\d.])[\d.]+[\W_]*[a-z%]+\W*$", re.IGNORECASE)  # file_10mb, and not p95_ms
_MOST_MEMBERS = 500


def holders_of(data: Any, pointer: Pointer) -> list[Holder]:
    """Nearest first."""
    holders: list[Holder] = []
    for step in pointer:
        if isinstance(step, str) and isinstance(data, dict):
            holders.append((data, step))
        data = value_at(data, (step,))
    return holders[::-1]


def stated_unit(holders: Sequence[Holder]) -> str | None:
    """None also where the number's own key has a unit, which is for `metric_named` to read."""
    quantity = None
    for depth, (node, key) in enumerate(holders):
        if own := _unit_under(node, f"{key}_unit") or _unit_under(node, f"{key}Unit"):
            return own if _fits(own, quantity) else None
        if metric_named(key).unit:
            above = _unit_of_heading(key) if depth and holders[0][1] != "score" else None
            return above if above and _fits(above, quantity) else None

        is_generic = _is_generic(node, key) or (depth > 0 and vocabulary.is_wrapper(key))
        named = None if is_generic else _quantity_named(key)
        quantity = quantity or named
        if is_generic or named:
            if unit := _unit_beside(node, key):
                return unit if _fits(unit, quantity) else None
        elif depth or not _is_one_of_several(node, key):
            return None
    return None


def in_one_unit(records: Sequence[Mapping[str, Any]], key: str) -> tuple[list[float | None], str] | None:
    """Where records state unlike units for a field: its numbers in the first. None stands for one of another kind."""
    fields = [field for field in (f"{key}_unit", f"{key}Unit", *_UNIT_KEYS) if field in records[0]]
    if all(record.get(field) == records[0][field] for field in fields for record in records):
        return None
    stated = [stated_unit([(record, key)]) for record in records]
    first = stated[0]
    if first is None:
        return None
    numbers = []
    for record, unit in zip(records, stated, strict=True):
        number = finite(record.get(key))
        scale = units.factor(unit or "", first)
        numbers.append(None if number is None or scale is None else float(number * scale))
    return numbers, first


def _unit_under(node: Mapping[str, Any], field: str) -> str | None:
    written = node.get(field)
    if not isinstance(written, str) or not written.strip():
        return None
    amount, _, divisor = (units.canonical(part.strip()) for part in written.partition("/"))
    if units.dimension(divisor) == "time":
        return f"{amount}/{divisor}"
    # `us/op` is a time like any other.
    return amount if units.dimension(amount) else written.strip()


def _unit_beside(node: Mapping[str, Any], key: str) -> str | None:
    if node.get("aggregate_unit") == "percentage":
        # Google Benchmark's row for the coefficient of variation keeps its `time_unit`.
        return None
    for field in _UNIT_KEYS:
        unit = _unit_under(node, field)
        if unit and not (key == "score" and _is_about_another(node, field, unit)):
            return unit
    return None


def _is_about_another(node: Mapping[str, Any], field: str, unit: str) -> bool:
    """In `{"score": 0.9, "latency": 12, "unit": "ms"}` the score is no time."""
    if field.startswith("time"):
        return True
    quantity = _quantity_of(unit)
    return quantity is not None and quantity in map(_quantity_named, node)


def _quantity_of(unit: str) -> str | None:
    return _QUANTITIES.get(units.measured_by(unit) or "")


def _fits(unit: str, quantity: str | None) -> bool:
    return quantity is None or quantity == _quantity_of(unit)


@lru_cache(maxsize=8192)
def _quantity_named(key: str) -> str | None:
    """That of `real_time` or `memory`, and not of `start_time`, `time_limit` or `n_times`."""
    if vocabulary.kind_of(key) not in (KeyKind.METRIC, KeyKind.DEVIATION, KeyKind.STANDARD_ERROR):
        return None
    metric = metric_named(vocabulary.metric_spelling(key))
    is_in_another_unit = metric.statistic in ("count", "variance", "change") or metric.change
    if is_in_another_unit or not {"ratio", "share", "score"}.isdisjoint(vocabulary.words_of(key)):
        return None
    return metric.quantity if metric.quantity in _QUANTITIES.values() else None


def _is_generic(node: Mapping[str, Any], key: str) -> bool:
    """Whether the key leaves what was measured to its surroundings, as `value`, `p95` and `stddev` do."""
    words = vocabulary.words_of(key)
    if words in (("samples",), ("times",)):
        # As one number, it says how many.
        return finite(node.get(key)) is None
    if words in (("rate",), ("p",), ("q",)):
        return False
    metric = metric_named(key)
    is_spread = metric.statistic in ("stddev", "stderr", "iqr") and not metric.qualifiers and not metric.family
    is_alike = _IN_THE_VALUES_UNIT.fullmatch("_".join(words)) is not None
    return vocabulary.is_value(key) or vocabulary.is_statistic(key) or is_spread or is_alike


def _is_one_of_several(node: Mapping[str, Any], key: str) -> bool:
    """As each system is in `{"elm": 12, "fir": 13}`. Beside a `mean` or a name, an unknown key may be anything."""
    if vocabulary.kind_of(key) is not KeyKind.UNKNOWN or vocabulary.is_change(key) or len(node) > _MOST_MEMBERS:
        return False
    has_text = any(isinstance(value, str) for value in node.values())
    return not has_text and KeyKind.METRIC not in map(vocabulary.kind_of, node)


@lru_cache(maxsize=8192)
def _unit_of_heading(key: str) -> str | None:
    """That of `latency_ms`. But `file_10mb`, `by_size_kb`, `timeout_s`, `vit_s` and `en_us` name cases."""
    words = vocabulary.words_of(key)
    if _ENDS_IN_AN_AMOUNT.search(key) or "by" in words or vocabulary.kind_of(key) is not KeyKind.METRIC:
        return None
    metric = metric_named(key)
    is_rate = units.measured_by(metric.unit) == "rate"
    if words[-1:] in (("s",), ("us",)) and not is_rate:
        return metric.unit if _quantity_named("_".join(words[:-1])) == "time" else None
    return metric.unit
