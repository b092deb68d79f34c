"""The invariants and arithmetic of an evidence report."""

import math
from collections.abc import Iterator

from cortex_reports.formats.evidence_report import EvidenceReport, Output, ProfileResult, QueryResult, Scored
from cortex_reports.model.decimals import stored_as
from cortex_reports.model.findings import Problem
from cortex_reports.model.run import OVERALL, Pointer
from cortex_reports.results.reading import broken, contradiction, repeats

RESOURCES = {"cpu": "cpu_seconds", "peak_rss": "peak_rss_bytes", "storage": "storage_bytes", "index": "index_bytes"}
_COUNTING_UNITS = ("count", "violations", "occurrences", "results", "records", "items")


def triple(scored: Scored) -> tuple[str, str, str]:
    return scored.profile_id, scored.profile_version, scored.query_class


def queries_by_profile(report: EvidenceReport) -> list[list[QueryResult]]:
    """The queries that each profile sums up. A class named `overall`, with none of its own, sums up all."""
    grouped: dict[tuple[str, str, str], list[QueryResult]] = {}
    for query in report.queries:
        grouped.setdefault(triple(query), []).append(query)
    return [
        grouped.get(triple(profile))
        or [q for q in report.queries if profile.query_class == OVERALL and q.profile_id == profile.profile_id]
        for profile in report.profiles
    ]


def is_count(name: str, unit: str) -> bool:
    return unit.lower() in _COUNTING_UNITS or name.endswith(("_count", "violations"))


def check_report(report: EvidenceReport, members: list[list[QueryResult]], at: Pointer) -> Iterator[Problem]:
    if report.run_id == report.report_id:
        yield broken((*at, "run_id"), f"is {report.run_id!r}, like `report_id`; expected them to differ")
    yield from repeats((metric.name for metric in report.metric_definitions), (*at, "metric_definitions"), "name")
    yield from repeats((triple(profile) for profile in report.profiles), (*at, "profiles"), "query_class")
    yield from repeats((query.query_id for query in report.queries), (*at, "queries"), "query_id")
    units = {metric.name: metric.unit for metric in report.metric_definitions}
    for index, (profile, queries) in enumerate(zip(report.profiles, members, strict=True)):
        yield from _undefined_metrics(profile, units, (*at, "profiles", index))
        yield from _check_profile(profile, queries, units, (*at, "profiles", index))
    triples = {triple(profile) for profile in report.profiles}
    for index, query in enumerate(report.queries):
        here = (*at, "queries", index)
        if triple(query) not in triples:
            yield broken((*here, "profile_id"), f"names {'/'.join(triple(query))}; expected one of `profiles`")
        yield from _undefined_metrics(query, units, here)
        yield from _check_output(query.current_output, (*here, "current_output"))
        yield from _check_output(query.candidate_output, (*here, "candidate_output"))
    for name, key in RESOURCES.items():
        value = getattr(report.resources, key)
        if value and not getattr(report.resources, f"{name}_available"):
            yield broken((*at, "resources", key), f"is {value:g}; expected 0, as `{name}_available` is false")


def _undefined_metrics(scored: Scored, units: dict[str, str], at: Pointer) -> Iterator[Problem]:
    for name in scored.metrics:
        if name not in units:
            yield broken((*at, "metrics", name), "is not defined; expected it in `metric_definitions`")


def _check_profile(
    profile: ProfileResult, queries: list[QueryResult], units: dict[str, str], at: Pointer
) -> Iterator[Problem]:
    latency = profile.latency
    if latency.p95 < latency.p50:
        yield broken((*at, "latency", "p95"), f"is {latency.p95:g}; expected at least p50, {latency.p50:g}")
    if latency.p99 < latency.p95:
        yield broken((*at, "latency", "p99"), f"is {latency.p99:g}; expected at least p95, {latency.p95:g}")
    for name, stored in profile.metrics.items():
        values = [query.metrics[name] for query in queries if name in query.metrics]
        if not values:
            continue
        total = math.fsum(values)
        mean = total / len(values)
        if not stored_as(stored, mean) and not (is_count(name, units.get(name, "")) and stored == total):
            yield contradiction((*at, "metrics", name), stored, mean, f"the mean of its {len(values)} queries")


def _check_output(output: list[Output], at: Pointer) -> Iterator[Problem]:
    ids = [entry["stable_id"] for entry in output]
    if len(set(ids)) != len(ids):
        yield from repeats(ids, at, "stable_id")
    for index, entry in enumerate(output):
        if entry["rank"] != index + 1:
            yield broken((*at, index, "rank"), f"is {entry['rank']}; expected {index + 1}")
            break
