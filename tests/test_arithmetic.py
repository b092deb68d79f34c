"""Arithmetic, `each` and `newest` in markers."""

import pytest

RUN = {
    "precision": 0.8,
    "recall": 0.6,
    "accuracy": 0.75,
    "hit_pct": 50,
    "hits": 30,
    "queries": 40,
    "parse_ms": 500,
    "write_s": 1.5,
    "input_mb": 20,
    "pages": 100,
    "pages_per_s": 50,
    "times_ms": [2, 8, 4, 10],
    "libs": {"elm": {"old_ms": 50, "new_ms": 42}, "fir": {"old_ms": 100, "new_ms": 66}},
}


def claim(number, expression):
    return f"It is {number}<!-- claim: {expression} -->.\n"


@pytest.mark.parametrize(
    ("expression", "true", "false"),
    [
        ("run#parse_ms + run#write_s", "2 s", "501.5 ms"),
        ("run#write_s - run#parse_ms", "1000 ms", "1000 s"),
        ("run#write_s / run#parse_ms", "3×", "0.003×"),
        ("run#parse_ms + run#write_s * 2", "3.5 s", "4.0 s"),
        ("(run#parse_ms + run#write_s) * 2", "4.0 s", "3.5 s"),
        ("run#queries - 10 - 5", "25", "35"),
        ("run#queries / 10 / 2", "2", "8"),
        ("run#queries * -1e-1", "-4", "4"),
        ("1 - run#accuracy", "25%", "75%"),
        ("run#accuracy * 100", "75%", "7500%"),
        ("100 * run#hits / run#queries", "75%", "0.75%"),
        ("run#hits / run#queries", "75%", "76%"),
        ("run#hit_pct * run#parse_ms", "250 ms", "25000 ms"),
        ("run#parse_ms / run#queries", "12.5 ms", "12.5 s"),
        ("run#input_mb / run#parse_ms", "40 MB/s", "0.04 MB/s"),
        ("run#pages / run#parse_ms", "200 pages/s", "0.2 pages/s"),
        ("run#pages / run#pages_per_s", "2000 ms", "2 ms"),
        ("run#pages_per_s * run#parse_ms", "25", "25000"),
        ("run#libs.fir.old_ms / run#libs.fir.new_ms - 1", "52%", "34%"),
        ("(run#libs.fir.old_ms - run#libs.fir.new_ms) / run#libs.fir.old_ms", "34%", "52%"),
        ("2 * run#precision * run#recall / (run#precision + run#recall)", "0.686", "0.700"),
        ("f1(run#precision, run#recall)", "68.6%", "70.0%"),
        ("f1(run#hits / run#queries, run#hit_pct)", "60%", "62%"),
        ("geomean(run#times_ms[0:2])", "4.000 ms", "4 s"),
        ("harmean(run#times_ms[0:2])", "3.2 ms", "4.0 ms"),
        ("stdev(run#times_ms[*])", "3.65 ms", "3.16 ms"),
        ("pstdev(run#times_ms[*])", "3.16 ms", "3.65 ms"),
        ("percentile(run#times_ms[*], 90)", "9.4 ms", "10.0 ms"),
        ("percentile(run#times_ms[*], 100)", "10.0 ms", "9.4 ms"),
        ("geomean(each(run#libs.*, .old_ms / .new_ms))", "1.343×", "1.353×"),
        ("sum(each(run#times_ms[*], . * 2))", "48 ms", "24 ms"),
        ("max(each(run#libs.*, ['new_ms'] / run#libs.elm.new_ms))", "1.57×", "1.00×"),
        ("count(each(run#libs.*, .old_ms))", "2", "1"),
    ],
)
def test_an_expression_has_its_value_in_its_unit(ws, expression, true, false):
    ws.reports(run=RUN)
    assert ws.errors(claim(true, expression)) == []
    assert ws.errors(claim(false, expression)) in (["stale-number"], ["wrong-unit"])


@pytest.mark.parametrize(
    ("expression", "rule"),
    [
        ("3 * 4", "bad-marker"),
        ("(12)", "bad-marker"),
        ("mean(each(run#libs.*, 12))", "bad-marker"),
        ("0 * run#hits + 12", "bad-marker"),
        ("run#hits - run#hits + 12", "bad-marker"),
        ("run#hits + * 2", "bad-marker"),
        ("each(run#libs.*, .old_ms)", "bad-marker"),
        ("percentile(run#times_ms[*], 0.95)", "bad-marker"),
        ("f1(run#parse_ms, run#recall)", "bad-marker"),
        ("max(each(run#libs.*, :accuracy))", "bad-marker"),
        ("f1(run#hit_pct, run#recall)", "wrong-unit"),
        ("run#hits / 0", "unmeasured"),
        ("stdev(run#hits)", "unmeasured"),
        ("geomean(each(run#libs.*, rel(.old_ms, .new_ms)))", "unmeasured"),
        ("run#parse_ms + run#input_mb", "incomparable"),
        ("run#parse_ms * run#write_s", "wrong-unit"),
        ("min(each(run#libs.*, .absent))", "unknown-reference"),
    ],
)
def test_what_has_no_value_or_verifies_nothing_is_refused(ws, expression, rule):
    ws.reports(run=RUN)
    assert ws.errors(claim("12", expression)) == [rule]


