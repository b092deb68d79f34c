"""Reads eval-comparison/v1, and checks each stored score, delta and verdict against its parts."""

from collections.abc import Iterator

from cortex_reports.files.source import Source
from cortex_reports.formats.eval_comparison import EvalComparison, Provenance, Score, Task
from cortex_reports.model.decimals import thousandths
from cortex_reports.model.findings import Problem
from cortex_reports.model.run import OVERALL, Identity, Measurement, Pointer, Run, known
from cortex_reports.model.units import FRACTION
from cortex_reports.results.native.slice_counts import infer_counts, odd_one_out
from cortex_reports.results.reading import REGENERATE, FileReading, broken, contradiction
from cortex_reports.results.validation import validated
from cortex_reports.stats.slice_sizes import Counts, score_fits

_KEYS_BY_STATUS = {
    "not_measured": (),
    "baseline_not_recorded": ("after",),
    "compared": ("before", "after", "delta", "passed"),
}


def read(source: Source) -> FileReading:
    report = validated(EvalComparison, source.data)
    score = report.score
    problems = list(_check_overall(score))
    slices = {name: value for name, value in score.by_slice.items() if name != OVERALL}
    counts = {} if problems else infer_counts(slices, score.correct, score.total_questions)
    if counts is None:
        problems.append(_impossible_slices(slices, score))
    problems += _check_tasks(report)
    problems += _check_gate(report)
    compared = [(index, task) for index, task in enumerate(report.tasks) if task.before is not None]
    run = Run(
        format=report.schema_version,
        evaluator="answer-judge",
        identity=_identity(report),
        measurements=tuple(_measurements(score, slices, counts or {})),
        system=report.provenance.system if report.provenance else None,
        recorded_at=report.generated_at,
        limitations=tuple(report.limitations),
        baseline={task.slice: task.before for _, task in compared if task.before is not None},
        pointers={
            "dirty": ("provenance", "dirty_file_count"),
            "slices": ("score", "by_slice"),
            "baseline": ("tasks", compared[0][0], "before") if compared else (),
        },
    )
    return FileReading(run, tuple(problems))


def _identity(report: EvalComparison) -> Identity:
    identity = known(
        benchmark=report.benchmark,
        n=report.score.total_questions,
        metric=report.score.metric,
        judge=report.judge.model,
        protocol=report.protocol_version,
        embeddings=report.embedding.model if report.embedding else "none",
    )
    if origin := report.provenance:
        identity |= known(commit=origin.git_head, dirty=_is_dirty(origin), profile=origin.profile)
        identity |= known(subset=origin.subset, corpus=origin.corpus)
    return identity


def _is_dirty(origin: Provenance) -> bool | None:
    if origin.dirty_file_count is None and origin.dirty_files is None:
        return None
    return bool(origin.dirty_file_count or origin.dirty_files)


def _measurements(score: Score, slices: dict[str, float], counts: dict[str, Counts]) -> Iterator[Measurement]:
    correct = score.correct if score.correct <= score.total_questions else None
    whole = (score.total_questions, correct)
    yield Measurement(score.metric, OVERALL, score.after, FRACTION, True, *whole, pointer=("score", "after"))
    for name, value in slices.items():
        correct, n = counts.get(name, (None, None))
        pointer = ("score", "by_slice", name)
        yield Measurement(score.metric, name, value, FRACTION, True, n, correct, bool(n), pointer=pointer)


def _check_overall(score: Score) -> Iterator[Problem]:
    correct, total = score.correct, score.total_questions
    expected, overall = thousandths(correct, total) / 1000, score.by_slice.get(OVERALL)
    if correct > total:
        yield contradiction(("score", "correct"), correct, f"at most {total}", "`total_questions`")
    elif not _is_accuracy(score.after, correct, total):
        yield contradiction(("score", "after"), score.after, expected, f"{correct} correct of {total}")
        # Where both copies of the score agree, it is more likely a count that changed.
        if overall == score.after and score_fits(overall, total):
            because = f"a score of {overall} over {total} questions"
            yield contradiction(("score", "correct"), correct, round(overall * total), because)
        elif overall == score.after:
            implied = round(correct / overall) if overall else "another total"
            because = f"no count out of {total} gives {overall}"
            yield contradiction(("score", "total_questions"), total, implied, because)
    elif overall is not None and overall != score.after:
        yield contradiction(("score", "by_slice", OVERALL), overall, score.after, "`score.after`")
    if overall is None:
        yield broken(("score", "by_slice", OVERALL), f"is missing; expected {score.after}")


