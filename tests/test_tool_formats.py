import codecs
import json
import random

import pytest
import pytrec_eval
import tool_files as files
from builders import changed

import cortex_reports
from cortex_reports.files.eval_archive import zipfile
from cortex_reports.model import limits


def measured(ws, name):
    return {(m["metric"], m["slice"]): m for m in ws.show(name)["measurements"]}


def test_grades_are_recounted_and_locomo_is_known_by_its_sizes(ws):
    ws.reports(run=files.mem0())
    shown, found = ws.show("run"), measured(ws, "run")
    assert (shown["evaluator"], shown["identity"]["benchmark"]) == ("answer-judge", "LOCOMO")
    assert (found["llm_score", "overall"]["correct"], found["llm_score", "3"]["n"]) == (1092, 96)
    assert ws.errors("Temporal is 80.4%<!-- claim: run:temporal -->, or 258/321<!-- claim: run:2 -->.") == []


def test_a_subset_in_the_same_layout_is_not_assumed_to_be_locomo(ws):
    ws.reports(run=files.zep())
    assert ws.show("run")["identity"]["benchmark"] is None
    assert measured(ws, "run")["grade", "overall"]["value"] == 0.75


def test_grades_pair_by_question_in_any_order(ws):
    after = files.mem0((190, 250, 50, 604))
    ws.reports(before=files.mem0(), after={name: records[::-1] for name, records in reversed(after.items())})
    row = ws.compare("before", "after")["rows"][0]
    assert (row["method"], row["delta"]) == ("mcnemar", pytest.approx(2 / 1540))


def test_a_repeated_question_is_counted_and_reported_where_it_repeats(ws):
    ws.reports(run=changed(files.zep(), "user_0.3.question", "q1"))
    (finding,) = (f for f in ws.findings() if f["rule"] == "duplicate-items")
    assert finding["line"] == 18
    assert "1 of 4 records" in finding["message"]


@pytest.mark.parametrize(
    ("key", "value"),
    [("grade", None), ("grade", "ERROR"), ("error", "timeout"), ("status", "error"), ("judge_output", "Error: 429")],
)
def test_a_failed_item_warns_and_is_an_error_once_cited(ws, key, value):
    ws.reports(run=changed(files.zep(), f"user_0.3.{key}", value))
    assert ("incomplete-run" in ws.rules(), ws.errors()) == (True, [])
    assert "incomplete-run" in ws.errors("We score 75%<!-- claim: run -->.")


def test_an_empty_error_field_is_no_failure(ws):
    ws.reports(run={"u": [record | {"error": None, "status": "failed"} for record in files.zep()["user_0"]]})
    assert ws.errors("We score 75%<!-- claim: run -->.") == []


def test_longmemeval_grades_under_any_file_name(ws):
    ws.write("reports/answers.jsonl.eval-results-judge", files.longmemeval())
    name = "reports/answers.jsonl.eval-results-judge"
    assert ws.show(name)["identity"]["judge"] == "judge"
    assert [(m["correct"], m["n"]) for m in measured(ws, name).values()] == [(3, 5), (1, 2)]


def test_lm_eval_counts_direction_and_shots(ws):
    ws.reports(zero=files.lm_eval(), five=files.lm_eval(0.7, shots=5), other=files.lm_eval(0.7))
    found = measured(ws, "zero")
    assert (found["acc,none", "piqa"]["correct"], found["acc,none", "piqa"]["n"]) == (120, 200)
    assert found["perplexity,none", "piqa"]["higher_is_better"] is False
    assert ws.compare("zero", "other")["comparable"]
    assert ws.compare("zero", "five")["differences"][0]["after"] == "shots 5"


def test_a_nan_is_an_error_only_when_cited(ws):
    ws.reports(run=files.mteb())
    assert ws.errors("nDCG@10 is 0.50<!-- claim: run -->.") == []
    assert ws.errors("It is 0.50<!-- claim: run:nauc_map -->.") == ["unmeasured"]


