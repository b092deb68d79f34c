import math
import os
from datetime import UTC, datetime

import pytest
import pytrec_eval
from hypothesis import given
from hypothesis import strategies as st
from rank_bm25 import BM25Okapi

from cortex_reports.engine.model import Document, Filters, Query
from cortex_reports.engine.pipeline import Engine, parse_stages
from cortex_reports.engine.postings import Postings
from cortex_reports.stats import scoring

EVERY_STAGE = ["router", "bm25", "dense", "rrf", "dense", "score-fusion", "neighbours", "session", "speaker"]
EVERY_STAGE += ["pagerank", "communities", "maxsim"]
word_lists = st.lists(st.sampled_from("abcdefg"), max_size=8)


def search(stages, documents, text, **filters):
    engine = Engine(parse_stages(stages))
    engine.index([Document(str(i), d) if isinstance(d, str) else d for i, d in enumerate(documents)])
    return [hit.id for hit in engine.search(Query(text, Filters(**filters)))]


def day(number):
    return datetime(2026, 1, number, tzinfo=UTC)


@given(st.lists(word_lists, min_size=1, max_size=20).filter(any), word_lists)
def test_postings_score_as_the_library_does(corpus, query):
    library = BM25Okapi(corpus, k1=1.2)
    for term in library.idf:
        holders = sum(term in document for document in corpus)
        library.idf[term] = math.log((len(corpus) + 1) / (holders + 0.5))
    assert Postings(corpus).scores(query) == pytest.approx(library.get_scores(query))


@pytest.mark.parametrize("stages", [["bm25"], [*EVERY_STAGE, "confidence"]])
def test_the_librarys_traps(stages):
    assert search(stages, [], "cat") == []
    assert search(stages, ["", "the"], "cat") == []
    assert search(stages, ["cats"], "cat") == ["0"]
    assert search(stages, ["cats", "dogs"], "cat") == ["0"]
    assert search(stages, ["cats", "dogs"], "") == []


@pytest.mark.parametrize("size", [30, 3000])
def test_ties_break_by_stable_id(size):
    documents = [Document(f"{size - i:04d}", "cat") for i in range(size)]
    assert search(["bm25"], documents, "cat") == [f"{i:04d}" for i in range(1, 11)]


@pytest.mark.parametrize("stages", [["bm25"], EVERY_STAGE])
@pytest.mark.parametrize(
    ("fields", "withheld", "admitted"),
    [
        ({"project": "b"}, {"project": ""}, {"project": "b"}),
        ({"type": "x"}, {"type": "y"}, {"type": "x"}),
        ({"scope": "x"}, {"scope": "y"}, {"scope": "x"}),
        ({"privacy": "private", "principal": "me"}, {}, {"principal": "me"}),
        ({"privacy": "private", "principal": "me"}, {"principal": "you"}, {"principal": "me"}),
        ({"lifecycle": "archived"}, {}, {"lifecycles": ("archived",)}),
        ({"valid_from": day(2)}, {"valid_at": day(1)}, {"valid_at": day(2)}),
        ({"valid_until": day(2)}, {"valid_at": day(2)}, {"valid_at": day(1)}),
        ({"recorded_at": day(2)}, {"known_at": day(1)}, {"known_at": day(2)}),
    ],
)
def test_filters(stages, fields, withheld, admitted):
    documents = [Document("open", "cat", session="s"), Document("secret", "cat", session="s", **fields)]
    assert "secret" not in search(stages, documents, "cat", **withheld)
    assert "secret" in search(stages, documents, "cat", **admitted)


def test_a_withheld_turn_lends_its_neighbour_nothing():
    documents = [Document("a", "cat", session="s", privacy="private"), Document("b", "dog", session="s")]
    assert search(["bm25", "neighbours", "session", "pagerank"], documents, "cat") == []


