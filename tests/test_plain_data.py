"""Data of no tool's format, read as a run."""

import tomllib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import cortex_reports
from cortex_reports.evidence.change import interval_of
from cortex_reports.files.source import Source
from cortex_reports.files.text import Text
from cortex_reports.model.errors import FindingError
from cortex_reports.project.project import Project
from cortex_reports.project.selectors import full_reference, select, short_reference
from cortex_reports.results.registry import read


def load(ws, content, suffix="json", keys=None):
    ws.write(f"reports/run.{suffix}", content)
    if keys:
        ws.configure(f'[artifacts.run]\npath = "reports/run.{suffix}"\nkeys = {{ {keys} }}\n')
    return cortex_reports.load("run")


def values(run):
    return {short_reference(run, each).removeprefix("run:"): each.value for each in run.measurements}


def items(*scores, **fields):
    return [{"question_id": f"q{index}", "correct": bool(score), **fields} for index, score in enumerate(scores)]


TWO_BY_TWO = {"recall/easy/elm": 0.9, "recall/hard/elm": 0.4, "recall/easy/fir": 0.8, "recall/hard/fir": 0.3}
ROWS = [("elm", "easy", 0.9), ("elm", "hard", 0.4), ("fir", "easy", 0.8), ("fir", "hard", 0.3)]
LAYOUTS = {
    "system, slice, metric": {
        "elm": {"easy": {"recall": 0.9}, "hard": {"recall": 0.4}},
        "fir": {"easy": {"recall": 0.8}, "hard": {"recall": 0.3}},
    },
    "slice, system, metric": {
        "easy": {"elm": {"recall": 0.9}, "fir": {"recall": 0.8}},
        "hard": {"elm": {"recall": 0.4}, "fir": {"recall": 0.3}},
    },
    "system, metric, slice": {
        "results": {"elm": {"recall": {"easy": 0.9, "hard": 0.4}}, "fir": {"recall": {"easy": 0.8, "hard": 0.3}}},
    },
    "metric, slice, system": {"recall": {"easy": {"elm": 0.9, "fir": 0.8}, "hard": {"elm": 0.4, "fir": 0.3}}},
    "rows": [{"task": task, "model": model, "recall": recall, "seed": 1} for model, task, recall in ROWS],
    "numbers as text": [{"engine": model, "task": task, "recall": f"{recall}"} for model, task, recall in ROWS],
    "long": [{"system": model, "split": task, "metric": "recall", "value": recall} for model, task, recall in ROWS],
    "arrays by system": {
        system: [{"category": task, "recall": recall} for model, task, recall in ROWS if model == system]
        for system in ("elm", "fir")
    },
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_one_table_in_any_layout_gives_the_same_measurements(ws, layout):
    assert values(load(ws, LAYOUTS[layout])) == TWO_BY_TWO


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        ("csv", "name;ms\nelm;1,5\nfir;2,5\n"),
        ("jsonl", '{"name": "elm", "ms": 1.5}\n{"name": "fir", "ms": 2.5}\n'),
        ("yaml", "- {name: elm, ms: 1.5}\n- {name: fir, ms: 2.5}\n"),
        ("toml", "[elm]\nms = 1.5\n[fir]\nms = 2.5\n"),
    ],
)
def test_each_syntax(ws, suffix, text):
    assert values(load(ws, text, suffix)) == {"ms/elm": 1.5, "ms/fir": 2.5}


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        ({"recall": {"1": 0.5, "5": 0.7}}, {"recall@1": 0.5, "recall@5": 0.7}),
        ({"latency": {"mean": 2.5, "p95": 4.5}}, {"latency_mean": 2.5, "latency_p95": 4.5}),
        ({"f1": 0.5, "by_type": {"who": 0.4, "when": 0.6}}, {"f1": 0.5, "f1/who": 0.4, "f1/when": 0.6}),
        ({"baseline_add_ms": 9.5, "oak_add_ms": 2.5}, {"add_ms/baseline": 9.5, "add_ms/oak": 2.5}),
        ({"read_ms": 9.5, "write_ms": 2.5}, {"read_ms": 9.5, "write_ms": 2.5}),
        ([{"threads": 1, "qps": 90}, {"threads": 4, "qps": 310}], {"qps/threads_1": 90, "qps/threads_4": 310}),
        ([{"commit": "a1", "f1": 0.5}, {"commit": "b2", "f1": 0.7}], {"f1/a1": 0.5, "f1/b2": 0.7}),
        ([{"gpu": "T4", "ms": 8.5}, {"gpu": "A10", "ms": 3.5}], {"ms/T4": 8.5, "ms/A10": 3.5}),
        ({"by_age": {"new": {"hits": 3, "total": 4}, "all": {"hits": 4, "total": 8}}},
         {"hits_rate/new": 0.75, "hits_rate": 0.5}),
        ({"elm": {"time": 2.0, "pages": 30, "faults": 1}, "fir": {"time": 3.0, "pages": 30, "faults": 4}},
         {"time/elm": 2, "faults/elm": 1, "time/fir": 3, "faults/fir": 4}),
        ([{"id": number, "text": "why?", "answer": answer} for number, answer in enumerate(["7", "no", "yes"])], {}),
    ],
)  # fmt: skip
def test_shapes(ws, data, expected):
    assert values(load(ws, data)) == expected


