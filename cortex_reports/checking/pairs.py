"""Which of the comparisons in its evidence a sentence means."""

from collections.abc import Callable
from itertools import combinations

from cortex_reports.analysis.citations import ComparedPair
from cortex_reports.checking.case import Case
from cortex_reports.claims.values import Citation
from cortex_reports.evidence.comparison import compare_measurements
from cortex_reports.model.run import OVERALL, Run
from cortex_reports.model.text import name_key
from cortex_reports.project.selectors import headline_of

_MOST_CITATIONS = 40


def pair_of(before: Citation, after: Citation) -> ComparedPair:
    comparison = compare_measurements(before.run, before.measurement, after.run, after.measurement)
    return ComparedPair(comparison, before.measurement, after.measurement)


def with_measurement(case: Case, citation: Citation) -> Citation:
    """For a whole run, the slice that the sentence names, else its headline."""
    headline = None if citation.measurement else headline_of(citation.run)
    if headline is None or headline.is_guessed:
        return citation
    for measurement in citation.run.measurements:
        if measurement.metric == headline.metric and case.names(measurement.slice):
            return Citation(citation.run, measurement)
    return Citation(citation.run, headline)


def meant_pairs(case: Case) -> list[ComparedPair]:
    """Of a section's many deltas, a sentence means those that it names, else the overall ones."""
    pairs = case.evidence.pairs or _implied_pairs(case)
    pairs = _named_in(case, pairs, _benchmark_of) or pairs
    pairs = _named_in(case, pairs, _metric_of) or pairs
    if case.assertion.sentence.mentions("every"):
        return pairs
    whole = [pair for pair in pairs if _slice_of(pair) in (None, OVERALL)]
    headlines = list(filter(_is_of_headline, whole))
    return _named_in(case, pairs, _slice_of) or headlines or whole or pairs


def comparable_among(pairs: list[ComparedPair]) -> list[ComparedPair]:
    return [pair for pair in pairs if pair.comparison.comparable]


def _named_in(case: Case, pairs: list[ComparedPair], name_of: Callable[[ComparedPair], object]) -> list[ComparedPair]:
    return [pair for pair in pairs if case.names(name_of(pair))]


def _benchmark_of(pair: ComparedPair) -> object:
    return pair.comparison.after.identity.get("benchmark")


def _metric_of(pair: ComparedPair) -> str | None:
    return pair.after.metric if pair.after else None


def _slice_of(pair: ComparedPair) -> str | None:
    return pair.after.slice if pair.after else None


def _is_of_headline(pair: ComparedPair) -> bool:
    return pair.after is not None and pair.after.metric == pair.comparison.after.headline


def _implied_pairs(case: Case) -> list[ComparedPair]:
    """Two scores quoted side by side are a comparison, even with no `delta`."""
    summaries = list(case.evidence.summaries.values())
    are_summaries = len(summaries) == 2
    quoted = summaries if are_summaries else case.citations[:_MOST_CITATIONS]
    cited = [with_measurement(case, citation) for citation in quoted]
    pairs = []
    for first, second in combinations(cited, 2):
        are_two_runs = are_summaries or first.run.path != second.run.path
        if not are_two_runs or not (len(cited) == 2 or are_counterparts(first, second)):
            continue
        if _is_earlier(case, second.run, first.run):
            first, second = second, first
        pairs.append(pair_of(first, second))
    return comparable_among(pairs) or pairs


def are_counterparts(one: Citation, other: Citation) -> bool:
    """Whether they are the same measurement, each of its own run."""
    if one.measurement is None or other.measurement is None:
        return one.measurement is other.measurement
    is_same_slice = name_key(one.measurement.slice) == name_key(other.measurement.slice)
    return is_same_slice and one.measurement.measures.is_same_as(other.measurement.measures)


def _is_earlier(case: Case, one: Run, other: Run) -> bool:
    is_baseline = one.path in case.evidence.baselines
    if is_baseline != (other.path in case.evidence.baselines):
        return is_baseline
    if one.is_named_baseline != other.is_named_baseline:
        return one.is_named_baseline
    if one.recorded_at and other.recorded_at:
        return one.recorded_at < other.recorded_at
    return False
