"""How the records of an array are divided, once the role of each column is known."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from cortex_reports.results.plain.axes import Axis, Step
from cortex_reports.results.plain.columns import Column, Record


@dataclass
class TableLayout:
    holds_items: bool = False
    """Whether each record is one question or test, and not a result of its own."""
    id: Column | None = None
    labels: dict[Column, Axis] = field(default_factory=dict)
    """Records that differ in one of these are never averaged together."""
    groups: dict[Column, Axis] = field(default_factory=dict)
    """Items are averaged overall, and again by each of these."""
    qualifiers: list[Column] = field(default_factory=list)
    """These tell apart the few records that have the same labels."""

    def partition(self, size: int) -> dict[tuple[Step, ...], list[int]]:
        """The indices of the records that have the same labels, by those labels."""
        if not self.labels and not self.qualifiers:
            return {(): list(range(size))}
        alike_rows: dict[tuple[Step, ...], list[int]] = defaultdict(list)
        for row in range(size):
            alike_rows[self._steps_of(row)].append(row)
        partition: dict[tuple[Step, ...], list[int]] = defaultdict(list)
        for steps, rows in alike_rows.items():
            for qualifier, part in self._told_apart(rows).items():
                partition[_qualified(steps, qualifier)] += part
        return partition

    def _steps_of(self, row: int) -> tuple[Step, ...]:
        steps = []
        for column, axis in self.labels.items():
            if (cell := column.cells[row]) is not None:
                steps.append(Step(column.label_for(cell), axis))
        return tuple(steps)

    def _told_apart(self, rows: list[int]) -> dict[str, list[int]]:
        """By the values of those qualifiers in which they differ."""
        parts = {"": rows}
        for column in self.qualifiers:
            finer: dict[str, list[int]] = defaultdict(list)
            for name, part in parts.items():
                for addition, alike in _split_by(column, part).items():
                    finer[f"{name} {addition}".strip()] += alike
            parts = finer
        return parts

    def groups_of(self, rows: Sequence[int]) -> Iterator[tuple[Step, list[int]]]:
        for column, axis in self.groups.items():
            groups: dict[str, list[int]] = defaultdict(list)
            for row in rows:
                if (name := column.cells[row]) is not None:
                    groups[name].append(row)
            for name in sorted(groups):
                yield Step(name, axis), groups[name]

    @property
    def label_keys(self) -> set[str]:
        columns = (*self.labels, *self.groups, *self.qualifiers, self.id)
        return {column.key for column in columns if column}

    def without_labels(self, record: Record) -> dict[str, Any]:
        labels = self.label_keys
        return {key: value for key, value in record.items() if key not in labels}

    def ids_of(self, rows: Sequence[int]) -> list[str] | None:
        """None if any item lacks one, since pairing by position may pair unlike items."""
        if self.id is None:
            return None
        ids = [cell for row in rows if (cell := self.id.cells[row]) is not None]
        return ids if len(ids) == len(rows) else None


def _split_by(column: Column, rows: list[int]) -> dict[str, list[int]]:
    parts: dict[str, list[int]] = defaultdict(list)
    for row in rows:
        cell = column.cells[row]
        parts[column.label_for(cell) if cell else ""].append(row)
    return parts if len(parts) > 1 else {"": rows}


def _qualified(steps: tuple[Step, ...], qualifier: str) -> tuple[Step, ...]:
    """The first label takes the qualifier: `elm (diff)`."""
    if not steps or not qualifier:
        return steps
    first, *rest = steps
    return first._replace(text=f"{first.text} ({qualifier})"), *rest