def test_what_is_no_result_is_left_out_and_named(ws):
    data = {
        "run_id": 7,
        "started_at": 1900000000,
        "temperature": 0.2,
        "config": {"recall": 0.9},
        "hardware": {"memory_mb": 1024},
        "python_version": "3.11",
        "p_value": 0.03,
        "recall": 0.5,
    }
    run = load(ws, data)
    assert values(run) == {"recall": 0.5}
    assert run.inferences == (
        "Taken as metrics: `recall`.",
        "Left out as IDs or dates: `run_id`, `started_at`.",
        "Left out as settings: `temperature`, `config`.",
        "Left out as hardware or versions: `python_version`, `hardware`.",
        "Left out as spreads or statistical tests: `p_value`.",
    )


def test_units_and_directions(ws):
    rows = [
        {"metric": "build", "value": 12.5, "unit": "seconds"},
        {"metric": "search", "value": "4 ms"},
        {"metric": "novelty", "value": 0.4, "higher_is_better": False},
    ]
    found = {each.metric: (each.value, each.unit, each.higher_is_better) for each in load(ws, rows).measurements}
    assert found == {"build": (12.5, "s", False), "search": (4, "ms", False), "novelty": (0.4, None, False)}


def test_all_values_of_a_score_show_whether_it_is_a_percentage(ws):
    rows = [{"model": "elm", "pass_rate": 0.9, "passed": 2, "n": 225}, {"model": "fir", "pass_rate": 20.4, "n": 225}]
    elm, fir = load(ws, rows).measurements
    assert (elm.unit, elm.correct, elm.n, fir.unit) == ("%", 2, 225, "%")


def test_counts_that_fit_one_value_by_chance_give_it_no_unit(ws):
    data = {"elm": {"mean": 50.0, "correct": 5, "total": 10}, "fir": {"mean": 61.5, "correct": 7, "total": 10}}
    means = [each for each in load(ws, data).measurements if each.metric == "mean"]
    assert [(each.unit, each.correct) for each in means] == [(None, None), (None, None)]


@pytest.mark.parametrize(
    "data",
    [
        {"time_ms": [10.0, 12.0, 17.0]},
        [{"trial": trial, "time_ms": time} for trial, time in enumerate([10.0, 12.0, 17.0])],
        {"time_ms": {"mean": 13.0, "std": 13**0.5, "runs": 3}},
    ],
)
def test_repeats_have_students_interval(ws, data):
    (mean,) = load(ws, data).measurements
    expected = stats.t.interval(0.95, 2, loc=13, scale=stats.sem([10, 12, 17]))
    assert interval_of(mean) == pytest.approx(expected, abs=0.01)


def test_a_deviation_is_not_divided_by_the_number_of_questions(ws):
    (score,) = load(ws, {"score_mean": 71.2, "score_std": 0.4, "total": 1600}).measurements
    assert (score.n, score.stderr) == (1600, None)


def test_items_give_their_means_by_system_and_group(ws):
    records = items(1, 1, 0, 1, model="elm") + items(0, 1, 0, 0, model="fir")
    for index, record in enumerate(records):
        record["category"] = "early" if index % 4 < 2 else "late"
    assert values(load(ws, records)) == {
        "correct/elm": 0.75,
        "correct/early/elm": 1,
        "correct/late/elm": 0.5,
        "correct/fir": 0.25,
        "correct/early/fir": 0.5,
        "correct/late/fir": 0,
    }


def test_items_pair_by_id_in_any_order(ws):
    ws.reports(before=items(*[0] * 7, *[1] * 13, model="elm"), after=items(*[1] * 20, model="fir")[::-1])
    (change,) = cortex_reports.compare("before", "after").rows
    assert (change.estimate.method, change.estimate.p_value) == ("mcnemar", pytest.approx(2 / 2**7))


def test_items_without_ids_are_not_paired_by_position(ws):
    (mean,) = load(ws, [{"correct": True}, {"correct": False}]).measurements
    assert (mean.correct, mean.n, mean.items) == (1, 2, None)


def test_repeats_of_an_item_are_not_more_items(ws):
    (mean,) = load(ws, {"trials": [{"questions": items(1, 0)}, {"questions": items(1, 1)}]}).measurements
    assert (mean.value, mean.n, mean.items) == (0.75, 2, {"q0": 1, "q1": 0.5})


