"""Recomputes a report's per-query results from its ranked IDs and the corpus, instead of trusting them."""

from collections.abc import Iterator
from typing import NamedTuple

from cortex_reports.model.corpus import Corpus, Labels
from cortex_reports.model.decimals import stored_as
from cortex_reports.model.findings import Problem
from cortex_reports.model.run import Ranking, Run
from cortex_reports.stats import scoring

_FIX_FILTERS = "Fix the system's filters, and run again."


class Universals(NamedTuple):
    """What the two universal gates observe. None where there are no labels to observe it by."""

    leaks: int | None
    inexact: int | None
    """Queries whose results are not exactly their eligible set."""


def scorer_for(run: Run, metric: str) -> scoring.Scorer | None:
    return scoring.scorer_named(metric, int(run.identity.get("k", 10)))


def audit(run: Run, corpus: Corpus | None) -> Iterator[Problem]:
    has_leak = False
    for ranking in run.rankings:
        labels = corpus.labels.get(ranking.query_id) if corpus else None
        if corpus and labels is None:
            message = f"the query {ranking.query_id!r} is not in the corpus {corpus.version}"
            yield Problem("schema", (*ranking.pointer, "query_id"), message, "Give a changed corpus a new version.")
        if labels:
            yield from _miscounts(run, ranking, labels)
        for leak in _leaks(ranking, labels) if labels else _admitted_leaks(ranking):
            has_leak = True
            yield leak
    for measurement in () if has_leak else run.measurements:
        if measurement.value and measurement.pointer and _counts_leaks(measurement.metric):
            message = f"`{measurement.slice}` counts {measurement.value:g} isolation violation(s); expected none"
            yield Problem("isolation", measurement.pointer, message, _FIX_FILTERS)


def _counts_leaks(metric: str) -> bool:
    return scoring.scorer_named(metric) is scoring.isolation_violations


def _leaks(ranking: Ranking, labels: Labels) -> Iterator[Problem]:
    for key, ids in ((ranking.output_key, ranking.ids), ("current_output", ranking.control_ids)):
        for index, found in enumerate(ids):
            if found in labels.excluded:
                message = f"the query {ranking.query_id!r} returned {found!r}, which its labels exclude"
                yield Problem("isolation", (*ranking.pointer, key, index, "stable_id"), message, _FIX_FILTERS)


def _admitted_leaks(ranking: Ranking) -> Iterator[Problem]:
    for name, value in ranking.metrics.items():
        if value and _counts_leaks(name):
            message = f"the query {ranking.query_id!r} counts {value:g} isolation violation(s); expected none"
            yield Problem("isolation", (*ranking.pointer, "metrics", name), message, _FIX_FILTERS)


def _miscounts(run: Run, ranking: Ranking, labels: Labels) -> Iterator[Problem]:
    for name, stored in ranking.metrics.items():
        scorer = scorer_for(run, name)
        computed = scorer(ranking.ids, labels) if scorer else None
        if computed is None or stored_as(stored, computed):
            continue
        # A report lists IDs only, so it cannot show which spans a system returned.
        if scorer is scoring.evidence_recall and computed <= stored <= scoring.recall(
            ranking.ids, labels.relevant, len(ranking.ids)
        ):
            continue
        message = f"`{name}` of {ranking.query_id!r} is {stored:.10g}; expected {computed:.10g} from its ranked IDs"
        yield Problem(
            "arithmetic", (*ranking.pointer, "metrics", name), message, "Regenerate the report against this corpus."
        )


def observe_universals(run: Run, corpus: Corpus | None) -> Universals:
    labelled = [(r, corpus.labels[r.query_id]) for r in run.rankings if corpus and r.query_id in corpus.labels]
    if not labelled or len(labelled) < len(run.rankings) or any(labels.eligible is None for _, labels in labelled):
        return Universals(None, None)
    leaks = sum(1 for ranking, labels in labelled for _ in _leaks(ranking, labels))
    return Universals(leaks, sum(not scoring.exact_filter_match(ranking.ids, labels) for ranking, labels in labelled))
