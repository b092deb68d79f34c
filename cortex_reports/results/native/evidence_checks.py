"""The invariants and arithmetic of an evidence report."""

import math
from collections.abc import Iterator, Mapping, Sequence

from cortex_reports.formats.evidence_report import EvidenceReport, Latency, Output, Resources, Scored
from cortex_reports.model.decimals import stored_as
from cortex_reports.model.findings import Problem
from cortex_reports.model.run import Pointer
from cortex_reports.results.native.evidence_parts import RESOURCES, ProfileSlice, group_of, is_count
from cortex_reports.results.reading import broken, contradiction, repeats


def check_report(report: EvidenceReport, slices: Sequence[ProfileSlice], at: Pointer) -> Iterator[Problem]:
    if report.run_id == report.report_id:
        yield broken((*at, "run_id"), f"is {report.run_id!r}, like `report_id`; expected them to differ")
    yield from _check_uniqueness(report, at)
    units = {metric.name: metric.unit for metric in report.metric_definitions}
    for part in slices:
        yield from _undefined_metrics(part.profile, units, part.pointer)
        yield from _check_latency(part.profile.latency, (*part.pointer, "latency"))
        yield from _check_means(part, units)
    yield from _check_queries(report, units, at)
    yield from _check_resources(report.resources, (*at, "resources"))


def _check_uniqueness(report: EvidenceReport, at: Pointer) -> Iterator[Problem]:
    metric_names = [metric.name for metric in report.metric_definitions]
    yield from repeats(metric_names, (*at, "metric_definitions"), "name")
    groups = [tuple(group_of(profile)) for profile in report.profiles]
    yield from repeats(groups, (*at, "profiles"), "query_class")
    query_ids = [query.query_id for query in report.queries]
    yield from repeats(query_ids, (*at, "queries"), "query_id")


def _undefined_metrics(scored: Scored, units: Mapping[str, str], at: Pointer) -> Iterator[Problem]:
    for name in scored.metrics:
        if name not in units:
            yield broken((*at, "metrics", name), "is not defined; expected it in `metric_definitions`")


def _check_latency(latency: Latency, at: Pointer) -> Iterator[Problem]:
    for lower, higher in (("p50", "p95"), ("p95", "p99")):
        least = getattr(latency, lower)
        found = getattr(latency, higher)
        if found < least:
            message = f"is {found:g}; expected at least {lower}, {least:g}"
            yield broken((*at, higher), message)


def _check_means(part: ProfileSlice, units: Mapping[str, str]) -> Iterator[Problem]:
    """A profile stores the mean of its queries' values; of a count, it may store the sum."""
    for name, stored in part.profile.metrics.items():
        values = [query.metrics[name] for query in part.queries if name in query.metrics]
        if not values:
            continue
        total = math.fsum(values)
        mean = total / len(values)
        is_the_sum = stored == total and is_count(name, units.get(name, ""))
        if not is_the_sum and not stored_as(stored, mean):
            because = f"the mean of its {len(values)} queries"
            yield contradiction((*part.pointer, "metrics", name), stored, mean, because)


def _check_queries(report: EvidenceReport, units: Mapping[str, str], at: Pointer) -> Iterator[Problem]:
    groups = {group_of(profile) for profile in report.profiles}
    for index, query in enumerate(report.queries):
        here = (*at, "queries", index)
        group = group_of(query)
        if group not in groups:
            message = f"names {'/'.join(group)}; expected one of `profiles`"
            yield broken((*here, "profile_id"), message)
        yield from _undefined_metrics(query, units, here)
        yield from _check_output(query.current_output, (*here, "current_output"))
        yield from _check_output(query.candidate_output, (*here, "candidate_output"))


def _check_output(output: Sequence[Output], at: Pointer) -> Iterator[Problem]:
    ids = [entry["stable_id"] for entry in output]
    if len(set(ids)) != len(ids):
        yield from repeats(ids, at, "stable_id")
    for rank, entry in enumerate(output, 1):
        if entry["rank"] != rank:
            message = f"is {entry['rank']}; expected {rank}"
            yield broken((*at, rank - 1, "rank"), message)
            break


def _check_resources(resources: Resources, at: Pointer) -> Iterator[Problem]:
    for resource in RESOURCES:
        amount = getattr(resources, resource.key)
        is_available = getattr(resources, resource.availability_key)
        if amount and not is_available:
            message = f"is {amount:g}; expected 0, as `{resource.availability_key}` is false"
            yield broken((*at, resource.key), message)
