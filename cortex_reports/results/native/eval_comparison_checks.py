"""Checks each score, delta and verdict that eval-comparison/v1 stores against its parts."""

from collections.abc import Iterator, Mapping

from cortex_reports.formats.eval_comparison import EvalComparison, Score, Task
from cortex_reports.model.decimals import thousandths
from cortex_reports.model.findings import Problem
from cortex_reports.model.run import OVERALL, Pointer
from cortex_reports.results.native.slice_counts import odd_one_out
from cortex_reports.results.reading import REGENERATE, broken, contradiction
from cortex_reports.stats.slice_sizes import score_fits

_FLOAT_ERROR = 1e-9
_RESULT_KEYS = ("before", "after", "delta", "passed")
_KEYS_BY_STATUS = {
    "not_measured": (),
    "baseline_not_recorded": ("after",),
    "compared": _RESULT_KEYS,
}


def _rounded_accuracy(correct: int, total: int) -> float:
    return thousandths(correct, total) / 1000


def check_overall(score: Score) -> Iterator[Problem]:
    correct = score.correct
    total = score.total_questions
    repeated = score.by_slice.get(OVERALL)
    repeated_at = ("score", "by_slice", OVERALL)
    if correct > total:
        yield contradiction(("score", "correct"), correct, f"at most {total}", "`total_questions`")
    elif not _is_accuracy(score.after, correct, total):
        expected = _rounded_accuracy(correct, total)
        yield contradiction(("score", "after"), score.after, expected, f"{correct} correct of {total}")
        # Where both copies of the score agree, it is more likely a count that changed.
        if repeated == score.after:
            yield _changed_count(score.after, correct, total)
    elif repeated is not None and repeated != score.after:
        yield contradiction(repeated_at, repeated, score.after, "`score.after`")
    if repeated is None:
        yield broken(repeated_at, f"is missing; expected {score.after}")


def _is_accuracy(stored: float, correct: int, total: int) -> bool:
    unrounded = correct / total
    # A writer that rounds in floating point may land below an exact tie.
    rounded_as_a_float = int(unrounded * 1000 + 0.5) / 1000
    return stored in (_rounded_accuracy(correct, total), rounded_as_a_float, unrounded)


def _changed_count(accuracy: float, correct: int, total: int) -> Problem:
    if score_fits(accuracy, total):
        because = f"a score of {accuracy} over {total} questions"
        return contradiction(("score", "correct"), correct, round(accuracy * total), because)
    implied = round(correct / accuracy) if accuracy else "another total"
    because = f"no count out of {total} gives {accuracy}"
    return contradiction(("score", "total_questions"), total, implied, because)


def impossible_slices(slices: Mapping[str, float], score: Score) -> Problem:
    """What to say of slice scores that no counts give."""
    at = ("score", "by_slice")
    if suspect := odd_one_out(slices, score.correct, score.total_questions):
        expected = _rounded_accuracy(suspect.correct, suspect.n)
        because = f"the other slices leave {suspect.correct} correct of {suspect.n}"
        return contradiction((*at, suspect.name), slices[suspect.name], expected, because)
    listed = ", ".join(f"{name} {value}" for name, value in slices.items())
    message = f"no slice counts give {listed} and add up to {score.correct} correct of {score.total_questions}"
    return Problem("arithmetic", at, message, REGENERATE)


def check_tasks(report: EvalComparison) -> Iterator[Problem]:
    """Names of benchmarks and slices match in any letter case."""
    benchmark = report.benchmark.lower()
    scores = report.score.by_slice
    slice_names = {name.lower(): name for name in scores}
    baselines: dict[str, float] = {}
    for index, task in enumerate(report.tasks):
        at = ("tasks", index)
        folded_slice = task.slice.lower()
        if task.benchmark.lower() != benchmark:
            message = f"is {task.benchmark!r}; expected {report.benchmark!r}"
            yield broken((*at, "benchmark"), message)
        yield from _check_keys(task, at)
        if problem := _against_its_slice(task, slice_names.get(folded_slice), scores, at):
            yield problem
        if task.before is None:
            continue
        earlier = baselines.setdefault(folded_slice, task.before)
        if task.before != earlier:
            yield contradiction((*at, "before"), task.before, earlier, "an earlier row on the same slice")
        yield from _check_verdict(task, task.before, at)
    if baselines and report.baseline_status != "recorded":
        yield contradiction(("baseline_status",), report.baseline_status, "recorded", "rows have a `before`")


def _check_keys(task: Task, at: Pointer) -> Iterator[Problem]:
    required = _KEYS_BY_STATUS[task.status]
    for key in _RESULT_KEYS:
        is_present = getattr(task, key) is not None
        if is_present == (key in required):
            continue
        # A slice that is no longer measured may keep its baseline.
        if key == "before" and task.status == "not_measured":
            continue
        fault = "is not allowed" if is_present else "is missing; it is required"
        yield broken((*at, key), f"{fault} in a row whose status is `{task.status}`")


def _against_its_slice(task: Task, name: str | None, scores: Mapping[str, float], at: Pointer) -> Problem | None:
    """`name` is the slice's in `scores`, if it is there."""
    is_measured = task.status != "not_measured"
    if name is None:
        if not is_measured:
            return None
        because = f"`by_slice` has no slice `{task.slice}`"
        return contradiction((*at, "status"), task.status, "not_measured", because)
    if not is_measured:
        because = f"`by_slice` has the slice `{task.slice}`"
        return contradiction((*at, "status"), task.status, "a measured status", because)
    if task.after not in (None, scores[name]):
        because = f"`{name}` in `score.by_slice`"
        return contradiction((*at, "after"), task.after, scores[name], because)
    return None


def _check_verdict(task: Task, before: float, at: Pointer) -> Iterator[Problem]:
    if task.after is None or task.delta is None:
        return
    delta = task.after - before
    if abs(task.delta - delta) > _FLOAT_ERROR:
        because = f"{task.after} − {before}"
        yield contradiction((*at, "delta"), task.delta, delta, because)
    # The reverse is valid: writers apply a threshold that they do not copy to `min_delta`.
    if task.passed and delta < task.min_delta - _FLOAT_ERROR:
        because = f"a delta of {delta:.10g} is below `min_delta`"
        yield contradiction((*at, "passed"), True, False, because)


def check_gate(report: EvalComparison) -> Iterator[Problem]:
    failed = [task.passed for task in report.tasks].count(False)
    statuses = {task.status for task in report.tasks}
    if failed:
        expected = "failed"
        because = f"{failed} of the rows failed"
    elif statuses == {"compared"}:
        expected = "passed"
        because = "every row was compared and passed"
    else:
        expected = "not_evaluated"
        because = "no row failed, and not all were compared"
    listed = len(report.gate.failures or ())
    if report.gate.status != expected:
        yield contradiction(("gate", "status"), report.gate.status, expected, because)
    elif listed != failed:
        yield contradiction(("gate", "failures"), f"{listed} long", failed, "one text for each failed row")
