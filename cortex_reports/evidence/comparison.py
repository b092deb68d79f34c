"""Whether two runs may be compared, and what differs between them."""

import re
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from cortex_reports.evidence.change import Change, change_between
from cortex_reports.model.metric import Metric, metric_named
from cortex_reports.model.run import PROTOCOL_FIELDS, SYSTEM_FIELDS, UNKNOWN_CPU, Measurement, Run, name_key
from cortex_reports.model.units import factor

# Fields that count as unknown even when neither side records them.
_EXPECTED = {
    "answer-judge": ("benchmark", "subset", "n", "judge", "commit"),
    "answer-overlap": ("benchmark", "subset", "n", "commit"),
    "retrieval": ("corpus", "n", "commit"),
    "timing": ("hardware", "commit"),
}
_EXPECTED_OF_ANY = ("benchmark", "commit")


class Difference(NamedTuple):
    field: str
    kind: Literal["protocol", "system"]
    before: object
    after: object

    def __str__(self) -> str:
        return f"{self.field} ({self.before} against {self.after})"


@dataclass(frozen=True)
class Comparison:
    before: Run
    after: Run
    differences: tuple[Difference, ...]
    unknown: tuple[str, ...]
    rows: tuple[Change, ...] = ()
    """Empty when the runs are incomparable."""
    left_out: tuple[str, ...] = ()
    """Measurements with no counterpart, or timed on other hardware."""

    @property
    def comparable(self) -> bool:
        return not self.obstacles

    @property
    def obstacles(self) -> list[Difference]:
        return [difference for difference in self.differences if difference.kind == "protocol"]

    @property
    def unknown_protocol(self) -> list[str]:
        return [field for field in self.unknown if field in PROTOCOL_FIELDS]

    @property
    def changes(self) -> list[str]:
        """The system fields that differ, or may: a commit that is unknown is not the same commit."""
        fields = [difference.field for difference in self.differences if difference.kind == "system"]
        return ["commit", *fields] if "commit" in self.unknown else fields

    @property
    def confounded(self) -> bool:
        return len(self.changes) > 1 and "system" not in self.changes

    def why_incomparable(self) -> str:
        listed = ", ".join(map(str, self.obstacles))
        return f"`{self.before.name}` and `{self.after.name}` differ in {listed}, so no delta is given"


def same_value(field: str, one: object, other: object) -> bool:
    first, second = str(one).strip().casefold(), str(other).strip().casefold()
    if field == "commit" and min(len(first), len(second)) >= 7:
        return first.startswith(second) or second.startswith(first)
    if field in ("benchmark", "system"):
        return name_key(first) == name_key(second)
    return first == second


def clash(one: Metric, other: Metric) -> bool:
    """Whether the names alone show that two values measure different things."""
    quantities = {one.quantity, other.quantity} - {None}
    cutoffs = {one.cutoff, other.cutoff} - {None}
    return len(quantities) > 1 or len(cutoffs) > 1


def same_system(one: Run, other: Run) -> bool:
    return name_key(one.system) == name_key(other.system)


def _may_be_one_machine(one: str, other: str) -> bool:
    """Whether the platforms agree and a CPU is not recorded."""
    return any(
        vague.endswith(UNKNOWN_CPU) and rest.startswith(vague.removesuffix(UNKNOWN_CPU))
        for vague, rest in ((one, other), (other, one))
    )


def compare_identities(before: Run, after: Run, timed: bool = False) -> Comparison:
    timed = timed or "timing" in (before.evaluator, after.evaluator)
    expected = _EXPECTED.get("timing" if timed else after.evaluator or "", _EXPECTED_OF_ANY)
    differences, unknown = [], []
    for field in (*PROTOCOL_FIELDS, *SYSTEM_FIELDS):
        one, other = before.identity.get(field), after.identity.get(field)
        if field == "hardware" and not timed:
            continue
        if one is None or other is None:
            if one is not None or other is not None or field in expected:
                unknown.append(field)
        elif field == "hardware" and _may_be_one_machine(str(one), str(other)):
            unknown.append(field)
        elif not same_value(field, one, other):
            differences.append(Difference(field, "protocol" if field in PROTOCOL_FIELDS else "system", one, other))
    if before.evaluator and after.evaluator and before.evaluator != after.evaluator:
        differences.append(Difference("evaluator", "protocol", before.evaluator, after.evaluator))
    if not same_system(before, after):
        differences.append(
            Difference("system", "system", before.system or "this project", after.system or "this project")
        )
    return Comparison(before, after, tuple(differences), tuple(unknown))


