"""Works out slice sizes from scores that were rounded to three decimals.

A pair of counts is packed as one number, `n * (total + 1) + correct`, so that adding numbers adds pairs.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import TypeAlias

Counts: TypeAlias = tuple[int, int]
"""(correct, n)"""

# Past this many questions the search is slow, and with three slices or more many sets of counts fit.
_LARGEST_SEARCH = 600
_HALF_DIGIT = 0.0005 + 1e-9


def score_fits(score: float, n: int) -> bool:
    return abs(round(score * n) / n - score) <= _HALF_DIGIT


def fitting_counts(scores: Sequence[float], correct: int, total: int) -> list[tuple[Counts, ...]] | None:
    """Up to two sets of counts that give the scores and add up to the totals; None if too many to search."""
    if not min(scores) - 0.001 <= correct / total <= max(scores) + 0.001 or len(scores) > total:
        return []
    if len(scores) == 1:
        return [((correct, total),)] if abs(correct / total - scores[0]) <= _HALF_DIGIT else []
    return None if total > _LARGEST_SEARCH else _search(tuple(scores), correct, total)


@lru_cache(maxsize=4096)
def _options(score: float, total: int) -> tuple[tuple[int, ...], int]:
    """Every pair of counts, out of at most `total`, that rounds to `score`; and the same as a set of bits."""
    packed = tuple([n * (total + 1) + round(score * n) for n in range(1, total + 1) if score_fits(score, n)])
    return packed, sum([1 << option for option in packed])


@lru_cache(maxsize=1024)
def _search(scores: tuple[float, ...], correct: int, total: int) -> list[tuple[Counts, ...]]:
    options = [_options(score, total) for score in scores]
    # Only the slices in the middle cost a shift for each option, so the two with the most go at the ends.
    *middle, last, first = sorted(range(len(scores)), key=[len(packed) for packed, _ in options].__getitem__)
    target = total * (total + 1) + correct
    # Bit x of reachable[i] is set if the first slice and i of the middle ones can add up to x.
    within_target = (2 << target) - 1
    reachable = [options[first][1] & within_target]
    for index in middle:
        sums, before = 0, reachable[-1]
        for option in options[index][0]:
            sums |= before << option
        reachable.append(sums & within_target)
    # Walk back from the totals. Any partial answer that is reachable can be completed, so two are enough.
    answers: list[tuple[int, ...]] = [(target,)]
    for index, sums in zip((last, *reversed(middle)), reversed(reachable), strict=True):
        bits, choices = sums.to_bytes(target // 8 + 1, "little"), options[index][0]
        answers = [
            (left, x, *answer[1:])
            for answer in answers
            for x in choices
            if (left := answer[0] - x) >= 0 and bits[left >> 3] >> (left & 7) & 1
        ][:2]
    by_slice = (sorted(zip((first, *middle, last), answer, strict=True)) for answer in answers)
    return [tuple([divmod(packed, total + 1)[::-1] for _, packed in answer]) for answer in by_slice]
