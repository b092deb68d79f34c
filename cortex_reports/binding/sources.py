"""Everything in a project that a number could come from, with the words that name it."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations, islice
from typing import Any

from cortex_reports.binding.words import BENCHMARKS, WHOLE, words
from cortex_reports.files.source import jsonpath_of, walk
from cortex_reports.model.run import Measurement, Pointer, Run
from cortex_reports.model.text import name_key
from cortex_reports.project.project import Project
from cortex_reports.project.selectors import artifact_reference, headline_of, short_reference
from cortex_reports.results.reading import finite

# A longer array holds items, whose means are results; its rows are not.
_MOST_ROWS = 200
_FEWEST_ITEMS = 10
_MOST_VALUES = 5000
_SWEPT = re.compile(r"(?i)(?:^|[_ ])(?:k|size|step|epoch|seed|dim\w*|alpha|threads|category|id|version)$")
_STATED = {"benchmark": "benchmark", "dataset": "benchmark", "model": "model", "modelname": "model", "split": "split"}
_SETTINGS = words("config configuration settings params parameters args options seed version thresholds")


@dataclass(frozen=True, eq=False)
class Source:
    run: Run
    metric: frozenset[str]
    part: frozenset[str]
    """The words of its slice, or of the keys and row that lead to it. Empty for the whole run."""
    measurement: Measurement | None = None
    raw: str = ""
    """The expression, where it is not a measurement."""
    is_default: bool = False
    """Whether a doc that names no metric means this one."""
    other_part: frozenset[str] = frozenset()
    """A second name for the slice."""
    fields: tuple[tuple[str, str], ...] = ()
    """What the objects around a raw value say that it was run on, outermost first."""

    @cached_property
    def stated(self) -> dict[str, str]:
        """Its `benchmark`, `model`, `split`, `judge` and `shots`, as far as its file gives them."""
        identity = {key: str(value) for key, value in self.run.identity.items() if key in (*_STATED.values(), "judge")}
        return identity | dict(self.fields) | dict(self.measurement.settings if self.measurement else ())

    @cached_property
    def expression(self) -> str:
        return short_reference(self.run, self.measurement) if self.measurement else self.raw

    @cached_property
    def benchmark(self) -> frozenset[str]:
        stated = words(str(self.run.identity.get("benchmark", "")))
        return stated | (BENCHMARKS & (words(self.run.path) | self.part | self.metric))

    @cached_property
    def origin(self) -> frozenset[str]:
        """The words of its run."""
        run = self.run
        system = None if run.stake == "vendor" and not run.ran_by else run.system
        names = (run.name, run.path.rpartition("/")[2], system, *map(run.identity.get, ("model", "profile")))
        return words(" ".join(str(name) for name in names if name)) | self.benchmark

    @cached_property
    def family(self) -> frozenset[str]:
        """Shared by the files of one run on several benchmarks, as `third-locomo` and `third-dmr` are."""
        return words(self.run.path) - self.benchmark

    @cached_property
    def words(self) -> frozenset[str]:
        return self.origin | self.metric | (self.part | self.other_part or {WHOLE})


def find_sources(project: Project) -> list[Source]:
    found: list[Source] = []
    for artifact in project.artifacts:
        if artifact.run and artifact.source and not artifact.is_broken:
            raw = islice(_raw_values(artifact.run, artifact.source.data, "", (), frozenset()), _MOST_VALUES)
            found += raw if artifact.is_plain else _measurements(artifact.run)
    return found


def _measurements(run: Run) -> Iterator[Source]:
    headline, metrics = headline_of(run), {m.metric for m in run.measurements}
    slices = {m.slice for m in run.measurements}
    for m in run.measurements:
        is_default = len(metrics) == 1 or m.metric == (headline.metric if headline else run.headline)
        metric = words(m.metric) - {"fixed"}
        is_default = is_default or (not run.headline and metric == {"accuracy"})
        if run.evaluator_of(m) == "timing" and m.unit in ("s", "ms", "µs", "ns") and not metric:
            metric = words("time")
        part = words(m.slice) - {WHOLE} or words(m.slice, split_case=False) - {WHOLE}
        if m.slice != "overall" and not part and len(slices) > 1:
            part = frozenset({m.slice.lower()})
        if m.value is not None:
            yield Source(
                run, metric, part, m, is_default=is_default, other_part=words(m.label or "") if part else frozenset()
            )


def _raw_values(run: Run, data: Any, path: str, keys: Pointer, row: frozenset[str]) -> Iterator[Source]:
    if isinstance(data, dict):
        fields = tuple((_STATED[name_key(k)], v) for k, v in data.items() if name_key(k) in _STATED and _is_name(v))
        for key, value in data.items():
            if not (words(key) and words(key) <= _SETTINGS) and not re.search(r"[|\r\n<>]|--", key):
                for source in _raw_values(run, value, _joined(path, key), (*keys, key), row):
                    yield replace(source, fields=fields + source.fields) if fields else source
    elif isinstance(data, list) and all(isinstance(item, dict) for item in data):
        if len(data) >= _FEWEST_ITEMS:
            yield from _means(run, data, path, keys, row)
        for selector, named, record in _rows(data) if len(data) <= _MOST_ROWS else ():
            yield from _raw_values(run, record, path + selector, keys, row | named)
    elif keys and finite(data) is not None:
        yield _raw(run, f"{artifact_reference(run)}#{path}", keys, row)


def _joined(path: str, *keys: str | int) -> str:
    step = jsonpath_of(keys)
    return path + ("." if path and step[0] != "[" else "") + step


def _raw(run: Run, expression: str, keys: Pointer, row: frozenset[str]) -> Source:
    metric, above = words(str(keys[-1])), words(" ".join(map(str, keys[:-1])))
    return Source(
        run, metric - {WHOLE}, (above | row) - {WHOLE}, raw=expression, is_default=metric <= {WHOLE, "accuracy"}
    )


def _means(run: Run, records: list[dict[str, Any]], path: str, keys: Pointer, row: frozenset[str]) -> Iterator[Source]:
    columns: dict[Pointer, int] = defaultdict(int)
    for record in records:
        for pointer, value in walk(record):
            columns[pointer] += isinstance(value, bool) or finite(value) is not None
    for pointer, count in columns.items():
        is_field = all(isinstance(step, str) and not re.search(r"[|\r\n<>]|--", step) for step in pointer)
        if count == len(records) and is_field:
            expression = f"mean({artifact_reference(run)}#{_joined(path + '[*]', *pointer)})"
            yield _raw(run, expression, (*keys, *pointer), row)


def _rows(records: list[dict[str, Any]]) -> Iterator[tuple[str, frozenset[str], dict[str, Any]]]:
    """Each row is selected by the fields that tell it apart. By position, a new row would rebind them all."""
    keys = [key for key in (records[0] if records else ()) if re.fullmatch(r"(?!.*(?i:date|time|host|--))[\w -]+", key)]
    texts = [key for key in keys if all(_is_name(record.get(key)) for record in records)]
    settings = [key for key in keys if key == keys[0] or _SWEPT.search(key)]
    numbers = [key for key in settings if all(finite(record.get(key)) is not None for record in records)]
    choices = (fields for size in (1, 2, 3) for fields in combinations([*texts, *numbers][:10], size))
    fields = next((f for f in choices if len({tuple(r[key] for key in f) for r in records}) == len(records)), ())
    if len(records) == 1:
        yield "[*]", frozenset(), records[0]
    for record in records if fields and len(records) > 1 else ():
        tests = " && ".join(f"{_joined('@', key)}=={record[key]!r}" for key in fields)
        named = words(" ".join(str(record[key]) for key in fields))
        yield f"[?{tests}]", named, {key: value for key, value in record.items() if key not in fields}


def _is_name(value: object) -> bool:
    return isinstance(value, str) and re.fullmatch(r"(?!.*--)[\w @:/.+=,()-]{1,80}", value) is not None