def test_inspect_is_recounted_and_n_is_what_was_scored(ws):
    ws.reports(run=files.inspect())
    assert [(m["correct"], m["n"]) for m in measured(ws, "run").values()] == [(2, 3)]
    ws.reports(run=files.inspect(accuracy=0.9))
    assert ws.errors() == ["arithmetic"]


def test_inspect_scores_may_be_words(ws):
    ws.reports(run=files.inspect(values=["Yes", "no", "1"], accuracy=0.9))
    assert "expected 0.6666666667" in ws.findings()[0]["message"]


@pytest.mark.parametrize("method", [zipfile.ZIP_DEFLATED, zipfile.ZIP_ZSTANDARD])
def test_an_inspect_archive_reads_as_its_json_log(ws, method):
    ws.reports(plain=files.inspect())
    ws.write("reports/packed.eval", files.inspect_archive(files.inspect(), method))
    assert measured(ws, "packed").keys() == measured(ws, "plain").keys()
    assert ws.errors("It gets 2/3<!-- claim: packed --> of 3<!-- claim: count(packed#samples[*]) -->.") == []
    ws.write("reports/packed.eval", files.inspect_archive(files.inspect(accuracy=0.9), method))
    assert "arithmetic" in ws.errors()


def test_an_inspect_archive_that_was_never_finished_cannot_be_cited(ws):
    ws.write(
        "reports/run.eval", files.zipped({"_journal/start.json": {"version": 2, "eval": {"task": "t"}, "plan": {}}})
    )
    assert ws.errors("It has version 2<!-- claim: run#version -->.") == ["incomplete-run"]


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda raw: raw[:200], "damaged"),
        (lambda raw: raw[:45] + bytes(20) + raw[65:], "damaged"),
        (lambda raw: files.zipped({"notes.json": {}}), "no Inspect log"),
    ],
)
def test_a_broken_inspect_archive_is_a_finding(ws, damage, cause):
    ws.write("reports/run.eval", damage(files.inspect_archive(files.inspect(), zipfile.ZIP_ZSTANDARD)))
    [finding] = ws.findings()
    assert finding["rule"] == "unreadable"
    assert cause in finding["message"]


def test_an_archive_that_unpacks_past_the_limit_is_refused(ws, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 2**20)
    ws.write("reports/run.eval", files.zipped({"header.json": {"eval": "x" * 2**20}}))
    assert "the limit is 1 MiB" in ws.findings()[0]["message"]


@pytest.mark.parametrize(
    ("edit", "errors"),
    [
        ({}, []),
        ({"main_score": 0.9}, ["arithmetic"]),
        ({"main_score": 0.9, "accuracy": 0.9}, ["arithmetic"]),
        ({"main_score": 0.4}, []),
    ],
)
def test_mteb_scores_agree_with_each_other(ws, edit, errors):
    experiments = [{"accuracy": 0.5, "f1": 0.4, "ap": None}, {"accuracy": 0.7, "f1": 0.4, "ap": None}]
    scores = {"accuracy": 0.6, "f1": 0.4, "f1_weighted": 0.5, "main_score": 0.6, "scores_per_experiment": experiments}
    ws.reports(run=files.mteb() | {"scores": {"test": [scores | edit]}})
    assert ws.errors() == errors


@pytest.mark.parametrize("edit", [{"mean": 0.05}, {"median": 0.2}, {"mean": 0.2, "min": 0.1, "max": 0.12, "times": []}])
def test_a_timing_must_follow_from_its_repeats(ws, edit):
    data = files.hyperfine()
    data["results"][0] |= edit
    ws.reports(run=data)
    assert ws.errors() == ["arithmetic"]


def test_timings_have_a_median_an_interval_and_a_rank_test(ws):
    ws.write("reports/old.txt", files.go_bench(range(200, 210)))
    ws.write("reports/new.txt", files.go_bench(range(100, 110)))
    row = ws.compare("old", "new")["rows"][0]
    assert (row["before"], row["after"], row["method"], row["significant"]) == (204.5, 104.5, "mann-whitney", True)
    assert row["interval"] == [-103, -97]
    assert (
        ws.errors("It takes 104.5 ns<!-- claim: new:Search -->, 49%<!-- claim: rel(old:Search, new:Search) --> less.")
        == []
    )


