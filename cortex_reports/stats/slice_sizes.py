"""Works out slice sizes from scores that were rounded to three decimals.

A pair of counts is packed as one number, `n * (total + 1) + correct`, so that adding numbers adds pairs.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

# Past this many questions the search is slow, and with three slices or more many sets of counts fit.
_LARGEST_SEARCH = 600
_LAST_DIGIT = 0.001
_HALF_DIGIT = 0.0005 + 1e-9
# Two answers show that the sizes cannot be known.
_MOST_ANSWERS = 2


class SliceCounts(NamedTuple):
    correct: int
    n: int


class _Options(NamedTuple):
    """Every pair of counts that rounds to one score."""

    packed: tuple[int, ...]
    bits: int
    """The same, as a set of bits."""


class _PartialAnswer(NamedTuple):
    left: int
    """What the slices that are still open must add up to."""
    chosen: dict[int, int]
    """The counts of the others, by the index of their score."""


def score_fits(score: float, n: int) -> bool:
    nearest = round(score * n) / n
    return abs(nearest - score) <= _HALF_DIGIT


def fitting_counts(scores: Sequence[float], correct: int, total: int) -> list[tuple[SliceCounts, ...]] | None:
    """Up to two sets of counts that give the scores and add up to the totals; None if too many to search."""
    overall = correct / total
    is_between_slices = min(scores) - _LAST_DIGIT <= overall <= max(scores) + _LAST_DIGIT
    if not is_between_slices or len(scores) > total:
        return []
    if len(scores) == 1:
        fits = abs(overall - scores[0]) <= _HALF_DIGIT
        return [(SliceCounts(correct, total),)] if fits else []
    if total > _LARGEST_SEARCH:
        return None
    return _search(scores, correct, total)


def _pack(correct: int, n: int, total: int) -> int:
    return n * (total + 1) + correct


def _unpack(packed: int, total: int) -> SliceCounts:
    n, correct = divmod(packed, total + 1)
    return SliceCounts(correct, n)


@lru_cache(maxsize=4096)
def _options(score: float, total: int) -> _Options:
    sizes = [n for n in range(1, total + 1) if score_fits(score, n)]
    packed = tuple(_pack(round(score * n), n, total) for n in sizes)
    return _Options(packed, sum(1 << option for option in packed))


def _search(scores: Sequence[float], correct: int, total: int) -> list[tuple[SliceCounts, ...]]:
    options = [_options(score, total) for score in scores]
    # Only the slices in the middle cost a shift for each option, so the two with the most go at the ends.
    *middle, last, first = sorted(range(len(scores)), key=lambda index: len(options[index].packed))
    target = _pack(correct, total, total)
    reachable = _reachable_sums(options[first], [options[index] for index in middle], target)

    # Walk back from the totals. Any partial answer that is reachable can be completed.
    answers = [_PartialAnswer(target, {})]
    for index, sums in zip((last, *reversed(middle)), reversed(reachable), strict=True):
        bits = sums.to_bytes(target // 8 + 1, "little")
        answers = _with_one_more_slice(answers, index, options[index], bits)

    found = []
    for answer in answers:
        chosen = {**answer.chosen, first: answer.left}
        found.append(tuple(_unpack(chosen[index], total) for index in sorted(chosen)))
    return found


def _reachable_sums(first: _Options, middle: Sequence[_Options], target: int) -> list[int]:
    """Bit x of item i is set if the first slice and i of the middle ones can add up to x."""
    within_target = (2 << target) - 1
    reachable = [first.bits & within_target]
    for options in middle:
        so_far = reachable[-1]
        sums = 0
        for option in options.packed:
            sums |= so_far << option
        reachable.append(sums & within_target)
    return reachable


def _with_one_more_slice(
    answers: Sequence[_PartialAnswer], index: int, options: _Options, reachable: bytes
) -> list[_PartialAnswer]:
    longer = []
    for answer in answers:
        for option in options.packed:
            left = answer.left - option
            if left < 0:
                break
            if reachable[left >> 3] >> (left & 7) & 1:
                longer.append(_PartialAnswer(left, {**answer.chosen, index: option}))
            if len(longer) == _MOST_ANSWERS:
                return longer
    return longer
