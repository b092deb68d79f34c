"""Gives a stored score the counts and the spread that stand beside it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

from cortex_reports.model import units
from cortex_reports.model.decimals import stored_as
from cortex_reports.model.metric import metric_named
from cortex_reports.results.plain.amounts import Amount, error_of_mean
from cortex_reports.results.plain.keys import Keys
from cortex_reports.results.plain.vocabulary import (
    is_statistic,
    is_value,
    sounds_like_slice,
    sounds_like_system,
    words_of,
)
from cortex_reports.results.plain.word_lists import KeyKind

_SPREAD_WORDS = frozenset(
    ("std", "stdev", "stddev", "dev", "sd", "standard", "deviation", "stderr", "err", "sem", "se")
)
_CENTRE_WORDS = frozenset(("mean", "avg", "average", "value", "point", "estimate"))
_SHARE_UNITS = (units.FRACTION, units.PERCENT)
_SHARE_WORDS = frozenset(("accuracy", "acc", "rate"))

# Above this many items, a score of three decimals fits some count by chance too often.
_MOST_ITEMS_TO_INFER = 200
# More than this many scores are those of items, not of runs; and items differ by at least this much of full marks.
_MOST_RUNS = 30
_LEAST_DEVIATION_OF_ITEMS = 0.05


@dataclass
class Counts:
    """The numbers of one object that qualify its scores, each by its key."""

    totals: dict[str, int] = field(default_factory=dict)
    successes: dict[str, int] = field(default_factory=dict)
    spreads: dict[str, float] = field(default_factory=dict)
    repeats: int | None = None
    arrays: list[tuple[float, int]] = field(default_factory=list)
    """The mean and the length of each array of numbers."""
    shares: list[str] = field(default_factory=list)
    """The keys of the scores that are shares of some items."""
    are_totals_own: bool = True
    """False if they come from the object above."""
    used: set[str] = field(default_factory=set)


def counts_among(amounts: Mapping[str, Amount], keys: Keys) -> Counts:
    counts = Counts()
    for key, amount in amounts.items():
        if amount.value is None or amount.value < 0 or amount.n is not None:
            continue
        kind = keys.kind_of(key)
        if kind is KeyKind.METRIC and _names_a_share(key):
            counts.shares.append(key)
        if kind in (KeyKind.DEVIATION, KeyKind.STANDARD_ERROR):
            counts.spreads[key] = amount.value
        elif not float(amount.value).is_integer():
            continue
        elif kind is KeyKind.TOTAL and amount.value and not keys.is_overruled_total(key):
            counts.totals[key] = int(amount.value)
        elif kind is KeyKind.SUCCESSES:
            counts.successes[key] = int(amount.value)
        elif kind is KeyKind.REPEATS:
            # Of `rounds` and `iterations`, the smaller gives the wider interval.
            counts.repeats = min(int(amount.value), counts.repeats or int(amount.value))
    return counts


def only_score_among(amounts: Mapping[str, Amount], keys: Keys) -> str | None:
    """The metric of an object's one score: `f1` for `overall_f1`."""
    measured = [key for key, amount in amounts.items() if amount.value is not None]
    scores = [key for key in measured if keys.names_a_metric(key) and metric_named(key).is_score]
    return scores[0].removeprefix("overall_") if len(scores) == 1 else None


def qualified(key: str, metric: str, amount: Amount, counts: Counts, keys: Keys) -> Amount:
    """`amount`, which stands under `key` and measures `metric`, with what `counts` say of it."""
    if amount.value is None:
        return amount
    if amount.is_mean:
        is_over_runs = amount.n is None and metric_named(metric).is_score
        return _widened_for_items(key, amount, counts) if is_over_runs else amount
    if _is_score(metric, amount):
        amount = _with_counts(key, metric, amount, amount.value, counts)
    return _with_spread(key, metric, amount, counts, keys)


def _full_marks(amount: Amount) -> int | None:
    """None if it can be no share."""
    if amount.value is None or not 0 <= amount.value <= 100 or amount.unit not in (None, *_SHARE_UNITS):
        return None
    return 100 if amount.unit == units.PERCENT or amount.value > 1 else 1


def _widened_for_items(key: str, amount: Amount, counts: Counts) -> Amount:
    """However well the runs agree, a score over 200 questions is no surer than 200 questions make it."""
    totals = _totals_for(key, counts)
    full_marks = _full_marks(amount)
    if not (amount.stderr and totals and full_marks):
        return amount
    share = (amount.value or 0) / full_marks
    error_of_items = full_marks * math.sqrt(share * (1 - share) / min(totals.values()))
    return amount._replace(stderr=max(amount.stderr, error_of_items))


def _is_score(metric: str, amount: Amount) -> bool:
    """A timing is the same measurement however many samples it took, so it gets no `n`."""
    measures = metric_named(metric, amount.unit)
    if measures.family:
        return measures.is_score
    return measures.unit in (None, units.FRACTION, units.PERCENT) and not amount.is_countlike