def test_three_repeats_can_show_no_change(ws):
    ws.write("reports/old.txt", files.go_bench([200, 201, 202]))
    ws.write("reports/new.txt", files.go_bench([100, 101, 102]))
    row = ws.compare("old", "new")["rows"][0]
    assert (row["interval"], row["p_value"], row["significant"]) == (None, pytest.approx(0.1), False)


@pytest.mark.parametrize(
    ("cpus", "comparable", "unknown"),
    [(("A", "A"), True, False), (("A", "B"), False, False), (("A", ""), True, True), (("", ""), True, True)],
)
def test_an_unnamed_cpu_is_unknown_and_not_equal(ws, cpus, comparable, unknown):
    for name, cpu in zip(("old", "new"), cpus, strict=True):
        ws.write(f"reports/{name}.txt", files.go_bench([1, 2], cpu))
    comparison = ws.compare("old", "new")
    assert (comparison["comparable"], "hardware" in comparison["unknown"]) == (comparable, unknown)


def test_hyperfine_and_pytest_benchmark(ws):
    ws.reports(shell=files.hyperfine(), failing=files.hyperfine(exit_code=1), unit=files.pytest_benchmark())
    readme = "ripgrep takes 105 ms<!-- claim: shell:ripgrep -->; a search takes 3 ms<!-- claim: unit -->."
    assert ws.errors(readme) == []
    assert "dirty-build" in ws.rules()
    assert ws.errors("It takes 105 ms<!-- claim: failing:ripgrep -->.") == ["incomplete-run"]


@pytest.mark.parametrize("seed", range(5))
def test_trec_scores_equal_trec_evals(ws, seed):
    rng = random.Random(seed)
    documents = [f"d{n}" for n in range(60)]
    run = {f"q{q}": {d: float(rng.randint(0, 9)) for d in rng.sample(documents, 25)} for q in range(6)}
    grades = {f"q{q}": {d: rng.randint(0, 3) for d in rng.sample(documents, 15)} for q in range(1, 8)}
    ws.write("reports/run.tsv", files.trec(run).replace(" ", "\t"))
    ws.write("reports/qrels.txt", files.qrels(grades))
    names = {"map": "map", "mrr": "recip_rank", "ndcg": "ndcg", "Rprec": "Rprec", "ndcg@10": "ndcg_cut_10"}
    names |= {"recall@20": "recall_20", "precision@30": "P_30", "success@5": "success_5"}
    expected = pytrec_eval.RelevanceEvaluator(grades, set(names.values())).evaluate(run)
    ours = cortex_reports.load("run")
    for name, theirs in names.items():
        assert ours.find(name, "overall").items == pytest.approx({q: scores[theirs] for q, scores in expected.items()})
    assert "leave out: 2" in ours.limitations[0]


def test_a_trec_run_says_when_it_lacks_qrels_and_reads_the_configured_ones(ws):
    ws.write("reports/run.txt", files.trec({"q": {"a": 2, "b": 1}}))
    assert "no qrels" in next(f["message"] for f in ws.findings() if f["rule"] == "unmeasured")
    ws.write("data/test.tsv", "query-id\tcorpus-id\tscore\nq\tb\t1\n")
    ws.configure('[artifacts.run]\npath = "reports/run.txt"\nqrels = "data/test.tsv"')
    assert ws.errors("MRR is 0.50<!-- claim: run:mrr -->.") == []


