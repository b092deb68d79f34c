"""Per-query metrics. In a ranking, a repeated ID holds its rank but scores once."""

import math
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import lru_cache

from cortex_reports.model.corpus import Labels
from cortex_reports.model.metric import metric_named

Scorer = Callable[[Sequence[str], Labels], float | None]
DEFAULT_CUTOFF = 10


def _found_in_top(ranked: Sequence[str], relevant: Collection[str], k: int) -> int:
    top = set(ranked[:k])
    return len(top.intersection(relevant))


def recall(ranked: Sequence[str], relevant: Collection[str], k: int) -> float:
    """Distinct relevant IDs in the top k, over distinct relevant IDs."""
    if not relevant or k <= 0:
        return 0.0
    return _found_in_top(ranked, relevant, k) / len(relevant)


def precision(ranked: Sequence[str], relevant: Collection[str], k: int) -> float:
    if k <= 0:
        return 0.0
    return _found_in_top(ranked, relevant, k) / k


def reciprocal_rank(ranked: Sequence[str], relevant: Collection[str]) -> float:
    """One over the rank of the first relevant ID, with no cutoff."""
    for rank, found in enumerate(ranked, 1):
        if found in relevant:
            return 1 / rank
    return 0.0


def ndcg(ranked: Sequence[str], gains: Mapping[str, float], k: int) -> float:
    """Discounted cumulative gain over that of the best order (Järvelin and Kekäläinen, 2002)."""
    if k <= 0:
        return 0.0
    ideal = _discounted(sorted(gains.values(), reverse=True)[:k])
    if not ideal:
        return 0.0
    unseen = dict(gains)
    return _discounted(unseen.pop(found, 0) for found in ranked[:k]) / ideal


def _discounted(gains: Iterable[float]) -> float:
    return sum(gain / math.log2(rank + 1) for rank, gain in enumerate(gains, 1))


def abstention(ranked: Sequence[str], labels: Labels) -> float:
    """1 if the system returned nothing exactly when there was no answer."""
    return float(bool(ranked) != labels.no_answer)


def evidence_recall(ranked: Sequence[str], labels: Labels) -> float:
    """Matched references over labelled ones. A whole episode does not match a span of it."""
    return recall(ranked, labels.references, len(ranked))


def isolation_violations(ranked: Sequence[str], labels: Labels) -> float | None:
    """Returned occurrences of excluded IDs. An ID that is merely not eligible is no violation."""
    if labels.eligible is None:
        return None
    return float(sum(found in labels.excluded for found in ranked))


def exact_filter_match(ranked: Sequence[str], labels: Labels) -> float | None:
    if labels.eligible is None:
        return None
    return float(set(ranked) == labels.eligible)


def _reciprocal_rank_of_all(ranked: Sequence[str], labels: Labels) -> float:
    return reciprocal_rank(ranked, labels.relevant)


def _reciprocal_rank_at(ranked: Sequence[str], relevant: Collection[str], k: int) -> float:
    return reciprocal_rank(ranked[:k], relevant)


def _binary_ndcg(ranked: Sequence[str], relevant: Collection[str], k: int) -> float:
    return ndcg(ranked, dict.fromkeys(relevant, 1.0), k)


_WITHOUT_CUTOFF: dict[str, Scorer] = {
    "evidence recall": evidence_recall,
    "abstention": abstention,
    "isolation violations": isolation_violations,
    "exact filter match": exact_filter_match,
    "mrr": _reciprocal_rank_of_all,
}
_WITH_CUTOFF: dict[str, Callable[[Sequence[str], Collection[str], int], float]] = {
    "recall": recall,
    "precision": precision,
    "ndcg": _binary_ndcg,
    "mrr": _reciprocal_rank_at,
}


@lru_cache(maxsize=256)
def scorer_named(name: str, default_k: int = DEFAULT_CUTOFF) -> Scorer | None:
    """How to compute a metric from ranked IDs, if it is one that is defined here, and no variant of it."""
    metric = metric_named(name)
    if metric.family is None or metric.is_variant:
        return None
    k = default_k if metric.has_open_cutoff else metric.cutoff
    if k is None:
        return _WITHOUT_CUTOFF.get(metric.family)
    score = _WITH_CUTOFF.get(metric.family)
    if score is None:
        return None
    return lambda ranked, labels: score(ranked, labels.relevant, k)


def _overlap_f1(prediction: str, reference: str, overlap: Callable[[list[str], list[str]], int]) -> float:
    predicted = prediction.lower().split()
    expected = reference.lower().split()
    if not predicted or not expected:
        return float(predicted == expected)
    shared = overlap(predicted, expected)
    return 2 * shared / (len(predicted) + len(expected))


def _tokens_in_common(one: list[str], other: list[str]) -> int:
    common = Counter(one) & Counter(other)
    return common.total()


def token_f1(prediction: str, reference: str) -> float:
    """F1 of the multiset overlap of lower-cased, whitespace-separated tokens, punctuation kept."""
    return _overlap_f1(prediction, reference, _tokens_in_common)


def rouge_l(prediction: str, reference: str) -> float:
    """F1 of the longest common subsequence of the same tokens (Lin, 2004)."""
    return _overlap_f1(prediction, reference, _longest_common_subsequence)


def _longest_common_subsequence(one: list[str], other: list[str]) -> int:
    lengths = [0] * (len(other) + 1)
    for token in one:
        previous = lengths.copy()
        for index, candidate in enumerate(other, 1):
            if token == candidate:
                lengths[index] = previous[index - 1] + 1
            else:
                lengths[index] = max(previous[index], lengths[index - 1])
    return lengths[-1]