def test_a_summary_takes_the_items_that_it_agrees_with(ws):
    (accuracy,) = load(ws, {"accuracy": 0.75, "results": items(1, 1, 0, 1)}).measurements
    assert (accuracy.metric, accuracy.pointer, len(accuracy.items)) == ("accuracy", ("accuracy",), 4)
    assert values(load(ws, {"accuracy": 0.9, "results": items(1, 1, 0, 1)})) == {"accuracy": 0.9, "correct": 0.75}


@pytest.mark.parametrize("blank", [{"recall": None}, {"recall": "timeout"}, {}])
def test_a_blank_item_leaves_its_means_unmeasured(ws, blank):
    scores = [{"recall": 0.5}, {"recall": 1.0}, {"recall": 0.25}, blank]
    run = load(ws, [{"qid": index, "type": "aabb"[index], **score} for index, score in enumerate(scores)])
    assert values(run) == {"recall": None, "recall/a": 0.75, "recall/b": None}
    assert "No mean is given over records of which some lack a value: `recall`." in run.inferences
    assert ws.errors("Recall is 58%<!-- claim: run:recall -->.") == ["unmeasured"]


def test_a_failed_item_is_counted_and_its_mean_cannot_be_cited(ws):
    records = items(1, 1, 1, 0)
    records[3]["error"] = "rate limit"
    assert "Some records show a failure, and are counted in the means of `correct`." in load(ws, records).inferences
    assert ws.errors("It gets 75%<!-- claim: run:correct -->.") == ["incomplete-run"]
    assert ws.errors("Of the rest, 100%<!-- claim: mean(run#[?!@.error].correct) -->.") == []


def test_text_in_a_column_of_results_is_unmeasured(ws):
    run = load(ws, "model,task,p95_ms\nelm,parse,#DIV/0!\nelm,write,2.5\nfir,parse,3.5\n", "csv")
    assert values(run) == {"p95_ms/parse/elm": None, "p95_ms/write/elm": 2.5, "p95_ms/parse/fir": 3.5}


def test_a_system_that_is_listed_twice_is_told_apart(ws):
    rows = [
        ("elm", "whole", 0.5),
        ("elm", "diff", 0.6),
        ("fir", "diff", 0.7),
        ("oak", "diff", 0.8),
        ("yew", "diff", 0.9),
    ]
    run = load(ws, [{"model": model, "style": style, "f1": f1} for model, style, f1 in rows])
    assert run.systems == ("elm (whole)", "elm (diff)", "fir", "oak", "yew")


def test_a_huge_file_is_cut_and_says_so(ws):
    run = load(ws, {"models": [{"model": f"m{number}", "f1": 0.5} for number in range(6000)]})
    assert len(run.measurements) == 5000
    assert run.inferences[-1] == "Left out in whole or in part, as too large to list: `models`."


@pytest.mark.parametrize(
    ("selector", "value"),
    [("recall/hard/fir", 0.3), ("hard/fir", 0.3), ("Recall/Hard/FIR", 0.3), ("/easy/elm", 0.9)],
)
def test_parts_of_a_reference_may_be_dropped(ws, selector, value):
    assert select(load(ws, LAYOUTS["rows"]), selector).value == value


@pytest.mark.parametrize("selector", ["recall", "recall/easy", "recall/elm", "fir"])
def test_a_reference_to_several_is_refused(ws, selector):
    with pytest.raises(FindingError, match="more than one"):
        select(load(ws, LAYOUTS["rows"]), selector)


def test_no_headline_is_guessed(ws):
    ws.reports(run={"recall": 0.5})
    assert ws.errors("Recall is 50%<!-- claim: run -->.") == ["unknown-reference"]
    ws.configure('[artifacts.run]\npath = "reports/run.json"\nheadline = "recall"\n')
    assert ws.errors() == []


def test_one_system_of_a_file_is_a_run(ws):
    ws.reports(run={"models": {"oak:7b": {"f1": 0.5}, "lab/fir": {"f1": 0.7}}})
    (oak,) = Project().runs_named("run:oak:7b")
    assert short_reference(oak, oak.measurements[0]) == 'run:f1/"oak:7b"'
    assert ws.errors("F1 is 0.7<!-- claim: run:f1/lab/fir -->.") == []
    with pytest.raises(FindingError, match="has no system `elm`"):
        Project().runs_named("run:elm")


def test_files_that_share_a_stem_are_named_by_the_end_of_their_path(ws):
    ws.write("reports/a/dev/results.json", {"f1": 0.5})
    ws.write("reports/a/test/results.json", {"f1": 0.7})
    assert cortex_reports.load("test/results").name == "test/results"
    assert ws.errors("F1 is 0.7<!-- claim: test/results:f1 -->.") == []
    assert ws.errors("F1 is 0.7<!-- claim: results:f1 -->.") == ["unknown-reference"]


