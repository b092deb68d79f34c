"""Reads legacy results."""

from collections.abc import Iterator, Mapping, Sequence

from cortex_reports.files.source import Source
from cortex_reports.formats.legacy import Detail, LegacyResults
from cortex_reports.model.decimals import stored_as, thousandths
from cortex_reports.model.findings import Problem
from cortex_reports.model.run import OVERALL, Measurement, Run, known
from cortex_reports.model.units import FRACTION
from cortex_reports.results.reading import FileReading, contradiction
from cortex_reports.results.recount import distinct_ids, recount
from cortex_reports.results.validation import validated

_ACCURACY = "accuracy"
_MEAN_SCORE = "mean_score"


def read(source: Source) -> FileReading:
    results = validated(LegacyResults, source.data)
    recounted = recount_details(results.details or [])
    mean_scores = {part.slice: part for part in recounted if part.metric == _MEAN_SCORE}
    is_possible = results.correct <= results.total_questions
    overall = Measurement(
        _ACCURACY,
        OVERALL,
        results.overall_accuracy,
        FRACTION,
        higher_is_better=True,
        n=results.total_questions,
        correct=results.correct if is_possible else None,
        items=recounted[0].items,
        pointer=("overall_accuracy",),
    )
    measurements = [overall]
    for name, value in results.by_type.items():
        # `by_type` holds the mean score, which is not an accuracy.
        uncounted = Measurement(_MEAN_SCORE, name, value, FRACTION, higher_is_better=True)
        score = mean_scores.get(name, uncounted)
        measurements.append(score._replace(value=value, correct=None, pointer=("by_type", name)))
    run = Run(
        format="legacy-results",
        evaluator="answer-overlap",
        identity=known(benchmark=results.benchmark, n=results.total_questions),
        measurements=tuple(measurements),
        headline=_ACCURACY,
        pointers={"slices": ("by_type",)},
    )
    return FileReading(run, (*_check_totals(results), *_check_details(results, mean_scores)))


def recount_details(details: Sequence[Detail]) -> list[Measurement]:
    """The overall accuracy comes first."""
    # LOCOMO's detail IDs name a category, not a question.
    ids = distinct_ids(f"{detail.id} {detail.query}" for detail in details)
    types = [detail.type for detail in details]
    verdicts = [float(detail.correct) for detail in details]
    scores = [detail.score for detail in details]
    return [
        *recount(_ACCURACY, ids, types, verdicts),
        *recount(_MEAN_SCORE, ids, types, scores),
    ]


def _check_totals(results: LegacyResults) -> Iterator[Problem]:
    correct = results.correct
    total = results.total_questions
    accuracy = results.overall_accuracy
    if correct > total:
        yield contradiction(("correct",), correct, f"at most {total}", "`total_questions`")
    elif not stored_as(accuracy, correct / total):
        expected = thousandths(correct, total) / 1000
        yield contradiction(("overall_accuracy",), accuracy, expected, f"{correct} correct of {total}")


def _check_details(results: LegacyResults, mean_scores: Mapping[str, Measurement]) -> Iterator[Problem]:
    if not results.details:
        return
    listed = len(results.details)
    if listed != results.total_questions:
        yield contradiction(("total_questions",), results.total_questions, listed, "the entries of `details`")
    counted = sum(detail.correct for detail in results.details)
    if counted != results.correct:
        yield contradiction(("correct",), results.correct, counted, "the correct entries of `details`")
    for name, stored in results.by_type.items():
        at = ("by_type", name)
        recounted = mean_scores.get(name)
        if recounted is None or recounted.value is None:
            yield contradiction(at, stored, "no such type", "`details` has none")
        elif not stored_as(stored, recounted.value):
            yield contradiction(at, stored, recounted.value, f"the mean of its {recounted.n} scores")
