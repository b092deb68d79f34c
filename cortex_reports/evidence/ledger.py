"""Five questions about a published figure: who ran it, against what, how it is stated, on whose benchmark,
and whether anyone independent has repeated it."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from cortex_reports.evidence.change import interval_of
from cortex_reports.evidence.comparison import compare_identities
from cortex_reports.evidence.differences import same_system
from cortex_reports.model import units
from cortex_reports.model.decimals import exact, rounds_to
from cortex_reports.model.metric import metric_named
from cortex_reports.model.publication import Figure, Stake
from cortex_reports.model.run import OVERALL, SYSTEM_FIELDS, Measurement, Run, name_key

Sighting = tuple[Run, Measurement]


class Entry(NamedTuple):
    run: Run
    measurement: Measurement
    figure: Figure
    stake: Stake
    recomputed: float | None
    """The stated gain, worked out again from its operands."""
    gain_differs: bool
    disputes: tuple[Sighting, ...]
    replications: tuple[Sighting, ...]


def stake_of(run: Run, on_file: Sequence[Run]) -> Stake:
    """As the file or the configuration says; else whoever makes a system on file has one."""
    if run.stake:
        return run.stake
    party = name_key(run.ran_by)
    if party == name_key(run.system):
        return "vendor"
    return "rival" if any(party == name_key(other.system) for other in on_file) else "none"


def _places(number: float) -> int:
    text = repr(float(number)).removesuffix(".0")
    return 12 if "e" in text else len(text.partition(".")[2])


def _agrees(one: Measurement, other: Measurement) -> bool:
    """Equal once the finer figure is rounded like the coarser."""
    scale = units.factor(other.unit or "", one.unit or "")
    if one.value is None or other.value is None or scale is None:
        return False
    first, second = exact(one.value), exact(other.value)
    least = {units.FRACTION: 2}
    return rounds_to(second * scale, first, max(_places(one.value), least.get(one.unit or "", 0))) or rounds_to(
        first / scale, second, max(_places(other.value), least.get(other.unit or "", 0))
    )


def _is_within_interval(one: Measurement, other: Measurement) -> bool:
    interval, scale = interval_of(other), units.factor(one.unit or "", other.unit or "")
    return bool(interval and scale and one.value is not None and interval[0] <= one.value * scale <= interval[1])


def _other_parties(run: Run, measurement: Measurement, on_file: Sequence[Run]) -> Iterator[Sighting]:
    """The same figure for the same system and benchmark, as others measured it."""
    benchmark = run.identity.get("benchmark") or run.identity.get("corpus")
    for other in on_file:
        if name_key(other.ran_by) == name_key(run.ran_by) or not same_system(run, other) or benchmark is None:
            continue
        is_same_benchmark = name_key(other.identity.get("benchmark") or other.identity.get("corpus")) == name_key(
            benchmark
        )
        if is_same_benchmark and not any(d.field in SYSTEM_FIELDS for d in compare_identities(run, other).differences):
            for twin in other.measurements:
                if twin.value is not None and (metric_named(twin.metric).key, twin.slice) == (
                    metric_named(measurement.metric).key,
                    measurement.slice,
                ):
                    yield other, twin


def replications(run: Run, measurement: Measurement, on_file: Sequence[Run]) -> tuple[Sighting, ...]:
    """Runs under the same protocol that agree with it, by a party with no stake. A copy of the file is none."""
    return tuple(
        (other, twin)
        for other, twin in _other_parties(run, measurement, on_file)
        if other.ran_by and stake_of(other, on_file) == "none" and not other.false_flags and not other.incomplete
        if not (run.measured_fields and other.measured_fields == run.measured_fields)
        if compare_identities(run, other).comparable
        and (_agrees(measurement, twin) or _is_within_interval(measurement, twin))
    )


def disputes(run: Run, measurement: Measurement, on_file: Sequence[Run]) -> tuple[Sighting, ...]:
    if measurement.value is None or run.evaluator_of(measurement) == "timing":
        return ()
    repeated = {other.path for other, _ in replications(run, measurement, on_file)}
    others = _other_parties(run, measurement, on_file)
    return tuple(
        (other, twin) for other, twin in others if other.path not in repeated and not _agrees(measurement, twin)
    )


def _recomputed(figure: Figure, value: float | None) -> Fraction | None:
    if figure.baseline_value is None or value is None:
        return None
    change, baseline = exact(value) - exact(figure.baseline_value), exact(figure.baseline_value)
    if figure.gain_kind in (None, "absolute"):
        return change
    return 100 * change / baseline * (-1 if figure.gain_kind == "reduction" else 1) if abs(baseline) > 1e-100 else None


def entries(run: Run, on_file: Sequence[Run]) -> Iterator[Entry]:
    whole_run = [Figure(m.metric, m.slice) for m in run.measurements if m.slice == OVERALL]
    for figure in run.publication.figures if run.publication else whole_run:
        if measurement := run.find(figure.metric, figure.slice):
            gain, differs = _recomputed(figure, measurement.value), False
            if gain is not None and figure.gain is not None:
                stated = exact(figure.gain)
                differs = not (
                    gain > stated if figure.gain_bound == "over" else rounds_to(gain, stated, _places(figure.gain))
                )
            sightings = disputes(run, measurement, on_file), replications(run, measurement, on_file)
            yield Entry(
                run,
                measurement,
                figure,
                stake_of(run, on_file),
                None if gain is None else float(gain),
                differs,
                *sightings,
            )