@pytest.mark.parametrize(
    ("data", "keys", "expected"),
    [
        (LAYOUTS["rows"][:2], 'system = "task"', {"recall/easy": 0.9, "recall/hard": 0.4}),
        ({"easy": {"f1": 0.5}, "hard": {"f1": 0.7}}, 'system = "easy"', {"f1/easy": 0.5, "f1/hard": 0.7}),
        ({"oak_ms": 1.5, "elm_ms": 2.5}, 'system = ["oak", "elm"]', {"ms/oak": 1.5, "ms/elm": 2.5}),
    ],
)
def test_the_configuration_names_the_systems(ws, data, keys, expected):
    assert load(ws, data).systems == ()
    run = load(ws, data, keys=keys)
    assert values(run) == expected
    assert len(run.systems) == 2


def test_the_configuration_corrects_the_other_roles(ws):
    data = {"elm": {"f1": 0.5, "pages": 9, "lot": 40, "x": 0.1}, "fir": {"f1": 0.7, "pages": 9, "lot": 40, "x": 0.2}}
    run = load(ws, data, keys='slice = "elm", metric = "pages", total = "lot", ignore = "x"')
    assert values(run) == {"f1/elm": 0.5, "pages/elm": 9, "f1/fir": 0.7, "pages/fir": 9}
    assert (run.systems, run.measurements[0].n) == ((), 40)
    rows = [{"name": "a", "f1": 0.5}, {"name": "b", "f1": 1.0}]
    assert load(ws, rows, keys='id = "name"').measurements[0].items == {"a": 0.5, "b": 1.0}


def test_a_correction_that_names_no_key_is_an_error(ws):
    ws.reports(run=LAYOUTS["rows"])
    ws.configure('[artifacts.run]\npath = "reports/run.json"\nkeys = { system = "modle" }\n')
    (finding,) = ws.findings()
    assert finding["message"] == "`keys.system` names `modle`, which the file lacks"
    assert finding["hint"] == "Did you mean `model`?"


def test_inference_alone_raises_nothing(ws):
    ws.reports(table=LAYOUTS["rows"], repeated=items(1, 0) * 2, blank=[*items(1, 0), {"question_id": "q9"}])
    assert ws.rules("It gets 90%<!-- claim: table:recall/easy/elm -->.") == []


def test_the_mean_of_several_judges_may_differ_from_their_majority(ws):
    summary = {"total": 200, "correct": 151, "accuracy": 0.7617}
    ws.reports(run=summary)
    assert ws.errors() == ["arithmetic"]
    ws.reports(run=summary | {"judge_runs": [0.755, 0.76, 0.77]})
    assert (ws.errors(), ws.rules()) == ([], ["arithmetic"])
    ws.reports(run=summary | {"judge_runs": [0.755, 0.76, 0.77], "accuracy": 0.86})
    assert ws.errors() == ["arithmetic"]


def test_init_finds_results_wherever_they_are_and_no_data_sets(ws):
    ws.write("speed-results.json", [{"name": "elm", "requests": "512.4"}, {"name": "fir", "requests": "301.0"}])
    ws.write("shard_1.json", {"correct": 17, "total": 20})
    ws.write("bench/questions.json", [{"id": number, "question": "Why is it so?"} for number in range(3)])
    ws.write("layout.json", {"width": 3.5})
    ws.run("init")
    assert tomllib.loads(ws.read("cortex-reports.toml"))["reports"] == ["shard_1.json", "speed-results.json"]


KEYS = st.sampled_from(
    ["model", "name", "id", "metric", "value", "unit", "n", "total", "correct", "mean", "std", "recall", "time_ms",
     "by_type", "results", "overall", "baseline", "threads", "error", "params", "question", "5", "a/b", 'x"', "", " "]
)  # fmt: skip
SCALARS = st.none() | st.booleans() | st.integers(-2, 9) | st.floats() | KEYS | st.sampled_from(["1e400", "3 ms"])
DATA = st.recursive(SCALARS, lambda inner: st.lists(inner, max_size=4) | st.dictionaries(KEYS, inner, max_size=4))
TABLES = st.lists(st.dictionaries(KEYS, DATA, max_size=5), max_size=5)


@settings(max_examples=100, deadline=None)
@given(DATA | TABLES | st.dictionaries(KEYS, TABLES, max_size=3))
def test_any_data_gives_measurements_that_their_references_find(data):
    run = read(Source("json", Text(""), data, lambda pointer: (1, 1))).content
    for measurement in run.measurements:
        for reference in (short_reference(run, measurement), full_reference(run, measurement)):
            assert select(run, reference.partition(":")[2]) is measurement