def _with_counts(key: str, metric: str, amount: Amount, value: float, counts: Counts) -> Amount:
    totals = _totals_for(key, counts)
    for total_key, total in totals.items():
        for success_key, correct in counts.successes.items():
            is_their_share = any(is_share(value, unit, correct, total) for unit in _SHARE_UNITS)
            if is_their_share and (0 < correct < total or _names_a_share(metric)):
                counts.used.update((total_key, success_key))
                return amount._replace(n=total, correct=correct)
    if len(set(totals.values())) != 1:
        return amount
    counts.used.update(totals)
    total = max(totals.values())
    amount = amount._replace(n=total)
    if _names_a_share(metric) and total <= _MOST_ITEMS_TO_INFER and not _may_be_of_a_slice(key, counts):
        unit = amount.unit or (units.PERCENT if value > 1 else units.FRACTION)
        correct = round(value * total / (100 if unit == units.PERCENT else 1))
        if is_share(value, unit, correct, total, least_places=3):
            return amount._replace(correct=correct, counts_are_inferred=True)
    return amount


def _may_be_of_a_slice(key: str, counts: Counts) -> bool:
    """`temporal_accuracy` is over fewer items than the `total` beside it."""
    if any(name.startswith(f"{key}_") for name in counts.totals) or "overall" in words_of(key):
        return False
    is_one_of_several = len(counts.shares) > 1 and key in counts.shares and bool(metric_named(key).qualifiers)
    return (is_one_of_several or sounds_like_slice(key)) and not sounds_like_system(key)


def _totals_for(key: str, counts: Counts) -> dict[str, int]:
    """`recall_n` counts the items of `recall` alone."""
    own = {name: total for name, total in counts.totals.items() if name.startswith(f"{key}_")}
    return own or {name: total for name, total in counts.totals.items() if not name.endswith("_n")}


def _names_a_share(metric: str) -> bool:
    return not _SHARE_WORDS.isdisjoint(words_of(metric))


def is_share(value: float, unit: str | None, correct: int, total: int, least_places: int = 2) -> bool:
    """Whether `value` is `correct` of `total`."""
    if unit not in _SHARE_UNITS or not 0 <= correct <= total:
        return False
    if unit == units.PERCENT:
        return stored_as(value, 100 * correct / total, least_places - 2)
    return stored_as(value, correct / total, least_places)


def _subject(key: str) -> list[str]:
    """What a mean or a spread is of: `score` for `score_mean` and `std_score`."""
    words = words_of(key)
    if words[-2:] in (("standard", "error"), ("std", "error")):
        words = words[:-1]
    return [word for word in words if word not in _SPREAD_WORDS and word not in _CENTRE_WORDS]


def _with_spread(key: str, metric: str, amount: Amount, counts: Counts, keys: Keys) -> Amount:
    for spread_key, spread in counts.spreads.items():
        subject = _subject(spread_key)
        is_bare_spread_of_value = not subject and is_value(key)
        if subject != _subject(key) and not is_bare_spread_of_value:
            continue
        if keys.kind_of(spread_key) is KeyKind.STANDARD_ERROR:
            counts.used.add(spread_key)
            repeats = _repeats_behind(amount, counts)
            for_few_repeats = error_of_mean(spread * math.sqrt(repeats), repeats) if repeats else None
            amount = amount._replace(stderr=for_few_repeats or spread or None)
            return _widened_for_items(key, amount, counts) if _names_a_share(metric) else amount
        if size := _size_of_sample(key, metric, amount, spread, counts):
            counts.used.add(spread_key)
            return amount._replace(stderr=error_of_mean(spread, size))
    return amount


def _repeats_behind(amount: Amount, counts: Counts) -> int | None:
    """The length of the array that it is the mean of; else the number of runs that is stated."""
    for centre, length in counts.arrays:
        if stored_as(amount.value or 0, centre, least_places=1):
            return length
    return counts.repeats


def _size_of_sample(key: str, metric: str, amount: Amount, deviation: float, counts: Counts) -> int | None:
    """How many values a deviation is of. None where that is not known: it may be of items, runs or judges."""
    is_score = _is_score(metric, amount)
    if repeats := _repeats_behind(amount, counts):
        may_be_of_items = is_score and any(total != repeats for total in counts.totals.values())
        return None if may_be_of_items else repeats
    is_bare_summary = is_statistic(key) and counts.are_totals_own and set(counts.totals) in ({"count"}, {"n"})
    if not is_bare_summary:
        return None
    (size,) = counts.totals.values()
    full_marks = _full_marks(amount)
    if is_score and full_marks and size > _MOST_RUNS and deviation < _LEAST_DEVIATION_OF_ITEMS * full_marks:
        return None
    return size


def share_without_score(amounts: Mapping[str, Amount], counts: Counts) -> tuple[str, Amount] | None:
    """The name and value of the score that `{"hits": 41, "total": 47}` leaves to its reader."""
    parts = counts.successes
    others = {key: amount for key, amount in amounts.items() if key not in counts.totals}
    if not parts and len(others) == 1 and "total" in counts.totals:
        parts = {key: int(amount.value or 0) for key, amount in others.items() if amount.is_countlike}
    if len(parts) != 1 or len(counts.totals) != 1:
        return None
    ((key, correct),) = parts.items()
    ((total_key, total),) = counts.totals.items()
    if key in counts.used or not 0 <= correct <= total:
        return None
    name = "accuracy" if "correct" in words_of(key) else f"{key}_rate"
    families = {metric_named(other).family for other in amounts if other != key}
    if "accuracy" in families or name in amounts:
        return None
    counts.used.update((key, total_key))
    is_verdict = key in counts.successes
    return name, Amount(correct / total, units.FRACTION, total, correct, is_verdict=is_verdict)
