"""What the readers take a metric's name, a number in a string and a rounded number to mean."""

import json

import builders as b
import pytest
import tool_files

from cortex_reports.files.source import parse_source
from cortex_reports.files.text import Text
from cortex_reports.results.registry import read


def reading(data, indent=None):
    return read(parse_source(Text(json.dumps(data, indent=indent)), ".json"))


def run_of(data):
    content, problems, _ = reading(data)
    assert problems == ()
    return content


def report_of(*names):
    report = b.evidence(name=names[0])
    report["metric_definitions"] = [b.metric(name) for name in names]
    for scored in (*report["profiles"], *report["queries"]):
        scored["metrics"] = dict.fromkeys(names, 1.0)
    return report


@pytest.mark.parametrize(
    ("name", "evaluator"),
    [
        ("recall@5", "retrieval"),
        ("R@5", "retrieval"),
        ("recall", "retrieval"),
        ("map", "retrieval"),
        ("judge_accuracy", "answer-judge"),
        ("answer_token_f1", "answer-overlap"),
        ("rerank_latency", "timing"),
        ("accuracy", None),
        ("helpfulness", None),
    ],
)
def test_an_evidence_report_has_the_evaluator_of_its_metrics(name, evaluator):
    run = run_of(report_of(name))
    assert (run.evaluator, run.evaluator_of(run.find(name, "overall"))) == (evaluator, evaluator)


@pytest.mark.parametrize(("known", "evaluator"), [("recall@5", "retrieval"), ("judge_accuracy", "answer-judge")])
def test_an_unknown_metric_neither_takes_nor_changes_the_evaluator_of_a_known_one(known, evaluator):
    run = run_of(report_of("helpfulness", known))
    assert run.evaluator == evaluator
    assert run.evaluator_of(run.find("helpfulness", "overall")) == "other"


def test_an_unknown_metric_is_no_evidence_of_retrieval_until_it_is_declared_to_be(ws):
    ws.reports(run=report_of("helpfulness"))
    assert ws.rules("Helpfulness is 100%<!-- claim: run -->.\n") == []
    assert ws.rules("Retrieval accuracy is 100%<!-- claim: run -->.\n") == ["retrieval-wording"]
    ws.configure('[artifacts.run]\npath = "reports/run.json"\nevaluator = "retrieval"\n')
    assert ws.rules() == []


@pytest.mark.parametrize(
    ("measurement", "higher_is_better"),
    [
        ({"metric": "p95_latency", "unit": "ms"}, False),
        ({"metric": "search", "unit": "seconds"}, False),
        ({"metric": "error_rate"}, False),
        ({"metric": "error_rate", "direction": "higher_is_better"}, True),
        ({"metric": "helpfulness"}, True),
        ({"metric": "helpfulness", "direction": "lower_is_better"}, False),
    ],
)
def test_a_published_direction_follows_from_the_metric_unless_it_is_stated(measurement, higher_is_better):
    (figure,) = run_of(b.published(measurement=measurement)).measurements
    assert figure.higher_is_better is higher_is_better


@pytest.mark.parametrize(
    ("metric", "is_refused"),
    [("recall@10", True), ("R@10", True), ("F-measure", True), ("relative_accuracy", False), ("accuracy_gain", False)],
)
def test_a_published_share_cannot_pass_full_marks_in_any_spelling(metric, is_refused):
    problems = reading(b.published(120, measurement={"metric": metric})).problems
    assert [problem.pointer for problem in problems] == ([("measurements", 0, "value")] if is_refused else [])


@pytest.mark.parametrize(
    ("name", "unit", "higher_is_better"),
    [
        ("acc_norm", "fraction", True),
        ("mc2", "fraction", True),
        ("mcc", "fraction", True),
        ("ndcg@10", "fraction", True),
        ("bleu", None, True),
        ("bits_per_byte", None, False),
        ("word_perplexity", None, False),
        ("mse", None, False),
    ],
)
def test_lm_eval_knows_the_metrics_that_everything_else_knows(name, unit, higher_is_better):
    results = tool_files.lm_eval() | {"results": {"piqa": {f"{name},none": 0.5}}}
    (score,) = run_of(results).measurements
    assert (score.unit, score.higher_is_better) == (unit, higher_is_better)


def test_a_threshold_or_a_spread_has_no_direction():
    results = tool_files.mteb()
    results["scores"]["test"][0] |= {"cosine_accuracy_threshold": 0.7, "v_measure_std": 0.1, "v_measure": 0.4}
    directions = {score.metric: score.higher_is_better for score in run_of(results).measurements}
    assert [directions[name] for name in ("cosine_accuracy_threshold", "v_measure_std", "v_measure")] == [
        None,
        None,
        True,
    ]


def test_what_a_reader_leaves_open_is_settled_from_the_name():
    log = tool_files.inspect()
    log["results"]["scores"][0]["metrics"]["latency_ms"] = {"value": 120}
    accuracy, latency = run_of(log).measurements
    assert (latency.unit, latency.higher_is_better, latency.implied) == ("ms", False, ("unit", "higher_is_better"))
    assert accuracy.implied == ()


@pytest.mark.parametrize(("text", "value"), [("1e-3", 0.001), (" +.5", 0.5), ("NaN", None), ("N/A", None)])
def test_a_tools_number_may_be_a_string(text, value):
    assert run_of(tool_files.lm_eval(accuracy=text)).measurements[0].value == value


@pytest.mark.parametrize(
    ("stored", "timing", "is_rounded"),
    [(0.003, 0.0034, True), (0.003, 0.0036, False), (3e-8, 3.4e-8, True), (3e-8, 3.6e-8, False), (0, 4e-4, False)],
)
def test_a_timing_is_held_to_the_digits_that_it_shows_at_any_scale(stored, timing, is_rounded):
    results = tool_files.pytest_benchmark()
    results["benchmarks"][0]["stats"] = {"median": stored, "rounds": 1, "data": [timing]}
    assert [problem.rule for problem in reading(results).problems] == ([] if is_rounded else ["arithmetic"])


def test_the_terms_of_a_gate_protocol_do_not_depend_on_its_layout():
    terms = reading(b.gates(threshold=1)).content.terms
    relaid = dict(reversed(b.gates(threshold=1.0, revision=None, note="Not a term.").items()))
    b.changed(relaid, "gates.0.sample_size", 20.0)
    assert reading(relaid, indent=4).content.terms == terms
    assert reading(b.gates(threshold=0.9)).content.terms != terms


@pytest.mark.parametrize(
    ("suffix", "text"),
    [(".json", json.dumps(b.judged())), (".yaml", json.dumps(b.judged())), (".jsonl", tool_files.longmemeval())],
    ids=["json", "yaml", "jsonl"],
)
def test_the_data_of_a_known_format_is_still_there_after_it_was_read(suffix, text):
    source = parse_source(Text(text), suffix)
    before = source.data
    assert not read(source).content.is_plain
    assert source.data == before
