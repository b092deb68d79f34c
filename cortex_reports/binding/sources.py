"""Everything in a project that a number could come from, with the words that name it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import PurePosixPath

from cortex_reports.language.concepts import ACCURACY, NO_WORDS, TIME, WHOLE, Concepts, Words
from cortex_reports.model import units
from cortex_reports.model.run import OVERALL, Measurement, Run
from cortex_reports.project.project import Project
from cortex_reports.project.selectors import artifact_reference, headline_of, short_reference
from cortex_reports.results.citable_values import CitableValue, citable_values
from cortex_reports.results.raw_values import RawValue, RawValues

_MOST_VALUES = 5000
_STATED_FIELDS = ("benchmark", "model", "split", "judge")


@dataclass(frozen=True, eq=False)
class NumberSource:
    """A measurement of a known format, or a raw value of a plain file."""

    concepts: Concepts
    run: Run
    metric: Words
    part: Words
    """The words of its slice, or of the keys and row that lead to it. Empty for the whole run."""
    other_part: Words
    """A second name for the part."""
    is_default: bool
    """Whether a doc that names no metric means this one."""
    settings: tuple[tuple[str, str], ...]
    """What it was run on, where that varies within its file."""
    measurement: Measurement | None = None
    raw_expression: str = ""

    @cached_property
    def stated(self) -> dict[str, str]:
        """Its `benchmark`, `model`, `split`, `judge` and `shots`, as far as its file gives them."""
        identity = {key: str(value) for key, value in self.run.identity.items() if key in _STATED_FIELDS}
        return identity | dict(self.settings)

    @cached_property
    def expression(self) -> str:
        if self.measurement:
            return short_reference(self.run, self.measurement)
        return self.raw_expression

    @cached_property
    def benchmark(self) -> Words:
        stated = self.concepts.of(str(self.run.identity.get("benchmark", "")))
        in_names = self.concepts.of(self.run.path) | self.part | self.metric
        return stated | (in_names & self.concepts.benchmarks)

    @cached_property
    def run_words(self) -> Words:
        run = self.run
        is_our_own = run.stake == "vendor" and not run.ran_by
        system = None if is_our_own else run.system
        file_name = PurePosixPath(run.path).name
        names = (run.name, file_name, system, run.identity.get("model"), run.identity.get("profile"))
        return self.concepts.of(" ".join(str(name) for name in names if name)) | self.benchmark

    @cached_property
    def series(self) -> Words:
        """Shared by the files of one run on several benchmarks, as `third-locomo` and `third-dmr` are."""
        return self.concepts.of(self.run.path) - self.benchmark

    @cached_property
    def words(self) -> Words:
        part = self.part | self.other_part
        return self.run_words | self.metric | (part or {WHOLE})


def find_sources(project: Project, concepts: Concepts) -> list[NumberSource]:
    sources: list[NumberSource] = []
    for artifact in project.artifacts:
        if not artifact.run or not artifact.source or artifact.is_broken:
            continue
        if artifact.is_plain:
            sources += _raw_sources(concepts, artifact.run, artifact.source.data)
        else:
            sources += _stated_sources(concepts, artifact.run)
    return sources


def _stated_sources(concepts: Concepts, run: Run) -> Iterator[NumberSource]:
    headline = headline_of(run)
    default_metric = headline.metric if headline else run.headline
    has_one_metric = len({measurement.metric for measurement in run.measurements}) == 1
    has_one_slice = len({measurement.slice for measurement in run.measurements}) == 1
    for measurement in run.measurements:
        if measurement.value is None:
            continue
        metric = _metric_words(concepts, run, measurement)
        part = _slice_words(concepts, measurement.slice, has_one_slice)
        stands_in_for_headline = not run.headline and metric == {ACCURACY}
        yield NumberSource(
            concepts,
            run,
            metric,
            part,
            other_part=concepts.of(measurement.label or "") if part else NO_WORDS,
            is_default=has_one_metric or measurement.metric == default_metric or stands_in_for_headline,
            settings=measurement.settings,
            measurement=measurement,
        )


def _metric_words(concepts: Concepts, run: Run, measurement: Measurement) -> Words:
    words = concepts.of(measurement.metric) - concepts.listed("metric_aside")
    is_a_time = run.evaluator_of(measurement) == "timing" and units.dimension(measurement.unit) == "time"
    if is_a_time and not words:
        return frozenset({TIME})
    return words


def _slice_words(concepts: Concepts, name: str, is_only_slice: bool) -> Words:
    for split_case in (True, False):
        if words := concepts.of(name, split_case) - {WHOLE}:
            return words
    if name == OVERALL or is_only_slice:
        return NO_WORDS
    return frozenset({name.lower()})


def _raw_sources(concepts: Concepts, run: Run, data: object) -> Iterator[NumberSource]:
    """Each is cited by its JSONPath, so that no marker depends on what was inferred of the file."""
    raw_values = RawValues(run, data)
    labels = {measurement.pointer: measurement.label for measurement in run.measurements}
    for value in islice(citable_values(data), _MOST_VALUES):
        found = raw_values.at(value.pointer, value.content)
        name = found.metric.name if isinstance(found, RawValue) else found.metric
        metric = concepts.of(name) - {WHOLE}
        part = concepts.of(" ".join(value.keys[:-1])) | concepts.of(" ".join(value.row_names))
        if name != value.keys[-1]:
            # A key above it, or its row, names the metric.
            part -= metric
        label = None if value.is_mean else labels.get(value.pointer)
        yield NumberSource(
            concepts,
            run,
            metric,
            part - {WHOLE},
            other_part=concepts.of(label or ""),
            is_default=metric <= {ACCURACY},
            settings=value.identity,
            raw_expression=_raw_expression(run, value),
        )


def _raw_expression(run: Run, value: CitableValue) -> str:
    reference = f"{artifact_reference(run)}#{value.jsonpath}"
    return f"mean({reference})" if value.is_mean else reference