def _is_accuracy(stored: float, correct: int, total: int) -> bool:
    # A writer that rounds in floating point may land below an exact tie.
    in_floating_point = int(correct / total * 1000 + 0.5)
    return stored in (thousandths(correct, total) / 1000, in_floating_point / 1000, correct / total)


def _impossible_slices(slices: dict[str, float], score: Score) -> Problem:
    if suspect := odd_one_out(slices, score.correct, score.total_questions):
        name, (correct, n) = suspect
        because = f"the other slices leave {correct} correct of {n}"
        return contradiction(("score", "by_slice", name), slices[name], thousandths(correct, n) / 1000, because)
    listed = ", ".join(f"{name} {value}" for name, value in slices.items())
    message = f"no slice counts give {listed} and add up to {score.correct} correct of {score.total_questions}"
    return Problem("arithmetic", ("score", "by_slice"), message, REGENERATE)


def _check_tasks(report: EvalComparison) -> Iterator[Problem]:
    scores = {name.lower(): (name, value) for name, value in report.score.by_slice.items()}
    baselines: dict[str, float] = {}
    for index, task in enumerate(report.tasks):
        at: Pointer = ("tasks", index)
        if task.benchmark.lower() != report.benchmark.lower():
            yield broken((*at, "benchmark"), f"is {task.benchmark!r}; expected {report.benchmark!r}")
        expected_keys = _KEYS_BY_STATUS[task.status]
        for key in _KEYS_BY_STATUS["compared"]:
            present = getattr(task, key) is not None
            if present != (key in expected_keys) and (task.status, key) != ("not_measured", "before"):
                state = "is not allowed" if present else "is missing; it is required"
                yield broken((*at, key), f"{state} in a row whose status is `{task.status}`")
        name, stored = scores.get(task.slice.lower(), ("", None))
        if (stored is None) != (task.status == "not_measured"):
            expected = "not_measured" if stored is None else "a measured status"
            because = f"`by_slice` has {'no' if stored is None else 'the'} slice `{task.slice}`"
            yield contradiction((*at, "status"), task.status, expected, because)
        elif task.after is not None and task.after != stored:
            yield contradiction((*at, "after"), task.after, stored, f"`{name}` in `score.by_slice`")
        if task.before is not None and baselines.setdefault(task.slice.lower(), task.before) != task.before:
            earlier = baselines[task.slice.lower()]
            yield contradiction((*at, "before"), task.before, earlier, "an earlier row on the same slice")
        yield from _check_verdict(task, at)
    if baselines and report.baseline_status != "recorded":
        yield contradiction(("baseline_status",), report.baseline_status, "recorded", "rows have a `before`")


def _check_verdict(task: Task, at: Pointer) -> Iterator[Problem]:
    if task.before is None or task.after is None or task.delta is None:
        return
    delta = task.after - task.before
    if abs(task.delta - delta) > 1e-9:
        yield contradiction((*at, "delta"), task.delta, delta, f"{task.after} − {task.before}")
    # The reverse is valid: writers apply a threshold that they do not copy to `min_delta`.
    if task.passed and delta < task.min_delta - 1e-9:
        yield contradiction((*at, "passed"), True, False, f"a delta of {delta:.10g} is below `min_delta`")


def _check_gate(report: EvalComparison) -> Iterator[Problem]:
    failed = sum(task.passed is False for task in report.tasks)
    if failed:
        expected, because = "failed", f"{failed} of the rows failed"
    elif report.tasks and all(task.status == "compared" for task in report.tasks):
        expected, because = "passed", "every row was compared and passed"
    else:
        expected, because = "not_evaluated", "no row failed, and not all were compared"
    listed = len(report.gate.failures or ())
    if report.gate.status != expected:
        yield contradiction(("gate", "status"), report.gate.status, expected, because)
    elif listed != failed:
        yield contradiction(("gate", "failures"), f"{listed} long", failed, "one text for each failed row")
