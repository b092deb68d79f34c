import builders as b
import pytest

from cortex_reports.claims.evaluate import evaluate
from cortex_reports.evidence.comparison import compare_runs
from cortex_reports.model.run import Measurement, Run
from cortex_reports.project.project import Project


def outcome_of(expression):
    return evaluate(Project(), expression)


def faults_of(expression):
    return [fault.rule for fault in outcome_of(expression).faults]


def value_of(expression):
    outcome = outcome_of(expression)
    assert outcome.faults == []
    return outcome.value


def published(**values):
    report = b.published()
    (model,) = report["measurements"]
    report["measurements"] = [model | {"metric": name, "value": value} for name, value in values.items()]
    return report


UNLIKE = [
    ("recall@5", "judge_accuracy"),
    ("hit_rate", "acc"),
    ("ndcg@10", "judge"),
    ("precision", "recall"),
    ("top1", "latency"),
    ("wer", "f1"),
]


@pytest.mark.parametrize(("one", "other"), UNLIKE)
@pytest.mark.parametrize("second_file", ["a", "b"])
@pytest.mark.parametrize("function", ["delta", "rel", "drop"])
def test_unlike_metrics_are_refused_in_one_file_as_in_two(ws, function, second_file, one, other):
    scores = {one: 0.5, other: 0.25}
    ws.reports(a=scores, b=scores)
    assert faults_of(f"{function}(a#['{one}'], {second_file}#['{other}'])") == ["incomparable"]
    ws.reports(a=published(**scores), b=published(**scores))
    assert faults_of(f"{function}(a:{one}, {second_file}:{other})") == ["incomparable"]


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("ratio(a#pages, a#time)", 20),
        ("ratio(a#cost_usd, a#accuracy)", 4),
        ("ratio(a#rss_mb, a#check_s)", 16),
        ("share(a#correct, a#total)", 0.75),
        ("share(a#hit_at_5, a#total)", 0.25),
        ("delta(a#old_ms, a#new_ms)", -10),
        ("ratio(a#peer_s, a#check_s)", 3),
        ("ratio(a#p95, a#p50)", 2),
        ("delta(a#no_memory, a#accuracy)", 0.25),
        ("delta(a#exact_match, b#accuracy)", 0.25),
        ("delta(a#foo, b#bar)", 1),
        ("delta(mean(a#accuracy, a#f1), a#f1)", 0.125),
    ],
)
def test_honest_pairs_of_raw_values_hold(ws, expression, expected):
    values = {
        "pages": 100,
        "time": 5,
        "cost_usd": 2,
        "rss_mb": 32,
        "correct": 3,
        "total": 4,
        "hit_at_5": 1,
        "old_ms": 30,
        "new_ms": 20,
        "peer_s": 6,
        "check_s": 2,
        "p95": 8,
        "p50": 4,
        "foo": 1,
        "bar": 2,
        "accuracy": 0.5,
        "no_memory": 0.25,
        "exact_match": 0.25,
        "f1": 0.75,
    }
    ws.reports(a={"scores": 0} | values, b=values)
    assert value_of(expression).number == expected


def test_a_ratio_of_two_unlike_scores_is_no_rate(ws):
    ws.reports(a={"recall@5": 0.5, "accuracy": 0.25})
    assert faults_of("ratio(a#['recall@5'], a#accuracy)") == ["incomparable"]


def test_another_cutoff_is_a_gain_from_depth_only_within_a_file(ws):
    scores = {"recall@5": 50, "recall@10": 75}
    ws.reports(a=published(**scores), b=published(**scores), c=scores, d=scores)
    assert value_of("delta(a:recall@5, a:recall@10)").number == 25
    assert value_of("delta(c#['recall@5'], c#['recall@10'])").number == 25
    assert faults_of("delta(a:recall@5, b:recall@10)") == ["incomparable"]
    assert faults_of("delta(c#['recall@5'], d#['recall@10'])") == ["incomparable"]


def test_slices_and_counts_of_one_file_may_be_compared(ws):
    ws.reports(run=b.judged(slices={"temporal": 0.5, "multi-hop": 0.62}), ranked=b.evidence())
    assert float(value_of("delta(run:temporal, run:multi-hop)").number) == 0.12
    assert value_of("share(correct(ranked:recall@5), n(ranked:recall@5))").number == 1


