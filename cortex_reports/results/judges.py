"""Whether an accuracy may be the mean of several judges, beside a count of what their majority found right."""

import re
from collections.abc import Mapping
from functools import cached_property
from typing import Any

from cortex_reports.files.source import walk
from cortex_reports.model.decimals import rounding_error, stored_as
from cortex_reports.model.text import name_key
from cortex_reports.results.data_index import members_of
from cortex_reports.results.reading import finite
from cortex_reports.stats.intervals import mean

_SEVERAL_JUDGES_KEY = re.compile(
    r"""
    (?: judge?ment | judge | grader ) 2                      # judgment_2
    | (?:n|num|per|by)? (?: judges | graders | votes )       # n_judges
    | (?:per|by) judge \w*
    | \w* (?: judge | individual | accuracy ) runs           # num_judge_runs
    | (?:n|num) runs
    | \w* (?: run | judge ) (?: scores | accuracies )        # run_scores
    | \w* majority \w*
    | acc (?:uracy)? std \w* | std acc (?:uracy)?            # accuracy_std
    """,
    re.VERBOSE,
)
_USUAL_GAP = 0.03
# In a small slice, the judges' disagreement over a few items makes a wide gap.
_ITEMS_IN_DISPUTE = 2
_PANEL_SIZES = (3, 5, 7)
_MOST_CHANCE_OF_A_FIT = 1e-3


class Judges:
    def __init__(self, data: Any) -> None:
        self._data = data

    def explain(self, record: Mapping[str, Any], score: float, scale: int, majority: float, total: float) -> bool:
        """`score` is out of `scale`, and `majority` is the share of `total` items that were counted as right."""
        if _lists_their_scores(record, score):
            return True
        is_close = abs(score / scale - majority) <= max(_USUAL_GAP, _ITEMS_IN_DISPUTE / total)
        return is_close and (_is_share_of_votes(score, scale, total) or self._are_named)

    @cached_property
    def _are_named(self) -> bool:
        keys = {step for pointer, _ in walk(self._data) for step in pointer if isinstance(step, str)}
        return any(_SEVERAL_JUDGES_KEY.fullmatch(name_key(key)) for key in keys)


def _lists_their_scores(record: Mapping[str, Any], score: float) -> bool:
    for key, value in record.items():
        scores = [number for _, member in members_of(value) if (number := finite(member)) is not None]
        are_of_judges = _SEVERAL_JUDGES_KEY.fullmatch(name_key(key)) is not None
        if are_of_judges and len(scores) > 1 and stored_as(score, mean(scores), least_places=2):
            return True
    return False


def _is_share_of_votes(score: float, scale: int, total: float) -> bool:
    """0.756666… of 200 items is no count of items, but it is 454 of 600 votes."""
    error = rounding_error(score, 2) / scale + 1e-12

    def is_share_of(count: float) -> bool:
        right = score / scale * count
        return abs(right - round(right)) <= error * count <= _MOST_CHANCE_OF_A_FIT

    return not is_share_of(total) and any(is_share_of(total * size) for size in _PANEL_SIZES)
