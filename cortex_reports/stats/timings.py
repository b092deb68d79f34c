"""Statistics of repeated timings, which assume no distribution. They follow Go's benchstat."""

import math
from collections import Counter
from collections.abc import Sequence

from cortex_reports.stats.intervals import ALPHA, Interval, Z

# Up to these sample sizes, the distribution of U is computed exactly.
_EXACT, _EXACT_WITH_TIES = 50, 25


def median_interval(samples: Sequence[float]) -> Interval | None:
    """Between two order statistics. Five samples or fewer cannot reach 95%."""
    ordered, n = sorted(samples), len(samples)
    log_total, tail, outside = math.lgamma(n + 1) - n * math.log(2), 0.0, -1
    for below in range(n // 2):
        tail += math.exp(log_total - math.lgamma(below + 1) - math.lgamma(n - below + 1))
        if tail > ALPHA / 2:
            break
        outside = below
    return None if outside < 0 else (ordered[outside], ordered[-1 - outside])


def mann_whitney(before: Sequence[float], after: Sequence[float]) -> float:
    """The two-sided p-value of the U test (Mann and Whitney, 1947)."""
    ties = Counter((*before, *after))
    doubled_rank, seen = {}, 0
    for value, count in sorted(ties.items()):
        doubled_rank[value] = 2 * seen + count + 1
        seen += count
    observed, m, n = sum(doubled_rank[value] for value in before), len(before), len(after)
    if max(m, n) <= (_EXACT if len(ties) == m + n else _EXACT_WITH_TIES):
        ways = _sums_of(m, [doubled_rank[value] for value in ties.elements()])
        return min(1.0, 2 * min(sum(ways[: observed + 1]), sum(ways[observed:])) / sum(ways))
    spread = m * n / 12 * (m + n + 1 - sum(t**3 - t for t in ties.values()) / ((m + n) * (m + n - 1)))
    distance = max(0.0, abs(observed - m * (m + n + 1)) / 2 - 0.5)
    return math.erfc(distance / math.sqrt(2 * spread)) if spread > 0 else 1.0


def _sums_of(size: int, ranks: Sequence[int]) -> list[int]:
    """How many subsets of that size have each sum. A big integer holds each row of counts, 128 bits to a count."""
    rows = [1] + [0] * size
    for rank in ranks:
        for taken in range(size, 0, -1):
            rows[taken] += rows[taken - 1] << (128 * rank)
    packed = rows[size].to_bytes(16 * (sum(ranks) + 1), "little")
    return [int.from_bytes(packed[start : start + 16], "little") for start in range(0, len(packed), 16)]


def shift_interval(before: Sequence[float], after: Sequence[float]) -> Interval | None:
    """The shifts of `after` that the U test would not reject (Hodges and Lehmann, 1963)."""
    m, n = len(before), len(after)
    if max(m, n) > _EXACT:
        outside = int(m * n / 2 - 0.5 - Z * math.sqrt(m * n * (m + n + 1) / 12))
    else:
        allowed, outside = math.comb(m + n, m) * ALPHA / 2, -1
        for ways in _sums_of(m, range(m + n))[m * (m - 1) // 2 :]:
            if (allowed := allowed - ways) < 0:
                break
            outside += 1
    if outside < 0:
        return None
    return _nth_difference(before, after, outside), -_nth_difference(after, before, outside) + 0.0


def _nth_difference(before: Sequence[float], after: Sequence[float], index: int) -> float:
    """Of all pairwise differences, from the smallest. Thousands of rounds have too many to list."""
    if len(before) * len(after) <= 100_000:
        return sorted(b - a for a in before for b in after)[index]
    import numpy as np

    first, second = np.sort(before), np.sort(after)
    low, high = float(second[0] - first[-1]), float(second[-1] - first[0])
    for _ in range(64):
        middle = (low + high) / 2
        at_most = (len(first) - np.searchsorted(first, second - middle)).sum()
        low, high = (low, middle) if at_most > index else (middle, high)
    return high
