"""Turns an execution into an evidence report, or into its summary."""

import math
import uuid
from collections import Counter
from typing import Any

from cortex_reports.harness.datasets.model import Dataset
from cortex_reports.harness.environment import Checkout, hardware
from cortex_reports.harness.execution import Answer, Execution
from cortex_reports.harness.profile import Profile
from cortex_reports.harness.scoring import definition, score
from cortex_reports.model.run import OVERALL
from cortex_reports.stats import intervals

Report = dict[str, Any]
PROTOCOL = "cortex-reports-harness/v1"
_HEADLINES = ("recall@10", "answer_token_f1", "abstention")
_SUMMARISED = ("recall@10", "ndcg@10", "answer_token_f1")


def evidence_report(
    dataset: Dataset, profile: Profile, execution: Execution, checkout: Checkout, subset: str
) -> Report:
    answers = sorted(execution.answers, key=lambda answer: answer.question.id)
    scored = [(answer, score(answer)) for answer in answers]
    columns = _columns(scored)
    names = list(columns)
    run_id = f"run-{uuid.uuid4().hex[:12]}"
    owner = {"profile_id": profile.name, "profile_version": profile.version}
    classes = sorted({answer.question.query_class for answer in answers} | {OVERALL})
    return {
        "schema_version": "retrieval-evidence-report/v1",
        "run_id": run_id,
        "report_id": f"report-{run_id}",
        "corpus_version": dataset.version,
        "protocol_version": PROTOCOL,
        "subject": _subject(dataset, profile, subset, names),
        "build": {"commit": checkout.commit, "dirty": checkout.dirty},
        "hardware": hardware(),
        "metric_definitions": list(map(definition, names)),
        "profiles": [
            owner | _summary(name, [pair for pair in scored if name in (pair[0].question.query_class, OVERALL)])
            for name in classes
        ],
        "queries": [
            {
                "query_id": answer.question.id,
                **owner,
                "query_class": answer.question.query_class,
                "metrics": scores,
                "current_output": [
                    {"stable_id": hit.id, "rank": rank, "score": hit.score} for rank, hit in enumerate(answer.hits, 1)
                ],
                "candidate_output": [],
            }
            for answer, scores in scored
        ],
        "resources": _resources(execution.resources),
        "uncertainty": {
            "method": "percentile-bootstrap",
            "confidence_level": 1 - intervals.ALPHA,
            "sample_size": len(answers),
            "notes": f"{intervals.RESAMPLES} resamples of the queries, seed {intervals.SEED}.",
            "intervals": {
                name: [round(end, 6) for end in intervals.bootstrap_mean(v)[0]] for name, v in columns.items()
            },
        },
        "limitations": sorted(limitations(dataset, profile)),
    }


def limitations(dataset: Dataset, profile: Profile) -> list[str]:
    system = (
        "the small engine bundled with cortex-reports, not Cortex" if profile.stages else f"the profile {profile.name}"
    )
    return [f"This measures {system}, on one machine, one query at a time.", *dataset.notes]


def _subject(dataset: Dataset, profile: Profile, subset: str, metrics: list[str]) -> Report:
    subject = {
        "system": profile.system,
        "benchmark": dataset.benchmark,
        "split": ", ".join(sorted({question.split for question in dataset.questions})),
        "subset": subset,
        "embeddings": profile.embeddings,
        "k": dataset.questions[0].query.limit,
        "candidates": max(Counter(document.project for document in dataset.documents).values(), default=None),
        "headline": next((name for name in _HEADLINES if name in metrics), None),
    }
    return {key: value for key, value in subject.items() if value is not None}


def nearest_rank(values: list[float], percent: int) -> float:
    return sorted(values)[math.ceil(percent * len(values) / 100) - 1]


def _columns(scored: list[tuple[Answer, dict[str, float]]]) -> dict[str, list[float]]:
    names = sorted({name for _, scores in scored for name in scores})
    return {name: [scores[name] for _, scores in scored if name in scores] for name in names}


def _summary(query_class: str, scored: list[tuple[Answer, dict[str, float]]]) -> Report:
    seconds = [answer.seconds for answer, _ in scored]
    metrics = {
        name: sum(values) if name == "isolation_violations" else round(intervals.mean(values), 6)
        for name, values in _columns(scored).items()
    }
    return {
        "query_class": query_class,
        "metrics": metrics,
        "latency": {"unit": "ms"} | {f"p{rank}": round(nearest_rank(seconds, rank) * 1000, 6) for rank in (50, 95, 99)},
        "throughput": {
            "unit": "queries_per_second",
            "queries_per_second": round(len(seconds) / max(sum(seconds), 1e-9), 3),
        },
    }


def _resources(measured: dict[str, float | None]) -> Report:
    resources: Report = {}
    for name, value in measured.items():
        unit = "seconds" if name == "cpu" else "bytes"
        resources |= {
            f"{name}_{unit}": round(value or 0, 6),
            f"{name}_unit": unit,
            f"{name}_available": value is not None,
        }
    return resources


def summarised(report: Report) -> Report:
    """Without the ranked IDs: a twentieth of the size, and still enough for paired comparisons."""
    queries = report["queries"]
    names = [
        metric["name"]
        for metric in report["metric_definitions"]
        if metric["name"] in (*_SUMMARISED, "isolation_violations")
    ]
    return report | {
        "schema_version": "retrieval-summary/v1",
        "queries": {
            "ids": [query["query_id"] for query in queries],
            "classes": [query["query_class"] for query in queries],
            "metrics": {name: [query["metrics"].get(name) for query in queries] for name in names},
        },
    }
