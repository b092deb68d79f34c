"""Sorts runs into groups that share a protocol, and into histories."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from cortex_reports.evidence.comparison import Comparison, compare_runs
from cortex_reports.model.run import OVERALL, PROTOCOL_FIELDS, Run, name_key

_MOST_COMPARISONS = 8


@dataclass
class Group:
    title: str
    runs: list[Run]
    """The baseline first, then oldest to newest."""

    @property
    def is_in_order(self) -> bool:
        """Whether names and dates say which run came after which."""
        rest = [run for run in self.runs if not run.is_named_baseline]
        return len(rest) < 2 or all(run.recorded_at for run in rest)

    @cached_property
    def comparisons(self) -> list[Comparison]:
        """The newest runs, each against the baseline."""
        usable = [run for run in self.runs if not run.incomplete]
        comparisons = (compare_runs(usable[0], run) for run in usable[:0:-1][:_MOST_COMPARISONS])
        return [comparison for comparison in comparisons if comparison.comparable]


def _natural(name: str) -> str:
    """So that run-9 comes before run-10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), name)


def _benchmark_of(run: Run) -> str:
    fallback = run.headline if run.format == "records" else run.format
    return str(run.identity.get("benchmark") or run.identity.get("corpus") or fallback)


def _protocol_of(run: Run) -> tuple[object, ...]:
    fields = (field for field in PROTOCOL_FIELDS if field != "hardware" or run.evaluator == "timing")
    # With no overall score, a run's slices are its tasks. Two tools' files are seldom one system's before and after.
    slices = frozenset(m.slice for m in run.measurements)
    kind = (run.evaluator, None if run.format.startswith("retrieval-") else run.format, OVERALL in slices or slices)
    return *kind, name_key(_benchmark_of(run)), *(name_key(run.identity.get(field)) for field in fields)


def _grouped(keyed: Iterable[tuple[object, Run]]) -> list[Group]:
    members: dict[object, list[Run]] = {}
    for key, run in keyed:
        if run.measurements:
            members.setdefault(key, []).append(run)
    for runs in members.values():
        # A baseline may be measured after the runs that it precedes, so its name outranks its date.
        runs.sort(key=lambda run: (not run.is_named_baseline, run.recorded_at or "", _natural(run.name)))
    return [Group(_benchmark_of(runs[0]), runs) for runs in members.values()]


def by_protocol(runs: Iterable[Run]) -> list[Group]:
    """A published figure is not set against another party's unless a doc asks for it."""
    return _grouped(
        ((_protocol_of(run), run.ran_by, run.publication and (run.system, run.publication.source)), run) for run in runs
    )


def histories(runs: Iterable[Run]) -> list[Group]:
    """One party's runs of one system on one benchmark, whatever their protocols."""
    dated = (run for run in runs if (run.recorded_at or run.is_named_baseline) and not run.incomplete)
    groups = _grouped(((run.system, run.ran_by, run.evaluator, name_key(_benchmark_of(run))), run) for run in dated)
    return [group for group in groups if len(group.runs) > 1]
