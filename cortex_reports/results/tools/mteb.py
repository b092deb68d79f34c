"""One MTEB task's results, in the current layout or that of versions before 1.11."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from cortex_reports.files.source import Source, jsonpath_of, walk
from cortex_reports.model.decimals import stored_as
from cortex_reports.model.findings import Problem
from cortex_reports.model.run import OVERALL, Measurement, Pointer, Run, known
from cortex_reports.model.units import FRACTION
from cortex_reports.results.reading import REGENERATE, FileReading, contradiction
from cortex_reports.results.tools.field_types import Loose, score_in, typed
from cortex_reports.stats.intervals import mean

_SIMILARITIES = {"cos_sim", "cosine", "euclidean", "manhattan", "dot", "max", "similarity"}
_FULL_SETS = ({"ndcg_at_10", "map_at_10", "recall_at_10", "mrr_at_10"}, {"accuracy", "f1", "f1_weighted"})
_ROUNDING = 1e-5
"""MTEB rounds each experiment's score, and their mean, to six places."""


class _Task(Loose):
    task_name: str | None = None
    mteb_dataset_name: str | None = None
    dataset_revision: str | None = None
    scores: dict[str, list[dict[str, Any]]] | None = None


class _Part(NamedTuple):
    split: str
    subset: str
    pointer: Pointer
    scores: dict[str, Any]


def read(source: Source) -> FileReading:
    task = typed(_Task, source.data, "MTEB")
    parts = list(_legacy_parts(source.data) if task.scores is None else _parts(task.scores))
    measurements = tuple(m for part in parts for m in _measurements(part, parts))
    metrics, splits = {m.metric for m in measurements}, {part.split for part in parts}
    run = Run(
        format="mteb",
        evaluator="retrieval" if "ndcg_at_10" in metrics else "other",
        identity=known(
            benchmark=task.task_name or task.mteb_dataset_name,
            corpus=task.dataset_revision,
            split=splits.pop() if len(splits) == 1 else None,
        ),
        measurements=measurements,
        headline="main_score" if "main_score" in metrics else None,
    )
    return FileReading(run, tuple(problem for part in parts for problem in _check(part)))


def _check(part: _Part) -> Iterator[Problem]:
    scores = {name: value for name, stored in part.scores.items() if (value := score_in(stored)) is not None}
    experiments = part.scores.get("scores_per_experiment")
    for name, stored in scores.items() if isinstance(experiments, list) else ():
        values = [score_in(one.get(name)) if isinstance(one, dict) else None for one in experiments or ()]
        if values and None not in values:
            expected = mean([value or 0 for value in values])
            if abs(stored - expected) > _ROUNDING and not stored_as(stored, expected):
                yield contradiction((*part.pointer, name), stored, expected, f"the mean of {len(values)} experiments")
    # The file does not name its main metric, and one that was trimmed may have lost it.
    main = scores.pop("main_score", None)
    is_whole = any(scores.keys() >= metrics for metrics in _FULL_SETS)
    if main is not None and is_whole and not any(stored_as(main, v) or stored_as(v, main) for v in scores.values()):
        message = f"`{jsonpath_of((*part.pointer, 'main_score'))}` is {main}; expected one of the metrics beside it"
        yield Problem("arithmetic", (*part.pointer, "main_score"), message, REGENERATE)


def _parts(scores: dict[str, list[dict[str, Any]]]) -> Iterator[_Part]:
    for split, entries in scores.items():
        for index, entry in enumerate(entries):
            yield _Part(split, str(entry.get("hf_subset", "default")), ("scores", split, index), entry)


def _legacy_parts(data: dict[str, Any]) -> Iterator[_Part]:
    for split, scores in data.items():
        if isinstance(scores, dict):
            subsets = [name for name, inner in scores.items() if isinstance(inner, dict) and name not in _SIMILARITIES]
            yield from (_Part(split, name, (split, name), scores[name]) for name in subsets)
            if not subsets:
                yield _Part(split, "default", (split,), scores)


def _measurements(part: _Part, among: Sequence[_Part]) -> Iterator[Measurement]:
    names = [part.split] * any(other.split != part.split for other in among) + [part.subset] * (
        part.subset != "default"
    )
    for pointer, stored in walk(part.scores):
        metric, value = ".".join(map(str, pointer)), score_in(stored)
        is_score = all(isinstance(step, str) for step in pointer) and (value is not None or not isinstance(stored, str))
        if is_score and metric != "evaluation_time":
            is_ranked = not metric.endswith(("threshold", "stderr", "_std"))
            yield Measurement(
                metric,
                ".".join(names) or OVERALL,
                value,
                FRACTION if is_ranked and abs(value or 0) <= 1 else None,
                is_ranked or None,
                pointer=(*part.pointer, *pointer),
                label=None if names else part.split,
            )