def test_an_operator_is_no_way_round_an_incomparable_pair(ws):
    ws.reports(old={"recall@5": 0.5}, new={"recall@10": 0.75})
    assert ws.errors(claim("0.25", "new#['recall@10'] - old#['recall@5']")) == ["incomparable"]
    assert ws.errors(claim("1.5×", "new#['recall@10'] / old#['recall@5']")) == ["incomparable"]


@pytest.mark.parametrize("name", ["run - Copy", "run - Copy (2)", "a + b", "(old)", "2031 - 01"])
def test_a_name_that_looks_like_arithmetic_is_still_a_name(ws, name):
    ws.reports(run={"accuracy": 0.1}, **{name: {"accuracy": 0.75}})
    assert ws.errors(claim("0.75", f"{name}#accuracy")) == []
    assert ws.errors(claim("0.75", f"mean({name}:accuracy)")) == []
    assert ws.errors(claim("1.50", f'"{name}"#accuracy * 2')) == []
    assert ws.errors(f"<!-- evidence: {name} -->\n") == []


def test_both_ends_of_a_range_over_files_are_checked_and_mended(ws):
    ws.reports(elm=RUN["libs"]["elm"], fir=RUN["libs"]["fir"])
    gains = "each(reports/*.json, drop(.old_ms, .new_ms))"
    readme = f"It is 16<!-- claim: min({gains}) -->–34%<!-- claim: max({gains}) --> faster.\n"
    assert ws.errors(readme) == []
    assert "stale-number" in ws.errors(readme.replace("faster", "slower"))

    ws.reports(oak={"old_ms": 10, "new_ms": 9}, yew={"old_ms": 10, "new_ms": 5})
    assert ws.errors(readme) == ["stale-number"] * 2
    ws.run("render")
    assert ws.read("README.md") == readme.replace("16", "10").replace("34", "50")


def test_each_may_have_a_name_and_cite_measurements(ws):
    ws.reports(elm={"accuracy": 0.5}, fir={"accuracy": 0.75})
    ws.configure('[claims]\nmisses = "each(reports/*.json, 1 - :accuracy)"')
    assert ws.errors(claim("25%", "min(misses)") + claim("50%", "max(misses)")) == []
    assert ws.errors(claim("75%", "max(misses)")) == ["stale-number"]


def test_each_leaves_out_no_failed_record_and_counts_no_total(ws):
    rows = [{"name": "elm", "a_ms": 1, "b_ms": 2}, {"name": "fir", "a_ms": 3, "b_ms": 4}]
    ws.reports(run=[*rows, {"name": "Total", "a_ms": 4, "b_ms": 6}])
    readme = claim("7 ms", "max(each(run#[*], .a_ms + .b_ms))")
    assert ws.errors(readme) == []
    ws.reports(run=[*rows, {"name": "oak", "a_ms": 0, "b_ms": 0, "error": "crashed"}])
    assert set(ws.errors(readme)) == {"incomplete-run"}


@pytest.mark.parametrize(
    ("older", "newer"),
    [
        ("run_20310101", "run_20310301"),
        ("run_ff3a_2031-03-01T09-00", "run_0b1c_2031-03-01T14-30"),
        ("run_v1.9", "run_v1.10"),
        ("run_2031-03-01_9", "run_2031-03-01_10"),
    ],
)
def test_the_newest_run_is_known_by_its_name(ws, older, newer):
    ws.reports(**{newer: {"accuracy": 0.7}, older: {"accuracy": 0.8}})
    ws.configure('[artifacts.runs]\npath = "reports/run_*.json"\n')
    assert ws.errors(claim("70%", "newest(reports/run_*.json)#accuracy")) == []
    assert ws.errors(claim("80%", "newest(runs):accuracy")) == ["stale-number"]


def test_a_recorded_time_outranks_the_name(ws):
    ws.reports(
        run_1={"timestamp": "2031-03-01T10:00:00-05:00", "accuracy": 0.7},
        run_2={"timestamp": "2031-03-01T12:00:00Z", "accuracy": 0.8},
    )
    assert ws.errors(claim("70%", "newest(reports/*.json)#accuracy")) == []


@pytest.mark.parametrize("names", [("elm", "fir"), ("run_02-01-2031", "run_01-03-2031"), ("run_20310101", "run_best")])
def test_a_series_with_no_evident_order_is_refused(ws, names):
    ws.reports(**{name: {"accuracy": 0.7} for name in names})
    (finding,) = ws.findings(claim("70%", "newest(reports/*.json)#accuracy"), "error")
    assert "nothing shows which" in finding["message"]
