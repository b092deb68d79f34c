"""Values in scripts, Markdown tables and logs, and numbers that were saved as text."""

import pytest

from cortex_reports.files.source import parse_loose
from cortex_reports.files.text import Text
from cortex_reports.model.errors import UnreadableError

TABLE = "| name | accuracy |\n|---|---|\n| elm | 0.812 |\n"


def data_in(suffix, content):
    return parse_loose(Text(content), suffix).data


def claim(number, expression):
    return f"It is {number}<!-- claim: {expression} -->.\n"


@pytest.mark.parametrize(
    ("script", "data"),
    [
        ('window.BENCH = {\r\n "url": "http://a/*b*/", "ms": [1.5]\r\n}', {"url": "http://a/*b*/", "ms": [1.5]}),
        ("// made\nconst rows = [{name: 'it\\'s \"a\"', 5: .5, /* c */},];", [{"name": 'it\'s "a"', "5": 0.5}]),
        ("'use strict';\nlet a = {n: 1_000, x: undefined}\nexport default a;", {"n": 1000, "x": None}),
        ("var a = [1]; var b = -2e3;", {"a": [1], "b": -2000}),
        ("module.exports = {ok: true}", {"ok": True}),
    ],
)
def test_a_script_gives_its_literals(script, data):
    assert data_in(".js", script) == data


@pytest.mark.parametrize(
    ("script", "line"),
    [
        ("var a = [1];\na.push(2);", 2),
        ("var a = {x: 1};\na.x = 2;", 2),
        ("var a = [1];\na = [2];", 2),
        ("var a = [1]\n  .map(double);", 2),
        ("var a = {\nx: 1 + 2};", 2),
        ("var a = 4\n * 2;", 2),
        ("\nvar a = {x: 1,\nx: 2};", 3),
        ("var a = [other];", 1),
        ("var a = [1,\n2", 2),
    ],
)
def test_a_script_that_would_have_to_be_run_is_refused_at_its_line(script, line):
    with pytest.raises(UnreadableError) as caught:
        data_in(".js", script)
    assert caught.value.line == line


def test_markdown_tables_are_records_under_their_headings():
    text = (
        "## Parse\n\nName | Mean\n:--|--:\n[**elm**](http://a) | **1,234.5 ns**\n`a\\|b` | -\n\n"
        "<!--\n| old |\n|---|\n| 1 |\n-->\n## Write\n\n| Name | Hit |\n|-|-|\n| my_fir | 85% |"
    )
    assert data_in(".md", text) == {
        "Parse": [{"Name": "elm", "Mean": "1234.5 ns"}, {"Name": "a|b", "Mean": None}],
        "Write": [{"Name": "my_fir", "Hit": 0.85}],
    }


@pytest.mark.parametrize(
    ("log", "data"),
    [
        ("elm  accuracy=0.812  n=250", {"accuracy": 0.812, "n": 250}),
        ("Mean latency:   12.5 ms\nHit rate: 81.2% (203/250)", {"Mean latency": "12.5 ms", "Hit rate": 0.812}),
        ("2031-03-01 10:00:01,5 INFO loss: 0.3, top 1: 0.8 | n = 4", {"loss": 0.3, "top 1": 0.8, "n": 4}),
        ("\x1b[32mrecall@5: 0.5\x1b[0m mrr: -0.25", {"recall@5": 0.5, "mrr": -0.25}),
        ("took: 1m 30s\nk: 1, 5, 10\nat: 10:30", {"took": "1m 30s", "k": "1, 5, 10", "at": "10:30"}),
        ("needs numpy>=2\nms=1", {"ms": 1}),
        ("loss: 0.5\nloss: 0.25", {"loss": [0.5, 0.25]}),
        ("elm ms=1\nfir ms=2", {"elm": {"ms": 1}, "fir": {"ms": 2}}),
        ("seed: 7\n== elm ==\nms: 1\n\nfir:\n  ms: 2", {"seed": 7, "elm": {"ms": 1}, "fir": {"ms": 2}}),
    ],
)
def test_a_log_gives_its_named_values(log, data):
    assert data_in(".log", log) == data


