"""Gives a stored score the counts and the spread that stand beside it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from cortex_reports.model import units
from cortex_reports.model.decimals import stored_as
from cortex_reports.model.metric import metric_named
from cortex_reports.results.plain.amounts import Amount, error_of_mean
from cortex_reports.results.plain.keys import Keys
from cortex_reports.results.plain.vocabulary import is_statistic, is_value, words_of
from cortex_reports.results.plain.word_lists import KeyKind

_SPREAD_WORDS = frozenset(
    ("std", "stdev", "stddev", "dev", "sd", "standard", "deviation", "stderr", "err", "sem", "se")
)
_CENTRE_WORDS = frozenset(("mean", "avg", "average", "value", "point", "estimate"))
_SHARE_UNITS = (units.FRACTION, units.PERCENT)
_SHARE_WORDS = frozenset(("accuracy", "acc", "rate"))

# Above this many items, a score of three decimals fits some count by chance too often.
_MOST_ITEMS_TO_INFER = 200


@dataclass
class Counts:
    """The numbers of one object that qualify its scores, each by its key."""

    totals: dict[str, int] = field(default_factory=dict)
    successes: dict[str, int] = field(default_factory=dict)
    spreads: dict[str, float] = field(default_factory=dict)
    repeats: int | None = None
    used: set[str] = field(default_factory=set)


def counts_among(amounts: Mapping[str, Amount], keys: Keys) -> Counts:
    counts = Counts()
    for key, amount in amounts.items():
        if amount.value is None or amount.value < 0 or amount.n is not None:
            continue
        kind = keys.kind_of(key)
        if kind in (KeyKind.DEVIATION, KeyKind.STANDARD_ERROR):
            counts.spreads[key] = amount.value
        elif not float(amount.value).is_integer():
            continue
        elif kind is KeyKind.TOTAL and amount.value and not keys.is_overruled_total(key):
            counts.totals[key] = int(amount.value)
        elif kind is KeyKind.SUCCESSES:
            counts.successes[key] = int(amount.value)
        elif kind is KeyKind.REPEATS:
            counts.repeats = int(amount.value)
    return counts


def only_score_among(amounts: Mapping[str, Amount], keys: Keys) -> str | None:
    """The metric of an object's one score: `f1` for `overall_f1`."""
    measured = [key for key, amount in amounts.items() if amount.value is not None]
    scores = [key for key in measured if keys.names_a_metric(key) and metric_named(key).is_score]
    return scores[0].removeprefix("overall_") if len(scores) == 1 else None


def qualified(key: str, metric: str, amount: Amount, counts: Counts, keys: Keys) -> Amount:
    """`amount`, which stands under `key` and measures `metric`, with what `counts` say of it."""
    if amount.value is None or amount.is_mean:
        return amount
    if _is_score(metric, amount):
        amount = _with_counts(key, metric, amount, amount.value, counts)
    return _with_spread(key, amount, counts, keys)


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
    if _names_a_share(metric) and total <= _MOST_ITEMS_TO_INFER:
        unit = amount.unit or (units.PERCENT if value > 1 else units.FRACTION)
        correct = round(value * total / (100 if unit == units.PERCENT else 1))
        if is_share(value, unit, correct, total, least_places=3):
            return amount._replace(correct=correct, counts_are_inferred=True)
    return amount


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


def _with_spread(key: str, amount: Amount, counts: Counts, keys: Keys) -> Amount:
    for spread_key, spread in counts.spreads.items():
        subject = _subject(spread_key)
        is_bare_spread_of_value = not subject and is_value(key)
        if subject != _subject(key) and not is_bare_spread_of_value:
            continue
        counts.used.add(spread_key)
        if keys.kind_of(spread_key) is KeyKind.STANDARD_ERROR:
            return amount._replace(stderr=spread or None)
        repeats = counts.repeats or _size_of_sample(key, counts)
        # The error of a mean is never above the deviation, which stands in where the repeats are not counted.
        return amount._replace(stderr=error_of_mean(spread, repeats) if repeats else spread or None)
    return amount


def _size_of_sample(key: str, counts: Counts) -> int | None:
    """Only in `{mean, std, count}` is it plain that the deviation is over what was counted."""
    if not is_statistic(key):
        return None
    return counts.totals.get("count") or counts.totals.get("n")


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