def turns(*texts):
    return [
        Document(str(i), text, session=str(i // 2), speaker="Ann" if i % 2 else "Bob") for i, text in enumerate(texts)
    ]


@pytest.mark.parametrize(
    ("stages", "documents", "query", "plain", "expected"),
    [
        (["bm25", "neighbours"], turns("any pets?", "a cat", "rain"), "pets", ["0"], ["0", "1"]),
        (["bm25", "session"], turns("rain", "pets", "sun"), "pets", ["1"], ["1", "0"]),
        (["bm25", "speaker"], turns("my cat", "my cat"), "Ann's cat", ["0", "1"], ["1", "0"]),
        (["bm25", "dense", "rrf"], ["photography", "rain"], "photographer", [], ["0"]),
        (["bm25", "dense", "score-fusion"], ["photography", "rain"], "photographer", [], ["0"]),
        (["bm25", "pagerank"], ["alice met bob", "bob sails", "rain"], "alice", ["0"], ["0", "1"]),
        (["bm25", "communities"], ["alice met bob", "bob sails", "rain"], "alice", ["0"], ["0", "1"]),
        (["bm25", "maxsim"], ["cat rain", "cat photography"], "cat photographer", ["0", "1"], ["1", "0"]),
        (["bm25", "confidence"], ["solar pump", "solar eclipse"], "solar eclipse", ["1", "0"], ["1"]),
        (["bm25", "confidence"], ["solar pump", "rain"], "solar eclipse forecast", ["0"], []),
    ],
)
def test_what_each_stage_adds(stages, documents, query, plain, expected):
    assert (search(["bm25"], documents, query), search(stages, documents, query)) == (plain, expected)


def test_the_router_skips_stages_for_simple_queries():
    stages, documents = ["router", "bm25", {"stage": "pagerank", "when": "complex"}], ["alice met bob", "bob sails"]
    assert (search(stages, documents, "alice"), search(stages, documents, "why alice")) == (["0"], ["0", "1"])


@pytest.mark.parametrize("stages", [["rrf"], ["bm25", "dense"], ["bm52"], [{"stage": "bm25", "k": 1}], []])
def test_a_bad_profile_is_refused(stages):
    with pytest.raises(ValueError, match=r"must|has"):
        parse_stages(stages)


@pytest.mark.skipif(not os.environ.get("CORTEX_REPORTS_MINILM"), reason="downloads a model; needs the onnx extra")
def test_minilm_matches_meaning():
    documents = ["The invoice is overdue.", "My kitten sleeps all day."]
    assert search([{"stage": "dense", "embedder": "minilm"}], documents, "cat")[0] == "1"


ids = st.sampled_from([f"d{i}" for i in range(15)])


@given(st.lists(ids, unique=True, min_size=1), st.dictionaries(ids, st.integers(1, 7), min_size=1))
def test_ranking_metrics_equal_pytrec_evals(ranked, gains):
    evaluator = pytrec_eval.RelevanceEvaluator({"q": gains}, {"recall.5", "recip_rank", "ndcg_cut.10", "P.5"})
    expected = evaluator.evaluate({"q": {found: -float(rank) for rank, found in enumerate(ranked)}})["q"]
    assert scoring.recall(ranked, gains, 5) == pytest.approx(expected["recall_5"])
    assert scoring.precision(ranked, gains, 5) == pytest.approx(expected["P_5"])
    assert scoring.reciprocal_rank(ranked, gains) == pytest.approx(expected["recip_rank"])
    assert scoring.ndcg(ranked, gains, 10) == pytest.approx(expected["ndcg_cut_10"])


def test_a_repeat_holds_its_rank_and_scores_once():
    assert scoring.recall(["a", "a", "b"], {"a", "b"}, 2) == 0.5
    assert scoring.ndcg(["a", "a"], {"a": 1}, 2) == 1


@pytest.mark.parametrize(
    ("prediction", "reference", "f1", "rouge"),
    [("", "", 1, 1), ("a", "", 0, 0), ("A b c", "c b a", 1, 1 / 3), ("a a b.", "a b", 0.4, 0.4)],
)
def test_answer_overlap(prediction, reference, f1, rouge):
    assert (scoring.token_f1(prediction, reference), scoring.rouge_l(prediction, reference)) == pytest.approx(
        (f1, rouge)
    )
