"""The last stage: drops what proves to be no result, and makes a measurement of the rest, each with its own name."""

from collections import defaultdict
from collections.abc import Sequence
from typing import TypeAlias

from cortex_reports.model import units
from cortex_reports.model.decimals import stored_as
from cortex_reports.model.metric import metric_named
from cortex_reports.model.run import OVERALL, Measurement
from cortex_reports.model.text import name_key
from cortex_reports.results.known_benchmarks import locomo_labels
from cortex_reports.results.plain import vocabulary
from cortex_reports.results.plain.amounts import Amount
from cortex_reports.results.plain.counts import is_share
from cortex_reports.results.plain.keys import Keys
from cortex_reports.results.plain.naming import Named
from cortex_reports.results.plain.notes import Notes, Topic
from cortex_reports.results.plain.word_lists import KeyKind

Address: TypeAlias = tuple[str, str, str | None]
"""A metric, a slice and a system."""

_SHARES = ("accuracy", "recall", "hit rate", "top", "precision", "f1", "mrr", "ndcg", "map", "evidence recall", "auc")


def measurements_of(named: Sequence[Named], keys: Keys, notes: Notes) -> list[Measurement]:
    results = _without_sizes(named, keys, notes)
    results = _with_distinct_names(_joined_to_summaries(results))
    amounts: dict[str, list[Amount]] = defaultdict(list)
    for result in results:
        amounts[result.measured].append(result.candidate.amount)
    shared_units = {measured: _unit_of_shares(measured, own) for measured, own in amounts.items()}
    measurements = []
    for result in results:
        if caveat := result.candidate.amount.caveat:
            notes.add(caveat, result.metric)
        notes.add(Topic.METRICS, result.metric)
        if result.system:
            notes.add(Topic.SYSTEMS, result.system)
        if result.slice != OVERALL:
            notes.add(Topic.SLICES, result.slice)
        measurements.append(_measurement(result, shared_units[result.measured]))
    return _with_labels(measurements)


def _without_sizes(named: Sequence[Named], keys: Keys, notes: Notes) -> list[Named]:
    """A whole number under an unknown name is a result only if systems differ in it, or the file has no other."""
    doubtful = {result.metric for result in named if keys.kind_of(result.measured) is KeyKind.UNKNOWN}
    has_value = set()
    by_slice: dict[tuple[str, str], set[float | None]] = defaultdict(set)
    for result in named:
        amount = result.candidate.amount
        if amount.value is not None or amount.caveat:
            has_value.add(result.metric)
        if not amount.is_countlike or result.candidate.steps[-1].axis:
            doubtful.discard(result.metric)
        if result.system and not amount.is_mean:
            by_slice[result.metric, result.slice].add(amount.value)
    doubtful -= {metric for (metric, _), values in by_slice.items() if len(values) > 1}
    if has_value <= doubtful:
        doubtful = {result.metric for result in named if result.candidate.amount.n and result.candidate.amount.is_mean}
    kept = []
    for result in named:
        if result.metric in doubtful:
            notes.add(Topic.SIZES, result.metric)
        elif result.metric in has_value:
            kept.append(result)
    return kept


def _joined_to_summaries(results: Sequence[Named]) -> list[Named]:
    """A stored score that is the mean of the file's own records takes their items, and lends their means its name."""
    stored: dict[tuple[str, str | None], list[int]] = defaultdict(list)
    for index, result in enumerate(results):
        if not result.candidate.amount.is_mean:
            stored[result.slice, result.system].append(index)
    joined = dict(enumerate(results))
    stored_names: dict[str, str] = {}
    for index, result in enumerate(results):
        mean = result.candidate.amount
        if not mean.is_mean or mean.n is None:
            continue
        for other in stored[result.slice, result.system]:
            summary = joined[other]
            if not _summarises(summary, result):
                continue
            amount = mean._replace(value=summary.candidate.amount.value, is_mean=False)
            joined[other] = summary._replace(candidate=summary.candidate._replace(amount=amount))
            joined.pop(index, None)
            if not vocabulary.names_the_whole(summary.metric):
                stored_names.setdefault(result.metric, summary.metric)
    for index, result in joined.items():
        if result.candidate.amount.is_mean and result.metric in stored_names:
            joined[index] = result._replace(metric=stored_names[result.metric])
    return list(joined.values())


