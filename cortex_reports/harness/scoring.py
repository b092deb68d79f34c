"""Which metrics a question gets, and how each is defined in a report."""

from cortex_reports.harness.execution import Answer
from cortex_reports.stats import scoring

DEFINITIONS = {
    "recall@5": "Distinct relevant IDs in the top 5, over distinct relevant IDs.",
    "recall@10": "Distinct relevant IDs in the top 10, over distinct relevant IDs.",
    "mrr": "One over the rank of the first relevant ID.",
    "ndcg@10": "Discounted cumulative gain of the top 10, over that of the best order.",
    "evidence_recall": "Labelled references that were returned. An episode does not match a span of it.",
    "abstention": "Whether nothing was returned exactly when there was no answer.",
    "isolation_violations": "Returned IDs that the labels exclude.",
    "exact_filter_match": "Whether the returned IDs are exactly the eligible ones.",
    "answer_token_f1": "Token F1 between the top 5 results and the reference answer. Not retrieval relevance.",
    "answer_rouge_l": "ROUGE-L between the top 5 results and the reference answer. Not retrieval relevance.",
}
_NEED_AN_ANSWER = ("recall@5", "recall@10", "mrr", "ndcg@10", "evidence_recall")
_PLACES = 6


def score(answer: Answer) -> dict[str, float]:
    labels, ids = answer.question.labels, [hit.id for hit in answer.hits]
    scores: dict[str, float | None] = {}
    for name in DEFINITIONS:
        scorer = scoring.scorer_named(name)
        if labels and scorer and not (labels.no_answer and name in _NEED_AN_ANSWER):
            scores[name] = scorer(ids, labels)
    if reference := answer.question.answer:
        scores["answer_token_f1"] = scoring.token_f1(answer.prediction, reference)
        scores["answer_rouge_l"] = scoring.rouge_l(answer.prediction, reference)
    return {name: round(value, _PLACES) for name, value in sorted(scores.items()) if value is not None}


def definition(name: str) -> dict[str, str]:
    is_count = name == "isolation_violations"
    return {
        "name": name,
        "unit": "count" if is_count else "ratio",
        "direction": "lower_is_better" if is_count else "higher_is_better",
        "description": DEFINITIONS[name],
    }