@pytest.mark.parametrize(
    ("name", "content", "path"),
    [
        ("summary.txt", "accuracy: 0.812\n", "accuracy"),
        ("data.js", "var data = [{accuracy: 0.812}];", "[0].accuracy"),
        ("table.md", TABLE, "[?@.name=='elm'].accuracy"),
    ],
)
@pytest.mark.parametrize("folder", ["bench", "reports"])
def test_a_cited_value_is_checked(ws, folder, name, content, path):
    ws.write(f"{folder}/{name}", content)
    assert ws.errors(claim("81.2%", f"{folder}/{name}#{path}")) == []
    assert ws.errors(claim("82.2%", f"{folder}/{name}#{path}")) == ["stale-number"]


def test_colours_do_not_shift_a_tables_columns():
    assert data_in(".md", f"\x1b[32m{TABLE}\x1b[0m") == [{"name": "elm", "accuracy": 0.812}]


def test_the_last_entry_of_a_history_is_cited_in_its_own_unit(ws):
    entries = [{"benches": [{"name": "parse", "value": value, "unit": "ns/op"}]} for value in (900, 1200)]
    ws.write("dev/data.js", f"window.DATA = {{entries: {entries}}}")
    expression = "dev/data.js#entries[-1].benches[?@.name=='parse'].value"
    assert ws.errors(claim("1.2 µs", expression)) == []
    assert ws.errors(claim("1200 ms", expression)) == ["stale-number"]


def test_a_listed_file_has_a_name_and_measurements(ws):
    ws.write("bench/table.md", TABLE)
    ws.write("bench/data.js", "var data = {accuracy: 0.5};")
    ws.configure('reports = ["bench/*.md", "bench/data.js"]')
    assert ws.errors(claim("81.2%", "table:accuracy") + claim("50%", "data:accuracy")) == []


def test_files_that_only_lie_among_the_reports_stay_unread(ws):
    ws.reports(run={"accuracy": 0.5})
    ws.write("reports/notes.txt", "accuracy: 0.9\ncorrect: 1\ntotal: 10\n")
    ws.write("reports/plot.js", "draw();")
    ws.write("reports/table.md", TABLE)
    assert ws.findings(claim("50%", "run#accuracy")) == []
    summary = ws.run("check", "--format", "json").json["summary"]
    assert (summary["artifacts"], summary["skipped"]) == (1, 1)


def test_a_doc_cannot_verify_itself_or_another(ws):
    assert ws.errors(TABLE + "\n" + claim("0.812", "README.md#[0].accuracy")) == ["unknown-reference"]

    ws.write("docs/table.md", TABLE)
    (finding,) = ws.findings(claim("0.812", "docs/table.md#[0].accuracy"), "error")
    assert "a doc cannot verify a doc" in finding["message"]
    ws.configure('docs = ["!docs/table.md"]')
    assert ws.errors() == []

    ws.write("notes.md", TABLE + "\n" + claim("0.812", "notes.md#[0].accuracy"))
    assert "it holds a marker" in ws.run("check", "notes.md").out


def test_a_name_that_recurs_in_a_log_is_no_single_value(ws):
    ws.write("train.log", "accuracy: 0.5\naccuracy: 0.75\n")
    assert ws.errors(claim("0.5", "train.log#accuracy")) == ["unknown-reference"]
    assert ws.errors(claim("0.75", "train.log#accuracy[-1]")) == []


@pytest.mark.parametrize(
    ("stored", "true", "false"),
    [
        ("512.4", "512.4", "512.9"),
        ("85%", "85%", "8500%"),
        ("1500 ms", "1.5 s", "1500 s"),
        ("1,234.5", "1234.5", "1.2345"),
        ("71.2 ± 0.4", "71.2", "0.4"),
        ("71.25% +/- 0.14%", "71.25%", "0.14%"),
        ("2 s ± 40 ms", "2000 ms", "2 ms"),
        ("2 ± 0.4 ms", "2 ms", "2 s"),
        ("2 MB/s", "2000 kB/s", "2 GB/s"),
        ("1200 req/sec", "1200 req/s", "1200 ms"),
    ],
)
def test_a_number_saved_as_text_keeps_its_unit(ws, stored, true, false):
    ws.reports(run={"value": stored})
    assert ws.errors(claim(true, "run#value")) == []
    assert ws.errors(claim(false, "run#value")) in (["stale-number"], ["wrong-unit"])


@pytest.mark.parametrize("stored", ["7B", "7k", "7,000", "7.0.1", "7 of 9", "7 Mb"])
def test_text_that_may_mean_another_number_is_refused(ws, stored):
    ws.reports(run={"value": stored})
    assert ws.errors(claim("7", "run#value")) == ["unknown-reference"]
