"""Regenerates the configured fixtures, or checks that they would not change."""

import multiprocessing
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

from cortex_reports.files.source import jsonpath_of, read_source, walk
from cortex_reports.harness.datasets.loading import load_dataset, select
from cortex_reports.harness.datasets.model import Dataset
from cortex_reports.harness.environment import Checkout, sample_checkout
from cortex_reports.harness.execution import execute
from cortex_reports.harness.profile import Profile, find_profile
from cortex_reports.harness.report import Report, evidence_report
from cortex_reports.harness.writing import write_report
from cortex_reports.model.errors import UnreadableError, UsageError
from cortex_reports.project.config import ConfigFile

_RUNS = (1, 2)
_VARIABLE = {"run_id", "report_id", "build", "hardware", "resources", "latency", "throughput", "intervals"}


class Fixture(NamedTuple):
    dataset: Dataset
    profile: Profile
    files: tuple[Path, ...]


class Status(NamedTuple):
    file: Path
    drift: str | None
    """Why the file is, or had to be, written again."""


def configured_fixtures(file: ConfigFile) -> list[Fixture]:
    if not file.config.fixtures:
        raise UsageError("no fixture is configured: add a [[fixtures]] table with `dataset` and `profiles`")
    fixtures = []
    for entry in file.config.fixtures:
        dataset = select(load_dataset(file.root / entry.dataset), entry.split, None, judged=False)
        for name in entry.profiles:
            files = tuple(file.root / entry.out / f"{name}-run-{number}.json" for number in _RUNS)
            fixtures.append(Fixture(dataset, find_profile(file, name), files))
    if len({fixture.files for fixture in fixtures}) < len(fixtures):
        raise file.error(("fixtures",), "would write one file twice: give each table its own `out`")
    return fixtures


def _run_all(fixtures: Sequence[Fixture], checkout: Checkout) -> list[Report]:
    return [evidence_report(f.dataset, f.profile, execute(f.dataset, f.profile), checkout, "all") for f in fixtures]


def _stored(file: Path) -> Any:
    try:
        data = read_source(file).data
    except UnreadableError:
        return None
    return data if isinstance(data, dict) and isinstance(data.get("build"), dict) else None


def _drift(stored: Report | None, fresh: Report) -> str | None:
    """The first deterministic field that differs."""
    if stored is None:
        return "it is missing or unreadable"
    old, new = ({p: v for p, v in walk(report) if _VARIABLE.isdisjoint(p)} for report in (stored, fresh))
    changed = [pointer for pointer in (*new, *old) if old.get(pointer) != new.get(pointer)]
    if not changed:
        return None
    pointer = next((pointer for pointer in changed if pointer[-1] == "stable_id"), changed[0])
    return f"`{jsonpath_of(pointer)}` was {old.get(pointer)!r}, and is now {new.get(pointer)!r}"


def check_fixtures(file: ConfigFile) -> list[Status]:
    fixtures = configured_fixtures(file)
    reports = _run_all(fixtures, Checkout("unused", ()))
    return [
        Status(path, _drift(_stored(path), report))
        for f, report in zip(fixtures, reports, strict=True)
        for path in f.files
    ]


def regenerate_fixtures(file: ConfigFile) -> list[Status]:
    fixtures = configured_fixtures(file)
    checkout = sample_checkout(file.root, (path for fixture in fixtures for path in fixture.files))
    # Each run has a process of its own, so the two share no state.
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as pool:
        rounds = [pool.submit(_run_all, fixtures, checkout).result() for _ in _RUNS]
    plans = [
        (fixture, reports, _reasons(fixture, reports)) for fixture, *reports in zip(fixtures, *rounds, strict=True)
    ]
    statuses = []
    for fixture, reports, reasons in plans:
        for path, report, reason in zip(fixture.files, reports, reasons, strict=True):
            if reason:
                write_report(path, report)
            statuses.append(Status(path, reason))
    return statuses


def _reasons(fixture: Fixture, reports: list[Report]) -> list[str | None]:
    if disagreement := _drift(*reports):
        raise UsageError(f"two runs of `{fixture.profile.name}` disagree, so nothing was written: {disagreement}")
    stored = list(map(_stored, fixture.files))
    reasons = [
        _drift(old, new) or ("it was recorded as dirty" if old["build"].get("dirty") else None)
        for old, new in zip(stored, reports, strict=True)
    ]
    kept = [new if reason else old for old, new, reason in zip(stored, reports, reasons, strict=True)]
    if any(kept[0].get(key) != kept[1].get(key) for key in ("build", "hardware")):
        return [reason or "its twin has another commit or machine, so it would repeat nothing" for reason in reasons]
    return reasons
