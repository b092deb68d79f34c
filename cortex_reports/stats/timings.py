"""Statistics of repeated timings, which assume no distribution. They follow Go's benchstat."""

import math
from collections import Counter
from collections.abc import Sequence

from cortex_reports.stats.intervals import ALPHA, Interval, Z, chance_of_heads

# Up to these sample sizes, the distribution of U is computed exactly.
_LARGEST_EXACT = 50
_LARGEST_EXACT_WITH_TIES = 25
_MOST_DIFFERENCES_LISTED = 100_000
_BYTES_TO_A_COUNT = 16
_HALVINGS = 64


def median_interval(samples: Sequence[float]) -> Interval | None:
    """Between two order statistics. Five samples or fewer cannot reach 95%."""
    ordered = sorted(samples)
    interval = None
    tail = 0.0
    for outside in range(len(ordered) // 2):
        tail += chance_of_heads(outside, len(ordered))
        if tail > ALPHA / 2:
            break
        interval = ordered[outside], ordered[-1 - outside]
    return interval


def mann_whitney(before: Sequence[float], after: Sequence[float]) -> float:
    """The two-sided p-value of the U test (Mann and Whitney, 1947)."""
    m, n = len(before), len(after)
    occurrences = Counter((*before, *after))
    ranks = _doubled_ranks(occurrences)
    observed = sum(ranks[value] for value in before)

    has_ties = len(occurrences) < m + n
    largest_exact = _LARGEST_EXACT_WITH_TIES if has_ties else _LARGEST_EXACT
    if max(m, n) > largest_exact:
        return _approximate_p(observed, m, n, occurrences)
    ways = _subsets_by_sum(m, [ranks[value] for value in occurrences.elements()])
    at_most = sum(ways[: observed + 1])
    at_least = sum(ways[observed:])
    return min(1.0, 2 * min(at_most, at_least) / sum(ways))


def _doubled_ranks(occurrences: Counter[float]) -> dict[float, int]:
    """Tied values share their mean rank, which is whole once doubled."""
    ranks = {}
    smaller = 0
    for value, count in sorted(occurrences.items()):
        ranks[value] = 2 * smaller + count + 1
        smaller += count
    return ranks


def _approximate_p(doubled_rank_sum: int, m: int, n: int, occurrences: Counter[float]) -> float:
    """By the normal distribution, corrected for ties and for continuity."""
    total = m + n
    tied = sum(count**3 - count for count in occurrences.values())
    tie_correction = tied / (total * (total - 1))
    variance = m * n / 12 * (total + 1 - tie_correction)
    if variance <= 0:
        return 1.0
    expected = m * (total + 1)
    distance = abs(doubled_rank_sum - expected) / 2
    corrected = max(0.0, distance - 0.5)
    return math.erfc(corrected / math.sqrt(2 * variance))


def _subsets_by_sum(size: int, ranks: Sequence[int]) -> list[int]:
    """How many subsets of that size have each sum. One big integer holds each row of counts, side by side."""
    rows = [1] + [0] * size
    for rank in ranks:
        shift = 8 * _BYTES_TO_A_COUNT * rank
        for taken in range(size, 0, -1):
            rows[taken] += rows[taken - 1] << shift
    length = _BYTES_TO_A_COUNT * (sum(ranks) + 1)
    packed = rows[size].to_bytes(length, "little")
    counts = []
    for start in range(0, length, _BYTES_TO_A_COUNT):
        count = packed[start : start + _BYTES_TO_A_COUNT]
        counts.append(int.from_bytes(count, "little"))
    return counts


def shift_interval(before: Sequence[float], after: Sequence[float]) -> Interval | None:
    """The shifts of `after` that the U test would not reject (Hodges and Lehmann, 1963)."""
    outside = _critical_u(len(before), len(after))
    if outside < 0:
        return None
    low = _nth_difference(before, after, outside)
    high = -_nth_difference(after, before, outside)
    # Adding zero turns -0.0 into 0.0.
    return low, high + 0.0


def _critical_u(m: int, n: int) -> int:
    """The largest U that the test rejects; negative if the samples are too few to reject any."""
    if max(m, n) > _LARGEST_EXACT:
        variance = m * n * (m + n + 1) / 12
        return int(m * n / 2 - 0.5 - Z * math.sqrt(variance))
    smallest_sum = m * (m - 1) // 2
    ways_by_u = _subsets_by_sum(m, range(m + n))[smallest_sum:]
    allowed = math.comb(m + n, m) * ALPHA / 2
    critical = -1
    for ways in ways_by_u:
        allowed -= ways
        if allowed < 0:
            break
        critical += 1
    return critical


def _nth_difference(before: Sequence[float], after: Sequence[float], index: int) -> float:
    """Of all pairwise differences, from the smallest. Thousands of rounds have too many to list."""
    if len(before) * len(after) <= _MOST_DIFFERENCES_LISTED:
        differences = sorted(later - earlier for earlier in before for later in after)
        return differences[index]
    import numpy as np

    first, second = np.sort(before), np.sort(after)
    low = float(second[0] - first[-1])
    high = float(second[-1] - first[0])
    for _ in range(_HALVINGS):
        middle = (low + high) / 2
        too_far_below = np.searchsorted(first, second - middle)
        at_most_middle = (len(first) - too_far_below).sum()
        if at_most_middle > index:
            high = middle
        else:
            low = middle
    return high
