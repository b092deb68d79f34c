"""The first stage: finds the numbers that may be results, each with the keys and labels that lead to it."""

from typing import Any

from cortex_reports.files.source import jsonpath_of
from cortex_reports.results.field_names import any_failed
from cortex_reports.results.item_repeats import repeats_per_item
from cortex_reports.results.plain import vocabulary
from cortex_reports.results.plain.axes import Step, axis_of_keys
from cortex_reports.results.plain.columns import Record, Records
from cortex_reports.results.plain.counts import only_score_among
from cortex_reports.results.plain.keys import Keys
from cortex_reports.results.plain.means import Batch, folded
from cortex_reports.results.plain.notes import Notes, Topic
from cortex_reports.results.plain.objects import alike_keys, as_records, is_array_of_records, sizes_differ
from cortex_reports.results.plain.own_numbers import OwnNumbers
from cortex_reports.results.plain.places import Candidate, Place
from cortex_reports.results.plain.table_layout import TableLayout
from cortex_reports.results.plain.tables import layout_of
from cortex_reports.results.total_rows import total_rows

_MOST_CANDIDATES = 5_000
_MOST_OBJECTS = 20_000
_MOST_MEMBERS = 500
_MOST_RECORDS = 200_000


def candidates_of(data: Any, keys: Keys, notes: Notes) -> list[Candidate]:
    collector = _Collector(data, keys, notes)
    collector.visit(data, Place())
    return collector.candidates


class _Collector:
    def __init__(self, data: Any, keys: Keys, notes: Notes) -> None:
        self._data = data
        self.candidates: list[Candidate] = []
        self._keys = keys
        self._notes = notes
        self._objects = 0

    @property
    def _is_full(self) -> bool:
        return self._objects > _MOST_OBJECTS or len(self.candidates) >= _MOST_CANDIDATES

    def visit(self, node: Any, place: Place) -> None:
        self._objects += 1
        if self._is_full:
            self._notes.add(Topic.TOO_LARGE, place.steps[0].text if place.steps else "")
        elif records := self._records_in(node, place):
            self._visit_records(records, place)
        elif isinstance(node, dict):
            self._visit_object(node, place)

    def _records_in(self, node: Any, place: Place) -> Records | None:
        if isinstance(node, Records):
            return node
        if place.pointer is None:
            return None
        if isinstance(node, dict):
            return as_records(node, place.pointer, place.heading, self._keys)
        if is_array_of_records(node):
            pointers = [(*place.pointer, index) for index in range(len(node))]
            return Records(node, pointers)
        return None

    def _visit_object(self, node: Record, place: Place) -> None:
        if len(node) > _MOST_MEMBERS:
            self._notes.add(Topic.TOO_LARGE, place.heading)
            return
        numbers = OwnNumbers(node, place, self._keys, self._notes, self._data)
        self.candidates += numbers.candidates()

        sections = self._sections(node, numbers)
        members = alike_keys(sections, place.heading, self._keys)
        differ = sizes_differ([sections[key] for key in members], self._keys)
        axis = axis_of_keys(place.heading, members, self._keys, differ) if members else None
        for key, section in sections.items():
            if key in members:
                inside = place.below(Step(key, axis), pointer=place.pointer_to(key))
            else:
                inside = self._place_of_lone_section(key, section, place, numbers)
            self.visit(section, inside)

    def _sections(self, node: Record, numbers: OwnNumbers) -> dict[str, Any]:
        """The objects and arrays in `node` that may hold results."""
        sections = {}
        for key, value in node.items():
            is_section = isinstance(value, dict | list | Records) and key not in numbers.amounts
            if not is_section or not value:
                continue
            if kind := self._keys.section_kind(key):
                self._notes.leave_out(key, kind)
            else:
                sections[key] = value
        return sections

    def _place_of_lone_section(self, key: str, section: Any, place: Place, numbers: OwnNumbers) -> Place:
        pointer = place.pointer_to(key)
        if not isinstance(section, dict):
            return place.below(Step(key, is_heading=True), pointer=pointer)
        score = only_score_among(numbers.amounts, self._keys)
        if score and self._is_bare_breakdown(key, section, place):
            return place.below(Step(score), Step(key), pointer=pointer)
        inside = place.below(Step(key), pointer=pointer)
        is_about_all_items = vocabulary.is_wrapper(key) or self._keys.names_a_metric(key)
        if is_about_all_items:
            return inside._replace(totals=numbers.counts.totals)
        return inside

    def _is_bare_breakdown(self, key: str, section: Record, place: Place) -> bool:
        """In `{"f1": 0.5, "by_type": {"a": 0.4, "b": 0.6}}`, the numbers by type are F1s too."""
        has_own_metric = self._keys.names_a_metric(key) or place.metric_above(self._keys)
        if has_own_metric or not vocabulary.lists_slices(key):
            return False
        types = set(map(type, section.values()))
        return float in types and types <= {float, int}

    def _visit_records(self, records: Records, place: Place) -> None:
        heading = place.heading
        if len(records.rows) > _MOST_RECORDS:
            self._notes.add(Topic.TOO_LARGE, heading)
            return
        records, layout = self._laid_out(records, heading)
        for labels, rows in layout.partition(len(records.rows)).items():
            if self._is_full:
                self._notes.add(Topic.TOO_LARGE, heading)
                return
            if layout.holds_items:
                self._visit_items(records, rows, layout, place.below(*labels), heading)
            elif len(rows) == 1:
                row = layout.without_labels(records.rows[rows[0]])
                self.visit(row, place.below(*labels, pointer=records.pointers[rows[0]]))
            elif self._visit_means(records, rows, layout, place.below(*labels)):
                self._notes.add(Topic.REPEATS, heading)

    def _laid_out(self, records: Records, heading: str) -> tuple[Records, TableLayout]:
        """Among results, a `Total` row is one more. Among items or repeats, it would spoil their mean."""
        if totals := total_rows(records.rows):
            others = records.part([row for row in range(len(records.rows)) if row not in totals])
            layout = layout_of(others.rows, heading, self._keys)
            is_averaged = layout.holds_items or len(layout.partition(len(others.rows))) < len(others.rows)
            if is_averaged:
                self._notes.add(Topic.TOTAL_ROWS, *(jsonpath_of(records.pointers[row]) for row in sorted(totals)))
                return others, layout
        return records, layout_of(records.rows, heading, self._keys)

    def _visit_items(self, records: Records, rows: list[int], layout: TableLayout, place: Place, heading: str) -> None:
        if not self._visit_means(records, rows, layout, place):
            return
        self._notes.add(Topic.ITEMS, heading)
        if layout.id:
            self._notes.add(Topic.ITEM_IDS, layout.id.key)
        for step, group in layout.groups_of(rows):
            self._visit_means(records, group, layout, place.below(step))

    def _visit_means(self, records: Records, rows: list[int], layout: TableLayout, place: Place) -> bool:
        """Whether the records held anything to average."""
        part = records if len(rows) == len(records.rows) else records.part(rows)
        ids = layout.ids_of(rows)
        repeats = repeats_per_item(part.rows) if layout.id and not layout.id.is_unique else 1
        has_failure = records.has_failure and any_failed(part.rows)
        batch = Batch(part.pointers, layout.holds_items, ids, has_failure, repeats, layout.label_keys)
        means = folded(part.rows, batch, self._keys)
        before = len(self.candidates)
        self.visit(means, place)
        return len(self.candidates) > before
