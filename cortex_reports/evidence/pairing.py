"""Finds each measurement's counterpart in another run: the same metric, slice and system."""

from typing import NamedTuple

from cortex_reports.model.metric import spelling_key
from cortex_reports.model.run import Measurement, Run
from cortex_reports.model.text import name_key


class Counterparts(NamedTuple):
    before: Measurement
    after: Measurement

    @property
    def is_guessed(self) -> bool:
        return self.before.is_guessed or self.after.is_guessed

    @property
    def is_spelled_alike(self) -> bool:
        return spelling_key(self.before.metric) == spelling_key(self.after.metric)


class Pairing(NamedTuple):
    pairs: list[Counterparts]
    """In the order of the first run."""
    only_before: list[Measurement]
    only_after: list[Measurement]


def _as_written(measurement: Measurement) -> tuple[str, str]:
    return measurement.metric, measurement.slice


def _as_spelled(measurement: Measurement) -> tuple[str, str]:
    return spelling_key(measurement.metric), measurement.slice.casefold()


def _as_meant(measurement: Measurement) -> tuple[str, str]:
    slice_name = name_key(measurement.slice) if measurement.is_guessed else measurement.slice.casefold()
    return measurement.measures.key, slice_name


# Closest first, so that a file with both `time_ms` and `time_s` pairs each with its own.
_WAYS_TO_MATCH = (_as_written, _as_spelled, _as_meant)


def pair_measurements(before: Run, after: Run) -> Pairing:
    # Two files of one system each are compared whatever they call it.
    by_system = len(before.systems) > 1 or len(after.systems) > 1

    def system_key(run: Run, measurement: Measurement) -> str:
        return name_key(run.system_of(measurement)) if by_system else ""

    unpaired_before = dict(enumerate(before.measurements))
    unpaired_after = dict(enumerate(after.measurements))
    pairs: dict[int, Counterparts] = {}
    for names_of in _WAYS_TO_MATCH:
        waiting: dict[tuple[str, ...], list[int]] = {}
        for index, measurement in reversed(unpaired_after.items()):
            key = (*names_of(measurement), system_key(after, measurement))
            waiting.setdefault(key, []).append(index)
        for index, measurement in list(unpaired_before.items()):
            key = (*names_of(measurement), system_key(before, measurement))
            if waiting.get(key):
                counterpart = unpaired_after.pop(waiting[key].pop())
                pairs[index] = Counterparts(unpaired_before.pop(index), counterpart)
    in_order = [pairs[index] for index in sorted(pairs)]
    return Pairing(in_order, list(unpaired_before.values()), list(unpaired_after.values()))
