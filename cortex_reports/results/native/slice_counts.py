"""Gives rounded slice scores their counts, where only one set of counts fits."""

from collections.abc import Mapping
from typing import NamedTuple

from cortex_reports.results.known_benchmarks import known_sizes_fitting, size_assignments
from cortex_reports.stats.slice_sizes import SliceCounts, fitting_counts, score_fits


class SuspectSlice(NamedTuple):
    """A slice whose score is wrong, with the counts that the other slices leave for it."""

    name: str
    correct: int
    n: int


def infer_counts(scores: Mapping[str, float], correct: int, total: int) -> dict[str, SliceCounts] | None:
    """Each slice's counts; empty if several sets fit, and None if none does."""
    if not scores:
        return {}
    fits = fitting_counts(list(scores.values()), correct, total)
    if fits is None:
        return _known_counts(scores, correct, total)
    if not fits:
        return None
    if len(fits) > 1:
        return {}
    return dict(zip(scores, fits[0], strict=True))


def _known_counts(scores: Mapping[str, float], correct: int, total: int) -> dict[str, SliceCounts]:
    """For a run too large to search: the counts that a known benchmark's sizes give."""
    sizes = known_sizes_fitting(scores, correct, total) or {}
    return {name: SliceCounts(round(scores[name] * n), n) for name, n in sizes.items()}


def odd_one_out(scores: Mapping[str, float], correct: int, total: int) -> SuspectSlice | None:
    """The one slice that spoils a known benchmark's sizes."""
    suspects = set()
    for sizes in size_assignments(list(scores), total):
        if suspect := _only_misfit(scores, sizes, correct):
            suspects.add(suspect)
    return suspects.pop() if len(suspects) == 1 else None


def _only_misfit(scores: Mapping[str, float], sizes: Mapping[str, int], correct: int) -> SuspectSlice | None:
    misfits = []
    left = correct
    for name, n in sizes.items():
        if score_fits(scores[name], n):
            left -= round(scores[name] * n)
        else:
            misfits.append(name)
    if len(misfits) != 1:
        return None
    (name,) = misfits
    if not 0 <= left <= sizes[name]:
        return None
    return SuspectSlice(name, left, sizes[name])
