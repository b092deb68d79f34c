"""Sorts the numbers that stand directly in one object into results, counts, and what is left out."""

from typing import Any

from cortex_reports.results.plain import axes, vocabulary
from cortex_reports.results.plain.amounts import Amount, mean_of_array, stored_amount
from cortex_reports.results.plain.axes import Axis, Step, axis_of_keys
from cortex_reports.results.plain.columns import Record
from cortex_reports.results.plain.counts import Counts, counts_among, qualified, share_without_score
from cortex_reports.results.plain.keys import Keys
from cortex_reports.results.plain.notes import Notes, Topic
from cortex_reports.results.plain.places import Candidate, Place
from cortex_reports.results.plain.unit_fields import holders_of, stated_unit
from cortex_reports.results.plain.word_lists import KeyKind


class OwnNumbers:
    def __init__(self, node: Record, place: Place, keys: Keys, notes: Notes, data: Any) -> None:
        self._data = data
        self._node = node
        self._place = place
        self._keys = keys
        self._notes = notes
        self._metric_above = place.metric_above(keys)
        self.amounts: dict[str, Amount] = {}
        for key, value in node.items():
            if amount := self._amount_of(key, value):
                self.amounts[key] = amount
        self._measured = [key for key, amount in self.amounts.items() if amount.value is not None]
        self._arrays = [key for key in self.amounts if isinstance(node[key], list)]
        self._has_statistics = any(map(vocabulary.is_statistic, self._measured))
        self.counts = self._counts()

    def _amount_of(self, key: str, value: Any) -> Amount | None:
        if isinstance(value, Amount):
            return value
        if isinstance(value, list):
            return mean_of_array(value)
        amount = stored_amount(value)
        is_blank_or_text = value is None or isinstance(value, str)
        if amount is None and is_blank_or_text and self._keys.kind_of(key) is KeyKind.METRIC:
            # It is listed as unmeasured if the metric has a value anywhere else.
            return Amount(None, is_countlike=True)
        return amount

    def _counts(self) -> Counts:
        counts = counts_among(self.amounts, self._keys)
        if not counts.totals:
            counts.totals = dict(self._place.totals)
            counts.are_totals_own = False
        for key in self._arrays:
            if (centre := self.amounts[key].value) is not None:
                counts.arrays.append((centre, len(self._node[key])))
        return counts

    def candidates(self) -> list[Candidate]:
        if axis := self._axis():
            # A total beside the scores of several slices is not the size of each.
            return self._candidates(axis, Counts())
        found = self._candidates(None, self.counts)
        if share := share_without_score(self.amounts, self.counts):
            name, amount = share
            found = [candidate for candidate in found if candidate.key not in self.counts.used]
            found.append(Candidate((*self._place.steps, Step(name)), amount))
        for key in sorted(self.counts.used):
            is_spread = key in self.counts.spreads
            self._notes.add(Topic.SPREADS if is_spread else Topic.COUNTS, key)
        return found

    def _candidates(self, axis: Axis | None, counts: Counts) -> list[Candidate]:
        found = []
        for key in self.amounts:
            is_member = axis is not None and key in axis.members
            if key in self._arrays and not self._holds_repeats(key, is_member):
                continue
            if is_member:
                found.append(self._candidate(Step(key, axis), counts))
            elif self._is_result(key):
                found.append(self._candidate(Step(key), counts))
            else:
                self._notes.leave_out(key, self._keys.kind_of(key))
        return found

    def _candidate(self, step: Step, counts: Counts) -> Candidate:
        key = step.text
        amount = self.amounts[key]
        pointer = self._place.pointer_to(key)
        if key in self._arrays and pointer is not None:
            self._notes.add(Topic.REPEATS, key)
            indices = range(len(self._node[key]))
            amount = amount._replace(item_pointers=[(*pointer, index) for index in indices])
            pointer = None
        if amount.unit is None:
            amount = amount._replace(unit=self._stated_unit(key, amount))
        metric = key
        if self._metric_above and not self._keys.names_a_metric(key):
            metric = self._metric_above
        amount = qualified(key, metric, amount, counts, self._keys)
        return Candidate((*self._place.steps, step), amount, pointer, self._stated_direction())

    def _axis(self) -> Axis | None:
        """In `{"recall": {"bm25": 0.5, "dense": 0.6}}` the numbers' own keys are systems or slices."""
        members = [key for key in self.amounts if self._may_be_member(key)]
        are_most = 2 * len(members) > len(self._measured)
        if not are_most or any(map(vocabulary.is_value, self._measured)):
            return None
        heading = self._place.heading
        if self._metric_above or self._is_breakdown(members):
            # A slice's name may have a metric's word in it, as `memory_tasks` does.
            members = [key for key in self.amounts if key in members or self._keys.names_a_metric(key)]
            return axis_of_keys(heading, members, self._keys)
        axis = axis_of_keys(heading, members, self._keys)
        return axis if axis.system_weight >= axes.HOLDS_THE_PRODUCT else None

    def _may_be_member(self, key: str) -> bool:
        kind = self._keys.kind_of(key)
        if kind is KeyKind.SETTING:
            return self._metric_above is not None
        return kind is KeyKind.UNKNOWN and not vocabulary.is_change(key)

    def _is_breakdown(self, members: list[str]) -> bool:
        """Whole numbers by category are the categories' sizes."""
        if all(self.amounts[key].is_countlike for key in members):
            return False
        heading = self._place.heading
        return vocabulary.lists_slices(heading) or vocabulary.system_weight_of_heading(heading) > 0

    def _holds_repeats(self, key: str, is_member: bool) -> bool:
        """Whether an array is to be averaged. It is not where the file has done that."""
        if self._has_statistics:
            return False
        return is_member or self._keys.kind_of(key) is KeyKind.METRIC

    def _is_result(self, key: str) -> bool:
        kind = self._keys.kind_of(key)
        if kind is KeyKind.UNKNOWN:
            describes_the_run = vocabulary.is_description(self._place.heading)
            return not describes_the_run and not vocabulary.lists_slices(key)
        if kind in (KeyKind.SUCCESSES, KeyKind.TOTAL) and key not in self._keys.roles.total:
            # `correct` is a score in per-item records, and `total` is one where it is not whole.
            amount = self.amounts[key]
            return amount.is_verdict or not float(amount.value or 0).is_integer()
        return kind is KeyKind.METRIC

    def _stated_unit(self, key: str, amount: Amount) -> str | None:
        pointer = self._place.pointer
        if pointer is None and amount.item_pointers:
            # A mean stands nowhere, but what is stated around its records holds for it.
            pointer = amount.item_pointers[0][:-1]
        return stated_unit([(self._node, key), *holders_of(self._data, pointer or ())])

    def _stated_direction(self) -> bool | None:
        higher = self._node.get("higher_is_better")
        if isinstance(higher, bool):
            return higher
        lower = self._node.get("lower_is_better")
        if isinstance(lower, bool):
            return not lower
        return None
