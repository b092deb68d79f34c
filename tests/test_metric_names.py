import pytest
from hypothesis import given
from hypothesis import strategies as st

from cortex_reports.model.corpus import Labels
from cortex_reports.model.decimals import number_in_text, stored_places
from cortex_reports.model.metric import FAMILY_WORDS, metric_named, names_meant_by
from cortex_reports.stats.scoring import scorer_named


@pytest.mark.parametrize(
    ("name", "family", "cutoff", "statistic", "unit", "higher_is_better"),
    [
        ("R@10", "recall", 10, None, None, True),
        ("recall_any_5", "recall", 5, None, None, True),
        ("hit@5", "hit rate", 5, None, None, True),
        ("top3HitRate", "hit rate", 3, None, None, True),
        ("top1", "top", 1, None, None, True),
        ("P_20", "precision", 20, None, None, True),
        ("nDCG@10", "ndcg", 10, None, None, True),
        ("acc,none", "accuracy", None, None, None, True),
        ("f1_mem0", "f1", None, None, None, True),
        ("coverage_pct", "quality", None, None, "%", True),
        ("ops_per_s", "throughput", None, None, "ops/s", True),
        ("pages_per_sec", "throughput", None, None, "pages/s", True),
        ("requests/sec", "throughput", None, None, "requests/s", True),
        ("read_mb_s", "throughput", None, None, "MB/s", True),
        ("tokensPerSecond", "throughput", None, None, "tokens/s", True),
        ("errors_per_sec", "error rate", None, None, "errors/s", False),
        ("Latency (ms)", "time", None, None, "ms", False),
        ("p95Ms", "time", None, "p95", "ms", False),
        ("latency_p99_9", "time", None, "p99.9", None, False),
        ("recall_latency", "time", None, None, None, False),
        ("cold_start_time", "time", None, None, None, False),
        ("insert_us", "time", None, None, "µs", False),
        ("ns/op", "time", None, None, "ns", False),
        ("B/op", "size", None, None, "B", False),
        ("peak_rss_mb", "memory", None, "max", "MB", False),
        ("r2", "correlation", None, None, None, True),
        ("abs_error", "error", None, None, None, False),
        ("top1Rate", "top", 1, None, None, True),
        ("wer", "error rate", None, None, None, False),
        ("bits_per_byte", "loss", None, None, None, False),
        ("cost_usd", "cost", None, None, "USD", False),
        ("acc_stderr", "accuracy", None, "stderr", None, None),
        ("latency_mean_delta", "time", None, "change", None, None),
        ("f1_threshold", "f1", None, "threshold", None, None),
        ("risk_score", "score", None, None, None, None),
    ],
)
def test_what_a_name_tells(name, family, cutoff, statistic, unit, higher_is_better):
    metric = metric_named(name)
    assert (metric.family, metric.cutoff, metric.statistic) == (family, cutoff, statistic)
    assert (metric.unit, metric.higher_is_better) == (unit, higher_is_better)


@pytest.mark.parametrize(
    "name",
    ["requests", "p", "r", "top_k", "batch_size", "with_memory", "mem0", "start_time", "createdAtMs", "recall@5_n", ""],
)
def test_a_name_that_does_not_tell_is_given_no_meaning(name):
    metric = metric_named(name)
    assert (metric.family, metric.higher_is_better, metric.evaluator) == (None, None, None)


@pytest.mark.parametrize(
    ("name", "evaluator"),
    [
        ("recall@5", "retrieval"),
        ("mrr", "retrieval"),
        ("recall", None),
        ("judge_accuracy", "answer-judge"),
        ("judge_latency", "timing"),
        ("answer_token_f1", "answer-overlap"),
        ("accuracy", None),
    ],
)
def test_the_evaluator_that_a_name_shows(name, evaluator):
    assert metric_named(name).evaluator == evaluator


SPELLINGS = [
    ("R@10", "recall@10", "recall_at_10", "Recall 10", "recallAt10"),
    ("recall@5", "r_at_5"),
    ("P@5", "P_5", "precision@5"),
    ("nDCG@10", "ndcg_cut_10", "ndcg_at_10"),
    ("hit@5", "hit_rate_at_5", "success_5"),
    ("acc", "Accuracy", "acc,none"),
    ("acc_norm",),
    ("mrr", "recip_rank", "mean_reciprocal_rank"),
    ("latency_p95_ms", "p95LatencyMs", "Latency p95 (s)"),
    ("latency_p50", "median_latency"),
    ("index_ms",),
    ("index_mb",),
]


def test_the_spellings_of_a_metric_share_a_key_that_no_other_has():
    keys = [{metric_named(name).key for name in names} for names in SPELLINGS]
    assert [len(shared) for shared in keys] == [1] * len(SPELLINGS)
    assert len(set().union(*keys)) == len(SPELLINGS)


def test_a_closer_spelling_hides_one_that_only_means_the_same():
    assert names_meant_by("Recall_10", ["R@10", "recall@10"]) == ["recall@10"]
    assert names_meant_by("Recall_10", ["R@10", "recall@5"]) == ["R@10"]


def test_what_the_file_states_wins():
    assert metric_named("mean", "s").higher_is_better is False
    assert metric_named("score", "ops/s").family == "throughput"
    assert metric_named("latency_ms", "s", True).unit == "s"
    assert metric_named("latency_ms", "s", True).higher_is_better is True


def test_each_word_offered_to_the_lexicon_names_its_family():
    for family, words in FAMILY_WORDS.items():
        assert {word: metric_named(word).family for word in words} == dict.fromkeys(words, family)


@given(st.text(alphabet="recalptoms_@/ .%()015²٣", max_size=24) | st.text(max_size=24))
def test_any_text_is_a_name(name):
    assert metric_named(name).name == name


@pytest.mark.parametrize(
    ("name", "score"),
    [
        ("R@1", 0),
        ("recall@k", 0.5),
        ("P_2", 0.5),
        ("mean_reciprocal_rank", 0.5),
        ("mrr@1", 0),
        ("evidence_recall", 0.5),
    ],
)
def test_a_ranking_is_scored_under_any_spelling(name, score):
    relevant = frozenset({"b", "z"})
    assert scorer_named(name)(["a", "b"], Labels(relevant, relevant)) == score


@pytest.mark.parametrize("name", ["recall", "recall_any@5", "recall@5_stderr", "hit@5", "evidence_recall@5"])
def test_a_variant_is_not_recomputed(name):
    assert scorer_named(name) is None


@pytest.mark.parametrize(
    ("text", "number"),
    [("1e-3", 0.001), ("-2.5E+2", -250), (" .5", 0.5), ("1,5", None), ("1_000", None), ("٣", None), ("", None)],
)
def test_a_number_in_text(text, number):
    assert number_in_text(text) == number


@pytest.mark.parametrize(("number", "places"), [(0.25, 2), (3.0, 0), (1.5e-06, 7), (1e20, 0)])
def test_stored_places(number, places):
    assert stored_places(number) == places
