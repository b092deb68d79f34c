"""Reads a retrieval evidence report."""

import math
from collections.abc import Iterator

from cortex_reports.files.source import Source
from cortex_reports.formats.base import Hardware, MetricDefinition
from cortex_reports.formats.evidence_report import EvidenceReport, ProfileResult, QueryResult, Subject
from cortex_reports.model import units
from cortex_reports.model.findings import Problem
from cortex_reports.model.metric import metric_named
from cortex_reports.model.run import (
    OVERALL,
    Evaluator,
    Identity,
    Measurement,
    Pointer,
    Ranking,
    RankingKeys,
    Run,
    depth_of,
    known,
)
from cortex_reports.results.native.evidence_checks import RESOURCES, check_report, is_count, queries_by_profile
from cortex_reports.results.reading import FileReading
from cortex_reports.results.recount import summarise
from cortex_reports.results.validation import validated

_RANKING_KEYS = RankingKeys("query_id", "metrics", "current_output", "stable_id")


def read(source: Source) -> FileReading:
    return FileReading(*read_report(validated(EvidenceReport, source.data)))


def read_report(report: EvidenceReport, at: Pointer = (), adapted: bool = False) -> tuple[Run, tuple[Problem, ...]]:
    """`adapted` says that an adapter wrote it, and so that a zero resource was not measured."""
    members = queries_by_profile(report)
    subject = report.subject or Subject()
    rankings = tuple(_rankings(report, at))
    kinds = {_evaluator(metric.name) for metric in report.metric_definitions}
    scores = list(_scores(report, members, at))
    costs = dict(_costs(report, at, adapted))
    run = Run(
        format="retrieval-evidence-report/v1",
        format_family="retrieval",
        evaluator=next(kind for kind in _EVALUATORS if kind in kinds),
        identity=_identity(report, subject),
        measurements=(*scores, *(cost._replace(tolerance_key=key) for key, cost in costs.items())),
        headline=subject.headline or _only_metric(scores),
        system=subject.system,
        run_id=report.run_id,
        report_id=report.report_id,
        candidates=subject.candidates,
        depth=depth_of([len(ranking.ids) for ranking in rankings]),
        limitations=tuple(report.limitations),
        rankings=rankings,
        measured_fields={key: cost.value for key, cost in costs.items()}
        | {f"{_key(p)}/{name}": value for p in report.profiles for name, value in p.metrics.items()},
        pointers={"dirty": (*at, "build", "dirty"), "slices": (*at, "profiles")},
    )
    return run, tuple(check_report(report, members, at))


_EVALUATORS: tuple[Evaluator, ...] = ("retrieval", "answer-judge", "answer-overlap", "timing")


def _evaluator(metric: str) -> Evaluator:
    return metric_named(metric).evaluator or "retrieval"


def _only_metric(scores: list[Measurement]) -> str | None:
    metrics = {score.metric for score in scores}
    return metrics.pop() if len(metrics) == 1 else None


def _identity(report: EvidenceReport, subject: Subject) -> Identity:
    return known(
        benchmark=subject.benchmark,
        corpus=report.corpus_version,
        split=subject.split,
        subset=subject.subset,
        n=len(report.queries),
        k=subject.k,
        protocol=report.protocol_version,
        hardware=described(report.hardware),
        commit=report.build.commit,
        dirty=report.build.dirty,
        embeddings=subject.embeddings,
        profile=", ".join(sorted({f"{p.profile_id}@{p.profile_version}" for p in report.profiles})),
    )


def described(hardware: Hardware) -> str:
    return f"{hardware.profile_id} ({hardware.os}/{hardware.arch}, {hardware.cpu}, {hardware.memory_mb} MB)"


def _rankings(report: EvidenceReport, at: Pointer) -> Iterator[Ranking]:
    has_candidate = any(query.candidate_output for query in report.queries)
    for index, query in enumerate(report.queries):
        output = query.candidate_output if has_candidate else query.current_output
        yield Ranking(
            query.query_id,
            query.query_class,
            tuple([entry["stable_id"] for entry in output]),
            tuple([entry["score"] for entry in output]),
            query.metrics,
            (*at, "queries", index),
            "candidate_output" if has_candidate else "current_output",
            tuple([entry["stable_id"] for entry in query.current_output]) if has_candidate else (),
            _RANKING_KEYS,
        )


