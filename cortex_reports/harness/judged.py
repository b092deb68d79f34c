"""A judged run, written as eval-comparison/v1."""

import hashlib
from collections.abc import Mapping
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from cortex_reports.evidence.comparison import compare_identities
from cortex_reports.harness.datasets.model import Dataset
from cortex_reports.harness.environment import Checkout
from cortex_reports.harness.execution import execute, with_progress
from cortex_reports.harness.judge import OPTIONS, PROTOCOL, Judge
from cortex_reports.harness.profile import Profile
from cortex_reports.harness.report import Report, limitations
from cortex_reports.model.decimals import thousandths
from cortex_reports.model.errors import FindingError, UsageError
from cortex_reports.model.run import OVERALL, Run, known
from cortex_reports.project.artifact import Artifact
from cortex_reports.results.known_benchmarks import slice_renames

_METRIC = "fixed_judge_accuracy"


class Chain(NamedTuple):
    baseline: Artifact | None = None
    min_delta: float = 0.0


def judged_report(dataset: Dataset, profile: Profile, checkout: Checkout, subset: str, chain: Chain) -> Report:
    judge, benchmark = Judge(), dataset.benchmark or dataset.version
    identity = known(
        benchmark=benchmark, n=len(dataset.questions), judge=judge.model, subset=subset, corpus=dataset.version
    )
    before = (
        _baseline_scores(chain.baseline, Run("", "answer-judge", identity, name="this run")) if chain.baseline else {}
    )
    verdicts = _verdicts(judge, dataset, profile)
    scores = {name: thousandths(sum(found), len(found)) / 1000 for name, found in sorted(verdicts.items())}
    tasks = [_task(benchmark, name, score, before.get(name.lower()), chain.min_delta) for name, score in scores.items()]
    address = urlsplit(judge.endpoint)
    return {
        "provenance": {
            "git_head": checkout.commit,
            "dirty_file_count": len(checkout.changed_files),
            **known(
                system=profile.system,
                profile=f"{profile.name}@{profile.version}",
                subset=subset,
                corpus=dataset.version,
            ),
            **({"baseline": _reference_to(chain.baseline)} if chain.baseline else {}),
        },
        **({} if profile.embeddings == "none" else {"embedding": known(model=profile.embeddings)}),
        "schema_version": "eval-comparison/v1",
        "protocol_version": PROTOCOL,
        "benchmark": benchmark,
        "generated_at": datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
        "judge": {
            "protocol": PROTOCOL,
            "enabled": True,
            "endpoint": f"{address.scheme}://{address.netloc.rpartition('@')[2]}",
            "model": judge.model,
            **OPTIONS,
            "format": "json",
        },
        "score": {
            "metric": _METRIC,
            "after": scores[OVERALL],
            "by_slice": scores,
            "total_questions": len(verdicts[OVERALL]),
            "correct": sum(verdicts[OVERALL]),
        },
        "baseline_status": "recorded" if before else "not_recorded",
        "tasks": tasks,
        "gate": _gate(tasks),
        "limitations": [
            "A judge's verdict on the top five results is not retrieval relevance.",
            *limitations(dataset, profile),
        ],
    }


def _verdicts(judge: Judge, dataset: Dataset, profile: Profile) -> dict[str, list[bool]]:
    verdicts: dict[str, list[bool]] = {OVERALL: []}
    stage = "before scoring"
    try:
        judge.calibrate()
        stage = "while searching"
        for answer in with_progress(execute(dataset, profile, progress=True).answers, "Judging"):
            question = answer.question
            stage = f"at {question.id}"
            accepted = judge.accepts(question.query.text, question.answer or "", answer.prediction)
            for name in {OVERALL, question.query_class}:
                verdicts.setdefault(name, []).append(accepted)
    except UsageError as error:
        raise UsageError(f"the judged run is blocked {stage}, and nothing was written: {error}") from None
    return verdicts


def _baseline_scores(baseline: Artifact, planned: Run) -> Mapping[str, float]:
    run = baseline.run
    if run is None or run.format != "eval-comparison/v1" or baseline.is_broken:
        raise UsageError(f"{baseline.path} is not a valid eval-comparison/v1 report")
    comparison = compare_identities(run, planned)
    if not comparison.comparable:
        raise FindingError("incomparable", comparison.why_incomparable())
    # Misnamed slices would be chained to other categories.
    usable = [m for m in run.measurements if m.slice == OVERALL] if slice_renames(run) else run.measurements
    return {m.slice.lower(): m.value for m in usable if m.value is not None}


def _reference_to(baseline: Artifact) -> Report:
    return {"path": baseline.path, "sha256": hashlib.sha256(Path(baseline.file).read_bytes()).hexdigest()}


def _task(benchmark: str, name: str, after: float, before: float | None, min_delta: float) -> Report:
    task = {"task_id": name, "benchmark": benchmark, "slice": name}
    if before is None:
        return {**task, "status": "baseline_not_recorded", "after": after, "min_delta": min_delta}
    delta = after - before
    verdict = {"delta": delta, "min_delta": min_delta, "passed": delta >= min_delta}
    return {**task, "status": "compared", "before": before, "after": after, **verdict}


def _gate(tasks: list[Report]) -> Report:
    failed = [task for task in tasks if task.get("passed") is False]
    if failed:
        return {
            "status": "failed",
            "failures": [f"{t['slice']}: a delta of {t['delta']:+.3f} is below {t['min_delta']:g}" for t in failed],
        }
    return {"status": "passed" if all(task["status"] == "compared" for task in tasks) else "not_evaluated"}
