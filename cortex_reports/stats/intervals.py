"""Intervals and tests, all at 95%. The test suite holds them equal to scipy's and statsmodels'."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import TypeAlias

Interval: TypeAlias = tuple[float, float]
ALPHA = 0.05
Z = 1.959963984540054
RESAMPLES = 2000
SEED = 42


def wilson(correct: int, n: int) -> Interval:
    """The score interval of a proportion (Wilson, 1927)."""
    centre = (correct + Z * Z / 2) / (n + Z * Z)
    half = Z * math.sqrt(correct * (n - correct) / n + Z * Z / 4) / (n + Z * Z)
    return (0.0 if correct == 0 else centre - half), (1.0 if correct == n else centre + half)


def newcombe(before: int, n_before: int, after: int, n_after: int, correlation: float = 0.0) -> Interval:
    """The interval of `after - before` between two proportions (Newcombe, 1998, method 10)."""
    p_before, p_after = before / n_before, after / n_after
    low_before, high_before = wilson(before, n_before)
    low_after, high_after = wilson(after, n_after)

    def combined(one: float, other: float) -> float:
        return math.sqrt(max(0.0, one * one + other * other - 2 * correlation * one * other))

    delta = p_after - p_before
    return (
        delta - combined(p_after - low_after, high_before - p_before),
        delta + combined(high_after - p_after, p_before - low_before),
    )


def newcombe_paired(both: int, gained: int, lost: int, n: int) -> Interval:
    """The same for two runs on the same items, with Newcombe's continuity-corrected correlation."""
    before, after = both + lost, both + gained
    margins = before * (n - before) * after * (n - after)
    agreement: float = both * (n - both - gained - lost) - gained * lost
    if agreement > 0:
        agreement = max(agreement - n / 2, 0)
    return newcombe(before, n, after, n, agreement / math.sqrt(margins) if margins else 0.0)


def binomial_tail(k: int, n: int) -> float:
    """P(X <= k) for n tosses of a fair coin."""
    log_total = math.lgamma(n + 1) - n * math.log(2)
    return math.fsum(math.exp(log_total - math.lgamma(i + 1) - math.lgamma(n - i + 1)) for i in range(k + 1))


def mcnemar(gained: int, lost: int) -> float:
    """The exact two-sided p-value for paired right-or-wrong outcomes."""
    return min(1.0, 2 * binomial_tail(min(gained, lost), gained + lost))


def bootstrap_mean(values: Sequence[float]) -> tuple[Interval, float]:
    """The seeded percentile interval of a mean, and the two-sided p-value of its being zero."""
    return _bootstrap_mean(tuple(values))


@lru_cache(maxsize=1024)
def _bootstrap_mean(values: tuple[float, ...]) -> tuple[Interval, float]:
    import numpy as np

    data = np.asarray(values, dtype=float)
    # RandomState, unlike Generator, promises the same stream in every numpy release.
    random = np.random.RandomState(SEED)
    means = np.array([data[random.randint(0, len(data), len(data))].mean() for _ in range(RESAMPLES)])
    low, high = np.quantile(means, [ALPHA / 2, 1 - ALPHA / 2])
    beyond_zero = min(int((means <= 0).sum()), int((means >= 0).sum()))
    return (float(low), float(high)), min(1.0, 2 * (beyond_zero + 1) / (RESAMPLES + 1))


def mean(values: Sequence[float]) -> float:
    return math.fsum(values) / len(values)
