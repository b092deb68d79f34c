"""Tables are matched as a whole."""

import json

import pytest


def table(*rows):
    header, *body = (f"| {row} |" for row in rows)
    rule = "|" + "-|" * (header.count("|") - 1)
    return "\n".join(["## Results", "", header, rule, *body, ""])


def found(ws, doc):
    """Each number's status and first candidate, in the doc's order."""
    ws.write("README.md", doc)
    numbers = json.loads(ws.run("bind", "--format", "json").out)["numbers"]
    return [
        (number["written"], number["status"], number["candidates"][0]["expression"] if number["candidates"] else None)
        for number in numbers
    ]


def with_status(ws, doc, wanted="bound"):
    return {written: expression for written, status, expression in found(ws, doc) if status == wanted}


def test_rows_vouch_for_a_header_in_other_words(ws):
    ws.reports(run={"ash": {"kept": 0.3127, "fluency": 0.55}, "yew": {"kept": 0.6419, "fluency": 0.51}})
    bound = with_status(ws, table("Policy | Lines surviving", "Ash | 31.3%", "Yew | 64.2%"))
    assert bound == {"31.3%": "run#ash.kept", "64.2%": "run#yew.kept"}


def test_numbers_vouch_for_labels_in_other_words(ws):
    ws.reports(run={"a": {"x": 41.27, "y": 903.4}, "b": {"x": 55.91, "y": 771.8}})
    bound = with_status(ws, table("Engine | Speed | Memory", "Ash | 41.27 | 903.4", "Yew | 55.91 | 771.8"))
    assert bound == {"41.27": "run#a.x", "903.4": "run#a.y", "55.91": "run#b.x", "771.8": "run#b.y"}


def test_a_transposed_table_with_a_file_for_each_column(ws):
    ws.reports(ash={"f1": 0.812, "latency_ms": 41.2}, yew={"f1": 0.744, "latency_ms": 55.9})
    bound = with_status(ws, table("Metric | Ash | Yew", "F1 | 0.812 | 0.744", "Latency | 41.2 ms | 55.9 ms"))
    assert bound == {"0.812": "ash#f1", "0.744": "yew#f1", "41.2 ms": "ash#latency_ms", "55.9 ms": "yew#latency_ms"}


def test_records_are_selected_by_name_even_if_their_numbers_are_text(ws):
    ws.reports(run=[{"name": "ash", "requests": "512.4"}, {"name": "yew", "requests": "340.9"}])
    bound = with_status(ws, table("Rank | Server | Requests/s", "1 | ash | 512.4", "2 | yew | 340.9"))
    assert bound == {"512.4": "run#[?@.name=='ash'].requests", "340.9": "run#[?@.name=='yew'].requests"}


def test_a_record_that_only_its_position_selects_is_offered_and_not_written(ws):
    ws.reports(run=[{"f1": 0.8127, "mrr": 0.6113}, {"f1": 0.7441, "mrr": 0.5872}])
    numbers = found(ws, table("Run | F1 | MRR", "Ash | 0.8127 | 0.6113", "Yew | 0.7441 | 0.5872"))
    assert {status for _, status, _ in numbers} == {"ambiguous"}


def test_another_k_is_never_the_source(ws):
    ws.reports(run={"ash": {"top1Rate": 0.412, "top5Rate": 0.706}, "yew": {"top1Rate": 0.9, "top5Rate": 0.935}})
    doc = table("Arm | Top-1 | Top-5", "ash | 41.2% | 70.6%", "yew | 93.5% | 90.0%")
    assert with_status(ws, doc) == {"41.2%": "run#ash.top1Rate", "70.6%": "run#ash.top5Rate"}


def test_one_field_is_not_several_columns(ws):
    ws.write("reports/english.csv", "model,accuracy\nash,0.950\nyew,0.725\n")
    numbers = found(ws, table("Model | EN | DE | KO | avg", "ash | 0.950 | 0.950 | 0.950 | 0.950"))
    assert [status for _, status, _ in numbers].count("bound") <= 1


def test_swapped_rows_are_not_bound(ws):
    ws.reports(run={"ash": {"f1": 0.812}, "yew": {"f1": 0.744}, "elm": {"f1": 0.653}})
    assert with_status(ws, table("Model | F1", "ash | 0.744", "yew | 0.812", "elm | 0.653")) == {"0.653": "run#elm.f1"}


def test_a_rivals_figure_is_not_ours(ws):
    ws.reports(run={"ash": {"f1": 0.81}, "yew": {"f1": 0.74}, "elm": {"f1": 0.65}})
    bound = with_status(ws, table("System | F1", "ash | 0.81", "yew | 0.74", "Mem0 | 0.65"))
    assert bound == {"0.81": "run#ash.f1", "0.74": "run#yew.f1"}


def test_an_archived_run_is_offered_and_not_written(ws):
    ws.write("reports/archive/run.json", json.dumps({"ash": {"f1": 0.8127}, "yew": {"f1": 0.7441}}))
    numbers = found(ws, table("Model | F1", "ash | 0.8127", "yew | 0.7441"))
    assert numbers == [("0.8127", "ambiguous", "run#ash.f1"), ("0.7441", "ambiguous", "run#yew.f1")]