@pytest.mark.parametrize(
    ("measure", "queries", "stored", "is_wrong"),
    [
        ("map", 2, "0.1500", False),
        ("map", 2, "0.1501", False),
        ("map", 2, "0.1503", True),
        ("map", 2, "0.1000", True),
        ("map", None, "0.9000", True),
        # With -c, a judged query that the run leaves out counts as zero.
        ("map", None, "0.1000", False),
        ("map", 3, "0.1000", False),
        # Only some of the queries' lines were kept.
        ("map", 3, "0.4000", False),
        ("gm_map", 2, "0.1414", False),
    ],
)
def test_trec_evals_overall_line_is_the_mean_of_its_queries(ws, measure, queries, stored, is_wrong):
    lines = ["num_ret\t1\t5", f"{measure}\t1\t0.1000", f"{measure}\t2\t0.2000", f"{measure}\tall\t{stored}"]
    ws.write("reports/run.txt", "\n".join([*lines, f"num_q\tall\t{queries}" if queries else ""]))
    assert ws.show("run")["format"] == "trec-eval"
    assert [(f["rule"], f["line"]) for f in ws.findings(severity="error")] == [("arithmetic", 4)] * is_wrong


RECORDS = '[artifacts.run]\npath = "{}"\nrecords = {{ id = "id", score = "ok", slice = "kind" }}'
ROWS = [{"id": n, "ok": n % 4 > 0, "kind": "ab"[n % 2]} for n in range(8)]
CSV = "id,ok,kind\n" + "".join(f"{row['id']},{int(row['ok'])},{row['kind']}\n" for row in ROWS)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.json", json.dumps(ROWS)),
        ("a.json", json.dumps({"ok": 6, "questions": [{"id": 1}], "run": {"items": ROWS}})),
        ("a.json", json.dumps({str(row["id"]): row for row in ROWS})),
        ("a.jsonl", "\r\n\r\n".join(map(json.dumps, ROWS))),
        ("a.yaml", "".join(f"- {json.dumps(row)}\n" for row in ROWS)),
        ("a.toml", "".join(f'[[r]]\nid={r["id"]}\nok={int(r["ok"])}\nkind="{r["kind"]}"\n' for r in ROWS)),
        ("a.csv", CSV),
        ("año 1/A.CSV", codecs.BOM_UTF8 + CSV.replace("id,ok,kind", "ID,OK,Kind").encode()),
        ("a.csv", ("My results\n\n" + CSV.replace(",", ";").replace(";1;", ";1,0;") + ";;\n").encode("utf-16")),
        ("a.tsv", CSV.replace(",1,", ",Correct,").replace(",0,", ",WRONG,").replace(",", "\t")),
    ],
)
def test_configured_records_read_the_same_however_saved(ws, name, content):
    ws.write(name, content)
    ws.configure(RECORDS.format(name))
    assert [(m["slice"], m["correct"], m["n"]) for m in ws.show("run")["measurements"]] == [
        ("overall", 6, 8),
        ("a", 2, 4),
        ("b", 4, 4),
    ]


def test_records_name_a_mistyped_field_and_an_unreadable_score(ws):
    ws.configure(RECORDS.format("a.csv"))
    ws.write("a.csv", CSV.replace("kind", "kinds"))
    assert ws.findings()[0]["hint"] == "Did you mean `kinds`?"
    ws.write("a.csv", CSV + "9,mostly,a\n")
    assert [(f["line"], "mostly" in f["message"]) for f in ws.findings()] == [(10, True)]


def test_a_users_own_schema_applies_to_any_artifact(ws):
    ws.write("schema.json", {"type": "object", "properties": {"score": {"maximum": 1}}})
    ws.configure('[artifacts.run]\npath = "run.yaml"\nschema = "schema.json"')
    ws.write("run.yaml", "name: x\nscore: 0.5\n")
    assert ws.run("check", "--strict").code == 0
    ws.write("run.yaml", "name: x\nscore: 50\n")
    assert [(f["rule"], f["line"], f["column"]) for f in ws.findings()] == [("schema", 2, 8)]
    ws.write("schema.json", {"$ref": "https://example.invalid/schema.json"})
    assert ws.run("check").code == 2


