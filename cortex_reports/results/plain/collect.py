"""The first stage: finds the numbers that may be results, each with the keys and labels that lead to it."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from cortex_reports.model import units
from cortex_reports.model.run import Pointer
from cortex_reports.results.field_names import any_failed
from cortex_reports.results.plain import axes, vocabulary
from cortex_reports.results.plain.amounts import Amount, mean_of_array, stored_amount
from cortex_reports.results.plain.axes import Axis, Step, axis_of_keys
from cortex_reports.results.plain.columns import Record, Records
from cortex_reports.results.plain.counts import Counts, counts_among, only_score_among, qualified, share_without_score
from cortex_reports.results.plain.keys import Keys
from cortex_reports.results.plain.means import Batch, folded
from cortex_reports.results.plain.notes import Notes, Topic
from cortex_reports.results.plain.objects import alike_keys, as_records, is_array_of_records, sizes_differ
from cortex_reports.results.plain.tables import TableLayout, layout_of
from cortex_reports.results.plain.vocabulary import KeyKind

MOST_CANDIDATES = 5_000
_MOST_OBJECTS = 20_000
_MOST_MEMBERS = 500
_MOST_RECORDS = 200_000
_UNIT_KEYS = ("unit", "units", "time_unit", "scoreUnit")


class Candidate(NamedTuple):
    """A number that may be a result."""

    steps: tuple[Step, ...]
    """The last is the number's own key."""
    amount: Amount
    pointer: Pointer | None
    higher_is_better: bool | None = None
    """As the file states it."""


class Place(NamedTuple):
    steps: tuple[Step, ...] = ()
    pointer: Pointer | None = ()
    """None within means, which stand nowhere in the file."""
    totals: Mapping[str, int] = {}
    """The numbers of items that an object further out gives for all below it."""

    @property
    def heading(self) -> str:
        """The key just above, unless it is one of several alike."""
        return self.steps[-1].text if self.steps and self.steps[-1].axis is None else ""

    def pointer_to(self, key: str | int) -> Pointer | None:
        return None if self.pointer is None else (*self.pointer, key)

    def pointers_into(self, key: str, length: int) -> list[Pointer]:
        array = self.pointer_to(key)
        return [(*array, index) for index in range(length)] if array else []


def candidates_of(data: Any, keys: Keys, notes: Notes) -> list[Candidate]:
    collector = Collector(keys, notes)
    collector.visit(data, Place())
    return collector.candidates