def _key(profile: ProfileResult) -> str:
    return f"{profile.profile_id}@{profile.profile_version}/{profile.query_class}"


def _slice_names(report: EvidenceReport) -> list[str]:
    classes = [profile.query_class for profile in report.profiles]
    return classes if len(set(classes)) == len(classes) else [_key(profile) for profile in report.profiles]


def _scores(report: EvidenceReport, members: list[list[QueryResult]], at: Pointer) -> Iterator[Measurement]:
    slices = _slice_names(report)
    one_system = len({profile.profile_id for profile in report.profiles}) == 1
    for metric in report.metric_definitions:
        found = []
        for index, (profile, name, queries) in enumerate(zip(report.profiles, slices, members, strict=True)):
            pointer = (*at, "profiles", index, "metrics", metric.name)
            found.append(_score(metric, name, queries, profile.metrics.get(metric.name), pointer))
        if OVERALL not in slices and one_system:
            only = report.profiles[0].metrics.get(metric.name) if len(slices) == 1 else None
            found.append(_score(metric, OVERALL, report.queries, only, None))
        yield from sorted(filter(None, found), key=lambda measurement: measurement.slice != OVERALL)


def _score(
    metric: MetricDefinition, slice_name: str, queries: list[QueryResult], stored: float | None, pointer: Pointer | None
) -> Measurement | None:
    items = {query.query_id: query.metrics[metric.name] for query in queries if metric.name in query.metrics}
    if stored is None and not items:
        return None
    counts = is_count(metric.name, metric.unit)
    unit = units.COUNT if counts else units.canonical(metric.unit)
    if not counts and units.dimension(unit) is None and all(0 <= v <= 1 for v in (stored or 0, *items.values())):
        unit = units.FRACTION
    if not items:
        measurement = Measurement(metric.name, slice_name, stored, unit, n=len(queries) or None)
    elif metric.name.endswith("violations"):
        measurement = Measurement(metric.name, slice_name, math.fsum(items.values()), unit, n=len(items))
    else:
        measurement = summarise(metric.name, slice_name, items, unit)
    value = measurement.value if stored is None else stored
    # The native runner defines `retrieved_count` and never fills it in.
    is_placeholder = metric.name == "retrieved_count" and not value
    return measurement._replace(
        value=None if is_placeholder else value,
        higher_is_better=metric.direction == "higher_is_better",
        evaluator=_evaluator(metric.name),
        pointer=pointer,
    )


def _costs(report: EvidenceReport, at: Pointer, adapted: bool) -> Iterator[tuple[str, Measurement]]:
    """Latency, throughput and resources, under the keys that tolerances use."""

    def cost(metric: str, name: str, value: float | None, unit: str, *pointer: str | int) -> Measurement:
        is_rate = metric == "throughput"
        return Measurement(metric, name, value, unit, is_rate, evaluator="timing", pointer=(*at, *pointer))

    for index, (profile, name) in enumerate(zip(report.profiles, _slice_names(report), strict=True)):
        latency, throughput, here = profile.latency, profile.throughput, ("profiles", index)
        name = OVERALL if len(report.profiles) == 1 else name
        for rank in ("p50", "p95", "p99"):
            value = getattr(latency, rank) if latency.p99 else None
            measurement = cost(f"latency_{rank}", name, value, units.canonical(latency.unit), *here, "latency", rank)
            yield f"{_key(profile)}/latency_{rank}_{latency.unit}", measurement
        rate = throughput.queries_per_second or None
        measurement = cost("throughput", name, rate, "queries/s", *here, "throughput", "queries_per_second")
        yield f"{_key(profile)}/throughput_{throughput.unit}", measurement
    for resource, key in RESOURCES.items():
        amount = getattr(report.resources, key)
        measured = getattr(report.resources, f"{resource}_available") and (amount or not adapted)
        unit = "s" if resource == "cpu" else "B"
        yield f"resources/{key}", cost(key, OVERALL, amount if measured else None, unit, "resources", key)