@pytest.mark.parametrize(("name", "status"), [("notes.txt", "ambiguous"), ("run.log", "bound")])
def test_text_that_a_person_may_have_typed_is_offered_and_not_written(ws, name, status):
    ws.write(name, "ash f1: 0.8127\nyew f1: 0.7441\n")
    ws.write("cortex-reports.toml", f'reports = ["{name}"]\ndocs = ["README.md"]\n')
    numbers = found(ws, table("Model | F1", "ash | 0.8127", "yew | 0.7441"))
    assert [each for _, each, _ in numbers] == [status, status]


def test_a_near_identical_run_stops_a_write_unless_the_table_tells_them_apart(ws):
    ws.reports(
        monday={"ash": {"f1": 0.8121, "ms": 41.2}, "yew": {"f1": 0.7442, "ms": 55.9}},
        friday={"ash": {"f1": 0.8123, "ms": 44.7}, "yew": {"f1": 0.7439, "ms": 58.3}},
    )
    assert with_status(ws, table("Model | F1", "ash | 0.812", "yew | 0.744")) == {}
    bound = with_status(ws, table("Model | F1 | Time (ms)", "ash | 0.812 | 44.7", "yew | 0.744 | 58.3"))
    assert (bound["0.812"], bound["0.744"]) == ("friday#ash.f1", "friday#yew.f1")


def test_a_file_named_above_the_table_settles_it(ws):
    ws.reports(
        monday={"ash": {"f1": 0.8121}, "yew": {"f1": 0.7442}}, friday={"ash": {"f1": 0.8123}, "yew": {"f1": 0.7439}}
    )
    doc = table("Model | F1", "ash | 0.812", "yew | 0.744").replace("\n\n", "\n\nFrom `reports/monday.json`:\n\n")
    assert with_status(ws, doc) == {"0.812": "monday#ash.f1", "0.744": "monday#yew.f1"}


def test_a_copy_of_the_same_measurement_is_no_rival(ws):
    ws.reports(run={"ash": {"f1": 0.81273}, "yew": {"f1": 0.74412}})
    ws.write("reports/summary.csv", "model,f1\nash,0.81273\nyew,0.74412\n")
    assert len(with_status(ws, table("Model | F1", "ash | 0.813", "yew | 0.744"))) == 2


@pytest.mark.parametrize(("written", "status"), [("16.1", "stale"), ("916.1", "unmatched")])
def test_a_cell_is_stale_where_its_row_and_column_fit_and_the_source_is_not_absurd(ws, written, status):
    ws.reports(run={"ash": {"scan_ms": 18.4, "peak_mb": 71.5}, "yew": {"scan_ms": 33.9, "peak_mb": 90.2}})
    numbers = found(ws, table("Library | Cold (ms) | Peak (MB)", f"ash | {written} | 71.5", "yew | 33.9 | 90.2"))
    assert [each for _, each, _ in numbers] == [status, "bound", "bound", "bound"]


def test_a_whole_table_is_stale_only_if_its_labels_name_the_sources(ws):
    ws.reports(run={"ash": {"f1": 0.812}, "yew": {"f1": 0.744}, "elm": {"f1": 0.653}})
    stale = with_status(ws, table("Model | F1", "ash | 0.801", "yew | 0.752", "elm | 0.660"), "stale")
    assert stale == {"0.801": "run#ash.f1", "0.752": "run#yew.f1", "0.660": "run#elm.f1"}
    assert with_status(ws, table("Model | F1", "oak | 0.801", "fir | 0.752", "box | 0.660"), "stale") == {}


def test_whole_numbers_are_bound_through_their_row(ws):
    ws.reports(run={"ash": {"accuracy": 0.812, "faults": 9}, "yew": {"accuracy": 0.744, "faults": 6}})
    bound = with_status(ws, table("System | Accuracy | Faults", "ash | 81.2% | 9", "yew | 74.4% | 6"))
    assert (bound["9"], bound["6"]) == ("run#ash.faults", "run#yew.faults")


def test_shares_rates_and_spreads(ws):
    ws.reports(
        run={
            "ash": {"hits": 41, "total": 47, "f1_mean": 0.712, "f1_std": 0.014},
            "yew": {"hits": 19, "total": 31, "f1_mean": 0.648, "f1_std": 0.031},
        },
        speed={"ash": {"time": 2.0, "pages": 301}, "yew": {"time": 7.4, "pages": 301}},
    )
    rows = ("ash | 87.2% (41/47) | 0.712 ± 0.014 | 150.5", "yew | 61.3% (19/31) | 0.648 ± 0.031 | 40.7")
    expressions = list(with_status(ws, table("Model | Score | F1 | pages/sec", *rows)).values())
    share = "share(run#yew.hits, run#yew.total)"
    assert expressions[5:] == [
        share,
        share,
        "run#yew.f1_mean",
        "run#yew.f1_std",
        "ratio(speed#yew.pages, speed#yew.time)",
    ]