@pytest.mark.parametrize(
    "content",
    [
        {"accuracy": 0.61, "correct": 61, "total": 101, "skipped": 1},
        {"accuracy": 60.4, "correct": 61, "total": 101},
        {"accuracy": 60, "correct": 61, "total": 101},
        {"score": 0.48, "correct": 61, "total": 101},
        {"macro_accuracy": 0.6, "by_type": {"a": {"correct": 9, "total": 10}, "b": {"correct": 30, "total": 100}}},
        {"accuracy": 0.3, "by_type": {"a": {"correct": 9, "total": 10}, "b": {"correct": 30, "total": 100}}},
        {"status": "ok", "results": [{"command": "x"}], "grade": "A", "version": 2},
    ],
)
def test_an_ordinary_file_gives_no_finding(ws, content):
    ws.reports(run=content | {"x": 0.5})
    assert ws.findings("It is 0.5<!-- claim: run#x -->.") == []


def rows(score, overall):
    return f"category,n,{score}\na,50,0.8\nb,150,0.4\nOverall,200,{overall}\n"


@pytest.mark.parametrize(
    ("name", "content", "source", "rule"),
    [
        ("a.csv", rows("llm_score", 0.6), "a#[0].llm_score", "arithmetic"),
        ("a.csv", rows("f1", 0.6), "a#[0].f1", "arithmetic"),
        ("a.csv", rows("f1", 0.5), "a#[0].f1", None),
        (
            "a.json",
            {"accuracy": 0.6, "scores": {"a": 0.8, "b": 0.4}, "counts": {"a": 50, "b": 150}},
            "a#scores.a",
            "arithmetic",
        ),
        (
            "a.json",
            {"f1": 0.6, "classes": {"a": {"f1": 0.8, "n": 50}, "b": {"f1": 0.4, "n": 150}}},
            "a#classes.a.f1",
            None,
        ),
        ("a.json", {"x": 0.8, "accuracy": 0.6666666865348816, "correct": 2, "total": 3}, "a#x", None),
        ("a.json", {"x": 0.8, "metadata": {"run_status": "KILLED"}}, "a#x", "incomplete-run"),
        ("a.json", {"x": 0.8, "completed": False}, "a#x", "incomplete-run"),
        ("a.json", {"one": {"x": 0.8, "status": "cancelled"}, "two": {"x": 0.8}}, "a#one.x", "incomplete-run"),
        ("a.json", {"one": {"x": 0.8, "status": "cancelled"}, "two": {"x": 0.8}}, "a#two.x", None),
        ("a.json", {"accuracy": 0.8, "total": 100, "num_errors": 7}, "a#accuracy", "incomplete-run"),
        ("a.json", {"accuracy": 0.8, "total": 100, "num_errors": 20}, "a#accuracy", None),
        ("a.json", {"dataset": {"corpus_size": 32}, "recall": {"50": 0.8}}, "a#recall['50']", "vacuous-metric"),
        ("a.json", {"top_k": 50, "corpus_size": 32, "recall": 0.8}, "a#recall", "vacuous-metric"),
        ("a.csv", "n_candidates,recall_at_50\n19,0.8\n32,0.8", "mean(a#[*].recall_at_50)", "vacuous-metric"),
        ("a.csv", "n_candidates,recall_at_50\n19,0.8\n320,0.8", "mean(a#[*].recall_at_50)", None),
    ],
)
def test_what_a_plain_files_own_fields_say(ws, name, content, source, rule):
    ws.write(f"reports/{name}", content)
    assert ws.rules(f"0.8<!-- claim: {source} -->") == [rule] * bool(rule)


@pytest.mark.parametrize(("correct", "rules"), [(8, ["significance-wording"]), (40, [])])
def test_two_shares_side_by_side_have_an_interval(ws, correct, rules):
    ws.reports(run={"before": 6, "after": correct})
    doc = "A significant improvement: from 6%<!-- claim: share(run#before, 100) --> "
    doc += f"to {correct}%<!-- claim: share(run#after, 100) -->."
    assert ws.errors(doc) == ws.rules() == rules


def test_a_number_needs_no_space_beside_chinese(ws):
    ws.reports(run={"x": 0.948})
    assert ws.rules("准确率为94.8%<!-- claim: run#x -->的") == []
