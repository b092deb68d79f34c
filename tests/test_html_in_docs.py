"""HTML tables, raised and lowered text, and badges."""

import pytest

from cortex_reports.docs.markup import parse_doc
from cortex_reports.files.text import Text


def parse(content):
    return parse_doc("doc.md", Text(content), "en")


def grid(table):
    return [[passage.text.strip() for passage in row] for row in table.rows]


@pytest.fixture
def project(ws):
    ws.reports(run={"p95_ms": 122.3, "accuracy": 0.452})
    return ws


def test_spans_and_several_header_rows_make_one_grid():
    (table,) = parse(
        "<table><thead><tr><th rowspan=2>Name<th colspan='2'>Time</tr><tr><th>p50<th>p95</thead>\n"
        '<tr><td rowspan="2">a<td>1<td>2<tr><td>3<td>4<tr><td>b<td colspan=2>5<tr><td>c</table>'
    ).tables
    assert grid(table) == [
        ["Name", "Time p50", "Time p95"],
        ["a", "1", "2"],
        ["a", "3", "4"],
        ["b", "5", "5"],
        ["c", "", ""],
    ]
    cell = table.rows[2][2].cell
    assert (cell.row_header, cell.column_header) == ("a", "Time p95")


@pytest.mark.parametrize(
    "table",
    [
        "<table><tr><th>Name</th><th>p95 (UNIT)</th></tr>\n<tr><td>x</td><td>§</td></tr></table>",
        "<table><tr><td>Name</td><td><b>p95 (UNIT)</b></td></tr><tr><td>x</td><td>§</td></tr></table>",
        "<table><tr><th>p95 (UNIT)</th><td>§</td></tr></table>",
        "<table><tr><th rowspan=2>Name<th colspan=2>Time (UNIT)<tr><th>p50<th>p95<tr><td>x<td>1<td>§</table>",
        "<table><tr><th>Name<th>Size (MB)<tr><td>x<td>1<tr><th>Name<th>p95 (UNIT)<tr><td>x<td>§</table>",
        "<table>\n<tr>\n<th>Name</th>\n<th>\n\n*p95* (UNIT)\n\n</th></tr>\n\n"
        "    <tr><td>x</td><td>\n\n§\n\nwarm\n\n</td></tr>\n</table>",
        "<table><tr><td><TABLE><TR><TH>Name<TH>p95 (UNIT)<TR><TD>x<TD>§</TABLE></td><td>Notes</td></tr></table>",
        "> <table><tr><th>Name<th>p95 (UNIT)\n> <tr><td>x<td>§",
    ],
)
def test_a_number_takes_the_unit_of_its_html_header(project, table):
    table = table.replace("§", "122<!-- claim: run#p95_ms -->")
    assert project.errors(table.replace("UNIT", "ms")) == []
    assert project.errors(table.replace("UNIT", "s")) == ["wrong-unit"]


def test_a_table_that_only_arranges_the_page_is_prose():
    doc = parse("<table><tr><td>\n\nOne column.\n\n</td><td>\n\nAnother.\n\n</td></tr></table>")
    assert doc.tables == []
    assert [(passage.kind, passage.text) for passage in doc.passages] == [
        ("paragraph", "One column."),
        ("paragraph", "Another."),
    ]


def test_tags_in_code_or_a_comment_make_no_table():
    assert parse("Use `<table><th>a<tr><td>b`. <!-- <table><th>a<tr><td>b -->").tables == []


@pytest.mark.parametrize("doc", ["WAIVER\n<table>ROWS</table>", "<table>\nWAIVER\nROWS</table>"])
def test_a_waiver_covers_a_whole_html_table(project, doc):
    rows = "<tr><th>Name<th>Accuracy" + "\n<tr><td>x<td>99%<!-- claim: run#accuracy -->" * 2
    assert project.rules(doc.replace("WAIVER", "<!-- allow: stale-number an old run -->").replace("ROWS", rows)) == []


@pytest.mark.parametrize(
    ("content", "text", "marks"),
    [
        ("0.45<sup>1</sup>", "0.45¹", ["¹"]),
        ("10<sup>-6</sup>", "10⁻⁶", ["⁻⁶"]),
        ("0.45<sup>[1](#a),2</sup>", "0.45¹,²", ["¹,²"]),
        ("0.45<sup>1a</sup>", "0.45¹a", ["¹a"]),
        ("<sup>1</sup>0.45", "¹0.45", ["¹"]),
        ("0.45<sub>0.02</sub>", "0.45₀.₀₂", ["₀.₀₂"]),
        ("0.45<sub>±0.02</sub>", "0.45±0.02", ["±0.02"]),
        ("F<sub>1</sub>", "F1", ["1"]),
        ("<sub>122</sub>", "122", []),
        ("<sup>It is 0.45</sup>.", "It is 0.45.", []),
    ],
)
def test_a_mark_does_not_run_into_a_number(content, text, marks):
    (passage,) = parse(content).passages
    assert passage.text == text
    assert [mark.of(text) for mark in passage.marks] == marks


@pytest.mark.parametrize(
    ("content", "is_unbroken"),
    [
        ("123", True),
        ("a **123** b", True),
        ("1**2**3", False),
        ("12<!-- x -->3", False),
        ("1&#50;3", False),
        ("12&#51;", False),
    ],
)
def test_whether_digits_stand_in_the_file_in_one_piece(content, is_unbroken):
    (passage,) = parse(content).passages
    start = passage.text.index("123")
    assert passage.is_unbroken(start, start + 3) is is_unbroken


@pytest.mark.parametrize(
    ("address", "errors"),
    [
        ("https://badgen.net/badge/accuracy/45%25/green", []),
        ("https://badgen.net/badge/accuracy/99%25/green", ["stale-number"]),
        ("https://flat.badgen.net/static/accuracy/99%25", ["stale-number"]),
        ("https://custom-icon-badges.demolab.com/badge/accuracy-99%25-green", ["stale-number"]),
        ("https://img.shields.io/endpoint?url=a.json", ["bad-marker"]),
        ("https://pictures.example/accuracy/99.svg", ["bad-marker"]),
        ("badges/accuracy.svg", ["bad-marker"]),
        ("chart.png", []),
    ],
)
def test_a_badge_does_not_pass_on_its_alt_text(project, address, errors):
    assert project.errors(f"![accuracy 45%]({address})<!-- claim: run#accuracy -->") == errors
