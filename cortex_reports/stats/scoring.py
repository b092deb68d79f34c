"""Per-query metrics. In a ranking, a repeated ID holds its rank but scores once."""

import math
import re
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import lru_cache

from cortex_reports.model.corpus import Labels

Scorer = Callable[[Sequence[str], Labels], float | None]


def recall(ranked: Sequence[str], relevant: Collection[str], k: int) -> float:
    """Distinct relevant IDs in the top k, over distinct relevant IDs."""
    return sum(found in relevant for found in set(ranked[:k])) / len(relevant) if relevant and k > 0 else 0.0


def precision(ranked: Sequence[str], relevant: Collection[str], k: int) -> float:
    return sum(found in relevant for found in set(ranked[:k])) / k if k > 0 else 0.0


def reciprocal_rank(ranked: Sequence[str], relevant: Collection[str]) -> float:
    """One over the rank of the first relevant ID, with no cutoff."""
    return next((1 / rank for rank, found in enumerate(ranked, 1) if found in relevant), 0.0)


def ndcg(ranked: Sequence[str], gains: Mapping[str, float], k: int) -> float:
    """Discounted cumulative gain over that of the best order (Järvelin and Kekäläinen, 2002)."""
    unseen = dict(gains)
    found = sum(unseen.pop(item, 0) / math.log2(rank + 1) for rank, item in enumerate(ranked[: max(k, 0)], 1))
    best = sorted(gains.values(), reverse=True)[: max(k, 0)]
    ideal = sum(gain / math.log2(rank + 1) for rank, gain in enumerate(best, 1))
    return found / ideal if ideal else 0.0


def abstention(ranked: Sequence[str], labels: Labels) -> float:
    """1 if the system returned nothing exactly when there was no answer."""
    return float(bool(ranked) != labels.no_answer)


def evidence_recall(ranked: Sequence[str], labels: Labels) -> float:
    """Matched references over labelled ones. A whole episode does not match a span of it."""
    return recall(ranked, labels.references, len(ranked))


def isolation_violations(ranked: Sequence[str], labels: Labels) -> float | None:
    """Returned occurrences of excluded IDs. An ID that is merely not eligible is no violation."""
    return None if labels.eligible is None else float(sum(found in labels.excluded for found in ranked))


def exact_filter_match(ranked: Sequence[str], labels: Labels) -> float | None:
    return None if labels.eligible is None else float(set(ranked) == labels.eligible)


_BY_NAME: tuple[tuple[str, Scorer], ...] = (
    ("evidence_recall", evidence_recall),
    ("abstention(_correct(ness)?|_accuracy)?|no_answer_(behaviou?r|correct)", abstention),
    ("isolation_violations?(_count)?", isolation_violations),
    ("exact_filter_match|filter_eligibility_exact|exact_filter_correctness", exact_filter_match),
    ("mrr|(mean_)?reciprocal_rank", lambda ranked, labels: reciprocal_rank(ranked, labels.relevant)),
)
_WITH_CUTOFF: dict[str, Callable[[Sequence[str], frozenset[str], int], float]] = {
    "recall": recall,
    "precision": precision,
    "ndcg": lambda ranked, relevant, k: ndcg(ranked, dict.fromkeys(relevant, 1.0), k),
    "mrr": lambda ranked, relevant, k: reciprocal_rank(ranked[:k], relevant),
}


@lru_cache(maxsize=256)
def scorer_named(metric: str, default_k: int = 10) -> Scorer | None:
    """How to compute a metric from ranked IDs, if its name is one that is defined here."""
    name = re.sub(r"[\s-]+", "_", metric.lower())
    if match := re.fullmatch(r"(recall|precision|ndcg|mrr)(?:@|_at_|_cut_|_)(\d{1,6}|k)", name):
        function, k = _WITH_CUTOFF[match[1]], default_k if match[2] == "k" else int(match[2])
        return lambda ranked, labels: function(ranked, labels.relevant, k)
    return next((scorer for pattern, scorer in _BY_NAME if re.fullmatch(pattern, name)), None)


def _overlap_f1(prediction: str, reference: str, overlap: Callable[[list[str], list[str]], int]) -> float:
    predicted, expected = prediction.lower().split(), reference.lower().split()
    if not predicted or not expected:
        return float(predicted == expected)
    return 2 * overlap(predicted, expected) / (len(predicted) + len(expected))


def token_f1(prediction: str, reference: str) -> float:
    """F1 of the multiset overlap of lower-cased, whitespace-separated tokens, punctuation kept."""
    return _overlap_f1(prediction, reference, lambda one, other: (Counter(one) & Counter(other)).total())


def rouge_l(prediction: str, reference: str) -> float:
    """F1 of the longest common subsequence of the same tokens (Lin, 2004)."""
    return _overlap_f1(prediction, reference, _longest_common_subsequence)


def _longest_common_subsequence(one: list[str], other: list[str]) -> int:
    lengths = [0] * (len(other) + 1)
    for token in one:
        previous = lengths.copy()
        for index, candidate in enumerate(other, 1):
            lengths[index] = previous[index - 1] + 1 if token == candidate else max(previous[index], lengths[index - 1])
    return lengths[-1]