def test_group_means(ws):
    ws.write("reports/run.csv", "id,kind,indexed_ms\na1,A1,1.0\na2,A1,2.5\nb1,B2,7.0\nb2,B2,9.5\n")
    bound = with_status(ws, table("Kind | Indexed (ms)", "A1 point lookup | 1.75", "B2 range scan | 8.25"))
    assert bound == {"1.75": "mean(run#[?@.kind=='A1'].indexed_ms)", "8.25": "mean(run#[?@.kind=='B2'].indexed_ms)"}


def test_numbered_shards_are_pooled(ws):
    ws.reports(
        part_1={"recent": {"correct": 17, "total": 20}, "older": {"correct": 9, "total": 23}},
        part_2={"recent": {"correct": 22, "total": 33}, "older": {"correct": 14, "total": 18}},
    )
    bound = with_status(ws, table("Kind | Accuracy", "Recent | 73.6%", "Older | 56.1%"))
    assert bound["56.1%"] == "share(sum(reports/part_*.json#older.correct), sum(reports/part_*.json#older.total))"


def test_a_unit_that_the_file_does_not_state_is_shown_by_the_column(ws):
    ws.reports(run={"ash": {"install": 50988}, "yew": {"install": 14371}, "elm": {"install": 39109}})
    bound = with_status(ws, table("Tool | Install", "ash | 51.0 s", "yew | 14.4 s", "elm | 39.1 s"))
    assert bound["14.4 s"] == 'unit(run#yew.install, "ms")'


def test_a_column_against_a_baseline_row_and_against_another_column(ws):
    ws.reports(
        run={
            "ash": {"cold_ms": 412.3, "warm_ms": 98.1},
            "yew": {"cold_ms": 151.7, "warm_ms": 77.4},
            "elm": {"cold_ms": 96.2, "warm_ms": 31.9},
        }
    )
    rows = (
        "ash | 412.3 | 98.1 | 1.00× | -76.2%",
        "yew | 151.7 | 77.4 | 2.72× | -49.0%",
        "elm | 96.2 | 31.9 | 4.29× | -60.0%",
    )
    doc = table("Tool | Cold (ms) | Warm (ms) | Speedup | Change", *rows)
    bound = with_status(ws, doc)
    assert bound["4.29×"] == "ratio(run#ash.cold_ms, run#elm.cold_ms)"
    assert bound["-49.0%"] == "rel(run#yew.cold_ms, run#yew.warm_ms)"
    assert with_status(ws, doc, "stale") == {"-60.0%": "rel(run#elm.cold_ms, run#elm.warm_ms)"}


@pytest.mark.parametrize(
    "content",
    [
        '[{"name": "a|b", "f1": 1e400}, {"name": ["x"], "f1": {"a": 1}}, {"name": null, "f1": "n/a"}]',
        '{"": {"": 0.5}, "total": 0, "hits": 0, "f1": [[], [1], null], "time": 0}',
        '[{"kind": "it\'s", "ok": true}, {"kind": "it\'s", "ok": 3}, {"kind": 7}, {}]',
    ],
)
def test_odd_data_does_not_hinder_the_rest(ws, content):
    ws.write("reports/odd.json", content)
    ws.reports(run={"ash": {"f1": 0.812}, "yew": {"f1": 0.744}})
    bound = with_status(ws, table("Model | F1", "ash | 0.812", "yew | 0.744", "elm | 0/0"))
    assert bound == {"0.812": "run#ash.f1", "0.744": "run#yew.f1"}


def test_a_row_with_the_numbers_of_a_record_of_another_name_is_left_to_a_person(ws):
    ws.reports(run={"ash": {"f1": 0.8127}, "yew": {"f1": 0.7441}, "oak": {"f1": 0.6395}})
    numbers = found(ws, table("Model | F1", "ash | 0.8127", "yew | 0.7441", "pine | 0.6395"))
    assert [status for _, status, _ in numbers] == ["bound", "bound", "ambiguous"]


def test_a_change_is_not_bound_to_a_score_that_equals_it(ws):
    ws.reports(
        old={"ash": {"f1": 0.251}, "yew": {"f1": 0.183}},
        new={"ash": {"f1": 0.626}, "yew": {"f1": 0.427}},
        trial={"ash": {"f1": 0.375}, "yew": {"f1": 0.244}},
    )
    doc = table("Model | Old | New | Δ", "ash | 0.251 | 0.626 | +0.375", "yew | 0.183 | 0.427 | +0.244")
    assert with_status(ws, doc)["+0.375"] == "delta(old#ash.f1, new#ash.f1)"


def test_a_cell_that_still_matches_an_earlier_run_is_not_bound_to_it(ws):
    ws.reports(
        monday={"ash": {"f1": 0.7012}, "yew": {"f1": 0.6654}, "oak": {"f1": 0.5873}, "elm": {"f1": 0.4391}},
        friday={"ash": {"f1": 0.8127}, "yew": {"f1": 0.7441}, "oak": {"f1": 0.6395}, "elm": {"f1": 0.5268}},
    )
    doc = table("Model | F1", "ash | 0.8127", "yew | 0.7441", "oak | 0.6395", "elm | 0.4391")
    assert list(with_status(ws, doc)) == ["0.8127", "0.7441", "0.6395"]