@pytest.mark.parametrize(
    ("one", "other"), [("R@10", "recall@10"), ("hit@5", "hit_rate_at_5"), ("P_5", "precision_at_5"), ("f1", "F1_score")]
)
def test_two_spellings_of_a_metric_are_comparable(ws, one, other):
    ws.reports(a=published(**{one: 50}), b=published(**{other: 75}))
    assert value_of(f"delta(a:{one}, b:{other})").number == 25
    assert [row["delta"] for row in ws.compare("a", "b")["rows"]] == [25]


@pytest.mark.parametrize(
    ("expression", "higher_is_better"),
    [
        ("a#ops_per_s", True),
        ("a#p95_ms", False),
        ("a#error_rate", False),
        ("a#requests", None),
        ('unit(a#requests, "ms")', False),
        ('unit(a#requests, "MB/s")', True),
        ("rel(a#ops_per_s, b#ops_per_s)", True),
        ("ratio(a#p95_ms, b#p95_ms)", False),
        ("ratio(a#requests, b#p95_ms)", None),
        ("ratio(a#ops_per_s, a#cost)", None),
        ("mean(a#rows[*].latency)", False),
        ("a#rows[0].value", True),
        ("a#pages_per_sec.old", True),
        ("a#latency.p99", False),
        ("a#latency.requests", None),
        ("a#accuracy.time", None),
    ],
)
def test_the_direction_of_a_raw_value_follows_from_its_key_or_unit(ws, expression, higher_is_better):
    values = {
        "ops_per_s": 5,
        "p95_ms": 5,
        "error_rate": 0.5,
        "requests": 5,
        "cost": 2,
        "rows": [{"latency": 5, "metric": "qps", "value": 5}],
        "pages_per_sec": {"old": 5},
        "latency": {"p99": 5, "requests": 5},
        "accuracy": {"time": 0.5},
    }
    ws.reports(a=values, b=values)
    assert value_of(expression).higher_is_better is higher_is_better


def guessed(metric, value, system=None, **fields):
    return Measurement(metric, "overall", value, system=system, is_guessed=True, **fields)


def plain(name, *measurements, **fields):
    return Run("json", measurements=measurements, path=f"{name}.json", name=name, is_plain=True, **fields)


def deltas(comparison):
    return {(row.before.metric, row.before.system): row.delta for row in comparison.rows}


def test_files_of_several_systems_are_paired_by_system():
    before = plain("a", guessed("f1", 1, "x"), guessed("f1", 2, "y"), guessed("f1", 3, "z"))
    after = plain("b", guessed("f1", 7, "Y"), guessed("f1", 4, "x"))
    comparison = compare_runs(before, after)
    assert deltas(comparison) == {("f1", "x"): 3, ("f1", "y"): 5}
    assert comparison.left_out == ("f1/overall/z",)


def test_two_systems_of_a_file_differ_in_the_system_alone():
    run = plain("a", guessed("f1", 1, "x"), guessed("f1", 3, "y"))
    comparison = compare_runs(run.of_system("x"), run.of_system("y"))
    assert deltas(comparison) == {("f1", None): 2}
    assert (comparison.changes, comparison.unknown) == (["system"], ())


def test_a_guessed_difference_is_noted_or_costs_its_row():
    before = plain("a", guessed("f1", 1, n=10), guessed("size", 1, unit="MB"), identity={"k": 5}, guessed=("k",))
    after = plain("b", guessed("f1", 3, n=12), guessed("size", 1, unit="ms"), identity={"k": 10})
    comparison = compare_runs(before, after)
    assert deltas(comparison) == {("f1", None): 2}
    assert comparison.left_out == ("size/overall",)
    assert [note.field for note in comparison.notes] == ["k", "n", "unit"]


def test_a_declared_difference_still_refuses_plain_files():
    before = plain("a", guessed("f1", 1), identity={"benchmark": "x"})
    after = plain("b", guessed("f1", 3), identity={"benchmark": "y"})
    assert [obstacle.field for obstacle in compare_runs(before, after).obstacles] == ["benchmark"]


def test_files_with_nothing_in_common_are_incomparable():
    assert not compare_runs(plain("a", guessed("f1", 1)), plain("b", guessed("wer", 1))).comparable


def test_each_measurement_is_paired_with_its_closest_spelling():
    before = plain("a", guessed("time_ms", 1000, unit="ms"), guessed("time_s", 1, unit="s"))
    after = plain("b", guessed("time_s", 3, unit="s"), guessed("time_ms", 3000, unit="ms"))
    assert [row.after.metric for row in compare_runs(before, after).rows] == ["time_ms", "time_s"]