def _summarises(summary: Named, mean: Named) -> bool:
    stored, computed = summary.candidate.amount, mean.candidate.amount
    is_over_the_same = stored.n in (None, computed.n, len(computed.item_pointers))
    if stored.value is None or computed.value is None or stored.items or not is_over_the_same:
        return False
    is_its_accuracy = computed.is_verdict and "correct" in vocabulary.words_of(mean.metric)
    if is_its_accuracy and metric_named(summary.metric).family == "accuracy":
        return stored_as(stored.value, computed.value, least_places=2)
    is_same_statistic = metric_named(summary.metric).statistic in (None, "mean")
    has_its_name = name_key(mean.metric) in name_key(summary.metric)
    return has_its_name and is_same_statistic and stored_as(stored.value, computed.value, least_places=1)


def _with_distinct_names(results: Sequence[Named]) -> list[Named]:
    """Of several with one name, the stored one nearest the top keeps it. A mere copy is dropped."""

    def precedence(index: int) -> tuple[bool, int]:
        candidate = results[index].candidate
        return candidate.amount.is_mean, len(candidate.steps)

    taken: dict[Address, Amount] = {}
    kept: dict[int, Named] = {}
    for index in sorted(range(len(results)), key=precedence):
        result = results[index]
        amount = result.candidate.amount
        holder = taken.get((result.metric, result.slice, result.system))
        if holder is not None:
            if holder.value == amount.value and (holder.items or not amount.items):
                continue
            result = result._replace(slice=_free_slice(result, taken))
        taken[result.metric, result.slice, result.system] = amount
        kept[index] = result
    return [kept[index] for index in sorted(kept)]


def _free_slice(result: Named, taken: dict[Address, Amount]) -> str:
    name = result.full_slice
    number = 1
    while (result.metric, name, result.system) in taken:
        number += 1
        name = f"{result.full_slice}.{number}"
    return name


def _unit_of_shares(metric: str, amounts: Sequence[Amount]) -> str | None:
    """An accuracy is a fraction or a percentage, and all its values in the file together show which."""
    values = [amount.value for amount in amounts if amount.value is not None]
    if not values or min(values) < 0 or max(values) > 100:
        return None
    measures = metric_named(metric)
    # Some values of any metric fit the counts beside them by chance.
    are_all_counted = all(amount.correct is not None for amount in amounts if amount.value is not None)
    if not are_all_counted and not (measures.family in _SHARES and measures.is_level):
        return None
    return units.FRACTION if max(values) <= 1 else units.PERCENT


def _measurement(result: Named, unit_of_shares: str | None) -> Measurement:
    candidate = result.candidate
    amount = candidate.amount
    own = metric_named(result.metric, amount.unit, candidate.higher_is_better)
    owner = metric_named(result.measured, own.unit, own.higher_is_better)
    unit = owner.unit or unit_of_shares
    is_counted = _is_counted(amount, unit)
    higher_is_better = owner.higher_is_better
    if higher_is_better is None and amount.is_verdict:
        higher_is_better = True
    return Measurement(
        result.metric,
        result.slice,
        amount.value,
        unit,
        higher_is_better,
        n=amount.n,
        correct=amount.correct if is_counted else None,
        inferred=is_counted and amount.counts_are_inferred,
        items=amount.items,
        stderr=amount.stderr,
        pointer=candidate.pointer,
        system=result.system,
        is_guessed=True,
        item_pointers=amount.item_pointers,
        repeats=amount.repeats,
    )


def _is_counted(amount: Amount, unit: str | None) -> bool:
    if amount.value is None or amount.correct is None or not amount.n:
        return False
    return is_share(amount.value, unit, amount.correct, amount.n)


def _with_labels(measurements: list[Measurement]) -> list[Measurement]:
    sizes = {each.slice: each.n for each in measurements if each.n and each.slice.isdigit()}
    labels = locomo_labels(sizes)
    if not labels:
        return measurements
    return [each._replace(label=labels.get(each.slice)) for each in measurements]
