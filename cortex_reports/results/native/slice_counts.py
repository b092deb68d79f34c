"""Gives rounded slice scores their counts, where only one set of counts fits."""

from collections.abc import Mapping

from cortex_reports.results.known_benchmarks import known_sizes_fitting, size_assignments
from cortex_reports.stats.slice_sizes import Counts, fitting_counts, score_fits


def infer_counts(scores: Mapping[str, float], correct: int, total: int) -> dict[str, Counts] | None:
    """Each slice's counts; empty if several sets fit, and None if none does."""
    if not scores:
        return {}
    fits = fitting_counts(list(scores.values()), correct, total)
    if fits is None:
        sizes = known_sizes_fitting(scores, correct, total) or {}
        return {name: (round(scores[name] * n), n) for name, n in sizes.items()}
    if not fits:
        return None
    return dict(zip(scores, fits[0], strict=True)) if len(fits) == 1 else {}


def odd_one_out(scores: Mapping[str, float], correct: int, total: int) -> tuple[str, Counts] | None:
    """The one slice that spoils a known benchmark's sizes, and the counts that the others leave for it."""
    suspects = set()
    for sizes in size_assignments(list(scores), total):
        misfits = [name for name, n in sizes.items() if not score_fits(scores[name], n)]
        for suspect in misfits if len(misfits) == 1 else ():
            left = correct - sum(round(scores[name] * n) for name, n in sizes.items() if name != suspect)
            if 0 <= left <= sizes[suspect]:
                suspects.add((suspect, (left, sizes[suspect])))
    return suspects.pop() if len(suspects) == 1 else None
