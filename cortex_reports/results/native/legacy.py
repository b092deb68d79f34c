"""Reads legacy results."""

from collections.abc import Iterator

from cortex_reports.files.source import Source
from cortex_reports.formats.legacy import Detail, LegacyResults
from cortex_reports.model.decimals import stored_as, thousandths
from cortex_reports.model.findings import Problem
from cortex_reports.model.run import OVERALL, Measurement, Run, known
from cortex_reports.model.units import FRACTION
from cortex_reports.results.reading import FileReading, contradiction
from cortex_reports.results.recount import distinct_ids, recount
from cortex_reports.results.validation import validated


def read(source: Source) -> FileReading:
    results = validated(LegacyResults, source.data)
    recounted = {(m.metric, m.slice): m for m in recount_details(results.details or [])}
    total = results.total_questions
    correct = results.correct if results.correct <= total else None
    overall = Measurement("accuracy", OVERALL, results.overall_accuracy, FRACTION, True, total, correct)
    items = recounted["accuracy", OVERALL].items
    measurements = [overall._replace(items=items, pointer=("overall_accuracy",))]
    for name, value in results.by_type.items():
        # `by_type` holds the mean score, which is not an accuracy.
        score = recounted.get(("mean_score", name), Measurement("mean_score", name, value, FRACTION, True))
        measurements.append(score._replace(value=value, correct=None, pointer=("by_type", name)))
    run = Run(
        format="legacy-results",
        evaluator="answer-overlap",
        identity=known(benchmark=results.benchmark, n=total),
        measurements=tuple(measurements),
        headline="accuracy",
        pointers={"slices": ("by_type",)},
    )
    return FileReading(run, tuple(_check(results, recounted)))


def recount_details(details: list[Detail]) -> list[Measurement]:
    # LOCOMO's detail IDs name a category, not a question.
    ids = distinct_ids(f"{detail.id} {detail.query}" for detail in details)
    types = [detail.type for detail in details]
    return [
        *recount("accuracy", ids, types, [float(detail.correct) for detail in details]),
        *recount("mean_score", ids, types, [detail.score for detail in details]),
    ]


def _check(results: LegacyResults, recounted: dict[tuple[str, str], Measurement]) -> Iterator[Problem]:
    correct, total = results.correct, results.total_questions
    if correct > total:
        yield contradiction(("correct",), correct, f"at most {total}", "`total_questions`")
    elif not stored_as(results.overall_accuracy, correct / total):
        expected = thousandths(correct, total) / 1000
        yield contradiction(("overall_accuracy",), results.overall_accuracy, expected, f"{correct} correct of {total}")
    if not results.details:
        return
    if len(results.details) != total:
        yield contradiction(("total_questions",), total, len(results.details), "the entries of `details`")
    counted = sum(detail.correct for detail in results.details)
    if counted != correct:
        yield contradiction(("correct",), correct, counted, "the correct entries of `details`")
    for name, stored in results.by_type.items():
        parts = recounted.get(("mean_score", name))
        if parts is None or parts.value is None:
            yield contradiction(("by_type", name), stored, "no such type", "`details` has none")
        elif not stored_as(stored, parts.value):
            yield contradiction(("by_type", name), stored, parts.value, f"the mean of its {parts.n} scores")