class Collector:
    def __init__(self, keys: Keys, notes: Notes) -> None:
        self.candidates: list[Candidate] = []
        self._keys = keys
        self._notes = notes
        self._objects = 0

    def visit(self, node: Any, place: Place) -> None:
        self._objects += 1
        if self._is_full:
            self._notes.add(Topic.TOO_LARGE, place.steps[0].text if place.steps else "")
        elif isinstance(node, dict):
            self._visit_object(node, place)
        elif isinstance(node, Records):
            self._visit_records(node, place)
        elif place.pointer is not None and is_array_of_records(node):
            pointers = [(*place.pointer, index) for index in range(len(node))]
            self._visit_records(Records(node, pointers), place)

    @property
    def _is_full(self) -> bool:
        return self._objects > _MOST_OBJECTS or len(self.candidates) >= MOST_CANDIDATES

    def _visit_object(self, node: Record, place: Place) -> None:
        if place.pointer is not None and (records := as_records(node, place.pointer, place.heading, self._keys)):
            self._visit_records(records, place)
            return
        if len(node) > _MOST_MEMBERS:
            self._notes.add(Topic.TOO_LARGE, place.heading)
            return
        amounts: dict[str, Amount] = {}
        sections: dict[str, Any] = {}
        for key, value in node.items():
            if amount := self._amount_of(key, value):
                amounts[key] = amount
            elif isinstance(value, dict | list | Records) and value:
                sections[key] = value
        counts = counts_among(amounts, self._keys)
        counts.totals = counts.totals or dict(place.totals)
        self._add_numbers(node, amounts, counts, place)
        self._visit_sections(sections, place._replace(totals=counts.totals), only_score_among(amounts, self._keys))

    def _amount_of(self, key: str, value: object) -> Amount | None:
        if isinstance(value, Amount):
            return value
        if value is None:
            return Amount(None, is_countlike=True) if self._keys.kind_of(key) is KeyKind.METRIC else None
        if not isinstance(value, list):
            return stored_amount(value)
        return mean_of_array(value)

    def _visit_sections(self, sections: dict[str, Any], place: Place, score: str | None) -> None:
        for key in list(sections):
            if kind := self._keys.section_kind(key):
                self._notes.leave_out(key, kind)
                del sections[key]
        members = alike_keys(sections, place.heading, self._keys)
        axis = None
        if members:
            differ = sizes_differ([sections[key] for key in members], self._keys)
            axis = axis_of_keys(place.heading, members, self._keys, differ)
        for key, section in sections.items():
            if key in members:
                self.visit(section, Place((*place.steps, Step(key, axis)), place.pointer_to(key)))
                continue
            steps = (*place.steps, Step(key, is_heading=not isinstance(section, dict)))
            if score and self._is_bare_breakdown(key, section, place):
                steps = (*place.steps, Step(score), Step(key))
            is_about_all = vocabulary.is_wrapper(key) or self._keys.names_a_metric(key)
            self.visit(section, Place(steps, place.pointer_to(key), place.totals if is_about_all else {}))

    def _is_bare_breakdown(self, key: str, section: Any, place: Place) -> bool:
        """In `{"f1": 0.5, "by_type": {"a": 0.4, "b": 0.6}}`, the numbers by type are F1s too."""
        if not isinstance(section, dict) or not vocabulary.lists_slices(key) or self._keys.names_a_metric(key):
            return False
        are_scores = all(isinstance(value, float | int) for value in section.values())
        has_fraction = any(isinstance(value, float) for value in section.values())
        return are_scores and has_fraction and self._metric_above(place) is None

    def _add_numbers(self, node: Record, amounts: dict[str, Amount], counts: Counts, place: Place) -> None:
        metric_above = self._metric_above(place)
        axis = self._axis_of_numbers(amounts, place, metric_above)
        members = axis.members if axis else ()
        arrays = [key for key in amounts if isinstance(node[key], list)]
        has_stored_mean = any(map(vocabulary.is_statistic, amounts))
        if arrays and has_stored_mean:
            counts.repeats = len(node[arrays[0]])
        if members:
            counts = Counts()
        first = len(self.candidates)
        for key, amount in amounts.items():
            is_array = key in arrays
            if is_array and (has_stored_mean or not (key in members or self._holds_repeats(key, metric_above))):
                continue
            if key not in members and not self._is_result(key, amount, place):
                self._notes.leave_out(key, self._keys.kind_of(key))
                continue
            if is_array:
                self._notes.add(Topic.REPEATS, key)
                amount = amount._replace(item_pointers=place.pointers_into(key, len(node[key])))
            metric = key if self._keys.names_a_metric(key) else metric_above or key
            amount = amount._replace(unit=amount.unit or _stated_unit(node, key))
            amount = qualified(key, metric, amount, counts, self._keys)
            step = Step(key, axis if key in members else None)
            pointer = None if is_array else place.pointer_to(key)
            self.candidates.append(Candidate((*place.steps, step), amount, pointer, _stated_direction(node)))
        if share := share_without_score(amounts, counts):
            name, amount = share
            others = [each for each in self.candidates[first:] if each.steps[-1].text not in counts.used]
            self.candidates[first:] = [*others, Candidate((*place.steps, Step(name)), amount, None)]
        for key in sorted(counts.used):
            self._notes.add(Topic.SPREADS if key in counts.spreads else Topic.COUNTS, key)

    def _metric_above(self, place: Place) -> str | None:
        for step in reversed(place.steps):
            if step.names_the_metric(self._keys):
                return step.text
        return None

    def _axis_of_numbers(self, amounts: Mapping[str, Amount], place: Place, metric_above: str | None) -> Axis | None:
        """In `{"recall": {"bm25": 0.5, "dense": 0.6}}` the numbers' own keys are systems or slices."""
        kinds = (KeyKind.UNKNOWN, KeyKind.SETTING) if metric_above else (KeyKind.UNKNOWN,)
        members = [key for key in amounts if self._keys.kind_of(key) in kinds and not vocabulary.is_change(key)]
        if 2 * len(members) <= len(amounts) or any(map(vocabulary.is_value, amounts)):
            return None
        heading = place.heading
        is_breakdown = vocabulary.lists_slices(heading) or vocabulary.system_weight_of_heading(heading) > 0
        is_breakdown = is_breakdown and not all(amounts[key].is_countlike for key in members)
        if metric_above or is_breakdown:
            # `single-session` is a slice here, even if its name has a metric's word in it.
            members = [key for key in amounts if key in members or self._keys.names_a_metric(key)]
        axis = axis_of_keys(place.heading, members, self._keys)
        if metric_above or is_breakdown or axis.system_weight >= axes.HOLDS_THE_PRODUCT:
            return axis
        return None

    def _holds_repeats(self, key: str, metric_above: str | None) -> bool:
        kind = self._keys.kind_of(key)
        return kind is KeyKind.METRIC or (kind is KeyKind.REPEATS and metric_above is not None)

    def _is_result(self, key: str, amount: Amount, place: Place) -> bool:
        kind = self._keys.kind_of(key)
        if kind is KeyKind.METRIC:
            return True
        if kind is KeyKind.UNKNOWN:
            return not vocabulary.is_description(place.heading) and not vocabulary.lists_slices(key)
        if kind in (KeyKind.SUCCESSES, KeyKind.TOTAL) and key not in self._keys.roles.total:
            # `correct` is a score in per-item records, and `total` is one where it is not whole.
            return amount.is_verdict or (amount.value is not None and not float(amount.value).is_integer())
        return False

    def _visit_records(self, records: Records, place: Place) -> None:
        if len(records.rows) > _MOST_RECORDS:
            self._notes.add(Topic.TOO_LARGE, place.heading)
            return
        layout = layout_of(records.rows, place.heading, self._keys)
        for steps, rows in layout.partition(len(records.rows)).items():
            if self._is_full:
                self._notes.add(Topic.TOO_LARGE, place.heading)
                return
            here = Place((*place.steps, *steps), pointer=None)
            if layout.holds_items:
                self._visit_items(records, rows, layout, here, place.heading)
            elif len(rows) == 1:
                row = layout.without_labels(records.rows[rows[0]])
                self.visit(row, here._replace(pointer=records.pointers[rows[0]]))
            elif self._visit_means(records, rows, layout, here):
                self._notes.add(Topic.REPEATS, place.heading)

    def _visit_items(self, records: Records, rows: list[int], layout: TableLayout, place: Place, heading: str) -> None:
        if not self._visit_means(records, rows, layout, place):
            return
        self._notes.add(Topic.ITEMS, heading)
        if layout.id:
            self._notes.add(Topic.ITEM_IDS, layout.id.key)
        for step, group in layout.groups_of(rows):
            self._visit_means(records, group, layout, place._replace(steps=(*place.steps, step)))

    def _visit_means(self, records: Records, rows: list[int], layout: TableLayout, place: Place) -> bool:
        """Whether the records held anything to average."""
        part = records.part(rows)
        ids = layout.ids_of(rows)
        batch = Batch(part.pointers, layout.holds_items, ids, any_failed(part.rows))
        before = len(self.candidates)
        self.visit(layout.without_labels(folded(part.rows, batch, self._keys)), place)
        return len(self.candidates) > before


def _stated_unit(node: Record, key: str) -> str | None:
    """A `unit` field speaks for the value and its statistics, and a `time_unit` for times."""
    for unit_key in (f"{key}_unit", *_UNIT_KEYS):
        unit = node.get(unit_key)
        if not isinstance(unit, str) or not unit.strip():
            continue
        is_own = unit_key.startswith(key) or vocabulary.is_value(key) or vocabulary.is_statistic(key)
        if is_own or ("time" in vocabulary.words_of(key) and units.dimension(units.canonical(unit)) == "time"):
            return units.canonical(unit.strip())
    return None


def _stated_direction(node: Record) -> bool | None:
    if isinstance(node.get("higher_is_better"), bool):
        return bool(node["higher_is_better"])
    if isinstance(node.get("lower_is_better"), bool):
        return not node["lower_is_better"]
    return None
