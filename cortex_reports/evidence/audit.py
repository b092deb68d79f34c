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
    k = run.identity.get("k", scoring.DEFAULT_CUTOFF)
    return scoring.scorer_named(metric, int(k))


def audit(run: Run, corpus: Corpus | None) -> Iterator[Problem]:
    has_leak = False
    for ranking in run.rankings:
        for problem in _audit_ranking(run, ranking, corpus):
            has_leak = has_leak or problem.rule == "isolation"
            yield problem
    # A total would only repeat the leaks of its queries.
    if not has_leak:
        yield from _admitted_totals(run)


def _audit_ranking(run: Run, ranking: Ranking, corpus: Corpus | None) -> Iterator[Problem]:
    if corpus and ranking.query_id in corpus.labels:
        labels = corpus.labels[ranking.query_id]
        yield from _miscounts(run, ranking, labels)
        yield from _leaks(ranking, labels)
        return
    if corpus:
        message = f"the query {ranking.query_id!r} is not in the corpus {corpus.version}"
        pointer = (*ranking.pointer, ranking.keys.query_id)
        yield Problem("schema", pointer, message, "Give a changed corpus a new version.")
    yield from _admitted_leaks(ranking)


def _counts_leaks(metric: str) -> bool:
    return scoring.scorer_named(metric) is scoring.isolation_violations


def _leaks(ranking: Ranking, labels: Labels) -> Iterator[Problem]:
    outputs = ((ranking.output_key, ranking.ids), (ranking.keys.control_output, ranking.control_ids))
    for output_key, ids in outputs:
        for index, found in enumerate(ids):
            if found in labels.excluded:
                message = f"the query {ranking.query_id!r} returned {found!r}, which its labels exclude"
                pointer = (*ranking.pointer, output_key, index, ranking.keys.result_id)
                yield Problem("isolation", pointer, message, _FIX_FILTERS)


def _admitted_leaks(ranking: Ranking) -> Iterator[Problem]:
    for name, value in ranking.metrics.items():
        if value and _counts_leaks(name):
            message = f"the query {ranking.query_id!r} counts {value:g} isolation violation(s); expected none"
            pointer = (*ranking.pointer, ranking.keys.metrics, name)
            yield Problem("isolation", pointer, message, _FIX_FILTERS)


def _admitted_totals(run: Run) -> Iterator[Problem]:
    for measurement in run.measurements:
        if measurement.value and measurement.pointer and _counts_leaks(measurement.metric):
            message = f"`{measurement.slice}` counts {measurement.value:g} isolation violation(s); expected none"
            yield Problem("isolation", measurement.pointer, message, _FIX_FILTERS)


def _miscounts(run: Run, ranking: Ranking, labels: Labels) -> Iterator[Problem]:
    for name, stored in ranking.metrics.items():
        scorer = scorer_for(run, name)
        if scorer is None:
            continue
        computed = scorer(ranking.ids, labels)
        if computed is None or stored_as(stored, computed):
            continue
        if scorer is scoring.evidence_recall and computed <= stored <= _most_evidence_recall(ranking, labels):
            continue
        message = f"`{name}` of {ranking.query_id!r} is {stored:.10g}; expected {computed:.10g} from its ranked IDs"
        pointer = (*ranking.pointer, ranking.keys.metrics, name)
        yield Problem("arithmetic", pointer, message, "Regenerate the report against this corpus.")


def _most_evidence_recall(ranking: Ranking, labels: Labels) -> float:
    """A report lists IDs only, so it cannot show which spans a system returned. At best, they were the right ones."""
    return scoring.recall(ranking.ids, labels.relevant, len(ranking.ids))


def observe_universals(run: Run, corpus: Corpus | None) -> Universals:
    if corpus is None or not run.rankings:
        return Universals(None, None)
    leaks = inexact = 0
    for ranking in run.rankings:
        labels = corpus.labels.get(ranking.query_id)
        if labels is None or labels.eligible is None:
            return Universals(None, None)
        leaks += len(list(_leaks(ranking, labels)))
        if not scoring.exact_filter_match(ranking.ids, labels):
            inexact += 1
    return Universals(leaks, inexact)
