"""Sorts runs into groups that share a protocol, and into histories."""

import re
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property

from cortex_reports.evidence.comparison import Comparison, benchmark_of, compare_runs, protocol_key
from cortex_reports.model.run import Run
from cortex_reports.model.text import name_key

_MOST_COMPARISONS = 8


@dataclass
class Group:
    title: str
    runs: list[Run]
    """The baseline first, then oldest to newest."""

    @property
    def is_in_order(self) -> bool:
        """Whether names and dates say which run came after which."""
        later_runs = [run for run in self.runs if not run.is_named_baseline]
        return len(later_runs) < 2 or all(run.recorded_at for run in later_runs)

    @cached_property
    def comparisons(self) -> list[Comparison]:
        """The newest runs, newest first, each against the baseline."""
        complete = [run for run in self.runs if not run.incomplete]
        newest = complete[1:][-_MOST_COMPARISONS:]
        comparisons = [compare_runs(complete[0], run) for run in reversed(newest)]
        return [comparison for comparison in comparisons if comparison.comparable]


def by_protocol(runs: Iterable[Run]) -> list[Group]:
    return _grouped(runs, _protocol_and_party)


def histories(runs: Iterable[Run]) -> list[Group]:
    """One party's runs of one system on one benchmark, whatever their protocols."""
    groups = _grouped(filter(_has_place_in_time, runs), _series)
    return [group for group in groups if len(group.runs) > 1]


def _protocol_and_party(run: Run) -> Hashable:
    if run.is_plain:
        # Nothing in plain data says that two files are one system's before and after.
        return run.name
    # A published figure is not set against another party's unless a doc asks for it.
    if run.publication:
        return protocol_key(run), run.ran_by, run.system, run.publication.source
    return protocol_key(run), run.ran_by


def _has_place_in_time(run: Run) -> bool:
    if run.is_plain or run.incomplete:
        return False
    return bool(run.recorded_at) or run.is_named_baseline


def _series(run: Run) -> Hashable:
    return run.system, run.ran_by, run.evaluator, name_key(benchmark_of(run))


def _grouped(runs: Iterable[Run], key_of: Callable[[Run], Hashable]) -> list[Group]:
    members: dict[Hashable, list[Run]] = {}
    for run in runs:
        if run.measurements:
            members.setdefault(key_of(run), []).append(run)

    groups = []
    for alike in members.values():
        alike.sort(key=_age)
        groups.append(Group(_title(alike[0]), alike))
    return groups


def _title(run: Run) -> str:
    if run.is_plain:
        return str(run.identity.get("benchmark") or run.name)
    return benchmark_of(run)


def _age(run: Run) -> tuple[bool, str, str]:
    """A baseline may be measured after the runs that it precedes, so its name outranks its date."""
    # Padded, so that run-9 comes before run-10.
    padded_name = re.sub(r"\d+", lambda digits: digits[0].zfill(20), run.name)
    return not run.is_named_baseline, run.recorded_at or "", padded_name
