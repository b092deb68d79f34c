"""How the parts of an evidence report belong together."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from cortex_reports.formats.evidence_report import EvidenceReport, ProfileResult, QueryResult, Scored
from cortex_reports.model.run import OVERALL, Pointer

_COUNTING_UNITS = ("count", "violations", "occurrences", "results", "records", "items")


class QueryGroup(NamedTuple):
    """What ties a query to the entry of `profiles` that sums it up."""

    profile_id: str
    profile_version: str
    query_class: str

    @property
    def key(self) -> str:
        """As the keys of tolerances spell it."""
        return f"{self.profile_id}@{self.profile_version}/{self.query_class}"


class ProfileSlice(NamedTuple):
    """An entry of `profiles`, with the queries that it sums up."""

    name: str
    profile: ProfileResult
    queries: Sequence[QueryResult]
    pointer: Pointer


class Resource(NamedTuple):
    key: str
    availability_key: str
    unit: str


RESOURCES = (
    Resource("cpu_seconds", "cpu_available", "s"),
    Resource("peak_rss_bytes", "peak_rss_available", "B"),
    Resource("storage_bytes", "storage_available", "B"),
    Resource("index_bytes", "index_available", "B"),
)


def group_of(scored: Scored) -> QueryGroup:
    return QueryGroup(scored.profile_id, scored.profile_version, scored.query_class)


def slices_of(report: EvidenceReport, at: Pointer) -> list[ProfileSlice]:
    """Each is named for its query class, where that tells them apart."""
    grouped = defaultdict(list)
    for query in report.queries:
        grouped[group_of(query)].append(query)
    classes = {profile.query_class for profile in report.profiles}
    has_distinct_classes = len(classes) == len(report.profiles)
    slices = []
    for index, profile in enumerate(report.profiles):
        group = group_of(profile)
        queries = grouped[group]
        # A class named `overall`, with no queries of its own, sums up all.
        if not queries and group.query_class == OVERALL:
            queries = [query for query in report.queries if query.profile_id == group.profile_id]
        name = group.query_class if has_distinct_classes else group.key
        slices.append(ProfileSlice(name, profile, queries, (*at, "profiles", index)))
    return slices


def is_count(name: str, unit: str) -> bool:
    """By this format's conventions, under which a count's `unit` may be any noun."""
    return unit.lower() in _COUNTING_UNITS or name.endswith(("_count", "violations"))