def _measurement_differences(before: Measurement, after: Measurement, timed: bool) -> list[Difference]:
    found = []
    if metric_named(before.metric).key != metric_named(after.metric).key:
        only_k = re.sub(r"\d+$", "", metric_named(before.metric).key) == re.sub(
            r"\d+$", "", metric_named(after.metric).key
        )
        found.append(Difference("k" if only_k and not timed else "metric", "protocol", before.metric, after.metric))
    if before.unit and after.unit and factor(before.unit, after.unit) is None:
        found.append(Difference("unit", "protocol", before.unit, after.unit))
    for name, value in before.settings:
        if (other := dict(after.settings).get(name, value)) != value:
            found.append(Difference("protocol", "protocol", f"{name} {value}", f"{name} {other}"))
    if timed:
        # A timing's slice is a command, and its n is a number of repeats.
        return found
    if name_key(before.slice) != name_key(after.slice):
        found.append(Difference("subset", "protocol", before.slice, after.slice))
    elif before.n and after.n and before.n != after.n and not (before.inferred or after.inferred):
        found.append(Difference("n", "protocol", before.n, after.n))
    return found


def _other_items(before: Run, one: Measurement, after: Run, other: Measurement) -> list[Difference]:
    """Item IDs of different formats follow different schemes, so only those of one format are compared."""
    if before.format != after.format or not one.items or not other.items or one.n != other.n:
        return []
    missing = len(one.items.keys() - other.items.keys())
    return [Difference("subset", "protocol", f"{one.n} items", f"{missing} other items")] if missing else []


def _knowing_items(comparison: Comparison, one: Measurement, other: Measurement) -> Comparison:
    """Two runs of one benchmark that score the same items ran the same subset, recorded or not."""
    if one.items and other.items and one.items.keys() == other.items.keys() and "benchmark" not in comparison.unknown:
        return replace(comparison, unknown=tuple(field for field in comparison.unknown if field != "subset"))
    return comparison


def _with(comparison: Comparison, more: list[Difference]) -> Comparison:
    by_field = {difference.field: difference for difference in reversed((*comparison.differences, *more))}
    order = dict.fromkeys(difference.field for difference in (*comparison.differences, *more))
    unknown = tuple(field for field in comparison.unknown if field not in by_field)
    return replace(comparison, differences=tuple(by_field[field] for field in order), unknown=unknown)


def compare_measurements(before: Run, one: Measurement | None, after: Run, other: Measurement | None) -> Comparison:
    """The verdict on one pair of values. A raw value has no measurement, and keeps its run's protocol."""
    if before.path == after.path:
        return Comparison(before, after, (), ())
    timed = "timing" in (before.evaluator_of(one), after.evaluator_of(other))
    comparison = compare_identities(before, after, timed)
    if one is None or other is None:
        return comparison
    comparison = _knowing_items(comparison, one, other)
    return _with(comparison, _measurement_differences(one, other, timed) + _other_items(before, one, after, other))


def compare_runs(before: Run, after: Run) -> Comparison:
    comparison = compare_identities(before, after)
    counterparts = {(metric_named(m.metric).key, m.slice.casefold()): m for m in after.measurements}
    hardware = {str(run.identity.get("hardware")) for run in (before, after)}
    pairs, left_out, more = [], [], []
    for one in before.measurements:
        other = counterparts.pop((metric_named(one.metric).key, one.slice.casefold()), None)
        timed = before.evaluator_of(one) == "timing"
        if other is None or (one.evaluator == "timing" and len(hardware) > 1):
            left_out.append(one)
        else:
            pairs.append((one, other))
            more += _measurement_differences(one, other, timed) + _other_items(before, one, after, other)
    if not pairs and comparison.comparable:
        more.append(Difference("metric", "protocol", _measured(before), _measured(after)))
    comparison = _with(_knowing_items(comparison, *pairs[0]) if pairs else comparison, more)
    if not comparison.comparable:
        return comparison
    names = tuple(f"{m.metric}/{m.slice}" for m in (*left_out, *counterparts.values()))
    return replace(comparison, rows=tuple(change_between(*pair) for pair in pairs), left_out=names)


def _measured(run: Run) -> str:
    return ", ".join(f"{m.metric}/{m.slice}" for m in run.measurements[:3]) or "no measurement"
