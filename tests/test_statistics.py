import random
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats as scipy_stats
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.proportion import confint_proportions_2indep, proportion_confint

from cortex_reports.stats import intervals, timings
from cortex_reports.stats.slice_sizes import fitting_counts

counts = st.integers(1, 3000).flatmap(lambda n: st.tuples(st.integers(0, n), st.just(n)))


@given(counts)
def test_wilson(pair):
    assert intervals.wilson(*pair) == pytest.approx(proportion_confint(*pair, method="wilson"), abs=1e-12)


@given(counts, counts)
def test_newcombe(before, after):
    expected = confint_proportions_2indep(*after, *before, method="newcomb")
    assert intervals.newcombe(*before, *after) == pytest.approx(expected, abs=1e-7)


@given(st.integers(0, 2000), st.integers(0, 2000))
def test_mcnemar(gained, lost):
    expected = mcnemar([[0, gained], [lost, 0]], exact=True).pvalue
    assert intervals.mcnemar(gained, lost) == pytest.approx(expected, rel=1e-8, abs=1e-200)


def test_paired_intervals_agree_with_scipys_bootstrap():
    differences = np.array([1.0] * 206 + [-1.0] * 131 + [0.0] * 1203)
    expected = scipy_stats.bootstrap((differences,), np.mean, method="percentile", rng=1).confidence_interval
    assert intervals.bootstrap_mean(differences)[0] == pytest.approx(tuple(expected), abs=0.002)
    assert intervals.newcombe_paired(961, 206, 131, 1540) == pytest.approx(tuple(expected), abs=0.002)
    assert intervals.bootstrap_mean(differences) == intervals.bootstrap_mean(differences)


@given(st.lists(st.integers(1, 7).flatmap(lambda n: st.tuples(st.integers(0, n), st.just(n))), min_size=1, max_size=3))
def test_slice_inference_agrees_with_brute_force(slices):
    scores = [round(correct / n, 3) for correct, n in slices]
    correct, total = map(sum, zip(*slices, strict=True))
    options = [[(k, n) for n in range(1, total + 1) for k in range(n + 1) if abs(k / n - s) < 0.00051] for s in scores]
    expected = [c for c in product(*options) if tuple(map(sum, zip(*c, strict=True))) == (correct, total)]
    found = fitting_counts(scores, correct, total)
    assert len(found) == min(2, len(expected))
    assert set(found) <= set(expected)


@pytest.mark.parametrize(("m", "n", "grid"), [(4, 6, None), (12, 9, None), (7, 7, 4), (80, 60, None), (400, 300, 30)])
def test_the_rank_test_and_its_interval_agree_with_scipy(m, n, grid):
    rng = random.Random(m)
    before, after = ([rng.gauss(centre, 1) for _ in range(size)] for centre, size in ((0, m), (0.4, n)))
    if grid:
        before, after = ([round(value * grid) for value in side] for side in (before, after))
    method = "asymptotic" if m > 50 else scipy_stats.PermutationMethod(n_resamples=9999) if grid else "exact"

    def p_value(shift=0):
        return scipy_stats.mannwhitneyu(before, [value - shift for value in after], method=method).pvalue

    assert timings.mann_whitney(before, after) == pytest.approx(p_value())
    low, high = timings.shift_interval(before, after)
    assert max(p_value(low - 1e-7), p_value(high + 1e-7)) < 0.05
    assert grid or min(p_value(low + 1e-7), p_value(high - 1e-7)) >= 0.05


@pytest.mark.parametrize("n", [5, 6, 10, 27, 500])
def test_the_interval_of_a_median_agrees_with_scipy(n):
    expected = scipy_stats.quantile_test(list(range(n))).confidence_interval()
    assert timings.median_interval(range(n)) == (None if n < 6 else (expected.low, expected.high))


def test_slice_counts_with_many_choices_are_valid_too():
    found = fitting_counts([0.5, 0.25, 1.0, 0.0, 0.2], 47, 120)
    assert len(set(found)) == 2
    for counts in found:
        assert tuple(map(sum, zip(*counts, strict=True))) == (47, 120)
        assert [k / n for k, n in counts] == [0.5, 0.25, 1.0, 0.0, 0.2]
