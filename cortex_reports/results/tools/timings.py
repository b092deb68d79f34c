"""pytest-benchmark's and hyperfine's JSON. Each test or command is a slice."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from statistics import median
from typing import Any

from pydantic import Field

from cortex_reports.files.source import Source
from cortex_reports.model import units
from cortex_reports.model.decimals import stored_as
from cortex_reports.model.findings import Problem
from cortex_reports.model.run import Measurement, Pointer, Run, hardware, known
from cortex_reports.results.reading import FileReading, contradiction
from cortex_reports.results.recount import distinct_ids
from cortex_reports.results.tools.field_types import Loose, Score, Size, score_in, typed
from cortex_reports.stats.intervals import mean

# With fewer repeats than this, the normal interval of a mean is too narrow.
_ENOUGH_FOR_NORMAL = 30
# Wide enough for a file that keeps three significant digits.
_ROUNDING = 0.01
_REDUCERS: dict[str, Callable[[Sequence[float]], float]] = {"mean": mean, "median": median, "min": min, "max": max}


class _Summary(Loose):
    median: Score = None
    mean: Score = None
    min: Score = None
    max: Score = None
    stddev: Score = None


def _statistics(
    summary: _Summary,
    name: str,
    at: Pointer,
    n: int,
    timings: Sequence[float | None],
    unit: str = "s",
    prefix: str = "",
) -> Iterator[Measurement]:
    samples = tuple(timing for timing in timings if timing is not None)
    for key in (key for key in _Summary.model_fields if key in summary.model_fields_set):
        has_error = key == "mean" and summary.stddev and n >= _ENOUGH_FOR_NORMAL
        yield Measurement(
            prefix + key,
            name,
            getattr(summary, key),
            unit,
            False,
            n or None,
            # Some files keep only the first few timings.
            samples=samples if key == "median" and len(samples) == n else (),
            stderr=(summary.stddev or 0) / n**0.5 if has_error else None,
            pointer=(*at, key),
        )


def _check(measurements: Sequence[Measurement]) -> Iterator[Problem]:
    """Each summary against its repeats, or else against its own range."""
    summaries: dict[Pointer, dict[str, Measurement]] = defaultdict(dict)
    for m in measurements:
        if m.pointer and m.value is not None:
            summaries[m.pointer[:-1]][str(m.pointer[-1])] = m
    for at, summary in summaries.items():
        stored = {key: m.value or 0 for key, m in summary.items() if key in _REDUCERS}
        if samples := summary["median"].samples if "median" in summary else ():
            expected = {key: (_REDUCERS[key](samples), f"the {key} of its {len(samples)} timings") for key in stored}
        else:
            low, high = stored.get("min", -math.inf), stored.get("max", math.inf)
            centres = (key for key in ("mean", "median") if key in stored)
            expected = {key: (min(max(stored[key], low), high), "or else within its min and max") for key in centres}
        for key, (value, because) in expected.items():
            if not (math.isclose(stored[key], value, rel_tol=_ROUNDING) or _is_rounded(stored[key], value)):
                yield contradiction((*at, key), stored[key], value, because)


def _is_rounded(stored: float, computed: float) -> bool:
    """`stored_as` alone would take any two timings of under a tenth of a microsecond for equal."""
    return stored >= 1e-4 and stored_as(stored, computed)


class _Stats(_Summary):
    rounds: Size
    data: list[Score] = Field(default_factory=list)


class _Benchmark(Loose):
    name: str
    fullname: str = ""
    stats: _Stats


class _Machine(Loose):
    system: str | None = None
    machine: str | None = None
    cpu: Any = None


class _Commit(Loose):
    id: str | None = None
    dirty: bool | None = None


class _PytestFile(Loose):
    benchmarks: list[_Benchmark]
    machine_info: _Machine
    commit_info: _Commit | None = None
    datetime: str | None = None


def read_pytest_benchmark(source: Source) -> FileReading:
    file = typed(_PytestFile, source.data, "pytest-benchmark")
    names = [benchmark.name for benchmark in file.benchmarks]
    if len(set(names)) < len(names):
        names = distinct_ids(benchmark.fullname or benchmark.name for benchmark in file.benchmarks)
    measurements: list[Measurement] = []
    for index, (name, benchmark) in enumerate(zip(names, file.benchmarks, strict=True)):
        stats = benchmark.stats
        measurements += _statistics(stats, name, ("benchmarks", index, "stats"), stats.rounds, stats.data)
    machine, commit = file.machine_info, file.commit_info or _Commit()
    cpu = machine.cpu.get("brand_raw") or machine.cpu.get("brand") if isinstance(machine.cpu, dict) else None
    run = Run(
        format="pytest-benchmark",
        evaluator="timing",
        identity=known(
            hardware=hardware(machine.system, machine.machine, cpu and str(cpu)),
            commit=None if commit.id == "unversioned" else commit.id,
            dirty=commit.dirty,
        ),
        measurements=tuple(measurements),
        headline="median",
        recorded_at=file.datetime,
        pointers={"dirty": ("commit_info", "dirty")},
    )
    return FileReading(run, tuple(_check(measurements)))


class _Quantity(_Summary):
    unit: str = "s"
    count: Size = 0


class _Command(_Summary):
    """Version 1 has the statistics and `times`; version 2 has `summary` and `measurements`."""

    command: str
    name: str | None = None
    times: list[Score] = Field(default_factory=list)
    exit_codes: list[int | None] = Field(default_factory=list)
    summary: dict[str, _Quantity] = Field(default_factory=dict)
    measurements: list[dict[str, Any]] = Field(default_factory=list)


class _Platform(Loose):
    os: str | None = None
    architecture: str | None = None


class _Metadata(Loose):
    start_time: str | None = None
    platform: _Platform | None = None


class _HyperfineFile(Loose):
    results: list[_Command]
    metadata: _Metadata | None = None


def read_hyperfine(source: Source) -> FileReading:
    file = typed(_HyperfineFile, source.data, "hyperfine")
    names = distinct_ids(result.name or result.command for result in file.results)
    measurements: list[Measurement] = []
    failures = []
    for index, (name, result) in enumerate(zip(names, file.results, strict=True)):
        measurements += _command(result, name, ("results", index))
        codes = [*result.exit_codes, *(repeat.get("exit_code", 0) for repeat in result.measurements)]
        if failed := sum(code != 0 for code in codes):
            failures.append(f"{failed} of {len(codes)} runs of `{name}` failed, and were timed")
    metadata = file.metadata or _Metadata()
    platform = metadata.platform or _Platform()
    run = Run(
        format="hyperfine",
        evaluator="timing",
        identity=known(hardware=hardware(platform.os, platform.architecture)),
        measurements=tuple(measurements),
        headline="mean",
        recorded_at=metadata.start_time,
        incomplete=failures[0] if failures else None,
    )
    return FileReading(run, tuple(_check(measurements)))


def _command(result: _Command, name: str, at: Pointer) -> Iterator[Measurement]:
    yield from _statistics(result, name, at, len(result.times), result.times)
    for key in sorted(result.summary, key=lambda key: key != "time_wall_clock"):
        quantity = result.summary[key]
        repeats = (repeat.get(key) for repeat in result.measurements)
        samples = [score_in(repeat.get("value")) for repeat in repeats if isinstance(repeat, dict)]
        prefix = "" if key == "time_wall_clock" else f"{key}."
        unit = units.canonical(quantity.unit)
        yield from _statistics(quantity, name, (*at, "summary", key), quantity.count, samples, unit, prefix)
