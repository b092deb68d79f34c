"""What a metric's name says of it."""

import re
from functools import lru_cache

from cortex_reports.model.run import Evaluator, name_key

_SYNONYMS = {
    **dict.fromkeys(("acc", "llmscore", "grade", "autoevallabel"), "accuracy"),
    **dict.fromkeys(("reciprank", "reciprocalrank"), "mrr"),
    "ppl": "perplexity",
}
_EVALUATORS: tuple[tuple[Evaluator, str], ...] = (
    ("answer-judge", r"judge|llm_?score|model_graded"),
    ("answer-overlap", r"token_f1|answer_f1|rouge|bleu"),
    ("timing", r"latency"),
    (
        "retrieval",
        r"(?:recall|hit|success|precision|\b[rp])[a-z_]*?(?:@|_at_?|_)(?:\d+|k)\b|hit_?rate|ndcg|(?<![a-z])mrr",
    ),
)
_ANSWERS = re.compile(r"(?i)accuracy|judge|llm_?score|grade")


@lru_cache(maxsize=4096)
def metric_key(metric: str) -> str:
    """One key for the spellings of a metric: `ndcg_at_10` is `nDCG@10`, and `acc` is `accuracy`."""
    key = name_key(re.sub(r"_(at|cut)_(?=\d)|,none$", "", re.sub(r"^(?:P_|[Pp]@)(?=\d)", "precision", metric)))
    return _SYNONYMS.get(key, key)


def evaluator_named(metric: str) -> Evaluator | None:
    return next((kind for kind, pattern in _EVALUATORS if re.search(pattern, metric.lower())), None)


def recall_cutoff(metric: str) -> int | None:
    """The k of a metric that asks only whether an item is among the first k."""
    cutoff = re.search(r"(?i)(?:recall|hit|success|\br)[a-z_ -]*?[@_. ](?:at_?)?(\d{1,9})$", metric)
    return int(cutoff[1]) if cutoff else None


@lru_cache(maxsize=4096)
def clash(one: str, other: str) -> bool:
    """Whether the names alone show that two values measure different things."""
    kinds = {"answers" if _ANSWERS.search(name) else evaluator_named(name) for name in (one, other)}
    cutoffs = {recall_cutoff(name) for name in (one, other)} - {None}
    return kinds == {"retrieval", "answers"} or len(cutoffs) > 1
